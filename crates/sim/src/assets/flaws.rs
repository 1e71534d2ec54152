//! Faults that shipped engines have, as switches, so that Hitlab can stand in for a game that has them.

use hitlab_schema::record;

record! {
    /// Faults of real engines. All are off unless set.
    #[derive(Copy)]
    pub struct Flaws {
        /// How far the server's animations run ahead of the clients'.
        animation_offset_ms: f32 = 0.0 => ("Animation offset", "ms", -1000.0..=1000.0),
        /// The server rewinds where a body stood, but tests it in its present pose and facing.
        limbs_not_rewound: bool = false => ("Limbs not rewound"),
        /// How far the clock that stamps a client's shots is ahead. The exact policy then goes by that stamp.
        clock_bias_ms: f32 = 0.0 => ("Clock bias", "ms", -200.0..=200.0),
        /// That clock follows each ping as it comes, not the fastest, and so shakes with the jitter.
        naive_clock: bool = false => ("Naive clock"),
        /// Clients draw others at positions rounded to this step, and the server tests the true ones.
        position_step_cm: f32 = 0.0 => ("Position step", "cm", 0.0..=100.0),
        /// A shot is tested against the first whole tick after the moment that the shooter saw.
        shots_snap_to_ticks: bool = false => ("Shots snap to ticks"),
        /// A shot waits in the input buffer for its tick, which uses up more of the cap.
        shots_wait_for_input: bool = false => ("Shots wait for input"),
        /// The ping policy goes by the latest ping, not the average. Other policies use neither.
        latest_ping: bool = false => ("Latest ping"),
        /// Clients draw others where they would be if they ran straight on, and the server rewinds nothing.
        predict_others: bool = false => ("Predict others"),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    AnimationOffset,
    LimbsNotRewound,
    ClockBias,
    NaiveClock,
    CoarsePositions,
    SnappedToTick,
    HeldInBuffer,
    LatestPing,
    PredictedOthers,
    /// No switch, but the pipeline's `smoothing_ms`.
    SmoothedOthers,
}

impl Flaw {
    /// Those that have a switch.
    pub const ALL: [Self; 9] = [
        Self::AnimationOffset,
        Self::LimbsNotRewound,
        Self::ClockBias,
        Self::NaiveClock,
        Self::CoarsePositions,
        Self::SnappedToTick,
        Self::HeldInBuffer,
        Self::LatestPing,
        Self::PredictedOthers,
    ];

    /// The name of its cause in JSON and CSV.
    pub fn name(self) -> &'static str {
        match self {
            Self::AnimationOffset => "animation_offset",
            Self::LimbsNotRewound => "limbs_not_rewound",
            Self::ClockBias => "clock_bias",
            Self::NaiveClock => "naive_clock",
            Self::CoarsePositions => "coarse_positions",
            Self::SnappedToTick => "snapped_to_tick",
            Self::HeldInBuffer => "held_in_buffer",
            Self::LatestPing => "latest_ping",
            Self::PredictedOthers => "predicted_others",
            Self::SmoothedOthers => "smoothed_others",
        }
    }
}

impl Flaws {
    pub fn any(&self) -> bool {
        *self != Self::default()
    }

    pub fn has(&self, flaw: Flaw) -> bool {
        match flaw {
            Flaw::AnimationOffset => self.animation_offset_ms != 0.0,
            Flaw::LimbsNotRewound => self.limbs_not_rewound,
            Flaw::ClockBias => self.clock_bias_ms != 0.0,
            Flaw::NaiveClock => self.naive_clock,
            Flaw::CoarsePositions => self.position_step_cm > 0.0,
            Flaw::SnappedToTick => self.shots_snap_to_ticks,
            Flaw::HeldInBuffer => self.shots_wait_for_input,
            Flaw::LatestPing => self.latest_ping,
            Flaw::PredictedOthers => self.predict_others,
            Flaw::SmoothedOthers => false,
        }
    }

    /// A position as clients draw it.
    pub fn coarse(&self, position: glam::Vec3) -> glam::Vec3 {
        // A finer step is below what the wire carries, and dividing by it could overflow.
        let step_m = (self.position_step_cm / 100.0).max(1e-5);
        (position / step_m).round() * step_m
    }
}
