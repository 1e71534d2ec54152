//! `hitlab character import` and `fit`: the commands that write a character's file.

use std::path::{Path, PathBuf};

use hitlab_import::character::{CoverageMeter, refit};
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::rig::{ClipSlot, Joint, JointRoles, StanceClips};
use hitlab_sim::game::held_pose::HeldPose;
use serde_json::{Map, Value};

use super::coverage::{model_of, percent, summary};
use crate::cli::output::{CommandResult, note, print, print_json, print_table};
use crate::cli::overwrite::Overwrite;
use crate::platform::characters::RigFiles;
use crate::platform::disk::OutputKind;
use crate::platform::setup::load_typed;

#[derive(clap::Args)]
pub struct CharacterImport {
    /// A glTF, GLB or FBX file with a humanoid in it
    model: PathBuf,
    /// Another file with clips, for this rig or any other humanoid. It may be given several times
    #[arg(long, value_name = "FILE")]
    clips: Vec<PathBuf>,
    /// Scale the model to this height [default: its own, if that is a person's]
    #[arg(long, value_name = "M", value_parser = height)]
    height: Option<f32>,
    /// The character file to write. It names the model, which stays where it is
    #[arg(long, value_name = "FILE.ron")]
    out: PathBuf,
    #[command(flatten)]
    overwrite: Overwrite,
}

#[derive(clap::Args)]
pub struct CharacterFit {
    /// An imported character's file. Its hitboxes are replaced
    file: PathBuf,
    #[command(flatten)]
    overwrite: Overwrite,
}

fn height(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|meters| (0.5..=5.0).contains(meters)).ok_or("it must be between 0.5 and 5 meters")
}

impl CharacterImport {
    pub fn run(self, as_json: bool) -> CommandResult {
        let files = RigFiles::of(&self.model, &self.clips)?;
        let out = self.overwrite.door().claim(&self.out, OutputKind::Work)?;
        let imported = files.import(self.height, self.out.parent().unwrap_or(Path::new("")))?;
        out.save_asset(&imported.character)?;
        imported.notes.iter().for_each(note);
        report(&imported.character, &self.out, imported.notes, as_json)
    }
}

impl CharacterFit {
    pub fn run(self, as_json: bool) -> CommandResult {
        let character: Character = load_typed(&self.file)?;
        let meter = CoverageMeter::new(&character, model_of(&character, &self.file)?);
        let out = self.overwrite.door().revise(&self.file, &self.file, OutputKind::Work)?;
        let character = refit(&character, &meter);
        out.save_asset(&character)?;
        report(&character, &self.file, Vec::new(), as_json)
    }
}

fn report(character: &Character, path: &Path, notes: Vec<String>, as_json: bool) -> CommandResult {
    let meter = CoverageMeter::new(character, model_of(character, path)?);
    let (coverage, source) = (meter.report(character, &HeldPose::ALL), character.rig.as_ref().expect("it has a model"));
    let mut roles: Vec<_> = Joint::ALL.map(JointRoles::key).into_iter().zip(source.roles.names()).collect();
    roles.retain(|(_, name)| !name.is_empty());
    let clips = ClipSlot::ALL.map(StanceClips::key).into_iter().zip(source.clips.names());
    if as_json {
        let entry = |(key, name): (&str, String)| (key.to_owned(), Some(name).filter(|name| !name.is_empty()).into());
        let mut document = summary(&coverage);
        document["roles"] = roles.into_iter().map(entry).collect::<Map<String, Value>>().into();
        document["clips"] = clips.map(entry).collect::<Map<String, Value>>().into();
        (document["hitboxes"], document["notes"]) = (character.shapes.len().into(), notes.into());
        return print_json(&document);
    }
    let row = |(key, name): (&str, String)| {
        vec![key.to_owned(), if name.is_empty() { "(Hitlab's own)".into() } else { name }]
    };
    print_table(&["role", "joint"], &roles.into_iter().map(row).collect::<Vec<_>>())?;
    print("")?;
    print_table(&["stance", "clip"], &clips.map(row).collect::<Vec<_>>())?;
    let (count, total) = (character.shapes.len(), coverage.total());
    print(format!(
        "\nWrote {}: {count} hitboxes, {} covered and {} air.",
        path.display(),
        percent(total.covered()),
        percent(total.air())
    ))
}
