//! Keeps the open guns in step with the shared attachments that they name, edits that are not saved included.

use std::path::PathBuf;
use std::sync::Arc;

use hitlab_schema::Value;
use hitlab_sim::assets::weapon::{SharedAttachment, Weapon};

use super::document::{Document, DocumentId};
use super::library::Library;
use crate::platform::disk;

#[derive(Default)]
pub(super) struct Sharing {
    /// Each attachment's file as the guns last got it: its value, and its saved text.
    given: Vec<(PathBuf, Option<Arc<SharedAttachment>>, String)>,
    /// The names whose folders have been looked for.
    sought: Vec<(DocumentId, String)>,
}

impl Sharing {
    /// Call each frame.
    pub(super) fn update(&mut self, weapons: &mut Library<Weapon>, attachments: &mut Library<SharedAttachment>) {
        self.list_named_folders(weapons, attachments);
        let files = attachments.documents().iter().filter_map(|it| Some((it.path()?, it.value(), it.saved_text())));
        if !files.clone().eq(self.given.iter().map(|(path, value, saved)| (&**path, value.as_ref(), &**saved))) {
            self.given =
                files.map(|(path, value, saved)| (path.to_owned(), value.cloned(), saved.to_owned())).collect();
            let open = |(path, value, _): &(PathBuf, Option<Arc<SharedAttachment>>, _)| {
                Some((path.clone(), value.as_deref()?.clone()))
            };
            weapons.follow_attachments(self.given.iter().filter_map(open).collect());
        }
    }

    /// A folder that is listed is watched, and its files can be edited.
    fn list_named_folders(&mut self, weapons: &Library<Weapon>, attachments: &mut Library<SharedAttachment>) {
        for gun in weapons.documents() {
            for name in named_by(gun) {
                if self.sought.iter().all(|(id, sought)| (*id, sought) != (gun.id(), name)) {
                    self.sought.push((gun.id(), name.clone()));
                    let file = disk::attachment_path(gun.folder(), name);
                    let file = file.unwrap_or_else(|| disk::beside(gun.folder(), name));
                    attachments.add_folders(file.parent().filter(|it| it.is_dir()).map(PathBuf::from).as_slice());
                }
            }
        }
    }
}

/// Taken from the draft, since a gun whose attachment is missing or broken has no value.
fn named_by(gun: &Document<Weapon>) -> impl Iterator<Item = &String> {
    let parts = gun.draft().and_then(|draft| draft.at("attachments")).into_iter().flat_map(Value::children);
    parts.filter_map(|part| if let [Value::Text(name)] = part.at("file")?.children() { Some(name) } else { None })
}
