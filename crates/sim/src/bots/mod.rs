//! Scripted players: a view in, an input out. They know nothing that a person at the same screen would not.

mod duelist;
mod fighter;
pub mod hand;
mod marksman;
mod mover;
pub mod navigation;
mod tracking;
mod trigger;

pub use duelist::Duelist;
pub use fighter::Fighter;
pub use marksman::{AimPoint, Marksman};
pub use mover::{Antic, Mover, walk_toward};
pub use trigger::TriggerFinger;

use crate::assets::scenario::{Bot, Seat};
use crate::game::input::Input;
use crate::game::random::Seed;
use crate::game::view::View;
use crate::time::Span;

/// Whoever is at a client's controls.
pub trait Pilot: Send {
    /// Called once for each frame, with that frame's bodies and before its turn and shots.
    fn input(&mut self, view: &View) -> Input;
}

impl<F: FnMut(&View) -> Input + Send> Pilot for F {
    fn input(&mut self, view: &View) -> Input {
        self(view)
    }
}

pub fn for_seat(seat: &Seat, seed: Seed) -> Box<dyn Pilot> {
    match seat.bot {
        Bot::Duelist => Box::new(Duelist::new(seed, Span::from_ms(seat.display_latency_ms))),
        Bot::Marksman => {
            let mut marksman = Marksman::new(AimPoint::Center, seed).tapping(Span::from_secs(0.4));
            Box::new(move |view: &View| Input { ads: true, ..marksman.input(view) })
        }
        Bot::Fighter => Box::new(Fighter::new(seed, Span::from_ms(seat.display_latency_ms))),
        Bot::Slide => Box::new(Mover::new(Antic::Slide, seed)),
        Bot::Still => Box::new(|_: &View| Input::default()),
        Bot::Strafe => Box::new(Mover::new(Antic::None, seed)),
        Bot::Jump => Box::new(Mover::new(Antic::Jump, seed)),
        Bot::Crouch => Box::new(Mover::new(Antic::Crouch, seed)),
        Bot::Spin => Box::new(Mover::new(Antic::Spin, seed)),
    }
}
