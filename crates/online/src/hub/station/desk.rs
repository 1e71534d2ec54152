//! The one thread that owns the hub's rules and its database, so that no connection's task waits for the disk.

use core::time::Duration;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Instant as WallInstant;

use hitlab_sim::time::{Instant, Span};
use iroh::PublicKey;
use iroh::endpoint::Connection;
use iroh_relay::server::RelayService;
use tokio::sync::{mpsc, oneshot, watch};

use super::frames::{HubFrame, HubGreeting, framed, refuse};
use crate::hub::invite::InviteProof;
use crate::hub::limits::MAX_ERRANDS;
use crate::hub::requests::{AccountRequest, HubRefusal, HubReply, HubRequest};
use crate::hub::service::{HubRole, HubService};
use crate::hub::view::HubView;
use crate::transport::PlayerKey;

const ADVANCE_EVERY: Duration = Duration::from_millis(200);
/// Presence and the time waited reach everyone this often. What a request changes goes out at once.
const ALL_VIEWS_EVERY: u32 = 3;
/// A connection that has died unnoticed may still count, so there is room to spare.
const MAX_RELAY_CONNECTIONS: usize = 2 * (1 + MAX_ERRANDS);

pub type HubDeskJob = Box<dyn FnOnce(&mut HubDesk) + Send>;
/// A machine, and which of its connections.
pub type DeskSessionId = (PlayerKey, usize);

pub struct DeskSession {
    pub role: HubRole,
    pub connection: Connection,
    /// A client that reads slowly misses views, and never piles them up.
    pub views: watch::Sender<HubView>,
    pub frames: mpsc::Sender<Vec<u8>>,
}

pub struct HubDesk {
    pub service: HubService,
    pub is_open: bool,
    started: WallInstant,
    sessions: BTreeMap<DeskSessionId, DeskSession>,
    relay: RelayService,
    /// How many connections each machine has to the relay.
    relayed: BTreeMap<PlayerKey, usize>,
    /// Those of them who have been shut out. One that is just being let in can be ended only a moment later.
    expelled: BTreeSet<PlayerKey>,
}

/// How other threads reach the desk.
#[derive(Clone, Debug)]
pub struct HubDeskBell(Sender<HubDeskJob>);

impl HubDeskBell {
    pub fn new() -> (Self, Receiver<HubDeskJob>) {
        let (sender, jobs) = channel();
        (Self(sender), jobs)
    }

    /// The answer is an error if the desk has closed. The job is done whether or not it is waited for.
    pub fn ring<T: Send + 'static, F: FnOnce(&mut HubDesk) -> T + Send + 'static>(
        &self,
        job: F,
    ) -> oneshot::Receiver<T> {
        let (answer, answered) = oneshot::channel();
        drop(self.0.send(Box::new(move |desk: &mut HubDesk| drop(answer.send(job(desk))))));
        answered
    }
}

impl HubDesk {
    pub fn new(service: HubService, relay: RelayService) -> Self {
        let (sessions, relayed, expelled) = Default::default();
        Self { service, is_open: true, started: WallInstant::now(), sessions, relay, relayed, expelled }
    }

    pub fn run(mut self, jobs: &Receiver<HubDeskJob>) {
        for round in (0..ALL_VIEWS_EVERY).cycle() {
            let due = WallInstant::now() + ADVANCE_EVERY;
            while let Some(left) = due.checked_duration_since(WallInstant::now()) {
                match jobs.recv_timeout(left) {
                    Ok(job) => job(&mut self),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return,
                }
                if !self.is_open {
                    return;
                }
            }
            self.service.advance(self.now());
            self.publish(round == 0);
        }
    }

    pub fn enter(&mut self, id: DeskSessionId, greeting: HubGreeting, session: DeskSession) -> Result<(), HubRefusal> {
        let (key, is_errand) = (id.0, greeting.role == HubRole::Errand);
        self.service.store().admit(key, greeting.proof.as_ref())?;
        let own = self.sessions.range((key, 0)..=(key, usize::MAX));
        let alike: Vec<_> =
            own.filter(|(_, it)| (it.role == HubRole::Errand) == is_errand).map(|(id, _)| *id).collect();
        if is_errand && alike.len() >= MAX_ERRANDS {
            return Err(HubRefusal::HubFull);
        }
        if let Some(name) = greeting.name {
            self.service.answer(self.now(), key, AccountRequest::Rename(name).into())?;
        }
        self.service.connect(self.now(), key, greeting.role, greeting.is_back)?;
        for earlier in alike.iter().filter(|_| !is_errand).filter_map(|id| self.sessions.remove(id)) {
            refuse(&earlier.connection, HubRefusal::Replaced);
        }
        // From here on `leave` follows, whatever else fails.
        let views = self.sessions.entry(id).or_insert(session).views.clone();
        views.send_replace(self.service.view(key)?);
        self.publish(false);
        Ok(())
    }

    pub fn leave(&mut self, id: DeskSessionId, said_goodbye: bool) {
        if self.sessions.remove(&id).is_some_and(|session| session.role != HubRole::Errand) {
            self.service.disconnect(self.now(), id.0, said_goodbye);
            self.publish(false);
        }
    }

    pub fn answer(&mut self, id: DeskSessionId, request: HubRequest) -> Result<HubReply, HubRefusal> {
        if !self.sessions.contains_key(&id) {
            return Err(HubRefusal::Replaced);
        }
        let reply = self.service.answer(self.now(), id.0, request);
        self.service.take_banned().into_iter().for_each(|key| self.expel(key));
        self.publish(false);
        reply
    }

    pub fn enter_relay(&mut self, key: PlayerKey, proof: Option<InviteProof>) -> Result<(), HubRefusal> {
        self.service.store().admit(key, proof.as_ref())?;
        self.expelled.remove(&key);
        let count = self.relayed.entry(key).or_default();
        if *count >= MAX_RELAY_CONNECTIONS {
            return Err(HubRefusal::HubFull);
        }
        *count += 1;
        Ok(())
    }

    pub fn leave_relay(&mut self, key: PlayerKey) {
        if let Some(left) = self.relayed.remove(&key).map(|count| count - 1).filter(|left| *left > 0) {
            self.relayed.insert(key, left);
        } else {
            self.expelled.remove(&key);
        }
    }

    /// Shuts out whoever the operator has removed.
    pub fn follow_orders(&mut self) {
        self.service.reread();
        let here: BTreeSet<_> = self.sessions.keys().map(|(key, _)| key).chain(self.relayed.keys()).copied().collect();
        for key in here {
            if self.service.store().admit(key, None) == Err(HubRefusal::Removed) {
                self.expel(key);
            }
        }
        self.publish(true);
    }

    fn now(&self) -> Instant {
        Instant::ZERO + Span::from_secs(self.started.elapsed().as_secs_f64())
    }

    fn expel(&mut self, key: PlayerKey) {
        for (_, session) in self.sessions.extract_if((key, 0)..=(key, usize::MAX), |_, _| true) {
            refuse(&session.connection, HubRefusal::Removed);
        }
        self.expelled.extend(self.relayed.contains_key(&key).then_some(key));
    }

    fn publish(&mut self, to_all: bool) {
        for key in self.expelled.iter().filter_map(|key| PublicKey::from_bytes(&key.0).ok()) {
            self.relay.clients().disconnect(key, None);
        }
        let mut stale = self.service.take_stale();
        if to_all {
            stale.extend(self.sessions.keys().map(|(key, _)| *key));
        }
        let sessions_of =
            |key: PlayerKey| self.sessions.range((key, 0)..=(key, usize::MAX)).map(|(_, session)| session);
        for key in stale {
            for session in sessions_of(key) {
                match self.service.view(key) {
                    Ok(view) if *session.views.borrow() == view => {}
                    Ok(view) => drop(session.views.send_replace(view)),
                    Err(why) => refuse(&session.connection, why),
                }
            }
        }
        for (key, notice) in self.service.take_notices() {
            // A client that is too far behind sees from its view that the search is over.
            sessions_of(key).for_each(|session| drop(session.frames.try_send(framed(&HubFrame::Notice(notice)))));
        }
    }
}
