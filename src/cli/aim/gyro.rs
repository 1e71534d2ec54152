//! `hitlab aim gyro`: plays a pad's recorded motion through a profile.

use std::path::PathBuf;

use glam::DVec2;
use hitlab_aim::settings::{AimProfile, GyroSpace};
use hitlab_aim::{Chain, Frame};
use hitlab_import::motion::MotionRecording;
use serde_json::json;

use crate::cli::number::within;
use crate::cli::output::{CommandResult, Failure, note, print_json, print_table};
use crate::platform::disk;

#[derive(clap::Args)]
pub struct GyroCommand {
    /// A built-in profile or a file.
    name: PathBuf,
    /// A table with the columns time_s, gyro_x_dps, gyro_y_dps and gyro_z_dps, and perhaps accel_x, accel_y, accel_z
    /// and button.
    #[arg(long, value_name = "FILE")]
    motion: PathBuf,
    /// The frame rate.
    #[arg(long, default_value = "144", value_parser = within(1.0..=10000.0))]
    fps: f64,
    /// In ADS, at no zoom.
    #[arg(long)]
    ads: bool,
}

/// What was turned in all, and how far the turning went there and back.
#[derive(Default)]
struct TurnTotal {
    net_deg: DVec2,
    path_deg: f64,
}

impl TurnTotal {
    fn add(&mut self, rate_dps: [f32; 2], dt_s: f64) {
        let turn_deg = DVec2::from(rate_dps.map(f64::from)) * dt_s;
        self.net_deg += turn_deg;
        self.path_deg += turn_deg.length();
    }

    fn row(&self, name: &str) -> Vec<String> {
        let figures = [self.net_deg.x, self.net_deg.y, self.path_deg].map(|degrees| format!("{degrees:.2}"));
        [name.to_owned()].into_iter().chain(figures).collect()
    }

    fn json(&self) -> serde_json::Value {
        json!({ "yaw_deg": self.net_deg.x, "pitch_deg": self.net_deg.y, "path_deg": self.path_deg })
    }
}

impl GyroCommand {
    pub fn run(self, as_json: bool) -> CommandResult {
        let mut profile: AimProfile = disk::load(&self.name)?;
        let recording = MotionRecording::read(&disk::read_text(&self.motion)?)
            .map_err(|error| Failure::failed(format!("{}: {error}", self.motion.display())))?;
        if !std::mem::replace(&mut profile.gyro.enabled, true) {
            note("The profile's gyro stage is off. This is what it would do if it were on.");
        }
        if profile.gyro.space == GyroSpace::Player && !recording.has_accelerometer() {
            note("The recording has no accelerometer, so it is played in local space.");
        }
        let (mut chain, duration_s) = (Chain::default(), recording.duration_s());
        let (mut pad, mut view, mut active_s) = (TurnTotal::default(), TurnTotal::default(), 0.0);
        for number in 0..(duration_s * self.fps).ceil() as u32 {
            let [from_s, to_s] = [number, number + 1].map(|number| (f64::from(number) / self.fps).min(duration_s));
            let dt_s = to_s - from_s;
            let mut frame = Frame::new(dt_s as f32, [0.0; 3], [0.0, 0.0, -1.0]);
            (frame.motion, frame.sights) = (Some(recording.between(from_s, to_s)), self.ads.into());
            let readout = chain.run(&profile, &frame, &[]);
            pad.add(readout.pad_dps, dt_s);
            view.add(readout.gyro_dps, dt_s);
            active_s += if readout.gyro_active { dt_s } else { 0.0 };
        }
        let (readings, active) = (recording.readings(), active_s / duration_s);
        if as_json {
            return print_json(&json!({
                "readings": readings, "duration_s": duration_s, "active": active, "pad": pad.json(), "view": view.json(),
            }));
        }
        note(format!("{readings} readings over {duration_s:.2} s. The gyro was active for {:.0}%.", 100.0 * active));
        print_table(&["Turn of", "Yaw (°)", "Pitch (°)", "Path (°)"], &[pad.row("The pad"), view.row("The view")])
    }
}
