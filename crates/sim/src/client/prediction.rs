//! The player's own movement, run ahead of the server and corrected by it.

use std::collections::VecDeque;

use glam::Vec3;
use smallvec::SmallVec;

use crate::game::body::{BodyState, WorldState};
use crate::game::input::MoveCommand;
use crate::game::movement;
use crate::game::rules::Rules;
use crate::net::message::{CLOCK_JUMP, MAX_COMMANDS, MAX_TICKS_AHEAD};
use crate::time::{Instant, Span, Tick};

/// A correction fades with this time constant.
const FADE_S: f32 = 0.08;
/// A larger one is shown at once: gliding that far looks worse than a cut.
const LARGEST_FADED_M: f32 = 1.0;
const SMALLEST_COUNTED_M: f32 = 0.001;

#[derive(Debug)]
pub struct Prediction {
    /// The server's latest word.
    base: BodyState,
    base_tick: Tick,
    base_time: Instant,
    /// Each tick after it: the input, and the state that it led to.
    steps: VecDeque<(MoveCommand, BodyState)>,
    /// What is left of past corrections, added to the drawn position.
    error: Vec3,
    /// Ticks before this take no step, whatever the input.
    pub frozen_until: Instant,
    pub corrections: u64,
}

impl Prediction {
    pub fn new(state: &WorldState, body: BodyState) -> Self {
        Self {
            base: body,
            base_tick: state.tick,
            base_time: state.time,
            steps: VecDeque::new(),
            error: Vec3::ZERO,
            frozen_until: Instant::ZERO,
            corrections: 0,
        }
    }

    pub fn tick(&self) -> Tick {
        self.base_tick.offset(self.steps.len() as i64)
    }

    pub fn ticks_ahead(&self) -> usize {
        self.steps.len()
    }

    pub fn body(&self) -> &BodyState {
        self.steps.back().map_or(&self.base, |(_, body)| body)
    }

    /// Starts again from the server's state, and replays the inputs that it had not used yet.
    pub fn reconcile(&mut self, state: &WorldState, body: BodyState, rules: &Rules) {
        let Ok(confirmed @ 1..) = usize::try_from(state.tick.since(self.base_tick)) else { return };
        let (before, predicted) = (*self.body(), self.steps.get(confirmed - 1).map(|(_, body)| *body));
        self.steps.drain(..confirmed.min(self.steps.len()));
        (self.base, self.base_tick, self.base_time) = (body, state.tick, state.time);
        if predicted == Some(body) {
            return;
        }
        let (mut replayed, mut time) = (body, state.time);
        for (command, result) in &mut self.steps {
            time += rules.netcode.tick();
            *command = if time < self.frozen_until { command.rooted() } else { *command };
            movement::step(&mut replayed, *command, rules, time);
            *result = replayed;
        }
        let moved = before.motion.position - replayed.motion.position;
        let same_life = before.key == replayed.key;
        self.corrections +=
            u64::from(same_life && replayed.alive && predicted.is_some() && moved.length() > SMALLEST_COUNTED_M);
        self.error =
            Some(self.error + moved).filter(|error| same_life && error.length() <= LARGEST_FADED_M).unwrap_or_default();
    }

    /// Steps every tick that is due by `time` with `command`. Returns whether there was any.
    pub fn advance(&mut self, time: Instant, command: MoveCommand, rules: &Rules) -> bool {
        let period = rules.netcode.tick();
        let due = ((time - self.base_time).nanos() / period.nanos()).clamp(1, MAX_TICKS_AHEAD as i64) as usize;
        if period * (self.steps.len() as i64 - due as i64) > CLOCK_JUMP {
            self.steps.truncate(due);
        }
        let before = self.steps.len();
        while self.steps.len() < due {
            let (mut body, time) = (*self.body(), self.base_time + period * (self.steps.len() as i64 + 1));
            let command = if time < self.frozen_until { command.rooted() } else { command };
            movement::step(&mut body, command, rules, time);
            self.steps.push_back((command, body));
        }
        self.steps.len() > before
    }

    /// The body to draw at `time`: between the last two ticks, so that motion is smooth at any frame rate.
    pub fn drawn(&mut self, time: Instant, elapsed: Span, rules: &Rules) -> BodyState {
        if self.error != Vec3::ZERO {
            let faded = self.error * libm::expf(-elapsed.secs_f32() / FADE_S);
            self.error = if faded.length() < 1e-4 { Vec3::ZERO } else { faded };
        }
        let (period, current) = (rules.netcode.tick(), *self.body());
        let previous = self.steps.len().checked_sub(2).map_or(&self.base, |index| &self.steps[index].1);
        let alpha = (time - (self.base_time + period * self.steps.len() as i64)).ratio(period).clamp(0.0, 1.0);
        let mut motion = previous.motion.blend(&current.motion, alpha as f32);
        motion.position += self.error;
        BodyState { motion, ..current }
    }

    /// The newest tick, and the inputs up to it that the server has not acknowledged.
    pub fn commands_after(&self, received: Tick) -> (Tick, SmallVec<[MoveCommand; 16]>) {
        let count = (self.tick().since(received).clamp(1, MAX_COMMANDS as i64) as usize).min(self.steps.len());
        let mut commands = SmallVec::new();
        self.steps.range(self.steps.len() - count..).for_each(|(command, _)| commands.push(*command));
        (self.tick(), commands)
    }
}
