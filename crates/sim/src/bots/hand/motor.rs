//! The control loop of a hand: it sees late, allows for what it has done since, and corrects now and then, with noise.
//!
//! It knows the profile's unassisted response and nothing of the assists. It takes whatever motion it did not intend
//! for the target's, so it meets rotational aim assist, slowdown and recoil as a player does: on the screen, a
//! moment later.

use std::collections::VecDeque;
use std::f32::consts::TAU;
use std::sync::Arc;

use glam::Vec2;
use hitlab_aim::settings::AimProfile;
use hitlab_aim::stick::{Turning, deflection_for};
use hitlab_aim::{Frame, Readout};

use super::model::HandModel;
use crate::assets::hand::AimDevice;
use crate::game::random::{Random, Seed};

/// A target's speed is judged over this long.
const SPEED_WINDOW_S: f64 = 0.12;
/// A correction this fast halves the trust in a judged speed, which it blurs with its own error.
const BLUR_DPS: f32 = 25.0;
/// A change of a runner's pace by this many of its radii a second is answered at once, and not at the next correction.
const SURPRISE: f32 = 8.0;
const TREMOR_HZ: [f32; 2] = [8.0, 10.0];
/// More frames than the longest delay holds at the highest frame rate.
const MEMORY_FRAMES: usize = 4096;

/// Where a target lies from the crosshair on one frame, in degrees right and up.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub id: u64,
    pub error: Vec2,
    pub radius_deg: f32,
    /// The turn to the right that keeps up with it, for a hand that reads a runner's speed from the run itself. Without
    /// this the hand judges the speed from two pictures, which takes longer.
    pub pace_dps: Option<f32>,
}

/// What reaches the game on one frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct HandInput {
    /// A thumb's deflection, or a mouse's turn rate in °/s.
    pub push: Vec2,
    /// How far off the hand takes the crosshair to be, in target radii; `None` while it has seen no target.
    pub off_by: Option<f32>,
}

#[derive(Clone, Copy, Debug)]
struct PastFrame {
    at_s: f64,
    sighting: Option<Sighting>,
    /// All the turning that the hand believed it had done.
    turned: Vec2,
    action: HandInput,
}

#[derive(Clone, Debug)]
pub struct Motor {
    model: HandModel,
    profile: Arc<AimProfile>,
    lag_s: f64,
    random: Random,
    now_s: f64,
    /// The last frame's length, and the share of the way to the plan that the push goes in that time.
    follow: (f32, f32),
    memory: VecDeque<PastFrame>,
    /// The learned response, driven by the push that was meant.
    learned: Turning,
    turned: Vec2,
    rate_dps: Vec2,
    target: Option<u64>,
    target_dps: Vec2,
    off_by: Option<f32>,
    next_plan_s: f64,
    /// The plan and the push that follows it, first as meant and then as they come out.
    plan: [Vec2; 2],
    push: [Vec2; 2],
    tremor_hz: f32,
}

impl Motor {
    /// `lag_s` delays every action on its way to the game. The hand is used to it.
    pub fn new(model: HandModel, profile: Arc<AimProfile>, lag_s: f64, seed: Seed) -> Self {
        let mut random = seed.named("hand").stream();
        Self {
            model,
            profile,
            lag_s,
            tremor_hz: random.between(TREMOR_HZ[0], TREMOR_HZ[1]),
            random,
            now_s: 0.0,
            follow: (0.0, 0.0),
            memory: VecDeque::with_capacity(128),
            learned: Turning::default(),
            turned: Vec2::ZERO,
            rate_dps: Vec2::ZERO,
            target: None,
            target_dps: Vec2::ZERO,
            off_by: None,
            next_plan_s: 0.0,
            plan: [Vec2::ZERO; 2],
            push: [Vec2::ZERO; 2],
        }
    }

    /// The hand knows the new response at once.
    pub fn learn(&mut self, profile: Arc<AimProfile>) {
        self.profile = profile;
    }

    /// Takes the frame just drawn, `frame.dt_s` after the one before, and gives the action for the next.
    pub fn step(&mut self, frame: &Frame, sighting: Option<Sighting>) -> HandInput {
        if self.follow.0 != frame.dt_s {
            self.follow = (frame.dt_s, 1.0 - libm::expf(-frame.dt_s / self.model.follow_s));
        }
        self.account_for_own_turn(frame);
        self.memory.push_back(PastFrame {
            at_s: self.now_s,
            sighting,
            turned: self.turned,
            action: HandInput::default(),
        });
        let noticed_s = self.now_s - f64::from(self.model.reaction_s);
        let forgotten_s = noticed_s - self.lag_s - SPEED_WINDOW_S;
        while self.memory.len() > MEMORY_FRAMES || self.memory.get(1).is_some_and(|next| next.at_s < forgotten_s) {
            self.memory.pop_front();
        }

        let seen_s = self.now_s - f64::from(self.model.feedback_s);
        let sighted = |at_s: f64| self.recall(at_s).and_then(|memory| memory.sighting);
        let noticed = |id| self.target == Some(id) || sighted(noticed_s).is_some_and(|earlier| earlier.id == id);
        let seen = sighted(seen_s).filter(|seen| noticed(seen.id));
        let surprises = |seen: Sighting| {
            seen.pace_dps.is_some_and(|pace| (pace - self.target_dps.x).abs() > SURPRISE * seen.radius_deg)
        };
        if self.now_s >= self.next_plan_s || seen.is_some_and(surprises) || seen.map(|seen| seen.id) != self.target {
            self.replan(frame, seen.and_then(|_| self.percept(seen_s)));
        }
        self.push = [0, 1].map(|which| self.push[which].lerp(self.plan[which], self.follow.1));

        let cycles = self.now_s * f64::from(self.tremor_hz);
        let tremor = Vec2::from(libm::sincosf(TAU * (cycles - f64::from(cycles as u32)) as f32));
        let push = (self.push[1] + tremor * self.model.tremor).clamp_length_max(self.model.limit);
        let off_by = seen.zip(self.off_by).map(|(seen, expected)| expected.max(seen.error.length() / seen.radius_deg));
        if let Some(newest) = self.memory.back_mut() {
            newest.action = HandInput { push, off_by };
        }
        self.recall(self.now_s - self.lag_s).map(|memory| memory.action).unwrap_or_default()
    }

    fn account_for_own_turn(&mut self, frame: &Frame) {
        if frame.dt_s <= 0.0 {
            return;
        }
        let mut meant = *frame;
        meant.stick = self.push[0].into();
        self.rate_dps = match self.model.device {
            AimDevice::Thumb => self.learned.step(&self.profile, &meant, &mut Readout::default()),
            AimDevice::Mouse => self.push[0],
        };
        self.turned += self.rate_dps * frame.dt_s;
        self.now_s += f64::from(frame.dt_s);
    }

    /// The newest frame that is no later than `at_s`.
    fn recall(&self, at_s: f64) -> Option<&PastFrame> {
        if at_s >= self.now_s {
            return self.memory.back();
        }
        // At a steady frame rate, finding it is a matter of counting.
        let ago = ((self.now_s - at_s) as f32 / self.follow.0) as usize;
        let counted = (self.memory.len().checked_sub(ago.saturating_add(2)))
            .filter(|index| self.memory[*index].at_s <= at_s && self.memory[index + 1].at_s > at_s);
        self.memory.get(counted.or_else(|| self.memory.partition_point(|memory| memory.at_s <= at_s).checked_sub(1))?)
    }

    /// A remembered frame's time and target, and how far the hand's own turning had then moved the picture.
    fn percept(&self, at_s: f64) -> Option<(f64, Sighting, Vec2)> {
        let memory = self.recall(at_s)?;
        let turned = self.recall(memory.at_s - self.lag_s).or(self.memory.front())?.turned;
        Some((memory.at_s, memory.sighting?, turned))
    }

    fn replan(&mut self, frame: &Frame, percept: Option<(f64, Sighting, Vec2)>) {
        let model = self.model;
        self.next_plan_s = self.now_s + f64::from(model.plan_every_s * self.random.between(0.7, 1.3));
        let [along, across, right, up] = [(); 4].map(|()| self.random.normal());
        let Some((at_s, seen, turned)) = percept else {
            (self.target, self.off_by, self.plan) = (None, None, [Vec2::ZERO; 2]);
            return;
        };
        if self.target.replace(seen.id) != Some(seen.id) {
            self.target_dps = Vec2::ZERO;
        }
        let earlier = self.percept(at_s - SPEED_WINDOW_S).filter(|(_, earlier, _)| earlier.id == seen.id);
        if let Some((earlier_s, earlier, turned_earlier)) = earlier {
            let window_s = (at_s - earlier_s) as f32;
            let own_dps = (turned - turned_earlier) / window_s;
            let judged_dps = (seen.error - earlier.error) / window_s + own_dps;
            let trust = 1.0 / (1.0 + ((own_dps - self.target_dps).length() / BLUR_DPS).powi(2));
            self.target_dps = self.target_dps.lerp(judged_dps, trust);
        }
        self.target_dps.x = seen.pace_dps.unwrap_or(self.target_dps.x);

        let unseen_s = (self.now_s - at_s + self.lag_s) as f32;
        let error = seen.error + self.target_dps * unseen_s - (self.turned - turned);
        let coasting = (self.rate_dps - self.target_dps) * model.follow_s;
        let wanted_dps = self.target_dps + (error - coasting) / model.close_in_s;
        let meant = match model.device {
            AimDevice::Thumb => deflection_for(&self.profile, frame, wanted_dps),
            AimDevice::Mouse => wanted_dps.clamp_length_max(model.limit),
        };
        let slip = (meant * along + meant.perp() * across / 5.0) * model.noise + Vec2::new(right, up) * model.placement;
        self.plan = [meant, meant + slip];
        self.off_by = Some(error.length() / seen.radius_deg);
    }
}
