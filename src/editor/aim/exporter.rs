//! Asks where an export goes, and writes it.

use std::path::PathBuf;

use hitlab_aim::settings::curves::CurveKind;
use hitlab_import::curves::export::CurveFormat;

use crate::editor::documents::{PathPrompt, Picked};
use crate::editor::shell::Context;
use crate::editor::ui::Tone;
use crate::platform::disk;

/// Each format's command id, menu entry and extension.
pub const EXPORTS: [(CurveFormat, &str, &str, &str); 4] = [
    (CurveFormat::UnrealCsv, "export-unreal", "Export curves for Unreal…", "csv"),
    (CurveFormat::Godot, "export-godot", "Export this curve for Godot…", "tres"),
    (CurveFormat::Unity, "export-unity", "Export curves for Unity…", "json"),
    (CurveFormat::Json, "export-json", "Export the profile as JSON…", "json"),
];

#[derive(Default)]
pub struct CurveExporter {
    /// The prompt, and the text that it is for.
    pending: Option<(PathPrompt, String)>,
    last_folder: Option<PathBuf>,
}

impl CurveExporter {
    /// Does nothing unless `id` is one of [`EXPORTS`].
    pub fn begin(&mut self, id: &str, curve: CurveKind, cx: &Context) {
        let Some(&(format, _, label, extension)) = EXPORTS.iter().find(|export| export.1 == id) else { return };
        let (document, profile) = (cx.session.profiles.selected(), cx.session.profiles.value());
        let part = match format {
            CurveFormat::Godot => curve.name(),
            CurveFormat::UnrealCsv | CurveFormat::Unity => "curves",
            CurveFormat::Json => "profile",
        };
        let beside = document.path().and_then(|path| Some(path.parent()?.to_owned()));
        let folder = self.last_folder.clone().or(beside).or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let suggestion = folder.join(format!("{}_{part}.{extension}", document.name()));
        self.pending = Some((PathPrompt::save(label.trim_end_matches('…'), &suggestion), format.write(profile, curve)));
    }

    pub fn update(&mut self, cx: &mut Context) {
        let Some((prompt, text)) = &mut self.pending else { return };
        match prompt.show(cx.egui) {
            None => return,
            Some(Picked::Cancelled) => {}
            Some(Picked::Path(path)) => {
                if let Err(error) = disk::export(&path, &cx.session.profiles.files(), text) {
                    return prompt.refuse(error);
                }
                cx.notify(Tone::Success, format!("Exported {}", path.display()));
                self.last_folder = path.parent().map(PathBuf::from);
            }
        }
        self.pending = None;
    }
}
