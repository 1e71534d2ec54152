//! One peek, played by the real server and clients, on both players' screens.

use eframe::egui::{Align2, Ui, UiBuilder, Vec2};
use glam::{Vec3, Vec3Swizzles};
use hitlab_lab::level::Angle;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::body::{PlayerId, SHOOTER, VICTIM};
use hitlab_sim::game::sight;
use hitlab_sim::game::view::View;
use hitlab_sim::sim::Sim;
use hitlab_sim::time::{Instant, Span, ms};

use crate::editor::ui::{self, Icon, color, font, space};
use crate::editor::viewport::{Inset, SceneView, Viewport, player_color};
use crate::editor::workspace::Context;

const SPEED: f32 = 0.25;
/// A slow frame plays no more than this.
const LONGEST_FRAME: Span = ms(250);
/// How often the screens are looked at, so that it stops on the holder's first sight.
const STEP: Span = ms(2);
/// How much of the world the inset spans at the other player. A first sight is only a sliver.
const INSET_SPAN_M: f32 = 1.3;
/// The inset's middle is this far below the other player's eye.
const CHEST_M: f32 = 0.3;

pub struct WatchedPeek {
    angle: Angle,
    setup: Box<Setup>,
    sim: Box<Sim>,
    ends: Instant,
    is_paused: bool,
    holder_has_seen: bool,
    viewports: [Viewport; 2],
}

/// Fills the pane with two halves: side by side in a wide one, and else one above the other.
pub fn in_halves(ui: &mut Ui, mut half: impl FnMut(&mut Ui, usize)) {
    let whole = ui.available_rect_before_wrap();
    let (seam, middle) = (1.0, whole.center().round());
    let halves = if whole.aspect_ratio() > 1.6 {
        [whole.with_max_x(middle.x - seam), whole.with_min_x(middle.x + seam)]
    } else {
        [whole.with_max_y(middle.y - seam), whole.with_min_y(middle.y + seam)]
    };
    for (side, rect) in halves.into_iter().enumerate() {
        half(&mut ui.new_child(UiBuilder::new().id_salt(side).max_rect(rect)), side);
    }
    ui.advance_cursor_after_rect(whole);
}

/// The other player is magnified also while they are hidden, so that their first sliver is seen to come.
fn inset(view: &View) -> Inset {
    view.targets().next().map_or(Inset::Nothing, |other| {
        let chest = other.state.motion.position + Vec3::Y * (view.character_of(other).eye_m - CHEST_M);
        Inset::Around { center: chest, span_m: INSET_SPAN_M }
    })
}

impl WatchedPeek {
    /// It starts as the peeker does.
    pub fn new(angle: &Angle, setup: &Setup) -> Self {
        let ((mut sim, length), start) = (angle.play(setup), Vec3::from(angle.spot.peeker_from).xz());
        let ends = Instant::ZERO + length;
        let has_moved = |sim: &Sim| {
            let me = sim.view(SHOOTER).and_then(|view| view.me.as_ref());
            me.is_some_and(|me| me.body.alive && me.body.motion.position.xz().distance(start) > 0.05)
        };
        while sim.now() < ends && !has_moved(&sim) {
            sim.run_for(ms(10), &mut ());
        }
        let (angle, setup, sim) = (angle.clone(), setup.clone().into(), sim.into());
        Self { angle, setup, sim, ends, is_paused: false, holder_has_seen: false, viewports: Default::default() }
    }

    fn sees(&self, player: PlayerId) -> bool {
        self.sim.view(player).is_some_and(|view| {
            view.targets().any(|body| sight::reaches(&view.rules.world, &view.doors, view.camera.eye, &body.shapes))
        })
    }

    /// It pauses by itself when the holder first sees the peeker, which is when the two screens differ most.
    fn run_until(&mut self, end: Instant) {
        while !self.is_paused && self.sim.now() < end {
            self.sim.run_until(end.min(self.sim.now() + STEP), &mut ());
            let is_first_sight = !self.holder_has_seen && self.sees(VICTIM);
            self.holder_has_seen |= is_first_sight;
            self.is_paused = is_first_sight || self.sim.now() >= self.ends;
        }
    }

    pub fn skip_to_first_sight(&mut self) {
        self.run_until(self.ends);
    }

    /// Laid out from the right.
    pub fn controls(&mut self, ui: &mut Ui) {
        if ui::icon_button(ui, Icon::RotateCcw, "Watch the peek again").clicked() {
            *self = Self::new(&self.angle, &self.setup);
        }
        let (icon, name) =
            if self.is_paused { (Icon::Play, "Go on with the peek") } else { (Icon::Pause, "Pause the peek") };
        self.is_paused ^= self.sim.now() < self.ends && ui::icon_button(ui, icon, name).clicked();
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &Context) {
        if !self.is_paused {
            let elapsed = Span::from_secs(ui.input(|input| input.stable_dt)).min(LONGEST_FRAME);
            self.run_until(self.sim.now() + elapsed.scaled(SPEED));
            ui.ctx().request_repaint();
        }
        in_halves(ui, |ui, side| {
            let (player, role, other) = [(SHOOTER, "Peeker", "holder"), (VICTIM, "Holder", "peeker")][side];
            let sight = if self.sees(player) { format!("sees the {other}") } else { "sees nobody".to_owned() };
            let Some(view) = self.sim.view(player) else { return };
            let shown = self.viewports[side].show(ui, cx.gpu, SceneView::new(view).hud(false).inset(inset(view)));
            let galley = ui.painter().layout_no_wrap(format!("{role} {sight}"), font::strong(), color::TEXT_STRONG);
            let within = shown.response.rect.shrink(space::GAP + space::TIGHT);
            let label = Align2::LEFT_TOP.align_size_within_rect(galley.size(), within);
            ui.painter().rect_filled(label.expand2(Vec2::new(6.0, 3.0)), space::RADIUS, player_color(player));
            ui.painter().galley(label.min, galley, color::TEXT_STRONG);
        });
    }
}
