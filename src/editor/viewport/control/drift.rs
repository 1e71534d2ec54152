//! How far the measuring of a stick at rest has come.

use crate::platform::gamepad::{DriftMeter, Resting};

#[derive(Debug, Default)]
pub enum Drift {
    #[default]
    Unmeasured,
    Measuring {
        meter: DriftMeter,
        until_s: f64,
    },
    Measured(Resting),
    Touched,
}

impl Drift {
    pub fn is_measuring(&self) -> bool {
        matches!(self, Self::Measuring { .. })
    }
}
