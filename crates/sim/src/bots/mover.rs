//! A moving target.

use glam::{Vec2, Vec3};

use super::Pilot;
use crate::game::angles::Angles;
use crate::game::body::BodyAction;
use crate::game::input::Input;
use crate::game::random::{Random, Seed};
use crate::game::view::View;
use crate::time::{Instant, Span};

const SPIN_DEG_PER_S: f32 = 720.0;

/// What a mover does besides strafing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Antic {
    None,
    Jump,
    Crouch,
    Spin,
    /// Faces the way it runs, sprints, and slides to each end of its lane.
    Slide,
}

/// Runs left and right of its spawn at full speed, and turns back at random times or at the end of its lane.
#[derive(Clone, Debug)]
pub struct Mover {
    antic: Antic,
    half_lane_m: f32,
    path: Random,
    antics: Random,
    /// −1 or 1.
    heading: f32,
    turn_at: Instant,
    acting: bool,
    switch_at: Instant,
    last_frame: Option<Instant>,
}

impl Mover {
    pub fn new(antic: Antic, seed: Seed) -> Self {
        let mut path = seed.named("path").stream();
        Self {
            antic,
            half_lane_m: 3.0,
            heading: path.sign(),
            path,
            antics: seed.named("antics").stream(),
            turn_at: Instant::ZERO,
            acting: false,
            switch_at: Instant::ZERO,
            last_frame: None,
        }
    }

    pub fn within(self, half_lane_m: f32) -> Self {
        Self { half_lane_m, ..self }
    }

    /// The direction to run in, in the world.
    pub fn strafe(&mut self, view: &View) -> Vec3 {
        self.pace_lane(view, true)
    }

    fn pace_lane(&mut self, view: &View, turns_early: bool) -> Vec3 {
        let Some(me) = &view.me else { return Vec3::ZERO };
        let spawn = view.rules.spawn(me.body.key.player);
        let (sin, cos) = libm::sincosf(spawn.yaw_deg.to_radians());
        let (right, away) =
            (Vec3::new(cos, 0.0, sin), (me.body.motion.position - Vec3::from(spawn.position)).with_y(0.0));
        if turns_early && view.time >= self.turn_at || away.dot(right) * self.heading > self.half_lane_m {
            self.heading = -self.heading;
            self.turn_at = view.time + Span::from_secs(self.path.between(0.4, 1.4));
        }
        // Steers back onto the lane after a person, or a spin, has led it off.
        (right * self.heading - away.reject_from_normalized(right).clamp_length_max(2.0)).normalize_or_zero()
    }

    /// A slide is held for a random time, or to the end of the lane, so that it is seen to begin, last and end.
    fn slide(&mut self, view: &View, elapsed: Span) -> Input {
        let Some(motion) = view.me.as_ref().map(|me| me.body.motion) else { return Input::default() };
        let run = self.pace_lane(view, false);
        if motion.action == BodyAction::Sprint && motion.sprint >= 1.0 && view.time >= self.switch_at {
            self.switch_at = view.time + Span::from_secs(self.antics.between(0.4, 0.9));
        }
        if motion.velocity.dot(run) <= 0.0 {
            self.switch_at = view.time;
        }
        // Turning about within one tick would throw its outstretched legs over a meter.
        let most_deg = SPIN_DEG_PER_S * elapsed.secs_f32();
        let look = Angles::new(view.camera.aim.turn_to(Angles::of(run)).yaw.clamp(-most_deg, most_deg), 0.0);
        Input {
            walk: walk_toward(run, view.camera.aim.yaw + look.yaw),
            look,
            sprint: true,
            crouch: view.time < self.switch_at,
            ..Input::default()
        }
    }
}

impl Pilot for Mover {
    fn input(&mut self, view: &View) -> Input {
        let elapsed = self.last_frame.replace(view.time).map_or(Span::ZERO, |last| view.time - last);
        if self.antic == Antic::Slide {
            return self.slide(view, elapsed);
        }
        if view.time >= self.switch_at {
            self.acting = !self.acting;
            self.switch_at = view.time + Span::from_secs(self.antics.between(0.2, 0.7));
        }
        let look = Angles::new(if self.antic == Antic::Spin { SPIN_DEG_PER_S * elapsed.secs_f32() } else { 0.0 }, 0.0);
        Input {
            walk: walk_toward(self.strafe(view), view.camera.aim.yaw + look.yaw),
            look,
            jump: self.acting && self.antic == Antic::Jump,
            crouch: self.acting && self.antic == Antic::Crouch,
            ..Input::default()
        }
    }
}

/// The stick that moves someone who faces `yaw_deg` along `direction`.
pub fn walk_toward(direction: Vec3, yaw_deg: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(yaw_deg.to_radians());
    Vec2::new(direction.x * cos + direction.z * sin, direction.x * sin - direction.z * cos)
}
