//! From the hub's word to a room that this machine hosts or joins, and what the hub must hear back.

use hitlab_online::hub::{GameOffer, GameRequest, HubCaption, HubClient, HubGame, HubGameId, QuickMode};
use hitlab_online::station::{RoomAddress, RunningEndpoint, Station};
use hitlab_online::{Admission, Ending, ExpectedPlayer, Farewell, Guest, Hosting, Room};
use hitlab_sim::assets::matches::{MAX_PLAYERS, Mode};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::random::Seed;

/// Opens a room for those whom the hub sends, and seats its host: for the quick match of a
/// [`HubEvent::Host`](hitlab_online::hub::HubEvent::Host), or with none for a custom game.
pub fn host(
    hub: &HubClient,
    setup: &Setup,
    quick_match: Option<&HubGame>,
    guest: Guest,
) -> (RunningEndpoint<Room>, RunningEndpoint<Guest>) {
    // Quick free play starts with two people, and a bot would only stand in for the one who is on the way.
    let places = quick_match.is_some_and(|game| game.mode == Some(QuickMode::FreePlay)).then_some(0);
    let hosting = Hosting { admission: Admission::ByHub, host: Some(hub.key()), places, ..Hosting::open(Seed(1)) };
    let room = RunningEndpoint::host(station(hub), Room::new(setup, hosting));
    quick_match.into_iter().for_each(|game| admit(hub, game, &room));
    let guest = room.join_own(hub.key(), guest);
    (room, guest)
}

/// For [`HubEvent::Join`](hitlab_online::hub::HubEvent::Join).
pub fn join(hub: &HubClient, game: &HubGame, guest: Guest) -> RunningEndpoint<Guest> {
    RunningEndpoint::join(station(hub), RoomAddress::HostedBy(game.host), guest)
}

/// For [`HubEvent::Admit`](hitlab_online::hub::HubEvent::Admit). The hub sends nobody until it has this answer.
pub fn admit(hub: &HubClient, game: &HubGame, room: &RunningEndpoint<Room>) {
    let players = game.seats.iter().map(|seat| ExpectedPlayer { key: seat.key, party: seat.party.0, team: seat.team });
    room.with(|room| room.expect(players.collect()));
    hub.send(game.admitted());
}

/// Returns whether quick match now looks for another host, as it does unless the player left or was sent away.
pub fn report_ending(hub: &HubClient, game: HubGameId, ending: &Ending) -> bool {
    let is_failure = !matches!(ending, Ending::Left | Ending::Farewell(Farewell::Removed | Farewell::Replaced));
    hub.send(if is_failure { GameRequest::Failed(game) } else { GameRequest::Leave });
    is_failure
}

/// The hub's client has one once it has been online, and so before any event.
pub fn station(hub: &HubClient) -> Station {
    hub.station().expect("the client has been online").clone()
}

/// A room's entry in the hub's list of games.
pub struct GameListing {
    title: HubCaption,
    /// A dedicated server is sent quick matches too.
    takes_quick_matches: bool,
    sent: Option<GameOffer>,
}

impl GameListing {
    pub fn new(title: HubCaption, takes_quick_matches: bool) -> Self {
        Self { title, takes_quick_matches, sent: None }
    }

    /// Call it often. It tells the hub only of a change.
    pub fn update(&mut self, hub: &HubClient, room: &RunningEndpoint<Room>) {
        let offer = room.with(|room| self.offer(room));
        if self.sent.as_ref() != Some(&offer) {
            hub.send(GameRequest::Offer(self.sent.insert(offer).clone()));
        }
    }

    fn offer(&self, room: &Room) -> GameOffer {
        let (roster, setup) = (room.roster(), room.setup());
        let (netcode, match_rules) = (&setup.scenario.netcode, setup.scenario.match_rules.as_ref());
        let mut rules = vec![format!("{} Hz", netcode.tick_hz), format!("Rewind cap {:.0} ms", netcode.cap().ms())];
        match match_rules {
            Some(match_rules) => {
                rules.push(match match_rules.mode.respawns() {
                    true => format!("First to {}", match_rules.score_limit),
                    false => format!("First to {} rounds", match_rules.rounds_to_win),
                });
                rules.extend(match_rules.friendly_fire.then(|| "Friendly fire".to_owned()));
            }
            None => rules.push(setup.weapon.name.clone()),
        }
        let mode = match match_rules.map(|match_rules| match_rules.mode) {
            None => QuickMode::FreePlay,
            Some(Mode::TeamDeathmatch) => QuickMode::TeamDeathmatch,
            Some(Mode::FreeForAll) => QuickMode::FreeForAll,
            Some(Mode::SearchAndDestroy) => QuickMode::SearchAndDestroy,
            Some(Mode::CaptureTheFlag) => QuickMode::CaptureTheFlag,
        };
        GameOffer {
            title: self.title.clone(),
            mode: HubCaption::new(mode.label()),
            map: HubCaption::new(&roster.plan.map),
            rules: HubCaption::new(&rules.join(" · ")),
            players: roster.present().count() as u8,
            places: MAX_PLAYERS as u8,
            serves: self.takes_quick_matches.then_some(mode),
        }
    }
}
