//! `hitlab soak`: storms of faults, on every core.

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

use hitlab_lab::soak;
use hitlab_lab::soak::{Episode, SoakContent, SoakFindings};
use hitlab_sim::time::Span;
use indicatif::ProgressBar;
use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use serde_json::json;

use super::output::{CommandResult, Failure, interrupted, note, print_json, print_table};
use crate::platform::setup::load_typed;

#[derive(clap::Args)]
pub struct Soak {
    /// The seed of the first episode. Each 90 s is an episode with the next seed
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How much play to simulate. No episode is shorter than 30 s. Ctrl+C reports what has finished
    #[arg(long, default_value_t = 900, value_parser = clap::value_parser!(u32).range(1..=100_000_000))]
    seconds: u32,
    /// A character to play with in place of the built-in ones. Give it once for each
    #[arg(long, value_name = "NAME")]
    character: Vec<PathBuf>,
    /// A map to play on in place of the built-in ones. Give it once for each
    #[arg(long, value_name = "NAME")]
    map: Vec<PathBuf>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

/// A violation or a panic, with the command that repeats it.
#[derive(serde::Serialize)]
struct SoakFailure {
    seed: u64,
    invariant: serde_json::Value,
    at_s: Option<f64>,
    detail: String,
    repeat: String,
}

impl Soak {
    pub fn run(self) -> CommandResult {
        let content = SoakContent {
            characters: self.character.iter().map(load_typed).collect::<Result<_, _>>()?,
            maps: self.map.iter().map(load_typed).collect::<Result<_, _>>()?,
        };
        let episodes: Vec<_> = soak::episodes(self.seed, Span::from_secs(self.seconds)).collect();
        let (bar, stop) = (ProgressBar::new(episodes.len() as u64), interrupted());
        let play = |&(seed, length): &(u64, Span)| {
            let played = (!stop.load(Relaxed)).then(|| self.play(seed, length, &content))?;
            played
                .1
                .iter()
                .for_each(|found| bar.suspend(|| note(format!("{}; repeat with `{}`", found.detail, found.repeat))));
            bar.inc(1);
            Some(played)
        };
        let (findings, found): (Vec<SoakFindings>, Vec<Vec<SoakFailure>>) =
            episodes.par_iter().filter_map(play).unzip();
        bar.finish_and_clear();

        let found: Vec<SoakFailure> = found.into_iter().flatten().collect();
        let total = |part: fn(&SoakFindings) -> u64| findings.iter().map(part).sum::<u64>();
        let (faults, shots, kills) = (total(|one| one.faults), total(|one| one.shots), total(|one| one.kills));
        let simulated_s: f64 = findings.iter().map(|one| one.simulated.secs()).sum();
        if self.json {
            print_json(&json!({
                "seed": self.seed, "violations": found.len(), "simulated_s": simulated_s, "episodes": findings.len(),
                "faults": faults, "shots": shots, "kills": kills, "found": found,
            }))?;
        } else {
            let row = [found.len() as u64, simulated_s as u64, findings.len() as u64, faults, shots, kills];
            let header = ["violations", "simulated s", "episodes", "faults", "shots", "kills"];
            print_table(&header, &[row.map(|count| count.to_string()).to_vec()])?;
        }
        found
            .first()
            .map_or(Ok(()), |first| Err(Failure::failed(format!("the soak failed first at seed {}", first.seed))))
    }

    fn play(&self, seed: u64, length: Span, content: &SoakContent) -> (SoakFindings, Vec<SoakFailure>) {
        let characters = self.character.iter().map(|name| format!(" --character \"{}\"", name.display()));
        let files: String =
            characters.chain(self.map.iter().map(|name| format!(" --map \"{}\"", name.display()))).collect();
        let repeat = format!("hitlab soak --seed {seed} --seconds {:.0}{files}", length.secs());
        let found = |invariant, at_s, detail: &str| SoakFailure {
            seed,
            invariant,
            at_s,
            detail: detail.to_owned(),
            repeat: repeat.clone(),
        };
        let Ok(findings) = panic::catch_unwind(AssertUnwindSafe(|| Episode::new(seed, length, content).run())) else {
            return (SoakFindings::default(), vec![found(json!("no_panic"), None, "the simulation panicked")]);
        };
        let violations = findings.violations.iter();
        let found = violations.map(|one| found(json!(one.invariant), Some(one.at.secs()), &one.detail)).collect();
        (findings, found)
    }
}
