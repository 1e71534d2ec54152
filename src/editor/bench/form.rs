//! The Benchmark pane: a question to ask, or a benchmark and its axes, and Run.

use eframe::egui::{Align, Layout, Popup, RichText, Ui};
use hitlab_lab::harness::report::capitalized;
use hitlab_lab::harness::{About, NO_RECORDING, POPULATION, check_size, describe_axis, heading, size_text};
use hitlab_lab::registry;
use hitlab_schema::Asset;
use hitlab_sim::assets::scenario::Scenario;
use hitlab_sim::assets::setup::Setup;

use super::PaneRequest;
use super::draft::{DraftAxis, RECORDINGS, SweepDraft, SweepStart};
use super::fields::{self, FieldPicker};
use super::measuring::Measuring;
use super::questions::QUESTIONS;
use crate::editor::documents::Libraries;
use crate::editor::documents::Library;
use crate::editor::live_game::LiveGame;
use crate::editor::ui;
use crate::editor::ui::{Button, Icon, ListRow, NumberField, Property, color, space};

#[derive(Default)]
pub struct SweepForm {
    checked: Option<Checked>,
    picker: Option<FieldPicker>,
}

/// What follows from the draft, kept until it or the live game changes.
struct Checked {
    of: (&'static str, SweepStart, Vec<DraftAxis>, u64),
    setup: Setup,
    /// Each axis's heading and fault.
    axes: Vec<(String, Option<String>)>,
}

impl Checked {
    fn new(draft: &SweepDraft, game: &LiveGame) -> Self {
        let setup = draft.setup(game.setup()).unwrap_or_else(|_| Setup::standard());
        let axes = draft.axes.iter().map(|axis| {
            let (label, unit) = describe_axis(draft.about(), &setup, &axis.key);
            (heading(&label, unit), draft.fault(axis, &setup))
        });
        let of = (draft.about().name, draft.start.clone(), draft.axes.clone(), game.setup_revision());
        Self { of, axes: axes.collect(), setup }
    }

    fn holds(&self, draft: &SweepDraft, game: &LiveGame) -> bool {
        let (name, start, axes, revision) = &self.of;
        (*name, start, axes, *revision) == (draft.about().name, &draft.start, &draft.axes, game.setup_revision())
    }
}

impl SweepForm {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        draft: &mut SweepDraft,
        measuring: &Measuring,
        game: &LiveGame,
        libraries: &Libraries,
    ) -> Option<PaneRequest> {
        let checked = self.checked.take().filter(|checked| checked.holds(draft, game));
        let checked = &*self.checked.insert(checked.unwrap_or_else(|| Checked::new(draft, game)));
        let mut request = ui::padded(ui, |ui| launcher(ui, draft, checked, measuring));
        ui.add_space(-space::GAP);
        ui::scrolled(ui, |ui| {
            ui::section(ui, "Ask a question", |ui| {
                let row = ListRow::new("What should we ship?").subtitle("One answer for all your players");
                if ui.add(row.icon(Icon::Lightbulb, color::ACCENT_LIGHT)).clicked() {
                    request = Some(PaneRequest::ShowAdvice);
                }
                for question in QUESTIONS {
                    let row =
                        ListRow::new(question.text).subtitle(question.how).icon(Icon::CirclePlay, color::ACCENT_LIGHT);
                    if ui.add_enabled(!measuring.is_busy(), row).clicked() {
                        request = Some(PaneRequest::Ask(question));
                    }
                }
            });
            let before = draft.about().name;
            ui::section(ui, "What to measure", |ui| subject(ui, draft, &checked.setup));
            ui::section(ui, "Axes", |ui| {
                if draft.about().name == before {
                    axes(ui, draft, checked, libraries, &mut request);
                }
                match add_menu(ui, draft) {
                    Some(Some(RECORDINGS)) => request = Some(PaneRequest::AddRecording),
                    Some(Some(POPULATION)) => draft.use_population(libraries.populations.selected().name()),
                    Some(Some(key)) => draft.add(key, &fields::suggested(draft.about(), &checked.setup, key)),
                    Some(None) => self.picker = Some(FieldPicker::new(draft.about(), &checked.setup)),
                    None => {}
                }
            });
        });
        if let Some(path) = FieldPicker::finish(&mut self.picker, ui.ctx()) {
            draft.add(&path, &fields::suggested(draft.about(), &checked.setup, &path));
        }
        if !checked.holds(draft, game) {
            ui.ctx().request_repaint();
        }
        request
    }
}

/// Stays above the scrolling part, so that Run is always in reach.
fn launcher(ui: &mut Ui, draft: &SweepDraft, checked: &Checked, measuring: &Measuring) -> Option<PaneRequest> {
    if let Some((label, share)) = measuring.progress() {
        return ui::progress(ui, &label, share).then_some(PaneRequest::Cancel);
    }
    let outline = draft.outline();
    let too_large = check_size(draft.about(), &outline).err().map(ui::sentence);
    let sound = too_large.is_none() && checked.axes.iter().all(|(_, fault)| fault.is_none());
    let label = format!("Run {}", size_text(draft.about(), &outline));
    let clicked = ui.add_enabled(sound, Button::new(&label).icon(Icon::Play).primary().wide()).clicked();
    if let Some(error) = too_large.as_deref().or(measuring.error()) {
        ui::inline_error(ui, error);
    }
    clicked.then_some(PaneRequest::Run)
}

fn subject(ui: &mut Ui, draft: &mut SweepDraft, setup: &Setup) {
    let about = draft.about();
    Property::new("Benchmark").help(about.question).show(ui, |ui| {
        ui::dropdown(ui, "Benchmark", about.title, |ui| {
            for experiment in registry::all() {
                let About { name, title, question, .. } = experiment.about();
                let mark = (*name == about.name).then_some(Icon::Check);
                if ui::menu_item(ui, mark, title, name).on_hover_text(*question).clicked() && *name != about.name {
                    draft.choose(experiment);
                }
            }
        });
    });
    ui::hint(ui, about.question);
    if !about.common.is_empty() {
        let Scenario { name, weapon, profile, .. } = &setup.scenario;
        let detail = format!("{name}, with {weapon} and the aim profile {profile}");
        let help = "The settings that no axis changes. The live game is the scenario, weapon and aim profile in play, \
                    with any unsaved edits.";
        Property::new("Start from").help(help).detail(&detail).show(ui, |ui| start_menu(ui, &mut draft.start));
    }
    let noun = capitalized(about.amount.noun());
    Property::new(&noun).help("In each cell. Four times as many halve the intervals.").show(ui, |ui| {
        ui.add(NumberField::new(&noun, &mut draft.amount, 1.0..=1e9));
    });
    let help = "The same seed gives the same numbers. Runs that share one are compared trial by trial.";
    Property::new("Seed")
        .help(help)
        .show(ui, |ui| ui.add(NumberField::new("Seed", &mut draft.seed, 0.0..=u64::MAX as f64)));
}

fn start_menu(ui: &mut Ui, start: &mut SweepStart) {
    let name = |start: &SweepStart| match start {
        SweepStart::Live => "The live game",
        SweepStart::Preset(name) => name,
        SweepStart::Saved(_) => "A saved run",
    };
    ui::dropdown(ui, "Start from", name(start), |ui| {
        for option in
            std::iter::once(SweepStart::Live).chain(Scenario::BUILT_IN.iter().map(|(name, _)| SweepStart::Preset(name)))
        {
            if ui::menu_item(ui, (option == *start).then_some(Icon::Check), name(&option), "").clicked() {
                *start = option;
            }
        }
    });
}

fn axes(
    ui: &mut Ui,
    draft: &mut SweepDraft,
    checked: &Checked,
    libraries: &Libraries,
    request: &mut Option<PaneRequest>,
) {
    let (about, mut removed) = (draft.about(), None);
    if draft.axes.is_empty() {
        ui::hint(ui, "With no axis, it measures the starting settings once.");
    }
    for (index, (axis, (title, fault))) in draft.axes.iter_mut().zip(&checked.axes).enumerate() {
        ui.push_id(axis.key.clone(), |ui| {
            let choices = match axis.key.as_str() {
                "weapon" => names(&libraries.weapons),
                "character" => names(&libraries.characters),
                "profile" => names(&libraries.profiles),
                POPULATION => names(&libraries.populations),
                key => fields::choices(about, &checked.setup, key),
            };
            let help = about.axis(&axis.key).map_or(axis.key.clone(), |known| known.help.to_owned());
            line(ui, title, &help, |ui| {
                if ui::icon_button(ui, Icon::X, &format!("Remove {title}")).clicked() {
                    removed = Some(index);
                }
                if axis.key == RECORDINGS && ui::icon_button(ui, Icon::Plus, "Add a recording").clicked() {
                    *request = Some(PaneRequest::AddRecording);
                }
                if !choices.is_empty() {
                    choice_menu(ui, title, axis, &choices);
                }
            });
            ui.add_space(-ui.spacing().item_spacing.y);
            if axis.key == RECORDINGS {
                recordings(ui, axis);
            } else {
                ui::text_field(ui, title, &mut axis.list, "Values, with commas between");
            }
            fault.as_ref().inspect(|fault| ui::inline_error(ui, fault));
        });
    }
    removed.map(|index| draft.axes.remove(index));
    ui.add_space(space::TIGHT);
}

/// A label, with buttons from the right.
fn line(ui: &mut Ui, label: &str, help: &str, buttons: impl FnOnce(&mut Ui)) {
    let size = eframe::egui::vec2(ui.available_width(), space::CONTROL);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        buttons(ui);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let label = eframe::egui::Label::new(RichText::new(label).color(color::TEXT)).truncate();
            ui.add(label).on_hover_text(help);
        });
    });
}

fn choice_menu(ui: &mut Ui, title: &str, axis: &mut DraftAxis, choices: &[String]) {
    let name = format!("Choose values of {title}");
    let button = ui::icon_button(ui, Icon::ListChecks, &name);
    let stays_open = eframe::egui::PopupCloseBehavior::CloseOnClickOutside;
    Popup::menu(&button).close_behavior(stays_open).accessible_name(&name).show(|ui| {
        let values = axis.values();
        for choice in choices {
            if ui::menu_item(ui, values.contains(choice).then_some(Icon::Check), choice, "").clicked() {
                axis.toggle(choice);
            }
        }
    });
}

fn recordings(ui: &mut Ui, axis: &mut DraftAxis) {
    ui::card(ui, |ui| {
        for value in axis.values() {
            let name =
                if value == NO_RECORDING { "No recording" } else { value.rsplit(['/', '\\']).next().unwrap_or(&value) };
            line(ui, name, &value, |ui| {
                if ui::icon_button(ui, Icon::Minus, &format!("Remove {name}")).clicked() {
                    axis.toggle(&value);
                }
            });
        }
    });
}

/// The key that was picked, or `None` within for any field.
fn add_menu(ui: &mut Ui, draft: &SweepDraft) -> Option<Option<&'static str>> {
    let about = draft.about();
    let button = ui.add(Button::new("Add an axis").icon(Icon::Plus).wide());
    let mut picked = None;
    Popup::menu(&button).accessible_name("Axes").show(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let offered = about.axes.iter().chain(about.common.iter().filter_map(|key| about.axis(key)));
        for axis in offered.filter(|axis| draft.axes.iter().all(|used| used.key != axis.key)) {
            if ui::menu_item(ui, None, axis.label, axis.unit).on_hover_text(axis.help).clicked() {
                picked = Some(Some(axis.key));
            }
        }
        if !about.common.is_empty() {
            ui.separator();
            picked = ui::menu_item(ui, Some(Icon::Search), "Any field…", "").clicked().then_some(None).or(picked);
        }
    });
    picked
}

fn names<A: Asset>(library: &Library<A>) -> Vec<String> {
    library.documents().iter().map(|document| document.name().to_owned()).collect()
}
