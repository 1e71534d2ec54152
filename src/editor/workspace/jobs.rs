//! Long work, off the frame loop, with progress and Cancel. A panic in it becomes an error.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use eframe::egui;

/// Work that ends sooner than this never shows in the status bar, which would only flicker.
const NOTICEABLE: Duration = Duration::from_millis(250);

/// The worker's side of a job.
pub struct Progress {
    /// The bits of an `f32`, which is NaN until the first report.
    share: AtomicU32,
    cancelled: AtomicBool,
    finished: AtomicBool,
    window: egui::Context,
}

impl Progress {
    /// Reports the share that is done, from 0 to 1, and has the window drawn again soon.
    pub fn set(&self, share: f32) {
        self.share.store(share.to_bits(), Relaxed);
        self.window.request_repaint_after(Duration::from_millis(50));
    }

    /// The work should return soon, with whatever it has.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    pub fn cancel_flag(&self) -> &AtomicBool {
        &self.cancelled
    }

    pub fn share(&self) -> Option<f32> {
        Some(f32::from_bits(self.share.load(Relaxed))).filter(|share| share.is_finite())
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{label} stopped on an internal error: {cause}")]
pub struct Panicked {
    label: String,
    cause: String,
}

/// The owner's side of a job. Dropping it cancels the work.
#[must_use]
pub struct Job<T> {
    progress: Arc<Progress>,
    result: Receiver<Result<T, Panicked>>,
}

impl<T> Job<T> {
    /// The result, once. A cancelled job still gives what its work returned.
    pub fn poll(&mut self) -> Option<Result<T, Panicked>> {
        self.result.try_recv().ok()
    }

    /// Polls the job in `slot`, and empties the slot when it has finished.
    pub fn finish(slot: &mut Option<Self>) -> Option<Result<T, Panicked>> {
        let result = slot.as_mut()?.poll()?;
        *slot = None;
        Some(result)
    }

    pub fn share(&self) -> Option<f32> {
        self.progress.share()
    }

    pub fn cancel(&self) {
        self.progress.cancel();
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}

pub struct RunningJob {
    pub label: String,
    pub progress: Arc<Progress>,
    started: Instant,
}

#[derive(Default)]
pub struct Jobs(Vec<RunningJob>);

impl Jobs {
    pub fn spawn<T: Send + 'static>(
        &mut self,
        label: String,
        window: &egui::Context,
        work: impl FnOnce(&Progress) -> T + Send + 'static,
    ) -> Job<T> {
        let (share, window) = (AtomicU32::new(f32::NAN.to_bits()), window.clone());
        window.request_repaint_after(NOTICEABLE);
        let progress = Arc::new(Progress { share, cancelled: false.into(), finished: false.into(), window });
        let (sender, result) = channel();
        let (worker, reply, name) = (Arc::clone(&progress), sender.clone(), label.clone());
        let started = std::thread::Builder::new().name("job".into()).spawn(move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| work(&worker))).map_err(|payload| {
                let text =
                    payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
                Panicked { label: name, cause: text.unwrap_or("no message").to_owned() }
            });
            // Nobody is waiting if the job was dropped.
            drop(reply.send(outcome));
            worker.finished.store(true, Relaxed);
            worker.window.request_repaint();
        });
        match started {
            Ok(_) => self.0.push(RunningJob { label, progress: Arc::clone(&progress), started: Instant::now() }),
            Err(error) => drop(sender.send(Err(Panicked { label, cause: error.to_string() }))),
        }
        Job { progress, result }
    }

    /// Call before workspaces poll, so that a job that is gone from here has been seen by its owner.
    pub fn forget_finished(&mut self) {
        self.0.retain(|job| !job.progress.finished.load(Relaxed));
    }

    /// Blocks until every job has ended, or for `limit`.
    pub fn wait(&self, limit: Duration) {
        let started = Instant::now();
        while started.elapsed() < limit && self.0.iter().any(|job| !job.progress.finished.load(Relaxed)) {
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    pub fn is_idle(&self) -> bool {
        self.0.is_empty()
    }

    pub fn noticeable(&self) -> impl Iterator<Item = &RunningJob> {
        self.0.iter().filter(|job| job.started.elapsed() >= NOTICEABLE && !job.progress.is_cancelled())
    }
}
