//! `hitlab map import`.

use std::path::{Path, PathBuf};

use hitlab_import::level::{ImportedLevel, LevelAnswers, LevelError, import};
use hitlab_sim::assets::map::Map;
use serde_json::json;

use crate::cli::output::{CommandResult, Failure, note, print, print_json};
use crate::cli::overwrite::Overwrite;
use crate::platform::disk::{self, OutputKind};
use crate::platform::levels;
use crate::platform::models::load_model;

#[derive(clap::Args)]
pub struct MapImport {
    /// A glTF, GLB, FBX or OBJ file
    model: PathBuf,
    /// Multiplies every length, such as 0.01 for centimeters [default: the file's own units]
    #[arg(long, value_name = "S", value_parser = scale)]
    scale: Option<f32>,
    /// The model's axis that points up [default: the file's own]
    #[arg(long, value_name = "AXIS", value_parser = ["y", "z"])]
    up: Option<String>,
    /// The map file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    overwrite: Overwrite,
}

fn scale(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|scale| (0.0001..=10000.0).contains(scale)).ok_or("it must be between 0.0001 and 10000")
}

impl MapImport {
    pub fn run(self, as_json: bool) -> CommandResult {
        let file = load_model(&self.model)?;
        file.notes.iter().for_each(note);
        let out = self.overwrite.door().claim(&self.out, OutputKind::Work)?;
        let name = self.model.file_stem().unwrap_or_default().to_string_lossy();
        let path = disk::name_from(self.out.parent().unwrap_or(Path::new("")), &disk::resolved(&self.model));
        let answers = LevelAnswers { scale: self.scale, z_up: self.up.as_deref().map(|axis| axis == "z") };
        let ImportedLevel { map, triangles, walkable_m2, defaults } =
            import(&file.model, &name, &path, answers).map_err(|error| self.refusal(error))?;
        out.save_asset::<Map>(&map)?;
        if as_json {
            return print_json(&json!({
                "triangles": triangles,
                "walkable_m2": (f64::from(walkable_m2) * 10.0).round() / 10.0,
                "spawns": map.spawns.len(),
                "spawn_points": map.spawns.iter().map(|spawn| spawn.position).collect::<Vec<_>>(),
                "bounds": map.level().map(|level| level.bounds()),
                "defaults": defaults,
            }));
        }
        let spawns = map.spawns.len();
        print(format!(
            "{}: {triangles} triangles, {walkable_m2:.0} m² to walk on, {spawns} spawns",
            self.out.display()
        ))?;
        defaults.iter().try_for_each(print)
    }

    fn refusal(&self, error: LevelError) -> Failure {
        let flag = match error {
            LevelError::Scale { .. } | LevelError::TooFar { .. } => " (--scale)",
            LevelError::OnItsSide { .. } => " (--up z, or --up y)",
            _ => "",
        };
        Failure::failed(format!("{}{flag}", levels::refusal(&self.model)(error)))
    }
}
