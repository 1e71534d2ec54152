//! Playing a profile: the viewport, the stick and its device, the swap between two profiles, and blind trials.

use std::sync::Arc;

use eframe::egui::{Align, Layout, Ui, vec2};
use hitlab_aim::settings::AimProfile;
use hitlab_lab::study::StudySubject;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::bots::hand;
use hitlab_sim::game::body::SHOOTER;
use hitlab_sim::game::random::Seed;
use hitlab_sim::time::{Span, ms};

use super::blind::{self, BlindRun};
use super::blind_tests::BlindTests;
use super::card::CardQuestion;
use super::range::AimRange;
use super::traces::Traces;
use crate::editor::live_game::LiveGame;
use crate::editor::live_view::LiveView;
use crate::editor::session::PlayParts;
use crate::editor::ui::{Button, Icon, NumberField, Property, color, space};
use crate::editor::viewport::Controller;
use crate::editor::viewport::{Inset, SceneView, Viewport};
use crate::editor::workspace::{Command, Context};
use crate::editor::{ui as widgets, viewport};

/// After a longer frame the range falls behind, rather than jump.
const LONGEST_FRAME_S: f32 = 0.25;

/// How much of the range a magnified view spans, at the targets.
const WATCHED_WIDTH_M: f32 = 14.0;

#[derive(Clone, Copy, PartialEq)]
enum TraceSource {
    Trials,
    LiveGame,
}

pub struct AimPlayPane {
    pub traces: Traces,
    pub blind_tests: BlindTests,
    range: AimRange,
    viewport: Viewport,
    live: LiveView,
    source: TraceSource,
    plays_pinned: bool,
    /// Whether the thumb is watched from close up.
    magnified: bool,
    blind_pairs: u32,
}

impl AimPlayPane {
    pub fn new(question: &CardQuestion) -> Self {
        Self {
            traces: Traces::default(),
            blind_tests: BlindTests::default(),
            range: AimRange::new(question),
            viewport: Viewport::default(),
            live: LiveView::default(),
            source: TraceSource::Trials,
            plays_pinned: false,
            magnified: true,
            blind_pairs: 12,
        }
    }

    pub fn swap(&mut self) {
        self.plays_pinned = !self.plays_pinned;
    }

    pub fn profile<'a>(&self, question: &'a CardQuestion) -> &'a Arc<AimProfile> {
        if self.plays_pinned { &question.pinned } else { &question.edited }
    }

    /// The other workspaces always play the edited profile.
    pub fn leave(&mut self, game: &mut LiveGame) {
        game.play_with(None);
    }

    pub fn update(&mut self, question: &CardQuestion, game: &mut LiveGame, cx: &mut Context) {
        if let Some(result) = self.range.last_blind.take() {
            self.blind_tests.keep(result, cx);
        }
        let is_live = self.source == TraceSource::LiveGame;
        game.play_with((is_live && self.plays_pinned).then(|| question.pinned.clone()));
        if !is_live {
            game.divert_input();
        }
        let input = game.input().filter(|_| !is_live);
        let is_blind = self.range.blind_progress().is_some();
        if game.is_paused() && input.is_none() {
            // Another task or weapon is shown at once.
            return self.range.advance(Span::ZERO, None, question, self.profile(question), &mut self.traces);
        }
        let speed = if is_blind { 1.0 } else { game.speed() };
        let dt = Span::from_secs(cx.egui.input(|input| input.stable_dt).min(LONGEST_FRAME_S) * speed);
        cx.egui.request_repaint();
        if is_live {
            return self.traces.record(dt, game.view(game.on_screen(SHOOTER)).map(|view| view.aim).unwrap_or_default());
        }
        let input = input.map(|input| viewport::zoomed(input, self.range.view()));
        self.range.advance(dt, input, question, self.profile(question), &mut self.traces);
        if is_blind && self.range.blind_progress().is_none() {
            game.controller.release(cx.egui);
        }
    }

    /// Plays the thumb until the chart is full.
    pub fn warm_up(&mut self, question: &CardQuestion) {
        (0..84).for_each(|_| self.range.advance(ms(50), None, question, &question.edited, &mut self.traces));
    }

    pub fn viewport(&mut self, ui: &mut Ui, question: &CardQuestion, parts: &mut PlayParts, cx: &mut Context) {
        widgets::toolbar(ui, |ui| self.toolbar(ui));
        let profile = self.profile(question);
        if self.source == TraceSource::LiveGame {
            self.live.overlays.zones = true;
            self.live.show(ui, parts, cx, SHOOTER);
            return;
        }
        let paused = parts.game.is_paused();
        let (controller, blind) = (&mut parts.game.controller, self.range.blind_progress().is_some());
        let hint = match (blind, controller.is_playing()) {
            (true, true) if self.range.is_getting_ready() => "Get ready",
            (true, false) => "Paused. Click to go on",
            (false, false) if paused => "Paused · Space lets the thumb play",
            (false, false) => "The thumb is playing · click to take over",
            (_, true) => controller.hint(),
        };
        let mut view = self.range.view().clone();
        if self.magnified && !blind && !controller.is_playing() {
            let usual_deg = (WATCHED_WIDTH_M / 2.0 / question.drill.distance_m).atan().to_degrees();
            // Wider while the thumb is still turning, so that its target is always in the picture.
            let sightings = view.targets().filter_map(|body| hand::sight(&view, body, Zone::Chest));
            let off_deg = sightings.map(|seen| seen.error.x.abs()).reduce(f32::min).unwrap_or(0.0);
            view.camera.fov_deg = view.camera.fov_deg.min(2.0 * usual_deg.hypot(1.5 * off_deg));
        }
        // Zones would give away which profile is in play, and an inset would help with both.
        let scene = SceneView::new(&view).hint(hint);
        let shown =
            self.viewport.show(ui, cx.gpu, if blind { scene.inset(Inset::Nothing) } else { scene.zones(profile) });
        if shown.response.clicked() {
            controller.play_with_stick();
        }
    }

    fn toolbar(&mut self, ui: &mut Ui) {
        if let Some([done, all]) = self.range.blind_progress() {
            widgets::chip(ui, &format!("Blind trial {} of {all}", done + 1), color::WARN);
            ui.label(self.range.task().title());
            return;
        }
        widgets::segmented(
            ui,
            "Shown",
            &mut self.source,
            &[(TraceSource::Trials, "Trials"), (TraceSource::LiveGame, "Live game")],
        );
        let label = if self.plays_pinned { "Playing pinned" } else { "Playing edited" };
        let swap = ui.add(Button::new(label).icon(Icon::ArrowLeftRight).selected(self.plays_pinned));
        if swap.on_hover_text("Swap between the edited and the pinned profile (Ctrl+E)").clicked() {
            self.swap();
        }
        if self.source == TraceSource::Trials {
            widgets::icon_toggle(ui, Icon::ZoomIn, "Magnify while the thumb plays", &mut self.magnified);
        }
    }

    pub fn stick(&mut self, ui: &mut Ui, question: &CardQuestion, controller: &mut Controller) {
        self.traces.scope_legend(ui);
        let size = ui.available_size();
        let side = (size.x * 0.32).min(size.y - space::ROW).clamp(40.0, 132.0);
        ui.horizontal_top(|ui| {
            let scope = vec2((size.x - side - space::GAP).max(0.0), size.y);
            ui.allocate_ui_with_layout(scope, Layout::top_down(Align::Min), |ui| {
                self.traces.scope(ui, self.profile(question))
            });
            ui.vertical_centered(|ui| {
                ui.add_space((size.y - side - space::ROW).max(0.0));
                viewport::on_screen_stick(ui, controller, side);
                widgets::hint(ui, "Drag to aim");
            });
        });
    }

    pub fn blind_trials(
        &mut self,
        ui: &mut Ui,
        question: &CardQuestion,
        pinned_name: &str,
        controller: &mut Controller,
        cx: &mut Context,
    ) {
        if let Some([done, all]) = self.range.blind_progress() {
            widgets::hint(
                ui,
                "Aim with the stick, and hold fire. The task does the walking. Esc pauses; Cancel keeps the pairs that are done.",
            );
            if widgets::progress(ui, &format!("Trial {} of {all}", done + 1), Some(done as f32 / all as f32)) {
                self.range.end_blind();
                controller.release(cx.egui);
                cx.egui.request_repaint();
            }
            return;
        }
        widgets::hint(
            ui,
            format!(
                "Play the card's trials yourself, in pairs. One trial of each pair uses your edit, and the other the profile to compare with ({pinned_name}). You are not told which."
            ),
        );
        Property::new("Pairs")
            .help("How many trials you play with each of the two profiles.")
            .show(ui, |ui| ui.add(NumberField::new("Pairs", &mut self.blind_pairs, 2.0..=100.0)));
        widgets::hint(ui, blind::outlook(self.blind_pairs as usize));
        let start = Button::new("Start blind trials").icon(Icon::EyeOff).wide().primary();
        let run = ui.add(start).clicked().then(|| {
            let shuffle = Seed(ui.input(|input| input.time).to_bits());
            BlindRun::new(question.clone(), self.blind_pairs as usize, shuffle)
        });
        let study = ui.add(Button::new("Ask other people, in a study…").icon(Icon::Users).wide());
        if study.on_hover_text("Sends two profiles to testers, and pools what they hit and what they prefer.").clicked()
        {
            cx.emit(Command::NewStudy(StudySubject::AimProfiles));
        }
        if let Some(run) = run.or(self.blind_tests.show(ui)) {
            self.range.start_blind(run);
            self.source = TraceSource::Trials;
            controller.play_with_stick();
        }
    }
}
