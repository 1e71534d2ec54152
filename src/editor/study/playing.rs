//! The tester's viewport. It shows a crosshair and hit markers, and no name, count or damage to tell the two apart by.

use eframe::egui::{Align2, Color32, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use hitlab_lab::aim::TrialScore;
use hitlab_lab::study::{StudySubject, StudyTrial, TesterDevice};
use hitlab_sim::assets::hud::Hud;
use hitlab_sim::time::{Span, ms};

use crate::editor::live_view::play_sounds;
use crate::editor::session::PlayParts;
use crate::editor::ui::{color, font, space};
use crate::editor::viewport::{self, Control, Controller, Inset, SceneView, Viewport};
use crate::editor::workspace::Context;
use crate::platform::sound::Ears;

/// A still look at a trial before its clock starts. It is longer where the version changes.
const GET_READY: [Span; 2] = [ms(1200), ms(2500)];
const CROSSHAIR_DEG: f32 = 0.5;
/// After a longer frame the trial falls behind, rather than jump.
const LONGEST_FRAME_S: f32 = 0.25;

pub struct TesterScreen {
    subject: StudySubject,
    viewport: Viewport,
    hud: Hud,
    ears: Ears,
    /// With the time until it starts.
    trial: Option<(StudyTrial, Span)>,
    /// What was last aimed with.
    pub device: TesterDevice,
}

impl TesterScreen {
    pub fn new(subject: StudySubject) -> Self {
        let mut hud = Hud::default();
        (hud.damage_numbers.enabled, hud.kill_feed.enabled) = (false, false);
        (hud.show.ammunition, hud.show.health, hud.show.stance) = (false, false, false);
        let device = if subject == StudySubject::Weapons { TesterDevice::Mouse } else { TesterDevice::Keyboard };
        Self { subject, viewport: Viewport::default(), hud, ears: Ears::default(), trial: None, device }
    }

    pub fn begin(&mut self, trial: Option<StudyTrial>, is_new_version: bool) {
        self.trial = trial.map(|trial| (trial, GET_READY[usize::from(is_new_version)]));
    }

    /// Gives the game the tester's hands. A mouse would go around an aim profile.
    pub fn take_hands(&self, controller: &mut Controller, cx: &Context) {
        if self.device == TesterDevice::Mouse { controller.grab(cx.egui) } else { controller.play_with_stick() }
    }

    /// Plays this frame. Returns the trial's outcome once it is over.
    pub fn advance(&mut self, parts: &mut PlayParts, cx: &Context) -> Option<TrialScore> {
        let ((trial, waiting), input) = (self.trial.as_mut()?, parts.game.input()?);
        let dt = Span::from_secs(cx.egui.input(|input| input.stable_dt).min(LONGEST_FRAME_S));
        self.device = match input.stick {
            None if self.subject == StudySubject::Weapons => TesterDevice::Mouse,
            _ if parts.game.controller.has_gamepad() => TesterDevice::Gamepad,
            _ => TesterDevice::Keyboard,
        };
        if *waiting > Span::ZERO {
            *waiting -= dt;
            return None;
        }
        trial.step(dt, viewport::zoomed(input, trial.view()));
        play_sounds(self.ears.hear(trial.view(), &self.hud), parts.speaker, parts.preferences, cx);
        trial.outcome()
    }

    /// `version` says which of the round's two this is.
    pub fn show(&mut self, ui: &mut Ui, version: &str, parts: &mut PlayParts, cx: &Context) {
        let Some((trial, waiting)) = &self.trial else { return };
        let controller = &mut parts.game.controller;
        let keys = [(Control::Fire, "fires"), (Control::Ads, "aims down sights")]
            .map(|(control, does)| controller.label(control).map(|key| format!("{key} {does} · ")).unwrap_or_default());
        let hint = if controller.is_playing() { keys.concat() + "Esc pauses" } else { String::new() };
        let fov_deg = parts.preferences.fov_deg.map(|deg| deg as f32);
        let mut view = trial.view().clone();
        // A crosshair that opened with the spread would tell two weapons apart before a shot.
        view.me.iter_mut().for_each(|me| me.spread_deg = CROSSHAIR_DEG);
        let scene = SceneView::new(&view).settings(&self.hud).played(controller, fov_deg).hint(&hint);
        // It would help with both variants, and hide their difference.
        let scene = scene.inset(Inset::Nothing);
        let response = self.viewport.show(ui, cx.gpu, scene).response;
        if !controller.is_playing() {
            announce(ui, response.rect, "Paused", "Click to go on");
        } else if *waiting > Span::ZERO {
            announce(ui, response.rect, version, trial.task().title());
        }
        if response.clicked() {
            self.take_hands(controller, cx);
        }
    }
}

/// Above the targets, which stand in the middle.
fn announce(ui: &Ui, pane: Rect, title: &str, line: &str) {
    let plate = Rect::from_center_size(pane.lerp_inside(vec2(0.5, 0.2)), vec2(320.0, 84.0));
    let response = ui.interact(plate, ui.make_persistent_id("announcement"), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{title}: {line}")));
    let (painter, center) = (ui.painter(), Align2::CENTER_CENTER);
    painter.rect_filled(plate, space::CARD_RADIUS, Color32::from_black_alpha(200));
    painter.text(plate.center() - vec2(0.0, 12.0), center, title, font::semibold(24.0), color::TEXT_STRONG);
    painter.text(plate.center() + vec2(0.0, 20.0), center, line, font::body(), color::TEXT);
}
