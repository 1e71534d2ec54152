//! One step of a player's movement. Prediction and the server both call this, and get the same bits.

use glam::Vec3;
use smallvec::SmallVec;

use super::body::{BodyState, Motion};
use super::input::Command;
use super::rules::Rules;
use super::world::Slab;
use crate::time::Instant;

/// The gap kept to walls. It is wider than the wire's rounding, so rounding never pushes a body into one.
const SKIN_M: f32 = 1.0 / 2048.0;
const TERMINAL_MPS: f32 = 50.0;
const TUCK_S: f32 = 0.12;
const FALL_S: f32 = 0.55;
/// A body that leaves the map stops here rather than overflow its position.
pub const BOTTOM_M: f32 = -1100.0;

/// Moves `body` through the tick that ends at server time `time`.
pub fn step(body: &mut BodyState, command: Command, rules: &Rules, time: Instant) {
    let dt = rules.netcode.tick().secs_f32();
    let command = if body.alive { command } else { Command::default() };
    if body.alive {
        body.motion.look = command.look();
        body.slot = if rules.has_slot(command.slot()) { command.slot() } else { 0 };
    }
    let motion = &mut body.motion;
    let obstacles = Obstacles::near(motion, rules, time, dt);
    let weapon = rules.weapon(body.slot);

    let crouch = approach(motion.crouch, command.crouch(), dt * 1000.0 / rules.character.movement.crouch_ms);
    if crouch >= motion.crouch || obstacles.is_free(&hull(motion.position, crouch, rules)) {
        motion.crouch = crouch;
    }
    motion.sights = approach(motion.sights, command.sights(), dt * 1000.0 / weapon.sights.time_ms.max(1.0));
    motion.fall = approach(motion.fall, !body.alive, dt / FALL_S);

    steer(motion, command, weapon.move_speed(motion.sights), rules, dt);
    walk(motion, &obstacles, rules, dt);
    rise_or_fall(motion, command.jump(), &obstacles, rules, dt);
    motion.tuck = approach(motion.tuck, !motion.grounded, dt / TUCK_S);
    *motion = motion.quantized();
}

fn approach(share: f32, rising: bool, step: f32) -> f32 {
    // A smaller step would be rounded away on the wire, and the share would never move.
    let step = step.max(1.0 / 255.0);
    (share + if rising { step } else { -step }).clamp(0.0, 1.0)
}

fn steer(motion: &mut Motion, command: Command, speed_share: f32, rules: &Rules, dt: f32) {
    let movement = &rules.character.movement;
    let walk = command.walk();
    if !motion.grounded && walk == glam::Vec2::ZERO {
        return;
    }
    let (sin, cos) = libm::sincosf(motion.look.yaw.to_radians());
    let wish = Vec3::new(walk.x * cos + walk.y * sin, 0.0, walk.x * sin - walk.y * cos);
    let top_speed = (movement.run_mps + (movement.crouch_mps - movement.run_mps) * motion.crouch) * speed_share;
    let acceleration = if motion.grounded { movement.acceleration_mps2 } else { movement.air_acceleration_mps2 };
    let level = motion.velocity.with_y(0.0).move_towards(wish * top_speed, acceleration * dt);
    motion.velocity = level.with_y(motion.velocity.y);
}

/// Moves along X and then Z, so that a body slides along walls, and climbs a ledge no higher than a step.
fn walk(motion: &mut Motion, obstacles: &Obstacles, rules: &Rules, dt: f32) {
    for axis in [0, 2] {
        let wanted = motion.velocity[axis] * dt;
        let here = hull(motion.position, motion.crouch, rules);
        let allowed = obstacles.room(&here, axis, wanted);
        if allowed != wanted && motion.grounded {
            let lift = obstacles.room(&here, 1, rules.character.movement.step_m);
            let lifted = motion.position + Vec3::Y * lift;
            if obstacles.room(&hull(lifted, motion.crouch, rules), axis, wanted) == wanted {
                motion.position = lifted + Vec3::AXES[axis] * wanted;
                motion.position.y += obstacles.room(&hull(motion.position, motion.crouch, rules), 1, -lift);
                continue;
            }
        }
        motion.position[axis] += allowed;
        if allowed != wanted {
            motion.velocity[axis] = 0.0;
        }
    }
}

fn rise_or_fall(motion: &mut Motion, jump: bool, obstacles: &Obstacles, rules: &Rules, dt: f32) {
    let movement = &rules.character.movement;
    if jump && motion.grounded {
        motion.velocity.y = (2.0 * movement.gravity_mps2 * movement.jump_m).sqrt();
    }
    // The mean of the two speeds makes a jump as high at any tick rate.
    let after = (motion.velocity.y - movement.gravity_mps2 * dt).max(-TERMINAL_MPS);
    let wanted = (motion.velocity.y + after) / 2.0 * dt;
    let here = hull(motion.position, motion.crouch, rules);
    let allowed = obstacles.room(&here, 1, wanted);
    motion.position.y = (motion.position.y + allowed).max(BOTTOM_M);
    motion.grounded = wanted < 0.0 && (allowed != wanted || obstacles.room(&here, 1, -2.0 * SKIN_M) > -SKIN_M);
    motion.velocity.y = if allowed == wanted && !motion.grounded { after } else { 0.0 };
}

fn hull(feet: Vec3, crouch: f32, rules: &Rules) -> Slab {
    let character = &rules.character;
    let radius = character.movement.radius_m;
    let height = (character.movement.height_m - (character.eye_m - character.crouched_eye_m) * crouch).max(0.1);
    Slab { min: feet - Vec3::new(radius, 0.0, radius), max: feet + Vec3::new(radius, height, radius) }
}

/// The solids that one step could touch.
struct Obstacles(SmallVec<[Slab; 8]>);

impl Obstacles {
    fn near(motion: &Motion, rules: &Rules, time: Instant, dt: f32) -> Self {
        let body = hull(motion.position, motion.crouch, rules);
        let movement = &rules.character.movement;
        let margin = Vec3::splat(2.0 * TERMINAL_MPS * dt) + Vec3::Y * (movement.step_m + movement.height_m);
        let reach = Slab { min: body.min - margin, max: body.max + margin };
        let solids = rules.world.blocks().iter().copied().chain(rules.world.doors(time));
        // A door that closes on a body must not trap it, so a solid that it is already in does not count.
        Self(solids.filter(|solid| solid.overlaps(&reach) && !solid.overlaps(&body)).collect())
    }

    fn is_free(&self, hull: &Slab) -> bool {
        !self.0.iter().any(|solid| solid.overlaps(hull))
    }

    /// How much of a move along one axis is free: `wanted` itself if all of it is.
    fn room(&self, hull: &Slab, axis: usize, wanted: f32) -> f32 {
        let mut path = *hull;
        if wanted > 0.0 {
            path.max[axis] += wanted + SKIN_M;
        } else {
            path.min[axis] += wanted - SKIN_M;
        }
        self.0.iter().filter(|solid| solid.overlaps(&path)).fold(wanted, |allowed, solid| {
            if wanted > 0.0 {
                allowed.min((solid.min[axis] - hull.max[axis] - SKIN_M).max(0.0))
            } else {
                allowed.max((solid.max[axis] - hull.min[axis] + SKIN_M).min(0.0))
            }
        })
    }
}
