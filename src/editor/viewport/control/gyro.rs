//! Where the gyro's motion comes from: the pad's own sensors, or a recording played in a loop.

use std::path::Path;

use glam::Vec3;
use hitlab_aim::PadMotion;
use hitlab_import::motion::MotionRecording;
use hitlab_sim::game::input::GyroInput;

use crate::platform::disk;

#[derive(Default)]
pub struct GyroSource {
    /// What the sensors read at rest.
    pub bias_dps: Vec3,
    pub recorded: Option<RecordedMotion>,
}

pub struct RecordedMotion {
    pub name: String,
    pub recording: MotionRecording,
    pub played_s: f64,
}

impl RecordedMotion {
    pub fn open(path: &Path) -> Result<Self, String> {
        let text = disk::read_text(path).map_err(|error| error.to_string())?;
        let recording = MotionRecording::read(&text).map_err(|error| format!("{}: {error}", path.display()))?;
        Ok(Self { name: path.file_name().unwrap_or_default().display().to_string(), recording, played_s: 0.0 })
    }
}

impl GyroSource {
    /// One frame's. A recording takes the place of the sensors, and `button` adds to its own.
    pub fn advance(&mut self, sensed: Option<PadMotion>, button: bool, over_s: f32) -> Option<GyroInput> {
        let motion = match &mut self.recorded {
            Some(RecordedMotion { recording, played_s, .. }) => {
                let (from_s, to_s) = (*played_s, *played_s + f64::from(over_s));
                *played_s = if to_s < recording.duration_s() { to_s } else { 0.0 };
                recording.between(from_s, to_s)
            }
            None => sensed.map(|it| PadMotion { rate_dps: (Vec3::from(it.rate_dps) - self.bias_dps).into(), ..it })?,
        };
        Some(GyroInput { motion: PadMotion { button: button || motion.button, ..motion }, over_s })
    }
}
