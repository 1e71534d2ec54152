//! The map file: an imported model, or a greybox of blocks and ramps, with doors, spawns and the places that modes need.

use std::sync::Arc;

use glam::Vec3;
use hitlab_schema::{Asset, Problems, choice, record};

use super::bundle::{AnyLinked, Bundled};
use super::level::LevelMesh;
use super::level_links::LevelLinks;

pub const MAX_BLOCKS: usize = 512;
pub const MAX_RAMPS: usize = 64;
pub const MAX_DOORS: usize = 32;
pub const MAX_SPAWNS: usize = 256;
pub const MAX_SPOTS: usize = 256;
pub const SITE_LETTERS: [char; 4] = ['A', 'B', 'C', 'D'];
/// How far above or below a site's middle a player still stands on it.
const SITE_HEIGHT_M: f32 = 1.0;

record! {
    /// A place to play in.
    pub struct Map {
        /// The name shown in lists.
        name: String = "Map".to_owned() => ("Name"),
        /// The model whose triangles are the level.
        model if set: Option<LevelModel> = None => ("Model"),
        /// Solid boxes. In a map with no model they are the whole world, floor included.
        blocks: Vec<Block> = vec![Block::floor()] => ("Blocks"),
        /// Slopes to walk up.
        ramps: Vec<Ramp> = Vec::new() => ("Ramps"),
        /// Blocks that slide to and fro. They stop shots, and are rewound as bodies are.
        doors: Vec<Door> = Vec::new() => ("Doors"),
        /// Where players start: the first player at the first, and so on around the list.
        spawns: Vec<Spawn> = vec![Spawn::default()] => ("Spawns"),
        /// The two teams' ends of the map, or none. The attackers have the first.
        bases: Vec<Base> = Vec::new() => ("Team bases"),
        /// Where a bomb can be planted. They are lettered from A.
        sites: Vec<Site> = Vec::new() => ("Bomb sites"),
        /// Saved angles, at which the peek, cover and duel benchmarks can be played.
        spots if set: Vec<Spot> = Vec::new() => ("Spots"),
        /// Lines painted across the floor at these distances from the origin, along −Z.
        markers_m: Vec<f32> = Vec::new() => ("Distance markers", "m", 0.0..=1000.0),
    }
    check = check_map;
}

record! {
    /// A level's model, and how its triangles are read.
    pub struct LevelModel {
        /// A glTF, GLB, FBX or OBJ file, from the folder of this one.
        file: LevelLinks = LevelLinks::named("") => ("File"),
        /// Multiplies every length. A model in centimeters needs 0.01.
        scale: f32 = 1.0 => ("Scale", "×", 0.0001..=10000.0),
        /// Whether the model's Z axis points up, and not its Y axis.
        z_up: bool = false => ("Z is up"),
        /// Whether only the meshes that are named as collision, such as `Wall-col` and `UCX_Wall`, are solid.
        only_marked: bool = false => ("Only marked meshes collide"),
        /// How thick a surface with no back face is to a bullet.
        sheet_m: f32 = 1.0 => ("Thickness of open surfaces", "m", 0.001..=100.0),
        /// The height of this level's stairs. A character with a lower step height gets this one here.
        stairs_m: f32 = 0.0 => ("Stair height", "m", 0.0..=2.0),
        /// A checksum of the spawns, bases and sites that the model's nodes gave. Until you change one of them here,
        /// they follow the model.
        markers: String = String::new() => ("Markers' checksum"),
    }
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
        /// A platform, a step or a ramp.
        Deck,
    }
}

record! {
    /// A box cut from the bottom of one side to the top of the other.
    pub struct Ramp {
        /// The middle of the box.
        center: [f32; 3] = [0.0, 0.5, 0.0] => ("Center", "m", -1000.0..=1000.0),
        /// The whole size of the box along each axis. The slope may be up to 45°.
        size: [f32; 3] = [2.0, 1.0, 3.0] => ("Size", "m", 0.01..=2000.0),
        /// The side that is high.
        rises: Side = Side::North => ("Rises toward"),
        /// How it is drawn.
        surface: Surface = Surface::Deck => ("Surface"),
    }
    check = check_ramp;
}

choice! {
    /// A side of a box, seen from above.
    #[derive(Copy, Eq)]
    pub enum Side {
        /// Toward −Z.
        North,
        /// Toward +X.
        East,
        /// Toward +Z.
        South,
        /// Toward −X.
        West,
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

record! {
    /// One team's end of the map.
    pub struct Base {
        /// Where its flag stands.
        flag: [f32; 3] = [0.0; 3] => ("Flag", "m", -1000.0..=1000.0),
        /// Where its players start.
        spawns: Vec<Spawn> = vec![Spawn::default()] => ("Spawns"),
    }
    check = check_base;
}

record! {
    /// A circle on the ground in which a bomb can be planted.
    pub struct Site {
        /// Its middle, on the ground.
        center: [f32; 3] = [0.0; 3] => ("Center", "m", -1000.0..=1000.0),
        /// Its radius.
        radius_m: f32 = 2.5 => ("Radius", "m", 0.5..=50.0),
    }
}

record! {
    /// An angle: where one player holds, and the straight run that brings another into sight.
    pub struct Spot {
        /// What a scenario's `spot` calls it.
        name: String = "spot".to_owned() => ("Name"),
        /// The holder's feet.
        holder: [f32; 3] = [0.0, 0.0, -5.0] => ("Holder", "m", -1000.0..=1000.0),
        /// The peeker's feet, out of the holder's sight.
        peeker_from: [f32; 3] = [-2.0, 0.0, 5.0] => ("Peeker from", "m", -1000.0..=1000.0),
        /// The peeker's feet, in the holder's sight.
        peeker_to: [f32; 3] = [2.0, 0.0, 5.0] => ("Peeker to", "m", -1000.0..=1000.0),
    }
}

impl Map {
    /// `None` for a map of blocks alone, and where a clip names a level that this machine does not have.
    pub fn level(&self) -> Option<&Arc<LevelMesh>> {
        self.model.as_ref()?.file.solid.shared()
    }

    /// Whether it names a model whose triangles are not at hand.
    pub fn lacks_its_level(&self) -> bool {
        self.model.is_some() && self.level().is_none()
    }

    /// Replaces its spawns, bases and sites.
    pub fn take_places_of(&mut self, other: &Self) {
        (self.spawns, self.bases, self.sites) = (other.spawns.clone(), other.bases.clone(), other.sites.clone());
    }

    /// The first of `angle-1`, `angle-2` and so on that no spot has.
    pub fn free_spot_name(&self) -> String {
        let mut names = (1..).map(|number| format!("angle-{number}"));
        names.find(|name| self.spots.iter().all(|spot| spot.name != *name)).expect("the numbers have no end")
    }

    /// Where the team that has base 0 or 1 starts. On a map without bases that is anywhere.
    pub fn team_spawns(&self, base: usize) -> &[Spawn] {
        self.bases.get(base).map_or(&self.spawns, |base| &base.spawns)
    }

    /// The index of the site that someone stands on.
    pub fn site_at(&self, feet: Vec3) -> Option<usize> {
        self.sites.iter().position(|site| {
            let away = feet - Vec3::from(site.center);
            away.with_y(0.0).length() <= site.radius_m && away.y.abs() <= SITE_HEIGHT_M
        })
    }
}

impl Side {
    /// The axis that it lies along, and −1 or 1 for which end.
    pub fn axis(self) -> (usize, f32) {
        match self {
            Self::North => (2, -1.0),
            Self::East => (0, 1.0),
            Self::South => (2, 1.0),
            Self::West => (0, -1.0),
        }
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
    if ![0, 2].contains(&map.bases.len()) {
        problems.add("bases", format!("has {} items; a map has two bases or none", map.bases.len()));
    }
    check_count("blocks", map.blocks.len(), MAX_BLOCKS, problems);
    check_count("ramps", map.ramps.len(), MAX_RAMPS, problems);
    check_count("doors", map.doors.len(), MAX_DOORS, problems);
    check_count("spawns", map.spawns.len(), MAX_SPAWNS, problems);
    check_count("spots", map.spots.len(), MAX_SPOTS, problems);
    check_count("sites", map.sites.len(), SITE_LETTERS.len(), problems);
}

fn check_base(base: &Base, problems: &mut Problems) {
    if base.spawns.is_empty() {
        problems.add("spawns", "is empty; a base needs at least one spawn");
    }
    check_count("spawns", base.spawns.len(), MAX_SPAWNS, problems);
}

fn check_count(field: &'static str, count: usize, limit: usize, problems: &mut Problems) {
    if count > limit {
        problems.add(field, format!("has {count} items; the limit is {limit}"));
    }
}

fn check_ramp(ramp: &Ramp, problems: &mut Problems) {
    let (rise, run) = (ramp.size[1], ramp.size[ramp.rises.axis().0]);
    if rise > run {
        problems.add("size", format!("rises {rise} m over {run} m; a ramp may be no steeper than 45°"));
    }
}

impl Bundled for Map {
    fn links(&mut self) -> Vec<&mut dyn AnyLinked> {
        let files = self.model.iter_mut().map(|model| &mut model.file);
        files.flat_map(|file| [&mut file.solid as &mut dyn AnyLinked, &mut file.drawn]).collect()
    }

    /// Another scale, axis or choice of meshes gives other triangles, which only the model can give.
    fn relink(&mut self, old: Self) {
        let reading = |model: &LevelModel| (model.file.path().to_owned(), model.scale, model.z_up, model.only_marked);
        if let Some((model, old)) = self.model.as_mut().zip(old.model).filter(|(new, old)| reading(new) == reading(old))
        {
            model.file = old.file;
        }
    }
}

impl Asset for Map {
    const KIND: &'static str = "Map";
    const FOLDER: &'static str = "presets/maps";
    const BUILT_IN: &'static [(&'static str, &'static str)] = hitlab_presets::MAPS;
}
