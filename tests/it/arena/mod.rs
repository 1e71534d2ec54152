//! Movement, the arena and its bots.

mod fighters;
mod moves;
#[cfg(feature = "editor")]
mod pixels;
mod senses;
mod solids;
mod ways;

use glam::Vec3;
use hitlab::internal::assets::map::{Block, Map, Ramp, Side, Surface};
use hitlab::internal::assets::schema::Asset;
use hitlab::internal::assets::setup::Setup;
use hitlab::internal::game::angles::Angles;
use hitlab::internal::game::body::{BodyState, Motion};
use hitlab::internal::game::input::{Command, Input};
use hitlab::internal::game::movement;
use hitlab::internal::game::random::Seed;
use hitlab::internal::game::rules::Rules;
use hitlab::internal::time::Instant;

const SEED: Seed = Seed(9);

fn arena() -> Map {
    Map::from_text(include_str!("../../../presets/maps/arena.ron")).unwrap()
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
        let motion = Motion { position, grounded: true, ..Motion::default() }.quantized();
        let body = BodyState { alive: true, motion, ..BodyState::default() };
        Self { rules: Rules::new(setup, SEED), body, time: Instant::ZERO }
    }

    fn step(&mut self, input: &Input, yaw_deg: f32) -> Motion {
        self.time += self.rules.netcode.tick();
        movement::step(&mut self.body, Command::new(input, Angles::new(yaw_deg, 0.0), 0), &self.rules, self.time);
        self.body.motion
    }

    /// Every state while it faces north and holds `input`.
    fn hold(&mut self, input: &Input, seconds: f32) -> Vec<Motion> {
        (0..(seconds * self.rules.netcode.tick_hz) as u32).map(|_| self.step(input, 0.0)).collect()
    }

    fn after(&mut self, input: &Input, seconds: f32) -> Motion {
        self.hold(input, seconds);
        self.body.motion
    }
}
