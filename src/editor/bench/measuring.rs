//! The sweep that is running, off the frame loop. A coarse answer for every cell reaches the library first, and then
//! its rows as they finish.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use hitlab_import::pings::RecordingAnswers;
use hitlab_lab::harness::{KnownCells, Plan, Run, RunEvent, RunRow, Runner, Sweep};
use hitlab_lab::registry;

use super::library::{RunId, RunLibrary};
use crate::editor::workspace::{Context, Job, Progress};
use crate::platform::{runs, stopwatch};

#[derive(Default)]
pub struct Measuring {
    active: Option<Active>,
    error: Option<String>,
    known: Arc<KnownCells>,
}

struct Active {
    job: Job<Result<(), String>>,
    news: Receiver<News>,
    name: Option<String>,
    run: Option<RunId>,
    /// Finished, and in all.
    cells: [usize; 2],
}

enum News {
    Started(Arc<Sweep>),
    CoarseRow(Arc<RunRow>),
    Row(Arc<RunRow>),
}

impl Measuring {
    /// Does nothing while another is running. Without a `name`, the run is named after its axes.
    pub fn start(&mut self, plan: Result<Plan, String>, name: Option<String>, cx: &mut Context) {
        if self.is_busy() {
            return;
        }
        self.error = plan.as_ref().err().cloned();
        let Ok(plan) = plan else { return };
        let ((sender, news), known) = (channel(), Arc::clone(&self.known));
        let job = cx.spawn("Benchmark", move |progress| {
            measure(plan, &known, &sender, progress).map_err(|error| error.to_string())
        });
        self.active = Some(Active { job, news, name, run: None, cells: [0; 2] });
    }

    pub fn update(&mut self, library: &mut RunLibrary) {
        let Some(active) = &mut self.active else { return };
        // Polled first, so that no row is sent after the last look at the news.
        let ended = active.job.poll();
        for news in active.news.try_iter() {
            match (news, active.run) {
                (News::Started(sweep), _) => {
                    active.cells[1] = sweep.cells();
                    let run = Run::new(sweep);
                    active.run = Some(library.begin(Run { name: active.name.take().unwrap_or(run.name), ..run }));
                }
                (News::Row(row), Some(id)) => {
                    active.cells[0] += 1;
                    library.edit(id, |run| run.rows.push(row));
                }
                (News::CoarseRow(row), Some(id)) => library.add_coarse_row(id, row),
                (News::Row(_) | News::CoarseRow(_), None) => {}
            }
        }
        if let Some(ended) = ended {
            self.error = ended.map_or_else(|panic| Some(panic.to_string()), Result::err);
            active.run.inspect(|id| library.end(*id));
            self.active = None;
        }
    }

    pub fn cancel(&self) {
        self.active.as_ref().inspect(|active| active.job.cancel());
    }

    pub fn is_busy(&self) -> bool {
        self.active.is_some()
    }

    pub fn run(&self) -> Option<RunId> {
        self.active.as_ref()?.run
    }

    pub fn progress(&self) -> Option<(String, Option<f32>)> {
        let Active { job, cells: [done, all], .. } = self.active.as_ref()?;
        Some((if *all == 0 { "Preparing".to_owned() } else { format!("{done} of {all} cells") }, job.share()))
    }

    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }
}

fn measure(
    mut plan: Plan,
    known: &KnownCells,
    news: &Sender<News>,
    progress: &Progress,
) -> Result<(), Box<dyn std::error::Error>> {
    if let Some(experiment) = registry::find(&plan.bench) {
        runs::embed_files(experiment.about(), &mut plan, &RecordingAnswers::default())?;
    }
    let sweep = Arc::new(Sweep::new(plan)?);
    sweep.vet()?;
    news.send(News::Started(Arc::clone(&sweep)))?;
    let runner =
        Runner { threads: None, keeps_shots: false, cancel: progress.cancel_flag(), stopwatch: &stopwatch::start() };
    let (rows, mut coarse_share, mut cells) = (known.rows(&sweep), 0.0, 0..);
    if let Some(coarse) = sweep.coarse().filter(|_| rows.iter().filter(|row| row.is_none()).count() > 1) {
        coarse_share = coarse.plan().amount as f32 / (coarse.plan().amount + sweep.plan().amount) as f32;
        runner.complete(&coarse, rows.clone(), |event| match event {
            RunEvent::Trial { share_done, .. } => progress.set(coarse_share * share_done),
            // Nobody listens once the window has closed.
            RunEvent::Row(row) => drop(news.send(News::CoarseRow(row))),
        })?;
    }
    runner.complete(&sweep, rows, |event| match event {
        RunEvent::Trial { share_done, .. } => progress.set(coarse_share + (1.0 - coarse_share) * share_done),
        RunEvent::Row(row) => {
            known.keep(&sweep, cells.next().expect("the numbers never run out"), &row);
            drop(news.send(News::Row(row)));
        }
    })?;
    Ok(())
}
