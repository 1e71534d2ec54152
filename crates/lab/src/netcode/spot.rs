//! A saved spot of the scenario's map, as the place of an experiment.

use glam::{Vec3, Vec3Swizzles};
use hitlab_sim::assets::map::{Spawn, Spot};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::bots::navigation::{Ground, Passage};
use hitlab_sim::bots::walk_toward;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::input::Input;
use hitlab_sim::game::view::View;
use hitlab_sim::game::world::World;

use crate::harness::Cell;

/// How far a run is tried at a time, when it is made longer.
const STRIDE_M: f32 = 0.25;
/// What a runner needs to stop in.
pub const OVERSHOOT_M: f32 = 0.5;

/// A straight run. Its ends are feet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dash {
    pub from: Vec3,
    pub to: Vec3,
}

impl Dash {
    pub fn of_peeker(spot: &Spot) -> Self {
        Self { from: spot.peeker_from.into(), to: spot.peeker_to.into() }
    }

    /// Level, and 1 long.
    pub fn heading(&self) -> Vec3 {
        let level = (self.to - self.from).with_y(0.0);
        // Dividing, unlike `normalize`, makes a run along an axis exactly 1 long.
        if level == Vec3::ZERO { Vec3::X } else { level / level.length() }
    }

    pub fn length_m(&self) -> f32 {
        (self.to - self.from).dot(self.heading())
    }

    /// How far along the heading a point is, from the world's origin.
    pub fn along(&self, point: Vec3) -> f32 {
        point.dot(self.heading())
    }

    pub fn is_passed_by(&self, point: Vec3) -> bool {
        self.along(point) > self.along(self.to)
    }

    /// Runs as far as its end.
    pub fn input(&self, view: &View) -> Input {
        let direction = if self.along(view.camera.eye) < self.along(self.to) { self.heading() } else { Vec3::ZERO };
        Input { walk: walk_toward(direction, view.camera.aim.yaw), ..Input::default() }
    }
}

/// The furthest that one can run from `feet` along `heading`, up to `most_m`, with room to stop and while `holds`.
pub fn run_on(ground: &Ground, mut feet: Vec3, heading: Vec3, most_m: f32, holds: impl Fn(Vec3) -> bool) -> Vec3 {
    let ahead = |feet: Vec3, meters: f32| {
        let to = feet + heading * meters;
        ground.cross(feet, to.xz(), Passage::Walk).map(|(height, _)| to.with_y(height))
    };
    for _ in 0..(most_m / STRIDE_M).ceil() as u32 {
        let Some(next) = ahead(feet, STRIDE_M).filter(|next| holds(*next)) else { break };
        feet = next;
    }
    feet
}

/// The spot that the scenario names.
pub fn chosen(setup: &Setup) -> Option<&Spot> {
    let name = setup.scenario.spot.as_ref()?;
    setup.map.spots.iter().find(|spot| spot.name == *name)
}

/// The default of an axis of distance: `usual`, or none at a spot.
pub fn unless_chosen(cell: &Cell, usual: f64) -> f64 {
    if cell.setup.scenario.spot.is_some() { f64::NAN } else { usual }
}

/// Why the spot that the scenario names cannot be played. `runner` is the seat of the player who runs, and `distances`
/// are the axes that place the players where there is no spot.
pub fn refusal(cell: &Cell, runner: usize, distances: &[&str]) -> Option<String> {
    let setup = &cell.setup;
    let (name, map) = (setup.scenario.spot.as_ref()?, &setup.map);
    let Some(spot) = chosen(setup) else {
        let known: Vec<_> = map.spots.iter().map(|spot| &spot.name).collect();
        return Some(format!("the map {:?} has no spot {name:?}; its spots are {known:?}", map.name));
    };
    if let Some(key) = distances.iter().find(|key| !cell.number(key).is_nan()) {
        return Some(format!("the spot {name:?} places both players, so `{key}` cannot be set"));
    }
    if map.lacks_its_level() {
        return Some(format!(
            "the spot {name:?} needs the level {:?}, which is too large to be kept with a run",
            map.name
        ));
    }
    let (world, dash, holder) = (World::new(map), Dash::of_peeker(spot), Vec3::from(spot.holder));
    let ground = Ground { world: &world, character: setup.character_of(runner) };
    let eye = |seat: usize, feet: Vec3| feet + Vec3::Y * setup.character_of(seat).eye_m;
    let sees = |feet: Vec3| world.is_clear(eye(1 - runner, holder), eye(runner, feet), &[]);
    let fault = if [holder, dash.from].into_iter().any(|feet| ground.rest(feet, ground.step_m()).is_none()) {
        "a player cannot stand there"
    } else if !ground.leads(dash.from, dash.to, Passage::Drop) {
        "there is no straight run from `peeker_from` to `peeker_to`"
    } else if sees(dash.from) || !sees(dash.to) {
        "the holder must see `peeker_to`, and not `peeker_from`"
    } else {
        return None;
    };
    Some(format!("the spot {name:?} cannot be played: {fault}"))
}

/// Starts the two players at these feet, each facing its point.
pub fn place(setup: &mut Setup, players: [[Vec3; 2]; 2]) {
    let spawn = |[feet, faces]: [Vec3; 2]| Spawn { position: feet.into(), yaw_deg: Angles::of(faces - feet).yaw };
    setup.map.spawns = players.map(spawn).into();
}

/// The peeker's run backward, made longer at both ends where there is room: into cover, from the holder's sight.
pub fn retreat(setup: &Setup, spot: &Spot) -> Dash {
    const LEAD_IN_M: f32 = 2.0;
    const DEEPEST_M: f32 = 8.0;
    let (world, dash, character) = (World::new(&setup.map), Dash::of_peeker(spot), setup.character_of(1));
    let ground = Ground { world: &world, character };
    let eye = Vec3::from(spot.holder) + Vec3::Y * setup.character_of(0).eye_m;
    let is_seen = |feet: Vec3| world.is_clear(eye, feet + Vec3::Y * character.eye_m, &[]);
    let deepest = run_on(&ground, dash.from, -dash.heading(), DEEPEST_M, |feet| !is_seen(feet));
    let to = deepest.move_towards(dash.from, OVERSHOOT_M);
    Dash { from: run_on(&ground, dash.to, dash.heading(), LEAD_IN_M, is_seen), to }
}
