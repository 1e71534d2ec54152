//! How a match's board reaches a client: each entry that has changed rides in every snapshot until one of those is
//! acknowledged. A loss therefore delays nothing but itself, and a late joiner needs nothing special.

use serde::{Deserialize, Serialize};

use crate::assets::matches::MAX_PLAYERS;
use crate::game::body::PlayerId;
use crate::game::matches::{Board, Flow, MAX_PROPS, Prop, Standing};
use crate::time::Tick;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum BoardEntry {
    Flow(Flow),
    Standing(PlayerId, Option<Standing>),
    Prop(u8, Option<Prop>),
}

/// An entry's place on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardKey {
    Flow,
    Standing(PlayerId),
    Prop(u8),
}

/// What one client is not known to have. Each key has the tick since which every snapshot has carried it.
#[derive(Debug, Default)]
pub struct Unconfirmed(Vec<(BoardKey, Option<Tick>)>);

impl BoardEntry {
    fn of(board: &Board, key: BoardKey) -> Self {
        match key {
            BoardKey::Flow => Self::Flow(board.flow),
            BoardKey::Standing(player) => Self::Standing(player, board.standing(player).cloned()),
            BoardKey::Prop(place) => Self::Prop(place, prop(board, place)),
        }
    }

    pub fn is_on(&self, board: &Board) -> bool {
        match self {
            Self::Flow(flow) => board.flow == *flow,
            Self::Standing(player, standing) => board.standing(*player) == standing.as_ref(),
            Self::Prop(place, held) => prop(board, *place) == *held,
        }
    }

    pub fn write_on(self, board: &mut Board) {
        match self {
            Self::Flow(flow) => board.flow = flow,
            Self::Standing(player, standing) => put(&mut board.standings, player.index(), standing, MAX_PLAYERS),
            Self::Prop(place, prop) => put(&mut board.props, place.into(), prop, MAX_PROPS),
        }
    }
}

fn prop(board: &Board, place: u8) -> Option<Prop> {
    *board.props.get(usize::from(place))?
}

fn put<T>(list: &mut Vec<Option<T>>, index: usize, value: Option<T>, limit: usize) {
    if index < limit {
        list.resize_with(list.len().max(index + 1), || None);
        list[index] = value;
    }
}

/// The entries in which two boards differ.
pub fn changes(old: &Board, new: &Board) -> Vec<BoardKey> {
    let players = (0..old.standings.len().max(new.standings.len()) as u8).map(PlayerId);
    let players = players.filter(|player| old.standing(*player) != new.standing(*player)).map(BoardKey::Standing);
    let props = (0..old.props.len().max(new.props.len()) as u8).filter(|at| prop(old, *at) != prop(new, *at));
    (old.flow != new.flow)
        .then_some(BoardKey::Flow)
        .into_iter()
        .chain(players)
        .chain(props.map(BoardKey::Prop))
        .collect()
}

impl Unconfirmed {
    /// The flow and the client's own standing go first: it needs them in the snapshot that starts its life.
    pub fn add(&mut self, keys: &[BoardKey], own: PlayerId) {
        self.0.retain(|(key, _)| !keys.contains(key));
        self.0.extend(keys.iter().map(|key| (*key, None)));
        self.0.sort_by_key(|(key, _)| *key != BoardKey::Flow && *key != BoardKey::Standing(own));
    }

    pub fn acknowledge(&mut self, snapshot: Tick) {
        self.0.retain(|(_, since)| since.is_none_or(|since| since > snapshot));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// As many entries as fit in `bytes`, for the snapshot of `tick`.
    pub fn due(&mut self, board: &Board, tick: Tick, mut bytes: usize) -> Vec<BoardEntry> {
        let fitting = self.0.iter_mut().filter_map(|(key, since)| {
            let entry = (bytes > 0).then(|| BoardEntry::of(board, *key));
            let size = entry.as_ref().and_then(|entry| postcard::experimental::serialized_size(entry).ok());
            let left = size.and_then(|size| bytes.checked_sub(size));
            (bytes, *since) = (left.unwrap_or(0), left.and(since.or(Some(tick))));
            left.and(entry)
        });
        fitting.collect()
    }
}
