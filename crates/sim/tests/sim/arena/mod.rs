//! Movement, the arena and its bots.

mod fighters;
mod moves;
mod navigation;
mod senses;
mod solids;

use glam::Vec3;
use hitlab_schema::Asset;
use hitlab_sim::assets::map::{Block, Map, Ramp, Side, Surface};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::body::{BodyMotion, BodyState};
use hitlab_sim::game::input::{Input, MoveCommand};
use hitlab_sim::game::movement;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::rules::Rules;
use hitlab_sim::time::Instant;

const SEED: Seed = Seed(9);

fn arena() -> Map {
    Map::built_in("arena").unwrap()
}

fn block(center: [f32; 3], size: [f32; 3]) -> Block {
    Block { center, size, surface: Surface::Wall }
}

fn ramp(center: [f32; 3], size: [f32; 3], rises: Side) -> Ramp {
    Ramp { center, size, rises, surface: Surface::Deck }
}

/// These on a floor, with a spawn at the origin.
fn yard(blocks: &[Block], ramps: &[Ramp]) -> Map {
    Map { blocks: [&[Block::floor()], blocks].concat(), ramps: ramps.to_vec(), ..Map::default() }
}

/// The standard soldier, with a weapon that does not slow it.
fn setup(map: Map) -> Setup {
    let mut setup = Setup { map, ..Setup::standard() };
    setup.weapon.attachments.clear();
    setup.weapon.handling.move_speed = 1.0;
    setup
}

/// One body and its movement step, with no network.
struct Runner {
    rules: Rules,
    body: BodyState,
    time: Instant,
}

impl Runner {
    fn new(setup: &Setup, position: Vec3) -> Self {
        let motion = BodyMotion { position, grounded: true, ..BodyMotion::default() }.quantized();
        let body = BodyState { alive: true, motion, ..BodyState::default() };
        Self { rules: Rules::new(setup, SEED), body, time: Instant::ZERO }
    }

    fn step(&mut self, input: &Input, yaw_deg: f32) -> BodyMotion {
        self.time += self.rules.netcode.tick();
        movement::step(&mut self.body, MoveCommand::new(input, Angles::new(yaw_deg, 0.0), 0), &self.rules, self.time);
        self.body.motion
    }

    /// Every state while it faces north and holds `input`.
    fn hold(&mut self, input: &Input, seconds: f32) -> Vec<BodyMotion> {
        (0..(seconds * self.rules.netcode.tick_hz) as u32).map(|_| self.step(input, 0.0)).collect()
    }

    fn after(&mut self, input: &Input, seconds: f32) -> BodyMotion {
        self.hold(input, seconds);
        self.body.motion
    }
}
