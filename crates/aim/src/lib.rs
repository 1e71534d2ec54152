//! Dead zones, response curves, gyro aiming and aim assist for a gamepad.
//!
//! A [`Chain`] takes one [`Frame`] of input and the [`Target`]s on the screen, and returns a [`Readout`]: how far to
//! turn the view, how far to bend a shot, and what each stage did. Its settings are a [`Profile`], the file that
//! Hitlab's editor saves. It reads no clock or device, and a step allocates nothing.
//!
//! Positions are in meters, in right-handed axes with Y up. Pairs are `[right, up]`: for a stick from −1 to 1, and for
//! a turn in degrees of yaw and pitch.
//!
//! ```
//! use hitlab_aim::{Chain, Frame, Profile, Target};
//!
//! let profile = Profile::from_ron("AimProfile(turn: (hip: (yaw_dps: 200)))")?;
//! let mut chain = Chain::default();
//!
//! let mut frame = Frame::new(1.0 / 60.0, [0.0, 1.6, 0.0], [0.0, 0.0, -1.0]);
//! frame.stick = [0.5, 0.0];
//! let enemy = Target::new(7, [0.0, 1.0, -20.0], [0.0, 1.7, -20.0], 0.25);
//!
//! let readout = chain.step(&profile, &frame, &[enemy]);
//! assert_eq!(readout.target, Some(7));
//! assert!(readout.turn_deg[0] > 0.0 && readout.slowdown_dps[0] < 0.0);
//! # Ok::<(), hitlab_aim::ProfileError>(())
//! ```

mod assists;
mod chain;
mod frame;
mod gyro;
mod profile;
pub mod settings;
pub mod stick;
pub mod targets;

pub use chain::Chain;
pub use frame::{Frame, PadMotion, Readout, Target};
pub use profile::{Profile, ProfileError};
