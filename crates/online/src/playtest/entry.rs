//! One thing that was recorded. It holds no key, address or invite, so none can reach a file.

use std::sync::Arc;

use hitlab_sim::assets::recording::LatencySample;
use hitlab_sim::game::body::BodyMotion;
use hitlab_sim::game::rules::Rules;
use hitlab_sim::judge::record::ShotRecord;

use crate::lobby::PlayerName;
use crate::transport::NetPath;

pub struct PlaytestEntry {
    pub player: Playtester,
    pub event: PlaytestEvent,
    /// How many entries so far found no room, because whoever takes them fell behind.
    pub dropped: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Playtester {
    /// From 1, in the order of arrival. Someone who comes back keeps theirs.
    pub number: usize,
    /// As it was when they arrived.
    pub name: PlayerName,
    pub path: NetPath,
}

pub enum PlaytestEvent {
    Shot(Box<PlaytestShot>),
    /// Its time leaves out the stretches in which the player was away.
    Probe(LatencySample),
}

pub struct PlaytestShot {
    pub record: ShotRecord,
    pub rules: Arc<Rules>,
    /// Each game has a clock of its own.
    pub game: u64,
    /// Of its target, at the time that the shooter drew.
    pub motion: Option<BodyMotion>,
}

impl Playtester {
    /// It starts with the number, so that two of one name differ and no spreadsheet takes a name for a formula.
    pub fn label(&self) -> String {
        format!("{} {}", self.number, self.name)
    }
}
