//! The link pane: presets, the three figures that matter most, a recording, each direction in full, and the server's basics.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use eframe::egui::Ui;
use hitlab_import::pings::RecordingAnswers;
use hitlab_schema::Asset;
use hitlab_sim::assets::link::{Leg, Link};
use hitlab_sim::assets::recording::Recording;
use hitlab_sim::assets::scenario::Scenario;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::body::{SHOOTER, VICTIM};

use super::recording::{Outline, RecordingPicker};
use crate::editor::documents::Library;
use crate::editor::documents::{PathPrompt, Picked, Properties};
use crate::editor::live_game::LiveGame;
use crate::editor::live_game::Online;
use crate::editor::ui::{Button, Icon, NumberField, Property};
use crate::editor::workspace::{Command, Context, SweptAsset};
use crate::editor::{online, ui};
use crate::platform::disk;

const SEATS: [&str; 2] = ["shooter", "victim"];
/// What decides most verdicts, together with the link. The Netcode pane has the rest.
const SERVER_BASICS: [&str; 3] = ["netcode.tick_hz", "netcode.rewind", "netcode.max_rewind_ms"];

/// A figure that stands for one field of both directions.
struct BothDirections {
    label: &'static str,
    unit: &'static str,
    help: &'static str,
    most: f64,
    /// The figure over the mean of the two directions' values.
    factor: f32,
    field: fn(&mut Leg) -> &mut f32,
}

const BOTH_DIRECTIONS: [BothDirections; 3] = [
    BothDirections {
        label: "Ping",
        unit: "ms",
        help: "The latency of both directions together. Changing it gives each direction half.",
        most: 2000.0,
        factor: 2.0,
        field: |leg| &mut leg.latency_ms,
    },
    BothDirections {
        label: "Jitter",
        unit: "ms",
        help: "The standard deviation of each packet's delay, each way.",
        most: 200.0,
        factor: 1.0,
        field: |leg| &mut leg.jitter_ms,
    },
    BothDirections {
        label: "Loss",
        unit: "%",
        help: "The share of packets lost, each way.",
        most: 100.0,
        factor: 1.0,
        field: |leg| &mut leg.loss_percent,
    },
];

impl BothDirections {
    fn get(&self, link: &Link) -> f32 {
        [link.up, link.down].iter_mut().map(|leg| *(self.field)(leg)).sum::<f32>() * self.factor / 2.0
    }

    fn legs(&self, link: &Link) -> [f32; 2] {
        [link.up, link.down].map(|mut leg| *(self.field)(&mut leg))
    }

    fn set_legs(&self, link: &mut Link, [up, down]: [f32; 2]) {
        (*(self.field)(&mut link.up), *(self.field)(&mut link.down)) = (up, down);
    }
}

/// A preset's name is not shown for a link that has since been changed.
fn shown_name(link: &Link) -> String {
    static PRESETS: LazyLock<Vec<Link>> = LazyLock::new(|| {
        Link::BUILT_IN.iter().filter_map(|(name, _)| Link::built_in(name)).chain([Link::default()]).collect()
    });
    if PRESETS.iter().any(|preset| preset.name == link.name && preset != link) {
        "Custom".to_owned()
    } else {
        link.name.clone()
    }
}

#[derive(Default)]
pub struct LinkPane {
    seat: usize,
    picker: Option<RecordingPicker>,
    saving: Option<PathPrompt>,
    /// Of the recording in use, which is kept to know when it changes.
    outline: Option<(Arc<Recording>, Outline)>,
}

impl LinkPane {
    /// Laid out from the right.
    pub fn controls(&mut self, ui: &mut Ui, game: &mut LiveGame) {
        if let Some(mut adds_link) = game.online().filter(|_| game.is_online()).map(Online::adds_link) {
            self.seat = 0;
            let help = "Puts this simulated link on top of your real connection.";
            if ui::toggle(ui, "Add to the real link", &mut adds_link).on_hover_text(help).changed() {
                game.add_link_online(adds_link);
            }
            ui::hint(ui, "Add to the real link");
            return;
        }
        let is_local = !game.is_online();
        let names = [SHOOTER, VICTIM].map(|player| if is_local { game.player_name(player) } else { player.name() });
        ui::segmented(ui, "Whose link", &mut self.seat, &[(0, &names[0]), (1, &names[1])]);
    }

    pub fn choose_recording(&mut self, scenarios: &Library<Scenario>) {
        let current = self.link(scenarios).recording.as_ref().map(|name| scenarios.base_folder().join(name));
        self.picker =
            Some(RecordingPicker::browse(current.as_deref().and_then(Path::parent).unwrap_or(Path::new("."))));
    }

    pub fn preview_recording(&mut self, path: &Path) {
        self.picker = Some(RecordingPicker::preview(path, RecordingAnswers::default()));
    }

    /// Gives the chosen seat a built-in link, or the one in a file.
    pub fn load(&self, name: &Path, scenarios: &mut Library<Scenario>) -> Result<(), String> {
        let mut link: Link = disk::load(name).map_err(|error| error.to_string())?;
        let folder = name.parent().unwrap_or(Path::new(""));
        link.recording =
            link.recording.map(|recording| disk::name_from(scenarios.base_folder(), &folder.join(recording)));
        self.edit(scenarios, |own| *own = link);
        Ok(())
    }

    pub fn show_dialogs(&mut self, game: &mut LiveGame, scenarios: &mut Library<Scenario>, cx: &mut Context) {
        if let Some(chosen) = RecordingPicker::finish(&mut self.picker, cx) {
            let name = disk::name_from(scenarios.base_folder(), &chosen.path);
            game.provide_recording(scenarios.base_folder().join(&name), chosen.answers.clone(), chosen.recording);
            self.edit(scenarios, |link| set_recording(link, Some(name), chosen.answers));
        }
        let Some(mut prompt) = self.saving.take() else { return };
        match prompt.show(cx.egui) {
            Some(Picked::Cancelled) => return,
            Some(Picked::Path(path)) => match self.save(&path, scenarios) {
                Ok(()) => return cx.remember(path),
                Err(error) => prompt.refuse(error),
            },
            None => {}
        }
        self.saving = Some(prompt);
    }

    fn save(&self, path: &Path, scenarios: &Library<Scenario>) -> Result<(), disk::DiskError> {
        let mut link = self.link(scenarios).clone();
        link.name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let recording = link.recording.map(|name| disk::beside(scenarios.base_folder(), name));
        link.recording = recording.as_ref().map(|file| disk::name_from(path.parent().unwrap_or(path), file));
        let inputs = scenarios.files().into_iter().chain(recording);
        disk::DiskDoor::of_editor(inputs).claim(path, disk::OutputKind::Work)?.save_asset(&link)
    }

    fn link<'a>(&self, scenarios: &'a Library<Scenario>) -> &'a Link {
        &scenarios.value().seats()[self.seat].link
    }

    fn edit(&self, scenarios: &mut Library<Scenario>, change: impl FnOnce(&mut Link)) {
        scenarios.edit(|scenario| change(&mut scenario.seats_mut()[self.seat].link));
    }

    pub fn show(&mut self, ui: &mut Ui, game: &LiveGame, scenarios: &mut Library<Scenario>, cx: &mut Context) {
        ui::scrolled(ui, |ui| {
            let is_simulated = !game.is_online() || game.online().is_some_and(Online::adds_link);
            ui.add_enabled_ui(is_simulated, |ui| self.link_rows(ui, game, scenarios, cx));
            if !online::edits_are_the_hosts(game) {
                ui::heading(ui, "Server");
                if let Some(sweep) = Properties::only(&SERVER_BASICS).show(ui, scenarios) {
                    cx.emit(Command::Sweep(SweptAsset::Scenario, sweep));
                }
            }
        });
    }

    fn link_rows(&mut self, ui: &mut Ui, game: &LiveGame, scenarios: &mut Library<Scenario>, cx: &mut Context) {
        let link = self.link(scenarios).clone();
        let saved = scenarios.selected().saved_value().map(|saved| saved.seats()[self.seat].link.clone());
        let saved = saved.unwrap_or_else(|| link.clone());
        self.preset_row(ui, scenarios, cx, &link);
        for figure in &BOTH_DIRECTIONS {
            let replaced = link.recording.is_some() && figure.factor == 2.0;
            ui.add_enabled_ui(!replaced, |ui| self.figure_row(ui, scenarios, figure, &link, &saved));
        }
        self.recording_row(ui, game.setup(), scenarios, &link, &saved);
        ui.add_space(ui::space::TIGHT);
        for (title, leg) in [("Uplink", "up"), ("Downlink", "down")] {
            let path = format!("{}.link.{leg}", SEATS[self.seat]);
            let rows = |ui: &mut Ui| Properties::only(&[&path]).show(ui, scenarios);
            if let Some(sweep) = ui::section_with(ui, title, false, |_| (), rows).flatten() {
                cx.emit(Command::Sweep(SweptAsset::Scenario, sweep));
            }
        }
    }

    fn preset_row(&mut self, ui: &mut Ui, scenarios: &mut Library<Scenario>, cx: &mut Context, link: &Link) {
        let mut picked: Option<PathBuf> = None;
        Property::new("Preset").help("A typical connection to start from. Its file gives its assumptions.").show(
            ui,
            |ui| {
                ui::dropdown(ui, "Link preset", &shown_name(link), |ui| {
                    for (name, preset) in
                        Link::BUILT_IN.iter().filter_map(|(name, _)| Some((name, Link::built_in(name)?)))
                    {
                        let round_trip = ui::quantity(preset.round_trip_ms().into(), "ms");
                        if ui::menu_item(ui, (preset == *link).then_some(Icon::Check), &preset.name, &round_trip)
                            .clicked()
                        {
                            picked = Some(name.into());
                        }
                    }
                    let own = disk::files_if_any(Path::new(Link::FOLDER));
                    for path in own {
                        let (name, text) =
                            (path.file_stem().unwrap_or_default().to_string_lossy(), disk::read_text(&path).ok());
                        let shipped =
                            Link::built_in_text(&name).is_some_and(|built_in| text.as_deref() == Some(built_in));
                        if !shipped && ui::menu_item(ui, Some(Icon::File), &name, "").clicked() {
                            picked = Some(path.clone());
                        }
                    }
                    ui.separator();
                    if ui::menu_item(
                        ui,
                        Some(Icon::Copy),
                        &format!("Copy to {}", [VICTIM, SHOOTER][self.seat].name()),
                        "",
                    )
                    .clicked()
                    {
                        scenarios.edit(|scenario| scenario.seats_mut()[1 - self.seat].link = link.clone());
                    }
                    if ui::menu_item(ui, Some(Icon::Save), "Save as a preset…", "").clicked() {
                        self.saving = Some(PathPrompt::save("Save link", &Path::new(Link::FOLDER).join("my-link.ron")));
                    }
                });
            },
        );
        if let Some(Err(error)) = picked.map(|name| self.load(&name, scenarios)) {
            cx.notify(ui::Tone::Error, error);
        }
    }

    fn figure_row(
        &self,
        ui: &mut Ui,
        scenarios: &mut Library<Scenario>,
        figure: &BothDirections,
        link: &Link,
        saved: &Link,
    ) {
        let mut value = figure.get(link);
        let row = Property::new(figure.label).help(figure.help).changed(figure.legs(link) != figure.legs(saved));
        let name = format!("{}, both ways", figure.label);
        let row = row.show(ui, |ui| ui.add(NumberField::new(&name, &mut value, 0.0..=figure.most).unit(figure.unit)));
        if row.reset {
            self.edit(scenarios, |link| figure.set_legs(link, figure.legs(saved)));
        } else if row.inner.changed() {
            self.edit(scenarios, |link| figure.set_legs(link, [value / figure.factor; 2]));
        }
    }

    fn recording_row(
        &mut self,
        ui: &mut Ui,
        setup: &Setup,
        scenarios: &mut Library<Scenario>,
        link: &Link,
        saved: &Link,
    ) {
        let help = "Replays a real connection, from ping output or a table of latencies, in place of the ping.";
        let row = Property::new("Recording").help(help).changed(link.recording != saved.recording).show(ui, |ui| {
            let Some(name) = &link.recording else {
                if ui.add(Button::new("Choose…").icon(Icon::Activity).wide()).clicked() {
                    self.choose_recording(scenarios);
                }
                return;
            };
            let path = scenarios.base_folder().join(name);
            ui::dropdown(ui, "Recording", &path.file_name().unwrap_or_default().to_string_lossy(), |ui| {
                if ui::menu_item(ui, Some(Icon::ChartLine), "Show it", "").clicked() {
                    self.picker = Some(RecordingPicker::preview(&path, RecordingAnswers::of(link)));
                }
                if ui::menu_item(ui, Some(Icon::FolderOpen), "Choose another…", "").clicked() {
                    self.choose_recording(scenarios);
                }
                if ui::menu_item(ui, Some(Icon::X), "Stop using it", "").clicked() {
                    self.edit(scenarios, |link| set_recording(link, None, RecordingAnswers::default()));
                }
            });
        });
        if row.reset {
            self.edit(scenarios, |link| set_recording(link, saved.recording.clone(), RecordingAnswers::of(saved)));
        }
        if let Some(recording) = &setup.recordings[self.seat] {
            self.outline.take_if(|(outlined, _)| !Arc::ptr_eq(outlined, recording));
            let (_, outline) = self.outline.get_or_insert_with(|| (Arc::clone(recording), Outline::of(recording)));
            outline.plot().compact().height(96.0).show(ui);
        }
    }
}

fn set_recording(link: &mut Link, name: Option<String>, answers: RecordingAnswers) {
    link.recording = name;
    answers.store(link);
}
