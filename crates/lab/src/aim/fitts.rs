//! The pointing task that the hands are calibrated on, after ISO 9241-9: turn to a still disc and click.
//!
//! Throughput is the effective index of difficulty over the movement time, for each distance and width, averaged.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use hitlab_aim::{Chain, Frame, Target};
use hitlab_sim::bots::hand::{AimDevice, Motor, Sighting};
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::random::Seed;
use hitlab_sim::time::Span;

use super::shooter::Shooter;

/// Each block's distance and width: from 2.3 to 5 bits.
pub const BLOCKS_DEG: [[f32; 2]; 4] = [[12.0, 3.0], [12.0, 1.0], [30.0, 3.0], [30.0, 1.0]];
/// Movements in each block of one trial, enough to judge the spread of their ends.
const MOVEMENTS: usize = 15;
/// A movement that has not ended by now is clicked where it is.
const GIVE_UP_S: f32 = 8.0;
/// The assists need a distance.
const DISC_DISTANCE_M: f32 = 20.0;
/// The width that holds 96% of a normal scatter, in standard deviations.
const EFFECTIVE_WIDTH: f64 = 4.133;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pointing {
    pub throughput_bps: f64,
    /// The mean time from the hand's first movement to its click reaching the game.
    pub movement_ms: f64,
    /// The share of clicks outside the disc.
    pub error_rate: f64,
    pub simulated_s: f64,
}

struct FittsMovement {
    time_s: f64,
    /// How far it went along the line to the disc.
    reached_deg: f64,
    missed: bool,
}

/// One trial: every block once.
pub fn point(shooter: &Shooter, frame: Span, seed: Seed) -> Pointing {
    let mut pointing = Pointing::default();
    let (blocks, count) = (BLOCKS_DEG.len() as f64, MOVEMENTS as f64);
    for (block, [distance_deg, width_deg]) in BLOCKS_DEG.into_iter().enumerate() {
        let movements: [FittsMovement; MOVEMENTS] = std::array::from_fn(|index| {
            let offset = Vec2::from_angle(TAU * index as f32 / MOVEMENTS as f32) * distance_deg;
            turn_and_click(shooter, offset, width_deg, frame, seed.nth(block as u64).nth(index as u64))
        });
        let mean = |of: &dyn Fn(&FittsMovement) -> f64| movements.iter().map(of).sum::<f64>() / count;
        let (time_s, reached_deg) = (mean(&|m| m.time_s), mean(&|m| m.reached_deg));
        let scatter_deg = (mean(&|m| (m.reached_deg - reached_deg).powi(2)) * count / (count - 1.0)).sqrt();
        let bits = libm::log2(1.0 + reached_deg.max(0.0) / (EFFECTIVE_WIDTH * scatter_deg).max(1e-6));
        pointing.throughput_bps += bits / time_s / blocks;
        pointing.movement_ms += 1000.0 * time_s / blocks;
        pointing.error_rate += mean(&|m| f64::from(m.missed)) / blocks;
        pointing.simulated_s += count * (time_s + f64::from(shooter.model.reaction_s));
    }
    pointing
}

fn turn_and_click(shooter: &Shooter, offset: Vec2, width_deg: f32, frame: Span, seed: Seed) -> FittsMovement {
    let mut motor = Motor::new(shooter.model, shooter.profile.clone(), shooter.input_lag.secs(), seed);
    let (mut chain, mut look, radius_deg) = (Chain::default(), Vec2::ZERO, width_deg / 2.0);
    let direction = |angles: Vec2| Angles::new(angles.x, angles.y).direction();
    let center = (direction(offset) * DISC_DISTANCE_M).into();
    let disc = Target::new(0, center, center, DISC_DISTANCE_M * radius_deg.to_radians());
    let mut frame = Frame::new(frame.secs_f32(), [0.0; 3], Vec3::NEG_Z.into());
    let (mut time_s, mut on_disc_s) = (0.0, 0.0);
    while time_s < GIVE_UP_S {
        let action = motor.step(&frame, Some(Sighting { id: 0, error: offset - look, radius_deg, pace_dps: None }));
        time_s += frame.dt_s;
        on_disc_s = if action.off_by.is_some_and(|radii| radii <= 1.0) { on_disc_s + frame.dt_s } else { 0.0 };
        if on_disc_s >= shooter.model.confirm_s {
            break;
        }
        look += match shooter.model.device {
            AimDevice::Mouse => action.push * frame.dt_s,
            AimDevice::Thumb => {
                (frame.forward, frame.stick) = (direction(look).into(), action.push.into());
                chain.run(&shooter.profile, &frame, &[disc]).turn_deg.into()
            }
        };
    }
    FittsMovement {
        time_s: (time_s - shooter.model.reaction_s).into(),
        reached_deg: look.dot(offset.normalize()).into(),
        missed: look.distance(offset) > radius_deg,
    }
}
