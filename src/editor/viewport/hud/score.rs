//! The timer between the two scores, and who leads.

use std::cmp::{Ordering, Reverse};

use eframe::egui::text::LayoutJob;
use eframe::egui::{Align2, Color32, FontId, Rect, vec2};
use hitlab_sim::assets::matches::MatchRules;
use hitlab_sim::game::matches::{MatchView, Party, Phase};
use hitlab_sim::time::Span;

use super::frame::HudFrame;
use crate::editor::ui::{color, font, space};
use crate::editor::viewport::labels::{self, BACKING};

/// Whole seconds, rounded up, so that it reads 0:00 only when the time is out.
pub fn clock(left: Span) -> String {
    let seconds = left.secs().ceil() as u64;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

impl HudFrame<'_> {
    /// The player's own side is on the left, and the best of the others on the right.
    pub(super) fn score(&self, match_view: &MatchView, rules: &MatchRules, top: f32) {
        let (board, flow, height) = (&match_view.board, &match_view.board.flow, self.text_size(16.0) + 9.0);
        let timer = Rect::from_center_size(self.pane.center_top(), vec2(height * 2.5, height));
        let timer = timer.translate(vec2(0.0, top - timer.top()));
        let left = flow.time_left(self.view.time);
        let urgent = flow.phase == Phase::Live && (flow.bomb.is_some() || left.secs() <= 10.0);
        self.painter.rect_filled(timer, space::RADIUS, BACKING);
        let (figures, ink) =
            (FontId::monospace(self.text_size(16.0)), if urgent { color::BAD } else { Color32::WHITE });
        self.painter.text(timer.center(), Align2::CENTER_CENTER, clock(left), figures, ink);

        let (mut parties, own) = (board.parties(), match_view.standing().map(|own| own.party()));
        if !rules.mode.has_teams() {
            parties.sort_by_key(|party| Reverse(board.tally(*party)));
        }
        parties.sort_by_key(|party| Some(*party) != own);
        for (party, side) in parties.into_iter().zip([-1.0, 1.0]) {
            let width = height * 1.6;
            let center = timer.center() + vec2(side * ((timer.width() + width) / 2.0 + 3.0), 0.0);
            self.tally(match_view, rules, party, Rect::from_center_size(center, vec2(width, height)));
        }
        let (state, ink) = match (flow.phase, match_view.viewer.map(|me| board.lead(me))) {
            (Phase::Live, _) if flow.bomb.is_some() => ("Bomb planted", color::BAD),
            (Phase::Live, Some(Ordering::Greater)) => ("Winning", color::GOOD),
            (Phase::Live, Some(Ordering::Less)) => ("Losing", color::BAD),
            (Phase::Live, Some(Ordering::Equal)) => ("Tied", color::TEXT),
            (phase, _) => (phase.name(), color::TEXT),
        };
        let has_rounds = rules.rounds_to_win > 1 && flow.round > 0;
        let text = if has_rounds { format!("Round {} · {state}", flow.round) } else { state.to_owned() };
        let job = LayoutJob::simple_singleline(text, font::semibold(self.text_size(11.0)), ink);
        labels::tag(self.painter, timer.center_bottom() + vec2(0.0, 3.0), Align2::CENTER_TOP, job);
    }

    /// Points, over a bar of the way to the limit. With one life a round it is rounds, over a pip for each player.
    fn tally(&self, match_view: &MatchView, rules: &MatchRules, party: Party, rect: Rect) {
        let (rounds, points) = match_view.board.tally(party);
        let [red, green, blue, _] = self.party_color(party).mixed(hitlab_render::Color::hex(0), 0.3).0;
        self.painter.rect_filled(rect, space::RADIUS, Color32::from_rgba_unmultiplied(red, green, blue, 230));
        let (figure, font) =
            (if rules.mode.respawns() { points } else { rounds }, font::semibold(self.text_size(15.0)));
        self.painter.text(rect.center() - vec2(0.0, 1.5), Align2::CENTER_CENTER, figure, font, Color32::WHITE);
        let track = rect.shrink2(vec2(4.0, 2.0)).with_min_y(rect.bottom() - 4.0);
        if rules.mode.respawns() {
            return self.bar(track, points as f32 / rules.score_limit as f32, Color32::WHITE);
        }
        let members: Vec<_> = match_view.board.players().filter(|member| member.party() == party).collect();
        let step = track.width() / members.len() as f32;
        for (index, member) in members.into_iter().enumerate() {
            let pip = Rect::from_min_size(track.min + vec2(step * index as f32, 0.0), vec2(step * 0.8, track.height()));
            self.bar(pip, f32::from(member.alive), Color32::WHITE);
        }
    }

    pub(super) fn party_color(&self, party: Party) -> hitlab_render::Color {
        match party {
            Party::Team(team) => hitlab_render::color::team(team),
            Party::Player(player) => hitlab_render::color::worn(self.view, player),
        }
    }
}
