//! `hitlab serve`: a room with no window. Its host is whoever can write its files.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::Duration;

use clap::builder::ArgPredicate;
use hitlab_lab::harness::counted;
use hitlab_online::hub::{HubCaption, HubClient, HubEvent, HubInvite, HubLink, HubRole, HubVisit};
use hitlab_online::lobby::PlayerName;
use hitlab_online::station::Sockets;
use hitlab_online::transport::{Invite, InviteKey};
use hitlab_online::{Admission, Hosting, Room};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::random::Seed;

use crate::cli::output;
use crate::cli::output::{CommandResult, Failure, note};
use crate::cli::overwrite::Overwrite;
use crate::platform::disk::OutputKind;
use crate::platform::playtest::PlaytestRecorder;
use crate::platform::udp::hub_game::{self, GameListing};
use crate::platform::udp::{InviteFile, Listening, RunningEndpoint};
use crate::platform::{identity, setup, udp};

const LOOK_EVERY: Duration = Duration::from_millis(100);
const LOOKS_PER_RELOAD: u32 = 10;

#[derive(clap::Args)]
pub struct Serve {
    /// The address to listen on. Port 0 picks a free one, as --hub does. Only this machine can reach 127.0.0.1.
    #[arg(long, value_name = "ADDR", default_value = udp::USUAL_ADDRESS)]
    #[arg(default_value_if("hub", ArgPredicate::IsPresent, None))]
    bind: Option<SocketAddr>,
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
    /// The file that holds a hub's invite. The hub lists this server, sends it quick matches, and says who may join.
    #[arg(long, value_name = "FILE", requires = "identity")]
    hub: Option<String>,
    /// The folder of the key by which the hub knows this server. It is made on first use.
    #[arg(long, value_name = "DIR", requires = "hub")]
    identity: Option<PathBuf>,
    /// The name in the hub's list of games. [default: Server]
    #[arg(long, requires = "hub")]
    name: Option<String>,
    /// Records every player's shots and connection, in a new folder inside this one. Players are told.
    #[arg(long, value_name = "DIR")]
    playtest: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
}

/// A server's tie to its hub.
struct Registration {
    hub: HubClient,
    listing: GameListing,
    /// The last that the user was told of.
    link: HubLink,
}

impl Serve {
    pub fn run(self) -> CommandResult {
        let (setup, interrupted) = (self.load()?, output::interrupted());
        let public = self.public.as_deref().map(str::parse::<Invite>).transpose();
        let public = public.map_err(|error| Failure::usage(format!("--public: {error}")))?;
        let hub_invite = self.hub.as_deref().map(crate::cli::hub::read_invite).transpose()?;
        let claim = |path| self.overwrite.door().claim(path, OutputKind::Invite);
        let invite_file = self.invite_file.as_deref().map(claim).transpose()?;
        let mut registration = hub_invite.map(|invite| self.register(invite)).transpose()?;
        let Listening { station, address, admission } = self.listen(registration.as_ref())?;
        let is_exposed = admission == Admission::Open && !address.ip().is_loopback();
        let places = self.bots.or(setup.scenario.match_rules.is_none().then_some(0));
        let hosting = Hosting { admission, places, shares_models: self.share_models, ..Hosting::open(Seed(self.seed)) };
        let start = |place| PlaytestRecorder::start(place, self.overwrite.door());
        let (recorder, sink) = self.playtest.as_deref().map(start).transpose()?.unzip();
        let mut room = Room::new(&setup, hosting);
        room.record(sink);
        let room = RunningEndpoint::host(station, room);
        let invite = Invite {
            address: public.map_or_else(|| udp::reachable(address).to_string(), |public| public.address),
            key: room.with(|room| room.invite_key().cloned()),
        };
        let _kept = invite_file.map(|file| InviteFile::write(file, &invite)).transpose()?;
        registration.iter_mut().for_each(|registration| registration.follow(&room));
        output::print(format_args!("listening on {address}"))?;
        if is_exposed {
            note(
                "Anyone who can reach this address can join, and anyone on the way can pose as this server. \
                 --invite-file prevents both.",
            );
        }
        recorder.iter().for_each(|it| note(format_args!("The playtest is recorded in {}", it.folder().display())));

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
            registration.iter_mut().for_each(|registration| registration.follow(&room));
            if let Some(error) = recorder.as_ref().and_then(PlaytestRecorder::take_failure) {
                note(format_args!("{error}\nThe game goes on, and is no longer recorded."));
            }
            if look == LOOKS_PER_RELOAD {
                self.reload(&room, &mut served);
            }
        }
        drop(room);
        note("The server is closed.");
        recorder.map_or(Ok(()), finish_playtest)
    }

    fn register(&self, invite: HubInvite) -> Result<Registration, Failure> {
        let identity = identity::load_or_make(self.identity.as_deref().expect("--hub requires --identity"))?;
        let title = self.name.as_deref().unwrap_or("Server");
        let visit =
            HubVisit { role: HubRole::Server, name: Some(PlayerName::new(title)), sockets: self.bind.map(Sockets::At) };
        let hub = HubClient::connect(identity, invite, visit, || ());
        hub.wait_online()?;
        Ok(Registration { hub, listing: GameListing::new(HubCaption::new(title), true), link: HubLink::Online })
    }

    fn listen(&self, registration: Option<&Registration>) -> Result<Listening, Failure> {
        let invite_only = self.invite_file.is_some();
        let Some(Registration { hub, .. }) = registration else {
            return Ok(udp::listen(self.bind.expect("only --hub clears the default"), invite_only)?);
        };
        let admission = if invite_only { Admission::Invite(InviteKey::random(hub.key())) } else { Admission::ByHub };
        Ok(Listening::on(hub_game::station(hub), admission))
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

impl Registration {
    fn follow(&mut self, room: &RunningEndpoint<Room>) {
        self.listing.update(&self.hub, room);
        for event in self.hub.take_events() {
            if let HubEvent::Admit(game) = event {
                hub_game::admit(&self.hub, &game, room);
            }
        }
        let link = self.hub.snapshot().link;
        match (std::mem::replace(&mut self.link, link), link) {
            (HubLink::Online, HubLink::Reconnecting(why)) => note(format_args!("The game goes on, but {why}.")),
            (HubLink::Reconnecting(_), HubLink::Online) => note("The hub is back."),
            (HubLink::Online | HubLink::Reconnecting(_), HubLink::Refused(why)) => {
                note(format_args!("The game goes on, but is no longer listed: {why}."));
            }
            _ => {}
        }
    }
}

fn finish_playtest(mut recorder: PlaytestRecorder) -> CommandResult {
    recorder.finish();
    let tally = recorder.tally();
    if tally.dropped > 0 {
        note(tally.dropped_text());
    }
    let (players, shots) = (tally.players().count(), tally.players().map(|player| player.shots).sum::<u64>());
    let [players, shots] = [counted(players as f64, "players"), counted(shots as f64, "shots")];
    note(format_args!("{} holds {shots} of {players}.", recorder.folder().display()));
    recorder.take_failure().map_or(Ok(()), |error| Err(error.into()))
}
