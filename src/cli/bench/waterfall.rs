//! `hitlab waterfall`.

use hitlab_lab::harness::Experiment;
use hitlab_lab::netcode::waterfall::{self, Waterfall, WaterfallError};
use hitlab_sim::time::Span;
use serde_json::json;

use super::one_cell::{CellFlags, Offered};
use crate::cli::output::{CommandResult, Failure, print, print_json, print_table};

/// In characters.
const CHART_WIDTH: f64 = 48.0;

#[derive(clap::Args)]
pub struct WaterfallCommand {
    /// Print one JSON document.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: CellFlags<PeekAlone>,
}

struct PeekAlone;

impl Offered for PeekAlone {
    const EXPERIMENTS: &'static [&'static dyn Experiment] = &[waterfall::BENCHMARK];
    const TAKES_AN_AMOUNT: bool = false;
}

impl WaterfallCommand {
    pub fn run(self) -> CommandResult {
        let typed = self.flags.read(waterfall::BENCHMARK)?;
        let (name, seed) = (&typed.setup.scenario.name, typed.plan.seed);
        let [shot, peek] = waterfall::measure(typed.plan).map_err(|error| match error {
            WaterfallError::Unfinished(_) => Failure::failed(error),
            _ => Failure::usage(error),
        })?;
        if self.json {
            return print_json(&json!({ "scenario": name, "seed": seed, "shot": shot.json(), "peek": peek.json() }));
        }
        print(format_args!("Scenario “{name}” · seed {seed} · stages that took no time are left out"))?;
        [shot, peek].iter().try_for_each(print_chart)
    }
}

fn print_chart(waterfall: &Waterfall) -> CommandResult {
    let [first, last] = waterfall.extent_ms();
    let line = |label: String, start: Span, end: Span, mark: &str| {
        let [from, to] = [start.min(end), start.max(end)]
            .map(|time| ((time.ms() - first) / (last - first) * CHART_WIDTH).round() as usize);
        vec![label, format!("{:.1}", (end - start).ms()), " ".repeat(from) + &mark.repeat((to - from).max(1))]
    };
    let mut rows = Vec::new();
    for section in &waterfall.sections {
        rows.push(vec![section.title.to_owned()]);
        let steps = section.shown().into_iter();
        rows.extend(steps.map(|step| {
            line(format!("  {}", step.stage.label), step.start, step.end, if step.ms() < 0.0 { "<" } else { "█" })
        }));
    }
    rows.extend(waterfall.totals.iter().map(|total| line(total.label.to_owned(), total.start, total.end, "═")));
    print("")?;
    print_table(&[waterfall.title, "ms", ""], &rows)
}
