//! Where a command writes the profile that it changed.

use std::path::Path;

use hitlab_aim::settings::AimProfile;
use hitlab_import::text::Decoded;
use hitlab_schema::{Asset, document};

use crate::cli::output::{CommandResult, note};
use crate::cli::overwrite::Overwrite;
use crate::platform::disk::{self, AssetSource, DiskError, OutputClaim, OutputKind};

/// Where a changed profile goes, with the comments and layout of the one that it started from. That may be the same file.
pub struct ProfileOutput {
    claim: OutputClaim,
    start: Decoded,
}

impl ProfileOutput {
    pub fn claim(start: &Path, out: &Path, overwrite: Overwrite) -> Result<Self, DiskError> {
        Ok(match disk::locate_typed::<AimProfile>(start)? {
            AssetSource::BuiltIn(text) => {
                // The project's untouched copy stands for the built-in, and may be edited in place too.
                let copy = Path::new(AimProfile::FOLDER).join(start).with_added_extension("ron");
                let start = Decoded { text: text.to_owned(), ..Decoded::default() };
                Self { claim: overwrite.door().revise(&copy, out, OutputKind::Work)?, start }
            }
            AssetSource::File(path) => Self {
                claim: overwrite.door().revise(&path, out, OutputKind::Work)?,
                start: disk::read_decoded(&path, AimProfile::MAX_BYTES)?,
            },
        })
    }

    pub fn save(self, profile: &AimProfile) -> CommandResult {
        let wrote = format!("Wrote {}", self.claim.path().display());
        self.claim.save(self.start.encoding.encode(&document::patch(&self.start.text, profile)?))?;
        note(wrote);
        Ok(())
    }
}
