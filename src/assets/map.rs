//! The map file: a greybox of upright blocks, sliding doors and spawn points.

use super::schema::{Asset, Problems, choice, record};

/// Every shot and movement step visits every block.
pub const MAX_BLOCKS: usize = 512;
pub const MAX_DOORS: usize = 32;

record! {
    /// A place to play in.
    pub struct Map {
        /// The name shown in lists.
        name: String = "Map".to_owned() => ("Name"),
        /// The solid world, floor included.
        blocks: Vec<Block> = vec![Block::floor()] => ("Blocks"),
        /// Blocks that slide to and fro. They stop shots, and are rewound as bodies are.
        doors: Vec<Door> = Vec::new() => ("Doors"),
        /// Where players start: the first player at the first, and so on around the list.
        spawns: Vec<Spawn> = vec![Spawn::default()] => ("Spawns"),
        /// Lines painted across the floor at these distances from the origin, along −Z.
        markers_m: Vec<f32> = Vec::new() => ("Distance markers", "m", 0.0..=1000.0),
    }
    check = check_map;
}

record! {
    /// A box aligned with the axes.
    pub struct Block {
        /// Its middle.
        center: [f32; 3] = [0.0, 0.5, 0.0] => ("Center", "m", -1000.0..=1000.0),
        /// Its whole size along each axis.
        size: [f32; 3] = [1.0; 3] => ("Size", "m", 0.001..=2000.0),
        /// How it is drawn. Whether a shot passes through depends on its thickness alone.
        surface: Surface = Surface::Wall => ("Surface"),
    }
}

choice! {
    /// How a block is drawn.
    #[derive(Copy, Eq)]
    pub enum Surface {
        /// A wall.
        Wall,
        /// The ground.
        Floor,
        /// A crate or barrier to hide behind.
        Cover,
        /// A thin panel.
        Panel,
    }
}

record! {
    /// A block that slides out and back for ever.
    pub struct Door {
        /// Its middle, closed.
        center: [f32; 3] = [0.0, 1.25, 0.0] => ("Center", "m", -1000.0..=1000.0),
        /// Its whole size along each axis.
        size: [f32; 3] = [2.0, 2.5, 0.2] => ("Size", "m", 0.001..=100.0),
        /// How far it slides.
        travel: [f32; 3] = [2.0, 0.0, 0.0] => ("Travel", "m", -100.0..=100.0),
        /// Time to open and close once.
        period_s: f32 = 4.0 => ("Period", "s", 0.2..=600.0),
    }
}

record! {
    /// A place to start.
    pub struct Spawn {
        /// Where the feet are.
        position: [f32; 3] = [0.0; 3] => ("Position", "m", -1000.0..=1000.0),
        /// Which way the player faces: 0 is −Z, and 90 is +X.
        yaw_deg: f32 = 0.0 => ("Facing", "°", -360.0..=360.0),
    }
}

impl Block {
    pub fn floor() -> Self {
        Self { center: [0.0, -0.5, 0.0], size: [400.0, 1.0, 400.0], surface: Surface::Floor }
    }
}

fn check_map(map: &Map, problems: &mut Problems) {
    if map.spawns.is_empty() {
        problems.add("spawns", "is empty; a map needs at least one spawn");
    }
    for (field, count, limit) in [("blocks", map.blocks.len(), MAX_BLOCKS), ("doors", map.doors.len(), MAX_DOORS)] {
        if count > limit {
            problems.add(field, format!("has {count} items; the limit is {limit}"));
        }
    }
}

impl Asset for Map {
    const KIND: &'static str = "Map";
    const FOLDER: &'static str = "presets/maps";
    const BUILT_IN: &'static [(&'static str, &'static str)] =
        &[("range", include_str!("../../presets/maps/range.ron"))];
}
