//! One step of a player's movement. Prediction and the server both call this, and get the same bits.

mod actions;
mod collision_box;
mod faces;
mod obstacles;

pub use collision_box::{SKIN_M, hull};
use glam::{Vec2, Vec3, Vec3Swizzles};
use obstacles::Obstacles;

use super::body::{BodyAction, BodyMotion, BodyState};
use super::input::MoveCommand;
use super::rules::Rules;
use super::world::Slab;
use crate::assets::character::{Character, Movement};
use crate::time::Instant;

const TERMINAL_MPS: f32 = 50.0;
const TUCK_S: f32 = 0.12;
const FALL_S: f32 = 0.55;

/// Moves `body` through the tick that ends at server time `time`.
pub fn step(body: &mut BodyState, command: MoveCommand, rules: &Rules, time: Instant) {
    let dt = rules.netcode.tick().secs_f32();
    let command = if body.alive { command } else { MoveCommand::default() };
    if body.alive {
        body.motion.look = command.look();
        body.slot = if rules.has_slot(command.slot()) { command.slot() } else { 0 };
    } else {
        body.motion.action = BodyAction::None;
    }
    let weapon = rules.held_by(body);
    let character = rules.character(body.key.player);
    let motion = &mut body.motion;
    motion.ads = approach(motion.ads, command.ads(), dt * 1000.0 / weapon.ads.time_ms.max(1.0));
    motion.fall = approach(motion.fall, !body.alive, dt / FALL_S);

    let movement = &character.movement;
    let (world, step_m) = (&rules.world, rules.world.step_m(movement));
    let margin = Vec3::splat(2.0 * TERMINAL_MPS * dt)
        + Vec3::new(0.25, step_m.max(movement.mantle.reach_m) + movement.height_m, 0.25);
    let (here, stride_m) = (hull(motion, character), motion.velocity.abs().element_sum() * dt + 0.05);
    let likely = Slab { min: here.min - Vec3::Y * (step_m + stride_m), ..here }.grown(stride_m);
    let mut obstacles = Obstacles::default();
    obstacles.gather(&here, margin, &likely, step_m, world, time);
    let pace = weapon.move_speed(motion.ads);
    Stride { motion, command, character, movement, obstacles: &obstacles, step_m, pace, dt }.take();
    motion.position.y = motion.position.y.max(world.bottom_m());
    motion.tuck = approach(motion.tuck, !motion.grounded, dt / TUCK_S);
    *motion = motion.quantized();
}

fn approach(share: f32, rising: bool, step: f32) -> f32 {
    // A smaller step would be rounded away on the wire, and the share would never move.
    let step = step.max(1.0 / 255.0);
    (share + if rising { step } else { -step }).clamp(0.0, 1.0)
}

/// One body during one tick.
struct Stride<'a> {
    motion: &'a mut BodyMotion,
    command: MoveCommand,
    character: &'a Character,
    movement: &'a Movement,
    obstacles: &'a Obstacles<'a>,
    step_m: f32,
    /// The share of its speed that the weapon in hand leaves it.
    pace: f32,
    dt: f32,
}

impl Stride<'_> {
    fn take(&mut self) {
        // A body may have been spawned with its uphill edge in a ramp, or rounded into the block under it.
        if let Some(faces) = &self.obstacles.faces {
            self.motion.position += faces.way_out(&self.hull());
        } else if let Some(top) = self.obstacles.top(&self.hull()) {
            self.motion.position.y = top + SKIN_M;
        }
        self.choose_action();
        self.change_stance();
        match self.motion.action {
            BodyAction::Slide => self.slide(),
            BodyAction::Mantle => self.mantle(),
            BodyAction::None | BodyAction::Sprint => {
                self.steer();
                self.travel(self.command.jump());
            }
        }
    }

    fn hull(&self) -> Slab {
        hull(self.motion, self.character)
    }

    /// A body gets up only where it has room to.
    fn change_stance(&mut self) {
        let (motion, movement, ms) = (&mut *self.motion, self.movement, self.dt * 1000.0);
        motion.sprint = approach(motion.sprint, motion.action == BodyAction::Sprint, ms / movement.sprint.time_ms);
        let fits = |changed: BodyMotion| self.obstacles.is_free(&hull(&changed, self.character));
        let slide = approach(motion.slide, motion.action == BodyAction::Slide, ms / movement.slide.time_ms);
        if slide >= motion.slide || fits(BodyMotion { slide, ..*motion }.quantized()) {
            motion.slide = slide;
        }
        let crouch = approach(motion.crouch, self.command.crouch(), ms / movement.crouch_ms);
        if crouch >= motion.crouch || fits(BodyMotion { crouch, ..*motion }.quantized()) {
            motion.crouch = crouch;
        }
    }

    /// Where the stick points in the world, at most 1 long.
    fn wish(&self) -> Vec3 {
        let walk = self.command.walk();
        let (sin, cos) = libm::sincosf(self.motion.look.yaw.to_radians());
        Vec3::new(walk.x * cos + walk.y * sin, 0.0, walk.x * sin - walk.y * cos)
    }

    fn steer(&mut self) {
        if !self.motion.grounded && self.command.walk() == Vec2::ZERO {
            return;
        }
        let (wish, movement, motion) = (self.wish(), self.movement, &mut *self.motion);
        let upright = (movement.run_mps * (1.0 + (movement.sprint.speed - 1.0) * motion.sprint)).min(TERMINAL_MPS);
        let top_speed = (upright + (movement.crouch_mps - upright) * motion.crouch) * self.pace;
        let acceleration = if motion.grounded { movement.acceleration_mps2 } else { movement.air_acceleration_mps2 };
        let level = motion.velocity.with_y(0.0).move_towards(wish * top_speed, acceleration * self.dt);
        motion.velocity = level.with_y(motion.velocity.y);
    }

    fn travel(&mut self, jump: bool) {
        if let Some(faces) = &self.obstacles.faces {
            let glide = faces.walk(&self.hull(), self.motion.velocity, self.dt, self.motion.grounded);
            (self.motion.position, self.motion.velocity) = (self.motion.position + glide.moved, glide.velocity);
            return self.rise_or_fall(jump);
        }
        let relief = self.obstacles.relief(self.motion.velocity.xz().abs().max_element() * self.dt);
        self.walk(relief);
        if self.motion.grounded && relief > 0.0 {
            // Otherwise a body would hop down a ramp.
            let drop = self.obstacles.room(&self.hull(), 1, -relief);
            self.motion.position.y += if drop > -relief { drop } else { 0.0 };
        }
        self.rise_or_fall(jump);
    }

    /// Moves along X and then Z, so that a body slides along walls, and climbs a ramp or a ledge no higher than a step.
    fn walk(&mut self, relief: f32) {
        let climb = if self.motion.grounded { self.step_m.max(relief) } else { relief };
        let at = |position: Vec3, motion: &BodyMotion| hull(&BodyMotion { position, ..*motion }, self.character);
        let (motion, obstacles) = (&mut *self.motion, self.obstacles);
        for axis in [0, 2] {
            let wanted = motion.velocity[axis] * self.dt;
            let here = hull(motion, self.character);
            let allowed = obstacles.room(&here, axis, wanted);
            if allowed != wanted && climb > 0.0 {
                let lift = obstacles.room(&here, 1, climb);
                let lifted = motion.position + Vec3::Y * lift;
                if obstacles.room(&at(lifted, motion), axis, wanted) == wanted {
                    motion.position = lifted + Vec3::AXES[axis] * wanted;
                    motion.position.y += obstacles.room(&hull(motion, self.character), 1, -lift);
                    continue;
                }
            }
            motion.position[axis] += allowed;
            if allowed != wanted {
                motion.velocity[axis] = 0.0;
            }
        }
    }

    fn rise_or_fall(&mut self, jump: bool) {
        let here = self.hull();
        let (motion, movement, obstacles) = (&mut *self.motion, self.movement, self.obstacles);
        if jump && motion.grounded {
            motion.velocity.y = (2.0 * movement.gravity_mps2 * movement.jump_m).sqrt();
        }
        // The mean of the two speeds makes a jump as high at any tick rate.
        let after = (motion.velocity.y - movement.gravity_mps2 * self.dt).max(-TERMINAL_MPS);
        let wanted = (motion.velocity.y + after) / 2.0 * self.dt;
        if let Some(faces) = &obstacles.faces {
            let (moved, is_stopped) = faces.rise_or_fall(&here, wanted);
            (motion.position, motion.grounded) = (motion.position + moved, is_stopped && wanted < 0.0);
            motion.velocity.y = if is_stopped { 0.0 } else { after };
            return;
        }
        let allowed = obstacles.room(&here, 1, wanted);
        motion.position.y += allowed;
        motion.grounded = wanted < 0.0 && (allowed != wanted || obstacles.room(&here, 1, -2.0 * SKIN_M) > -SKIN_M);
        motion.velocity.y = if allowed == wanted && !motion.grounded { after } else { 0.0 };
    }
}
