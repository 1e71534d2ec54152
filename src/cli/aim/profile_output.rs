//! Where a command writes the profile that it changed.

use std::path::Path;

use hitlab_aim::settings::AimProfile;
use hitlab_import::text::Decoded;
use hitlab_schema::document;

use crate::cli::output::{CommandResult, note};
use crate::cli::overwrite::Overwrite;
use crate::platform::disk::{self, DiskError, OutputClaim, OutputKind};

/// Where a changed profile goes, with the comments and layout of the one that it started from. That may be the same file.
pub struct ProfileOutput {
    claim: OutputClaim,
    start: Decoded,
}

impl ProfileOutput {
    pub fn claim(start: &Path, out: &Path, overwrite: Overwrite) -> Result<Self, DiskError> {
        let (file, start) = disk::locate_typed::<AimProfile>(start)?.text_to_revise::<AimProfile>(start)?;
        Ok(Self { claim: overwrite.door().revise(&file, out, OutputKind::Work)?, start })
    }

    pub fn save(self, profile: &AimProfile) -> CommandResult {
        let wrote = format!("Wrote {}", self.claim.path().display());
        self.claim.save(self.start.encoding.encode(&document::patch(&self.start.text, profile)?))?;
        note(wrote);
        Ok(())
    }
}
