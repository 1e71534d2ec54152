//! The link file: what one player's connection does to packets in each direction.

use hitlab_schema::{Asset, record};

record! {
    /// A connection between one client and the server.
    pub struct Link {
        /// The name shown in lists.
        name: String = "Clean".to_owned() => ("Name"),
        /// From the client to the server.
        up: Leg = Leg::default() => ("Uplink"),
        /// From the server to the client.
        down: Leg = Leg::default() => ("Downlink"),
        /// A latency recording, as a path from this file. Half its ping replaces each direction's latency.
        recording: Option<String> = None => ("Recording"),
        /// Which column of the recording holds the latency, if more than one could.
        column: Option<String> = None => ("Recording's column"),
        /// Which host's probes to replay, if the recording holds several.
        host if set: Option<String> = None => ("Recording's host"),
        /// The recording's decimal mark, `point` or `comma`, if its numbers read both ways.
        decimal if set: Option<String> = None => ("Recording's decimal mark"),
        /// The unit of the recording's round trips: `s`, `ms`, `us` or `ns`, if it names none.
        unit if set: Option<String> = None => ("Recording's unit"),
        /// The unit of the recording's times: `s`, `ms`, `us` or `ns`, if it names none.
        time_unit if set: Option<String> = None => ("Recording's time unit"),
    }
}

record! {
    /// One direction of a link.
    #[derive(Copy)]
    pub struct Leg {
        /// The delay of a packet, one way.
        latency_ms: f32 = 30.0 => ("Latency", "ms", 0.0..=5000.0),
        /// Standard deviation of a normal delay added to each packet on its own. No packet takes less than no time.
        jitter_ms: f32 = 0.0 => ("Jitter", "ms", 0.0..=1000.0),
        /// The share of packets lost, in the long run.
        loss_percent: f32 = 0.0 => ("Loss", "%", 0.0..=100.0),
        /// Mean length of a run of lost packets. At 1, each is lost independently.
        burst_packets: f32 = 1.0 => ("Loss burst", "packets", 1.0..=1000.0),
        /// The share of packets that arrive twice.
        duplicate_percent: f32 = 0.0 => ("Duplicates", "%", 0.0..=100.0),
        /// The share of packets held back, so that later ones overtake them.
        reorder_percent: f32 = 0.0 => ("Reordering", "%", 0.0..=100.0),
        /// How long such a packet is held back.
        reorder_ms: f32 = 25.0 => ("Reorder delay", "ms", 0.0..=1000.0),
        /// How often the link freezes at random and then lets its queue go at once, as a busy radio does.
        spikes_per_min: f32 = 0.0 => ("Spikes", "/min", 0.0..=600.0),
        /// How long a freeze lasts.
        spike_ms: f32 = 100.0 => ("Spike length", "ms", 0.0..=10000.0),
    }
}

impl Link {
    pub fn round_trip_ms(&self) -> f32 {
        self.up.latency_ms + self.down.latency_ms
    }

    /// Gives each direction half.
    pub fn set_round_trip_ms(&mut self, round_trip_ms: f32) {
        self.each_direction(|leg| leg.latency_ms = round_trip_ms / 2.0);
    }

    pub fn each_direction(&mut self, change: impl Fn(&mut Leg)) {
        change(&mut self.up);
        change(&mut self.down);
    }
}

impl Asset for Link {
    const KIND: &'static str = "Link";
    const FOLDER: &'static str = "presets/links";
    const BUILT_IN: &'static [(&'static str, &'static str)] = hitlab_presets::LINKS;
}
