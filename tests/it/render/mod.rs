//! The renderer, the viewport and the user's input.

mod buying;
mod control;
mod feedback;
mod gamepad;
mod hud;
mod pixels;
mod settings;
mod sound;
mod stage;
mod viewport;
