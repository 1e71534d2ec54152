//! Asks where an export goes, and writes it: the measured table, a studio's own table, or patch notes.

use std::path::Path;

use hitlab_sim::assets::weapon::Weapon;

use super::changes::{folder_of, weapons_in};
use crate::editor::documents::Library;
use crate::editor::documents::{PathPrompt, Picked};
use crate::editor::ui::Tone;
use crate::editor::workspace::Context;
use crate::platform::disk;
use crate::platform::weapon_tables::{ExchangeError, WeaponFolder};

struct Pending {
    prompt: PathPrompt,
    bytes: Vec<u8>,
    /// Follows the path in the notice.
    summary: String,
}

#[derive(Default)]
pub struct TableExporter(Option<Pending>);

impl TableExporter {
    pub fn begin(&mut self, title: &str, suggestion: &Path, bytes: Vec<u8>) {
        self.0 = Some(Pending { prompt: PathPrompt::save(title, suggestion), bytes, summary: String::new() });
    }

    /// The selected weapon's folder, or else any open one, in the layout of the table that it was imported from.
    pub fn begin_in_own_layout(&mut self, library: &Library<Weapon>, cx: &mut Context) -> Result<(), ExchangeError> {
        let folders = std::iter::once(library.selected()).chain(library.documents()).filter_map(folder_of);
        let mut folders = folders.map(|path| WeaponFolder { path: path.to_owned(), ..WeaponFolder::default() });
        let Some(folder) = folders.find(|folder| folder.mapping_path().exists()) else {
            cx.notify(Tone::Info, "Import a table first. Its weapons can then be exported in its layout.");
            return Ok(());
        };
        let mapping = folder.mapping()?;
        let source = folder.layout(&mapping)?;
        let (export, bytes) = source.export(&mapping, &weapons_in(library, Some(&folder.path)))?;
        let suggestion = folder.path.with_added_extension(source.sheet.extension());
        let summary = format!(". Cells changed: {}; rows added: {}", export.changed_cells, export.added.len());
        for line in &export.unread {
            cx.notify(Tone::Warning, format!("{}, {}, cannot be read and stays as it was", line.name, line.place));
        }
        self.0 =
            Some(Pending { prompt: PathPrompt::save("Export in the table's own layout", &suggestion), bytes, summary });
        Ok(())
    }

    pub fn update(&mut self, library: &Library<Weapon>, cx: &mut Context) {
        let Some(Pending { prompt, bytes, summary }) = &mut self.0 else { return };
        match prompt.show(cx.egui) {
            None => return,
            Some(Picked::Cancelled) => {}
            Some(Picked::Path(path)) => match disk::export(&path, &library.files(), bytes) {
                Ok(()) => cx.notify(Tone::Success, format!("Exported {}{summary}", path.display())),
                Err(error) => return prompt.refuse(error),
            },
        }
        self.0 = None;
    }
}
