//! One trial's targets, moved ahead of time by the game's own rules. Any number of hands can then meet them.

use std::sync::{Arc, OnceLock};

use hitlab_rewind::geometry::Shape;
use hitlab_sim::assets::map::Map;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::body::VICTIM;
use hitlab_sim::game::body::{BodyKey, BodyMotion, BodyState, PlayerId};
use hitlab_sim::game::input::MoveCommand;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::rules::Rules;
use hitlab_sim::game::view::BodyView;
use hitlab_sim::game::world::World;
use hitlab_sim::game::{movement, skeleton};
use hitlab_sim::time::{Instant, Span};

use super::task::{Script, Task};

/// A task at a distance, with the game that it is played in.
#[derive(Clone, Debug)]
pub struct Drill {
    pub task: Task,
    pub distance_m: f32,
    pub rules: Arc<Rules>,
    /// The same without the floor and the backdrop, which hide no target: what a simulated hand is shown.
    pub(super) bare_rules: Arc<Rules>,
    pub frame: Span,
    pub fov_deg: f32,
    pub display_latency: Span,
}

impl Drill {
    pub fn new(setup: &Setup, task: Task, distance_m: f32) -> Self {
        let rules = Rules::new(&task.arrange(setup, distance_m), Seed::default());
        let seat = &setup.scenario.shooter;
        Self {
            task,
            distance_m,
            bare_rules: Arc::new(Rules {
                world: World::new(&Map { blocks: Vec::new(), ..Map::default() }),
                ..rules.clone()
            }),
            rules: Arc::new(rules),
            frame: Span::from_hz(seat.fps),
            fov_deg: seat.fov_deg,
            display_latency: setup.scenario.light_delay(0),
        }
    }

    pub(super) fn spawned(&self, spawn: usize) -> BodyState {
        let at = &self.rules.map.spawns[spawn];
        let look = Angles::new(at.yaw_deg, 0.0).normalized();
        BodyState {
            key: BodyKey { player: PlayerId(spawn as u8), life: 0 },
            motion: BodyMotion { position: at.position.into(), look, grounded: true, ..BodyMotion::default() },
            slot: 0,
            alive: true,
        }
    }
}

#[derive(Clone, Debug)]
pub struct AimStage {
    pub(super) drill: Drill,
    pub(super) seed: Seed,
    pub(super) footwork: Script,
    /// When each snapshot was taken.
    times: Vec<Instant>,
    /// The hitboxes that a simulated hand looks at: the head, and the one that it aims at if that is another.
    aimed: Vec<usize>,
    tracks: Vec<TargetTrack>,
}

/// One target at every snapshot. It is posed when a trial first gets that far.
#[derive(Clone, Debug)]
struct TargetTrack {
    first: BodyState,
    motions: Vec<BodyMotion>,
    /// For each snapshot in turn, [`AimStage::aimed`].
    aimed: Vec<OnceLock<Shape>>,
    /// Only a shot or a person's screen needs these.
    whole: Vec<OnceLock<Box<[Shape]>>>,
}

/// A place between two snapshots.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cursor {
    from: usize,
    alpha: f32,
}

impl AimStage {
    pub fn new(drill: &Drill, seed: Seed) -> Self {
        let (rules, task) = (&*drill.rules, drill.task);
        let (tick, interval) = (rules.netcode.tick(), Span::from_hz(rules.netcode.snapshot_rate()));
        let snapshots = task.duration().ratio(interval).ceil() as i64 + 1;
        let tick_of = |snapshot: i64| ((interval * snapshot).ratio(tick) + 0.5) as i64;
        let times: Vec<Instant> = (0..=snapshots).map(|snapshot| Instant::ZERO + tick * tick_of(snapshot)).collect();
        let mut aimed = [Zone::Head, task.brief().zone].map(|zone| rules.character(VICTIM).shape_of(zone)).to_vec();
        aimed.dedup();
        let track = |spawn: usize| {
            let (script, mut body, mut now) = (task.script(spawn, seed), drill.spawned(spawn), Instant::ZERO);
            let (first, mut motions) = (body, Vec::with_capacity(times.len()));
            for &time in &times {
                while now < time {
                    let command = MoveCommand::new(&script.at(now - Instant::ZERO), body.motion.look, 0);
                    now += tick;
                    movement::step(&mut body, command, rules, now);
                }
                motions.push(body.motion);
            }
            let (aimed, whole) = (vec![OnceLock::new(); times.len() * aimed.len()], vec![OnceLock::new(); times.len()]);
            TargetTrack { first, motions, aimed, whole }
        };
        let tracks = (1..rules.map.spawns.len()).map(track).collect();
        Self { drill: drill.clone(), seed, footwork: task.script(0, seed), times, aimed, tracks }
    }

    pub(super) fn bodies(&self) -> Vec<BodyView> {
        let body = |track: &TargetTrack| BodyView { state: track.first, shapes: self.whole(track, 0).to_vec().into() };
        self.tracks.iter().map(body).collect()
    }

    fn whole<'a>(&self, track: &'a TargetTrack, snapshot: usize) -> &'a [Shape] {
        let character = self.drill.rules.character(VICTIM);
        track.whole[snapshot]
            .get_or_init(|| skeleton::pose(character, &track.motions[snapshot], self.times[snapshot]).collect())
    }

    fn aimed<'a>(&self, track: &'a TargetTrack, snapshot: usize, which: usize) -> &'a Shape {
        track.aimed[snapshot * self.aimed.len() + which].get_or_init(|| {
            let character = self.drill.rules.character(VICTIM);
            skeleton::pose_one(
                character,
                &character.shapes[self.aimed[which]],
                &track.motions[snapshot],
                self.times[snapshot],
            )
        })
    }

    pub(super) fn seek(&self, cursor: &mut Cursor, time: Instant) {
        while cursor.from + 2 < self.times.len() && self.times[cursor.from + 1] <= time {
            cursor.from += 1;
        }
        let (from, to) = (self.times[cursor.from], self.times[cursor.from + 1]);
        cursor.alpha = ((time - from).ratio(to - from) as f32).min(1.0);
    }

    /// Blends the living bodies' motion and the hitboxes that are aimed at, as a client does.
    pub(super) fn pose_aimed(&self, Cursor { from, alpha }: Cursor, bodies: &mut [BodyView]) {
        for (body, track) in bodies.iter_mut().zip(&self.tracks).filter(|(body, _)| body.state.alive) {
            body.state.motion = track.motions[from].blend(&track.motions[from + 1], alpha);
            for (which, index) in self.aimed.iter().enumerate() {
                body.shapes[*index] = self.aimed(track, from, which).blend(self.aimed(track, from + 1, which), alpha);
            }
        }
    }

    /// Blends all hitboxes of one living target.
    pub(super) fn pose_whole(&self, Cursor { from, alpha }: Cursor, target: usize, body: &mut BodyView) {
        let ends = self.whole(&self.tracks[target], from).iter().zip(self.whole(&self.tracks[target], from + 1));
        body.shapes.iter_mut().zip(ends).for_each(|(shape, (from, to))| *shape = from.blend(to, alpha));
    }
}
