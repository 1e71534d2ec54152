//! The client's end of a connection.

use core::time::Duration;
use std::collections::VecDeque;

use hitlab_sim::net::link::Traffic;
use hitlab_sim::time::{Instant, Span, ms};
use renetcode::{ClientAuthentication, ConnectToken, DisconnectReason, NetcodeClient};

use super::knock::KnockAnswer;
use super::meter::Meter;
use super::{ANY_SERVER, InviteKey, TIMEOUT, TOKEN_LIFE_S, Version, duration, knock, sequence, unguessable};

const KNOCK_EVERY: Span = ms(250);

/// Why a connection did not begin, or broke.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DialError {
    #[error("No server answered. Check the address, and that UDP gets through to it.")]
    NoAnswer,
    #[error("The server runs {theirs} and this is {ours}. Both sides need the same protocol.")]
    OtherVersion { theirs: Version, ours: Version },
    #[error("This server takes only players with its invite. Ask the host for it.")]
    NeedsInvite,
    #[error("The server did not accept this invite. Each time it starts it makes a new one.")]
    WrongInvite,
    #[error("The server has no connection free.")]
    Busy,
    #[error("The connection timed out: nothing came from the server for {} s.", TIMEOUT.secs())]
    TimedOut,
}

pub struct Dialer {
    key: Option<InviteKey>,
    /// Also the connection's id.
    nonce: u64,
    knock_at: Instant,
    /// `None` until the knock is answered.
    netcode: Option<Box<NetcodeClient>>,
    now: Instant,
    heard_at: Instant,
    fault: Option<DialError>,
    meter: Meter,
    sent: Traffic,
    outgoing: VecDeque<Vec<u8>>,
}

impl Dialer {
    pub fn new(key: Option<InviteKey>, now: Instant) -> Self {
        Self {
            key,
            nonce: u64::from_le_bytes(unguessable()),
            knock_at: now,
            netcode: None,
            now,
            heard_at: now,
            fault: None,
            meter: Meter::default(),
            sent: Traffic::default(),
            outgoing: VecDeque::new(),
        }
    }

    /// The payload of an authentic datagram that has not come before.
    pub fn receive(&mut self, now: Instant, datagram: &mut [u8]) -> Option<Vec<u8>> {
        let Some(netcode) = &mut self.netcode else {
            let answer = KnockAnswer::read(datagram).filter(|answer| answer.nonce == self.nonce)?;
            match self.begin(answer) {
                Ok(netcode) => (self.netcode, self.heard_at) = (Some(Box::new(netcode)), now),
                Err(fault) => self.fault = Some(fault),
            }
            return None;
        };
        let (sequence, size, was_connected) = (sequence(datagram)?, datagram.len(), netcode.is_connected());
        let payload = netcode.process_packet(datagram).map(<[u8]>::to_vec);
        if payload.is_some() {
            self.meter.count(sequence, size);
        }
        if payload.is_some() || netcode.is_connected() != was_connected {
            self.heard_at = now;
        }
        payload
    }

    pub fn advance(&mut self, now: Instant) {
        let elapsed = duration(now - std::mem::replace(&mut self.now, now));
        let is_silent = now - self.heard_at > TIMEOUT;
        let fault = match &mut self.netcode {
            _ if self.fault.is_some() => return,
            None => {
                if now >= self.knock_at {
                    self.knock_at = now + KNOCK_EVERY;
                    self.outgoing.push_back(knock::write(self.nonce));
                }
                is_silent.then_some(DialError::NoAnswer)
            }
            Some(netcode) => {
                self.outgoing.extend(netcode.update(elapsed).map(|(datagram, _)| datagram.to_vec()));
                match netcode.disconnect_reason() {
                    Some(DisconnectReason::ConnectionDenied) => Some(DialError::Busy),
                    // A server does not answer a token that it cannot open.
                    None if netcode.is_connecting() && self.key.is_some() => {
                        is_silent.then_some(DialError::WrongInvite)
                    }
                    None => is_silent.then_some(DialError::TimedOut),
                    Some(_) => Some(DialError::TimedOut),
                }
            }
        };
        self.fault = fault;
    }

    /// Before the connection stands, the payload is lost.
    pub fn send(&mut self, payload: &[u8]) {
        if let Some(Ok((_, datagram))) = self.netcode.as_mut().map(|netcode| netcode.generate_payload_packet(payload)) {
            self.sent.packets += 1;
            self.sent.bytes += datagram.len() as u64;
            self.outgoing.push_back(datagram.to_vec());
        }
    }

    pub fn poll_send(&mut self) -> Option<Vec<u8>> {
        self.outgoing.pop_front()
    }

    pub fn is_connected(&self) -> bool {
        self.netcode.as_ref().is_some_and(|netcode| netcode.is_connected())
    }

    pub fn fault(&self) -> Option<&DialError> {
        self.fault.as_ref()
    }

    /// Only the server knows how much of it was lost.
    pub fn sent(&self) -> Traffic {
        self.sent
    }

    pub fn received(&self) -> Traffic {
        self.meter.traffic()
    }

    fn begin(&self, answer: KnockAnswer) -> Result<NetcodeClient, DialError> {
        let ours = Version::current();
        match (answer.needs_invite, &self.key) {
            _ if answer.version.protocol != ours.protocol => {
                return Err(DialError::OtherVersion { theirs: answer.version, ours });
            }
            (true, None) => return Err(DialError::NeedsInvite),
            // Falling back to no key would let whoever forged this answer read everything.
            (false, Some(_)) => return Err(DialError::WrongInvite),
            _ => {}
        }
        let (clock, key) = (Duration::from_secs(answer.clock_s.into()), InviteKey::bytes(self.key.as_ref()));
        let (protocol, no_timeout) = (ours.protocol_id(), -1);
        ConnectToken::generate(clock, protocol, TOKEN_LIFE_S, self.nonce, no_timeout, vec![ANY_SERVER], None, &key)
            .ok()
            .and_then(|connect_token| NetcodeClient::new(clock, ClientAuthentication::Secure { connect_token }).ok())
            .ok_or(DialError::WrongInvite)
    }
}
