//! How this machine came to its online game, which is also how it joins again.

use std::net::SocketAddr;

use hitlab_online::hub::HubGameId;
use hitlab_online::transport::{Identity, Invite, PlayerKey};

use crate::platform::udp::hub_game::GameListing;

pub enum OnlineRoute {
    /// By address. The invite is for the others to join by.
    Hosting {
        invite: Invite,
        own: PlayerKey,
    },
    Joined {
        invite: Invite,
        server: SocketAddr,
        identity: Box<Identity>,
    },
    /// Of a quick match, or with a listing, of a custom game.
    HostingOnHub {
        own: PlayerKey,
        listing: Option<GameListing>,
    },
    /// `game` is `None` once the hub has been told that it ended.
    JoinedOnHub {
        host: PlayerKey,
        game: Option<HubGameId>,
    },
}

impl OnlineRoute {
    pub fn invite(&self) -> Option<&Invite> {
        match self {
            Self::Hosting { invite, .. } | Self::Joined { invite, .. } => Some(invite),
            Self::HostingOnHub { .. } | Self::JoinedOnHub { .. } => None,
        }
    }

    /// Whether the hub takes this machine to be in the game.
    pub fn is_known_to_hub(&self) -> bool {
        matches!(self, Self::HostingOnHub { .. } | Self::JoinedOnHub { game: Some(_), .. })
    }
}
