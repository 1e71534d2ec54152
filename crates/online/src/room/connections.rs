//! A room's connections, and what waits to be sent on them.

use std::collections::{BTreeMap, VecDeque};

use hitlab_sim::assets::matches::MAX_PLAYERS;
use hitlab_sim::time::Instant;

use crate::files::FileRequest;
use crate::lobby::MemberId;
use crate::talk::{self, Down, Tell};
use crate::transport::{ConnectionId, Farewell, Outbound, Packetizer, PlayerKey};

/// Of connections that have not entered the lobby. One more puts the oldest out, so idlers cannot keep anyone away.
const MOST_OUTSIDE: usize = MAX_PLAYERS + 8;

#[derive(Default)]
pub struct GuestConnections {
    open: BTreeMap<ConnectionId, GuestConnection>,
    outgoing: VecDeque<(ConnectionId, Outbound)>,
}

pub struct GuestConnection {
    pub key: PlayerKey,
    pub packetizer: Packetizer,
    pub heard_at: Instant,
    /// `None` until it has entered the lobby.
    pub member: Option<MemberId>,
    /// It came by the invite, and so is told the next one.
    pub has_invite: bool,
    pub has_roster: bool,
    /// Waits here while the connection is backed up.
    pub wants_file: Option<FileRequest>,
    pub pulse_at: Instant,
    pub round_trip_at: Instant,
    /// When its speech so far will have been paid for.
    pub voice_paid_at: Instant,
}

impl GuestConnections {
    pub fn open(&mut self, now: Instant, id: ConnectionId, key: PlayerKey) {
        let outside: Vec<_> = self.open.iter().filter(|(_, open)| open.member.is_none()).map(|(id, _)| *id).collect();
        if outside.len() >= MOST_OUTSIDE {
            self.dismiss(outside[0], Farewell::Full);
        }
        let connection = GuestConnection {
            key,
            packetizer: Packetizer::default(),
            heard_at: now,
            member: None,
            has_invite: false,
            has_roster: false,
            wants_file: None,
            pulse_at: now,
            round_trip_at: now,
            voice_paid_at: now,
        };
        self.open.insert(id, connection);
    }

    pub fn get(&mut self, id: ConnectionId) -> Option<&mut GuestConnection> {
        self.open.get_mut(&id)
    }

    pub fn each(&mut self) -> impl Iterator<Item = &mut GuestConnection> {
        self.open.values_mut()
    }

    pub fn ids(&self) -> Vec<ConnectionId> {
        self.open.keys().copied().collect()
    }

    pub fn of(&self, member: MemberId) -> Option<ConnectionId> {
        self.open.iter().find(|(_, connection)| connection.member == Some(member)).map(|(id, _)| *id)
    }

    pub fn send(&mut self, id: ConnectionId, down: &Down) {
        if let Some(connection) = self.open.get_mut(&id) {
            let datagrams = connection.packetizer.datagrams(&talk::write(down));
            self.outgoing.extend(datagrams.into_iter().map(|datagram| (id, datagram)));
        }
    }

    pub fn tell(&mut self, id: ConnectionId, tell: &Tell) {
        let message = self.open.get_mut(&id).and_then(|connection| connection.packetizer.message(talk::write(tell)));
        self.outgoing.extend(message.map(|message| (id, message)));
    }

    /// For clips and records, which a guest can do without.
    pub fn tell_unless_backed_up(&mut self, id: ConnectionId, tell: &Tell) {
        if self.open.get(&id).is_some_and(|connection| !connection.packetizer.is_backed_up()) {
            self.tell(id, tell);
        }
    }

    pub fn tell_each(&mut self, tell: &Tell, is_meant: impl Fn(&GuestConnection) -> bool) {
        let meant: Vec<_> = self.open.iter().filter(|(_, open)| is_meant(open)).map(|(id, _)| *id).collect();
        meant.into_iter().for_each(|id| self.tell(id, tell));
    }

    pub fn dismiss(&mut self, id: ConnectionId, why: Farewell) {
        if self.forget(id).is_some() {
            tracing::info!(?why, "the room ended a member's connection");
        }
        self.outgoing.push_back((id, Outbound::Close(why)));
    }

    /// Returns whose it was.
    pub fn forget(&mut self, id: ConnectionId) -> Option<MemberId> {
        self.open.remove(&id)?.member
    }

    pub fn poll_send(&mut self) -> Option<(ConnectionId, Outbound)> {
        self.outgoing.pop_front()
    }
}
