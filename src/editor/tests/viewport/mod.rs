//! The renderer, the viewport and the user's input.

mod buying;
mod control;
mod feedback;
mod hud;
mod pads;
mod pixels;
mod ramps;
mod scenes;
mod settings;
mod sound;
pub mod stage;
