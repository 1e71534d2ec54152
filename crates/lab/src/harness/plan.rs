//! What to measure, in a form that names no other file. A run file keeps it, and so can be measured again.

use hitlab_schema::record;
use hitlab_sim::assets::bundle::{Bundle, MAIN, Payload};
use hitlab_sim::assets::recording::Recording;
use hitlab_sim::assets::setup::Setup;

use super::axis::split_list;
use super::experiment::About;

pub const USUAL_SEED: u64 = 1;

record! {
    /// A benchmark, what it starts from, and what it varies.
    pub struct Plan {
        /// The benchmark, such as `hitreg`.
        bench: String = String::new() => ("Benchmark"),
        /// The root of every trial's seed.
        seed: u64 = USUAL_SEED => ("Seed"),
        /// Shots, trials or seconds in each cell.
        amount: u64 = 1 => ("Amount"),
        /// The cells are every combination of these.
        axes: Vec<PlannedAxis> = Vec::new() => ("Axes"),
        /// The scenario, and all that it names.
        setup: Bundle = Bundle::default() => ("Setup"),
        /// The files that the axes name.
        files: Vec<AxisFile> = Vec::new() => ("Files"),
    }
}

record! {
    /// An axis and its values.
    pub struct PlannedAxis {
        /// The axis's key, or the path of any field.
        key: String = String::new() => ("Key"),
        /// As they would be typed on the command line.
        values: Vec<String> = Vec::new() => ("Values"),
    }
}

record! {
    /// A file that is one value of an axis.
    pub struct AxisFile {
        /// The axis's key.
        axis: String = String::new() => ("Axis"),
        /// The value that names it.
        name: String = String::new() => ("Name"),
        /// The weapon, character, profile, link or recording, and the files that it names.
        contents: Bundle = Bundle::default() => ("Contents"),
    }
}

impl Plan {
    /// With the usual amount and no axis.
    pub fn new(about: &About, setup: &Setup) -> Self {
        Self { bench: about.name.to_owned(), amount: about.amount.usual(), setup: setup.to_bundle(), ..Self::default() }
    }
}

impl AxisFile {
    /// Adds the recording that this file is, or that its link replays.
    pub fn with_recording(mut self, recording: &Recording) -> Self {
        self.contents.put_text(Recording::KIND, MAIN, recording.to_text());
        self
    }

    pub fn new(axis: &str, name: &str, contents: Bundle) -> Self {
        Self { axis: axis.to_owned(), name: name.to_owned(), contents }
    }
}

impl PlannedAxis {
    pub fn new(key: &str, list: &str) -> Self {
        Self { key: key.to_owned(), values: split_list(list) }
    }

    pub fn usual(about: &About) -> Vec<Self> {
        about.usual.iter().map(|(key, list)| Self::new(key, list)).collect()
    }
}
