//! The editor's frame, its shared widgets and the Range workspace, driven with no window.

pub mod desk;
mod frame;
mod names;
mod range;
mod resting;
mod tour;
mod widgets;
mod window;
