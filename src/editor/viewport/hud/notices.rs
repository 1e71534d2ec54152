//! What a match tells the player in words: its phase, what a key would do, and what became of them.

use eframe::egui::text::LayoutJob;
use eframe::egui::{Align2, Color32, FontId, Pos2, Rect, TextFormat, vec2};
use hitlab_sim::assets::map::SITE_LETTERS;
use hitlab_sim::assets::matches::{MatchRules, Mode};
use hitlab_sim::game::matches::{Flag, MatchView, Phase, Use};

use super::frame::HudFrame;
use crate::editor::ui::{color, font, quantity, space};
use crate::editor::viewport::Control;
use crate::editor::viewport::labels::{self, BACKING, tag};

const DENIAL_MS: f32 = 1500.0;

impl HudFrame<'_> {
    /// Who won the round or the match, why, and in what color to say so.
    pub(super) fn result(&self, match_view: &MatchView) -> Option<(String, &'static str, Color32)> {
        let flow = &match_view.board.flow;
        let result = flow.result.filter(|_| matches!(flow.phase, Phase::RoundEnd | Phase::MatchEnd))?;
        let what = if flow.phase == Phase::MatchEnd { "match" } else { "round" };
        let (headline, ink) = match (result.winner, match_view.standing().map(|own| own.party())) {
            (None, _) => (format!("The {what} is a draw"), color::TEXT_STRONG),
            (Some(winner), Some(own)) if winner == own => (format!("You won the {what}"), color::GOOD),
            (Some(winner), own) => {
                let ink = if own.is_some() { color::BAD } else { labels::lightened(self.party_color(winner)) };
                (format!("{} won the {what}", match_view.board.name_of(winner)), ink)
            }
        };
        Some((headline, result.reason.name(), ink))
    }

    pub fn has_banner(&self) -> bool {
        let has_words = |it: &MatchView| it.board.flow.phase == Phase::PreRound || self.result(it).is_some();
        self.has_map() && self.view.match_view.as_ref().is_some_and(has_words)
    }

    /// Before a round it says what to do, and after one who won.
    pub(super) fn banner(&self, match_view: &MatchView, rules: &MatchRules) {
        let flow = &match_view.board.flow;
        let attacks = match_view.standing().and_then(|own| own.team).map(|team| team == flow.attackers);
        let goal = match (rules.mode, attacks) {
            (Mode::SearchAndDestroy, Some(true)) => "Plant the bomb on a site".to_owned(),
            (Mode::SearchAndDestroy, _) => "Defend the bomb sites".to_owned(),
            (Mode::CaptureTheFlag, _) => format!("Bring their flag to yours · first to {}", rules.score_limit),
            _ => format!("First to {}", quantity(rules.score_limit.into(), "kills")),
        };
        let before =
            (flow.phase == Phase::PreRound).then(|| (rules.mode.name().to_owned(), goal.as_str(), Color32::WHITE));
        let Some((headline, detail, ink)) = self.result(match_view).or(before) else { return };
        let lines =
            [(headline, font::semibold(self.text_size(22.0)), ink), (detail.to_owned(), self.plain(), color::TEXT)];
        let [headline, detail] = lines.map(|(text, font, ink)| self.painter.layout_no_wrap(text, font, ink));
        let size = vec2(headline.size().x.max(detail.size().x), headline.size().y + detail.size().y);
        let card = Rect::from_center_size(self.on_axis(0.33), size);
        self.painter.rect_filled(card.expand2(vec2(18.0, 7.0) * self.scale), space::CARD_RADIUS, BACKING);
        for (line, side) in [(headline, Align2::CENTER_TOP), (detail, Align2::CENTER_BOTTOM)] {
            self.painter.galley(side.align_size_within_rect(line.size(), card).min, line, ink);
        }
    }

    /// Lines under the crosshair, the most pressing first.
    pub(super) fn prompts(&self, match_view: &MatchView) {
        let Some(own) = match_view.standing() else { return };
        let (mut at, flow, time) = (self.on_axis(0.67), &match_view.board.flow, self.view.time);
        let mut say = |control: Option<Control>, text: &str, ink: Color32| {
            let mut job = LayoutJob::default();
            if let Some(control) = control {
                let key = self.hands?.label(control).unwrap_or("Unbound");
                job.append(key, 0.0, TextFormat::simple(font::semibold(self.text_size(13.0)), color::WARN));
            }
            job.append(text, if control.is_some() { 7.0 } else { 0.0 }, TextFormat::simple(self.plain(), ink));
            let line = tag(self.painter, at, Align2::CENTER_TOP, job);
            at.y = line.bottom() + 3.0;
            Some(line)
        };
        if !own.alive {
            let left_s = own.respawns_at.map(|at| (at - time).secs().ceil().max(1.0));
            let back = left_s.map_or("Out until the next round".to_owned(), |left_s| format!("Back in {left_s} s"));
            let watched = match_view.spectating.map(|player| format!("Watching {}", labels::name(self.view, player)));
            say(None, &format!("{} · {back}", watched.as_deref().unwrap_or("Eliminated")), Color32::WHITE);
            watched.and_then(|_| say(Some(Control::Fire), "Watch another", color::TEXT));
        }
        if let Some((denial, _)) = match_view.denial.filter(|(_, since)| self.age(*since, DENIAL_MS).is_some()) {
            say(None, &denial.to_string(), color::BAD);
        }
        if let Some(work) = own.working {
            let line =
                say(None, if flow.bomb.is_some() { "Defusing the bomb" } else { "Planting the bomb" }, color::WARN);
            let track = line.map(|line| line.shrink2(vec2(3.0, 0.0)).with_min_y(line.bottom() - 3.0));
            track.into_iter().for_each(|track| self.bar(track, work.progress(time), color::WARN));
        } else if let Some(usable) = match_view.usable {
            say(Some(Control::Use), &self.offer(usable), Color32::WHITE);
        }
        if match_view.flags.iter().any(|flag| flag.state == Flag::Carried(own.player)) {
            say(None, "You have the flag", color::WARN);
        }
        if matches!(flow.phase, Phase::WarmUp | Phase::PreRound) {
            say(Some(Control::Buy), "Choose a loadout, or buy", Color32::WHITE);
        }
    }

    fn offer(&self, usable: Use) -> String {
        match usable {
            Use::PickUp { weapon, .. } => format!("Pick up {}", self.view.rules.offered(weapon).name),
            Use::Plant { site } => format!("Hold to plant on {}", SITE_LETTERS.get(usize::from(site)).unwrap_or(&'?')),
            Use::Defuse => "Hold to defuse".to_owned(),
        }
    }

    fn on_axis(&self, share_down: f32) -> Pos2 {
        self.pane.lerp_inside(vec2(0.5, share_down))
    }

    fn plain(&self) -> FontId {
        FontId::proportional(self.text_size(13.0))
    }
}
