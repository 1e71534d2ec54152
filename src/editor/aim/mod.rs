//! The Aim workspace: a profile's curves and stages, played on a range of its own and measured as they are edited.

mod blind;
mod blind_tests;
mod card;
mod colors;
mod comparison;
mod conditions;
pub mod curve;
mod device;
mod exporter;
mod importer;
mod job;
mod parity;
mod pinned;
mod play;
mod range;
mod stages;
mod traces;
mod tuner;

use std::sync::Arc;

use card::{Card, CardQuestion};
use conditions::AimConditions;
use curve::CurveEditor;
use device::DevicePane;
use eframe::egui::{Key, Label, Modifiers, Popup, Ui};
use exporter::CurveExporter;
use hitlab_aim::settings::AimProfile;
use hitlab_import::curves::export::CurveFormat;
use hitlab_lab::study::StudySubject;
use hitlab_schema::Asset;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::body::SHOOTER;
use importer::CurveImporter;
pub use job::AimJob;
use parity::Parity;
use pinned::Pinned;
use play::AimPlayPane;
use tuner::Tuner;

use crate::editor::documents;
use crate::editor::documents::{Library, LibraryAction, Properties, SweepRequest};
use crate::editor::session::Session;
use crate::editor::ui::{self as widgets, Button, Icon, Property, space};
use crate::editor::workspace::{
    Command, Context, DockLayout, MenuEntry, Opened, OpenedKind, Pane, SweptAsset, Workspace, WorkspaceMemory, panes,
};
use crate::platform::log::OrLog;

panes! {
    pub enum AimPane {
        Profiles = "Profiles",
        Stages = "Stages",
        File = "File",
        Curve = "Curve",
        Stick = "Stick",
        Device = "Device",
        Viewport = "Viewport",
        Turn = "Turn",
        Parity = "Pad against mouse",
        Result = "Result",
        Tune = "Auto-tune",
        Blind = "Blind",
    }
}

#[derive(Clone, Copy)]
pub enum AimAction {
    Pin,
    Swap,
    FullScreen,
    Show(AimPane),
    NewStudy,
    StudyReport,
    Import,
    Export(CurveFormat),
}

pub struct AimWorkspace {
    pinned: Pinned,
    /// Until the user pins a profile, the selected one is held against its own file.
    follows_file: bool,
    conditions: AimConditions,
    /// The game that `question` was made for.
    setup: Setup,
    question: CardQuestion,
    curve: CurveEditor,
    card: Card,
    tuner: Tuner,
    exporter: CurveExporter,
    importer: CurveImporter,
    parity: Parity,
    device: DevicePane,
    play: AimPlayPane,
    chart_pitch: bool,
}

impl Workspace for AimWorkspace {
    type Pane = AimPane;
    type Action = AimAction;

    fn layout(&self) -> DockLayout {
        use AimPane as P;
        let profile = DockLayout::column([
            (0.5, DockLayout::pane(P::Curve)),
            (0.5, DockLayout::tabs(&[P::Stages, P::Profiles, P::File])),
        ]);
        let play = DockLayout::column([
            (0.66, DockLayout::pane(P::Viewport)),
            (0.34, DockLayout::tabs(&[P::Turn, P::Stick, P::Device, P::Parity])),
        ]);
        DockLayout::row([(0.27, profile), (0.48, play), (0.25, DockLayout::tabs(&[P::Result, P::Tune, P::Blind]))])
    }

    fn update(&mut self, session: &mut Session, cx: &mut Context) {
        self.exporter.update(&session.libraries.profiles, cx);
        self.importer.update(&mut self.curve, &mut session.libraries.profiles, cx);
        self.device.update(cx.egui, &mut session.game.controller);
        session.game.controller.pads.show_dialog(cx.egui);
        if self.tuner.update(cx) && cx.shown {
            cx.show_pane(AimPane::Tune);
        }
        if !cx.shown {
            return self.play.leave(&mut session.game);
        }
        let saved = session.libraries.profiles.selected().saved_value();
        if self.follows_file && saved.is_some_and(|saved| *saved != *self.pinned.profile) {
            self.pinned = Pinned::as_saved(&session.libraries.profiles);
        }
        self.refresh_question(session);
        self.card.update(self.question.clone(), cx);
        self.play.update(&self.question, &mut session.game, cx);
    }

    fn pane(&mut self, pane: AimPane, ui: &mut Ui, session: &mut Session, cx: &mut Context) {
        let (live, library) = (self.play.traces.latest(), &mut session.libraries.profiles);
        let controller = &mut session.game.controller;
        match pane {
            AimPane::Profiles => documents::file_list(ui, library),
            AimPane::Stages => sweep(widgets::scrolled(ui, |ui| stages::show(ui, library, &live)), cx),
            AimPane::File => sweep(documents::inspector(ui, library, Properties::all()), cx),
            AimPane::Curve => self.curve.show(ui, library, &self.pinned, self.play.profile(&self.question), &live),
            AimPane::Stick => widgets::padded(ui, |ui| self.play.stick(ui, &self.question, controller)),
            AimPane::Device => {
                widgets::scrolled(ui, |ui| self.device.show(ui, controller, library, &mut session.preferences))
            }
            AimPane::Viewport => self.play.viewport(ui, &self.question, &mut session.play_parts(), cx),
            AimPane::Turn => self.play.traces.chart(ui, self.chart_pitch),
            AimPane::Parity => self.parity.show(ui, &self.question, &self.setup, cx),
            AimPane::Result => widgets::scrolled(ui, |ui| self.result(ui, library)),
            AimPane::Tune => widgets::scrolled(ui, |ui| self.tuner.show(ui, &self.question, library, cx)),
            AimPane::Blind => widgets::scrolled(ui, |ui| {
                self.play.blind_trials(ui, &self.question, &self.pinned.name, controller, cx)
            }),
        }
    }

    fn caption(&self, pane: AimPane, session: &Session) -> Option<String> {
        (pane == AimPane::Stages).then(|| format!("Stages of {}", session.libraries.profiles.selected().name()))
    }

    fn pane_controls(&mut self, pane: AimPane, ui: &mut Ui, session: &mut Session, cx: &mut Context) {
        match pane {
            AimPane::Curve => {
                let export = ui.add(Button::new("Export").icon(Icon::Download).quiet());
                Popup::menu(&export).show(|ui| {
                    for format in exporter::FORMATS {
                        if widgets::menu_item(ui, None, exporter::label(format), "").clicked() {
                            self.act(AimAction::Export(format), session, cx);
                        }
                    }
                });
                if ui.add(Button::new("Import").icon(Icon::Upload).quiet()).clicked() {
                    self.act(AimAction::Import, session, cx);
                }
            }
            AimPane::Viewport if widgets::icon_button(ui, Icon::Fullscreen, "Play full screen").clicked() => {
                self.act(AimAction::FullScreen, session, cx)
            }
            AimPane::Turn => {
                drop(widgets::segmented(ui, "Axis", &mut self.chart_pitch, &[(false, "Yaw"), (true, "Pitch")]))
            }
            _ => {}
        }
    }

    fn entries(&self, _session: &Session) -> Vec<MenuEntry<AimAction>> {
        let mut entries = vec![
            MenuEntry::new("Pin this profile", AimAction::Pin).icon(Icon::Pin),
            MenuEntry::new("Swap edited and pinned", AimAction::Swap)
                .icon(Icon::ArrowLeftRight)
                .keys(Modifiers::COMMAND, Key::E),
            MenuEntry::new("Play full screen", AimAction::FullScreen).icon(Icon::Fullscreen),
            MenuEntry::new("Auto-tune", AimAction::Show(AimPane::Tune)).icon(Icon::WandSparkles),
            MenuEntry::new("Blind trials", AimAction::Show(AimPane::Blind)).icon(Icon::EyeOff),
            MenuEntry::new(AimPane::Parity.title(), AimAction::Show(AimPane::Parity)).icon(Icon::Mouse),
            MenuEntry::new("Remap a gamepad, or play gyro motion", AimAction::Show(AimPane::Device))
                .icon(Icon::Gamepad2),
            MenuEntry::new("New study of two aim profiles…", AimAction::NewStudy).icon(Icon::Users).starts_group(),
            MenuEntry::new("Report on a study…", AimAction::StudyReport).icon(Icon::ClipboardList),
            MenuEntry::new("Import a curve…", AimAction::Import).icon(Icon::Upload).starts_group(),
        ];
        for (index, format) in exporter::FORMATS.into_iter().enumerate() {
            let entry = MenuEntry::new(exporter::label(format), AimAction::Export(format));
            entries.push(if index == 0 { entry.icon(Icon::Download) } else { entry });
        }
        entries
    }

    fn act(&mut self, action: AimAction, session: &mut Session, cx: &mut Context) {
        match action {
            AimAction::Pin => self.pin(&session.libraries.profiles),
            AimAction::Import => self.importer.begin(self.curve.kind),
            AimAction::NewStudy => cx.emit(Command::NewStudy(StudySubject::AimProfiles)),
            AimAction::StudyReport => cx.emit(Command::ShowStudyReport),
            AimAction::Swap => self.play.swap(),
            AimAction::FullScreen => {
                session.game.controller.play_with_stick();
                cx.emit(Command::FullScreen(Some(AimPane::Viewport.title())));
            }
            AimAction::Export(format) => self.exporter.begin(format, self.curve.kind, &session.libraries.profiles),
            AimAction::Show(pane) => cx.show_pane(pane),
        }
    }

    fn open(&mut self, file: &Opened, _session: &mut Session, _cx: &mut Context) -> Option<Result<(), String>> {
        (file.kind == OpenedKind::AimCurve).then(|| self.importer.open(&file.path, self.curve.kind))
    }

    fn gestures(&self) -> &'static [(&'static str, &'static str)] {
        &[("Double-click a curve", "Add a point"), ("Right-click a point", "Remove it")]
    }

    fn remember(&self, memory: &mut WorkspaceMemory, _session: &Session) {
        memory.put("pinned", (!self.follows_file).then(|| (&self.pinned.name, self.pinned.profile.to_text())));
        self.conditions.remember(memory);
        self.tuner.remember(memory);
        self.play.blind_tests.remember(memory);
    }

    fn recall(&mut self, memory: &WorkspaceMemory, session: &mut Session, cx: &mut Context) {
        let read = |(name, text): (String, String)| {
            Some(Pinned { name, profile: AimProfile::from_text(&text).or_log()?.into() })
        };
        let pinned = memory.get("pinned").and_then(read);
        self.follows_file = pinned.is_none();
        self.pinned = pinned.unwrap_or_else(|| Pinned::as_saved(&session.libraries.profiles));
        self.conditions.recall(memory);
        self.tuner.recall(memory);
        self.play.blind_tests.recall(memory, session.libraries.profiles.project(), cx);
    }

    fn can(&self, action: LibraryAction, session: &Session) -> bool {
        session.libraries.profiles.can(action)
    }

    fn run(&mut self, action: LibraryAction, session: &mut Session, _cx: &mut Context) {
        session.libraries.profiles.run(action);
    }

    fn stage(&mut self, session: &mut Session, _cx: &mut Context) {
        self.refresh_question(session);
        self.play.warm_up(&self.question);
    }
}

impl AimWorkspace {
    pub fn new(session: &Session) -> Self {
        let pinned = Pinned::as_saved(&session.libraries.profiles);
        let (conditions, setup) = (AimConditions::default(), session.game.setup().clone());
        let question = CardQuestion {
            drill: Arc::new(conditions.drill(&setup)),
            conditions,
            pinned: pinned.profile.clone(),
            edited: session.libraries.profiles.value().clone(),
        };
        Self {
            play: AimPlayPane::new(&question),
            pinned,
            follows_file: true,
            conditions,
            setup,
            question,
            curve: CurveEditor::default(),
            card: Card::default(),
            tuner: Tuner::default(),
            exporter: CurveExporter::default(),
            importer: CurveImporter::default(),
            parity: Parity::default(),
            device: DevicePane::default(),
            chart_pitch: false,
        }
    }

    fn refresh_question(&mut self, session: &Session) {
        let (setup, asked) = (session.game.setup(), self.question.conditions);
        let same_game = (&setup.scenario, &setup.character, &setup.weapon)
            == (&self.setup.scenario, &self.setup.character, &self.setup.weapon);
        if !same_game || (asked.task, asked.distance_m) != (self.conditions.task, self.conditions.distance_m) {
            self.setup = setup.clone();
            self.question.drill = Arc::new(self.conditions.drill(setup));
        }
        self.question.conditions = self.conditions;
        self.question.pinned = self.pinned.profile.clone();
        self.question.edited = session.libraries.profiles.value().clone();
    }

    fn pin(&mut self, library: &Library<AimProfile>) {
        let document = library.selected();
        let name = format!("{}{}", document.name(), if document.is_unsaved() { " (edited)" } else { "" });
        (self.pinned, self.follows_file) = (Pinned { name, profile: library.value().clone() }, false);
    }

    fn result(&mut self, ui: &mut Ui, library: &Library<AimProfile>) {
        if widgets::section_with(ui, "Conditions", false, |_| (), |ui| self.conditions(ui, library)).is_none() {
            let weapon = &self.question.drill.rules.weapon(SHOOTER, 0).name;
            widgets::hint(ui, format!("{}, {weapon}. Pinned: {}.", self.conditions.summary(), self.pinned.name));
        }
        ui.add_space(space::TIGHT);
        self.card.show(ui, &self.pinned.name);
    }

    fn conditions(&mut self, ui: &mut Ui, library: &Library<AimProfile>) {
        let help = "What the edited profile is compared with. It is the saved file until you pin a copy, which later edits leave alone.";
        Property::new("Pinned").help(help).show(ui, |ui| {
            widgets::dropdown(ui, "Pinned", &self.pinned.name.clone(), |ui| {
                if widgets::menu_item(ui, Some(Icon::Pin), "This profile, as it is now", "").clicked() {
                    self.pin(library);
                }
                if widgets::menu_item(
                    ui,
                    self.follows_file.then_some(Icon::Check),
                    "The selected profile, as saved",
                    "",
                )
                .clicked()
                {
                    (self.pinned, self.follows_file) = (Pinned::as_saved(library), true);
                }
                ui.separator();
                for (document, saved) in
                    library.documents().iter().filter_map(|document| Some((document, document.saved_value()?)))
                {
                    if widgets::menu_item(ui, None, document.name(), "").clicked() {
                        self.pinned = Pinned { name: document.name().to_owned(), profile: Arc::new(saved.clone()) };
                        self.follows_file = false;
                    }
                }
            })
        });
        self.conditions.show(ui);
        let weapon = &self.setup.weapon.name;
        Property::new("Weapon")
            .help("The one selected in the Weapons workspace. It sets the rate of fire, the damage, and how far the assists reach.")
            .show(ui, |ui| ui.add(Label::new(weapon).truncate()));
        Property::new("Target")
            .help("The build selected in the Character workspace.")
            .show(ui, |ui| ui.add(Label::new(&self.setup.character.name).truncate()));
    }
}

fn sweep(asked: Option<SweepRequest>, cx: &mut Context) {
    if let Some(sweep) = asked {
        cx.emit(Command::Sweep(SweptAsset::AimProfile, sweep));
    }
}
