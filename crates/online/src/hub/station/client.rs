//! A member's end of a hub. The editor reads it in each frame and never waits; a command uses the calls that block.

use core::time::Duration;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Arc, PoisonError};

use tokio::runtime::Handle;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::task::JoinHandle;

use super::frames::GOODBYE;
use super::visits::{HubLine, HubVisit, HubVisitor, ReplyTo};
use crate::hub::invite::HubInvite;
use crate::hub::limits::MAX_UPLOAD_BYTES;
use crate::hub::requests::{GameRequest, HubRefusal, HubReply, HubRequest, SaveRequest, StudyRequest};
use crate::hub::snapshot::{HubEvent, HubLink, HubSnapshot};
use crate::station::{Station, lock, runtime};
use crate::transport::{Identity, PlayerKey};

/// Time for the largest upload on a slow line. A hub that has died is noticed far sooner.
const LONGEST_WAIT: Duration = Duration::from_secs(300);

/// It reconnects by itself. Dropping it says goodbye, which leaves the party and the game.
pub struct HubClient {
    line: Arc<HubLine>,
    hub: PlayerKey,
    requests: UnboundedSender<(HubRequest, ReplyTo)>,
    task: JoinHandle<()>,
}

/// The answer to one request. After [`HubRefusal::Unreachable`], the hub may or may not have done it.
pub struct PendingReply(Receiver<Result<HubReply, HubRefusal>>);

impl PendingReply {
    /// Gives the answer once.
    pub fn poll(&self) -> Option<Result<HubReply, HubRefusal>> {
        match self.0.try_recv() {
            Ok(reply) => Some(reply),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err(HubRefusal::Unreachable)),
        }
    }

    pub fn wait(self) -> Result<HubReply, HubRefusal> {
        self.0.recv_timeout(LONGEST_WAIT).unwrap_or(Err(HubRefusal::Unreachable))
    }
}

impl HubClient {
    /// Returns at once. `wake` is called, on another thread, whenever there is something new to read.
    pub fn connect(
        identity: Identity,
        invite: HubInvite,
        visit: HubVisit,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let (follower, changed, connection, station) = Default::default();
        let line =
            Arc::new(HubLine { key: identity.key(), follower, changed, wake: Box::new(wake), connection, station });
        let ((sender, requests), hub) = (unbounded_channel(), invite.hub);
        let visitor = HubVisitor { line: Arc::clone(&line), identity, invite, visit, requests, has_been_online: false };
        Self { line, hub, requests: sender, task: runtime().spawn(visitor.run()) }
    }

    pub fn key(&self) -> PlayerKey {
        self.line.key
    }

    pub fn hub(&self) -> PlayerKey {
        self.hub
    }

    /// For rooms, guests and voice, which dial each other by key through it. It is there once the link has been online.
    pub fn station(&self) -> Option<&Station> {
        self.line.station.get()
    }

    pub fn snapshot(&self) -> HubSnapshot {
        lock(&self.line.follower).snapshot.clone()
    }

    pub fn take_events(&self) -> Vec<HubEvent> {
        std::mem::take(&mut lock(&self.line.follower).events)
    }

    /// A refusal comes as an event, and a list in the snapshot.
    pub fn send(&self, request: impl Into<HubRequest>) {
        let request = request.into();
        // A game goes on without the hub, and its player need not hear each time that the hub was not told.
        let is_report = matches!(
            request,
            HubRequest::Game(
                GameRequest::Offer(_) | GameRequest::Admitted(..) | GameRequest::Failed(_) | GameRequest::Leave
            )
        );
        self.queue(request, if is_report { ReplyTo::Nobody } else { ReplyTo::Events });
    }

    pub fn ask(&self, request: impl Into<HubRequest>) -> PendingReply {
        let (waiter, answer) = channel();
        self.queue(request.into(), ReplyTo::Waiter(waiter));
        PendingReply(answer)
    }

    /// Blocks. The snapshot then shows what the request changed.
    pub fn call(&self, request: impl Into<HubRequest>) -> Result<HubReply, HubRefusal> {
        self.ask(request).wait()
    }

    /// Blocks until the first attempt to connect has ended.
    pub fn wait_online(&self) -> Result<(), HubRefusal> {
        match self.wait_for(LONGEST_WAIT, |snapshot| snapshot.link != HubLink::Connecting).link {
            HubLink::Online => Ok(()),
            HubLink::Connecting => Err(HubRefusal::Unreachable),
            HubLink::Reconnecting(why) | HubLink::Refused(why) => Err(why),
        }
    }

    /// Blocks until the snapshot is as wanted or the time is up, and returns it either way.
    pub fn wait_for(&self, patience: Duration, is_wanted: impl Fn(&HubSnapshot) -> bool) -> HubSnapshot {
        let follower = lock(&self.line.follower);
        let waited = self.line.changed.wait_timeout_while(follower, patience, |it| !is_wanted(&it.snapshot));
        waited.unwrap_or_else(PoisonError::into_inner).0.snapshot.clone()
    }

    fn queue(&self, request: HubRequest, to: ReplyTo) {
        if let HubRequest::Save(SaveRequest::Put { bytes, .. })
        | HubRequest::Study(StudyRequest::Post { bytes, .. } | StudyRequest::Submit(_, bytes)) = &request
            && bytes.len() > MAX_UPLOAD_BYTES
        {
            return self.line.deliver(to, Err(HubRefusal::TooLarge));
        }
        lock(&self.line.follower).note_request(&request);
        if let Err(unsent) = self.requests.send((request, to)) {
            self.line.deliver(unsent.0.1, Err(HubRefusal::Unreachable));
        }
    }
}

impl Drop for HubClient {
    fn drop(&mut self) {
        // Ending the task ends its stream. A hub that saw that first would take it for a broken line, and wait for a return.
        lock(&self.line.connection).take().inspect(|connection| connection.close(GOODBYE, &[]));
        self.task.abort();
        // The station is then dropped on this thread, which waits for the goodbye to leave.
        if Handle::try_current().is_err() {
            drop(runtime().block_on(&mut self.task));
        }
    }
}
