//! `hitlab model`: what a model holds, and where it is at a time in a clip.

use std::path::{Path, PathBuf};

use glam::Vec3;
use hitlab_import::model::write_obj;
use hitlab_sim::model::{AnimationClip, Model, bounds_of};
use serde_json::{Map, Value, json};

use super::output::{CommandResult, Failure, note, print, print_json, print_table};
use super::overwrite::Overwrite;
use crate::platform::disk::OutputKind;
use crate::platform::models::{ModelFile, load_model};

#[derive(clap::Args)]
pub struct ModelCommand {
    #[command(subcommand)]
    action: ModelAction,
    /// Print one JSON document
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum ModelAction {
    /// List a model's triangles, joints, clips and size
    Info {
        /// A glTF, GLB, FBX or OBJ file
        file: PathBuf,
    },
    /// Place a model's joints and mesh, in the file's own axes and units
    Pose(ModelPose),
}

#[derive(clap::Args)]
struct ModelPose {
    /// A glTF, GLB, FBX or OBJ file
    file: PathBuf,
    /// The clip to play [default: the rest pose]
    #[arg(long, value_name = "NAME")]
    clip: Option<String>,
    /// Seconds into the clip. Past its end, the last frame is held [default: 0]
    #[arg(long, value_name = "S", requires = "clip", value_parser = seconds)]
    time: Option<f32>,
    /// Write the posed triangles as an OBJ file
    #[arg(long, value_name = "FILE")]
    obj: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
}

pub(super) fn seconds(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|time| (0.0..=1e6).contains(time)).ok_or("it must be a number of seconds, from 0")
}

impl ModelCommand {
    pub fn run(self) -> CommandResult {
        match self.action {
            ModelAction::Info { file } => info(&opened(&file)?.model, self.json),
            ModelAction::Pose(pose) => pose.run(self.json),
        }
    }
}

fn opened(path: &Path) -> Result<ModelFile, Failure> {
    let file = load_model(path)?;
    file.notes.iter().for_each(note);
    Ok(file)
}

fn info(model: &Model, as_json: bool) -> CommandResult {
    let bounds = bounds_of(model.posed(&model.rest_frames()));
    let joints: Vec<&str> = model.joints().map(|(_, joint)| joint.name.as_str()).collect();
    if as_json {
        let clips: Vec<_> =
            model.clips.iter().map(|clip| json!({"name": clip.name, "duration_s": clip.duration_s})).collect();
        return print_json(
            &json!({"triangles": model.triangle_count(), "joints": joints, "clips": clips, "bounds": bounds}),
        );
    }
    print(format!("{} triangles, {} joints, {} clips", model.triangle_count(), joints.len(), model.clips.len()))?;
    print_bounds(bounds)?;
    if !joints.is_empty() {
        print(format!("Joints: {}", joints.join(", ").escape_debug()))?;
    }
    let row = |clip: &AnimationClip| vec![clip.name.escape_debug().to_string(), format!("{:.3}", clip.duration_s)];
    let rows: Vec<_> = model.clips.iter().map(row).collect();
    if rows.is_empty() { Ok(()) } else { print_table(&["clip", "length s"], &rows) }
}

fn print_bounds(bounds: Option<[Vec3; 2]>) -> CommandResult {
    print(bounds.map_or("It has no mesh.".to_owned(), |[low, high]| format!("Bounds: {low:.3} to {high:.3}")))
}

/// Joints by name. Of several with one name, the first.
pub(super) fn joint_places<'a>(joints: impl Iterator<Item = (&'a str, Vec3)>) -> Map<String, Value> {
    let mut places = Map::new();
    for (name, place) in joints.filter(|(name, _)| !name.is_empty()) {
        places.entry(name).or_insert(json!(place));
    }
    places
}

pub(super) fn print_joints<'a>(joints: impl Iterator<Item = (&'a str, Vec3)>) -> CommandResult {
    let row = |(name, place): (&str, Vec3)| {
        [name.escape_debug().to_string()].into_iter().chain(place.to_array().map(|at| format!("{at:.4}"))).collect()
    };
    let rows: Vec<Vec<String>> = joints.map(row).collect();
    if rows.is_empty() { Ok(()) } else { print_table(&["joint", "x", "y", "z"], &rows) }
}

impl ModelPose {
    fn run(self, as_json: bool) -> CommandResult {
        let file = opened(&self.file)?;
        let model = &file.model;
        let frames = match &self.clip {
            Some(name) => model.frames_at(self.find_clip(model, name)?, self.time.unwrap_or(0.0)),
            None => model.rest_frames(),
        };
        if let Some(path) = &self.obj {
            self.overwrite.door().claim(path, OutputKind::PosedObj)?.save(write_obj(model.posed(&frames)))?;
        }
        let bounds = bounds_of(model.posed(&frames));
        let joints = model.joints().map(|(node, joint)| (joint.name.as_str(), frames[node].translation.into()));
        if as_json {
            return print_json(&json!({"joints": joint_places(joints), "bounds": bounds}));
        }
        print_bounds(bounds)?;
        print_joints(joints)
    }

    fn find_clip<'a>(&self, model: &'a Model, name: &str) -> Result<&'a AnimationClip, Failure> {
        model.clip(name).ok_or_else(|| {
            let likeness = |clip: &AnimationClip| strsim::jaro_winkler(&clip.name.to_lowercase(), &name.to_lowercase());
            let nearest = model.clips.iter().max_by(|one, other| likeness(one).total_cmp(&likeness(other)));
            let hint = nearest.map_or("it has none".to_owned(), |clip| format!("the nearest is {:?}", clip.name));
            Failure::failed(format!("{}: it has no clip named {name:?}; {hint}", self.file.display()))
        })
    }
}
