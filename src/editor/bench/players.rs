//! The Players pane: the selected population, to pick, edit or make from files.

use eframe::egui::Ui;
use hitlab_sim::assets::link::Link;
use hitlab_sim::assets::population::{PlayerGroup, Population};

use super::PaneRequest;
use crate::editor::documents::{self, Library, LibraryAction, Properties};
use crate::editor::range::ChosenRecording;
use crate::editor::ui::{self, Button, Icon, Property};
use crate::platform::disk;

/// A summary lists no more groups.
const MOST_LISTED: usize = 6;
/// The fields that say how to read a recording.
const READING: [&str; 5] = ["column", "host", "decimal", "unit", "time_unit"];

pub fn show(ui: &mut Ui, library: &mut Library<Population>) -> Option<PaneRequest> {
    let request = ui::padded(ui, |ui| {
        picker(ui, library);
        summary(ui, library.value());
        let buttons = [
            (Icon::FileInput, "Import a table of pings…", PaneRequest::ImportPlayers),
            (Icon::Activity, "Add a recording as a group…", PaneRequest::AddRecordedGroup),
            (Icon::ChartLine, "Use in the benchmark", PaneRequest::SweepPopulation),
        ];
        let clicked =
            |(icon, label, request)| ui.add(Button::new(label).icon(icon).wide()).clicked().then_some(request);
        buttons.map(clicked).into_iter().flatten().next()
    });
    let unrecorded = library.value().groups.iter().enumerate().filter(|(_, group)| group.recording.is_none());
    let hidden: Vec<String> =
        unrecorded.flat_map(|(at, _)| READING.map(|field| format!("groups.{at}.{field}"))).collect();
    documents::inspector(ui, library, Properties::except(&hidden.iter().map(String::as_str).collect::<Vec<_>>()));
    request
}

pub fn picker(ui: &mut Ui, library: &mut Library<Population>) {
    let (mut picked, mut action) = (None, None);
    Property::new("Population").help("The connections that your players have, and how common each is.").show(
        ui,
        |ui| {
            ui::dropdown(ui, "Population", library.selected().name(), |ui| {
                for document in library.documents() {
                    let mark = (document.id() == library.selected().id()).then_some(Icon::Check);
                    let origin = if document.is_built_in() { "assumed" } else { "" };
                    picked =
                        ui::menu_item(ui, mark, document.name(), origin).clicked().then_some(document.id()).or(picked);
                }
                ui.separator();
                for offered in [LibraryAction::New, LibraryAction::Open] {
                    let (icon, label) = offered.face();
                    action = ui::menu_item(ui, Some(icon), label, "").clicked().then_some(offered).or(action);
                }
            });
        },
    );
    picked.into_iter().for_each(|id| library.select(id));
    action.into_iter().for_each(|action| library.run(action));
}

/// Each group's share of the players.
pub fn summary(ui: &mut Ui, population: &Population) {
    let total: f64 = population.groups.iter().map(|group| group.weight).sum();
    for (place, group) in population.groups.iter().enumerate().take(MOST_LISTED) {
        ui::fact(ui, &group.title(place), &ui::quantity(100.0 * group.weight / total, "%"));
    }
    if population.groups.len() > MOST_LISTED {
        ui::hint(ui, format!("and {} more", population.groups.len() - MOST_LISTED));
    }
}

/// The new group weighs as much as the others do on average.
pub fn add_recording(library: &mut Library<Population>, ChosenRecording { path, answers, .. }: ChosenRecording) {
    let mut link = Link { recording: Some(disk::name_from(library.base_folder(), &path)), ..Link::default() };
    answers.store(&mut link);
    let group = PlayerGroup::replaying(path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), link);
    library.edit(|Population { groups, .. }| {
        let weight = groups.iter().map(|group| group.weight).sum::<f64>() / groups.len() as f64;
        groups.push(PlayerGroup { weight: (weight * 100.0).ceil() / 100.0, ..group });
    });
}
