//! What both sides and the link have counted of one player's connection.

use crate::judge::record::Refusal;
use crate::net::link::Traffic;
use crate::time::Span;
use crate::{client, server};

/// One player's connection. Counts run from the start.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct NetStats {
    /// As the client measures it: the median of the last second.
    pub round_trip: Span,
    /// The interpolation delay aimed for.
    pub interpolation: Span,
    /// The interpolation delay that the last frame really had.
    pub drawn_behind: Span,
    /// The newest snapshot's time minus the drawn time. Below zero the client is extrapolating.
    pub buffered: Span,
    /// How much input is waiting on the server.
    pub input_margin: Span,
    /// The client's idea of the server's time, minus the truth.
    pub clock_error: Span,
    pub corrections: u64,
    pub frames: u64,
    pub extrapolated: u64,
    pub ticks: u64,
    pub starved: u64,
    pub up: Traffic,
    pub down: Traffic,
    /// In the order of [`Refusal::ALL`].
    pub refusals: [u32; Refusal::ALL.len()],
}

impl NetStats {
    pub fn of(
        client: client::ClientStats,
        peer: server::PeerStats,
        [up, down]: [Traffic; 2],
        clock_error: Span,
    ) -> Self {
        let client::ClientStats {
            round_trip,
            interpolation,
            drawn_behind,
            buffered,
            corrections,
            frames,
            extrapolated,
        } = client;
        let server::PeerStats { ticks, starved, input_margin, refusals } = peer;
        Self {
            round_trip,
            interpolation,
            drawn_behind,
            buffered,
            input_margin,
            clock_error,
            corrections,
            frames,
            extrapolated,
            ticks,
            starved,
            up,
            down,
            refusals,
        }
    }
}
