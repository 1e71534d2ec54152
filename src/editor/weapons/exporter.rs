//! Asks where an export goes, and writes it: the measured table or patch notes.

use std::path::Path;

use hitlab_sim::assets::weapon::Weapon;

use crate::editor::documents::Library;
use crate::editor::documents::{PathPrompt, Picked};
use crate::editor::ui::Tone;
use crate::editor::workspace::Context;
use crate::platform::disk;

struct Pending {
    prompt: PathPrompt,
    bytes: Vec<u8>,
}

#[derive(Default)]
pub struct TableExporter(Option<Pending>);

impl TableExporter {
    pub fn begin(&mut self, title: &str, suggestion: &Path, bytes: Vec<u8>) {
        self.0 = Some(Pending { prompt: PathPrompt::save(title, suggestion), bytes });
    }

    pub fn update(&mut self, library: &Library<Weapon>, cx: &mut Context) {
        let Some(Pending { prompt, bytes }) = &mut self.0 else { return };
        match prompt.show(cx.egui) {
            None => return,
            Some(Picked::Cancelled) => {}
            Some(Picked::Path(path)) => match disk::export(&path, &library.files(), bytes) {
                Ok(()) => cx.notify(Tone::Success, format!("Exported {}", path.display())),
                Err(error) => return prompt.refuse(error),
            },
        }
        self.0 = None;
    }
}
