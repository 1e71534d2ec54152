//! The aim chain through its public API, the hands and their benchmarks, auto-tune and export.

mod assists;
mod export;
mod gyro;
mod hands;
mod import;
mod networked;
mod profiles;
mod stick;
mod tuning;

use hitlab_aim::{Frame, Profile};

/// A profile with these fields, and the defaults for the rest.
fn profile(fields: &str) -> Profile {
    Profile::from_ron(&format!("AimProfile({fields})")).unwrap()
}

/// A frame from the origin, with the view turned `yaw_deg` to the right.
fn frame(fps: f32, yaw_deg: f32, stick: [f32; 2]) -> Frame {
    let (sin, cos) = yaw_deg.to_radians().sin_cos();
    let mut frame = Frame::new(1.0 / fps, [0.0; 3], [sin, 0.0, -cos]);
    frame.stick = stick;
    frame
}

#[track_caller]
fn assert_near(found: f32, wanted: f32, within: f32) {
    assert!((found - wanted).abs() <= within, "{found} is not within {within} of {wanted}");
}
