//! A result that is worked out off the frame loop, and again whenever what it is made from changes.

use super::context::Context;
use super::jobs::Job;
use crate::editor::ui::Tone;

pub struct Following<K, T> {
    asked: Option<K>,
    job: Option<Job<(K, T)>>,
    done: Option<(K, T)>,
}

impl<K, T> Default for Following<K, T> {
    fn default() -> Self {
        Self { asked: None, job: None, done: None }
    }
}

impl<K: Clone + PartialEq + Send + 'static, T: Send + 'static> Following<K, T> {
    /// Call each frame. One job runs at a time, so a drag is followed as fast as the work allows.
    pub fn follow(&mut self, cx: &mut Context, label: &str, key: &K, work: fn(&K) -> T) {
        match Job::finish(&mut self.job) {
            Some(Ok(done)) => self.done = Some(done),
            Some(Err(panic)) => cx.notify(Tone::Error, panic),
            None => {}
        }
        if self.job.is_none() && self.asked.as_ref() != Some(key) {
            let key = self.asked.insert(key.clone()).clone();
            self.job = Some(cx.spawn(label, move |_| {
                let result = work(&key);
                (key, result)
            }));
        }
    }

    /// The last result and what it was made from, which may have changed since.
    pub fn latest(&self) -> Option<&(K, T)> {
        self.done.as_ref()
    }

    pub fn result_for(&self, key: &K) -> Option<&T> {
        self.latest().filter(|(known, _)| known == key).map(|(_, result)| result)
    }
}
