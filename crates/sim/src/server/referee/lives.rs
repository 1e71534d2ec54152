//! Joining, leaving, dying and coming back.

use glam::Vec3;

use super::Referee;
use crate::assets::map::Spawn;
use crate::assets::matches::{MAX_PLAYERS, Mode};
use crate::assets::zone::Zone;
use crate::game::body::PlayerId;
use crate::game::effect::Kill;
use crate::game::matches::{Kit, LONGEST_NAME, Phase, Standing, Team};
use crate::server::player::Death;
use crate::time::{Instant, Span};

const CALL_SIGNS: [&str; MAX_PLAYERS / 2] = [
    "Alfa", "Bravo", "Charlie", "Delta", "Echo", "Foxtrot", "Golf", "Hotel", "India", "Juliett", "Kilo", "Lima",
    "Mike", "November", "Oscar", "Papa",
];
/// A spawn is no safer for being further than this from an enemy.
const SAFE_M: f32 = 30.0;
const TAKEN_WITHIN_M: f32 = 1.0;

impl Referee<'_> {
    /// Brings in a player who has just been seated, or has come back.
    pub fn admit(&mut self, id: PlayerId) {
        if self.books.board.standing(id).is_none() {
            self.enroll(id);
        }
        if self.respawns() || self.books.board.flow.phase == Phase::PreRound {
            self.spawn(id);
        } else if let Some((player, _)) = self.seats.get_mut(id) {
            (player.body.alive, player.body.motion.fall, player.vitals) = (false, 1.0, Default::default());
        }
    }

    /// Takes a player off the field, with no death counted.
    pub fn withdraw(&mut self, id: PlayerId) {
        if self.books.board.standing(id).is_some_and(|own| own.alive) {
            self.lay_down(id);
        }
        self.standing(id).into_iter().for_each(|own| own.respawns_at = None);
    }

    /// Counts a death that has just happened.
    pub fn count(&mut self, kill: Kill) {
        self.lay_down(kill.victim);
        self.standing(kill.victim).into_iter().for_each(|own| own.deaths += 1);
        if !self.books.board.are_allies(kill.killer, kill.victim) {
            self.standing(kill.killer).into_iter().for_each(|own| own.kills += 1);
            self.pay(kill.killer, self.match_rules.economy.kill);
            if self.books.board.flow.phase == Phase::Live {
                self.score_kill(kill.killer);
            }
        }
    }

    pub(super) fn enroll(&mut self, id: PlayerId) {
        let Some((_, entrant)) = self.seats.entrants().find(|(seated, _)| *seated == id) else { return };
        let (board, economy) = (&self.books.board, &self.match_rules.economy);
        let size = |team: Team| board.players().filter(|own| own.team == Some(team)).count();
        let smaller = if size(Team::Red) < size(Team::Blue) { Team::Red } else { Team::Blue };
        let standing = Standing {
            player: id,
            name: shown_name(&entrant.name, id),
            team: self.match_rules.mode.has_teams().then(|| entrant.team.unwrap_or(smaller)),
            money: if board.flow.phase == Phase::WarmUp { economy.most } else { economy.start.min(economy.most) },
            inventory: self.books.issue(Kit::issued(&self.rules.armory.shop)),
            ..Standing::default()
        };
        let standings = &mut self.books.board.standings;
        standings.resize(standings.len().max(id.index() + 1), None);
        standings[id.index()] = Some(standing);
    }

    pub(super) fn step_lives(&mut self) {
        let fallen = self.living().filter(|player| player.body.motion.position.y <= self.rules.world.bottom_m());
        for id in fallen.map(|player| player.id()).collect::<Vec<_>>() {
            self.strike(id, id, Kill::FALL, f32::MAX);
        }
        let due = self.books.board.players().filter(|own| own.respawns_at.is_some_and(|at| at <= self.now));
        due.map(|own| own.player).collect::<Vec<_>>().into_iter().for_each(|id| self.spawn(id));
    }

    /// Damage that no shot did. Returns whether it killed.
    pub(super) fn strike(&mut self, killer: PlayerId, victim: PlayerId, slot: u8, damage: f32) -> bool {
        let death = Death { time: self.now, tick: self.tick };
        let killed = self.seats.get_mut(victim).is_some_and(|(player, _)| player.hurt(damage, 1.0, death));
        if killed {
            let kill = Kill { killer, victim, shot: u32::MAX, slot, zone: Zone::Chest, time: self.now };
            self.count(kill);
            self.books.kills.push(kill);
        }
        killed
    }

    /// A new life, with what the player carried made as good as new, and the issued weapons in empty slots.
    pub(super) fn spawn(&mut self, id: PlayerId) {
        let Some(held) = self.books.board.standing(id).map(|own| own.inventory) else { return };
        let issued = Kit::issued(&self.rules.armory.shop).weapons;
        let weapons = std::array::from_fn(|slot| held.weapons[slot].map(|item| item.weapon).or(issued[slot]));
        let inventory = self.books.issue(Kit { weapons, grenades: held.grenades });
        let spawn = self.choose_spawn(id);
        let Some((player, peer)) = self.seats.get_mut(id) else { return };
        player.respawn_at(&spawn, self.rules);
        player.body.slot = inventory.items().next().map_or(0, |item| item.weapon);
        peer.commands.cast_doubt(self.now);
        let buys_until = self.now + Span::from_secs(self.match_rules.economy.buy_s);
        if let Some(own) = self.standing(id) {
            (own.inventory, own.alive, own.spawn_yaw_deg, own.buys_until) =
                (inventory, true, spawn.yaw_deg, buys_until);
            (own.respawns_at, own.working, own.blinded, own.sensed) = (None, None, None, None);
        }
    }

    /// Whether whoever dies now comes back by themselves.
    fn respawns(&self) -> bool {
        let phase = self.books.board.flow.phase;
        phase == Phase::WarmUp || (phase == Phase::Live && self.match_rules.mode.respawns())
    }

    fn lay_down(&mut self, id: PlayerId) {
        let Some(held) = self.books.board.standing(id).map(|own| own.inventory) else { return };
        let Some((player, _)) = self.seats.get_mut(id) else { return };
        player.died_with = held;
        let feet = player.body.motion.position;
        self.let_go(id, feet);
        // The best gun falls, whichever was in hand.
        held.weapons[..2].iter().flatten().take(1).for_each(|item| self.toss_weapon(id, *item, None));

        let comes_back = self.respawns().then(|| self.now + Span::from_secs(self.rules.play.respawn_s));
        let keeps = comes_back.is_some() || self.match_rules.mode.respawns();
        let inventory = if keeps { held } else { self.books.issue(Kit::issued(&self.rules.armory.shop)) };
        if let Some(own) = self.standing(id) {
            (own.alive, own.inventory, own.respawns_at) = (false, inventory, comes_back);
            own.buys_until = if comes_back.is_some() { Instant::NEVER } else { Instant::ZERO };
            (own.working, own.blinded) = (None, None);
        }
    }

    /// A free spawn far from enemies. A team starts at its base, and in deathmatch comes back anywhere.
    fn choose_spawn(&mut self, id: PlayerId) -> Spawn {
        let (board, map) = (&self.books.board, &self.rules.map);
        let roams = self.match_rules.mode == Mode::TeamDeathmatch && board.flow.phase == Phase::Live;
        let base = board.team_of(id).filter(|_| !roams).map(|team| board.flow.base_of(team));
        let others = self.living().filter(|player| player.id() != id);
        let others: Vec<_> =
            others.map(|other| (other.body.motion.position, board.are_allies(id, other.id()))).collect();
        let mut worth = |spawn: &Spawn| {
            let away = others.iter().map(|(feet, ally)| (feet.distance(Vec3::from(spawn.position)), *ally));
            let taken = away.clone().filter(|(meters, _)| *meters < TAKEN_WITHIN_M).count();
            let safety_m = away.filter(|(_, ally)| !ally).fold(SAFE_M, |least, (meters, _)| least.min(meters));
            safety_m * self.books.random.between(0.75, 1.0) - SAFE_M * taken as f32
        };
        let spawns = base.map_or(&map.spawns[..], |base| map.team_spawns(base));
        let best = spawns.iter().map(|spawn| (worth(spawn), spawn)).max_by(|a, b| a.0.total_cmp(&b.0));
        best.expect("a map has a spawn, and so has each base").1.clone()
    }
}

fn shown_name(given: &str, id: PlayerId) -> String {
    let mut name: String = given.trim().chars().filter(|letter| !letter.is_control()).collect();
    while name.len() > LONGEST_NAME {
        name.pop();
    }
    if name.is_empty() {
        name = CALL_SIGNS[id.index() % CALL_SIGNS.len()].to_owned();
        name += if id.index() < CALL_SIGNS.len() { "" } else { " 2" };
    }
    name
}
