//! A client's task: it connects, passes requests on and takes views, and starts over when the connection is lost.

use core::convert::Infallible;
use core::net::SocketAddr;
use core::time::Duration;
use std::collections::VecDeque;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Condvar, Mutex, OnceLock};

use iroh::endpoint::{Connection, RecvStream, SendStream};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{sleep, timeout};

use super::frames::{
    BROKEN_OFF, HUB_ALPN, HubFrame, HubGreeting, LONGEST_FRAME, framed, ping, read_frame, refusal, write_frame,
};
use crate::hub::invite::HubInvite;
use crate::hub::requests::{HubRefusal, HubReply, HubRequest};
use crate::hub::service::HubRole;
use crate::hub::snapshot::{HubEvent, HubFollower, HubLink};
use crate::lobby::PlayerName;
use crate::station::{Sockets, Station, Unreached, Urgency, lock};
use crate::transport::{Identity, PlayerKey, unguessable};

const DIAL_FOR: Duration = Duration::from_secs(10);
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(4);

#[derive(Clone, Debug)]
pub struct HubVisit {
    pub role: HubRole,
    /// `None` keeps the name that the hub knows.
    pub name: Option<PlayerName>,
    /// `None` is any port from which the hub can be reached.
    pub sockets: Option<Sockets>,
}

impl HubVisit {
    pub fn of(role: HubRole) -> Self {
        Self { role, name: None, sockets: None }
    }
}

/// Who hears the answer to a request.
pub enum ReplyTo {
    Waiter(Sender<Result<HubReply, HubRefusal>>),
    /// A refusal becomes an event.
    Events,
    /// The client repeats it by itself.
    Nobody,
}

/// What a client and its task both hold.
pub struct HubLine {
    pub key: PlayerKey,
    pub follower: Mutex<HubFollower>,
    pub changed: Condvar,
    pub wake: Box<dyn Fn() + Send + Sync>,
    pub connection: Mutex<Option<Connection>>,
    pub station: OnceLock<Station>,
}

impl HubLine {
    fn change<T>(&self, change: impl FnOnce(&mut HubFollower) -> T) -> T {
        let result = change(&mut lock(&self.follower));
        self.changed.notify_all();
        (self.wake)();
        result
    }

    pub fn deliver(&self, to: ReplyTo, reply: Result<HubReply, HubRefusal>) {
        self.change(|follower| {
            reply.iter().for_each(|reply| follower.note_reply(reply));
            match (to, reply) {
                (ReplyTo::Waiter(waiter), reply) => drop(waiter.send(reply)),
                (ReplyTo::Events, Err(why)) => follower.tell(HubEvent::Refused(why)),
                (ReplyTo::Events | ReplyTo::Nobody, _) => {}
            }
        });
    }
}

pub struct HubVisitor {
    pub line: Arc<HubLine>,
    pub identity: Identity,
    pub invite: HubInvite,
    pub visit: HubVisit,
    pub requests: UnboundedReceiver<(HubRequest, ReplyTo)>,
    pub has_been_online: bool,
}

impl HubVisitor {
    pub async fn run(mut self) {
        let mut pause = FIRST_PAUSE;
        loop {
            let unanswered = Mutex::new(VecDeque::new());
            let Err(why) = self.visit(&unanswered).await;
            let connection = lock(&self.line.connection).take();
            let why = connection.as_ref().and_then(refusal).unwrap_or(why);
            connection.inspect(|connection| connection.close(BROKEN_OFF, &[]));
            let is_final = matches!(
                why,
                HubRefusal::NotInvited
                    | HubRefusal::Removed
                    | HubRefusal::Replaced
                    | HubRefusal::OtherRelease
                    | HubRefusal::OtherHub
            );
            let link = if is_final { HubLink::Refused(why) } else { HubLink::Reconnecting(why) };
            let before = self.line.change(|follower| std::mem::replace(&mut follower.snapshot.link, link));
            std::mem::take(&mut *lock(&unanswered)).into_iter().for_each(|to| self.line.deliver(to, Err(why)));
            let refusing = async {
                while let Some((_, to)) = self.requests.recv().await {
                    self.line.deliver(to, Err(why));
                }
            };
            if is_final {
                return refusing.await;
            }
            pause = if before == HubLink::Online { FIRST_PAUSE } else { (pause * 2).min(LONGEST_PAUSE) };
            // After a restart, everyone would otherwise come back at the same moment.
            let spread = 1.0 + f64::from(unguessable::<1>()[0]) / 256.0;
            if timeout(pause.mul_f64(spread), refusing).await.is_ok() {
                return;
            }
        }
    }

    async fn visit(&mut self, unanswered: &Mutex<VecDeque<ReplyTo>>) -> Result<Infallible, HubRefusal> {
        let (station, connection) = self.dial().await?;
        *lock(&self.line.connection) = Some(connection.clone());
        let (mut sending, mut receiving) = connection.open_bi().await.map_err(|_| HubRefusal::Unreachable)?;
        let greeting = HubGreeting {
            role: self.visit.role,
            is_back: self.has_been_online,
            proof: self.invite.proof_for(self.line.key),
            // The member may have been renamed since.
            name: self.visit.name.clone().filter(|_| !self.has_been_online),
        };
        write_frame(&mut sending, &framed(&greeting)).await?;
        let (HubFrame::View(view), _) = read_frame(&mut receiving, LONGEST_FRAME).await? else {
            return Err(HubRefusal::Garbled);
        };
        self.has_been_online = true;
        let line = &*self.line;
        let again = line.change(|follower| follower.come_online(line.key, *view));
        if let Some(request) = again.filter(|_| self.visit.role != HubRole::Errand) {
            lock(unanswered).push_back(ReplyTo::Nobody);
            write_frame(&mut sending, &framed(&HubRequest::from(request))).await?;
        }
        tokio::select! {
            ended = pass_on(&mut self.requests, sending, unanswered) => ended,
            ended = take_frames(line, &station, receiving, unanswered) => ended,
            ended = show_ping(line, &connection) => ended,
        }
    }

    /// The name is looked up anew each time, since a hub at home may have moved.
    async fn dial(&self) -> Result<(Station, Connection), HubRefusal> {
        let found = tokio::net::lookup_host(&self.invite.address).await.ok();
        let hub = found.and_then(|all| all.min_by_key(SocketAddr::is_ipv6)).ok_or(HubRefusal::UnknownHost)?;
        let sockets = self.visit.sockets.unwrap_or(Sockets::Toward(hub));
        let station = match self.line.station.get() {
            Some(station) => station.clone(),
            None => {
                let opened = Station::open(&self.identity, sockets, Urgency::Realtime).await;
                let opened = opened.inspect_err(|error| tracing::warn!("{error}")).map_err(|_| HubRefusal::NoSocket)?;
                self.line.station.get_or_init(|| opened).clone()
            }
        };
        let token = self.invite.proof_for(self.line.key).map(|proof| proof.token());
        let direct = (sockets != Sockets::RelayOnly).then_some(hub);
        let dial = |patience| station.dial(self.invite.hub, direct, HUB_ALPN, Urgency::Patient, patience);
        // The relay sends a key's packets to its latest connection. An errand would take those of a game that the same
        // machine is playing, so it uses the relay only where nothing else gets through.
        let (mut dialed, mut patience) = (Err(Unreached::NoAnswer), DIAL_FOR);
        if self.visit.role == HubRole::Errand && direct.is_some() {
            patience /= 2;
            dialed = dial(patience).await;
        }
        if matches!(dialed, Err(Unreached::NoAnswer)) {
            station.use_relay(hub, token).await;
            dialed = dial(patience).await;
        }
        let connection = dialed.map_err(|why| match why {
            Unreached::NoAnswer => HubRefusal::Unreachable,
            Unreached::OtherKey => HubRefusal::OtherHub,
            Unreached::NoService => HubRefusal::OtherRelease,
        })?;
        Ok((station, connection))
    }
}

async fn pass_on(
    requests: &mut UnboundedReceiver<(HubRequest, ReplyTo)>,
    mut stream: SendStream,
    unanswered: &Mutex<VecDeque<ReplyTo>>,
) -> Result<Infallible, HubRefusal> {
    loop {
        let (request, to) = requests.recv().await.ok_or(HubRefusal::Unreachable)?;
        lock(unanswered).push_back(to);
        write_frame(&mut stream, &framed(&request)).await?;
    }
}

async fn take_frames(
    line: &HubLine,
    station: &Station,
    mut stream: RecvStream,
    unanswered: &Mutex<VecDeque<ReplyTo>>,
) -> Result<Infallible, HubRefusal> {
    loop {
        match read_frame(&mut stream, LONGEST_FRAME).await?.0 {
            HubFrame::View(view) => line.change(|follower| follower.see(line.key, *view)),
            HubFrame::Notice(why) => line.deliver(ReplyTo::Events, Err(why)),
            HubFrame::SeenAt(address) => station.seen_at(address).await,
            HubFrame::Reply(reply) => {
                let to = lock(unanswered).pop_front().ok_or(HubRefusal::Garbled)?;
                line.deliver(to, reply);
            }
        }
    }
}

/// It is not worth a frame of its own, so nobody is woken.
async fn show_ping(line: &HubLine, connection: &Connection) -> Result<Infallible, HubRefusal> {
    loop {
        if let Some(ping) = ping(connection) {
            lock(&line.follower).snapshot.ping_ms = ping.ms;
        }
        sleep(LONGEST_PAUSE).await;
    }
}
