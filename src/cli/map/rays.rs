//! `hitlab map rays`.

use std::path::PathBuf;

use hitlab_import::level::read_rays;
use hitlab_sim::game::world::World;
use serde_json::json;

use crate::cli::output::{CommandResult, Failure, print, print_json};
use crate::platform::{disk, setup};

#[derive(clap::Args)]
pub struct MapRays {
    /// A built-in map, or a path
    name: String,
    /// One ray a line, from one point to another: x,y,z,x,y,z
    file: PathBuf,
}

impl MapRays {
    pub fn run(self, as_json: bool) -> CommandResult {
        let rays = read_rays(&disk::read_text(&self.file)?)
            .map_err(|error| Failure::failed(format!("{}: {error}", self.file.display())))?;
        let world = World::new(&setup::load_typed(&self.name)?);
        let distance_m = |[from, to]: [glam::Vec3; 2]| {
            let (direction, length) = (to - from).normalize_and_length();
            world.first_hit(from, direction, length).map(|(meters, _)| (f64::from(meters) * 1e5).round() / 1e5)
        };
        let mut distances_m = rays.into_iter().map(distance_m);
        if as_json {
            return print_json(&json!({ "distances_m": distances_m.collect::<Vec<_>>() }));
        }
        distances_m.try_for_each(|meters| print(meters.map_or("clear".to_owned(), |meters| format!("{meters:.4}"))))
    }
}
