//! Throwing at an enemy who is out of sight, and getting away from a frag.

use glam::Vec3;

use super::intent::allies;
use crate::game::angles::Angles;
use crate::game::matches::{Grenade, MatchView, Thing, Toss, Tumble};
use crate::game::view::View;
use crate::time::Span;

const PITCHES_DEG: [f32; 4] = [0.0, 15.0, 30.0, 50.0];

#[derive(Clone, Copy, Debug)]
pub struct Throw {
    pub grenade: Grenade,
    pub aim: Angles,
}

/// A throw that would reach someone at `feet`, and spare the thrower's own side.
pub fn plan(view: &View, seen: &MatchView, feet: Vec3) -> Option<Throw> {
    let (carried, shop, world) = (seen.standing()?.inventory.grenades, &view.rules.armory.shop, &view.rules.world);
    let (eye, enemy) = (view.camera.eye, feet + Vec3::Y);
    // A bot stops to throw.
    let mut standing = view.me.as_ref()?.body;
    standing.motion.velocity = Vec3::ZERO;
    let throws = Grenade::ALL.into_iter().filter(|grenade| carried[*grenade as usize] > 0).flat_map(|grenade| {
        PITCHES_DEG.map(|pitch| Throw { grenade, aim: Angles::new(Angles::of(enemy - eye).yaw, pitch) })
    });
    let misses = throws.filter_map(|throw| {
        let rule = throw.grenade.rule(shop);
        let toss = Toss::of_grenade(view.time, &standing, throw.aim, &view.rules);
        let end = Tumble::new(toss).follow(view.time + Span::from_secs(rule.fuse_s), &view.rules);
        let reaches = |point: Vec3| end.distance(point) < rule.radius_m && world.is_clear(end, point, &view.doors);
        let mut own_side = allies(view).map(|ally| ally.state.motion.position + Vec3::Y).chain([eye]);
        let works = throw.grenade == Grenade::Sensor || reaches(enemy) && !own_side.any(reaches);
        let miss = end.distance(enemy) / rule.radius_m;
        (works && miss < 0.6).then_some((miss, throw))
    });
    misses.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, throw)| throw)
}

/// The way out of the reach of a frag that it can see.
pub fn escape(view: &View, seen: &MatchView) -> Option<Vec3> {
    let radius_m = view.rules.armory.shop.grenades.frag.radius_m;
    let frag = seen.props.iter().find(|lying| {
        let is_live = matches!(lying.prop.thing, Thing::Grenade { kind: Grenade::Frag, goes_off_at }
            if (0.0..1.0).contains(&(goes_off_at - view.time).secs()));
        is_live && lying.position.distance(view.camera.eye) < radius_m && view.can_see(lying.position)
    })?;
    Some((view.camera.eye - frag.position).with_y(0.0).normalize_or(Vec3::X))
}
