//! Traces one shot's pellets through the world and some set of bodies. The client gives it the bodies that
//! it drew, and the server those that it rewound; everything else is the same code.

use glam::Vec3;
use hitlab_rewind::geometry::{Contact, Ray, Shape};
use smallvec::SmallVec;

use super::body::{BodyKey, PlayerId};
use super::effect::EffectKind;
use super::gun::{self, Flight};
use super::hitboxes::Hitboxes;
use super::rules::Rules;
use super::shot::{Claim, End, Outcome, Path, PelletHit, ShotId};
use super::view::Posed;
use crate::assets::weapon::{Delivery, Weapon};
use crate::time::{Instant, Span};

/// Projectiles advance in steps this long, on both sides.
pub const STEP: Span = Span::from_nanos(7_812_500);
const HITSCAN_REACH_M: f32 = 1000.0;
/// How much of a projectile's way is kept on either side of the moment that decided it.
const KEPT_PATH_M: f32 = 4.0;

/// What moves, at one time, without the shooter.
pub trait ShotScene {
    /// The first thing that a ball of `radius_m` touches. With no radius it is a ray.
    fn cast(&self, ray: &Ray, radius_m: f32) -> Option<Touch>;
    fn bodies(&self) -> Vec<Posed>;
    fn time(&self) -> Instant;
}

#[derive(Clone, Copy, Debug)]
pub struct Touch {
    /// A body and the index of its shape, or `None` for a door.
    pub part: Option<(BodyKey, usize)>,
    pub distance: f32,
    pub normal: Vec3,
}

/// A scene that is searched shape by shape, as a client searches what it drew.
#[derive(Clone, Debug, Default)]
pub struct Drawn {
    pub bodies: Vec<Posed>,
    pub doors: Vec<Shape>,
    pub time: Instant,
}

/// [`ShotScene::cast`], shape by shape. Of two at one distance, the first counts.
#[inline]
pub fn first_touch<'a>(
    bodies: impl Iterator<Item = (BodyKey, &'a Hitboxes)>,
    doors: &[Shape],
    ray: &Ray,
    radius_m: f32,
) -> Option<Touch> {
    let mut first = None;
    bodies
        .filter(|(_, hitboxes)| hitboxes.may_touch(ray, radius_m))
        .for_each(|(key, hitboxes)| touch_nearer(&mut first, Some(key), hitboxes, ray, radius_m));
    touch_nearer(&mut first, None, doors, ray, radius_m);
    first
}

fn touch_nearer(first: &mut Option<Touch>, body: Option<BodyKey>, shapes: &[Shape], ray: &Ray, radius_m: f32) {
    for (index, shape) in shapes.iter().enumerate() {
        if let Some(Contact { distance, normal, .. }) = shape.cast_sphere(ray, radius_m.max(0.0))
            && first.is_none_or(|first| distance < first.distance)
        {
            *first = Some(Touch { part: body.map(|body| (body, index)), distance, normal: normal.into() });
        }
    }
}

impl ShotScene for Drawn {
    fn cast(&self, ray: &Ray, radius_m: f32) -> Option<Touch> {
        first_touch(self.bodies.iter().map(|posed| (posed.key, &posed.shapes)), &self.doors, ray, radius_m)
    }

    fn bodies(&self) -> Vec<Posed> {
        self.bodies.clone()
    }

    fn time(&self) -> Instant {
        self.time
    }
}

/// A shot on its way. Hitscan and melee are over after one step.
#[derive(Clone, Debug)]
pub struct Volley {
    id: ShotId,
    slot: u8,
    pellets: SmallVec<[Pellet; 1]>,
    steps: u32,
    /// How near any pellet has come to a body, or `None` once one hit or they all began to draw away.
    nearest_m: Option<f32>,
    outcome: Outcome,
    /// Another player's shot is traced only to be drawn, and has no outcome.
    is_only_shown: bool,
}

#[derive(Clone, Copy, Debug)]
struct Pellet {
    flight: Flight,
    traveled_m: f32,
    flying: bool,
}

/// Where one straight stretch of a pellet's way ended.
struct Stop {
    path: Path,
    part: Option<(BodyKey, usize)>,
    /// The share of damage that cover has left.
    kept: f32,
}

impl Volley {
    pub fn new(rules: &Rules, id: ShotId, claim: &Claim, spread_deg: f32) -> Self {
        let weapon = rules.weapon(id.player, claim.slot);
        let pellet = |index| {
            let direction = gun::scatter(claim.direction, spread_deg, id.seed(rules.seed), index);
            let straight = Flight { position: claim.origin, velocity: direction };
            Pellet {
                flight: Flight::launch(weapon, claim.origin, direction).unwrap_or(straight),
                traveled_m: 0.0,
                flying: true,
            }
        };
        Self {
            id,
            slot: claim.slot,
            pellets: (0..weapon.damage.pellets).map(pellet).collect(),
            steps: 0,
            nearest_m: Some(f32::INFINITY),
            outcome: Outcome { spread_deg, ..Outcome::default() },
            is_only_shown: false,
        }
    }

    pub fn only_shown(self) -> Self {
        Self { is_only_shown: true, ..self }
    }

    pub fn shooter(&self) -> PlayerId {
        self.id.player
    }

    /// The time from the shot to the next step.
    pub fn flown(&self) -> Span {
        STEP * i64::from(self.steps)
    }

    pub fn is_over(&self) -> bool {
        !self.pellets.iter().any(|pellet| pellet.flying)
    }

    /// Whether the next step is still judged in the shooter's timeline.
    pub fn is_compensated(&self, rules: &Rules) -> bool {
        match rules.weapon(self.id.player, self.slot).delivery {
            Delivery::Projectile { compensation_ms, .. } => self.flown() <= Span::from_ms(compensation_ms),
            Delivery::Hitscan | Delivery::Melee { .. } => true,
        }
    }

    /// The time of the scene in which the shot hit or, so far, came nearest.
    pub fn decided_at(&self) -> Instant {
        self.outcome.time
    }

    pub fn into_outcome(self) -> Outcome {
        self.outcome
    }

    /// Moves every pellet one step through `scene`, and tells `show` what there is to see.
    pub fn step(&mut self, rules: &Rules, scene: &impl ShotScene, mut show: impl FnMut(EffectKind)) {
        let weapon = rules.weapon(self.id.player, self.slot);
        let hits_before = self.outcome.hits.len();
        let mut paths = Vec::new();
        self.steps += 1;
        for index in 0..self.pellets.len() {
            let Some(stop) = self.advance(index, rules, scene) else { continue };
            self.show(weapon, &stop.path, &mut show);
            if self.is_only_shown {
                continue;
            }
            self.strike(&stop, self.pellets[index].traveled_m, rules, scene);
            paths.push(kept_path(weapon, stop.path, self.pellets[index].traveled_m));
        }
        if !self.is_only_shown {
            self.remember(paths, self.outcome.hits.len() > hits_before, scene);
        }
    }

    fn advance(&mut self, index: usize, rules: &Rules, scene: &impl ShotScene) -> Option<Stop> {
        let (weapon, flown) = (rules.weapon(self.id.player, self.slot), self.flown());
        let pellet = self.pellets.get_mut(index).filter(|pellet| pellet.flying)?;
        let Flight { position: from, velocity } = pellet.flight;
        let (direction, radius_m, cover_m, goes_on) = match weapon.delivery {
            Delivery::Hitscan => ((velocity, HITSCAN_REACH_M), 0.0, weapon.penetration.thickness_m, false),
            Delivery::Melee { reach_m, radius_m } => ((velocity, reach_m), radius_m, 0.0, false),
            Delivery::Projectile { lifetime_ms, .. } => {
                pellet.flight.step(weapon, STEP.secs_f32());
                ((pellet.flight.position - from).normalize_and_length(), 0.0, 0.0, flown < Span::from_ms(lifetime_ms))
            }
        };
        let stop = trace(rules, scene, from, direction, radius_m, (cover_m, weapon.penetration.keeps));
        pellet.traveled_m += stop.path.to.distance(from);
        pellet.flying = goes_on && stop.path.end == End::Air;
        Some(stop)
    }

    fn show(&self, weapon: &Weapon, path: &Path, show: &mut impl FnMut(EffectKind)) {
        let (player, Path { from, to, end, normal }) = (self.id.player, *path);
        match weapon.delivery {
            Delivery::Hitscan => show(EffectKind::Tracer { player, from, to }),
            Delivery::Projectile { splash_radius_m, .. } => {
                show(EffectKind::Trail { player, from, to });
                if end != End::Air && splash_radius_m > 0.0 {
                    show(EffectKind::Blast { center: to, radius_m: splash_radius_m });
                }
            }
            Delivery::Melee { .. } => {}
        }
        // A mark would hang in the air once the door had moved on.
        if matches!(end, End::World | End::Body) {
            show(EffectKind::Impact { point: to, normal, flesh: end == End::Body });
        }
    }

    fn strike(&mut self, stop: &Stop, range_m: f32, rules: &Rules, scene: &impl ShotScene) {
        let (weapon, armored) =
            (rules.weapon(self.id.player, self.slot), |body: BodyKey| rules.character(body.player).armored);
        // An edit of the character may have removed the shape since this pose was made.
        let zone_of =
            |body: BodyKey, index: usize| rules.character(body.player).shapes.get(index).map(|shape| shape.zone);
        if let Some((body, Some(zone))) = stop.part.map(|(body, index)| (body, zone_of(body, index))) {
            let damage = gun::damage(weapon, range_m, zone, armored(body), stop.kept);
            self.outcome.hits.push(PelletHit { body, zone, damage });
        }
        if stop.path.end == End::Air
            || !matches!(weapon.delivery, Delivery::Projectile { splash_radius_m: 0.001.., .. })
        {
            return;
        }
        let center = stop.path.to + stop.path.normal * 0.02;
        for posed in scene.bodies().iter().filter(|posed| stop.part.is_none_or(|(body, _)| body != posed.key)) {
            let exposed = posed.shapes.iter().enumerate().filter_map(|(index, shape)| {
                let point = Vec3::from(shape.closest_point(center.into()));
                let (direction, distance) = (point - center).normalize_and_length();
                let damage = gun::splash_damage(weapon, distance, armored(posed.key));
                let shielded = || {
                    matches!(
                        trace(rules, scene, center, (direction, distance), 0.0, (0.0, 1.0)).path.end,
                        End::World | End::Door
                    )
                };
                (damage > 0.0 && !shielded()).then_some(PelletHit {
                    body: posed.key,
                    zone: zone_of(posed.key, index)?,
                    damage,
                })
            });
            self.outcome.hits.extend(exposed.max_by(|a, b| a.damage.total_cmp(&b.damage)));
        }
    }

    /// Keeps the poses and paths of the step that hit first, or else of the one that came nearest.
    fn remember(&mut self, paths: Vec<Path>, hit: bool, scene: &impl ShotScene) {
        let first_hit = hit && self.outcome.paths.iter().all(|path| path.end != End::Body);
        if self.nearest_m.is_none() && !first_hit {
            return;
        }
        let bodies = scene.bodies();
        let gaps = bodies
            .iter()
            .filter_map(|posed| posed.shapes.first())
            .flat_map(|shape| paths.iter().filter_map(|path| path.ray(0.0)).map(|ray| shape.gap_to_ray(&ray)));
        let gap_m = if self.is_over() && self.steps == 1 { 0.0 } else { gaps.fold(f32::MAX, f32::min) };
        let nearer = self.nearest_m.is_some_and(|nearest| gap_m < nearest);
        self.nearest_m = (nearer && !hit).then_some(gap_m);
        if nearer || first_hit {
            (self.outcome.paths, self.outcome.bodies, self.outcome.time) = (paths, bodies, scene.time());
        }
    }
}

fn kept_path(weapon: &Weapon, path: Path, traveled_m: f32) -> Path {
    if !matches!(weapon.delivery, Delivery::Projectile { .. }) {
        return path;
    }
    let (direction, length) = (path.to - path.from).normalize_and_length();
    Path { from: path.from - direction * (traveled_m - length).clamp(0.0, KEPT_PATH_M), ..path }
}

/// Follows a line until a body, a door or more cover than it can pass stops it.
fn trace(
    rules: &Rules,
    scene: &impl ShotScene,
    from: Vec3,
    (direction, length): (Vec3, f32),
    radius_m: f32,
    (cover_m, keeps): (f32, f32),
) -> Stop {
    let touch = Ray::new(from.into(), direction.into(), length).ok().and_then(|ray| scene.cast(&ray, radius_m));
    let stop = |distance: f32, end, normal, part, kept| Stop {
        path: Path { from, to: from + direction * distance, end, normal },
        part,
        kept,
    };

    let reach = touch.map_or(length, |touch| touch.distance);
    let mut crossings = rules.world.list_crossings(from, direction, reach);
    crossings.sort_by(|a, b| a.enters.total_cmp(&b.enters));
    let (mut cover_left_m, mut kept) = (cover_m, 1.0);
    for crossing in &crossings {
        cover_left_m -= crossing.leaves - crossing.enters;
        if cover_left_m < 0.0 {
            return stop(crossing.enters, End::World, crossing.normal, None, kept);
        }
        kept *= keeps;
    }
    match touch {
        Some(Touch { part, distance, normal }) => {
            stop(distance, if part.is_some() { End::Body } else { End::Door }, normal, part, kept)
        }
        None => stop(length, End::Air, Vec3::ZERO, None, kept),
    }
}
