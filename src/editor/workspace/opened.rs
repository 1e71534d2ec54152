//! A file that was opened or dropped, and what kind it is.

use std::io::Read;
use std::path::{Path, PathBuf};

use hitlab_import::model::MODEL_EXTENSIONS;
use hitlab_import::{shot_log, text};
use hitlab_schema::document;

use crate::platform::disk::{self, DiskError};

/// Enough to get past any comment at the top of a file.
const HEAD_BYTES: u64 = 256 << 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OpenedKind {
    Folder,
    Clip,
    ShotLog,
    /// The shell reads it, and then offers it as a [`Self::Model`].
    UnreadModel,
    Model(ModelKind),
    /// With the kind that it names, such as `Weapon`, or that its fields suggest.
    Ron(Option<String>),
    GunModel,
    WeaponTable,
    AimCurve,
    PlayerTable,
    PingRecording,
    /// Of the user's own build, to calibrate to.
    Measurements,
    /// Anything else. The shell reads it, and offers it as one of the five above if it can be one.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelKind {
    Skinned,
    /// It has too few joints for a humanoid, as a rigged gun.
    Jointed,
    /// It has no mesh.
    Clips,
    /// It has no joints, as a level.
    Rigid,
}

#[derive(Clone, Debug)]
pub struct Opened {
    pub path: PathBuf,
    pub kind: OpenedKind,
}

impl Opened {
    pub fn inspect(path: &Path) -> Result<Self, DiskError> {
        let failed = DiskError::of("open", path);
        let (metadata, path) = (path.metadata().map_err(&failed)?, std::path::absolute(path).map_err(&failed)?);
        if metadata.is_dir() {
            return Ok(Self { path, kind: OpenedKind::Folder });
        }
        if !metadata.is_file() {
            // Reading a pipe or a device could block the window for good.
            return Err(failed(std::io::Error::other("it is not a regular file")));
        }
        let mut head = Vec::new();
        disk::open(&path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head)).map_err(&failed)?;
        let kind = if head.starts_with(hitlab_sim::replay::file::MAGIC) {
            OpenedKind::Clip
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron")) {
            let text = text::preview(&head);
            let by_fields = || crate::platform::disk::AssetKind::identify(&text, &path).map(|kind| kind.name);
            OpenedKind::Ron(document::named_kind(&text).or_else(by_fields).map(str::to_owned))
        } else if path.extension().is_some_and(|own| MODEL_EXTENSIONS.iter().any(|it| own.eq_ignore_ascii_case(it))) {
            OpenedKind::UnreadModel
        } else if shot_log::is_one(&path, &text::preview(&head)) {
            OpenedKind::ShotLog
        } else {
            OpenedKind::Other
        };
        Ok(Self { path, kind })
    }

    /// Whether it is a RON file that names this kind.
    pub fn names(&self, kind: &str) -> bool {
        matches!(&self.kind, OpenedKind::Ron(Some(named)) if named == kind)
    }
}
