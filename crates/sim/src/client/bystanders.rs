//! What another player's shot can strike on this screen. Such a shot is traced only to be drawn, so nothing is copied.

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use hitlab_rewind::geometry::{Ray, Shape};

use crate::game::body::{BodyState, PlayerId};
use crate::game::hitboxes::{Hitboxes, SLACK_M, is_within};
use crate::game::rules::Rules;
use crate::game::skeleton;
use crate::game::view::{BodyView, Posed};
use crate::game::volley::{ShotScene, Touch, first_touch};
use crate::time::Instant;

pub struct Bystanders<'a> {
    pub rules: &'a Arc<Rules>,
    pub bodies: &'a [BodyView],
    pub doors: &'a [Shape],
    /// The viewer, and the time that they are drawn at.
    pub me: (&'a BodyState, Instant),
    pub shooter: PlayerId,
    pub time: Instant,
}

impl Bystanders<'_> {
    fn can_be_struck(&self, body: &BodyState) -> bool {
        body.alive && body.key.player != self.shooter
    }
}

impl ShotScene for Bystanders<'_> {
    fn cast(&self, ray: &Ray, radius_m: f32) -> Option<Touch> {
        let ((me, now), rules) = (self.me, self.rules);
        // Seen from above, the hips are where the feet are, and that spares most bodies a closer look.
        let (origin, aside) = (Vec3::from(ray.origin()).xz(), Vec3::from(ray.direction()).xz().perp());
        let widest = (rules.reach_m[0].max(rules.reach_m[1]) + radius_m + SLACK_M) * aside.length();
        let is_beside = |body: &BodyState| (body.motion.position.xz() - origin).dot(aside).abs() > widest;
        let hips = || skeleton::hips(rules.character(me.key.player), &me.motion);
        let is_near = self.can_be_struck(me)
            && !is_beside(me)
            && is_within(ray, hips(), rules.reach_m[me.key.player.seat()] + radius_m);
        let own = is_near.then(|| Hitboxes::at(rules, me, now));
        let others = self.bodies.iter().filter(|body| {
            !(is_beside(&body.state) && body.shapes.are_between_ticks()) && self.can_be_struck(&body.state)
        });
        let bodies = others.map(|body| (body.state.key, &body.shapes)).chain(own.iter().map(|own| (me.key, own)));
        first_touch(bodies, self.doors, ray, radius_m)
    }

    /// It leaves no record and does no damage.
    fn bodies(&self) -> Vec<Posed> {
        Vec::new()
    }

    fn time(&self) -> Instant {
        self.time
    }
}
