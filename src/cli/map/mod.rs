//! `hitlab map`: a studio's own level, and what can be seen in it.

mod angles;
mod import;
mod rays;

use super::output::CommandResult;

#[derive(clap::Args)]
pub struct MapCommand {
    #[command(subcommand)]
    action: MapAction,
    /// Print one JSON document
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum MapAction {
    /// Make a map of a model
    Import(import::MapImport),
    /// Measure how far each of a list of rays goes
    Rays(rays::MapRays),
    /// List the corners at which a peeker has the greatest advantage
    Angles(angles::MapAngles),
}

impl MapCommand {
    pub fn run(self) -> CommandResult {
        match self.action {
            MapAction::Import(import) => import.run(self.json),
            MapAction::Angles(angles) => angles.run(self.json),
            MapAction::Rays(rays) => rays.run(self.json),
        }
    }
}
