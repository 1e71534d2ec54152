//! How the rules reach a client: as the RON text of the parts that changed, cut into chunks.

use hitlab_schema::Asset;
use hitlab_schema::document::DocumentError;
use serde::{Deserialize, Serialize};

use crate::assets::matches::Armory;
use crate::game::random::Seed;
use crate::game::rules::Rules;
use crate::game::world::World;

const CHUNK_BYTES: usize = 1100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RevisionChunk {
    pub revision: u32,
    pub index: u16,
    pub count: u16,
    pub bytes: Vec<u8>,
}

/// `None` is a part that the client already has.
#[derive(Serialize, Deserialize)]
struct RulesRevision {
    seed: Seed,
    netcode: Option<String>,
    play: Option<String>,
    character: Option<String>,
    map: Option<String>,
    weapon: Option<String>,
    has_sidearm: bool,
    sidearm: Option<String>,
    match_rules: Option<MatchRevision>,
}

#[derive(Serialize, Deserialize)]
struct MatchRevision {
    match_rules: Option<String>,
    shop: Option<String>,
    weapons: Vec<Option<String>>,
}

#[derive(Debug, thiserror::Error)]
pub enum BadRevision {
    #[error("the server's rules arrived damaged")]
    Damaged,
    #[error("the server's rules cannot be read: {0}")]
    Unreadable(#[from] DocumentError),
}

/// What a client that holds `old` needs to make `new`.
pub fn chunks(old: Option<&Rules>, new: &Rules) -> Vec<RevisionChunk> {
    fn changed<A: Asset>(old: Option<&A>, new: &A) -> Option<String> {
        (old != Some(new)).then(|| new.to_text())
    }
    let revised = RulesRevision {
        seed: new.seed,
        netcode: changed(old.map(|old| &old.netcode), &new.netcode),
        play: changed(old.map(|old| &old.play), &new.play),
        character: changed(old.map(|old| &old.character), &new.character),
        map: changed(old.map(|old| &old.map), &new.map),
        weapon: changed(old.map(|old| &old.weapon), &new.weapon),
        has_sidearm: new.sidearm.is_some(),
        sidearm: new.sidearm.as_ref().and_then(|new| changed(old.and_then(|old| old.sidearm.as_ref()), new)),
        match_rules: new.match_rules.as_ref().map(|match_rules| MatchRevision {
            match_rules: changed(old.and_then(|old| old.match_rules.as_ref()), match_rules),
            shop: changed(old.map(|old| &old.armory.shop), &new.armory.shop),
            weapons: (new.armory.weapons.iter().enumerate())
                .map(|(index, new)| changed(old.and_then(|old| old.armory.weapons.get(index)), new))
                .collect(),
        }),
    };
    let bytes = postcard::to_stdvec(&revised).unwrap_or_default();
    let count = bytes.len().div_ceil(CHUNK_BYTES) as u16;
    let chunk =
        |(bytes, index): (&[u8], u16)| RevisionChunk { revision: new.revision, index, count, bytes: bytes.to_vec() };
    bytes.chunks(CHUNK_BYTES).zip(0..).map(chunk).collect()
}

/// Collects the chunks of one revision.
#[derive(Debug, Default)]
pub struct Assembly {
    revision: u32,
    chunks: Vec<Option<Vec<u8>>>,
}

impl Assembly {
    /// The revision that is arriving, and its first missing chunk.
    pub fn wanted(&self) -> (u32, u16) {
        (self.revision, self.chunks.iter().take_while(|chunk| chunk.is_some()).count() as u16)
    }

    /// Returns the new rules once their last chunk is in.
    pub fn add(&mut self, chunk: RevisionChunk, old: Option<&Rules>) -> Option<Result<Rules, BadRevision>> {
        if chunk.revision > self.revision {
            *self = Self { revision: chunk.revision, chunks: vec![None; usize::from(chunk.count)] };
        }
        let slot = self.chunks.get_mut(usize::from(chunk.index)).filter(|_| chunk.revision == self.revision)?;
        *slot = Some(chunk.bytes);
        if !self.chunks.iter().all(Option::is_some) {
            return None;
        }
        let bytes: Vec<u8> = self.chunks.drain(..).flatten().flatten().collect();
        Some(assemble(self.revision, &bytes, old))
    }
}

fn assemble(revision: u32, bytes: &[u8], old: Option<&Rules>) -> Result<Rules, BadRevision> {
    fn part<A: Asset>(text: Option<String>, old: Option<&A>) -> Result<A, BadRevision> {
        match text {
            Some(text) => Ok(A::from_text(&text)?),
            None => old.cloned().ok_or(BadRevision::Damaged),
        }
    }
    let revised: RulesRevision = postcard::from_bytes(bytes).map_err(|_| BadRevision::Damaged)?;
    let map = part(revised.map, old.map(|old| &old.map))?;
    let sidearm = || part(revised.sidearm, old.and_then(|old| old.sidearm.as_ref()));
    let (mut match_rules, mut armory) = (None, Armory::default());
    if let Some(revised) = revised.match_rules {
        match_rules = Some(part(revised.match_rules, old.and_then(|old| old.match_rules.as_ref()))?);
        armory.shop = part(revised.shop, old.map(|old| &old.armory.shop))?;
        if revised.weapons.len() != armory.shop.offers.len() {
            return Err(BadRevision::Damaged);
        }
        for (index, text) in revised.weapons.into_iter().enumerate() {
            armory.weapons.push(part(text, old.and_then(|old| old.armory.weapons.get(index)))?);
        }
    }
    Ok(Rules {
        match_rules,
        armory,
        revision,
        seed: revised.seed,
        netcode: part(revised.netcode, old.map(|old| &old.netcode))?,
        play: part(revised.play, old.map(|old| &old.play))?,
        character: part(revised.character, old.map(|old| &old.character))?,
        world: World::new(&map),
        map,
        weapon: part(revised.weapon, old.map(|old| &old.weapon))?,
        sidearm: revised.has_sidearm.then(sidearm).transpose()?,
    })
}
