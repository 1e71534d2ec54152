//! The settings that a game's server and clients agree on: rates, buffers and lag compensation.

use hitlab_schema::{Asset, choice, record};

use super::flaws::{Flaw, Flaws};
use super::pipeline::{Pipeline, ShotTiming};
use crate::time::Span;

record! {
    /// What the server decides and tells its clients. A scenario holds one; alone, it travels in packets.
    pub struct Netcode {
        /// How often the server steps the world.
        tick_hz: f32 = 64.0 => ("Tick rate", "Hz", 5.0..=512.0),
        /// How often it sends the world to each client. Left out, or above the tick rate, every tick.
        snapshot_hz: Option<f32> = None => ("Snapshot rate", "Hz", 5.0..=512.0),
        /// How far behind the arriving snapshots other players are drawn, in snapshot intervals.
        interp: f32 = 2.0 => ("Interpolation", "snapshots", 0.0..=32.0),
        /// How far past the newest snapshot a client carries motion on, before it holds still.
        extrapolation_ms: f32 = 50.0 => ("Extrapolation limit", "ms", 0.0..=250.0),
        /// How long before its tick an input is meant to reach the server.
        input_buffer: f32 = 1.0 => ("Input buffer", "ticks", 0.0..=32.0),
        /// Whether the two buffers above grow with the jitter that a client measures.
        buffers: Buffers = Buffers::Fixed => ("Buffers"),
        /// Lag compensation (rewind): which past the server judges a shot against.
        rewind: Policy = Policy::Exact => ("Rewind policy"),
        /// The furthest that lag compensation looks back from the time of judgment.
        max_rewind_ms: f32 = 200.0 => ("Rewind cap", "ms", 0.0..=2000.0),
        /// What happens to a shot that needs more than the cap.
        past_cap: PastCap = PastCap::Clamp => ("Past the cap"),
        /// Denies a hit on a victim whom the shooter could no longer reach at the time of judgment.
        protect_cover: bool = false => ("Protect cover"),
        /// Counts a shot fired by a player who had died on the server but could not know it yet.
        dead_shots_count: bool = false => ("Shots after death"),
        /// Rounds each wait between shots up to whole ticks, as Source and its descendants do, whatever the weapon says.
        round_fire_to_tick if set: bool = false => ("Round fire to ticks"),
        /// How the server stores the past. All three give the same verdicts; `bench rewind` measures what each costs.
        strategy: Storage = Storage::Poses => ("History strategy"),
        /// The queues of a real engine, stage by stage.
        pipeline if set: Pipeline = Pipeline::default() => ("Engine pipeline"),
        /// Faults of real engines, to stand in for a game that has them.
        flaws: Flaws = Flaws::default() => ("Engine flaws"),
    }
}

choice! {
    /// How a client sizes its interpolation delay and input buffer.
    #[derive(Copy, Eq)]
    pub enum Buffers {
        /// Exactly as set.
        Fixed,
        /// As set, plus enough to cover 19 in 20 recent packets, up to 200 ms.
        Adaptive,
    }
}

choice! {
    /// How the server picks the past that it judges a shot against.
    #[derive(Copy, Eq)]
    pub enum Policy {
        /// The two snapshots and the blend that the client drew.
        Exact,
        /// The client's timestamp, on the server's own history.
        ViewTime,
        /// The tick nearest to the client's timestamp.
        NearestTick,
        /// The server's guess: its estimate of the ping plus the interpolation delay.
        Ping,
        /// No rewind: the newest tick.
        None,
    }
}

choice! {
    /// What happens to a shot that needs more rewind than the cap.
    #[derive(Copy, Eq)]
    pub enum PastCap {
        /// It is rewound as far as the cap.
        Clamp,
        /// It is not rewound at all.
        NoRewind,
    }
}

choice! {
    /// How the server stores the past.
    #[derive(Copy, Eq)]
    pub enum Storage {
        /// Every shape's pose at every tick.
        Poses,
        /// Animation state, posed only for bodies whose bounds a shot touches.
        Animation,
        /// Bounds swept over the whole rewind window.
        Swept,
    }
}

impl Policy {
    pub const ALL: [Self; 5] = [Self::None, Self::Ping, Self::NearestTick, Self::ViewTime, Self::Exact];

    /// The name used on the command line and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::ViewTime => "view-time",
            Self::NearestTick => "nearest-tick",
            Self::Ping => "ping",
            Self::None => "none",
        }
    }
}

impl Flaws {
    /// The policy that an engine with these flaws has in place of `chosen`.
    pub fn policy(&self, chosen: Policy) -> Policy {
        match chosen {
            _ if self.predict_others => Policy::None,
            Policy::Exact if self.has(Flaw::ClockBias) || self.naive_clock => Policy::ViewTime,
            chosen => chosen,
        }
    }
}

impl Netcode {
    pub fn tick(&self) -> Span {
        Span::from_hz(self.tick_hz)
    }

    /// The rate that fire is rounded to, if it is.
    pub fn fire_tick_hz(&self) -> Option<f64> {
        self.round_fire_to_tick.then_some(self.tick_hz.into())
    }

    /// Snapshots a second, never more than ticks.
    pub fn snapshot_rate(&self) -> f32 {
        self.snapshot_hz.map_or(self.tick_hz, |rate| rate.min(self.tick_hz))
    }

    /// The interpolation delay, with what smoothing adds, before any allowance for jitter.
    pub fn interpolation(&self) -> Span {
        Span::from_hz(self.snapshot_rate()).scaled(self.interp)
            + Span::from_ms(self.pipeline.interp_ms)
            + self.pipeline.smoothing_reach()
    }

    /// How long before its tick an input is meant to arrive, before any allowance for jitter.
    pub fn input_lead(&self) -> Span {
        self.tick().scaled(self.input_buffer) + Span::from_ms(self.pipeline.input_buffer_ms)
    }

    /// From the server's making a packet to its sending it.
    pub fn server_frame(&self) -> Span {
        Span::from_ms(self.pipeline.server_frame_ms).min(self.tick())
    }

    /// From a tick to the sending of its snapshot.
    pub fn snapshot_wait(&self) -> Span {
        self.server_frame() + self.tick().scaled(self.pipeline.replication_ticks)
    }

    pub fn shots_wait_for_their_tick(&self) -> bool {
        self.pipeline.server_fires == ShotTiming::OnItsTick || self.flaws.shots_wait_for_input
    }

    pub fn cap(&self) -> Span {
        Span::from_ms(self.max_rewind_ms)
    }
}

impl Asset for Netcode {
    const KIND: &'static str = "Netcode";
}
