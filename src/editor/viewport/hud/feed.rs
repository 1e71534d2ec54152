//! The kill feed.

use std::collections::VecDeque;

use eframe::egui::text::LayoutJob;
use eframe::egui::{Align2, Color32, FontId, Rect, TextFormat, vec2};
use hitlab_sim::assets::hud::KillFeed;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::effect::{EffectKind, Kill};
use hitlab_sim::game::view::View;
use hitlab_sim::time::{Instant, Span};

use super::frame::{HudFrame, MARGIN, fade};
use crate::editor::ui::{Icon, color, font};
use crate::editor::viewport::labels;

const MOST_KEPT: usize = 64;

/// The kills that a screen has seen, oldest first. Each keeps the name that its weapon had then.
#[derive(Debug, Default)]
pub struct KillLog(VecDeque<FeedLine>);

#[derive(Debug)]
struct FeedLine {
    at: Instant,
    kill: Kill,
    weapon: String,
    /// How many kills in quick succession this one makes.
    run: u32,
}

impl KillLog {
    /// A view that went back in time loses its future.
    pub fn follow(&mut self, view: &View, settings: &KillFeed) {
        self.0.retain(|line| line.at <= view.time);
        for effect in view.effects.iter().filter(|effect| effect.at <= view.time) {
            let EffectKind::Kill(kill) = effect.kind else { continue };
            if self.0.iter().any(|line| line.kill == kill) {
                continue;
            }
            let last = self.0.iter().rfind(|line| line.kill.killer == kill.killer || line.kill.victim == kill.killer);
            let last = last.filter(|line| line.kill.victim != kill.killer && kill.victim != kill.killer);
            let run = last.filter(|line| kill.time - line.kill.time <= Span::from_ms(settings.multi_kill_ms));
            let (weapon, run) = (view.rules.means_of(&kill).to_owned(), run.map_or(1, |line| line.run + 1));
            self.0.push_back(FeedLine { at: effect.at, kill, weapon, run });
        }
        self.0.drain(..self.0.len().saturating_sub(MOST_KEPT));
    }
}

impl HudFrame<'_> {
    /// The lines that the feed shows from the top down, each with its age and its place.
    fn feed_lines<'a>(&self, log: &'a KillLog) -> Vec<(&'a FeedLine, f32, Rect)> {
        let settings = &self.settings.kill_feed;
        let most = if self.scale < 0.8 { settings.lines.min(2) } else { settings.lines };
        let lines = log.0.iter().rev().filter_map(|line| Some((line, self.age(line.at, settings.show_ms)?)));
        let top = if self.has_map() { self.compass_rect().bottom() } else { self.pane.top() };
        let mut at = self.pane.with_min_y(top).right_top() + vec2(-MARGIN, 8.0) * self.scale;
        let place = |(line, age)| {
            let size = self.painter.layout_job(self.words(line)).size() + labels::PADDING * 2.0;
            let place = Align2::RIGHT_TOP.anchor_size(at, size);
            at.y = place.bottom() + 3.0;
            (line, age, place)
        };
        lines.take(if settings.enabled { most as usize } else { 0 }).map(place).collect()
    }

    pub fn feed_rects(&self, log: &KillLog) -> Vec<Rect> {
        self.feed_lines(log).into_iter().map(|(.., place)| place).collect()
    }

    pub(super) fn kill_feed(&self, log: &KillLog) {
        let me = self.view.me.as_ref().map(|me| me.body.key.player);
        for (line, age, place) in self.feed_lines(log) {
            let mut faded = self.painter.clone();
            faded.multiply_opacity(fade(age));
            let tag = labels::tag(&faded, place.min, Align2::LEFT_TOP, self.words(line));
            if me == Some(line.kill.killer) || me == Some(line.kill.victim) {
                let ink = if me == Some(line.kill.victim) { color::BAD } else { Color32::WHITE };
                faded.vline(tag.left() + 1.0, tag.y_range().shrink(2.0), (2.0, ink));
            }
        }
    }

    fn words(&self, line: &FeedLine) -> LayoutJob {
        let (size, kill, mut job) = (self.text_size(12.0), &line.kill, LayoutJob::default());
        let mut add = |text: &str, font: FontId, color: Color32| {
            let gap = if job.is_empty() { 0.0 } else { 6.0 * self.scale };
            job.append(
                text,
                gap,
                TextFormat { valign: eframe::egui::Align::Center, ..TextFormat::simple(font, color) },
            );
        };
        if line.run > 1 {
            add(&format!("{}×", line.run), font::semibold(size), color::WARN);
        }
        if kill.killer != kill.victim {
            add(&labels::name(self.view, kill.killer), FontId::proportional(size), labels::ink(self.view, kill.killer));
        }
        let weapon = if self.pane.width() < 560.0 && kill.is_by_shot() {
            "→".to_owned()
        } else {
            line.weapon.chars().take(24).collect()
        };
        add(&weapon, FontId::proportional(size), color::TEXT);
        if kill.zone == Zone::Head {
            add(&Icon::Crosshair.unicode().to_string(), font::icon(size), color::WARN);
        }
        add(&labels::name(self.view, kill.victim), FontId::proportional(size), labels::ink(self.view, kill.victim));
        job
    }

    /// Under the crosshair, for the player's own.
    pub(super) fn multi_kill(&self, log: &KillLog) {
        let me = self.view.me.as_ref().map(|me| me.body.key.player);
        let Some(line) = log.0.iter().rfind(|line| Some(line.kill.killer) == me && line.run > 1) else { return };
        let Some(age) = self.age(line.at, self.settings.kill_feed.show_ms / 2.0) else { return };
        let text = match line.run {
            2 => "Double kill".to_owned(),
            3 => "Triple kill".to_owned(),
            run => format!("{run} kills in a row"),
        };
        let (at, font) = (self.pane.center() + vec2(0.0, 52.0) * self.scale, font::semibold(self.text_size(17.0)));
        labels::shadowed(self.painter, at, Align2::CENTER_CENTER, &text, font, color::WARN.gamma_multiply(fade(age)));
    }
}
