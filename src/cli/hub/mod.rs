//! `hitlab hub`: runs one, and gives orders to one that is running.

mod access;
mod operate;

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::Duration;

pub use access::{HubAccess, read_invite};
use hitlab_online::hub::HubServer;
use hitlab_online::transport::Invite;
use operate::HubOrder;

use super::output::{self, CommandResult, Failure, note};
use super::overwrite::Overwrite;
use crate::platform::disk::{self, DiskError, OutputClaim, OutputKind};
use crate::platform::hub_data::HubData;
use crate::platform::udp;

const LOOK_EVERY: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct HubCommand {
    #[command(subcommand)]
    order: Option<HubOrder>,
    /// The address to listen on, for both UDP and TCP. Port 0 picks a free one. Only this machine can reach 127.0.0.1
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:4780")]
    bind: SocketAddr,
    /// The folder for its key, members and saves. A missing one is made
    #[arg(long, value_name = "DIR", required = true)]
    data: Option<PathBuf>,
    /// The file for the invite, which is never printed. It is written again whenever the invite changes
    #[arg(long, value_name = "FILE", required = true)]
    invite_file: Option<PathBuf>,
    /// The address for the invite, if others reach this machine by another than it listens on
    #[arg(long, value_name = "HOST:PORT")]
    public: Option<String>,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl HubCommand {
    pub fn run(self) -> CommandResult {
        match (&self.order, &self.data, &self.invite_file) {
            (Some(order), ..) => order.run(),
            (None, Some(data), Some(invite_file)) => self.serve(&HubData(data), invite_file),
            _ => unreachable!("clap requires both without a subcommand"),
        }
    }

    fn serve(&self, data: &HubData, invite_file: &Path) -> CommandResult {
        let interrupted = output::interrupted();
        let public = self.public.as_deref().map(str::parse::<Invite>).transpose();
        let public =
            public.map_err(|_| Failure::usage("--public: give a host and a port, such as hub.example.com:4780"))?;
        let claim = || -> Result<OutputClaim, DiskError> {
            disk::ensure_no_input(invite_file, &[data.database()])?;
            self.overwrite.door().claim(invite_file, OutputKind::HubInvite)
        };
        let first_claim = claim()?;
        let (store, _lock) = data.occupy()?;
        let hub = HubServer::start(store, self.bind)?;
        let address = match public {
            Some(Invite { address, .. }) => {
                let found = address.to_socket_addrs().ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
                match found {
                    Some(found) => hub.seen_at(found),
                    None => note("--public: this machine cannot find that host. The invite names it all the same."),
                }
                address
            }
            None if self.bind.ip().is_unspecified() => {
                note("The invite works on this machine alone. Add --public with the address that others reach it by.");
                udp::reachable(hub.address()).to_string()
            }
            None => hub.address().to_string(),
        };
        let publish = |claim: Result<OutputClaim, DiskError>| -> CommandResult {
            let invite = hub.invite_at(address.clone())?;
            if !invite.admits_newcomers() {
                note("The invite is revoked, so only members can connect. `hitlab hub renew` makes a new one.");
            }
            Ok(claim?.save(format!("{}\n", invite.reveal()))?)
        };
        publish(Ok(first_claim))?;
        output::print(format_args!("listening on {}", hub.address()))?;

        while !interrupted.load(Ordering::Relaxed) {
            if let Some(order) = hub.follow_orders()? {
                // Members play on without the file.
                if let Err(Failure::Failed(cause) | Failure::Usage(cause)) = publish(claim()) {
                    note(format_args!("{cause}\nThe invite file is out of date."));
                }
                hub.close_order(order)?;
            }
            std::thread::sleep(LOOK_EVERY);
        }
        drop(hub);
        note("The hub is closed.");
        Ok(())
    }
}
