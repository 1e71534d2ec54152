//! Assets by name or path, folders of them, and clips.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use hitlab_import::text::Decoded;
use hitlab_schema::Asset;
use hitlab_schema::document::suggestion;
use hitlab_sim::assets::bundle::{Blob, Cache, MAX_BLOB_BYTES};
use hitlab_sim::replay::{Clip, file as clip_file};

use super::{DiskError, command, names, read_decoded, read_in, read_up_to};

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
        let siblings = files_if_any(exact.parent().unwrap_or(folder));
        let names = siblings.iter().filter_map(|path| path.file_name()?.to_str());
        suggestion(&name.file_name().unwrap_or_default().to_string_lossy(), names.take(40))
    } else {
        suggestion(&typed, A::BUILT_IN.iter().map(|(name, _)| *name))
    };
    Err(DiskError::Unknown { name: typed.into_owned(), kind: A::KIND, hint })
}

/// As [`locate`], for a name that a user typed. In a command the working folder is the project: its file wins over the
/// built-in of the same name, and the user is told which file a name stands for.
pub fn locate_typed<A: Asset>(name: &Path) -> Result<AssetSource, DiskError> {
    let mut source = locate::<A>(Path::new(""), name)?;
    let own = Path::new(A::FOLDER).join(name).with_added_extension("ron");
    if let AssetSource::BuiltIn(text) = source
        && command::is_running()
        && own.is_file()
        // An untouched copy, as `init` writes it, is the built-in still, whatever a checkout made of its line ends.
        && read_decoded(&own, A::MAX_BYTES)?.text.lines().ne(text.lines())
    {
        source = AssetSource::File(own);
    }
    if let AssetSource::File(file) = &source
        && file != name
    {
        command::announce(name, file);
    }
    Ok(source)
}

/// Loads what a typed name stands for: see [`locate_typed`].
pub fn load<A: Asset>(name: impl AsRef<Path>) -> Result<A, DiskError> {
    locate_typed::<A>(name.as_ref())?.load(name.as_ref())
}

/// Loads what a name stands for in a file in `folder`: a built-in, or else a file.
pub fn load_beside<A: Asset>(folder: &Path, name: impl AsRef<Path>) -> Result<A, DiskError> {
    locate::<A>(folder, name.as_ref())?.load(name.as_ref())
}

impl AssetSource {
    /// Where the paths in it start.
    pub fn folder(&self) -> &Path {
        match self {
            Self::File(path) if let Some(folder) = path.parent() => folder,
            _ => Path::new(""),
        }
    }

    /// The file that may be edited in place, and the text to start from. `name` is what led here.
    pub fn text_to_revise<A: Asset>(&self, name: &Path) -> Result<(PathBuf, Decoded), DiskError> {
        Ok(match self {
            // The project's untouched copy stands for the built-in.
            Self::BuiltIn(text) => (
                Path::new(A::FOLDER).join(name).with_added_extension("ron"),
                Decoded { text: (*text).to_owned(), ..Decoded::default() },
            ),
            Self::File(path) => (path.clone(), read_decoded(path, A::MAX_BYTES)?),
        })
    }

    fn load<A: Asset>(self, name: &Path) -> Result<A, DiskError> {
        match self {
            Self::BuiltIn(text) => Ok(A::from_text(text).map_err(|error| error.in_file(name.display()))?),
            Self::File(path) => load_file(&path),
        }
    }
}

pub fn load_file<A: Asset>(path: &Path) -> Result<A, DiskError> {
    let reading = read_in(&read_decoded(path, A::MAX_BYTES)?.text, path.parent().unwrap_or(path), &[]);
    Ok(reading.asset.map_err(|error| error.in_file(path.display()))?)
}

/// A large file that an asset names. One that has been read before, under any name, is not decoded again.
pub fn read_blob(path: &Path) -> Result<Blob, DiskError> {
    Ok(remember(Blob::new(read_up_to(path, MAX_BLOB_BYTES)?)))
}

/// Keeps a blob for the clips that name it. Returns the earlier one with the same bytes, if there is one.
pub fn remember(blob: Blob) -> Blob {
    blobs_read().keep(blob)
}

fn blobs_read() -> MutexGuard<'static, Cache> {
    static READ: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);
    READ.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A clip, and the format that its file is in. It gets the levels and models that it names, if they have been read.
pub fn load_clip(path: &Path) -> Result<(Clip, u16), DiskError> {
    let bytes = read_up_to(path, clip_file::MAX_BYTES)?;
    let known = blobs_read().clone();
    let read = clip_file::read_with(&bytes, &known).and_then(|clip| Ok((clip, clip_file::format_of(&bytes)?)));
    read.map_err(|cause| DiskError::Clip { path: path.to_owned(), cause })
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

/// For a folder that need not exist. One that cannot be listed is logged, and only once, since folders are polled.
pub fn files_if_any(folder: &Path) -> Vec<PathBuf> {
    static LOGGED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    list_files(folder).unwrap_or_else(|error| {
        if !error.is_missing() && LOGGED.lock().is_ok_and(|mut logged| logged.insert(folder.to_owned())) {
            tracing::warn!("{error}");
        }
        Vec::new()
    })
}
