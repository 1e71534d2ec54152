//! The attachments that guns share: pick one, fit it to the selected gun, and edit it for every gun that has it.

use std::path::Path;

use eframe::egui::Ui;
use hitlab_sim::assets::bundle::{AnyLinked, Linked};
use hitlab_sim::assets::weapon::{Attachment, SharedAttachment, Weapon};

use super::memo::Memo;
use crate::editor::documents::{self, Document, DocumentId, Library, LibraryAction, Properties};
use crate::editor::ui::{self, Button, Icon};
use crate::platform::disk;

#[derive(Default)]
pub struct AttachmentsPane {
    /// Whether the last click in the workspace was here, so that undo and save are for the attachment.
    pub is_in_use: bool,
    was_shown: bool,
    /// The gun that was selected when it was last shown.
    gun: Option<DocumentId>,
    /// The guns that have it fitted. Finding them asks the disk where each name leads.
    fitted_to: Memo<(u64, u64), Vec<String>>,
}

impl AttachmentsPane {
    /// Call each frame.
    pub fn update(&mut self) {
        self.is_in_use &= std::mem::take(&mut self.was_shown);
    }

    pub fn show(&mut self, ui: &mut Ui, parts: &mut Library<SharedAttachment>, weapons: &mut Library<Weapon>) {
        self.was_shown = true;
        let gun = weapons.selected();
        if self.gun.replace(gun.id()) != Some(gun.id()) {
            let own = parts.documents().iter().find(|part| part.path().is_some_and(|file| has_fitted(gun, file)));
            if let Some(own) = own.map(Document::id) {
                parts.select(own);
            }
        }
        ui::toolbar(ui, |ui| {
            choose(ui, parts);
            for action in [LibraryAction::New, LibraryAction::Duplicate] {
                let (icon, label) = action.face();
                if ui::icon_button(ui, icon, &format!("{label} attachment")).clicked() {
                    parts.run(action);
                }
            }
        });
        ui::toolbar(ui, |ui| match parts.selected().path() {
            Some(file) => {
                let guns = self.fitted_to.get((parts.revision(), weapons.revision()), || {
                    let guns = weapons.documents().iter().filter(|gun| has_fitted(gun, file));
                    guns.map(|gun| gun.name().to_owned()).collect()
                });
                let gun = weapons.selected().name().to_owned();
                let is_on = guns.contains(&gun);
                let label = if is_on { format!("Take off {gun}") } else { format!("Fit to {gun}") };
                if ui.add(Button::new(&label).icon(if is_on { Icon::X } else { Icon::Plus })).clicked() {
                    fit(weapons, file, !is_on);
                }
                ui::hint(
                    ui,
                    &if guns.is_empty() { "On no gun yet".to_owned() } else { format!("On {}", guns.join(", ")) },
                );
            }
            None => {
                if ui.add(Button::new("Save it to fit it to guns").icon(Icon::Save)).clicked() {
                    parts.run(LibraryAction::SaveAs);
                }
            }
        });
        documents::inspector(ui, parts, Properties::all());
    }
}

fn choose(ui: &mut Ui, parts: &mut Library<SharedAttachment>) {
    let mut chosen = parts.selected().id();
    let label = |part: &Document<SharedAttachment>| match parts.distinction(part, |part| &part.name) {
        _ if part.is_built_in() => format!("{} (example)", part.name()),
        Some(place) => place,
        None => part.name().to_owned(),
    };
    let labels: Vec<String> = parts.documents().iter().map(label).collect();
    let listed: Vec<_> = parts.documents().iter().map(Document::id).zip(labels.iter().map(String::as_str)).collect();
    ui::select(ui, "Attachment", &mut chosen, &listed);
    if chosen != parts.selected().id() {
        parts.select(chosen);
    }
}

fn names(part: &Attachment, folder: &Path, file: &Path) -> bool {
    part.file.as_ref().is_some_and(|own| disk::attachment_path(folder, own.name()).as_deref() == Some(file))
}

fn has_fitted(gun: &Document<Weapon>, file: &Path) -> bool {
    gun.value().is_some_and(|it| it.attachments.iter().any(|part| part.fitted && names(part, gun.folder(), file)))
}

fn fit(weapons: &mut Library<Weapon>, file: &Path, fitted: bool) {
    let folder = weapons.base_folder().to_owned();
    weapons.edit(|gun| match gun.attachments.iter_mut().find(|part| names(part, &folder, file)) {
        Some(part) => part.fitted = fitted,
        None => {
            let file = Some(Linked::named(disk::name_from(&folder, file)));
            gun.attachments.push(Attachment { file, ..Attachment::default() });
        }
    });
}
