//! A result that is worked out off the frame loop, coarse first and then finer, and again when its question changes.

use std::sync::mpsc::{Receiver, channel};

use crate::editor::ui::Tone;
use crate::editor::workspace::{Context, Job, Progress};

/// Gives each answer to the closure as it comes, and returns whether the last was the finest.
type Refinement<Q, T> = fn(&Q, &Progress, &dyn Fn(T)) -> bool;

pub struct Refining<Q, T> {
    asked: Option<(Q, Receiver<T>)>,
    job: Option<Job<bool>>,
    latest: Option<(Q, T)>,
    was_stopped: bool,
}

impl<Q, T> Default for Refining<Q, T> {
    fn default() -> Self {
        Self { asked: None, job: None, latest: None, was_stopped: false }
    }
}

impl<Q: Clone + PartialEq + Send + 'static, T: Send + 'static> Refining<Q, T> {
    /// Call it in each frame that shows the result. Work on an old question goes on to its first answer, so that a drag
    /// is followed as fast as coarse answers come.
    pub fn follow(&mut self, cx: &mut Context, label: &str, question: &Q, work: Refinement<Q, T>) {
        match Job::finish(&mut self.job) {
            Some(Ok(is_finest)) => self.was_stopped = !is_finest,
            Some(Err(panic)) => cx.notify(Tone::Error, panic),
            None => {}
        }
        if let Some((asked, answers)) = &self.asked {
            self.latest = answers.try_iter().last().map(|answer| (asked.clone(), answer)).or(self.latest.take());
            if asked == question || (self.job.is_some() && !self.is_about(asked)) {
                return;
            }
        }
        let (sender, answers) = channel();
        (self.asked, self.was_stopped) = (Some((question.clone(), answers)), false);
        let (question, window) = (question.clone(), cx.egui.clone());
        self.job = Some(cx.spawn(label, move |progress| {
            // Nobody listens once the question has changed.
            work(&question, progress, &|answer| sender.send(answer).into_iter().for_each(|()| window.request_repaint()))
        }));
    }

    /// The newest answer, and the question that it is to.
    pub fn latest(&self) -> Option<&(Q, T)> {
        self.latest.as_ref()
    }

    pub fn is_about(&self, question: &Q) -> bool {
        self.latest.as_ref().is_some_and(|(answered, _)| answered == question)
    }

    /// Whether the user cancelled it short of the finest answer.
    pub fn was_stopped(&self) -> bool {
        self.was_stopped
    }

    pub fn resume(&mut self) {
        self.asked = None;
    }
}
