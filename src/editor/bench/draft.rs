//! The sweep that is being set up, and how it becomes a plan.

use std::path::Path;

use hitlab_lab::harness::{
    About, AxisFile, AxisValues, COMMON, Experiment, NO_RECORDING, POPULATION, Plan, PlannedAxis, Run, USUAL_SEED,
    split_list,
};
use hitlab_lab::registry;
use hitlab_schema::Asset;
use hitlab_sim::assets::bundle::{Bundle, Bundled};
use hitlab_sim::assets::setup::Setup;

use super::fields;
use super::questions::BenchQuestion;
use crate::editor::documents::Libraries;
use crate::editor::documents::{Library, SweepRequest};
use crate::editor::range::ChosenRecording;
use crate::editor::workspace::SweptAsset;
use crate::platform::setup::{LoadError, link};
use crate::platform::{self, populations};

pub const RECORDINGS: &str = "trace";

#[derive(Clone)]
pub struct SweepDraft {
    pub experiment: &'static dyn Experiment,
    pub start: SweepStart,
    pub axes: Vec<DraftAxis>,
    pub amount: u64,
    pub seed: u64,
    /// Recordings that were previewed, and the files of a run whose settings were reused.
    files: Vec<AxisFile>,
}

#[derive(Clone, PartialEq)]
pub enum SweepStart {
    /// The scenario, character, weapon and aim profile in play.
    Live,
    Preset(&'static str),
    /// A run's own copy.
    Saved(Box<Setup>),
}

#[derive(Clone, PartialEq)]
pub struct DraftAxis {
    pub key: String,
    /// A comma list as typed, or for recordings, whose paths may hold commas, one on each line.
    pub list: String,
}

impl DraftAxis {
    pub fn values(&self) -> Vec<String> {
        if self.key == RECORDINGS { self.list.lines().map(str::to_owned).collect() } else { split_list(&self.list) }
    }

    fn of(key: &str, values: &[String]) -> Self {
        Self { key: key.to_owned(), list: values.join(if key == RECORDINGS { "\n" } else { ", " }) }
    }

    /// Adds a value, or removes it if it is there.
    pub fn toggle(&mut self, value: &str) {
        let mut values = self.values();
        match values.iter().position(|known| known == value) {
            Some(index) => drop(values.remove(index)),
            None => values.push(value.to_owned()),
        }
        *self = Self::of(&self.key, &values);
    }
}

impl Default for SweepDraft {
    fn default() -> Self {
        let (axes, files) = Default::default();
        let mut draft =
            Self { experiment: registry::first(), start: SweepStart::Live, axes, amount: 1, seed: USUAL_SEED, files };
        draft.choose(draft.experiment);
        draft
    }
}

impl SweepDraft {
    pub fn of(run: &Run) -> Self {
        let Plan { seed, amount, axes, files, .. } = run.sweep.plan().clone();
        let axes = axes.iter().map(|axis| DraftAxis::of(&axis.key, &axis.values)).collect();
        let start = SweepStart::Saved(run.sweep.base().clone().into());
        Self { experiment: run.sweep.experiment(), start, axes, amount, seed, files }
    }

    pub fn about(&self) -> &'static About {
        self.experiment.about()
    }

    /// Changes the benchmark, and takes its usual sweep.
    pub fn choose(&mut self, experiment: &'static dyn Experiment) {
        (self.experiment, self.amount) = (experiment, experiment.about().amount.usual());
        self.set_axes(experiment.about().usual);
    }

    pub fn ask(&mut self, question: &BenchQuestion) {
        self.choose(registry::find(question.bench).unwrap_or(self.experiment));
        self.set_axes(question.axes);
    }

    fn set_axes(&mut self, axes: &[(&str, &str)]) {
        self.axes = axes.iter().map(|(key, list)| DraftAxis::of(key, &split_list(list))).collect();
    }

    /// Does nothing if the axis is there already.
    pub fn add(&mut self, key: &str, values: &[String]) {
        if self.axes.iter().all(|axis| axis.key != key) {
            self.axes.push(DraftAxis::of(key, values));
        }
    }

    pub fn add_recording(&mut self, chosen: &ChosenRecording) {
        let answers = chosen.answers.given().fold(String::new(), |all, answer| all + " (" + answer + ")");
        let name = format!("{}{answers}", chosen.path.display()).replace(['\n', '\r'], " ");
        self.files.retain(|file| file.axis != RECORDINGS || file.name != name);
        self.files.push(AxisFile::new(RECORDINGS, &name, Bundle::default()).with_recording(&chosen.recording));
        self.add(RECORDINGS, &[NO_RECORDING.to_owned()]);
        let axis = self.axes.iter_mut().filter(|axis| axis.key == RECORDINGS && !axis.values().contains(&name));
        axis.for_each(|axis| axis.toggle(&name));
    }

    /// Plays this population in place of any other connection of the shooter's.
    pub fn use_population(&mut self, name: &str) {
        if !self.about().common.contains(&POPULATION) {
            self.choose(registry::first());
        }
        self.axes
            .retain(|axis| ![POPULATION, RECORDINGS, "link", "rtt_ms", "peeker_rtt_ms"].contains(&axis.key.as_str()));
        self.add(POPULATION, &[name.to_owned()]);
    }

    /// Starts from the live game, with a benchmark that plays at its spot.
    pub fn use_the_spot(&mut self) {
        if let Some(peek) = registry::find("peek").filter(|_| !self.about().plays_at_a_spot()) {
            self.choose(peek);
        }
        self.start = SweepStart::Live;
    }

    /// Sweeps a field of the live game alone, around its value, with a benchmark that it bears on.
    pub fn sweep(&mut self, kind: SweptAsset, sweep: &SweepRequest, live: &Setup) {
        let path = match kind {
            SweptAsset::Weapon => format!("weapon.{}", sweep.path),
            SweptAsset::Character => format!("character.{}", sweep.path),
            SweptAsset::AimProfile => format!("profile.{}", sweep.path),
            SweptAsset::Scenario => sweep.path.clone(),
        };
        let heeds = |axis: &str| self.about().common.contains(&axis);
        let better = match kind {
            SweptAsset::AimProfile if !heeds("profile") => registry::find("aim"),
            SweptAsset::Weapon if self.about().name != "aim" => registry::find("duel"),
            SweptAsset::Character if self.about().name != "aim" => {
                let is_form = ["shapes", "skeleton"].iter().any(|part| sweep.path.starts_with(part));
                registry::find(if is_form { "size" } else { "duel" })
            }
            SweptAsset::Weapon | SweptAsset::AimProfile | SweptAsset::Character => None,
            SweptAsset::Scenario => (!heeds("rtt_ms")).then(registry::first),
        };
        better.inspect(|experiment| self.choose(*experiment));
        let common = COMMON.iter().find(|common| common.paths == [path.as_str()]);
        let key = common.map_or(path.as_str(), |common| common.axis.key);
        (self.start, self.axes) = (SweepStart::Live, Vec::new());
        self.add(key, &fields::suggested(self.about(), live, key));
    }

    pub fn setup(&self, live: &Setup) -> Result<Setup, String> {
        match &self.start {
            SweepStart::Live => Ok(live.clone()),
            SweepStart::Preset(name) => platform::setup::load(name).map_err(|error| error.to_string()),
            SweepStart::Saved(setup) => Ok(Setup::clone(setup)),
        }
    }

    /// The plan's counts, without its setup and files.
    pub fn outline(&self) -> Plan {
        let axes = self.axes.iter().map(|axis| PlannedAxis { key: axis.key.clone(), values: axis.values() }).collect();
        Plan { bench: self.about().name.to_owned(), seed: self.seed, amount: self.amount, axes, ..Plan::default() }
    }

    /// Files that are open in the editor are taken as they stand there. Others are left to be read from disk.
    pub fn plan(&self, live: &Setup, libraries: &Libraries) -> Result<Plan, String> {
        let mut plan = Plan { setup: self.setup(live)?.to_bundle(), ..self.outline() };
        for PlannedAxis { key, values } in &plan.axes {
            for name in values {
                let open = match key.as_str() {
                    "weapon" => open_file(&libraries.weapons, name),
                    "character" => open_file(&libraries.characters, name),
                    "profile" => open_file(&libraries.profiles, name),
                    POPULATION => open_document(&libraries.populations, name)
                        .map(|(population, folder)| Ok(populations::resolve(population, folder)?.to_bundle())),
                    _ => None,
                };
                let open = open.transpose().map_err(|error| error.to_string())?;
                let open = open.map(|contents| AxisFile::new(key, name, contents));
                let held = self.files.iter().find(|file| file.axis == *key && file.name == *name).cloned();
                let is_copy = matches!(self.start, SweepStart::Saved(_));
                plan.files.extend(if is_copy { held.or(open) } else { open.or(held) });
            }
        }
        Ok(plan)
    }

    /// What is wrong with an axis, as far as can be told without reading a file.
    pub fn fault(&self, axis: &DraftAxis, setup: &Setup) -> Option<String> {
        let values = axis.values();
        let fault = |value: &String| match self.about().axis(&axis.key).map(|known| known.takes) {
            Some(AxisValues::Files(_)) => None,
            Some(takes) => takes.parse(value).err(),
            None => setup.clone().set(&axis.key, value).err().map(|error| error.to_string()),
        };
        if values.is_empty() {
            Some("Give it at least one value.".to_owned())
        } else {
            values.iter().take(200).find_map(fault)
        }
    }
}

fn open_file<A: Bundled>(library: &Library<A>, name: &str) -> Option<Result<Bundle, LoadError>> {
    let (mut asset, folder) = open_document(library, name)?;
    Some(link(&mut asset, folder).map(|()| Bundle::holding(&asset)))
}

/// Its value, and where its paths start.
fn open_document<'a, A: Asset>(library: &'a Library<A>, name: &str) -> Option<(A, &'a Path)> {
    let document = library.documents().iter().find(|document| document.name() == name)?;
    Some((A::clone(document.value()?), document.path().and_then(Path::parent).unwrap_or(Path::new(""))))
}
