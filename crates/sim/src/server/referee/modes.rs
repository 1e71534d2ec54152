//! What differs between the modes while a round is live: what scores, and what ends it.

use glam::Vec3;

use super::Referee;
use crate::assets::matches::Mode;
use crate::game::body::PlayerId;
use crate::game::matches::{Bomb, Decision, Flag, Flow, Party, Reason, Stretch, Team, Use};
use crate::time::Span;

/// Whoever moves faster is not planting or defusing.
const WORKING_MPS: f32 = 0.5;
const CHEST_M: f32 = 1.0;

impl Referee<'_> {
    /// Returns the round's result, once it has one.
    pub(super) fn play_mode(&mut self) -> Option<Decision> {
        match self.match_rules.mode {
            Mode::TeamDeathmatch | Mode::FreeForAll => self.race(),
            Mode::CaptureTheFlag => {
                Team::ALL.into_iter().for_each(|team| self.step_flag(team));
                self.race()
            }
            Mode::SearchAndDestroy => self.step_bomb(),
        }
    }

    pub(super) fn score_kill(&mut self, killer: PlayerId) {
        if matches!(self.match_rules.mode, Mode::TeamDeathmatch | Mode::FreeForAll) {
            self.score_point(killer);
        }
    }

    /// A carrier who dies or leaves drops the flag on the ground below. Over a void it goes home.
    pub(super) fn let_go(&mut self, id: PlayerId, feet: Vec3) {
        let ground = self.rules.world.first_hit(feet + Vec3::Y * CHEST_M, Vec3::NEG_Y, 1000.0);
        let position = ground.map(|(down_m, _)| feet + Vec3::Y * (CHEST_M - down_m));
        let returns_at = self.now + Span::from_secs(self.match_rules.flags.return_s);
        for flag in self.books.board.flow.flags.iter_mut().filter(|flag| **flag == Flag::Carried(id)) {
            *flag = position.map_or(Flag::Home, |position| Flag::Dropped { position, returns_at });
        }
    }

    fn score_point(&mut self, id: PlayerId) {
        let Some(own) = self.standing(id) else { return };
        own.points += 1;
        if let Some(team) = own.team {
            self.books.board.flow.points[team.index()] += 1;
        }
    }

    fn credit_objective(&mut self, id: PlayerId) {
        self.standing(id).into_iter().for_each(|own| own.objectives += 1);
        self.pay(id, self.match_rules.economy.objective);
    }

    /// The first to the score limit wins, or else whoever leads when the time is up.
    fn race(&self) -> Option<Decision> {
        let (winner, best) = self.leader(|(_, points)| points);
        let reason = if best >= self.match_rules.score_limit { Reason::Score } else { Reason::Time };
        (reason == Reason::Score || self.now >= self.books.board.flow.until).then_some(Decision { winner, reason })
    }

    fn step_flag(&mut self, team: Team) {
        let flow = self.books.board.flow;
        let Some(home) = flow.flag_home(team, self.rules) else { return };
        let flag = flow.flags[team.index()];
        let toucher =
            |place: Vec3, team: Team| self.touching(place).find(|id| self.books.board.team_of(*id) == Some(team));
        let next = match flag {
            Flag::Home => toucher(home, team.other()).map_or(flag, Flag::Carried),
            Flag::Dropped { position, returns_at } if self.now >= returns_at || toucher(position, team).is_some() => {
                Flag::Home
            }
            Flag::Dropped { position, .. } => toucher(position, team.other()).map_or(flag, Flag::Carried),
            Flag::Carried(by) => {
                let goal =
                    flow.flag_home(team.other(), self.rules).filter(|_| flow.flags[team.other().index()] == Flag::Home);
                if !goal.is_some_and(|goal| self.touching(goal).any(|id| id == by)) {
                    return;
                }
                self.score_point(by);
                self.credit_objective(by);
                Flag::Home
            }
        };
        self.books.board.flow.flags[team.index()] = next;
    }

    fn touching(&self, place: Vec3) -> impl Iterator<Item = PlayerId> {
        let reaches = move |feet: Vec3| {
            feet.distance(place) <= self.match_rules.flags.reach_m
                && self.rules.world.is_clear(feet + Vec3::Y * CHEST_M, place + Vec3::Y * CHEST_M, &[])
        };
        self.living().filter(move |player| reaches(player.body.motion.position)).map(|player| player.id())
    }

    fn step_bomb(&mut self) -> Option<Decision> {
        let Flow { attackers, until, bomb, .. } = self.books.board.flow;
        let won = |team: Team, reason| Some(Decision { winner: Some(Party::Team(team)), reason });
        if self.now >= until {
            return if bomb.is_some() {
                won(attackers, Reason::Exploded)
            } else {
                won(attackers.other(), Reason::Time)
            };
        }
        for id in self.seats.ids() {
            let Some((job, position)) = self.work(id) else { continue };
            self.credit_objective(id);
            let Use::Plant { site } = job else { return won(attackers.other(), Reason::Defused) };
            let (flow, explodes_at) =
                (&mut self.books.board.flow, self.now + Span::from_secs(self.match_rules.bomb.fuse_s));
            (flow.bomb, flow.until) = (Some(Bomb { site, position, explodes_at }), explodes_at);
        }
        let board = &self.books.board;
        let is_out = |team: Team| {
            let members = || board.players().filter(|own| own.team == Some(team));
            members().next().is_some() && members().all(|own| !own.alive)
        };
        if is_out(attackers) && board.flow.bomb.is_none() {
            won(attackers.other(), Reason::Eliminated)
        } else if is_out(attackers.other()) {
            won(attackers, Reason::Eliminated)
        } else {
            None
        }
    }

    /// Carries a plant or a defuse on. Returns it, and where it was done, at the tick that completes it.
    fn work(&mut self, id: PlayerId) -> Option<(Use, Vec3)> {
        let (player, _) = self.seats.get(id)?;
        let (motion, now) = (player.body.motion, self.now);
        let is_steady = player.interacting && motion.grounded && motion.velocity.length() <= WORKING_MPS;
        let job = is_steady.then(|| self.books.board.job_at(id, motion.position, self.rules)).flatten();
        let seconds =
            if job == Some(Use::Defuse) { self.match_rules.bomb.defuse_s } else { self.match_rules.bomb.plant_s };
        let own = self.standing(id)?;
        own.working = job.map(|_| own.working.unwrap_or(Stretch::starting(now, seconds)));
        own.working.take_if(|work| work.until <= now).and(job).map(|job| (job, motion.position))
    }
}
