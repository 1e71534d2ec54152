//! The live game behind the start page's headline, seen over a player's shoulder, with the server's newest verdicts.

use eframe::egui::{Align, Color32, Mesh, Painter, Rect, Ui, UiBuilder, pos2, vec2};
use glam::Vec3;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::body::SHOOTER;
use hitlab_sim::game::view::{Camera, View};
use hitlab_sim::time::Instant;

use crate::editor::live_game::LiveGame;
use crate::editor::replay::VerdictStyle;
use crate::editor::ui::{self, color, font, space};
use crate::editor::viewport::{SceneView, Viewport, player_color};
use crate::editor::workspace::Context;

/// From the player's eye to the camera: to the right, up and back, in meters. It leaves the left to the headline.
const OFFSET_M: Vec3 = Vec3::new(-2.1, -0.1, 5.0);
/// How far the camera looks right of the line to the opponent, and up.
const ASIDE: Angles = Angles::new(2.0, -3.5);
const FOV_DEG: f32 = 44.0;
/// The time in which the camera turns most of the way to that line.
const EASE_S: f32 = 0.4;
const VERDICTS: usize = 3;
const FEED_WIDTH: f32 = 300.0;

#[derive(Default)]
pub struct Hero {
    viewport: Viewport,
    /// The line that the camera is behind, and when.
    line: Option<(Angles, Instant)>,
}

impl Hero {
    pub fn show(&mut self, ui: &mut Ui, rect: Rect, game: &LiveGame, cx: &Context) {
        let mut view = game.server_view();
        let followed = self.follow(&view);
        view.camera = followed.unwrap_or(view.camera);
        let scene = SceneView::new(&view).through_camera(followed.is_some()).hud(false).named("The live game");
        self.viewport.show(&mut ui.new_child(UiBuilder::new().max_rect(rect)), cx.gpu, scene);
        let painter = ui.painter_at(rect);
        let (dark, clear) = (color::PANEL.gamma_multiply(0.94), Color32::TRANSPARENT);
        let (solid, fading) = rect.with_max_x(rect.left() + rect.width() * 0.56).split_left_right_at_fraction(0.58);
        painter.rect_filled(solid, 0.0, dark);
        shade(&painter, fading, [dark, clear, dark, clear]);
        shade(&painter, rect.with_min_y(rect.bottom() - 70.0), [clear, clear, color::PANEL, color::PANEL]);
        verdicts(&painter, rect, game);
    }

    /// Eased on the game's own clock, so that a paused game needs no repaint.
    fn follow(&mut self, view: &View) -> Option<Camera> {
        let player = &view.body(SHOOTER)?.state;
        let (head, world) = (view.rules.eye_of(player), &view.rules.world);
        let others = view.bodies.iter().filter(|body| body.state.key.player != SHOOTER);
        let opponent =
            others.map(|body| view.rules.eye_of(&body.state)).find(|other| world.is_clear(head, *other, &[]));
        let goal = Angles::new(opponent.map_or(player.motion.look, |other| Angles::of(other - head)).yaw, 0.0);
        let line = self.line.map_or(goal, |(last, at)| {
            last + last.turn_to(goal) * (1.0 - (-(view.time - at).abs().secs_f32() / EASE_S).exp())
        });
        self.line = Some((line, view.time));
        let back = line.rotation() * OFFSET_M;
        let wall = world.first_hit(head, back.normalize(), back.length());
        let eye = head + wall.map_or(back, |(meters, _)| back.normalize() * meters * 0.9);
        Some(Camera { eye, aim: line + ASIDE, roll_deg: 0.0, fov_deg: FOV_DEG })
    }
}

/// The colors are those of the top corners and then the bottom ones, left first.
fn shade(painter: &Painter, rect: Rect, colors: [Color32; 4]) {
    let mut mesh = Mesh::default();
    for (corner, ink) in
        [rect.left_top(), rect.right_top(), rect.left_bottom(), rect.right_bottom()].into_iter().zip(colors)
    {
        mesh.colored_vertex(corner, ink);
    }
    mesh.add_triangle(0, 1, 2);
    mesh.add_triangle(1, 2, 3);
    painter.add(mesh);
}

fn verdicts(painter: &Painter, rect: Rect, game: &LiveGame) {
    let judged = game.events().shots.iter().rev().filter_map(|shot| Some((shot, shot.judged.as_ref()?)));
    let mut row = Rect::from_min_size(rect.right_top() + vec2(-FEED_WIDTH - 16.0, 16.0), vec2(FEED_WIDTH, space::ROW));
    for (shot, judgment) in judged.take(VERDICTS) {
        let (verdict, line) = (VerdictStyle::of(shot), row.shrink2(vec2(space::GAP, 0.0)));
        painter.rect_filled(row, space::RADIUS, color::PANEL.gamma_multiply(0.8));
        let (name, ink) = (game.player_name(shot.id.player), player_color(shot.id.player));
        let name_box = line.with_max_x(line.left() + 36.0);
        ui::paint_text(painter, name_box, Align::Min, &name, font::strong(), ink.lerp_to_gamma(Color32::WHITE, 0.25));
        let age = format!("rewind {:.0} ms", judgment.needed.ms());
        let (age, _) = ui::paint_text(painter, line, Align::Max, &age, font::small_figure(), color::TEXT);
        verdict.marker.paint(painter, pos2(name_box.right() + space::GAP, line.center().y), 3.5, verdict.color);
        let between = line.with_min_x(name_box.right() + 18.0).with_max_x(age.left() - space::TIGHT);
        ui::paint_text(painter, between, Align::Min, &verdict.label, font::body(), verdict.color);
        row = row.translate(vec2(0.0, space::ROW + space::TIGHT));
    }
}
