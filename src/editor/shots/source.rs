//! Where an open log's shots come from, and the log as it is once judged.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use hitlab_import::shot_log::{RecentShots, ShotLog};
use hitlab_lab::harness::Chart;
use hitlab_lab::shots::{Review, simulated_log};
use hitlab_sim::assets::setup::Setup;

use crate::editor::workspace::Progress;
use crate::platform::shot_logs::load_shot_logs;

#[derive(Clone, PartialEq)]
pub enum LogSource {
    /// One log, or a client's and a server's whose halves are joined.
    Files(Vec<PathBuf>),
    Simulated(Arc<Setup>),
    Live(LiveLog),
}

/// What the live link is receiving. There is one at a time, so all are equal.
#[derive(Clone)]
pub struct LiveLog {
    pub path: PathBuf,
    pub recent: Arc<Mutex<RecentShots>>,
}

impl PartialEq for LiveLog {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// A review, and what the user is looking at in it.
pub struct Log {
    pub review: Arc<Review>,
    pub row: Option<usize>,
    /// Of that row.
    pub charts: Vec<Chart>,
    pub shot: Option<usize>,
    /// The shot that was selected for the user.
    offered: Option<usize>,
}

impl Log {
    /// Shows the row with this label, or else all.
    pub fn of(review: Arc<Review>, row: Option<&str>) -> Self {
        let row = review.rows.iter().position(|own| Some(own.label.as_str()) == row);
        let shot = review.telling_shot(row);
        Self { charts: review.charts(row), review, row, shot, offered: shot }
    }

    pub fn row_label(&self) -> Option<String> {
        self.row.map(|row| self.review.rows[row].label.clone())
    }

    /// Stays on the shot that `old` showed, if the user chose it or it shows the fault as well as any.
    pub fn keep_shot_of(&mut self, old: &Self) {
        let Some(before) = old.shot else { return };
        let Some(now) = self.review.log.shots.iter().position(|shot| *shot == old.review.log.shots[before]) else {
            return;
        };
        let outcome = |shot: usize| (self.review.retrials[shot].fault, self.review.retrials[shot].verdict.is_some());
        if old.shot != old.offered {
            (self.shot, self.offered) = (Some(now), None);
        } else if self.offered.map(outcome) == Some(outcome(now)) {
            (self.shot, self.offered) = (Some(now), Some(now));
        }
    }
}

impl LogSource {
    pub fn name(&self) -> String {
        match self {
            Self::Files(paths) => paths
                .iter()
                .map(|path| path.file_name().unwrap_or_default().to_string_lossy())
                .collect::<Vec<_>>()
                .join(" + "),
            Self::Simulated(setup) => format!("Hitlab: {}", setup.scenario.name),
            Self::Live(_) => "Live link".to_owned(),
        }
    }

    pub fn review(&self, cap_ms: Option<f64>, progress: &Progress) -> Result<Review, String> {
        let log = match self {
            Self::Files(paths) => load_shot_logs(paths).map_err(|error| error.to_string()),
            Self::Live(live) => {
                let recent = live.recent.lock().unwrap_or_else(PoisonError::into_inner).clone();
                Ok(recent.into_log())
            }
            Self::Simulated(setup) => {
                let text = simulated_log(setup, |share| {
                    progress.set(share);
                    !progress.is_cancelled()
                });
                ShotLog::read(&[(&self.name(), &text)]).map_err(|error| error.to_string())
            }
        };
        if progress.is_cancelled() {
            return Err("Reading was cancelled.".to_owned());
        }
        let mut log = log?;
        log.shots.iter_mut().for_each(|shot| shot.max_rewind_ms = cap_ms.or(shot.max_rewind_ms));
        Ok(Review::of(log))
    }
}
