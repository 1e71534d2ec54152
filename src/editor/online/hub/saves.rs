//! Cloud saves in the editor: the project's loadouts, HUDs and aim profiles, and the user's preferences.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::Ui;
use hitlab_aim::settings::AimProfile;
use hitlab_online::hub::HubClient;
use hitlab_schema::Asset;
use hitlab_sim::assets::hud::Hud;
use hitlab_sim::assets::matches::Loadout;

use crate::editor::documents::Libraries;
use crate::editor::hub_login::HubLogin;
use crate::editor::online::layout::{leading, line};
use crate::editor::preferences::Preferences;
use crate::editor::ui::{self, Button, Icon, Tone, sentence, space};
use crate::editor::workspace::{Context, Job};
use crate::platform::cloud::{CloudError, CloudFolder, CloudReport};
use crate::platform::disk::{self, DiskError};
use crate::platform::log::OrLog;

/// Their names on the hub are their paths in a project, so `hitlab cloud` finds the same saves.
const OF_THE_PROJECT: [&str; 3] = [Loadout::FOLDER, Hud::FOLDER, AimProfile::FOLDER];
/// On the hub, and in the data folder.
const OF_THE_USER: &str = "editor";
const PREFERENCES: &str = "preferences.json";

#[derive(Clone, Copy, PartialEq)]
enum SavesOrder {
    Push,
    Pull,
    TakeRivalPreferences,
}

type SavesOutcome = Result<(SavesOrder, Vec<CloudReport>), CloudError>;

#[derive(Default)]
pub struct SavesPage {
    order: Option<SavesOrder>,
    job: Option<Job<SavesOutcome>>,
    /// How the last transfer went.
    outcome: Vec<(Tone, String)>,
    /// The hub's, which a pull has not applied because this machine's have changed too.
    rival_preferences: Option<Preferences>,
    has_project: bool,
    has_unsaved: bool,
}

impl SavesPage {
    pub fn show(&mut self, ui: &mut Ui) {
        ui::heading(ui, "Your loadouts, HUDs, aim profiles and preferences");
        ui::hint(
            ui,
            "Keep them on the hub, and load them on your other machines. If a file has changed in both places, both \
             versions are kept. No other player can read them. The hub's operator can.",
        );
        ui.add_space(space::GAP);
        line(ui, |ui| {
            leading(ui, |ui| {
                for (order, name, icon) in [
                    (SavesOrder::Push, "Save to the hub", Icon::CloudUpload),
                    (SavesOrder::Pull, "Load from the hub", Icon::CloudDownload),
                ] {
                    if ui.add_enabled(self.job.is_none(), Button::new(name).icon(icon)).clicked() {
                        self.order = Some(order);
                    }
                }
            });
        });
        ui.add_space(space::GAP);
        if !self.has_project {
            ui::hint(ui, "No project is open, so only your preferences are saved or loaded.");
        } else if self.has_unsaved {
            ui::hint(ui, "Some have edits that are not saved to their files. The hub gets only the files.");
        }
        for (tone, words) in &self.outcome {
            ui::banner(ui, *tone, words, &[]);
        }
        if self.rival_preferences.is_some() && ui::button(ui, "Use the hub's preferences").clicked() {
            self.order = Some(SavesOrder::TakeRivalPreferences);
        }
    }

    /// Call it in every frame, so that a transfer ends well with the dialog closed.
    pub fn update(&mut self, hub: &HubLogin, libraries: &mut Libraries, own: &mut Preferences, cx: &mut Context) {
        let Some((client, data)) = hub.client().zip(cx.data_folder.map(Path::to_owned)) else { return };
        let project = libraries.loadouts.project().map(Path::to_owned);
        self.has_project = project.is_some();
        self.has_unsaved = libraries.loadouts.documents().iter().any(|it| it.is_unsaved())
            || libraries.huds.documents().iter().any(|it| it.is_unsaved())
            || libraries.profiles.documents().iter().any(|it| it.is_unsaved());
        match self.order.take() {
            Some(SavesOrder::TakeRivalPreferences) => {
                adopt(own, self.rival_preferences.take());
                self.outcome = vec![(Tone::Success, "The hub's preferences are in use.".to_owned())];
            }
            Some(order) => {
                let (client, project, data, own) = (Arc::clone(client), project.clone(), data.clone(), *own);
                (self.outcome, self.rival_preferences) = (Vec::new(), None);
                self.job = Some(cx.spawn("Cloud saves", move |_| {
                    write_preferences(&data, own)?;
                    transfer(order, &client, project.as_deref(), &data).map(|reports| (order, reports))
                }));
            }
            None => {}
        }
        match Job::finish(&mut self.job) {
            Some(Ok(Ok((order, reports)))) => {
                self.outcome = outcome(order, &reports);
                if order == SavesOrder::Pull {
                    self.take_preferences(&reports[0], &data, own);
                    project.iter().for_each(|project| list_new_files(libraries, project));
                }
            }
            Some(Ok(Err(error))) => self.outcome = vec![(Tone::Error, sentence(error))],
            Some(Err(panicked)) => self.outcome = vec![(Tone::Error, sentence(panicked))],
            None => {}
        }
    }

    fn take_preferences(&mut self, report: &CloudReport, data: &Path, own: &mut Preferences) {
        let mut read = |path: PathBuf| {
            let read = disk::read_text(&path).map_err(|error| error.to_string()).and_then(|text| {
                serde_json::from_str::<Preferences>(&text).map_err(|error| format!("{}: {error}", path.display()))
            });
            read.map_err(|cause| self.outcome.push((Tone::Warning, cause))).ok()
        };
        let file = data.join(OF_THE_USER).join(PREFERENCES);
        let rival = report.conflicts.iter().find(|conflict| data.join(conflict.file.as_str()) == file);
        let rival = rival.and_then(|conflict| read(data.join(conflict.copy.as_str())));
        if report.transferred > 0 && file.exists() {
            adopt(own, read(file));
        }
        self.rival_preferences = rival;
    }
}

/// Whether the live link's port is open is for each machine to say.
fn adopt(own: &mut Preferences, from_the_hub: Option<Preferences>) {
    if let Some(from_the_hub) = from_the_hub {
        *own = Preferences { link: own.link, ..from_the_hub.bounded() };
    }
}

/// Preferences that were never changed are not written, so a new machine takes the hub's with no conflict.
fn write_preferences(data: &Path, own: Preferences) -> Result<(), DiskError> {
    let (usual, file) = (Preferences::default(), data.join(OF_THE_USER).join(PREFERENCES));
    let shared = Preferences { link: usual.link, ..own };
    let written = file.exists().then(|| serde_json::from_str(&disk::read_text(&file).or_log()?).or_log());
    if written.unwrap_or(Some(usual)) == Some(shared) {
        return Ok(());
    }
    disk::save_own(file, serde_json::to_string_pretty(&shared).expect("it is plain data"))
}

/// The first report is that of the preferences.
fn transfer(
    order: SavesOrder,
    client: &HubClient,
    project: Option<&Path>,
    data: &Path,
) -> Result<Vec<CloudReport>, CloudError> {
    let (memory, of_the_project) =
        (data.join("cloud"), OF_THE_PROJECT.iter().filter_map(|part| Some((project?, *part))));
    let one = |(top, part): (&Path, &str)| {
        let (folder, within) = (top.join(part), format!("{part}/"));
        let saves = CloudFolder { folder: &folder, memory: &memory, within: &within };
        match order {
            SavesOrder::Push if folder.is_dir() => saves.push(client),
            SavesOrder::Pull => saves.pull(client),
            _ => Ok(CloudReport::default()),
        }
    };
    [(data, OF_THE_USER)].into_iter().chain(of_the_project).map(one).collect()
}

/// A library follows its files by itself, but not a folder that has only now been made.
fn list_new_files(libraries: &mut Libraries, project: &Path) {
    libraries.loadouts.open_project(project).or_log();
    libraries.huds.open_project(project).or_log();
    libraries.profiles.open_project(project).or_log();
}

fn outcome(order: SavesOrder, reports: &[CloudReport]) -> Vec<(Tone, String)> {
    let (done, kept, elsewhere) = match order {
        SavesOrder::Push => ("Saved", "The hub keeps yours as", "is newer on the hub. Load it to get that version."),
        _ => ("Loaded", "The hub's version is beside yours, as", "is newer here, so it stays as it is."),
    };
    let (files, moved) = reports.iter().fold((0, 0), |(files, moved), it| (files + it.files, moved + it.transferred));
    let mut lines = vec![match (files, moved, order) {
        (0, _, SavesOrder::Push) => {
            (Tone::Info, "You have changed none of these yet, so nothing was saved.".to_owned())
        }
        (0, ..) => (Tone::Info, "The hub has none of these yet.".to_owned()),
        (_, 0, _) => (Tone::Info, "There was nothing new.".to_owned()),
        (_, 1, _) => (Tone::Success, format!("{done} 1 file.")),
        _ => (Tone::Success, format!("{done} {moved} files.")),
    }];
    for report in reports {
        for conflict in &report.conflicts {
            let copy = conflict.copy.parts().last().expect("a name has a part");
            lines.push((Tone::Warning, format!("{} has changed in both places. {kept} {copy}.", conflict.file)));
        }
        lines.extend(report.out_of_step.iter().map(|file| (Tone::Info, format!("{file} {elsewhere}"))));
        lines.extend(
            report.skipped.iter().map(|it| (Tone::Warning, format!("{} was left out: {}.", it.file, it.cause))),
        );
    }
    lines
}
