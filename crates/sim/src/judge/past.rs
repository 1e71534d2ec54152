//! The server's memory: the states that it sent, and the `rewind` history of their poses.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;
use hitlab_rewind::geometry::{Bounds, Ray, Shape};
use hitlab_rewind::{Animation, Body, BodyId, Capacity, History, Moment, Part, Rewound, Strategy};

use crate::assets::netcode::Storage;
use crate::game::body::{Blend, BodyKey, BodyMotion, PlayerId, WorldState};
use crate::game::hitboxes::{Hitboxes, shown_between};
use crate::game::posed_tick::PosedTick;
use crate::game::rules::Rules;
use crate::game::shot::WIDEST_PAIR;
use crate::game::skeleton;
use crate::game::view::Posed;
use crate::game::volley::{ShotScene, Touch};
use crate::game::world::door_at;
use crate::time::{Instant, Span, Tick};

/// Door ids lie above every player's.
const FIRST_DOOR: u64 = 1 << 48;

/// Poses players and doors for the history.
pub struct Rig {
    rules: Arc<Rules>,
}

#[derive(Clone, Copy, Debug)]
pub enum RewoundState {
    Player(PlayerId, BodyMotion, Instant),
    Door(usize, Instant),
}

impl Rig {
    pub fn new(rules: Arc<Rules>) -> Self {
        Self { rules }
    }

    fn door(&self, index: usize, time: Instant) -> Shape {
        door_at(&self.rules.map.doors[index], time).shape()
    }
}

impl Animation for Rig {
    type State = RewoundState;

    fn pose(&self, figure: &RewoundState, parts: &mut Vec<Part>) {
        match *figure {
            RewoundState::Player(player, motion, time) => {
                let mut id = 0;
                skeleton::pose_each(self.rules.character(player), &motion, time, |hitbox, shape| {
                    parts.push(Part::new(id, shape, hitbox.zone as u32));
                    id += 1;
                });
            }
            RewoundState::Door(index, time) => parts.push(Part::new(0, self.door(index, time), 0)),
        }
    }

    fn bounds(&self, figure: &RewoundState) -> Bounds {
        match *figure {
            RewoundState::Player(player, motion, _) => {
                let (hips, reach) = (
                    skeleton::hips(self.rules.character(player), &motion),
                    Vec3::splat(self.rules.reach_m[player.seat()]),
                );
                Bounds::new((hips - reach).into(), (hips + reach).into())
            }
            RewoundState::Door(index, time) => self.door(index, time).bounds(),
        }
    }
}

pub struct Past {
    states: VecDeque<Arc<PosedTick>>,
    history: History<Rig>,
    /// How much time is kept.
    span: Span,
}

impl Past {
    pub fn new(rules: Arc<Rules>) -> Self {
        Self::with_room_for(rules, 0)
    }

    /// Sized for the cap plus the widest pair of snapshots that a client may blend, and for at least `ticks`.
    fn with_room_for(rules: Arc<Rules>, ticks: u32) -> Self {
        let (cap, tick) = (rules.netcode.cap(), rules.netcode.tick());
        let [max_rewind, interval] = [cap, tick].map(|span| Duration::from_nanos(span.nanos().unsigned_abs()));
        let needed = Capacity::covering(max_rewind, interval, WIDEST_PAIR.ratio(tick) as u32 + 1);
        Self::sized(rules, cap + WIDEST_PAIR, needed.get().max(ticks))
    }

    /// A past that holds all of `states`, which are in order.
    pub fn of(rules: Arc<Rules>, states: &[WorldState]) -> Self {
        let ticks = states.first().zip(states.last()).map_or(0, |(first, last)| last.tick.since(first.tick));
        let mut past = Self::sized(rules, Span::from_nanos(i64::MAX), ticks.clamp(0, 1 << 16) as u32 + 1);
        states.iter().for_each(|state| past.record(PosedTick::new(state.clone())));
        past
    }

    fn sized(rules: Arc<Rules>, span: Span, ticks: u32) -> Self {
        let strategy = match rules.netcode.strategy {
            Storage::Poses => Strategy::StoredPoses,
            Storage::Animation => Strategy::AnimationState,
            Storage::Swept => Strategy::SweptBounds,
        };
        Self { states: VecDeque::new(), history: History::new(Rig::new(rules), strategy, Capacity::ticks(ticks)), span }
    }

    /// The same states as `rules` would pose them, if that is not how they are posed here.
    pub fn posed_by(&self, rules: &Arc<Rules>) -> Option<Self> {
        let own = &self.history.animation().rules;
        let same = Arc::ptr_eq(own, rules) || (own.characters == rules.characters && own.map.doors == rules.map.doors);
        (!same)
            .then(|| Self::of(rules.clone(), &Vec::from_iter(self.states.iter().map(|tick| WorldState::clone(tick)))))
    }

    /// Poses the same states again under edited rules.
    pub fn set_rules(&mut self, rules: Arc<Rules>) {
        // Ticks from before a fall in the tick rate lie closer together, and must still span the cap.
        let old = std::mem::replace(self, Self::with_room_for(rules, self.states.len() as u32));
        old.states.iter().for_each(|tick| self.record(PosedTick::new(WorldState::clone(tick))));
    }

    pub fn record(&mut self, state: Arc<PosedTick>) {
        let players = state.bodies.iter().filter(|body| body.alive);
        let players = players
            .map(|body| Body::new(body_id(body.key), RewoundState::Player(body.key.player, body.motion, state.time)));
        let doors = 0..self.history.animation().rules.map.doors.len();
        let doors =
            doors.map(|index| Body::new(BodyId(FIRST_DOOR + index as u64), RewoundState::Door(index, state.time)));
        // Only a damaged recording holds a state that the history refuses, and a gap there is an explicit result.
        if let Err(error) = self.history.record(state.tick.0, players.chain(doors)) {
            tracing::warn!(%error, "a tick is missing from the history");
            return;
        }
        let (newest, oldest) = (state.time, self.history.oldest().unwrap_or(0));
        self.states.push_back(state);
        while self.states.front().is_some_and(|state| state.tick.0 < oldest)
            || self.states.get(1).is_some_and(|second| newest - second.time > self.span)
        {
            self.states.pop_front();
        }
    }

    pub fn state(&self, tick: Tick) -> Option<&WorldState> {
        self.posed(tick).map(|tick| &***tick)
    }

    fn posed(&self, tick: Tick) -> Option<&Arc<PosedTick>> {
        // Unless a tick was skipped, finding it is a matter of counting.
        let counted =
            usize::try_from(tick.since(self.states.front()?.tick)).ok().and_then(|index| self.states.get(index));
        counted.filter(|state| state.tick == tick).or_else(|| {
            self.states.binary_search_by_key(&tick, |state| state.tick).ok().map(|index| &self.states[index])
        })
    }

    pub fn newest(&self) -> Option<&WorldState> {
        self.states.back().map(|tick| &***tick)
    }

    /// The states that were sent, oldest first.
    pub fn snapshots(&self) -> impl Iterator<Item = &WorldState> {
        self.states.iter().map(|tick| &***tick).filter(|state| state.sent)
    }

    /// The newest state at `now`.
    pub fn live(&self, now: Instant) -> Option<&WorldState> {
        self.states.get(self.states.partition_point(|state| state.time <= now).saturating_sub(1)).map(|tick| &***tick)
    }

    /// The server time that a blend shows.
    pub fn time_of(&self, blend: Blend) -> Option<Instant> {
        let (from, to) = (self.state(blend.from)?.time, self.state(blend.to)?.time);
        Some(from + (to - from).scaled(blend.alpha.get()))
    }

    /// The blend of neighbors that shows `time`, or the nearest that existed at `now`.
    pub fn blend_at(&self, time: Instant, now: Instant, snapshots_only: bool) -> Option<Blend> {
        let split = self.states.partition_point(|state| state.time <= time.min(now));
        let usable = |state: &&Arc<PosedTick>| state.time <= now && (state.sent || !snapshots_only);
        match (self.states.range(..split).rfind(usable), self.states.range(split..).find(usable)) {
            (Some(from), Some(to)) => Some(Blend::between(from, to, time)),
            (from, to) => from.or(to).map(|only| Blend::at(only.tick)),
        }
    }

    /// What `shooter` could hit at `blend`.
    pub fn scene(&self, blend: Blend, shooter: PlayerId) -> Option<impl ShotScene> {
        let rewound = self.history.at(Moment::new(blend.from.0, blend.to.0, blend.alpha.get())).ok()?;
        let (rules, ends) = (&self.history.animation().rules, [self.posed(blend.from)?, self.posed(blend.to)?]);
        let alpha = if blend.from == blend.to { 0.0 } else { blend.alpha.get() };
        Some(PastScene { rewound, rules, ends, alpha, shooter, time: self.time_of(blend)? })
    }

    /// The nearest point of every part of a body that lies within a ball, at the newest tick.
    pub fn overlap(&self, center: Vec3, radius_m: f32) -> Vec<(BodyKey, Vec3)> {
        let mut hits = Vec::new();
        let rewound = self.newest().and_then(|state| self.history.at(Moment::tick(state.tick.0)).ok());
        if rewound.is_none_or(|rewound| rewound.overlap_sphere(center.into(), radius_m, &mut hits).is_err()) {
            return Vec::new();
        }
        hits.iter().filter_map(|hit| Some((body_key(hit.body)?, hit.point.into()))).collect()
    }

    /// The boxes that the history's strategy tests before any shape, at the newest tick.
    pub fn bounds(&self) -> Vec<Shape> {
        let Some(Ok(rewound)) = self.newest().map(|state| self.history.at(Moment::tick(state.tick.0))) else {
            return Vec::new();
        };
        rewound.bodies().filter_map(|body| rewound.bounds(body)).map(|bounds| bounds.to_shape()).collect()
    }
}

fn body_id(key: BodyKey) -> BodyId {
    BodyId(u64::from(key.life) << 8 | u64::from(key.player.0))
}

fn body_key(BodyId(id): BodyId) -> Option<BodyKey> {
    (id < FIRST_DOOR).then_some(BodyKey { player: PlayerId(id as u8), life: (id >> 8) as u32 })
}

struct PastScene<'a> {
    rewound: Rewound<'a>,
    rules: &'a Arc<Rules>,
    ends: [&'a Arc<PosedTick>; 2],
    alpha: f32,
    shooter: PlayerId,
    time: Instant,
}

impl ShotScene for PastScene<'_> {
    fn cast(&self, ray: &Ray, radius_m: f32) -> Option<Touch> {
        let others = self.rewound.filter(|hit| body_key(hit.body).is_none_or(|key| key.player != self.shooter));
        let hit = if radius_m > 0.0 { others.cast_sphere(ray, radius_m).ok()? } else { others.cast_ray(ray) }?;
        Some(Touch {
            part: body_key(hit.body).map(|key| (key, hit.part as usize)),
            distance: hit.distance,
            normal: hit.normal.into(),
        })
    }

    /// The poses that the history tests, bit for bit, but not worked out until a record of the shot is read.
    fn bodies(&self) -> Vec<Posed> {
        let ([from, to], rules) = (self.ends, self.rules);
        let shown = shown_between(from, to, self.alpha);
        let others = shown.filter(|shown| shown.state.alive && shown.state.key.player != self.shooter);
        let mut bodies = Vec::with_capacity(from.bodies.len());
        bodies.extend(others.map(|shown| Posed { key: shown.state.key, shapes: Hitboxes::of(rules, shown) }));
        bodies
    }

    fn time(&self) -> Instant {
        self.time
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::setup::Setup;
    use crate::game::body::{BodyState, SHOOTER};
    use crate::game::held_pose::HeldPose;
    use crate::game::random::Seed;
    use crate::time::Fraction;

    /// Six players in changing stances, each of whom is dead for one tick in five and then has a new life.
    fn state(rules: &Rules, tick: u32) -> WorldState {
        let body = |player: u8| {
            let (age, key) = (tick + u32::from(player), PlayerId(player));
            let held =
                HeldPose::ALL[age as usize % HeldPose::ALL.len()].motion(rules.character(key), 40.0 * age as f32);
            let motion = BodyMotion { position: Vec3::new(player.into(), 0.0, 0.1 * tick as f32), ..held };
            BodyState { key: BodyKey { player: key, life: age / 5 }, motion, slot: 0, alive: age % 5 != 4 }
        };
        let time = Instant::ZERO + rules.netcode.tick() * tick.into();
        WorldState { tick: Tick(tick), time, sent: true, bodies: (0..6).map(body).collect() }
    }

    #[test]
    fn a_shots_record_holds_the_poses_that_the_history_tests() {
        let rules = Arc::new(Rules::new(&Setup::standard(), Seed(1)));
        let states: Vec<_> = (1..=12).map(|tick| state(&rules, tick)).collect();
        let (past, mut parts) = (Past::of(rules, &states), Vec::new());
        for (from, gap) in (1..=10).flat_map(|from| [0, 1, 2].map(|gap| (from, gap))) {
            for alpha in [0.0, 0.3, 1.0, 1.5].map(Fraction::new) {
                let bodies =
                    past.scene(Blend { from: Tick(from), to: Tick(from + gap), alpha }, SHOOTER).unwrap().bodies();
                let rewound = past.history.at(Moment::new(from, from + gap, alpha.get())).unwrap();
                let tested = rewound.bodies().filter_map(body_key).filter(|key| key.player != SHOOTER);
                assert!(bodies.len() >= 3 && bodies.iter().map(|posed| posed.key).eq(tested));
                for posed in bodies {
                    rewound.pose(body_id(posed.key), &mut parts);
                    let alone = (0..parts.len()).map(|index| posed.shapes.one(index).unwrap());
                    assert!(parts.iter().map(|part| part.shape).eq(alone));
                    assert!(parts.iter().map(|part| &part.shape).eq(&posed.shapes));
                }
            }
        }
    }
}
