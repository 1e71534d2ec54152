//! Asks where an export goes, and writes it.

use std::path::PathBuf;

use hitlab_aim::settings::AimProfile;
use hitlab_aim::settings::curves::CurveKind;
use hitlab_import::curves::export::CurveFormat;

use crate::editor::documents::Library;
use crate::editor::documents::{PathPrompt, Picked};
use crate::editor::ui::Tone;
use crate::editor::workspace::Context;
use crate::platform::disk;

pub const FORMATS: [CurveFormat; 4] =
    [CurveFormat::UnrealCsv, CurveFormat::Godot, CurveFormat::Unity, CurveFormat::Json];

pub fn label(format: CurveFormat) -> &'static str {
    match format {
        CurveFormat::UnrealCsv => "Export the profile for Unreal…",
        CurveFormat::Godot => "Export the profile and this curve for Godot…",
        CurveFormat::Unity => "Export the profile for Unity…",
        CurveFormat::Json => "Export the profile as JSON…",
    }
}

#[derive(Default)]
pub struct CurveExporter {
    /// The prompt, and the text that it is for.
    pending: Option<(PathPrompt, String)>,
    last_folder: Option<PathBuf>,
}

impl CurveExporter {
    pub fn begin(&mut self, format: CurveFormat, curve: CurveKind, profiles: &Library<AimProfile>) {
        let (document, profile) = (profiles.selected(), profiles.value());
        let (part, extension) = match format {
            CurveFormat::Godot => (curve.name(), "tres"),
            CurveFormat::UnrealCsv => ("curves", "csv"),
            CurveFormat::Unity => ("curves", "json"),
            CurveFormat::Json => ("profile", "json"),
        };
        let beside = document.path().and_then(|path| Some(path.parent()?.to_owned()));
        let folder = self.last_folder.clone().or(beside).unwrap_or_else(|| ".".into());
        let suggestion = folder.join(format!("{}_{part}.{extension}", document.name()));
        self.pending =
            Some((PathPrompt::save(label(format).trim_end_matches('…'), &suggestion), format.write(profile, curve)));
    }

    pub fn update(&mut self, profiles: &Library<AimProfile>, cx: &mut Context) {
        let Some((prompt, text)) = &mut self.pending else { return };
        match prompt.show(cx.egui) {
            None => return,
            Some(Picked::Cancelled) => {}
            Some(Picked::Path(path)) => {
                if let Err(error) = disk::export(&path, &profiles.files(), text) {
                    return prompt.refuse(error);
                }
                cx.notify(Tone::Success, format!("Exported {}", path.display()));
                self.last_folder = path.parent().map(PathBuf::from);
            }
        }
        self.pending = None;
    }
}
