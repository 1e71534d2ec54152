//! The Failed shots pane: hits of the picked row that did not register. Its trials are played again to find them.

use std::sync::Arc;

use eframe::egui::Ui;
use hitlab_lab::harness::{Combine, Run, Sweep};
use hitlab_sim::judge::record::ShotRecord;
use hitlab_sim::replay::Clip;
use hitlab_sim::sim::clips::Clips;
use hitlab_sim::time::ms;

use super::PaneRequest;
use super::library::{RunId, RunLibrary};
use crate::editor::ui::{self, Icon, ListRow, Tone, color};
use crate::editor::workspace::{Command, Context, Job, Progress};

const MOST_LISTED: usize = 60;
/// So that a common cause does not crowd out a rare one.
const MOST_OF_A_CAUSE: usize = 20;
const MOST_OF_A_TRIAL: usize = 5;
const MOST_TRIALS: usize = 40;

#[derive(Default)]
pub struct Failures {
    row: Option<(RunId, usize)>,
    searching: Option<Job<Vec<Failed>>>,
    found: Vec<Failed>,
    clipping: Option<Job<Option<Clip>>>,
}

#[derive(Clone)]
struct Failed {
    trial: u64,
    shot: Arc<ShotRecord>,
}

impl Failures {
    pub fn show(&mut self, ui: &mut Ui, library: &RunLibrary, cx: &mut Context) -> Option<PaneRequest> {
        let Some((kept, row)) = library.picked_row() else {
            let explanation = "Click a point or a row to list its hits that did not register, and why.";
            ui::empty_state(ui, Icon::MousePointerClick, "Inspect a failed shot", explanation, None);
            return None;
        };
        if self.row.replace((kept.id, row)) != Some((kept.id, row)) {
            let run = kept.run.clone();
            self.found.clear();
            self.searching = Some(cx.spawn("Finding failed shots", move |progress| search(&run, row, progress)));
        }
        if let Some(job) = &self.searching {
            ui::padded(ui, |ui| ui::progress(ui, "Playing its trials again", job.share()).then(|| job.cancel()));
        } else if self.found.is_empty() {
            let explanation = format!("{}: no hit on screen was lost.", kept.run.sweep.name_of(row));
            ui::empty_state(ui, Icon::CircleCheck, "No failed shot", &explanation, None);
        } else if let Some(failed) = ui::scrolled(ui, |ui| self.list(ui, &kept.run.sweep.name_of(row))) {
            let sweep = Arc::clone(&kept.run.sweep);
            self.clipping = Some(cx.spawn("Recording the shot", move |_| clip(&sweep, row, &failed)));
        }
        None
    }

    pub fn update(&mut self, cx: &mut Context) {
        if let Some(found) = Job::finish(&mut self.searching) {
            self.found = found.inspect_err(|panic| cx.notify(Tone::Error, panic)).unwrap_or_default();
        }
        match Job::finish(&mut self.clipping) {
            Some(Ok(Some(clip))) => cx.emit(Command::OpenClip(Arc::new(clip))),
            Some(Ok(None)) => cx.notify(Tone::Warning, "This benchmark's trials cannot be recorded."),
            Some(Err(panic)) => cx.notify(Tone::Error, panic),
            None => {}
        }
    }

    fn list(&self, ui: &mut Ui, row: &str) -> Option<Failed> {
        ui::hint(ui, format!("{row}. Click a shot to open it in Replay."));
        let mut clicked = None;
        for failed in &self.found {
            let cause = failed.shot.cause().map(|cause| cause.label()).unwrap_or_default();
            let place = format!("trial {}, shot {}", failed.trial + 1, failed.shot.id.number);
            let miss =
                failed.shot.miss_m().map(|meters| format!("{} cm off", ui::centimeters(meters))).unwrap_or_default();
            let row = ui.add(ListRow::new(&cause).subtitle(&place).icon(Icon::X, color::BAD).trailing(&miss));
            if row.on_hover_text(failed.shot.sentence()).clicked() {
                clicked = Some(failed.clone());
            }
        }
        clicked
    }
}

fn search(run: &Run, row: usize, progress: &Progress) -> Vec<Failed> {
    let (sweep, tally) = (&run.sweep, &run.rows[row].tally);
    // Where a benchmark counts causes, only the trials that have one are played.
    let counted: Vec<_> = run.about().metrics.iter().filter(|metric| metric.combine == Combine::Counts).collect();
    let has_cause = |trial: &u64| {
        let mut columns =
            tally.columns.iter().filter(|column| counted.iter().any(|metric| column.key.starts_with(metric.key)));
        counted.is_empty()
            || columns.any(|it| run.sample(row, *trial, &it.key).is_some_and(|sample| sample.total > 0.0))
    };
    let mut trials: Vec<u64> = (0..sweep.trials(row)).filter(has_cause).collect();
    // A population's groups take turns.
    trials.sort_by_key(|trial| sweep.place(row, *trial).index);
    trials.truncate(MOST_TRIALS);
    let mut found: Vec<Failed> = Vec::new();
    for (done, &trial) in trials.iter().enumerate() {
        if progress.is_cancelled() || found.len() >= MOST_LISTED || run.about().real_time {
            break;
        }
        progress.set(done as f32 / trials.len() as f32);
        let shots = sweep.with_trial(row, trial, |experiment, trial| experiment.run(trial).shots).unwrap_or_default();
        for shot in shots.into_iter().filter(|shot| shot.cause().is_some()).take(MOST_OF_A_TRIAL) {
            if found.iter().filter(|known| known.shot.cause() == shot.cause()).count() < MOST_OF_A_CAUSE {
                found.push(Failed { trial, shot: Arc::new(shot) });
            }
        }
    }
    found.sort_by_key(|failed| failed.shot.cause());
    found
}

/// The seconds around the shot, as all three sides recorded them.
fn clip(sweep: &Sweep, row: usize, Failed { trial, shot }: &Failed) -> Option<Clip> {
    let (mut sim, _) = sweep.with_trial(row, *trial, |experiment, trial| experiment.watch(trial))??;
    let mut clips = Clips::new(sim.setup()).seeded(sim.seed());
    let ended = shot.judged.as_ref().map_or(shot.claim()?.sent_at, |judged| judged.ended_at);
    sim.run_until(ended + ms(600), &mut clips);
    let title = format!("{}, trial {}", sweep.name_of_trial(row, *trial), trial + 1);
    Some(Clip { title, ..clips.clip_recent()?.focused_on(shot) })
}
