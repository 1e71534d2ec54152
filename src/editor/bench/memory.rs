//! What Bench keeps over a restart: the sweep that is being set up, and which runs are pinned and selected.

use hitlab_lab::registry;
use hitlab_schema::Asset;
use hitlab_sim::assets::scenario::Scenario;

use super::draft::{DraftAxis, SweepDraft, SweepStart};
use super::library::RunLibrary;
use crate::editor::workspace::WorkspaceMemory;

pub fn remember(memory: &mut WorkspaceMemory, draft: &SweepDraft, library: &RunLibrary) {
    memory.put("bench", draft.about().name);
    memory.put("axes", draft.axes.iter().map(|axis| [&axis.key, &axis.list]).collect::<Vec<_>>());
    memory.put("amount", draft.amount);
    memory.put("seed", draft.seed);
    memory.put("preset", if let SweepStart::Preset(name) = draft.start { Some(name) } else { None });
    memory.put("runs", library.marks());
}

pub fn recall(memory: &WorkspaceMemory, draft: &mut SweepDraft, library: &mut RunLibrary) {
    library.mark(memory.get("runs").unwrap_or_default());
    let Some(experiment) = memory.get::<String>("bench").and_then(|name| registry::find(&name)) else { return };
    draft.choose(experiment);
    if let Some(axes) = memory.get::<Vec<[String; 2]>>("axes") {
        draft.axes = axes.into_iter().map(|[key, list]| DraftAxis { key, list }).collect();
    }
    memory.fill("amount", &mut draft.amount);
    memory.fill("seed", &mut draft.seed);
    let preset =
        memory.get::<String>("preset").and_then(|name| Scenario::BUILT_IN.iter().find(|(own, _)| *own == name));
    draft.start = preset.map_or(SweepStart::Live, |(name, _)| SweepStart::Preset(name));
}
