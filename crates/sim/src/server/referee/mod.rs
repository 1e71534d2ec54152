//! Runs a match on the server. `flow` is the one state machine, and `modes` all that differs between the modes.

mod flow;
mod lives;
mod modes;
mod props;
mod requests;

use std::sync::Arc;

use super::player::Player;
use super::seats::Seats;
use crate::assets::matches::MatchRules;
use crate::game::body::PlayerId;
use crate::game::effect::{Blast, Kill};
use crate::game::matches::{Board, Inventory, Item, Kit, Prop, Standing, Tumble};
use crate::game::random::{Random, Seed};
use crate::game::rules::Rules;
use crate::judge::Past;
use crate::net::board;
use crate::time::{Instant, Tick};

/// All that the server keeps of a match. On the range its board is empty.
pub struct Books {
    pub board: Board,
    /// The board as of the last tick, which is what clients are told.
    pub published: Arc<Board>,
    /// Kills that have not been announced yet.
    pub kills: Vec<Kill>,
    /// The same for the harm that frags have done.
    pub blasts: Vec<Blast>,
    flights: Vec<ServerProp>,
    /// The last number given to an item or a prop. No item has 0.
    serial: u32,
    random: Random,
}

/// The books, with all that it takes to act on them at one moment.
pub struct Referee<'a> {
    pub books: &'a mut Books,
    pub seats: &'a mut Seats,
    pub rules: &'a Rules,
    pub match_rules: &'a MatchRules,
    pub past: &'a Past,
    pub now: Instant,
    pub tick: Tick,
}

/// The server's side of a prop.
struct ServerProp {
    prop: Prop,
    tumble: Tumble,
    /// When it next does something, or is removed.
    due_at: Instant,
    acts_left: u32,
}

impl Books {
    pub fn new(seed: Seed) -> Self {
        let random = seed.named("spawns").stream();
        Self {
            board: Board::default(),
            published: Arc::default(),
            kills: Vec::new(),
            blasts: Vec::new(),
            flights: Vec::new(),
            serial: 0,
            random,
        }
    }

    pub fn clear(&mut self) {
        self.board = Board::default();
        self.flights.clear();
    }

    /// Has every client told of what changed.
    pub fn publish(&mut self, seats: &mut Seats) {
        if self.board != *self.published {
            let keys = board::changes(&self.published, &self.board);
            seats.iter_mut().for_each(|(player, peer)| peer.unconfirmed.add(&keys, player.id()));
            self.published = Arc::new(self.board.clone());
        }
    }

    fn next_serial(&mut self) -> u32 {
        self.serial += 1;
        self.serial
    }

    fn new_item(&mut self, weapon: u8, missing: [u32; 2]) -> Item {
        Item { weapon, serial: self.next_serial(), missing }
    }

    /// New guns, fully loaded.
    fn issue(&mut self, kit: Kit) -> Inventory {
        let weapons = kit.weapons.map(|weapon| weapon.map(|weapon| self.new_item(weapon, [0; 2])));
        Inventory { weapons, grenades: kit.grenades }
    }
}

impl Referee<'_> {
    /// Follows the movement of one tick.
    pub fn step(&mut self) {
        self.step_lives();
        self.step_props();
        self.step_flow();
    }

    fn standing(&mut self, id: PlayerId) -> Option<&mut Standing> {
        self.books.board.standings.get_mut(id.index())?.as_mut()
    }

    fn standings(&mut self) -> impl Iterator<Item = &mut Standing> {
        self.books.board.standings.iter_mut().flatten()
    }

    fn living(&self) -> impl Iterator<Item = &Player> {
        self.seats.iter().map(|(player, _)| player).filter(|player| player.body.alive)
    }

    fn pay(&mut self, id: PlayerId, amount: u32) {
        let most = self.match_rules.economy.most;
        if let Some(own) = self.standing(id) {
            own.money = (own.money + amount).min(most);
        }
    }
}
