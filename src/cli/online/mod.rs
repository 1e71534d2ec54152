//! `hitlab serve`, `join` and `bot`.

mod bot;
mod serve;

use std::path::Path;

pub use bot::BotCommand;
use hitlab_online::lobby::PlayerName;
use hitlab_online::transport::Invite;
pub use serve::Serve;

use super::output::{CommandResult, Failure};
use crate::platform::disk;

const LONGEST_INVITE_FILE: usize = 4096;

#[derive(clap::Args)]
pub struct Join {
    /// HOST:PORT, an invite, or a file that holds an invite.
    #[arg(value_name = "ADDR")]
    server: String,
    /// The name that the others see.
    #[arg(long)]
    name: Option<String>,
}

impl Join {
    pub fn run(self) -> CommandResult {
        super::window::join(invite(&self.server)?, self.name.as_deref().map(PlayerName::new))
    }
}

/// The argument is read here and not by `clap`, whose errors would repeat it.
pub(super) fn invite(argument: &str) -> Result<Invite, Failure> {
    let path = Path::new(argument);
    if path.is_file() {
        let text = disk::read_decoded(path, LONGEST_INVITE_FILE)?.text;
        text.parse().map_err(|error| Failure::failed(format!("{argument}: {error}")))
    } else {
        argument.parse().map_err(|error| Failure::usage(format!("ADDR: {error}")))
    }
}
