//! `--hub` and `--identity`: how a command reaches a hub, and as whom.

use std::path::{Path, PathBuf};

use hitlab_online::hub::{HubClient, HubInvite, HubRole, HubVisit};

use crate::cli::address::typed_or_in_file;
use crate::cli::output::Failure;
use crate::platform::identity;

#[derive(clap::Args)]
pub struct HubAccess {
    /// The file that holds the hub's invite, or the invite itself
    #[arg(long, value_name = "FILE")]
    hub: String,
    /// The folder of the key that says who you are. It is made on first use
    #[arg(long, value_name = "DIR")]
    pub identity: PathBuf,
}

pub fn read_invite(argument: &str) -> Result<HubInvite, Failure> {
    // What was typed may be most of an invite, so it is not repeated.
    if !argument.contains("://") && !argument.contains("/hub/") && !Path::new(argument).is_file() {
        return Err(Failure::failed("--hub: no such file; give the one that `hitlab hub` wrote to its --invite-file"));
    }
    typed_or_in_file("--hub", argument)
}

impl HubAccess {
    /// Blocks until the hub has let it in, as an errand.
    pub fn connect(&self) -> Result<HubClient, Failure> {
        let invite = read_invite(&self.hub)?;
        let (address, identity) = (invite.address.clone(), identity::load_or_make(&self.identity)?);
        let client = HubClient::connect(identity, invite, HubVisit::of(HubRole::Errand), || ());
        client.wait_online().map_err(|why| Failure::failed(format!("{address}: {why}")))?;
        Ok(client)
    }
}
