//! How one file names another: by a path that reads the same on every system, and follows the two when they move.

use std::io;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use hitlab_import::weapon_table::is_device_name;
use hitlab_schema::{Asset, document};

use crate::platform::disk::AssetKind;

/// One spelling for each path, whether or not it exists. A file that is a symbolic link keeps its own name.
pub fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned());
    match (path.canonicalize(), path.parent(), path.file_name()) {
        // Where the disk ignores case, this is also how the file itself is spelled.
        (Ok(real), ..) if real.is_dir() || real.is_file() && !path.is_symlink() => as_typed(real),
        (_, Some(parent), Some(name)) => resolved(parent).join(name),
        // It ends in `..` and climbs out of a folder that is not there yet.
        (_, Some(parent), None) => resolved(parent).parent().map_or(path.clone(), Path::to_owned),
        _ => path,
    }
}

/// Windows gives a canonical path as `\\?\C:\…` or `\\?\UNC\server\…`, which no user would type.
fn as_typed(path: PathBuf) -> PathBuf {
    match path.to_str().and_then(|text| text.strip_prefix(r"\\?\")) {
        Some(rest) if rest.get(1..2) == Some(":") => rest.into(),
        Some(rest) if let Some(share) = rest.strip_prefix(r"UNC\") => format!(r"\\{share}").into(),
        _ => path,
    }
}

/// Fails for a name that Windows cannot give a file. What is saved as `nul.ron` is lost there, and `12:30.ron` is hidden
/// inside a file named `12`.
pub(super) fn refuse_unfit(path: &Path) -> io::Result<()> {
    let Some(Component::Normal(name)) = path.components().next_back() else { return Ok(()) };
    let name = name.to_string_lossy();
    let cause = match name.split('.').next() {
        Some(stem) if is_device_name(stem.trim_end()) => {
            format!("the name `{stem}` is kept for a device on Windows")
        }
        _ if let Some(sign) = name.chars().find(|sign| r#":*?"<>|"#.contains(*sign)) => {
            format!("a file's name may hold no `{sign}` on Windows")
        }
        _ => return Ok(()),
    };
    Err(io::Error::other(cause))
}

/// Where a path in a file in `folder` leads. One that was written on Windows may have backslashes.
pub fn beside(folder: &Path, name: impl AsRef<Path>) -> PathBuf {
    let exact = folder.join(&name);
    let portable = folder.join(name.as_ref().to_string_lossy().replace('\\', "/"));
    if !exact.exists() && portable.exists() { portable } else { exact }
}

/// How a file in `folder` names `path`: from there, with forward slashes. It stays absolute where the two have only the
/// root in common, or lie on different drives.
pub fn name_from(folder: &Path, path: &Path) -> String {
    let (folder, path) = (resolved(folder), resolved(path));
    let mut shared = folder.ancestors().enumerate().filter(|(_, ancestor)| ancestor.parent().is_some());
    let Some((up, rest)) = shared.find_map(|(up, ancestor)| Some((up, path.strip_prefix(ancestor).ok()?))) else {
        return path.display().to_string().replace(MAIN_SEPARATOR, "/");
    };
    let steps = std::iter::repeat_n("..".into(), up).chain(rest.iter().map(|step| step.to_string_lossy()));
    steps.collect::<Vec<_>>().join("/")
}

/// The file that `name` stands for: a path from `folder` with or without `.ron`, or a name in the kind's `usual` folder.
pub(super) fn find(folder: &Path, name: &Path, usual: &str) -> Option<PathBuf> {
    let mut file = name.as_os_str().to_owned();
    file.push(".ron");
    let candidates = [beside(folder, name), beside(folder, &file), beside(&folder.join(usual), &file)];
    candidates.into_iter().find(|path| path.exists() && !path.is_dir())
}

/// The `text` of a file in the folder `from`, changed so that it names the same files from the folder `to`. A text that
/// cannot be read stays as it is, and so does a name that leads nowhere.
pub fn moved<A: Asset>(text: &str, from: &Path, to: &Path) -> String {
    document::with_texts::<A>(text, &mut |field, name| {
        let is_model = ["model.file", "rig.model"].contains(&field) || field.starts_with("rig.clip_files");
        let leads_to = |folder: &Path| match AssetKind::named_by(A::KIND, field) {
            Some(kind) if kind.has_built_in(name) => None,
            Some(kind) => find(folder, Path::new(name), kind.folder).map(|path| resolved(&path)),
            None if field.rsplit('.').next() == Some("recording") || is_model => {
                Some(resolved(&beside(folder, name))).filter(|path| path.is_file())
            }
            None => None,
        };
        // A document with no file may have had to name its model in full. Its file can do better.
        let is_loose = is_model && from.as_os_str().is_empty();
        leads_to(from).filter(|file| is_loose || leads_to(to).as_ref() != Some(file)).map(|file| name_from(to, &file))
    })
}

/// The file's name behind that of its folder.
pub fn short_path(path: &Path) -> String {
    let parts: Vec<_> = path.iter().collect();
    parts[parts.len().saturating_sub(2)..].iter().collect::<PathBuf>().display().to_string()
}
