//! The relay, which carries players' packets where no direct path opens. It cannot read them, and serves only members.

use core::net::SocketAddr;
use core::num::NonZeroU32;
use std::sync::Arc;

use iroh::EndpointId;
use iroh_relay::server::{
    Access, AccessControl, ClientRateLimit, ClientRequest, ConnectionId, RelayConfig, Server, ServerConfig, SpawnError,
};

use super::desk::HubDeskBell;
use crate::hub::invite::InviteProof;
use crate::hub::limits::{MAX_CONNECTIONS, RELAY_BYTES_PER_SECOND};
use crate::hub::requests::HubRefusal;
use crate::transport::PlayerKey;

#[derive(Debug)]
struct RelayGate {
    /// The hub uses its own relay, to be reached from networks that let no UDP through.
    hub: PlayerKey,
    desk: HubDeskBell,
}

impl AccessControl for RelayGate {
    async fn on_connect(&self, request: &ClientRequest) -> Access {
        let key = PlayerKey::from(request.endpoint_id());
        if key == self.hub {
            return Access::Allow;
        }
        let proof = request.auth_token().and_then(|token| InviteProof::of_token(&token));
        match self.desk.ring(move |desk| desk.enter_relay(key, proof)).await.unwrap_or(Err(HubRefusal::Unreachable)) {
            Ok(()) => Access::Allow,
            Err(why) => Access::Deny { reason: Some(why.to_string()) },
        }
    }

    fn on_disconnect(&self, key: EndpointId, _: ConnectionId) {
        drop(self.desk.ring(move |desk| desk.leave_relay(key.into())));
    }
}

/// Plain HTTP, which needs no certificate: all that it carries is QUIC, encrypted from player to player.
pub async fn open_relay(address: SocketAddr, hub: PlayerKey, desk: HubDeskBell) -> Result<Server, SpawnError> {
    let mut relay = RelayConfig::new(address);
    relay.access = Arc::new(RelayGate { hub, desk });
    relay.limits.client_rx = NonZeroU32::new(RELAY_BYTES_PER_SECOND).map(ClientRateLimit::new);
    relay.key_cache_capacity = Some(MAX_CONNECTIONS);
    let mut config = ServerConfig::default();
    config.relay = Some(relay);
    Server::spawn(config).await
}
