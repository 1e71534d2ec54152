//! The editor's frame, its shared widgets and the Range workspace, driven with no window.

pub mod desk;
mod frame;
mod range;
mod widgets;
mod window;
