//! Assets by name or path, folders of them, and clips.

use std::fs;
use std::path::{Path, PathBuf};

use hitlab_import::text::Decoded;
use hitlab_schema::Asset;
use hitlab_schema::document::{patch, suggestion};
use hitlab_sim::replay::{Clip, file as clip_file};

use super::{DiskError, names, read_decoded, read_up_to, save};

/// Where a name leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AssetSource {
    /// A built-in's text.
    BuiltIn(&'static str),
    File(PathBuf),
}

/// Resolves a built-in's name, a path from `folder` with or without `.ron`, or a name in the kind's usual folder.
pub fn locate<A: Asset>(folder: &Path, name: &Path) -> Result<AssetSource, DiskError> {
    let typed = name.to_string_lossy();
    if let Some(text) = A::built_in_text(&typed) {
        return Ok(AssetSource::BuiltIn(text));
    }
    let exact = folder.join(name);
    if let Some(path) = names::find(folder, name, A::FOLDER) {
        return Ok(AssetSource::File(path));
    } else if exact.is_dir() && !typed.is_empty() {
        return Ok(AssetSource::File(exact));
    }
    let hint = if name.extension().is_some() || name.components().count() > 1 {
        let siblings = list_files(exact.parent().unwrap_or(folder)).unwrap_or_default();
        let names = siblings.iter().filter_map(|path| path.file_name()?.to_str());
        suggestion(&name.file_name().unwrap_or_default().to_string_lossy(), names.take(40))
    } else {
        suggestion(&typed, A::BUILT_IN.iter().map(|(name, _)| *name))
    };
    Err(DiskError::Unknown { name: typed.into_owned(), kind: A::KIND, hint })
}

/// Loads a built-in by its name, or else a file.
pub fn load<A: Asset>(name: impl AsRef<Path>) -> Result<A, DiskError> {
    load_beside(Path::new(""), name)
}

/// As [`load`], for a name that stands in a file in `folder`.
pub fn load_beside<A: Asset>(folder: &Path, name: impl AsRef<Path>) -> Result<A, DiskError> {
    match locate::<A>(folder, name.as_ref())? {
        AssetSource::BuiltIn(text) => Ok(A::from_text(text).map_err(|error| error.in_file(name.as_ref().display()))?),
        AssetSource::File(path) => load_file(&path),
    }
}

pub fn load_file<A: Asset>(path: &Path) -> Result<A, DiskError> {
    Ok(A::from_text(&read_decoded(path, A::MAX_BYTES)?.text).map_err(|error| error.in_file(path.display()))?)
}

/// A clip, and the format that its file is in.
pub fn load_clip(path: &Path) -> Result<(Clip, u16), DiskError> {
    let bytes = read_up_to(path, clip_file::MAX_BYTES)?;
    let read = clip_file::read(&bytes).and_then(|clip| Ok((clip, clip_file::format_of(&bytes)?)));
    read.map_err(|cause| DiskError::Clip { path: path.to_owned(), cause })
}

/// Writes an asset. In a file that is already there only what differs changes; one that holds something else is refused.
pub fn save_asset<A: Asset>(path: impl AsRef<Path>, asset: &A) -> Result<(), DiskError> {
    let path = path.as_ref();
    let Decoded { text, encoding } =
        if path.is_file() { read_decoded(path, A::MAX_BYTES)? } else { Decoded::default() };
    if text.trim().is_empty() {
        return save(path, encoding.encode(&asset.to_text()));
    }
    let patched = patch(&text, asset).map_err(|error| error.in_file(path.display()))?;
    if patched == text { Ok(()) } else { save(path, encoding.encode(&patched)) }
}

/// The `.ron` files of a folder, by name. Hidden files, such as editors' locks and swap files, are left out.
pub fn list_files(folder: &Path) -> Result<Vec<PathBuf>, DiskError> {
    let readable = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let names = fs::read_dir(readable).map_err(DiskError::of("list", folder))?.flatten().map(|entry| entry.file_name());
    let mut files: Vec<PathBuf> = names
        .filter(|name| !name.as_encoded_bytes().starts_with(b"."))
        .map(|name| folder.join(name))
        .filter(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron")))
        // A link that leads nowhere stays, to be reported. A pipe would hang its reader.
        .filter(|path| path.is_file() || !path.exists())
        .collect();
    files.sort_by_cached_key(|path| (path.file_stem().map(|stem| stem.to_ascii_lowercase()), path.clone()));
    Ok(files)
}
