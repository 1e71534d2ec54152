//! Which simulated hand aims for a bot.

use hitlab_schema::{choice, record};

record! {
    /// A simulated hand. It ranks settings against each other, and does not predict how people will score.
    #[derive(Copy)]
    pub struct SeatHand as "Hand" {
        /// What it holds.
        device: AimDevice = AimDevice::Thumb => ("Device"),
        /// Reaction and steadiness: 0 is the aim benchmarks' novice, 0.5 their average hand and 1 their expert.
        skill: f32 = 0.5 => ("Skill", "", 0.0..=1.0),
    }
}

choice! {
    /// What the hand holds.
    #[derive(Copy, Eq)]
    pub enum AimDevice {
        /// A stick, whose deflection sets a turn rate through the aim profile.
        Thumb,
        /// A mouse, which turns the view directly and gets no aim assist.
        Mouse,
    }
}

impl AimDevice {
    pub const ALL: [Self; 2] = [Self::Thumb, Self::Mouse];
    pub const NAMES: [&'static str; 2] = ["thumb", "mouse"];
}
