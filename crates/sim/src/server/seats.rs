//! Who has each player number. A number outlasts a connection, and its lives are never numbered twice.

use super::peer::Peer;
use super::player::Player;
use crate::assets::matches::MAX_PLAYERS;
use crate::game::body::PlayerId;
use crate::game::matches::Team;

/// Someone who wants to play. The range has no use for either field.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entrant {
    /// With none, a match gives a call sign.
    pub name: String,
    /// With none, a match picks the smaller team.
    pub team: Option<Team>,
}

#[derive(Default)]
pub struct Seats(Vec<SeatState>);

#[derive(Default)]
struct SeatState {
    entrant: Option<Entrant>,
    /// `None` while the entrant is away.
    present: Option<(Player, Peer)>,
    next_life: u32,
}

impl Seats {
    /// Takes the lowest free number.
    pub fn reserve(&mut self, entrant: Entrant) -> Option<PlayerId> {
        let free = self.0.iter().position(|place| place.entrant.is_none()).unwrap_or(self.0.len());
        if free == MAX_PLAYERS {
            return None;
        }
        self.0.resize_with(self.0.len().max(free + 1), SeatState::default);
        self.0[free].entrant = Some(entrant);
        Some(PlayerId(free as u8))
    }

    /// Fills a reserved place with what `arrive` makes for its next life. Returns whether it was reserved.
    pub fn occupy(&mut self, id: PlayerId, arrive: impl FnOnce(u32) -> (Player, Peer)) -> bool {
        let place = self.0.get_mut(id.index()).filter(|place| place.entrant.is_some());
        place.map(|place| place.present = Some(arrive(place.next_life))).is_some()
    }

    pub fn vacate(&mut self, id: PlayerId) {
        if let Some(place) = self.0.get_mut(id.index())
            && let Some((player, _)) = place.present.take()
        {
            place.next_life = player.body.key.life + 1;
        }
    }

    pub fn release(&mut self, id: PlayerId) {
        self.vacate(id);
        if let Some(place) = self.0.get_mut(id.index()) {
            place.entrant = None;
        }
    }

    /// Those who are away too.
    pub fn entrants(&self) -> impl Iterator<Item = (PlayerId, &Entrant)> {
        self.0.iter().zip(0..).filter_map(|(place, number)| Some((PlayerId(number), place.entrant.as_ref()?)))
    }

    pub fn get(&self, id: PlayerId) -> Option<&(Player, Peer)> {
        self.0.get(id.index())?.present.as_ref()
    }

    pub fn get_mut(&mut self, id: PlayerId) -> Option<&mut (Player, Peer)> {
        self.0.get_mut(id.index())?.present.as_mut()
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Player, Peer)> {
        self.0.iter().filter_map(|place| place.present.as_ref())
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut (Player, Peer)> {
        self.0.iter_mut().filter_map(|place| place.present.as_mut())
    }

    pub fn ids(&self) -> Vec<PlayerId> {
        self.iter().map(|(player, _)| player.id()).collect()
    }
}
