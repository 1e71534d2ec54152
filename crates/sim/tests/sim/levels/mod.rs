//! Levels of triangles. Most are turned off the axes, as a real one's walls are.

mod lines;
mod moving;
mod ways;

use glam::{Quat, Vec2, Vec3};
use hitlab_sim::assets::bundle::{Blob, Linked};
use hitlab_sim::assets::level::{LevelMesh, Triangle};
use hitlab_sim::assets::map::{LevelModel, Map, Spawn};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::body::{BodyMotion, BodyState};
use hitlab_sim::game::input::{Input, MoveCommand};
use hitlab_sim::game::movement;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::rules::Rules;
use hitlab_sim::game::world::Slab;
use hitlab_sim::time::Instant;

const SEED: Seed = Seed(17);
const TURNS_DEG: [f32; 4] = [0.0, 17.0, 45.0, 120.0];

/// Triangles that are laid out along the axes, and then turned as a whole.
#[derive(Clone)]
struct Blockout {
    triangles: Vec<Triangle>,
    turn_deg: f32,
}

impl Blockout {
    fn floor(turn_deg: f32) -> Self {
        Self { triangles: Vec::new(), turn_deg }.quad([
            [-15.0, 0.0, 6.0],
            [15.0, 0.0, 6.0],
            [15.0, 0.0, -24.0],
            [-15.0, 0.0, -24.0],
        ])
    }

    fn quad(mut self, corners: [[f32; 3]; 4]) -> Self {
        let [a, b, c, d] = corners.map(Vec3::from);
        self.triangles.extend([[a, b, c], [a, c, d]]);
        self
    }

    fn block(mut self, min: [f32; 3], max: [f32; 3]) -> Self {
        self.triangles.extend(Slab { min: min.into(), max: max.into() }.triangles());
        self
    }

    /// It starts 3 m north of the origin, and leads to a deck.
    fn stairs(self, steps: u8, rise_m: f32, run_m: f32) -> Self {
        let step = |step: u8| (f32::from(step) * rise_m, -3.0 - f32::from(step) * run_m);
        (0..steps).map(step).fold(self, |so_far, (y, z)| so_far.block([-2.0, y, -16.0], [2.0, y + rise_m, z]))
    }

    /// The same as a slope 3 m high.
    fn slope(self, degrees: f32) -> Self {
        let top = -3.0 - 3.0 / degrees.to_radians().tan();
        self.quad([[-2.0, 0.0, -3.0], [2.0, 0.0, -3.0], [2.0, 3.0, top], [-2.0, 3.0, top]])
            .block([-2.0, 0.0, -16.0], [2.0, 3.0, top])
    }

    fn point(&self, point: [f32; 3]) -> Vec3 {
        Quat::from_rotation_y(-self.turn_deg.to_radians()) * Vec3::from(point)
    }

    fn map(&self) -> Map {
        let vertices: Vec<Vec3> = self.triangles.iter().flatten().map(|corner| self.point(corner.to_array())).collect();
        let indices: Vec<_> =
            (0..self.triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
        let file = Linked::new("blockout.glb", Blob::new(LevelMesh::encode(&vertices, &indices))).unwrap();
        let spawns = vec![
            Spawn { position: [0.0; 3], yaw_deg: self.turn_deg },
            Spawn { position: self.point([9.0, 0.0, 0.0]).into(), yaw_deg: 0.0 },
        ];
        Map {
            model: Some(LevelModel { file: file.into(), ..LevelModel::default() }),
            blocks: Vec::new(),
            spawns,
            ..Map::default()
        }
    }

    fn walker(&self) -> Walker {
        Walker::on(self.map(), self.turn_deg)
    }
}

fn setup(map: Map) -> Setup {
    let mut setup = Setup { map, ..Setup::standard() };
    setup.weapon.attachments.clear();
    setup.weapon.handling.move_speed = 1.0;
    setup
}

/// One body and its movement step, with no network. It starts at the origin.
struct Walker {
    rules: Rules,
    body: BodyState,
    time: Instant,
    turn_deg: f32,
}

impl Walker {
    fn on(map: Map, turn_deg: f32) -> Self {
        let body = BodyState {
            alive: true,
            motion: BodyMotion { grounded: true, ..BodyMotion::default() },
            ..BodyState::default()
        };
        Self { rules: Rules::new(&setup(map), SEED), body, time: Instant::ZERO, turn_deg }
    }

    fn step(&mut self, input: &Input, yaw_deg: f32) -> BodyMotion {
        self.time += self.rules.netcode.tick();
        movement::step(&mut self.body, MoveCommand::new(input, Angles::new(yaw_deg, 0.0), 0), &self.rules, self.time);
        self.body.motion
    }

    /// Every state while it holds `input`, with `yaw_deg` from the blockout's own north.
    fn hold(&mut self, input: Input, yaw_deg: f32, seconds: f32) -> Vec<BodyMotion> {
        (0..(seconds * self.rules.netcode.tick_hz) as u32).map(|_| self.step(&input, yaw_deg + self.turn_deg)).collect()
    }

    /// In the blockout's own axes.
    fn feet(&self) -> Vec3 {
        Quat::from_rotation_y(self.turn_deg.to_radians()) * self.body.motion.position
    }
}

fn forward() -> Input {
    Input { walk: Vec2::Y, ..Input::default() }
}
