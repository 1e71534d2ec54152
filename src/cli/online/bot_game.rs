//! The game that `hitlab bot` plays in: the server that it was given, or the one that quick match finds.

use std::cell::Cell;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use hitlab_online::hub::{GameRequest, HubClient, HubEvent, HubLink, QuickMode};
use hitlab_online::lobby::{LobbyPhase, LobbyRequest};
use hitlab_online::playtest::RECORDED;
use hitlab_online::transport::NetPath;
use hitlab_online::{Ending, Guest, Presence, Room};
use hitlab_schema::Asset;
use hitlab_sim::assets::scenario::Scenario;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::time::{Span, ms};

use crate::cli::output::{self, Failure, note};
use crate::platform::udp::{RunningEndpoint, hub_game};
use crate::platform::{setup, stopwatch};

const LOOK_EVERY: Duration = Duration::from_millis(50);
/// A host waits this long for the others to come, and at the end for them to finish.
const HOST_WAITS: Span = ms(15_000);
/// A search ends when the hub has been gone for this long.
const HUB_MISSED_FOR: Span = ms(30_000);

pub struct BotGame<'a> {
    /// If quick match made this bot the host.
    room: Option<RunningEndpoint<Room>>,
    pub guest: RunningEndpoint<Guest>,
    hub: Option<&'a HubClient>,
    /// The last that the user was told of.
    path: Cell<Option<NetPath>>,
    was_recorded: Cell<bool>,
}

impl<'a> BotGame<'a> {
    pub fn by_address(guest: RunningEndpoint<Guest>) -> Self {
        Self { room: None, guest, hub: None, path: Cell::new(None), was_recorded: Cell::new(false) }
    }

    /// Returns once the bot is in a game. If a host cannot be reached, the hub picks another.
    pub fn by_quick_match(hub: &'a HubClient, mode: QuickMode, new_guest: impl Fn() -> Guest) -> Result<Self, Failure> {
        hub.call(GameRequest::Search(mode))?;
        note(format_args!("Looking for a match: {}.", mode.label()));
        let mut since_online = stopwatch::start();
        while !output::interrupted().load(Relaxed) {
            for event in hub.take_events() {
                let (game, room, guest) = match event {
                    HubEvent::Host(game) => {
                        let (room, guest) = hub_game::host(hub, &built_in_setup(mode), Some(&game), new_guest());
                        (game, Some(room), guest)
                    }
                    HubEvent::Join(game) => {
                        let guest = hub_game::join(hub, &game, new_guest());
                        (game, None, guest)
                    }
                    HubEvent::Refused(why) => return Err(why.into()),
                    _ => continue,
                };
                let found = Self { room, guest, hub: Some(hub), path: Cell::new(None), was_recorded: Cell::new(false) };
                match found.wait_to_begin(game.seats.len()) {
                    Ok(()) => return Ok(found),
                    Err(ending) if hub_game::report_ending(hub, game.id, &ending) => {
                        note(format_args!("{ending} Looking again."));
                    }
                    Err(ending) => return Err(Failure::failed(ending)),
                }
            }
            match hub.snapshot().link {
                HubLink::Online => since_online = stopwatch::start(),
                HubLink::Reconnecting(why) if since_online() > HUB_MISSED_FOR => return Err(why.into()),
                HubLink::Refused(why) => return Err(why.into()),
                HubLink::Connecting | HubLink::Reconnecting(_) => {}
            }
            std::thread::sleep(LOOK_EVERY);
        }
        Err(Failure::Interrupted("No match had been found.".to_owned()))
    }

    /// Until the first frame, and for a host until this many people are in the lobby.
    pub fn wait_to_begin(&self, people: usize) -> Result<(), Ending> {
        self.wait(|guest, waited| {
            let is_complete = self.room.is_none() || present(guest) >= people || waited >= HOST_WAITS;
            (guest.view().is_some() && is_complete) || output::interrupted().load(Relaxed)
        })
    }

    /// A host that left at once would end the game under those who began a moment later.
    pub fn wait_for_guests(&self) -> Result<(), Ending> {
        self.wait(|guest, waited| {
            self.room.is_none() || present(guest) <= 1 || waited >= HOST_WAITS || output::interrupted().load(Relaxed)
        })
    }

    /// Keeps the bot ready for any match, until `is_done` says so of the guest and the time waited.
    pub fn wait(&self, is_done: impl Fn(&Guest, Span) -> bool) -> Result<(), Ending> {
        let waited = stopwatch::start();
        loop {
            if self.guest.has_crashed() || self.room.as_ref().is_some_and(RunningEndpoint::has_crashed) {
                return Err(Ending::Crashed);
            }
            let (is_over, path) = self.guest.with(|guest| {
                stay_ready(guest).map(|()| (is_done(guest, waited()), guest.view().map(|_| guest.path())))
            })?;
            self.tell_of_recording();
            if let Some(hub) = self.hub {
                self.follow_hub(hub, path);
            }
            if is_over {
                return Ok(());
            }
            std::thread::sleep(LOOK_EVERY);
        }
    }

    fn tell_of_recording(&self) {
        let is_recorded =
            self.guest.with(|guest| matches!(guest.presence(), Presence::Present { roster, .. } if roster.is_recorded));
        if !self.was_recorded.replace(is_recorded) && is_recorded {
            note(RECORDED);
        }
    }

    fn follow_hub(&self, hub: &HubClient, path: Option<NetPath>) {
        if let Some(path) = path.filter(|path| self.path.replace(Some(*path)) != Some(*path)) {
            note(format_args!("In the game. Path: {}.", path.name()));
        }
        // A guest leaves the events for the search, which goes on if this host cannot be reached.
        let Some(room) = &self.room else { return };
        for event in hub.take_events() {
            if let HubEvent::Admit(game) = event {
                hub_game::admit(hub, &game, room);
            }
        }
    }
}

/// In free play nobody dies, as on `hitlab serve`.
fn built_in_setup(mode: QuickMode) -> Setup {
    let scenario = Scenario::built_in(mode.preset()).expect("each mode is a built-in scenario");
    let mut setup = setup::resolve(scenario, Path::new("")).expect("a built-in names only built-ins");
    setup.scenario.play.lethal &= mode != QuickMode::FreePlay;
    setup
}

fn stay_ready(guest: &mut Guest) -> Result<(), Ending> {
    match guest.presence() {
        Presence::Ended(ending) => return Err(ending.clone()),
        Presence::Present { me, roster } => {
            let is_asked = matches!(roster.stage, LobbyPhase::Gathering | LobbyPhase::ReadyCheck { .. });
            if is_asked && roster.member(*me).is_some_and(|me| !me.is_ready) {
                guest.request(LobbyRequest::Ready(true));
            }
        }
        Presence::Connecting => {}
    }
    Ok(())
}

fn present(guest: &Guest) -> usize {
    if let Presence::Present { roster, .. } = guest.presence() { roster.present().count() } else { 0 }
}
