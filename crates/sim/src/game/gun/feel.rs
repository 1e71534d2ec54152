//! Visual kick, camera roll and sway, on damped springs. Nothing that aims a shot reads any of it.

use std::f32::consts::TAU;

use glam::Vec3;

use super::{Posture, partly};
use crate::assets::weapon::{Motion, Weapon};
use crate::game::angles::Angles;
use crate::game::random::Seed;

/// How far the gun slides for each degree that it trails a turn.
const SLIDE_M_PER_DEG: f32 = 0.003;

/// How the gun and the camera are displaced on screen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sway {
    /// The gun's shift in the camera's frame, in meters: right, up, backward.
    pub offset: Vec3,
    /// The gun's turn.
    pub tilt: Angles,
    /// The camera's roll about the line of sight.
    pub roll_deg: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Feel {
    back: Spring,
    up: Spring,
    side: Spring,
    roll: Spring,
    trail_yaw: Spring,
    trail_pitch: Spring,
    /// The last step, with the time, frequency and damping that it was for. They seldom change.
    step: ([f32; 3], SpringStep),
}

impl Feel {
    /// Jolts the springs so that, from rest, each peaks at the weapon's figure.
    pub fn kick(&mut self, weapon: &Weapon, seed: Seed) {
        let motion = &weapon.feel;
        let mut random = seed.named("feel").stream();
        let speed = Tuning::of(motion).speed_to_reach_one();
        self.back.velocity += speed * motion.kick_back_m;
        self.up.velocity += speed * motion.kick_up_deg;
        self.side.velocity += speed * motion.kick_side_deg * random.between(-1.0, 1.0);
        self.roll.velocity += speed * motion.roll_deg * random.sign();
    }

    /// Moves on by one frame, in which the look turned by `turn`.
    pub fn advance(&mut self, weapon: &Weapon, dt_s: f32, turn: Angles, posture: Posture) -> Sway {
        let motion = &weapon.feel;
        if dt_s > 0.0 {
            let trail = |turn_deg: f32| {
                (-turn_deg / dt_s * motion.sway_ms / 1000.0).clamp(-motion.max_sway_deg, motion.max_sway_deg)
            };
            let settings = [dt_s, motion.frequency_hz, motion.damping];
            if self.step.0 != settings {
                self.step = (settings, Tuning::of(motion).step(dt_s));
            }
            let step = self.step.1;
            for spring in [&mut self.back, &mut self.up, &mut self.side, &mut self.roll] {
                spring.approach(0.0, &step);
            }
            self.trail_yaw.approach(trail(turn.yaw), &step);
            self.trail_pitch.approach(trail(turn.pitch), &step);
        }
        let share = partly(motion.in_ads, posture.ads);
        let trail = Angles::new(self.trail_yaw.position, self.trail_pitch.position);
        Sway {
            offset: Vec3::new(trail.yaw * SLIDE_M_PER_DEG, trail.pitch * SLIDE_M_PER_DEG, self.back.position) * share,
            tilt: (Angles::new(self.side.position, self.up.position) + trail) * share,
            roll_deg: self.roll.position * share,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Spring {
    position: f32,
    velocity: f32,
}

/// What one step makes of a spring's displacement and velocity: the exact solution, so any frame rate gives the same motion.
type SpringStep = [[f32; 2]; 2];

impl Spring {
    fn approach(&mut self, rest: f32, step: &SpringStep) {
        let state = [self.position - rest, self.velocity];
        let [displacement, velocity] = step.map(|row| row[0] * state[0] + row[1] * state[1]);
        // Left alone, a resting spring would sink into subnormal numbers, which are slow.
        let at_rest = displacement.abs() < 1e-9 && velocity.abs() < 1e-9;
        *self = if at_rest {
            Self { position: rest, velocity: 0.0 }
        } else {
            Self { position: rest + displacement, velocity }
        };
    }
}

/// A spring's rates, in radians a second.
struct Tuning {
    natural: f32,
    decay: f32,
    swing: f32,
}

impl Tuning {
    fn of(motion: &Motion) -> Self {
        // Just short of critical damping, one formula serves every setting.
        let damping = motion.damping.min(0.9999);
        let natural = TAU * motion.frequency_hz;
        Self { natural, decay: natural * damping, swing: natural * (1.0 - damping * damping).sqrt() }
    }

    fn speed_to_reach_one(&self) -> f32 {
        let peak_s = libm::atan2f(self.swing, self.decay) / self.swing;
        self.natural * libm::expf(self.decay * peak_s)
    }

    fn step(&self, dt_s: f32) -> SpringStep {
        let fade = libm::expf(-self.decay * dt_s);
        let (sin, cos) = libm::sincosf(self.swing * dt_s);
        let (sin, cos) = (fade * sin / self.swing, fade * cos);
        [[cos + self.decay * sin, sin], [-self.natural * self.natural * sin, cos - self.decay * sin]]
    }
}
