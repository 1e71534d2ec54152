//! The one place on disk for an invite: a file that only its owner can read, for as long as its server runs.

use std::path::PathBuf;

use hitlab_online::transport::Invite;

use crate::platform::disk::{self, DiskError, OutputClaim};
use crate::platform::log::OrLog;

/// Dropping it removes the file.
pub struct InviteFile(PathBuf);

impl InviteFile {
    pub fn write(claim: OutputClaim, invite: &Invite) -> Result<Self, DiskError> {
        let path = claim.path().to_owned();
        claim.save(format!("{}\n", invite.reveal())).map(|()| Self(path))
    }
}

impl Drop for InviteFile {
    fn drop(&mut self) {
        // With its server gone, an invite that stays behind opens nothing.
        if self.0.is_file() && !self.0.is_symlink() {
            disk::remove(&self.0).or_log();
        }
    }
}
