//! The renderer, the viewport and the user's input.

mod control;
mod gamepad;
mod pixels;
mod stage;
mod viewport;
