//! `hitlab serve`, `join` and `bot`.

mod bot;
mod bot_game;
mod serve;

pub use bot::BotCommand;
use hitlab_online::lobby::PlayerName;
pub use serve::Serve;

use super::address::invite;
use super::output::CommandResult;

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
