//! A running hub: its own endpoint on a UDP port, and the relay on the TCP port of the same number.

use core::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::thread::JoinHandle;

use iroh_relay::server::{Server as RelayServer, SpawnError};
use tokio::sync::Semaphore;
use tokio::task::AbortHandle;

use super::desk::{HubDesk, HubDeskBell};
use super::frames::{HUB_ALPN, refuse};
use super::relay::open_relay;
use super::session::attend;
use crate::hub::invite::HubInvite;
use crate::hub::limits::MAX_CONNECTIONS;
use crate::hub::requests::HubRefusal;
use crate::hub::service::HubService;
use crate::hub::store::{HubStore, HubStoreError};
use crate::station::{Sockets, Station, StationError, Urgency, runtime};
use crate::transport::Identity;

/// With port 0, the free TCP port that the system picks may be taken for UDP.
const PORT_TRIES: usize = 20;

/// Dropping it closes every connection. Its methods block, so they are not for the runtime's threads.
pub struct HubServer {
    address: SocketAddr,
    bell: HubDeskBell,
    desk: Option<JoinHandle<()>>,
    accepting: AbortHandle,
    relay: Option<RelayServer>,
    station: Station,
}

#[derive(Debug, thiserror::Error)]
pub enum HubServerError {
    #[error(transparent)]
    Store(#[from] HubStoreError),
    #[error(transparent)]
    Socket(#[from] StationError),
    #[error("the hub stopped on an internal error")]
    Stopped,
}

impl HubServer {
    pub fn start(store: HubStore, bind: SocketAddr) -> Result<Self, HubServerError> {
        allow_many_sockets();
        let identity = store.identity().map_err(HubStoreError::from)?;
        let (service, (bell, jobs)) = (HubService::new(store)?, HubDeskBell::new());
        let (relay, station) = runtime().block_on(open_ports(&identity, bind, &bell))?;
        let address = relay.http_addr().expect("the relay was configured");
        let desk = HubDesk::new(service, relay.relay_service().expect("the relay was configured").clone());
        let desk = std::thread::Builder::new().name("hub".to_owned()).spawn(move || desk.run(&jobs));
        let desk = desk.map_err(|_| HubServerError::Stopped)?;

        let (mut callers, desk_bell) = (station.listen(HUB_ALPN), bell.clone());
        let accepting = runtime().spawn(async move {
            let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
            while let Some(connection) = callers.recv().await {
                let Ok(place) = Arc::clone(&places).try_acquire_owned() else {
                    refuse(&connection, HubRefusal::HubFull);
                    continue;
                };
                let attending = attend(desk_bell.clone(), connection);
                runtime().spawn(async move {
                    attending.await;
                    drop(place);
                });
            }
        });
        let own: IpAddr = match address.ip() {
            IpAddr::V4(any) if any.is_unspecified() => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(any) if any.is_unspecified() => Ipv6Addr::LOCALHOST.into(),
            one => one,
        };
        runtime().block_on(station.use_relay(SocketAddr::new(own, address.port()), None));
        Ok(Self { address, bell, desk: Some(desk), accepting: accepting.abort_handle(), relay: Some(relay), station })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Where members reach it from beyond a router, so that a connection that began on the relay can turn direct.
    pub fn seen_at(&self, public: SocketAddr) {
        runtime().block_on(self.station.seen_at(public));
    }

    /// The invite of the moment, for a hub that others reach at `address`.
    pub fn invite_at(&self, address: String) -> Result<HubInvite, HubServerError> {
        self.at_desk(|desk| desk.service.store().invite_at(address))
    }

    /// Follows what the operator has ordered since the last [`Self::close_order`], and returns the order's number.
    pub fn follow_orders(&self) -> Result<Option<i64>, HubServerError> {
        self.at_desk(|desk| Ok(desk.service.store().open_order()?.inspect(|_| desk.follow_orders())))
    }

    /// Tells the operator's command that it has taken effect.
    pub fn close_order(&self, number: i64) -> Result<(), HubServerError> {
        self.at_desk(move |desk| Ok(desk.service.store().close_order(number)?))
    }

    fn at_desk<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut HubDesk) -> Result<T, HubStoreError> + Send + 'static,
    ) -> Result<T, HubServerError> {
        Ok(self.bell.ring(job).blocking_recv().map_err(|_| HubServerError::Stopped)??)
    }
}

impl Drop for HubServer {
    fn drop(&mut self) {
        self.accepting.abort();
        runtime().block_on(self.station.close());
        drop(self.bell.ring(|desk| desk.is_open = false));
        let desk_has_ended = self.desk.take().is_none_or(|desk| desk.join().is_ok());
        if !(self.relay.take().is_none_or(|relay| runtime().block_on(relay.shutdown()).is_ok()) && desk_has_ended) {
            tracing::warn!("the hub was not closed in good order");
        }
    }
}

async fn open_ports(
    identity: &Identity,
    bind: SocketAddr,
    desk: &HubDeskBell,
) -> Result<(RelayServer, Station), StationError> {
    let tries = if bind.port() == 0 { PORT_TRIES } else { 1 };
    for _ in 0..tries {
        let relay = open_relay(bind, identity.key(), desk.clone()).await.map_err(|error| match error {
            SpawnError::BindTcpListener { source, .. } if source.kind() == std::io::ErrorKind::AddrInUse => {
                StationError::Taken(bind)
            }
            SpawnError::BindTcpListener { source, .. } => StationError::Listen(bind, source),
            other => StationError::Open(other.to_string()),
        })?;
        let address = relay.http_addr().expect("the relay was configured");
        match Station::open(identity, Sockets::At(address), Urgency::Patient).await {
            Err(StationError::Taken(_)) => {}
            opened => return Ok((relay, opened?)),
        }
    }
    Err(StationError::Taken(bind))
}

/// Each member holds a TCP connection to the relay, and many systems start a program with room for 1,024 files.
fn allow_many_sockets() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        // The most that macOS grants.
        const WANTED: u64 = 10_240;
        let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
        let raised = Rlimit { current: Some(maximum.unwrap_or(WANTED).max(current.unwrap_or(0))), maximum };
        if current.is_some() && setrlimit(Resource::Nofile, raised).is_err() {
            tracing::warn!("the limit on open files could not be raised");
        }
    }
}
