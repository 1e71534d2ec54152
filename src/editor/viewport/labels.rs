//! Text over the 3D image: players' names and the hint.

use eframe::egui::text::LayoutJob;
use eframe::egui::{Align, Align2, Color32, FontId, Painter, Pos2, Rect, TextFormat, Vec2, vec2};
use glam::Vec3;
use hitlab_render::Picture;
use hitlab_rewind::geometry::Bounds;
use hitlab_sim::game::body::PlayerId;
use hitlab_sim::game::matches::Grenade;
use hitlab_sim::game::view::View;

use super::ShownViewport;
use crate::editor::ui::{Icon, color, font, space};

/// Behind text, so that it reads over sky and wall alike.
pub const BACKING: Color32 = Color32::from_rgba_premultiplied(9, 10, 12, 190);

pub const PADDING: Vec2 = vec2(6.0, 2.5);
/// With less of the pane for each, a crowd's tags would hide the crowd.
const AREA_FOR_A_NAME: f32 = 9000.0;
/// A figure lower than this on screen is marked with a dot.
const SMALLEST_FIGURE: f32 = 12.0;
const LONGEST_NAME: usize = 16;

pub fn name(view: &View, player: PlayerId) -> String {
    view.name(player).chars().take(LONGEST_NAME).collect()
}

/// What a player wears, light enough to be read as text.
pub fn ink(view: &View, player: PlayerId) -> Color32 {
    lightened(hitlab_render::color::worn(view, player))
}

pub fn lightened(color: hitlab_render::Color) -> Color32 {
    let [red, green, blue, _] = color.mixed(hitlab_render::color::WHITE, 0.35).0;
    Color32::from_rgb(red, green, blue)
}

pub fn money(dollars: u32) -> String {
    format!("${dollars}")
}

pub fn grenade_icon(grenade: Grenade) -> Icon {
    [Icon::Bomb, Icon::Sun, Icon::Radar][grenade as usize]
}

/// An icon, and text after it.
pub fn iconed(icon: Icon, text: &str, size: f32, ink: Color32) -> LayoutJob {
    let format = |font| TextFormat { valign: Align::Center, ..TextFormat::simple(font, ink) };
    let mut job = LayoutJob::single_section(icon.unicode().to_string(), format(font::icon(size)));
    job.append(text, size * 0.35, format(FontId::proportional(size)));
    job
}

/// Text on a dark tag. Returns the tag.
pub fn tag(painter: &Painter, at: Pos2, anchor: Align2, job: LayoutJob) -> Rect {
    let galley = painter.layout_job(job);
    let rect = anchor.anchor_size(at, galley.size() + PADDING * 2.0);
    painter.rect_filled(rect, space::RADIUS, BACKING);
    painter.galley(rect.min + PADDING, galley, color::TEXT_STRONG);
    rect
}

/// Text with a dark edge, for where a tag would hide too much.
pub fn shadowed(painter: &Painter, at: Pos2, anchor: Align2, text: &str, font: FontId, ink: Color32) -> Rect {
    // Laid out with no color, so that a text that fades is shaped once.
    let galley = painter.layout_no_wrap(text.to_owned(), font, Color32::PLACEHOLDER);
    let place = anchor.anchor_size(at, galley.size());
    for shift in [Vec2::splat(1.0), Vec2::splat(-0.6)] {
        painter.galley(place.min + shift, galley.clone(), Color32::from_black_alpha(ink.a() / 3 * 2));
    }
    painter.galley(place.min, galley, ink);
    place
}

/// A tag that would be under something in `taken`, or under another tag, steps aside and keeps a line to its player.
pub fn paint_names(painter: &Painter, shown: &ShownViewport, picture: &Picture, mut taken: Vec<Rect>) {
    let (pane, count) = (shown.response.rect, picture.figures().count());
    // From high enough to see a whole match, a figure is a few pixels.
    for state in picture.figures().map(|body| body.state).filter(|state| state.alive && count > 2) {
        let ends = [0.0, 1.8].map(|height_m| shown.project(state.motion.position + Vec3::Y * height_m));
        if let [Some(feet), Some(head)] = ends
            && feet.distance(head) < SMALLEST_FIGURE
        {
            painter.circle(feet.lerp(head, 0.5), 3.5, ink(picture.view, state.key.player), (1.0, Color32::BLACK));
        }
    }
    if count > 2 && pane.area() < count as f32 * AREA_FOR_A_NAME {
        return;
    }
    for body in picture.figures().filter(|body| body.state.alive) {
        let top = Bounds::around(body.shapes.iter().copied()).max[1];
        let head = shown.project(Vec3::with_y(body.state.motion.position, top + 0.08));
        let Some(head) = head.filter(|head| pane.contains(*head)) else { continue };
        let (view, player) = (picture.view, body.state.key.player);
        let job = LayoutJob::simple_singleline(name(view, player), font::small(), ink(view, player));
        let size = painter.layout_job(job.clone()).size() + PADDING * 2.0;
        let wanted = Align2::CENTER_BOTTOM.anchor_size(head - vec2(0.0, 4.0), size);
        let Some(place) = free_place(wanted, pane, &taken) else { continue };
        if place != wanted && !taken.iter().any(|other| other.contains(head)) {
            painter.line_segment([place.clamp(head), head], (1.0, ink(view, player)));
        }
        taken.push(tag(painter, place.min, Align2::LEFT_TOP, job));
    }
}

/// The nearest place to `wanted` that is within the pane and beside all that is taken.
fn free_place(wanted: Rect, pane: Rect, taken: &[Rect]) -> Option<Rect> {
    let inside = (pane.min - wanted.min).max(Vec2::ZERO) + (pane.max - wanted.max).min(Vec2::ZERO);
    let beside = taken.iter().map(|other| other.expand(2.0)).flat_map(|other| {
        let (past, short) = (other.max - wanted.min, other.min - wanted.max);
        [vec2(inside.x, short.y), vec2(past.x, inside.y), vec2(short.x, inside.y), vec2(inside.x, past.y)]
    });
    let is_free = |place: Rect| pane.expand(0.5).contains_rect(place) && !taken.iter().any(|it| it.intersects(place));
    let shifts = std::iter::once(inside).chain(beside).filter(|shift| is_free(wanted.translate(*shift)));
    shifts.min_by(|one, other| one.length().total_cmp(&other.length())).map(|shift| wanted.translate(shift))
}

/// It sits between the HUD's corners if there is room, and above them if not.
pub fn paint_hint(painter: &Painter, pane: Rect, hint: &str, corner: Option<Vec2>) {
    if hint.is_empty() || pane.height() < 110.0 {
        return;
    }
    let font = if pane.width() < 520.0 { font::small() } else { font::body() };
    let job = LayoutJob::simple(hint.to_owned(), font, color::TEXT_STRONG, pane.width() - 4.0 * space::GAP);
    let width = painter.layout_job(job.clone()).size().x;
    let crowding = corner.filter(|corner| width + 2.0 * (corner.x + space::PAD) > pane.width());
    let lift = crowding.map_or(space::PAD, |corner| corner.y + space::TIGHT);
    tag(painter, pane.center_bottom() - vec2(0.0, lift), Align2::CENTER_BOTTOM, job);
}
