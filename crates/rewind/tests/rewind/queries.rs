//! Every query and option under every strategy, against a search through all shapes, in crowds that change at random.

use glam::{Quat, Vec3};
use hitlab_rewind::geometry::{Bounds, Ray, Shape};
use hitlab_rewind::{Animation, Body, BodyId, Capacity, History, Hit, Moment, Part, Strategy};

use super::dice::{Dice, FAR};
use super::oracles::{agrees, by_parry, by_search};

const KEPT: u32 = 24;

/// The state is the pose itself.
struct Puppet;

impl Animation for Puppet {
    type State = Vec<Part>;

    fn pose(&self, state: &Vec<Part>, parts: &mut Vec<Part>) {
        parts.extend(state);
    }

    fn bounds(&self, state: &Vec<Part>) -> Bounds {
        Bounds::around(state.iter().map(|part| part.shape))
    }
}

struct Actor {
    id: BodyId,
    position: Vec3,
    velocity: Vec3,
    turn: Quat,
    spin: Quat,
    parts: Vec<Part>,
}

/// Every tick as it was handed over, and the static world.
struct Script {
    ticks: Vec<(u32, Vec<Body<Vec<Part>>>)>,
    world: Vec<Part>,
}

impl Actor {
    fn new(dice: &mut Dice, id: u64, position: Vec3) -> Self {
        let count = if dice.chance(0.03) { 70 } else { 1 + dice.below(18) as u32 };
        let mut part = |id| {
            let center = dice.within(0.7);
            Part::new(id, dice.shape(center), dice.below(5) as u32)
        };
        let parts = (0..count).map(&mut part).collect();
        Self {
            id: BodyId(id),
            position,
            velocity: dice.within(0.15),
            turn: Quat::IDENTITY,
            spin: dice.rotation(0.5),
            parts,
        }
    }

    /// Moves on a tick, now and then with a teleport or a change of parts.
    fn step(&mut self, dice: &mut Dice) -> Body<Vec<Part>> {
        let teleported = dice.chance(0.02);
        self.position += if teleported { dice.within(10.0) } else { self.velocity };
        self.velocity = self.spin * self.velocity;
        self.turn = (self.spin * self.turn).normalize();
        let changed = dice.below(self.parts.len());
        match dice.below(30) {
            0 => self.parts[changed].shape = dice.shape(Vec3::ZERO),
            1 => self.parts.swap(0, changed),
            _ => {}
        }
        let hidden = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.2, 0.2, 1.0][dice.below(10)];
        let placed =
            |part: &Part| Part::new(part.id, part.shape.transformed(self.turn.into(), self.position.into()), part.zone);
        let parts = self.parts.iter().filter(|_| !dice.chance(hidden)).map(placed).collect();
        Body::new(self.id, parts).on_layers([1, 1, 1, 1, 2, 2, 3, 0][dice.below(8)]).teleported(teleported)
    }
}

impl Script {
    fn new(dice: &mut Dice, place: Vec3, crowd: usize) -> Self {
        let reach = 2.0 * (crowd as f32).cbrt();
        let mut ids = 0..;
        let mut newcomer = |dice: &mut Dice| {
            let position = place + dice.within(reach);
            Actor::new(dice, ids.next().unwrap() * 7919 % 10007, position)
        };
        let mut actors: Vec<Actor> = (0..crowd).map(|_| newcomer(dice)).collect();
        let (mut tick, mut ticks) = (dice.below(1000) as u32, Vec::new());
        let restless = dice.chance(0.7);
        for _ in 0..45 {
            tick += if restless && dice.chance(0.1) { 3 } else { 1 };
            if restless && dice.chance(0.3) {
                actors.swap_remove(dice.below(crowd));
                actors.push(newcomer(dice));
            }
            let mut bodies: Vec<_> = actors.iter_mut().map(|actor| actor.step(dice)).collect();
            bodies.retain(|_| !(restless && dice.chance(0.02)));
            ticks.push((tick, bodies));
        }
        let mut wall = |id| {
            let center = place + dice.within(reach);
            Part::new(id, dice.shape(center), 9)
        };
        Self { ticks, world: (0..crowd as u32).map(&mut wall).collect() }
    }

    fn histories(&self) -> Vec<History<Puppet>> {
        let new = |strategy| History::new(Puppet, strategy, Capacity::ticks(KEPT));
        let mut all: Vec<_> = Strategy::ALL.iter().copied().map(new).collect();
        all.push(new(Strategy::StoredPoses).with_baseline_instructions());
        for history in &mut all {
            history.set_world(self.world.iter().copied()).unwrap();
            for (tick, bodies) in &self.ticks {
                history.record(*tick, bodies.iter().cloned()).unwrap();
            }
        }
        all
    }

    /// Neighbors or far apart, at either end, between or beyond.
    fn moment(&self, dice: &mut Dice) -> Moment {
        let newest = self.ticks.last().unwrap().0;
        let kept: Vec<u32> = self.ticks.iter().map(|(tick, _)| *tick).filter(|tick| newest - tick < KEPT).collect();
        let from = dice.below(kept.len());
        let to = if dice.chance(0.4) { (from + 1).min(kept.len() - 1) } else { from + dice.below(kept.len() - from) };
        let alpha = [0.0, 1.0, dice.between(1.0, 4.0), dice.unit(), dice.unit(), dice.unit()][dice.below(6)];
        Moment::new(kept[from], kept[to], alpha)
    }

    /// The documented rule, applied to every body in turn. The static world comes last.
    fn at(&self, moment: Moment) -> Vec<Body<Vec<Part>>> {
        let span: Vec<_> = self
            .ticks
            .iter()
            .filter(|(tick, _)| (moment.from..=moment.to).contains(tick))
            .map(|(_, bodies)| bodies)
            .collect();
        let (from, to) = (span[0], span[span.len() - 1]);
        let shape_in = |bodies: &[Body<Vec<Part>>], body, id| {
            Some(bodies.iter().find(|other| other.id == body)?.state.iter().find(|part| part.id == id)?.shape)
        };
        let mut bodies = if moment.alpha < 1.0 { from.clone() } else { to.clone() };
        for body in bodies.iter_mut().filter(|_| moment.from != moment.to) {
            let unbroken =
                span[1..].iter().all(|bodies| bodies.iter().any(|other| other.id == body.id && !other.teleported));
            for part in body.state.iter_mut().filter(|_| unbroken) {
                if let (Some(from), Some(to)) = (shape_in(from, body.id, part.id), shape_in(to, body.id, part.id)) {
                    part.shape = from.blend(&to, moment.alpha);
                }
            }
        }
        bodies.push(Body::new(BodyId::WORLD, self.world.clone()).on_layers(u32::MAX));
        bodies
    }
}

type Found = (BodyId, Part, f32, [f32; 3]);

fn found(hit: &Hit) -> Found {
    (hit.body, Part::new(hit.part, hit.shape, hit.zone), hit.distance, hit.point)
}

struct Options {
    layers: u32,
    ignored: BodyId,
    world: bool,
    one_per_body: bool,
    refused_zone: u32,
}

impl Options {
    fn new(dice: &mut Dice, target: BodyId) -> Self {
        Self {
            layers: [u32::MAX, u32::MAX, 1, 2][dice.below(4)],
            ignored: if dice.chance(0.15) { target } else { BodyId(20_000) },
            world: dice.chance(0.6),
            one_per_body: dice.chance(0.3),
            refused_zone: dice.below(12) as u32,
        }
    }

    fn search(&self, bodies: &[Body<Vec<Part>>], touch: impl Fn(&Shape) -> Option<(f32, [f32; 3])>) -> Vec<Found> {
        let wanted = |body: &&Body<_>| {
            body.layers & self.layers != 0 && body.id != self.ignored && (self.world || body.id != BodyId::WORLD)
        };
        let parts = bodies.iter().filter(wanted).flat_map(|body| body.state.iter().map(|part| (body.id, *part)));
        let touched =
            parts.filter_map(|(body, part)| touch(&part.shape).map(|(distance, point)| (body, part, distance, point)));
        let mut all: Vec<Found> = touched.filter(|found| found.1.zone != self.refused_zone).collect();
        all.sort_by(|a, b| a.2.total_cmp(&b.2));
        let mut seen = std::collections::BTreeSet::new();
        all.retain(|found| !self.one_per_body || found.0 == BodyId::WORLD || seen.insert(found.0));
        all
    }
}

/// One of the parts there are, and a ray that has to do with it.
fn aim(dice: &mut Dice, bodies: &[Body<Vec<Part>>], radius: f32) -> (BodyId, Part, Ray) {
    let posed: Vec<_> = bodies.iter().filter(|body| !body.state.is_empty()).collect();
    let body = posed[dice.below(posed.len())];
    let part = body.state[dice.below(body.state.len())];
    (body.id, part, dice.ray_at(&part.shape, radius))
}

#[test]
fn every_query_under_every_strategy_is_bit_for_bit_a_search_through_all_shapes() {
    let (mut hits, mut total) = (Vec::new(), 0);
    for seed in 0..36 {
        let mut dice = Dice::new(seed);
        let script =
            Script::new(&mut dice, if seed % 3 == 0 { FAR } else { Vec3::ZERO }, [1, 8, 9, 30, 75][seed as usize % 5]);
        let histories = script.histories();
        for round in 0..60 {
            let moment = script.moment(&mut dice);
            let bodies = script.at(moment);
            let radius = if round % 2 == 0 { 0.0 } else { dice.between(0.0, 1.0) };
            let (target, part, ray) = aim(&mut dice, &bodies, radius);
            let options = Options::new(&mut dice, target);
            let center = (Vec3::from(part.shape.center()) + dice.within(1.0)).into();
            let swept = options.search(&bodies, |shape| {
                shape.cast_sphere(&ray, radius).map(|contact| (contact.distance, contact.point))
            });
            let within = options.search(&bodies, |shape| {
                Some((shape.distance_to(center), shape.closest_point(center))).filter(|near| near.0 <= radius)
            });
            total += swept.len().min(1) + within.len().min(1);
            for history in &histories {
                let case = format!("seed {seed}, round {round}, {:?}, {moment:?}", history.strategy());
                let mut rewound = history.at(moment).unwrap().layers(options.layers).ignoring(options.ignored);
                rewound = if options.world { rewound } else { rewound.without_world() };
                rewound = if options.one_per_body { rewound.one_hit_per_body() } else { rewound };
                let rewound = rewound.filter(|hit| hit.zone != options.refused_zone);
                let nearest = if radius == 0.0 {
                    rewound.cast_ray_all(&ray, &mut hits);
                    rewound.cast_ray(&ray)
                } else {
                    rewound.cast_sphere_all(&ray, radius, &mut hits).unwrap();
                    rewound.cast_sphere(&ray, radius).unwrap()
                };
                assert_eq!(hits.iter().map(found).collect::<Vec<_>>(), swept, "{case}");
                assert_eq!(nearest.as_ref(), hits.first(), "{case}");
                rewound.overlap_sphere(center, radius, &mut hits).unwrap();
                assert_eq!(hits.iter().map(found).collect::<Vec<_>>(), within, "{case}");
                let alone = rewound.cast_ray_at(&ray, target, part.id).map(|hit| (hit.distance, hit.normal));
                assert_eq!(
                    alone,
                    part.shape.cast_ray(&ray).map(|contact| (contact.distance, contact.normal)),
                    "{case}"
                );
            }
        }
    }
    assert!(total > 1000, "only {total} queries found anything");
}

#[test]
fn the_rewound_pose_is_the_one_tested_and_lies_within_the_strategys_bounds() {
    let mut parts = Vec::new();
    for seed in 100..112 {
        let mut dice = Dice::new(seed);
        let script = Script::new(&mut dice, Vec3::ZERO, 12);
        let histories = script.histories();
        for moment in [(); 25].map(|()| script.moment(&mut dice)) {
            let bodies = script.at(moment);
            for rewound in histories.iter().map(|history| history.at(moment).unwrap()) {
                assert!(rewound.bodies().chain([BodyId::WORLD]).eq(bodies.iter().map(|body| body.id)), "seed {seed}");
                for body in &bodies {
                    assert!(rewound.pose(body.id, &mut parts));
                    assert_eq!(parts, body.state, "seed {seed}, {moment:?}");
                    if body.id != BodyId::WORLD && !parts.is_empty() {
                        let bounds = rewound.bounds(body.id).unwrap().grown(1e-4);
                        assert!(bounds.contains(&Puppet.bounds(&parts)), "seed {seed}, {moment:?}");
                    }
                }
            }
        }
    }
}

#[test]
fn rewound_casts_agree_with_parry_and_a_search_within_5_mm_at_10_km() {
    for (seed, place, tolerance) in (200..206).flat_map(|seed| [(seed, Vec3::ZERO, 5e-4), (seed, FAR, 5e-3)]) {
        let mut dice = Dice::new(seed);
        let script = Script::new(&mut dice, place, 5);
        let history = script.histories().swap_remove(0);
        for round in 0..40 {
            let moment = script.moment(&mut dice);
            let bodies = script.at(moment);
            let (radius, tolerance) = if round % 4 == 0 { (0.2, 5e-3) } else { (0.0, tolerance) };
            let (_, _, ray) = aim(&mut dice, &bodies, radius);
            let shapes: Vec<Shape> = bodies
                .iter()
                .filter(|body| body.layers != 0)
                .flat_map(|body| &body.state)
                .map(|part| part.shape)
                .collect();
            let ours = history.at(moment).unwrap().cast_sphere(&ray, radius).unwrap().map(|hit| hit.distance);
            for oracle in [by_parry, by_search] {
                agrees(oracle, &shapes, &ray, radius, ours, tolerance)
                    .unwrap_or_else(|why| panic!("seed {seed}, round {round}: {why}"));
            }
        }
    }
}

#[test]
fn queries_in_a_plane_agree_with_parry_and_stay_in_the_plane() {
    let (mut hits, mut total) = (Vec::new(), 0);
    for seed in 300..340 {
        let mut dice = Dice::new(seed);
        let mut point = |reach| dice.within(reach).truncate();
        let mut pose = || {
            let (start, size) = (point(2.0), point(0.5).abs() + 0.05);
            let shapes = [
                Shape::circle(point(2.0).into(), size.x),
                Shape::stadium(start.into(), (start + point(1.0)).into(), size.y),
                Shape::rectangle(point(2.0).into(), size.into(), point(180.0).x),
            ];
            [0, 1, 2].map(|id| Part::new(id, shapes[id as usize], 0))
        };
        let (from, to) = (pose(), pose());
        let mut history = History::of_poses(Capacity::ticks(2));
        history.record_poses(0, [Body::new(BodyId(1), from)]).unwrap();
        history.record_poses(1, [Body::new(BodyId(1), to)]).unwrap();
        let shapes = [0, 1, 2].map(|index| from[index].shape.blend(&to[index].shape, 0.3));
        // A rectangle has no thickness, and the oracles need some to take their tolerance from.
        let solids = shapes.map(|shape| match shape {
            Shape::Box { center, half: [x, y, _], rotation } => Shape::Box { center, half: [x, y, 1.0], rotation },
            round => round,
        });
        let plane = history.at(Moment::new(0, 1, 0.3)).unwrap().plane();
        for _ in 0..30 {
            let (origin, toward) = (point(4.0), point(1.5));
            let ray = Ray::new(origin.extend(0.0).into(), (toward - origin).extend(0.0).into(), 20.0).unwrap();
            let nearest = plane.cast_ray(origin.into(), (toward - origin).into(), 20.0).unwrap();
            for oracle in [by_parry, by_search] {
                agrees(oracle, &solids, &ray, 0.0, nearest.map(|hit| hit.distance), 5e-4)
                    .unwrap_or_else(|why| panic!("seed {seed}: {why}"));
            }
            plane.cast_ray_all(origin.into(), (toward - origin).into(), 20.0, &mut hits).unwrap();
            assert_eq!(hits.len(), solids.iter().filter(|solid| solid.cast_ray(&ray).is_some()).count(), "seed {seed}");
            assert!(hits.iter().all(|hit| hit.point[2] == 0.0 && hit.normal[2] == 0.0), "seed {seed}");
            total += hits.len();
            plane.overlap_circle(toward.into(), 0.5, &mut hits).unwrap();
            let near = solids.iter().filter(|solid| {
                by_search(solid, 0.0, &Ray::new(toward.extend(0.0).into(), [1.0; 3], 0.0).unwrap(), 0.5).is_some()
            });
            assert_eq!(hits.len(), near.count(), "seed {seed}");
        }
    }
    assert!(total > 500, "only {total} hits");
}
