//! How format 1 stored the rules, and how that becomes a bundle. Every other chunk is the same in format 2.

use hitlab_schema::Asset;
use serde::Deserialize;

use super::chunks::Tag;
use super::rules::{StoredBundle, StoredContent, StoredEntry};
use crate::assets::bundle::MAIN;
use crate::assets::character::Character;
use crate::assets::map::Map;
use crate::assets::matches::{Armory, MatchRules, Shop};
use crate::assets::netcode::Netcode;
use crate::assets::scenario::Play;
use crate::assets::setup::SIDEARM;
use crate::assets::weapon::Weapon;

pub const RULE: &Tag = b"RULE";
pub const MATCH: &Tag = b"MTCH";

/// Each asset is the number of an earlier `TEXT` chunk.
#[derive(Deserialize)]
pub struct StoredRules {
    revision: u32,
    seed: u64,
    netcode: usize,
    play: usize,
    character: usize,
    map: usize,
    /// By slot, with attachments fitted.
    weapons: Vec<usize>,
}

/// Belongs to the `RULE` before it.
#[derive(Deserialize)]
pub struct StoredMatch {
    match_rules: usize,
    shop: usize,
    /// One for each of the shop's offers.
    weapons: Vec<usize>,
}

impl StoredRules {
    pub fn migrated(&self) -> StoredBundle {
        let mut entries = vec![
            entry::<Netcode>(MAIN, self.netcode),
            entry::<Play>(MAIN, self.play),
            entry::<Character>(MAIN, self.character),
            entry::<Map>(MAIN, self.map),
        ];
        entries.extend([MAIN, SIDEARM].iter().zip(&self.weapons).map(|(name, text)| entry::<Weapon>(name, *text)));
        StoredBundle { revision: self.revision, seed: self.seed, entries }
    }
}

impl StoredMatch {
    pub fn migrated(&self, rules: &StoredRules) -> StoredBundle {
        let mut bundle = rules.migrated();
        bundle.entries.extend([entry::<MatchRules>(MAIN, self.match_rules), entry::<Shop>(MAIN, self.shop)]);
        let offers = self.weapons.iter().enumerate();
        bundle.entries.extend(offers.map(|(offer, text)| entry::<Weapon>(&Armory::entry_name(offer), *text)));
        bundle
    }
}

fn entry<A: Asset>(name: &str, text: usize) -> StoredEntry {
    StoredEntry { kind: A::KIND.to_owned(), name: name.to_owned(), need: None, content: StoredContent::Carried(text) }
}
