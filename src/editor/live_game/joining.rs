//! The ways into an online game: by address, or at the hub's word.

use std::net::SocketAddr;
use std::path::Path;

use hitlab_online::hub::{GameRequest, HubCaption, HubClient, HubEvent, HubGame};
use hitlab_online::lobby::PlayerName;
use hitlab_online::station::RoomAddress;
use hitlab_online::transport::{Identity, Invite, InviteKey};
use hitlab_online::{Details, Guest, Hosting, Presence, Room, Visitor};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::random::Seed;
use hitlab_sim::node;

use super::LiveGame;
use super::online::Online;
use super::route::OnlineRoute;
use crate::editor::documents::Libraries;
use crate::platform::log::OrLog;
use crate::platform::udp::hub_game::{self, GameListing};
use crate::platform::udp::{Listening, RunningEndpoint, SocketError};
use crate::platform::{identity, udp};

/// The user, as others know them.
pub struct OnlinePlayer {
    name: PlayerName,
    identity: Identity,
}

impl OnlinePlayer {
    /// An identity that cannot be kept does not stop a game: it only would not outlast a crash.
    pub fn own(name: PlayerName, data_folder: Option<&Path>) -> Self {
        Self { name, identity: identity::own(data_folder).or_log().unwrap_or_else(Identity::random) }
    }
}

impl Online {
    /// `public` is the address for the invite, where that is not the one listened on.
    pub fn host(
        setup: &Setup,
        player: OnlinePlayer,
        listen: SocketAddr,
        public: Option<String>,
        invite_only: bool,
    ) -> Result<Self, SocketError> {
        let Listening { station, address, admission } = udp::listen(listen, invite_only)?;
        let own = player.identity.key();
        let room = Room::new(setup, Hosting { admission, host: Some(own), places: None, ..Hosting::open(Seed(1)) });
        let address = public.unwrap_or_else(|| udp::reachable(address).to_string());
        let invite = Invite { address, key: room.invite_key().cloned() };
        let room = RunningEndpoint::host(station, room);
        let guest = room.join_own(own, user(player.name, setup, Details::All, None));
        Ok(Self::new(Some(room), guest, OnlineRoute::Hosting { invite, own }))
    }

    /// `server` is where the invite's address leads.
    pub fn join(setup: &Setup, player: OnlinePlayer, server: SocketAddr, invite: Invite) -> Result<Self, SocketError> {
        let guest = user(player.name, setup, Details::Disputed, invite.key.clone());
        let guest = udp::join(server, &player.identity, guest)?;
        Ok(Self::new(None, guest, OnlineRoute::Joined { invite, server, identity: Box::new(player.identity) }))
    }

    /// With the same key, so that a place that was kept is given back.
    fn rejoin(&mut self, setup: &Setup) -> Result<(), SocketError> {
        let guest = self.guest.with(|guest| guest.successor(node::preferences(setup, 0)));
        self.guest = match &self.route {
            OnlineRoute::Hosting { own, .. } | OnlineRoute::HostingOnHub { own, .. } => {
                self.room.as_ref().expect("a host has a room").join_own(*own, guest)
            }
            OnlineRoute::Joined { server, identity, .. } => udp::join(*server, identity, guest)?,
            OnlineRoute::JoinedOnHub { host, .. } => {
                RunningEndpoint::join(self.guest.station().clone(), RoomAddress::HostedBy(*host), guest)
            }
        };
        self.start_over(setup);
        Ok(())
    }

    fn report_to(&mut self, hub: &HubClient) {
        let ending = if let Presence::Ended(ending) = self.presence() { Some(ending.clone()) } else { None };
        match (&mut self.route, &self.room, ending) {
            // A search takes the game off the list, and a new entry would end the search.
            (OnlineRoute::HostingOnHub { .. }, ..) if hub.snapshot().view.search.is_some() => {}
            (OnlineRoute::HostingOnHub { listing: Some(listing), .. }, Some(room), _) => listing.update(hub, room),
            (OnlineRoute::JoinedOnHub { game, .. }, _, Some(ending)) => {
                if let Some(game) = game.take() {
                    hub_game::report_ending(hub, game, &ending);
                }
            }
            _ => {}
        }
    }
}

impl LiveGame {
    pub fn rejoin(&mut self) -> Result<(), SocketError> {
        self.online.iter_mut().try_for_each(|online| online.rejoin(&self.setup))
    }

    /// Call it in every frame. It hosts and joins what the hub says, and tells the hub what became of it.
    pub fn follow_hub(&mut self, hub: &HubClient, events: &[HubEvent], libraries: &mut Libraries) {
        if self.is_in_hubs_game && !self.is_known_to_hub() {
            hub.send(GameRequest::Leave);
        }
        for event in events {
            match (event, self.online.as_ref().filter(|_| self.is_known_to_hub()).and_then(|it| it.room.as_ref())) {
                (HubEvent::Admit(game), Some(room)) => hub_game::admit(hub, game, room),
                (HubEvent::Host(game), _) => self.host_quick_match(hub, game, libraries),
                (HubEvent::Join(game), _) => {
                    let guest = hub_game::join(hub, game, self.member(hub, Details::Disputed));
                    let route = OnlineRoute::JoinedOnHub { host: game.host, game: Some(game.id) };
                    self.set_online(Some(Online::new(None, guest, route)));
                }
                _ => {}
            }
        }
        self.online.iter_mut().for_each(|online| online.report_to(hub));
        self.is_in_hubs_game = self.is_known_to_hub();
    }

    /// Hosts the live setup as a custom game, which the hub lists. The client must have been online.
    pub fn host_on_hub(&mut self, hub: &HubClient, title: HubCaption) {
        let (room, guest) = hub_game::host(hub, &self.setup, None, self.member(hub, Details::All));
        let mut listing = GameListing::new(title, false);
        // The entry would otherwise be taken for news of a game that this machine hosted before.
        hub.send(GameRequest::Leave);
        listing.update(hub, &room);
        let route = OnlineRoute::HostingOnHub { own: hub.key(), listing: Some(listing) };
        self.set_online(Some(Online::new(Some(room), guest, route)));
    }

    /// The host plays the mode's scenario as the project has it, with the project's weapons.
    fn host_quick_match(&mut self, hub: &HubClient, game: &HubGame, libraries: &mut Libraries) {
        self.set_online(None);
        libraries.scenarios.select_named(game.mode.expect("the hub picks hosts only for quick matches").preset());
        self.update(libraries);
        let (room, guest) = hub_game::host(hub, &self.setup, Some(game), self.member(hub, Details::All));
        let route = OnlineRoute::HostingOnHub { own: hub.key(), listing: None };
        self.set_online(Some(Online::new(Some(room), guest, route)));
    }

    fn is_known_to_hub(&self) -> bool {
        self.online.as_ref().is_some_and(|online| online.route.is_known_to_hub())
    }

    fn member(&self, hub: &HubClient, details: Details) -> Guest {
        user(hub.snapshot().view.me.name.clone(), &self.setup, details, None)
    }
}

/// With the large files of their own game: a host who plays the same level need not send it.
fn user(name: PlayerName, setup: &Setup, details: Details, invite: Option<InviteKey>) -> Guest {
    let mut visitor = Visitor { details, ..Visitor::new(name, node::preferences(setup, 0)) };
    visitor.files.extend(setup.linked_files());
    Guest::new(invite, visitor)
}
