//! How QUIC is set up for play and voice, and for everything else.

use core::time::Duration;
use std::any::Any;
use std::sync::Arc;
use std::time::Instant;

use iroh::endpoint::{Controller, ControllerFactory, QuicTransportConfig, VarInt};

/// QUIC gives up after this much silence. A room and its guests give up sooner, by their own clocks.
const IDLE_MS: u32 = 15_000;
const KEEP_ALIVE: Duration = Duration::from_secs(2);
/// A hub holds thousands of connections that are nearly always idle.
const PATIENT_KEEP_ALIVE: Duration = Duration::from_secs(5);
/// Before any is measured. A lost handshake is repeated after three of these.
const ASSUMED_ROUND_TRIP: Duration = Duration::from_millis(100);
const MOST_STREAMS: u32 = 16;
/// Of streams: how much may be unconfirmed, and how much unread.
const STREAM_WINDOW: u32 = 512 << 10;
/// Far more than streams and play can have on their way together.
const OPEN_WINDOW: u64 = 8 * STREAM_WINDOW as u64;
/// The oldest datagram is dropped beyond this many unsent or unread bytes.
const DATAGRAM_BUFFER: usize = 128 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Urgency {
    /// A datagram leaves at once, whatever was lost before it. Whoever writes much to a stream must pace it.
    Realtime,
    /// QUIC's usual congestion control.
    Patient,
}

impl Urgency {
    pub(super) fn config(self) -> QuicTransportConfig {
        let config = QuicTransportConfig::builder()
            .max_idle_timeout(Some(VarInt::from_u32(IDLE_MS).into()))
            .keep_alive_interval(KEEP_ALIVE)
            .initial_rtt(ASSUMED_ROUND_TRIP)
            .max_concurrent_bidi_streams(MOST_STREAMS.into())
            .max_concurrent_uni_streams(MOST_STREAMS.into())
            .receive_window(STREAM_WINDOW.into())
            .send_window(STREAM_WINDOW.into())
            .datagram_receive_buffer_size(Some(DATAGRAM_BUFFER))
            .datagram_send_buffer_size(DATAGRAM_BUFFER);
        match self {
            // Packets stay at the 1200 bytes that every path carries, so a datagram that fits once always does.
            Self::Realtime => config.mtu_discovery_config(None).congestion_controller_factory(Arc::new(OpenWindow)),
            Self::Patient => config.keep_alive_interval(PATIENT_KEEP_ALIVE),
        }
        .build()
    }
}

/// QUIC holds datagrams to the same congestion window as streams. That window shrinks with each loss, and a file
/// fills it, so a shot would wait for up to a round trip. This one never closes.
#[derive(Clone, Copy, Debug)]
struct OpenWindow;

impl Controller for OpenWindow {
    fn on_congestion_event(&mut self, _: Instant, _: Instant, _: bool, _: bool, _: u64, _: u64) {}

    fn on_mtu_update(&mut self, _: u16) {}

    fn window(&self) -> u64 {
        OPEN_WINDOW
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(*self)
    }

    fn initial_window(&self) -> u64 {
        OPEN_WINDOW
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}

impl ControllerFactory for OpenWindow {
    fn build(self: Arc<Self>, _: Instant, _: u16) -> Box<dyn Controller> {
        Box::new(*self)
    }
}
