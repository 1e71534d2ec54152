//! The Aim workspace: a profile's curves and stages, played on a range of its own and measured as they are edited.

mod blind;
mod card;
mod comparison;
mod conditions;
pub mod curve;
mod exporter;
mod importer;
mod parity;
mod play;
mod range;
mod stages;
mod traces;
mod tuner;

use std::sync::Arc;

use card::{Card, CardQuestion};
use conditions::AimConditions;
use curve::CurveEditor;
use eframe::egui::{Color32, Key, Label, Modifiers, Popup, Ui};
use exporter::{CurveExporter, EXPORTS};
use hitlab_aim::settings::AimProfile;
use hitlab_schema::Asset;
use hitlab_sim::assets::setup::Setup;
use importer::CurveImporter;
use parity::Parity;
use play::AimPlayPane;
use tuner::Tuner;

use crate::editor::documents;
use crate::editor::documents::{Library, LibraryAction, Properties, SweepRequest};
use crate::editor::shell::{Command, Context, DockLayout, MenuEntry, Opened, OpenedKind, Session, Workspace};
use crate::editor::ui::{self as widgets, Button, Icon, Property, color, space};

const EDITED: Color32 = color::ACCENT_LIGHT;
const PINNED: Color32 = color::TEXT_WEAK;

/// Each assist keeps one color in the stages, the chart and the card.
mod tint {
    use super::Color32;

    pub const SLOWDOWN: Color32 = Color32::from_rgb(0xee, 0x88, 0x66);
    pub const PULL: Color32 = Color32::from_rgb(0x44, 0xbb, 0x99);
    pub const SNAP: Color32 = Color32::from_rgb(0xee, 0xdd, 0x88);
    pub const MAGNETISM: Color32 = Color32::from_rgb(0xff, 0xaa, 0xbb);
}

const PROFILES: &str = "Profiles";
const STAGES: &str = "Stages";
const FILE: &str = "File";
const CURVE: &str = "Curve";
const STICK: &str = "Stick";
const DEVICE: &str = "Device";
const VIEWPORT: &str = "Viewport";
const TURN: &str = "Turn";
const PARITY: &str = "Pad against mouse";
const RESULT: &str = "Result";
const TUNE: &str = "Auto-tune";
const BLIND: &str = "Blind";

/// A copy of a profile as it was when it was pinned.
struct Pinned {
    name: String,
    profile: Arc<AimProfile>,
}

impl Pinned {
    fn as_saved(library: &Library<AimProfile>) -> Self {
        let saved = library.selected().saved_value().map(|saved| Arc::new(saved.clone()));
        Self { name: "as saved".to_owned(), profile: saved.unwrap_or_else(|| library.value().clone()) }
    }
}

struct AimWorkspace {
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
    play: AimPlayPane,
    chart_pitch: bool,
}

pub fn workspace(cx: &mut Context) -> Box<dyn Workspace> {
    let pinned = Pinned::as_saved(&cx.session.profiles);
    let (conditions, setup) = (AimConditions::default(), cx.session.setup().clone());
    let question = CardQuestion {
        drill: Arc::new(conditions.drill(&setup)),
        conditions,
        pinned: pinned.profile.clone(),
        edited: cx.session.profiles.value().clone(),
    };
    Box::new(AimWorkspace {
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
        chart_pitch: false,
    })
}

impl Workspace for AimWorkspace {
    fn layout(&self) -> DockLayout {
        DockLayout::row([
            (0.2, DockLayout::column([(0.31, DockLayout::pane(PROFILES)), (0.69, DockLayout::tabs(&[STAGES, FILE]))])),
            (0.25, DockLayout::column([(0.6, DockLayout::pane(CURVE)), (0.4, DockLayout::tabs(&[STICK, DEVICE]))])),
            (0.35, DockLayout::column([(0.6, DockLayout::pane(VIEWPORT)), (0.4, DockLayout::tabs(&[TURN, PARITY]))])),
            (0.2, DockLayout::tabs(&[RESULT, TUNE, BLIND])),
        ])
    }

    fn update(&mut self, cx: &mut Context) {
        self.exporter.update(cx);
        self.importer.update(&mut self.curve, cx);
        if self.tuner.update(cx) && cx.shown {
            cx.emit(Command::ShowPane(TUNE));
        }
        if !cx.shown {
            return self.play.leave(cx);
        }
        let saved = cx.session.profiles.selected().saved_value();
        if self.follows_file && saved.is_some_and(|saved| *saved != *self.pinned.profile) {
            self.pinned = Pinned::as_saved(&cx.session.profiles);
        }
        self.refresh_question(cx.session);
        self.card.update(self.question.clone(), cx);
        self.play.update(&self.question, cx);
    }

    fn pane(&mut self, title: &str, ui: &mut Ui, cx: &mut Context) {
        let (live, library) = (self.play.traces.latest(), &mut cx.session.profiles);
        match title {
            PROFILES => documents::file_list(ui, library),
            STAGES => sweep(widgets::scrolled(ui, |ui| stages::show(ui, library, &live)), cx),
            FILE => sweep(documents::inspector(ui, library, Properties::all()), cx),
            CURVE => self.curve.show(ui, library, &self.pinned, self.play.profile(&self.question), &live),
            STICK => widgets::padded(ui, |ui| self.play.stick(ui, &self.question, cx)),
            DEVICE => widgets::scrolled(ui, |ui| play::device(ui, cx)),
            VIEWPORT => self.play.viewport(ui, &self.question, cx),
            TURN => self.play.traces.chart(ui, self.chart_pitch),
            PARITY => self.parity.show(ui, &self.question, &self.setup, cx),
            RESULT => widgets::scrolled(ui, |ui| self.result(ui, library)),
            TUNE => widgets::scrolled(ui, |ui| self.tuner.show(ui, &self.question, cx)),
            BLIND => widgets::scrolled(ui, |ui| self.play.blind_trials(ui, &self.question, &self.pinned.name, cx)),
            _ => {}
        }
    }

    fn pane_controls(&mut self, title: &str, ui: &mut Ui, cx: &mut Context) {
        match title {
            CURVE => {
                let export = ui.add(Button::new("Export").icon(Icon::Download).quiet());
                Popup::menu(&export).show(|ui| {
                    for (_, id, label, _) in EXPORTS {
                        if widgets::menu_item(ui, None, label, "").clicked() {
                            self.act(id, cx);
                        }
                    }
                });
                if ui.add(Button::new("Import").icon(Icon::Upload).quiet()).clicked() {
                    self.act("import", cx);
                }
            }
            VIEWPORT if widgets::icon_button(ui, Icon::Fullscreen, "Play full screen").clicked() => {
                self.act("full-screen", cx)
            }
            TURN => drop(widgets::segmented(ui, "Axis", &mut self.chart_pitch, &[(false, "Yaw"), (true, "Pitch")])),
            _ => {}
        }
    }

    fn entries(&self, _session: &Session) -> Vec<MenuEntry> {
        let mut entries = vec![
            MenuEntry::own("Pin this profile", "pin").icon(Icon::Pin),
            MenuEntry::own("Swap edited and pinned", "swap")
                .icon(Icon::ArrowLeftRight)
                .keys(Modifiers::COMMAND, Key::E),
            MenuEntry::own("Play full screen", "full-screen").icon(Icon::Fullscreen),
            MenuEntry::new("Auto-tune", Command::ShowPane(TUNE)).icon(Icon::WandSparkles),
            MenuEntry::new("Blind trials", Command::ShowPane(BLIND)).icon(Icon::EyeOff),
            MenuEntry::new(PARITY, Command::ShowPane(PARITY)).icon(Icon::Mouse),
            MenuEntry::own("Import a curve…", "import").icon(Icon::Upload).starts_group(),
        ];
        for (index, (_, id, label, _)) in EXPORTS.into_iter().enumerate() {
            let entry = MenuEntry::own(label, id);
            entries.push(if index == 0 { entry.icon(Icon::Download) } else { entry });
        }
        entries
    }

    fn act(&mut self, id: &str, cx: &mut Context) {
        match id {
            "pin" => self.pin(&cx.session.profiles),
            "import" => self.importer.begin(self.curve.kind),
            "swap" => self.play.swap(),
            "full-screen" => {
                cx.session.controller.play_with_stick();
                cx.emit(Command::FullScreen(Some(VIEWPORT)));
            }
            export => self.exporter.begin(export, self.curve.kind, cx),
        }
    }

    fn open(&mut self, file: &Opened, cx: &mut Context) -> Option<Result<(), String>> {
        let is_godot = file.path.extension().is_some_and(|extension| extension == "tres");
        let outcome = (file.kind == OpenedKind::Other && (cx.shown || is_godot))
            .then(|| self.importer.open(&file.path, self.curve.kind));
        // Another workspace may know a file that holds no curve.
        outcome.filter(|outcome| outcome.is_ok() || is_godot)
    }

    fn gestures(&self) -> &'static [(&'static str, &'static str)] {
        &[("Double-click a curve", "Add a point"), ("Right-click a point", "Remove it")]
    }

    fn can(&self, action: LibraryAction, session: &Session) -> bool {
        session.profiles.can(action)
    }

    fn run(&mut self, action: LibraryAction, cx: &mut Context) {
        cx.session.profiles.run(action);
    }

    fn stage(&mut self, cx: &mut Context) {
        self.refresh_question(cx.session);
        self.play.warm_up(&self.question);
    }
}

impl AimWorkspace {
    fn refresh_question(&mut self, session: &Session) {
        let (setup, asked) = (session.setup(), self.question.conditions);
        let same_game = (&setup.scenario, &setup.character, &setup.weapon)
            == (&self.setup.scenario, &self.setup.character, &self.setup.weapon);
        if !same_game || (asked.task, asked.distance_m) != (self.conditions.task, self.conditions.distance_m) {
            self.setup = setup.clone();
            self.question.drill = Arc::new(self.conditions.drill(setup));
        }
        self.question.conditions = self.conditions;
        self.question.pinned = self.pinned.profile.clone();
        self.question.edited = session.profiles.value().clone();
    }

    fn pin(&mut self, library: &Library<AimProfile>) {
        let document = library.selected();
        let name = format!("{}{}", document.name(), if document.is_unsaved() { " (edited)" } else { "" });
        (self.pinned, self.follows_file) = (Pinned { name, profile: library.value().clone() }, false);
    }

    fn result(&mut self, ui: &mut Ui, library: &Library<AimProfile>) {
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
        ui.add_space(space::TIGHT);
        self.card.show(ui, &self.pinned.name);
    }
}

fn sweep(asked: Option<SweepRequest>, cx: &mut Context) {
    if let Some(sweep) = asked {
        cx.emit(Command::Sweep(AimProfile::KIND, sweep));
    }
}
