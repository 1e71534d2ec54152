//! The packets that have reached the server and are not read yet, and those that it has made and not sent yet.

use std::collections::VecDeque;

use crate::game::body::PlayerId;
use crate::net::message::Upstream;
use crate::time::{Instant, Span};

/// More from one player within a tick are dropped, so that a flood costs only its sender.
const MOST_UNREAD: usize = 256;

#[derive(Default)]
pub struct ServerSocket {
    now: Instant,
    /// With their times of arrival, and in that order.
    unread: VecDeque<(Instant, PlayerId, Upstream)>,
    /// With the times at which they leave, and in that order.
    unsent: VecDeque<(Instant, PlayerId, Vec<u8>)>,
}

impl ServerSocket {
    pub fn advance(&mut self, now: Instant) {
        self.now = self.now.max(now);
    }

    pub fn keep_unread(&mut self, from: PlayerId, packet: Upstream) {
        if self.unread.iter().filter(|(_, sender, _)| *sender == from).count() < MOST_UNREAD {
            self.unread.push_back((self.now, from, packet));
        }
    }

    /// The oldest packet, and when it arrived.
    pub fn read(&mut self) -> Option<(Instant, PlayerId, Upstream)> {
        self.unread.pop_front()
    }

    pub fn send_after(&mut self, wait: Span, to: PlayerId, bytes: Vec<u8>) {
        let leaves = self.now + wait;
        if self.unsent.back().is_none_or(|(last, ..)| *last <= leaves) {
            return self.unsent.push_back((leaves, to, bytes));
        }
        let place = self.unsent.partition_point(|(other, ..)| *other <= leaves);
        self.unsent.insert(place, (leaves, to, bytes));
    }

    pub fn poll_send(&mut self) -> Option<(PlayerId, Vec<u8>)> {
        self.unsent.pop_front_if(|(leaves, ..)| *leaves <= self.now).map(|(_, to, bytes)| (to, bytes))
    }

    /// When the next packet that still waits may leave.
    pub fn next_wake(&self) -> Instant {
        self.unsent.iter().map(|(leaves, ..)| *leaves).find(|leaves| *leaves > self.now).unwrap_or(Instant::NEVER)
    }

    pub fn forget(&mut self, player: PlayerId) {
        self.unread.retain(|(_, from, _)| *from != player);
        self.unsent.retain(|(_, to, _)| *to != player);
    }

    pub fn longest_queue(&self) -> usize {
        self.unread.len().max(self.unsent.len())
    }
}
