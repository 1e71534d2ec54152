//! Sprint, slide and mantle: when each begins and ends, and how the last two move a body.

use glam::{Vec3, Vec3Swizzles};

use super::collision_box::SKIN_M;
use super::{Stride, TERMINAL_MPS};
use crate::game::body::BodyAction;

/// Sprinting and mantling need the stick at least this far forward.
const FORWARD: f32 = 0.5;
/// How far ahead of the collision box a ledge can be grabbed.
const GRAB_M: f32 = 0.2;

impl Stride<'_> {
    pub(super) fn choose_action(&mut self) {
        let (command, motion) = (self.command, &*self.motion);
        let goes_on = match motion.action {
            BodyAction::Mantle => true,
            BodyAction::Slide => {
                command.crouch() && !command.jump() && self.speed() > self.movement.crouch_mps * self.pace
            }
            BodyAction::None | BodyAction::Sprint => false,
        };
        if goes_on {
            return;
        }
        self.motion.action = if let Some(onto) = self.ledge_to_grab() {
            (self.motion.velocity, self.motion.grounded) = (onto * self.movement.mantle.speed_mps, false);
            BodyAction::Mantle
        } else if self.begins_slide() {
            let movement = self.movement;
            let speed = movement.run_mps * movement.sprint.speed * movement.slide.boost * self.pace;
            self.motion.velocity = self.motion.velocity.with_y(0.0).normalize_or_zero() * speed.min(TERMINAL_MPS);
            BodyAction::Slide
        } else if self.sprints() {
            BodyAction::Sprint
        } else {
            BodyAction::None
        };
    }

    fn speed(&self) -> f32 {
        self.motion.velocity.xz().length()
    }

    /// A sprint lasts through a jump, with crouch held too, so that one can land in a slide.
    fn sprints(&self) -> bool {
        let (command, motion) = (self.command, &*self.motion);
        let able = if motion.grounded {
            !command.crouch() && motion.crouch < 0.5
        } else {
            motion.action == BodyAction::Sprint
        };
        command.sprint() && able && !command.ads() && command.walk().y > FORWARD && self.movement.sprint.speed > 1.0
    }

    /// Asking for a full sprint keeps slides from being chained for their boost.
    fn begins_slide(&self) -> bool {
        let motion = &*self.motion;
        let at_full_sprint = motion.action == BodyAction::Sprint && motion.sprint >= 1.0 && motion.slide <= 0.0;
        let asked = self.command.crouch() && !self.command.jump() && self.movement.slide.boost > 0.0;
        at_full_sprint && asked && motion.grounded && self.speed() > self.movement.run_mps * self.pace
    }

    /// Friction slows a slide, the stick only bends it, and height is traded for speed.
    pub(super) fn slide(&mut self) {
        let (slide, dt) = (&self.movement.slide, self.dt);
        let (height, was_grounded) = (self.motion.position.y, self.motion.grounded);
        if was_grounded {
            let heading = (self.motion.velocity + self.wish() * slide.steering_mps2 * dt).normalize_or_zero();
            self.motion.velocity = heading * (self.speed() - slide.friction_mps2 * dt).max(0.0);
        }
        self.travel(false);
        if was_grounded && self.motion.grounded {
            let gained = 2.0 * self.movement.gravity_mps2 * (height - self.motion.position.y);
            let speed = (self.motion.velocity.length_squared() + gained).max(0.0).sqrt();
            self.motion.velocity = self.motion.velocity.normalize_or_zero() * speed.min(TERMINAL_MPS);
        }
    }

    /// The way onto a ledge that the player asks to climb, and that neither a step nor this jump would clear.
    fn ledge_to_grab(&self) -> Option<Vec3> {
        if !self.command.jump() || self.command.walk().y <= FORWARD {
            return None;
        }
        let rising = self.motion.velocity.y.max(0.0);
        let cleared = self.step_m.max(rising * rising / (2.0 * self.movement.gravity_mps2)).max(GRAB_M);
        let wish = self.wish().normalize_or_zero();
        let is_ledge = |onto: &Vec3| self.ledge(*onto).is_some_and(|height| height > cleared + SKIN_M);
        if self.obstacles.faces.is_some() {
            return Some(wish).filter(is_ledge);
        }
        let faced = [0, 2].into_iter().filter(|axis| wish[*axis].abs() > FORWARD);
        faced.map(|axis| Vec3::AXES[axis] * wish[axis].signum()).find(is_ledge)
    }

    /// How far above the feet the ledge toward `onto` is, if it is in reach and there is room on it.
    fn ledge(&self, onto: Vec3) -> Option<f32> {
        let here = self.hull();
        let ahead = here.moved(onto * GRAB_M);
        let height = self.obstacles.top(&ahead)? + SKIN_M - here.min.y;
        let fits = height <= self.movement.mantle.reach_m + 2.0 * SKIN_M
            && self.obstacles.room(&here, 1, height) == height
            && self.obstacles.is_free(&ahead.moved(Vec3::Y * height))
            && self.obstacles.faces.as_ref().is_none_or(|faces| faces.stands(&ahead.moved(Vec3::Y * height)));
        fits.then_some(height)
    }

    /// Rises along the wall, and then moves on until the legs are down. The velocity remembers the way.
    pub(super) fn mantle(&mut self) {
        let speed = self.movement.mantle.speed_mps;
        let onto = self.motion.velocity.with_y(0.0).normalize_or_zero();
        if let Some(height) = self.ledge(onto).filter(|_| !self.motion.grounded) {
            self.motion.position.y += height.min(speed * self.dt);
            if let Some(faces) = &self.obstacles.faces {
                self.motion.position += faces.room(&self.hull(), onto * speed * self.dt);
            } else {
                let axis = onto.abs().max_position();
                self.motion.position[axis] += self.obstacles.room(&self.hull(), axis, onto[axis] * speed * self.dt);
            }
            self.motion.velocity = (onto + Vec3::Y) * speed;
            return;
        }
        self.motion.velocity.y = 0.0;
        self.travel(false);
        if !self.motion.grounded || self.motion.tuck <= 0.0 {
            self.motion.action = BodyAction::None;
        }
    }
}
