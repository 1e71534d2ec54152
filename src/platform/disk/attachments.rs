//! The shared attachments that a weapon names. They are read whenever it is, since it is another gun without them.

use std::any::Any;
use std::path::{Path, PathBuf};

use hitlab_schema::document::{self, DocumentError, Reading};
use hitlab_schema::{Asset, Problem};
use hitlab_sim::assets::bundle::{AnyLinked, Blob, Linked};
use hitlab_sim::assets::weapon::{SharedAttachment, Weapon};

use super::{DiskError, names, read_decoded};

/// Attachments that are open in the editor, by their resolved paths. Each stands in for its file.
pub type OpenAttachments = [(PathBuf, SharedAttachment)];

/// As [`document::read`], for a file in `folder`. A weapon gets its shared attachments.
pub fn read_in<A: Asset>(text: &str, folder: &Path, open: &OpenAttachments) -> Reading<A> {
    let mut reading = document::read::<A>(text);
    if let Some(weapon) = reading.asset.as_mut().ok().and_then(|asset| (asset as &mut dyn Any).downcast_mut::<Weapon>())
        && let Err(problem) = attach(weapon, folder, open)
    {
        let named = weapon.get(&problem.path).and_then(|value| value.at("file").cloned().or(Some(value)));
        let name = named.and_then(|value| value.children().first().map(ToString::to_string));
        let mut error = DocumentError::at(text, name.as_deref().unwrap_or("attachments"), problem.to_string());
        error.faults[0].path = problem.path;
        reading.asset = Err(error);
    }
    reading
}

/// Reads each shared attachment that `weapon` lacks. Its paths start at `folder`.
pub fn attach(weapon: &mut Weapon, folder: &Path, open: &OpenAttachments) -> Result<(), Problem> {
    for (index, part) in weapon.attachments.iter_mut().enumerate() {
        if let Some(file) = part.file.as_mut().filter(|file| file.get().is_none()) {
            let refused = |cause| Problem { path: format!("attachments.{index}.file"), cause };
            *file = read_attachment(folder, file.name(), open).map_err(refused)?;
        }
    }
    weapon.check_shared_attachments()
}

/// The file that a gun in `folder` means by `name`.
pub fn attachment_path(folder: &Path, name: &str) -> Option<PathBuf> {
    names::find(folder, Path::new(name), SharedAttachment::FOLDER).map(|path| names::resolved(&path))
}

/// The error is a cause for users.
pub fn read_attachment(folder: &Path, name: &str, open: &OpenAttachments) -> Result<Linked<SharedAttachment>, String> {
    let missing = || format!("there is no file `{name}`; name an attachment by its path from the gun's file");
    let path = attachment_path(folder, name).ok_or_else(missing)?;
    let read = || -> Result<SharedAttachment, DiskError> {
        let text = read_decoded(&path, SharedAttachment::MAX_BYTES)?.text;
        Ok(SharedAttachment::from_text(&text).map_err(|error| error.in_file(path.display()))?)
    };
    let shared = match open.iter().find(|(own, _)| *own == path) {
        Some((_, edited)) => edited.clone(),
        None => read().map_err(|error| error.to_string())?,
    };
    Linked::new(name, Blob::new(shared.to_text()))
}
