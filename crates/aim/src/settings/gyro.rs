//! The stage that turns the view as the pad itself is turned.

use hitlab_schema::{choice, record};

choice! {
    #[derive(Copy, Eq)]
    pub enum GyroSpace {
        /// Turning left and right in the room turns the view, however the pad is tilted. It needs the accelerometer.
        Player,
        /// Turning the pad about the axis through its face turns the view. It suits a handheld.
        Local,
        /// Leaning the pad like a steering wheel turns the view.
        LocalRoll,
    }
}

choice! {
    #[derive(Copy, Eq)]
    pub enum GyroActivation {
        /// From the hip and in ADS.
        Always,
        /// Only in ADS.
        InAds,
        /// Only while the gyro button is held.
        WhileHeld,
        /// Except while the gyro button is held, which lets the player bring the pad back as one lifts a mouse.
        UnlessHeld,
    }
}

choice! {
    #[derive(Copy, Eq)]
    pub enum GyroAssist {
        /// There is no aim assist while the gyro is active.
        Off,
        /// The assists act as they do without a gyro. Its turn is not slowed, and does not count as input.
        StickOnly,
        /// Slowdown acts on the gyro's turn too, and turning the pad lets rotational aim assist act.
        Full,
    }
}

record! {
    #[derive(Copy)]
    pub struct Gyro {
        /// It acts only for a player whose pad has motion sensors.
        enabled: bool = false => ("Enabled"),
        /// Which motion of the pad is a turn to the left or right.
        space: GyroSpace = GyroSpace::Player => ("Space"),
        /// Degrees that the view turns for each degree of the pad.
        sensitivity: f32 = 2.5 => ("Sensitivity", "", 0.1..=20.0),
        /// Multiplies the turn up and down. Below 0 it is inverted.
        vertical: f32 = 1.0 => ("Vertical", "", -2.0..=2.0),
        /// Multiplies the turn in ADS, before zoom.
        in_ads: f32 = 0.8 => ("In ADS", "", 0.0..=4.0),
        /// Motion slower than this is scaled down in proportion to its speed, which steadies a shaking hand.
        tightening_dps: f32 = 2.0 => ("Tightening", "°/s", 0.0..=50.0),
        /// Motion under half of this speed is smoothed, and motion over it is not. No turn is lost to smoothing.
        smoothing_dps: f32 = 4.0 => ("Smoothing", "°/s", 0.0..=100.0),
        /// How long smoothed motion is delayed on average.
        smoothing_ms: f32 = 60.0 => ("Smoothing time", "ms", 1.0..=500.0),
        /// When the gyro turns the view.
        activation: GyroActivation = GyroActivation::Always => ("Active"),
        /// What becomes of aim assist while it does.
        assist: GyroAssist = GyroAssist::Off => ("Aim assist"),
    }
}
