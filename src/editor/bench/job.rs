//! The jobs "Compare runs" and "Choose netcode settings".

use hitlab_lab::advice::NetcodeChoice;
use hitlab_lab::registry;
use hitlab_sim::assets::scenario::Scenario;
use hitlab_sim::assets::setup::Setup;

use super::draft::{SweepDraft, SweepStart};
use super::library::RunId;
use super::{BenchFocus, BenchPane, BenchWorkspace, show_advice};
use crate::editor::documents::{Libraries, Library};
use crate::editor::workspace::{Context, EditStage, EditWatch, JobStep, StepControl};

const CAP: &str = "max_rewind_ms";
const PINGS_MS: [&str; 5] = ["50", "100", "150", "200", "250"];
const SHOTS: u64 = 150;
/// How much longer the second run's rewind cap is than the scenario's.
const LONGER_BY_MS: f32 = 100.0;

pub struct CompareJob {
    /// The caps that are still to be measured for the user, the next one last.
    caps_ms: Vec<f32>,
    /// The selected run when the user took over, and the cap that was in the form.
    offered: Option<(Option<RunId>, String)>,
    /// The user's last run, which is named as the first two are.
    named: Option<RunId>,
}

impl CompareJob {
    pub fn begin(bench: &mut BenchWorkspace, live: &Setup, cx: &mut Context) -> Self {
        let cap_ms = live.scenario.netcode.max_rewind_ms;
        (bench.exporter.exported, bench.focus) = (None, BenchFocus::Run);
        [BenchPane::Benchmark, BenchPane::Plots, BenchPane::Compare].into_iter().for_each(|pane| cx.show_pane(pane));
        Self { caps_ms: vec![cap_ms + LONGER_BY_MS, cap_ms], offered: None, named: None }
    }

    pub fn step(
        &mut self,
        bench: &mut BenchWorkspace,
        live: &Setup,
        libraries: &Libraries,
        cx: &mut Context,
    ) -> JobStep {
        if !bench.measuring.is_busy() {
            self.measure_next(bench, live, libraries, cx);
        }
        let Some((offered_run, offered_cap)) = &self.offered else {
            return JobStep::new(
                [0, 3],
                StepControl::Wait,
                "Measuring your scenario, and again with a longer rewind cap…",
            );
        };
        let has_a_cap = !typed_cap(&bench.draft).is_empty();
        let own = bench.measuring.run().filter(|id| has_a_cap && self.named.replace(*id) != Some(*id));
        own.inspect(|id| bench.library.edit(*id, |run| run.name = format!("Cap of {} ms", typed_cap(&bench.draft))));
        if let Some(file) = &bench.exporter.exported {
            JobStep::finished(3, file, "Any setting can be compared so: add it as an axis.")
        } else if bench.measuring.is_busy() {
            JobStep::new([1, 3], StepControl::Wait, "Measuring your run…")
        } else if current(bench) != *offered_run {
            let text = "Compare holds your run against the first, with a verdict for each result. Export the report.";
            JobStep::at([2, 3], BenchPane::Plots, &["Export"], text)
        } else if typed_cap(&bench.draft) != *offered_cap {
            JobStep::at([1, 3], BenchPane::Benchmark, &["Run "], "Press Run to measure it.")
        } else {
            let text = "Compare says what the longer rewind cap changes. Now type a cap of your own, such as 120.";
            JobStep::at([0, 3], BenchPane::Benchmark, &["Axes", "Rewind cap"], text)
        }
    }

    fn measure_next(&mut self, bench: &mut BenchWorkspace, live: &Setup, libraries: &Libraries, cx: &mut Context) {
        let Some(cap_ms) = self.caps_ms.pop() else {
            self.offered.get_or_insert_with(|| (current(bench), typed_cap(&bench.draft)));
            return;
        };
        bench.library.unpin(|_| true);
        if let Some(first) = current(bench).filter(|_| self.caps_ms.is_empty()) {
            bench.library.toggle_pin(first);
        }
        let draft = &mut bench.draft;
        draft.choose(registry::first());
        (draft.start, draft.amount, draft.axes) = (SweepStart::Live, SHOTS, Vec::new());
        draft.add("rtt_ms", &PINGS_MS.map(str::to_owned));
        draft.add(CAP, &[cap_ms.to_string()]);
        bench.plots.lead_with("rtt_ms");
        let plan = draft.plan(live, libraries);
        bench.measuring.start(plan, Some(format!("Cap of {cap_ms} ms")), cx);
    }
}

fn current(bench: &BenchWorkspace) -> Option<RunId> {
    bench.library.current().map(|kept| kept.id)
}

fn typed_cap(draft: &SweepDraft) -> String {
    draft.axes.iter().filter(|axis| axis.key == CAP).map(|axis| axis.list.as_str()).collect()
}

pub struct NetcodeJob(EditWatch<Scenario>);

impl NetcodeJob {
    pub fn begin(bench: &mut BenchWorkspace, live: &Setup, libraries: &Libraries, cx: &mut Context) -> Self {
        bench.adviser.exported = None;
        bench.adviser.start_roughly(live, &libraries.populations, cx);
        show_advice(cx);
        Self(EditWatch::of(&libraries.scenarios))
    }

    pub fn step(&mut self, bench: &mut BenchWorkspace, scenarios: &Library<Scenario>) -> JobStep {
        let adviser = &bench.adviser;
        let in_play = NetcodeChoice::of(&scenarios.value().netcode);
        let wait = |text| JobStep::new([0, 2], StepControl::Wait, text);
        match (self.0.stage(scenarios), &adviser.exported, adviser.recommended()) {
            (EditStage::Saved(file), ..) => {
                JobStep::finished(2, file, "Export the page to give your team the reasons.")
            }
            (EditStage::Edited, ..) => {
                bench.focus = BenchFocus::Scenario;
                let text = "The scenario has the new settings, and the game plays with them. Save it to keep them.";
                JobStep::new([1, 2], StepControl::Save("Save the scenario"), text)
            }
            (_, Some(file), _) => JobStep::finished(2, file, "It opens in any browser."),
            _ if adviser.is_busy() && adviser.has_advice() => {
                wait("Here is a rough answer. Wait for the full search, or cancel it to go on with this one.")
            }
            _ if adviser.is_busy() => wait("Playing each group of players at each setting…"),
            (.., Some(choice)) if choice != in_play => {
                let text = "These settings meet the requirements on the left. Apply them to the scenario.";
                JobStep::at([0, 2], BenchPane::Advice, &["Apply"], text)
            }
            (.., Some(_)) => {
                let text = "The scenario already has the best settings. Export the page that says why.";
                JobStep::at([1, 2], BenchPane::Advice, &["Export the page"], text)
            }
            (.., None) => {
                let text = "No settings have been found that meet the requirements. Loosen one, and search again.";
                JobStep::at([0, 2], BenchPane::Requirements, &["Find what to ship"], text)
            }
        }
    }
}
