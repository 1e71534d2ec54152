//! `hitlab character`: a game's own character, imported, posed, measured and exported.

mod coverage;
mod import;

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use hitlab_import::character::{HitboxFormat, export_hitboxes};
use hitlab_import::model::write_obj;
use hitlab_lab::harness::report::Zoned;
use hitlab_sim::assets::character::{Character, Joint};
use hitlab_sim::assets::rig::JointRoles;
use hitlab_sim::game::held_pose::HeldPose;
use hitlab_sim::game::skeleton;
use hitlab_sim::time::{Instant, Span};
use serde_json::json;

use super::model::{joint_places, print_joints, seconds};
use super::output::{CommandResult, print, print_json};
use super::overwrite::Overwrite;
use crate::platform::disk::OutputKind;
use crate::platform::setup::load_typed;

#[derive(clap::Args)]
pub struct CharacterCommand {
    #[command(subcommand)]
    action: CharacterSubcommand,
    /// Print one JSON document
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum CharacterSubcommand {
    /// Make a character from a model: find its joints' roles, assign its clips and fit hitboxes
    Import(import::CharacterImport),
    /// Fit the hitboxes of an imported character again, in its own file
    Fit(import::CharacterFit),
    /// Place a character's hitboxes and joints, in meters, with its feet at the origin and facing -Z
    Pose(CharacterPose),
    /// Measure how well the hitboxes follow the mesh, by stance and zone
    Coverage(coverage::CharacterCoverage),
    /// Write the hitboxes for an engine
    Export(CharacterExport),
}

#[derive(clap::Args)]
struct CharacterPose {
    /// A built-in character or a file
    name: PathBuf,
    /// What the character is doing
    #[arg(long, default_value = "stand", value_parser = coverage::stance_parser())]
    stance: HeldPose,
    /// Seconds into the stance, which repeats
    #[arg(long, value_name = "S", default_value = "0", value_parser = seconds)]
    time: f32,
    /// Write the model's posed triangles as an OBJ file
    #[arg(long, value_name = "FILE")]
    obj: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
}

#[derive(clap::Args)]
struct CharacterExport {
    /// A built-in character or a file
    name: PathBuf,
    /// Plain JSON, a Godot 4 scene, a Unity component, or rows for an Unreal DataTable
    #[arg(long, value_parser = PossibleValuesParser::new(HitboxFormat::NAMES).map(format_named))]
    format: HitboxFormat,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    overwrite: Overwrite,
}

fn format_named(name: String) -> HitboxFormat {
    HitboxFormat::ALL[HitboxFormat::NAMES.iter().position(|known| *known == name).expect("clap has checked it")]
}

impl CharacterCommand {
    pub fn run(self) -> CommandResult {
        match self.action {
            CharacterSubcommand::Import(command) => command.run(self.json),
            CharacterSubcommand::Fit(command) => command.run(self.json),
            CharacterSubcommand::Pose(command) => command.run(self.json),
            CharacterSubcommand::Coverage(command) => command.run(self.json),
            CharacterSubcommand::Export(command) => command.run(self.json),
        }
    }
}

impl CharacterPose {
    fn run(self, as_json: bool) -> CommandResult {
        let character: Character = load_typed(&self.name)?;
        let (motion, time) = (self.stance.motion(&character, 0.0), Instant::ZERO + Span::from_secs(self.time));
        let frames = skeleton::joints(&character, &motion, time);
        if let Some(path) = &self.obj {
            let rigged = coverage::model_of(&character, &self.name)?;
            let text = write_obj(rigged.model.posed(&rigged.node_frames(&frames)));
            self.overwrite.door().claim(path, OutputKind::PosedObj)?.save(text)?;
        }
        let names: Vec<&str> = match character.baked_rig() {
            Some(rig) => rig.joints.iter().map(|joint| joint.name.as_str()).collect(),
            None => Joint::ALL.map(JointRoles::key).to_vec(),
        };
        let joints =
            names.into_iter().zip(frames.iter().map(|frame| frame.origin)).filter(|(name, _)| !name.is_empty());
        if !as_json {
            return print_joints(joints);
        }
        let shapes = skeleton::pose(&character, &motion, time).zip(&character.shapes);
        let shapes: Vec<_> = shapes.map(|(shape, hitbox)| Zoned { zone: hitbox.zone, shape }).collect();
        print_json(&json!({"shapes": shapes, "joints": joint_places(joints)}))
    }
}

impl CharacterExport {
    fn run(self, as_json: bool) -> CommandResult {
        let character: Character = load_typed(&self.name)?;
        let out = self.overwrite.door().claim(&self.out, OutputKind::Work)?;
        out.save(export_hitboxes(&character, self.format))?;
        let (count, path) = (character.shapes.len(), self.out.display().to_string());
        if as_json {
            print_json(&json!({"hitboxes": count, "out": path}))
        } else {
            print(format!("Wrote {count} hitboxes to {path}"))
        }
    }
}
