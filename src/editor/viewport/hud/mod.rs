//! What a player's screen shows over the world. All of it is read from the view, so a replay shows the same.

mod compass;
mod feed;
mod frame;
mod inventory;
mod level_cut;
mod minimap;
mod notices;
mod objectives;
mod reticle;
mod score;
mod scoreboard;
mod status;

use eframe::egui::{Align2, Color32, Rect, Vec2};
use hitlab_sim::assets::matches::MatchRules;
use hitlab_sim::game::matches::{MatchView, Phase};
use hitlab_sim::game::view::Me;

pub use self::feed::KillLog;
pub use self::frame::HudFrame;
use self::frame::MARGIN;
use super::Control;

const DEATH_VEIL: Color32 = Color32::from_rgba_premultiplied(17, 3, 3, 110);

/// Whether a widget is wanted, and what paints it.
type Widget<'a> = (bool, &'a dyn Fn());

fn paint_wanted(widgets: &[Widget]) {
    widgets.iter().filter(|(wanted, _)| *wanted).for_each(|(_, paint)| paint());
}

impl HudFrame<'_> {
    /// What belongs to the world, and goes under the legend and the hint.
    pub fn paint_behind(&self) {
        let Some(me) = self.me else { return };
        if let Some(match_view) = &self.view.match_view {
            paint_wanted(&[
                (self.settings.show.name_tags, &|| self.teammate_tags(match_view)),
                (self.settings.show.objectives, &|| self.objective_marks(&objectives::of(self.view, match_view))),
                (match_view.flash > 0.0, &|| self.veil(Color32::WHITE.gamma_multiply(match_view.flash))),
            ]);
        }
        if !me.body.alive && self.view.match_view.as_ref().is_none_or(|match_view| match_view.spectating.is_none()) {
            self.veil(DEATH_VEIL);
        }
    }

    pub fn paint(&self, kills: &KillLog) {
        self.me.into_iter().for_each(|me| self.paint_own(me, kills));
        self.kill_feed(kills);
        if let Some((match_view, rules)) = self.view.match_view.as_ref().zip(self.view.rules.match_rules.as_ref()) {
            self.paint_match(match_view, rules, &objectives::of(self.view, match_view));
        }
    }

    fn paint_own(&self, me: &Me, kills: &KillLog) {
        let (settings, alive) = (self.settings, me.body.alive);
        let carded = alive && self.pane.width() >= 220.0 && self.pane.height() >= 130.0;
        paint_wanted(&[
            (settings.damage_direction.enabled, &|| self.damage_directions()),
            (settings.crosshair.enabled && alive, &|| self.crosshair(me)),
            (settings.show.health && carded, &|| self.vitals(me)),
            (settings.show.ammunition && carded, &|| self.ammunition(me)),
            (settings.show.stance && carded, &|| self.stance(me)),
            (!alive && self.view.match_view.is_none(), &|| self.death()),
            (settings.markers.enabled, &|| self.marker()),
            (settings.damage_numbers.enabled, &|| self.damage_numbers()),
            (settings.kill_feed.enabled && carded, &|| self.multi_kill(kills)),
        ]);
    }

    fn paint_match(&self, match_view: &MatchView, rules: &MatchRules, objectives: &[objectives::Objective]) {
        let (settings, has_map) = (self.settings, self.has_map());
        let has_compass = settings.compass.enabled && has_map;
        let score_top = if has_compass { self.compass_rect().bottom() + 4.0 } else { self.compass_rect().top() };
        let asked = self.hands.is_some_and(|hands| hands.holds(Control::Scoreboard));
        let has_board = asked || (match_view.board.flow.phase == Phase::MatchEnd && self.me.is_some());
        let living = self.me.filter(|me| me.body.alive && has_map && settings.show.inventory);
        paint_wanted(&[
            (settings.minimap.enabled && has_map, &|| self.minimap(match_view, objectives)),
            (has_compass, &|| self.compass(match_view, objectives)),
            (self.score_rect().is_some(), &|| self.score(match_view, rules, score_top)),
            (true, &|| living.into_iter().for_each(|me| self.inventory(match_view, me))),
            (has_map && !has_board, &|| self.banner(match_view, rules)),
            (self.me.is_some() && !has_board, &|| self.prompts(match_view)),
            (has_board, &|| self.scoreboard(match_view, rules)),
        ]);
    }

    /// Whether this is a player's screen in a match, with room for a minimap and a compass side by side.
    fn has_map(&self) -> bool {
        let fits = self.minimap_rect().right() < self.compass_rect().left() && self.pane.height() >= 230.0;
        self.me.is_some() && self.view.match_view.is_some() && fits
    }

    /// Room for the timer and the scores at the very top, where they are with no compass.
    pub fn score_rect(&self) -> Option<Rect> {
        let size = Vec2::new(6.0, 2.3) * (self.text_size(16.0) + 9.0);
        let is_shown = self.view.match_view.is_some() && self.settings.show.score && self.pane.height() >= 200.0;
        is_shown.then(|| Align2::CENTER_TOP.align_size_within_rect(size, self.pane.shrink(MARGIN * self.scale)))
    }

    /// The pane, from below what the HUD has in its top left corner.
    pub fn below_the_corner(&self) -> Rect {
        let top = match self.view.match_view {
            Some(_) if self.has_map() && self.settings.minimap.enabled => self.minimap_rect().bottom(),
            Some(_) if self.pane.width() < 760.0 => self.score_rect().map_or(self.pane.top(), |score| score.bottom()),
            _ => self.pane.top(),
        };
        self.pane.with_min_y(top)
    }

    /// The pane, down to the cards in its bottom corners and the stance that may stand on one.
    pub fn above_the_cards(&self) -> Rect {
        let stance = if self.pane.height() >= 300.0 { self.text_size(12.0) + MARGIN } else { 0.0 };
        self.pane.with_max_y(self.pane.bottom() - self.corner_size().map_or(0.0, |card| card.y + stance))
    }

    /// In a match: the minimap, and the right edge with its kill feed and inventory.
    pub fn crowded_corners(&self) -> Vec<Rect> {
        if self.has_map() { vec![self.minimap_rect(), self.pane.with_min_x(self.pane.center().x)] } else { Vec::new() }
    }

    /// What health takes of one bottom corner, and ammunition of the other, margins included.
    pub fn corner_size(&self) -> Option<Vec2> {
        self.me.map(|_| (status::CARD + Vec2::splat(MARGIN)) * self.scale)
    }

    fn veil(&self, tint: Color32) {
        self.painter.rect_filled(self.pane, 0.0, tint);
    }
}
