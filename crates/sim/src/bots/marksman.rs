//! A perfect shooter: in every frame its crosshair is exactly where it means it to be.

use std::f32::consts::TAU;

use glam::Vec3;
use hitlab_rewind::geometry::Ray;

use super::{Pilot, TriggerFinger};
use crate::assets::zone::Zone;
use crate::game::angles::Angles;
use crate::game::gun::Flight;
use crate::game::input::Input;
use crate::game::random::{Random, Seed};
use crate::game::sight;
use crate::game::view::{BodyView, View};
use crate::game::volley::STEP;
use crate::time::{Instant, Span};

/// An edge shot lands within this of the outline, inside or outside.
const EDGE_BAND_M: f32 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AimPoint {
    /// The middle of the head.
    Center,
    /// The middle of a zone's first shape.
    Zone(Zone),
    /// A random point near the body's outline.
    Edge,
    /// The middle of the first shape that is in sight. With none, it holds fire.
    Exposed,
}

#[derive(Clone, Debug)]
pub struct Marksman {
    mark: AimPoint,
    random: Random,
    finger: TriggerFinger,
    from: Instant,
    budget: u64,
    pause: Span,
}

impl Marksman {
    /// It fires as fast as its weapon allows, for ever.
    pub fn new(mark: AimPoint, seed: Seed) -> Self {
        let random = seed.named("marks").stream();
        Self {
            mark,
            random,
            finger: TriggerFinger::default(),
            from: Instant::ZERO,
            budget: u64::MAX,
            pause: Span::ZERO,
        }
    }

    /// Holds fire until then.
    pub fn starting(self, from: Instant) -> Self {
        Self { from, ..self }
    }

    /// Stops after this many shots, or at the end of the burst that holds the last.
    pub fn limited_to(self, budget: u64) -> Self {
        Self { budget, ..self }
    }

    /// Lets go of the trigger for this long after each shot.
    pub fn tapping(self, pause: Span) -> Self {
        Self { pause, ..self }
    }

    fn point(&mut self, view: &View, body: &BodyView) -> Option<Vec3> {
        match self.mark {
            AimPoint::Center => Some(view.aim_point(body, Zone::Head)),
            AimPoint::Zone(zone) => Some(view.aim_point(body, zone)),
            AimPoint::Edge => Some(self.near_outline(view.camera.eye, body)),
            AimPoint::Exposed => {
                body.shapes.iter().map(|shape| Vec3::from(shape.center())).find(|point| view.can_see(*point))
            }
        }
    }

    /// Goes from inside a random shape in a random direction on screen, and halves its way to the outline.
    fn near_outline(&mut self, eye: Vec3, body: &BodyView) -> Vec3 {
        let start = Vec3::from(body.shapes[self.random.below(body.shapes.len())].center());
        let ((right, up), (sin, cos)) = (sight::across(start - eye), libm::sincosf(TAU * self.random.unit()));
        let outward = right * cos + up * sin;
        let is_on_body = |offset: f32| {
            let ray = Ray::new(eye.into(), (start + outward * offset - eye).into(), f32::MAX);
            ray.is_ok_and(|ray| body.shapes.iter().any(|shape| shape.cast_ray(&ray).is_some()))
        };
        let (mut inside, mut outside) = (0.0, 4.0);
        for _ in 0..13 {
            let middle = (inside + outside) / 2.0;
            *(if is_on_body(middle) { &mut inside } else { &mut outside }) = middle;
        }
        start + outward * (inside + self.random.between(-EDGE_BAND_M, EDGE_BAND_M))
    }
}

impl Pilot for Marksman {
    fn input(&mut self, view: &View) -> Input {
        let aim = view
            .targets()
            .next()
            .and_then(|body| Some(lead(view, self.point(view, body)?, body.state.motion.velocity)));
        let pulled = self.finger.pull(view, aim.is_some() && view.time >= self.from);
        let rested = self.finger.last_shot.is_none_or(|last| view.time - last >= self.pause);
        Input {
            look: aim.map_or(Angles::ZERO, |aim| view.camera.aim.turn_to(aim)),
            fire: pulled && rested && self.finger.shots < self.budget,
            ..Input::default()
        }
    }
}

/// Where to aim so that the weapon in hand meets `point`, if that keeps its `velocity`.
pub fn lead(view: &View, point: Vec3, velocity: Vec3) -> Angles {
    const LONGEST_FLIGHT_STEPS: u32 = 512;
    let (eye, weapon) = (view.camera.eye, view.weapon());
    let mut aimed_at = point;
    for _ in 0..2 {
        let Some(mut flight) = Flight::launch(weapon, eye, (aimed_at - eye).normalize_or_zero()) else { break };
        for step in 0..LONGEST_FLIGHT_STEPS {
            let (before, target) = (flight.position, point + velocity * STEP.secs_f32() * step as f32);
            flight.step(weapon, STEP.secs_f32());
            let [near, far, range] = [before, flight.position, target].map(|point| point.distance(eye));
            if far >= range {
                aimed_at += target - before.lerp(flight.position, ((range - near) / (far - near).max(1e-6)).max(0.0));
                break;
            }
        }
    }
    Angles::of(aimed_at - eye)
}
