//! The rules that a clip was played by, as RON text. Each distinct text and each revision is stored once.

use std::collections::BTreeMap;
use std::sync::Arc;

use hitlab_schema::Asset;
use serde::{Deserialize, Serialize};

use super::chunks::{ChunkWriter, Tag};
use super::error::Corruption;
use crate::assets::character::Character;
use crate::assets::map::Map;
use crate::assets::matches::{Armory, Shop};
use crate::game::random::Seed;
use crate::game::rules::Rules;
use crate::game::world::World;

pub const TEXT: &Tag = b"TEXT";
pub const RULE: &Tag = b"RULE";
pub const MATCH: &Tag = b"MTCH";
/// Every revision holds its own copy of what it names, so the sum of their texts is what is limited.
const MAX_NAMED_BYTES: usize = 128 << 20;

/// Each asset is the number of an earlier `TEXT` chunk.
#[derive(Serialize, Deserialize)]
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
#[derive(Serialize, Deserialize)]
pub struct StoredMatch {
    match_rules: usize,
    shop: usize,
    /// One for each of the shop's offers.
    weapons: Vec<usize>,
}

#[derive(Default)]
pub struct RulesWriter {
    texts: BTreeMap<String, usize>,
    written: Vec<Arc<Rules>>,
}

#[derive(Default)]
pub struct RulesReader<'a> {
    texts: Vec<&'a str>,
    named_bytes: usize,
    /// The bulky assets, which seldom change between revisions, by the number of their text.
    bulk: Option<([usize; 2], Character, Map)>,
    read: Vec<Arc<Rules>>,
}

impl RulesWriter {
    /// The number of the `RULE` chunk of these rules, which is written now if it is new.
    pub fn number(&mut self, rules: &Arc<Rules>, file: &mut ChunkWriter) -> usize {
        if let Some(known) = self.written.iter().rposition(|known| Arc::ptr_eq(known, rules) || known == rules) {
            return known;
        }
        let stored = StoredRules {
            revision: rules.revision,
            seed: rules.seed.0,
            netcode: self.text(&rules.netcode, file),
            play: self.text(&rules.play, file),
            character: self.text(&rules.character, file),
            map: self.text(&rules.map, file),
            weapons: std::iter::once(&rules.weapon).chain(&rules.sidearm).map(|gun| self.text(gun, file)).collect(),
        };
        file.chunk(RULE, &stored);
        if let Some(match_rules) = &rules.match_rules {
            let stored = StoredMatch {
                match_rules: self.text(match_rules, file),
                shop: self.text(&rules.armory.shop, file),
                weapons: rules.armory.weapons.iter().map(|gun| self.text(gun, file)).collect(),
            };
            file.chunk(MATCH, &stored);
        }
        self.written.push(Arc::clone(rules));
        self.written.len() - 1
    }

    pub fn text(&mut self, asset: &impl Asset, file: &mut ChunkWriter) -> usize {
        let next = self.texts.len();
        *self.texts.entry(asset.to_text()).or_insert_with_key(|text| {
            file.chunk(TEXT, text);
            next
        })
    }
}

impl<'a> RulesReader<'a> {
    pub fn add_text(&mut self, text: &'a str) {
        self.texts.push(text);
    }

    pub fn add_rules(&mut self, stored: &StoredRules) -> Result<(), Corruption> {
        let bulk = [stored.character, stored.map];
        let (character, map) = match self.bulk.take() {
            Some((known, character, map)) if known == bulk => {
                self.text(stored.character).and(self.text(stored.map))?;
                (character, map)
            }
            _ => (self.asset(stored.character)?, self.asset(stored.map)?),
        };
        self.bulk = Some((bulk, character.clone(), map.clone()));
        let rules = Rules {
            match_rules: None,
            armory: Armory::default(),
            revision: stored.revision,
            seed: Seed(stored.seed),
            netcode: self.asset(stored.netcode)?,
            play: self.asset(stored.play)?,
            character,
            world: World::new(&map),
            map,
            weapon: self.asset(*stored.weapons.first().ok_or(Corruption::OutOfRange("the number of weapons"))?)?,
            sidearm: stored.weapons.get(1).map(|text| self.asset(*text)).transpose()?,
        };
        self.read.push(Arc::new(rules));
        Ok(())
    }

    pub fn add_match(&mut self, stored: &StoredMatch) -> Result<(), Corruption> {
        let (match_rules, shop) = (self.asset(stored.match_rules)?, self.asset::<Shop>(stored.shop)?);
        if stored.weapons.len() != shop.offers.len() {
            return Err(Corruption::OutOfRange("the number of weapons"));
        }
        let weapons = stored.weapons.iter().map(|text| self.asset(*text)).collect::<Result<_, _>>()?;
        let rules = self.read.last_mut().and_then(Arc::get_mut).ok_or(Corruption::OutOfOrder)?;
        (rules.match_rules, rules.armory) = (Some(match_rules), Armory { shop, weapons });
        Ok(())
    }

    pub fn get(&self, number: usize) -> Result<Arc<Rules>, Corruption> {
        self.read.get(number).cloned().ok_or(Corruption::OutOfRange("the number of a RULE chunk"))
    }

    pub fn asset<A: Asset>(&mut self, number: usize) -> Result<A, Corruption> {
        A::from_text(self.text(number)?).map_err(|error| Corruption::Text(error.in_file(A::KIND).to_string()))
    }

    fn text(&mut self, number: usize) -> Result<&'a str, Corruption> {
        let text = *self.texts.get(number).ok_or(Corruption::OutOfRange("the number of a TEXT chunk"))?;
        // A short text still unpacks to a whole asset.
        self.named_bytes += text.len().max(1024);
        if self.named_bytes > MAX_NAMED_BYTES { Err(Corruption::OutOfRange("the amount of rules")) } else { Ok(text) }
    }
}
