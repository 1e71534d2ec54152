//! What a player's screen shows over the world. All of it is read from the view, so a replay shows the same.

mod feed;
mod reticle;
mod status;

use eframe::egui::{Painter, Rect, Vec2, vec2};

use super::Shown;
use crate::game::effect::Effect;
use crate::game::view::View;

/// One frame's HUD.
struct Hud<'a> {
    painter: &'a Painter,
    shown: &'a Shown,
    view: &'a View,
    pane: Rect,
    /// Sizes are given for a large pane, and multiplied by this.
    scale: f32,
}

pub fn paint(painter: &Painter, shown: &Shown, view: &View, first_person: bool) {
    let pane = shown.response.rect;
    let hud = Hud { painter, shown, view, pane, scale: scale(pane) };
    if let Some(me) = view.me.as_ref().filter(|_| first_person) {
        hud.damage_directions();
        if me.body.alive {
            hud.crosshair(me);
            if pane.width() >= 220.0 && pane.height() >= 130.0 {
                hud.vitals(me);
                hud.ammunition(me);
            }
        } else {
            hud.death();
        }
        hud.markers();
    }
    hud.kill_feed();
}

/// What health takes of one bottom corner, and ammunition of the other, margins included.
pub fn corner_size(pane: Rect) -> Vec2 {
    (status::CARD + vec2(status::MARGIN, status::MARGIN)) * scale(pane)
}

/// In steps, because each font size is a set of glyphs to draw and keep.
fn scale(pane: Rect) -> f32 {
    ((pane.width() / 860.0).min(pane.height() / 480.0).clamp(0.6, 1.3) * 10.0).round() / 10.0
}

impl Hud<'_> {
    /// How far through `lifetime_s` an effect is, if it has begun and not ended.
    fn age(&self, effect: &Effect, lifetime_s: f32) -> Option<f32> {
        Some((self.view.time - effect.at).secs_f32() / lifetime_s).filter(|age| (0.0..1.0).contains(age))
    }

    /// A font size, never too small to read.
    fn text_size(&self, size: f32) -> f32 {
        (size * self.scale).max(9.5)
    }
}

/// Full for most of a life, then falling to nothing.
fn fade(age: f32) -> f32 {
    ((1.0 - age) * 3.0).min(1.0)
}
