//! Asks where a character's hitboxes go, and writes them for an engine.

use hitlab_import::character::{HitboxFormat, export_hitboxes};
use hitlab_sim::assets::character::Character;

use crate::editor::documents::{Library, PathPrompt, Picked};
use crate::editor::ui::Tone;
use crate::editor::workspace::Context;
use crate::platform::disk;

pub const EXPORTS: [(HitboxFormat, &str); 4] = [
    (HitboxFormat::Godot, "Export the hitboxes for Godot…"),
    (HitboxFormat::Unity, "Export the hitboxes for Unity…"),
    (HitboxFormat::Unreal, "Export the hitboxes for Unreal…"),
    (HitboxFormat::Json, "Export the hitboxes as JSON…"),
];

#[derive(Default)]
pub struct HitboxExporter(Option<(PathPrompt, String)>);

impl HitboxExporter {
    /// `baked` is the selected character with its model.
    pub fn begin(&mut self, format: HitboxFormat, baked: &Character, library: &Library<Character>) {
        let stem = match format {
            // Unity finds a component by its file's name.
            HitboxFormat::Unity => "HitlabHitboxes".to_owned(),
            _ => format!("{}-hitboxes", library.selected().name()),
        };
        let suggestion = library.base_folder().join(format!("{stem}.{}", format.extension()));
        self.0 = Some((PathPrompt::save("Export the hitboxes", &suggestion), export_hitboxes(baked, format)));
    }

    /// No export may replace one of the `model_files`, or an open character.
    pub fn update(&mut self, library: &Library<Character>, model_files: &[std::path::PathBuf], cx: &mut Context) {
        let Some((prompt, text)) = &mut self.0 else { return };
        match prompt.show(cx.egui) {
            None => return,
            Some(Picked::Cancelled) => {}
            Some(Picked::Path(path)) => {
                match disk::export(&path, &[&library.files()[..], model_files].concat(), text) {
                    Ok(()) => cx.notify(Tone::Success, format!("Exported {}", path.display())),
                    Err(error) => return prompt.refuse(error),
                }
            }
        }
        self.0 = None;
    }
}
