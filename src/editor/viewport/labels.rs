//! Text over the 3D image: players' names and the hint.

use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Vec2, text::LayoutJob, vec2};
use glam::Vec3;

use super::{Shown, player_color};
use crate::editor::ui::{color, font, space};
use crate::geometry::Bounds;
use crate::render::Picture;

/// Behind text, so that it reads over sky and wall alike.
pub const BACKING: Color32 = Color32::from_rgba_premultiplied(9, 10, 12, 190);

/// Text on a dark tag. Returns the tag.
pub fn tag(painter: &Painter, at: Pos2, anchor: Align2, job: LayoutJob) -> Rect {
    let (galley, padding) = (painter.layout_job(job), vec2(6.0, 2.5));
    let rect = anchor.anchor_size(at, galley.size() + padding * 2.0);
    painter.rect_filled(rect, space::RADIUS, BACKING);
    painter.galley(rect.min + padding, galley, color::TEXT_STRONG);
    rect
}

/// Text with a dark edge, for where a tag would hide too much.
pub fn shadowed(painter: &Painter, at: Pos2, anchor: Align2, text: &str, font: FontId, ink: Color32) -> Rect {
    for shift in [Vec2::splat(1.0), Vec2::splat(-0.6)] {
        painter.text(at + shift, anchor, text, font.clone(), Color32::from_black_alpha(ink.a() / 3 * 2));
    }
    painter.text(at, anchor, text, font, ink)
}

pub fn paint_names(painter: &Painter, shown: &Shown, picture: &Picture) {
    for body in picture.figures().filter(|body| body.state.alive) {
        let top = Bounds::around(body.shapes.iter().copied()).max[1];
        if let Some(at) = shown.project(Vec3::with_y(body.state.motion.position, top + 0.08)) {
            let player = body.state.key.player;
            let ink = player_color(player).lerp_to_gamma(Color32::WHITE, 0.45);
            tag(
                painter,
                at - vec2(0.0, 4.0),
                Align2::CENTER_BOTTOM,
                LayoutJob::simple_singleline(player.name(), font::small(), ink),
            );
        }
    }
}

/// It sits between the HUD's corners if there is room, and above them if not.
pub fn paint_hint(painter: &Painter, pane: Rect, hint: &str, over_hud: bool) {
    if hint.is_empty() || pane.height() < 110.0 {
        return;
    }
    let font = if pane.width() < 520.0 { font::small() } else { font::body() };
    let job = LayoutJob::simple(hint.to_owned(), font, color::TEXT_STRONG, pane.width() - 4.0 * space::GAP);
    let corner = super::hud::corner_size(pane);
    let crowded = over_hud && painter.layout_job(job.clone()).size().x + 2.0 * (corner.x + space::PAD) > pane.width();
    let lift = if crowded { corner.y + space::TIGHT } else { space::PAD };
    tag(painter, pane.center_bottom() - vec2(0.0, lift), Align2::CENTER_BOTTOM, job);
}
