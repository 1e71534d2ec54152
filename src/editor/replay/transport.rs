//! Where the playhead is in a clip, and how it moves.

use hitlab_sim::replay::Clip;
use hitlab_sim::time::{Instant, Span};

pub const SPEEDS: [(f32, &str); 7] =
    [(0.05, "0.05×"), (0.1, "0.1×"), (0.25, "0.25×"), (0.5, "0.5×"), (1.0, "1×"), (2.0, "2×"), (4.0, "4×")];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayDirection {
    Forward,
    Backward,
}

pub struct Transport {
    pub at: Instant,
    /// `None` while paused.
    pub playing: Option<PlayDirection>,
    pub speed: f32,
    pub looping: bool,
    /// The part that is played, exported and kept by a trim.
    pub range: Option<(Instant, Instant)>,
}

impl Default for Transport {
    fn default() -> Self {
        Self { at: Instant::ZERO, playing: None, speed: 1.0, looping: false, range: None }
    }
}

impl Transport {
    pub fn bounds(&self, clip: &Clip) -> (Instant, Instant) {
        self.range.unwrap_or((clip.start, clip.end))
    }

    pub fn seek(&mut self, clip: &Clip, at: Instant) {
        self.at = at.clamp(clip.start, clip.end);
        self.playing = None;
    }

    /// Pauses if it already plays that way. From the far end, it starts over.
    pub fn toggle(&mut self, clip: &Clip, heading: PlayDirection) {
        self.playing = Some(heading).filter(|_| self.playing != Some(heading));
        let (start, end) = self.bounds(clip);
        match self.playing {
            Some(PlayDirection::Forward) if !(start..end).contains(&self.at) => self.at = start,
            Some(PlayDirection::Backward) if self.at <= start || self.at > end => self.at = end,
            _ => {}
        }
    }

    pub fn advance(&mut self, clip: &Clip, elapsed: Span) {
        let Some(heading) = self.playing else { return };
        let (start, end) = self.bounds(clip);
        let step = elapsed.scaled(self.speed);
        let next = if heading == PlayDirection::Forward { self.at + step } else { self.at - step };
        if (start..=end).contains(&next) {
            self.at = next;
        } else if self.looping {
            self.at = start + Span::from_nanos((next - start).nanos().rem_euclid((end - start).nanos()));
        } else {
            self.seek(clip, next.clamp(start, end));
        }
    }

    /// A range with no length is no range.
    pub fn set_range(&mut self, clip: &Clip, from: Instant, to: Instant) {
        let (start, end) = (from.min(to).max(clip.start), from.max(to).min(clip.end));
        self.range = (start < end).then_some((start, end));
    }

    pub fn change_speed(&mut self, notches: isize) {
        let now = SPEEDS.iter().position(|(speed, _)| *speed >= self.speed).unwrap_or(0);
        self.speed = SPEEDS[now.saturating_add_signed(notches).min(SPEEDS.len() - 1)].0;
    }
}

/// The wall time since the last frame. After a stall, playback goes on from where it was.
pub fn frame_time(context: &eframe::egui::Context) -> Span {
    Span::from_secs(context.input(|input| input.stable_dt).min(0.2))
}
