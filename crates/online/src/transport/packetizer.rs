//! One end's bookkeeping for a connection. Datagrams are numbered, so that loss can be measured, and one that is too
//! long for QUIC goes in halves. Messages are counted until they are written.

use std::collections::VecDeque;

use hitlab_sim::net::link::Traffic;

use super::connection::{ConnectionEvent, ConnectionStatus, LONGEST_DATAGRAM, LONGEST_MESSAGE, NetPath, Outbound};
use super::meter::Meter;

/// The datagram's number, and which part of a payload it holds.
const HEADER_BYTES: usize = 3;
const LONGEST_PART: usize = LONGEST_DATAGRAM - HEADER_BYTES;
const WHOLE: u8 = 0;
const FIRST_HALF: u8 = 1;
const SECOND_HALF: u8 = 2;
const HALVES_KEPT: usize = 8;
/// For a half's other half, in datagrams.
const LONGEST_WAIT: u16 = 256;
/// With this many bytes of messages waiting, a sender holds back what it can spare.
const LONGEST_BACKLOG: usize = 512 << 10;

#[derive(Debug, Default)]
pub struct Packetizer {
    sent: Traffic,
    meter: Meter,
    bytes_received: u64,
    /// Those that wait for their other half: the number, the part and the bytes.
    halves: VecDeque<(u16, u8, Vec<u8>)>,
    backlog: usize,
    status: ConnectionStatus,
}

impl Packetizer {
    /// The one or two datagrams that carry this payload.
    pub fn datagrams(&mut self, payload: &[u8]) -> Vec<Outbound> {
        assert!(payload.len() <= 2 * LONGEST_PART, "a payload of {} bytes does not fit two datagrams", payload.len());
        if payload.len() <= LONGEST_PART {
            return vec![self.numbered(WHOLE, payload)];
        }
        let (first, second) = payload.split_at(payload.len() / 2);
        vec![self.numbered(FIRST_HALF, first), self.numbered(SECOND_HALF, second)]
    }

    /// `None` for one of more than [`LONGEST_MESSAGE`].
    pub fn message(&mut self, message: Vec<u8>) -> Option<Outbound> {
        if message.len() > LONGEST_MESSAGE {
            tracing::warn!(bytes = message.len(), "a message is too long to send");
            return None;
        }
        self.backlog += message.len();
        self.sent.bytes += message.len() as u64;
        Some(Outbound::Message(message))
    }

    /// Takes note of an event. A datagram comes back as the payload that it completes, or not at all.
    pub fn follow(&mut self, event: ConnectionEvent) -> Option<ConnectionEvent> {
        match &event {
            ConnectionEvent::Datagram(datagram) => return self.payload(datagram).map(ConnectionEvent::Datagram),
            ConnectionEvent::Message(message) => self.bytes_received += message.len() as u64,
            ConnectionEvent::Written(bytes) => self.backlog -= bytes,
            ConnectionEvent::Status(status) => self.status = *status,
            ConnectionEvent::Opened(_) | ConnectionEvent::Closed(_) => {}
        }
        Some(event)
    }

    pub fn is_backed_up(&self) -> bool {
        self.backlog >= LONGEST_BACKLOG
    }

    pub fn path(&self) -> NetPath {
        self.status.path
    }

    /// Only the other end knows how much of it was lost.
    pub fn sent(&self) -> Traffic {
        Traffic { bytes: self.status.bytes.map_or(self.sent.bytes, |[sent, _]| sent), ..self.sent }
    }

    pub fn received(&self) -> Traffic {
        let bytes = self.status.bytes.map_or(self.bytes_received, |[_, received]| received);
        Traffic { packets: self.meter.expected(), lost: self.meter.lost(), bytes }
    }

    fn numbered(&mut self, part: u8, bytes: &[u8]) -> Outbound {
        let datagram = [&(self.sent.packets as u16).to_le_bytes()[..], &[part], bytes].concat();
        self.sent.packets += 1;
        self.sent.bytes += datagram.len() as u64;
        Outbound::Datagram(datagram)
    }

    fn payload(&mut self, datagram: &[u8]) -> Option<Vec<u8>> {
        let (&[low, high, part], bytes) = datagram.split_first_chunk::<HEADER_BYTES>()?;
        let number = u16::from_le_bytes([low, high]);
        if bytes.len() > LONGEST_PART || !self.meter.count(number) {
            return None;
        }
        self.bytes_received += datagram.len() as u64;
        // The numbers come round again, and a half that has waited so long belongs to another payload.
        self.halves.retain(|(kept, ..)| number.wrapping_sub(*kept).cast_signed().unsigned_abs() <= LONGEST_WAIT);
        let other = match part {
            WHOLE => return Some(bytes.to_vec()),
            FIRST_HALF => (number.wrapping_add(1), SECOND_HALF),
            SECOND_HALF => (number.wrapping_sub(1), FIRST_HALF),
            _ => return None,
        };
        let Some(place) = self.halves.iter().position(|(number, part, _)| (*number, *part) == other) else {
            self.halves.drain(..self.halves.len().saturating_sub(HALVES_KEPT - 1));
            self.halves.push_back((number, part, bytes.to_vec()));
            return None;
        };
        let (.., kept) = self.halves.remove(place)?;
        Some(if part == FIRST_HALF { [bytes, &kept[..]] } else { [&kept[..], bytes] }.concat())
    }
}
