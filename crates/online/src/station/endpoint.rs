//! The one place that makes an iroh endpoint. It looks nobody up, maps no port, takes no proxy from the environment
//! and has no relay until it is given the hub's, so it contacts no host that the user did not name.

use core::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use core::time::Duration;
use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use iroh::dns::DnsResolver;
use iroh::endpoint::{
    BindError, BindOpts, ConnectOptions, ConnectingError, Connection, ConnectionError, IncomingAddr, PortmapperConfig,
    TransportErrorCode, presets,
};
use iroh::{EndpointAddr, NetReportConfig, PublicKey, RelayConfig, RelayMap, RelayMode, RelayUrl};
use tokio::runtime::Handle;
use tokio::sync::{Semaphore, mpsc};
use tokio::task::AbortHandle;
use tokio::time::timeout;

use super::runtime::runtime;
use super::urgency::Urgency;
use crate::transport::{Identity, PlayerKey};

/// More wait their turn. From half as many on, a caller must first prove that it can be reached at its address.
const MOST_HANDSHAKES: usize = 128;
const LONGEST_HANDSHAKE: Duration = Duration::from_secs(10);
/// For the other ends to hear that their connections are closed.
const LONGEST_GOODBYE: Duration = Duration::from_millis(600);
/// TLS's alert that the two ends have no protocol in common.
const NO_SUCH_SERVICE: u8 = 120;

/// Which UDP socket a station has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sockets {
    /// Just this one, for a server.
    At(SocketAddr),
    /// Any free port from which this address can be reached. For a loopback address, that is a loopback socket.
    Toward(SocketAddr),
    /// None: everything goes through the relay, and no other player learns this machine's address.
    RelayOnly,
}

#[derive(Debug, thiserror::Error)]
pub enum StationError {
    #[error("cannot listen on {0}: another program is using that port. Pick another, or port 0 for any free one")]
    Taken(SocketAddr),
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    #[error("cannot open a socket: {0}")]
    Open(String),
}

/// Why [`Station::dial`] got no connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unreached {
    #[error("nothing answered")]
    NoAnswer,
    #[error("it answered with another key than was expected")]
    OtherKey,
    #[error("it does not offer this service")]
    NoService,
}

/// One identity's place on the network. A relay holds one connection for each key, so the hub's client, a room, a guest
/// and voice share one station, each under its own ALPN. Dropping the last clone closes it.
#[derive(Clone)]
pub struct Station(Arc<OpenStation>);

struct OpenStation {
    endpoint: iroh::Endpoint,
    listeners: Listeners,
    relay: Mutex<Option<RelayUrl>>,
    /// As the hub last saw this station.
    outside: Mutex<Option<SocketAddr>>,
    answering: AbortHandle,
}

type Listeners = Arc<Mutex<BTreeMap<Vec<u8>, mpsc::Sender<Connection>>>>;

impl Station {
    /// `urgency` is that of the connections that it accepts. Call it on [`runtime`].
    pub async fn open(identity: &Identity, sockets: Sockets, urgency: Urgency) -> Result<Self, StationError> {
        let mut report = NetReportConfig::minimal();
        // The request that shows the relay to be there. It goes to the relay alone.
        report.https_probes = true;
        let builder = iroh::Endpoint::builder(presets::Minimal)
            .secret_key(identity.secret())
            .transport_config(urgency.config())
            .relay_mode(RelayMode::Custom(RelayMap::empty()))
            .portmapper_config(PortmapperConfig::Disabled)
            .net_report_config(report)
            // The usual resolver falls back on public name servers. This one has none, and is given only IP addresses.
            .dns_resolver(DnsResolver::builder().disable_fallback().build())
            .clear_ip_transports();
        let address = sockets.address();
        // As with any server, `[::]` takes IPv4 too where it can.
        let ipv4 = address.filter(|address| address.ip() == Ipv6Addr::UNSPECIFIED && address.port() != 0);
        let ipv4 = ipv4.map(|address| (SocketAddr::from((Ipv4Addr::UNSPECIFIED, address.port())), false));
        let builder = (address.map(|address| (address, true)).into_iter().chain(ipv4))
            .try_fold(builder, |builder, (address, is_required)| {
                builder.bind_addr_with_opts(address, BindOpts::default().set_is_required(is_required))
            })
            .map_err(|error| StationError::Open(error.to_string()))?;
        let endpoint = builder.bind().await.map_err(|error| match (error, address) {
            (BindError::Sockets { source, .. }, Some(address)) => match source.kind() {
                io::ErrorKind::AddrInUse => StationError::Taken(address),
                _ => StationError::Listen(address, source),
            },
            (error, _) => StationError::Open(error.to_string()),
        })?;
        let listeners = Listeners::default();
        let answering = runtime().spawn(answer(endpoint.clone(), Arc::clone(&listeners))).abort_handle();
        let (relay, outside) = Default::default();
        Ok(Self(Arc::new(OpenStation { endpoint, listeners, relay, outside, answering })))
    }

    pub fn key(&self) -> PlayerKey {
        self.0.endpoint.id().into()
    }

    /// That of its socket, if it has one.
    pub fn address(&self) -> Option<SocketAddr> {
        self.0.endpoint.bound_sockets().into_iter().max_by_key(SocketAddr::is_ipv6)
    }

    /// Uses the relay at this TCP address, through which [`Self::dial`] then finds anyone by their key alone.
    /// The `token` is for a relay that does not know this key yet.
    pub async fn use_relay(&self, address: SocketAddr, token: Option<String>) {
        let url: RelayUrl = format!("http://{}", SocketAddr::new(address.ip(), address.port()))
            .parse()
            .expect("an IP address and a port make a URL");
        *lock(&self.0.relay) = Some(url.clone());
        let config = token.into_iter().fold(RelayConfig::new(url.clone(), None), RelayConfig::with_auth_token);
        self.0.endpoint.insert_relay(url, Arc::new(config)).await;
    }

    /// Returns once the relay has let it in, which may be never.
    pub async fn relay_reached(&self) {
        self.0.endpoint.online().await;
    }

    /// Takes the address from which the hub sees its packets come. Other players aim there to punch a hole.
    pub async fn seen_at(&self, address: SocketAddr) {
        let before = lock(&self.0.outside).replace(address);
        if let Some(before) = before.filter(|before| *before != address) {
            self.0.endpoint.remove_external_addr(&before).await;
        }
        self.0.endpoint.add_external_addr(address).await;
    }

    /// The connections that others open under this ALPN, until the receiver is dropped or the ALPN is listened to anew.
    pub fn listen(&self, alpn: &[u8]) -> mpsc::Receiver<Connection> {
        let (sender, receiver) = mpsc::channel(MOST_HANDSHAKES);
        let mut listeners = lock(&self.0.listeners);
        listeners.insert(alpn.to_vec(), sender);
        self.0.endpoint.set_alpns(listeners.keys().cloned().collect());
        receiver
    }

    /// Tries `address` and the relay, whichever it has. A relayed connection turns direct by itself where it can.
    pub async fn dial(
        &self,
        key: PlayerKey,
        address: Option<SocketAddr>,
        alpn: &[u8],
        urgency: Urgency,
        patience: Duration,
    ) -> Result<Connection, Unreached> {
        let target = EndpointAddr::new(PublicKey::from_bytes(&key.0).map_err(|_| Unreached::OtherKey)?);
        let target = address.into_iter().fold(target, EndpointAddr::with_ip_addr);
        let target = lock(&self.0.relay).clone().into_iter().fold(target, EndpointAddr::with_relay_url);
        let options = ConnectOptions::new().with_transport_config(urgency.config());
        let handshake = async {
            let connecting = self.0.endpoint.connect_with_opts(target, alpn, options).await;
            connecting.map_err(|_| Unreached::NoAnswer)?.await.map_err(Unreached::from)
        };
        timeout(patience, handshake).await.unwrap_or(Err(Unreached::NoAnswer))
    }

    /// Closes every connection, for all clones, and gives the other ends a moment to hear of it.
    pub async fn close(&self) {
        say_goodbye(self.0.endpoint.clone()).await;
    }
}

impl Drop for OpenStation {
    fn drop(&mut self) {
        self.answering.abort();
        let goodbye = runtime().spawn(say_goodbye(self.endpoint.clone()));
        // The program may be about to end. A task of the runtime cannot wait.
        if Handle::try_current().is_err() && runtime().block_on(goodbye).is_err() {
            tracing::warn!("a socket was not closed in good order");
        }
    }
}

impl Sockets {
    fn address(self) -> Option<SocketAddr> {
        let own: IpAddr = match self {
            Self::At(address) => return Some(address),
            Self::RelayOnly => return None,
            Self::Toward(SocketAddr::V4(other)) if other.ip().is_loopback() => Ipv4Addr::LOCALHOST.into(),
            Self::Toward(SocketAddr::V6(other)) if other.ip().is_loopback() => Ipv6Addr::LOCALHOST.into(),
            Self::Toward(SocketAddr::V4(_)) => Ipv4Addr::UNSPECIFIED.into(),
            Self::Toward(SocketAddr::V6(_)) => Ipv6Addr::UNSPECIFIED.into(),
        };
        Some(SocketAddr::new(own, 0))
    }
}

impl From<ConnectingError> for Unreached {
    fn from(error: ConnectingError) -> Self {
        let ConnectingError::ConnectionError { source, .. } = error else { return Self::NoAnswer };
        match source {
            ConnectionError::ConnectionClosed(close)
                if close.error_code == TransportErrorCode::crypto(NO_SUCH_SERVICE) =>
            {
                Self::NoService
            }
            // QUIC gives TLS's alerts these codes. The only one that this end raises is about the other's key.
            ConnectionError::TransportError(error) if (0x100..0x200).contains(&u64::from(error.code)) => Self::OtherKey,
            _ => Self::NoAnswer,
        }
    }
}

/// Hands each connection to whoever listens to its ALPN.
async fn answer(endpoint: iroh::Endpoint, listeners: Listeners) {
    let handshakes = Arc::new(Semaphore::new(MOST_HANDSHAKES));
    while let Some(incoming) = endpoint.accept().await {
        let may_be_forged = matches!(incoming.remote_addr(), IncomingAddr::Ip(_)) && !incoming.remote_addr_validated();
        if may_be_forged && handshakes.available_permits() <= MOST_HANDSHAKES / 2 {
            // A caller who cannot be asked again is refused.
            drop(incoming.retry());
            continue;
        }
        let Ok(turn) = Arc::clone(&handshakes).acquire_owned().await else { return };
        let listeners = Arc::clone(&listeners);
        runtime().spawn(async move {
            let Ok(Ok(connection)) = timeout(LONGEST_HANDSHAKE, incoming).await else { return };
            let service = lock(&listeners).get(connection.alpn()).cloned();
            // One that nobody takes is closed by being dropped.
            if let Some(service) = service {
                drop(service.send(connection).await);
            }
            drop(turn);
        });
    }
}

async fn say_goodbye(endpoint: iroh::Endpoint) {
    // The closing goes on by itself, and frees the port, if the other ends take longer.
    drop(timeout(LONGEST_GOODBYE, runtime().spawn(async move { endpoint.close().await })).await);
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
