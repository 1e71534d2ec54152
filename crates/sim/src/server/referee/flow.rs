//! The phases of a match, which are the same in every mode.

use super::Referee;
use crate::game::matches::{Decision, Flow, Kit, Party, Phase, Standing};
use crate::time::Span;

impl Referee<'_> {
    /// Starts a new match for whoever is seated. Those who were in the last one keep their teams.
    pub fn warm_up(&mut self) {
        self.books.board.flow = Flow::default();
        self.enter(Phase::WarmUp, self.match_rules.times.warm_up_s);
        let newcomers = self.seats.entrants().filter(|(id, _)| self.books.board.standing(*id).is_none());
        newcomers.map(|(id, _)| id).collect::<Vec<_>>().into_iter().for_each(|id| self.enroll(id));
        self.clear_scores();
        self.reset_economy(self.match_rules.economy.most);
        self.reset_field();
    }

    pub(super) fn step_flow(&mut self) {
        let Flow { phase, until, .. } = self.books.board.flow;
        match phase {
            Phase::Live => {
                if let Some(decision) = self.play_mode() {
                    self.end_round(decision);
                }
            }
            _ if self.now < until => {}
            Phase::WarmUp | Phase::RoundEnd => self.begin_round(),
            Phase::PreRound => {
                self.enter(Phase::Live, self.match_rules.times.round_s);
                let closes = self.now + Span::from_secs(self.match_rules.economy.buy_s);
                self.standings().filter(|own| own.alive).for_each(|own| own.buys_until = closes);
            }
            Phase::MatchEnd => self.warm_up(),
        }
    }

    fn enter(&mut self, phase: Phase, seconds: f32) {
        let flow = &mut self.books.board.flow;
        (flow.phase, flow.since, flow.until) = (phase, self.now, self.now + Span::from_secs(seconds));
    }

    fn begin_round(&mut self) {
        let Flow { round, rounds, attackers, .. } = self.books.board.flow;
        let round = round + 1;
        let changes_ends = self.match_rules.mode.has_teams() && round > 1 && round == self.match_rules.rounds_to_win;
        let attackers = if changes_ends { attackers.other() } else { attackers };
        self.books.board.flow = Flow { round, rounds, attackers, ..Flow::default() };
        self.enter(Phase::PreRound, self.match_rules.times.pre_round_s);
        if round == 1 {
            self.clear_scores();
        }
        if round == 1 || changes_ends {
            self.reset_economy(self.match_rules.economy.start);
        }
        self.standings().for_each(|own| own.points = 0);
        self.reset_field();
    }

    fn end_round(&mut self, mut decision: Decision) {
        match decision.winner {
            Some(Party::Team(team)) => self.books.board.flow.rounds[team.index()] += 1,
            Some(Party::Player(id)) => self.standing(id).into_iter().for_each(|own| own.rounds += 1),
            None => {}
        }
        let economy = &self.match_rules.economy;
        for own in self.standings() {
            let pay = if Some(own.party()) == decision.winner { economy.round_won } else { economy.round_lost };
            (own.money, own.working, own.respawns_at) = ((own.money + pay).min(economy.most), None, None);
        }
        let (leader, won) = self.leader(|(rounds, _)| rounds);
        let to_win = self.match_rules.rounds_to_win;
        if won >= to_win || self.books.board.flow.round >= 2 * to_win - 1 {
            decision.winner = leader;
            self.enter(Phase::MatchEnd, self.match_rules.times.match_end_s);
        } else {
            self.enter(Phase::RoundEnd, self.match_rules.times.round_end_s);
        }
        self.books.board.flow.result = Some(decision);
    }

    /// Who is alone in front by one figure of the tally, and the best figure.
    pub(super) fn leader(&self, figure: fn((u32, u32)) -> u32) -> (Option<Party>, u32) {
        let board = &self.books.board;
        let figures = || board.players().map(Standing::party).map(|party| (party, figure(board.tally(party))));
        let Some((first, best)) = figures().max_by_key(|(_, figure)| *figure) else { return (None, 0) };
        (figures().all(|(party, figure)| party == first || figure < best).then_some(first), best)
    }

    fn clear_scores(&mut self) {
        for own in self.standings() {
            (own.kills, own.deaths, own.objectives, own.points, own.rounds) = (0, 0, 0, 0, 0);
        }
    }

    fn reset_economy(&mut self, money: u32) {
        let (money, issued) = (money.min(self.match_rules.economy.most), Kit::issued(&self.rules.armory.shop));
        for id in self.books.board.players().map(|own| own.player).collect::<Vec<_>>() {
            let inventory = self.books.issue(issued);
            self.standing(id).into_iter().for_each(|own| (own.money, own.inventory) = (money, inventory));
        }
    }

    /// Clears the ground, and gives everyone a new life at their own end.
    fn reset_field(&mut self) {
        self.books.board.props.clear();
        self.books.flights.clear();
        self.seats.iter_mut().for_each(|(player, _)| player.body.alive = false);
        self.seats.ids().into_iter().for_each(|id| self.spawn(id));
    }
}
