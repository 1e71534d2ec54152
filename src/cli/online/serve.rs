//! `hitlab serve`: a room with no window. Its host is whoever can write its files.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::Duration;

use hitlab_online::transport::Invite;
use hitlab_online::{Hosting, Room};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::random::Seed;

use crate::cli::output;
use crate::cli::output::{CommandResult, Failure, note};
use crate::cli::overwrite::Overwrite;
use crate::platform::disk::OutputKind;
use crate::platform::udp::{InviteFile, Listening, RunningEndpoint};
use crate::platform::{setup, udp};

const LOOK_EVERY: Duration = Duration::from_millis(100);
const LOOKS_PER_RELOAD: u32 = 10;

#[derive(clap::Args)]
pub struct Serve {
    /// The address to listen on. Port 0 picks a free one. Only this machine can reach 127.0.0.1.
    #[arg(long, value_name = "ADDR", default_value = udp::USUAL_ADDRESS)]
    bind: SocketAddr,
    /// The scenario: a built-in or a file. Saved changes to its files reach everyone. On the default, nobody dies.
    #[arg(long, value_name = "NAME", default_value = "default")]
    preset: String,
    /// A weapon in place of the scenario's: a built-in or a file.
    #[arg(long, value_name = "NAME")]
    weapon: Option<String>,
    /// A map in place of the scenario's: a built-in or a file.
    #[arg(long, value_name = "NAME")]
    map: Option<String>,
    /// Sets any field of the scenario, weapon, character or map.
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
    /// Bots bring the number of players up to this. [default: a match's own number, and 0 on a range]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..=32))]
    bots: Option<u8>,
    /// Sends your models to guests, who can then keep them. Without this they get only what is needed to play.
    #[arg(long)]
    share_models: bool,
    /// For spread, recoil and bots.
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Takes only players with the invite, which is written to this file and never printed.
    #[arg(long, value_name = "FILE")]
    invite_file: Option<PathBuf>,
    /// The address for the invite, if others reach this machine by another than it listens on.
    #[arg(long, value_name = "HOST:PORT", requires = "invite_file")]
    public: Option<String>,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl Serve {
    pub fn run(self) -> CommandResult {
        let (setup, interrupted) = (self.load()?, output::interrupted());
        let public = self.public.as_deref().map(str::parse::<Invite>).transpose();
        let public = public.map_err(|error| Failure::usage(format!("--public: {error}")))?;
        let claim = |path| self.overwrite.door().claim(path, OutputKind::Invite);
        let invite_file = self.invite_file.as_deref().map(claim).transpose()?;
        let Listening { station, address, admission } = udp::listen(self.bind, self.invite_file.is_some())?;
        let places = self.bots.or(setup.scenario.match_rules.is_none().then_some(0));
        let hosting = Hosting { admission, places, shares_models: self.share_models, ..Hosting::open(Seed(self.seed)) };
        let room = RunningEndpoint::host(station, Room::new(&setup, hosting));
        let invite = Invite {
            address: public.map_or_else(|| udp::reachable(address).to_string(), |public| public.address),
            key: room.with(|room| room.invite_key().cloned()),
        };
        let _kept = invite_file.map(|file| InviteFile::write(file, &invite)).transpose()?;
        output::print(format_args!("listening on {address}"))?;
        if invite.key.is_none() && !self.bind.ip().is_loopback() {
            note(
                "Anyone who can reach this address can join, and anyone on the way can pose as this server. \
                 --invite-file prevents both.",
            );
        }

        let (mut next_news, mut served) = (0, Ok(setup));
        for look in (1..=LOOKS_PER_RELOAD).cycle().take_while(|_| !interrupted.load(Ordering::Relaxed)) {
            std::thread::sleep(LOOK_EVERY);
            if room.has_crashed() {
                return Err(Failure::failed("the server stopped on an internal error"));
            }
            for (number, line) in room.with(|room| room.roster().news.clone()) {
                if number >= next_news {
                    next_news = number + 1;
                    note(line);
                }
            }
            if look == LOOKS_PER_RELOAD {
                self.reload(&room, &mut served);
            }
        }
        drop(room);
        note("The server is closed.");
        Ok(())
    }

    fn load(&self) -> Result<Setup, Failure> {
        let mut setup = setup::load(&self.preset)?;
        setup.scenario.play.lethal &= self.preset != "default";
        if let Some(weapon) = &self.weapon {
            setup.weapon = setup::load_typed(weapon)?;
        }
        if let Some(map) = &self.map {
            (setup.map, setup.scenario.map) = (setup::load_typed(map)?, map.clone());
        }
        for assignment in &self.set {
            let (path, value) = assignment.split_once('=').ok_or_else(|| Failure::usage("--set takes PATH=VALUE"))?;
            setup.set(path, value).map_err(|error| Failure::usage(format!("--set: {error}")))?;
        }
        setup::check_playable(&setup.scenario, &setup.map)?;
        Ok(setup)
    }

    /// A file that cannot be read is reported once, and the game goes on as it was.
    fn reload(&self, room: &RunningEndpoint<Room>, last: &mut Result<Setup, String>) {
        let loaded = self.load().map_err(|failure| match failure {
            Failure::Failed(message) | Failure::Usage(message) | Failure::Interrupted(message) => message,
            Failure::PipeClosed => String::new(),
        });
        if loaded != *last {
            match &loaded {
                Ok(setup) => {
                    room.with(|room| room.edit(setup));
                    note("The changed files are in play.");
                }
                Err(message) => note(format_args!("{message}\nThe game goes on as it was.")),
            }
            *last = loaded;
        }
    }
}
