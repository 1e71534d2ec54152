//! Following a target by an old picture that is carried forward, so that only a change of direction fools the eye.

use std::collections::VecDeque;

use glam::Vec3;

use crate::time::{Instant, Span, ms};

/// How old the picture is, the display's latency aside.
const DELAY: Span = ms(120);

#[derive(Clone, Copy, Debug)]
pub struct Glimpse {
    pub at: Instant,
    pub point: Vec3,
    pub velocity: Vec3,
}

#[derive(Clone, Debug)]
pub struct Tracking {
    pub delay: Span,
    /// What recent frames showed.
    glimpses: VecDeque<Glimpse>,
}

impl Tracking {
    pub fn new(display_latency: Span) -> Self {
        Self { delay: DELAY + display_latency, glimpses: VecDeque::new() }
    }

    pub fn clear(&mut self) {
        self.glimpses.clear();
    }

    /// Takes what this frame shows, and gives where the target is believed to be.
    pub fn see(&mut self, shown: Glimpse) -> Glimpse {
        self.glimpses.push_back(shown);
        while self.glimpses.get(1).is_some_and(|next| shown.at - next.at >= self.delay) || self.glimpses.len() > 1024 {
            self.glimpses.pop_front();
        }
        let seen = self.glimpses[0];
        Glimpse { point: seen.point + seen.velocity * (shown.at - seen.at).secs_f32(), ..seen }
    }
}
