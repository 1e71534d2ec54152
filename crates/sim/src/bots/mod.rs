//! Scripted players: a view in, an input out. They know nothing that a person at the same screen would not.

mod duelist;
mod fighter;
pub mod hand;
mod marksman;
mod mover;
pub mod navigation;
mod pilot;
mod tracking;
mod trigger;

use std::sync::Arc;

pub use duelist::Duelist;
pub use fighter::Fighter;
pub use marksman::{AimPoint, Marksman};
pub use mover::{Antic, Mover, walk_toward};
pub use pilot::{Combatant, Pilot};
pub use trigger::TriggerFinger;

use crate::assets::scenario::Bot;
use crate::assets::setup::Setup;
use crate::game::input::Input;
use crate::game::random::Seed;
use crate::game::view::View;
use crate::time::Span;

/// The bot of player number `index`.
pub fn for_seat(setup: &Setup, index: usize, seed: Seed) -> Box<dyn Pilot> {
    let seat = setup.scenario.seat(index);
    let display_latency = setup.scenario.light_delay(index);
    match seat.bot {
        Bot::Duelist => with_hand(Duelist::new(seed, display_latency), setup, index, seed),
        Bot::Marksman => {
            let mut marksman = Marksman::new(AimPoint::Center, seed).tapping(Span::from_secs(0.4));
            Box::new(move |view: &View| Input { ads: true, ..marksman.input(view) })
        }
        Bot::Fighter => with_hand(Fighter::new(seed, display_latency), setup, index, seed),
        Bot::Slide => Box::new(Mover::new(Antic::Slide, seed)),
        Bot::Still => Box::new(|_: &View| Input::default()),
        Bot::Strafe => Box::new(Mover::new(Antic::None, seed)),
        Bot::Jump => Box::new(Mover::new(Antic::Jump, seed)),
        Bot::Crouch => Box::new(Mover::new(Antic::Crouch, seed)),
        Bot::Spin => Box::new(Mover::new(Antic::Spin, seed)),
    }
}

/// `bot`, aiming with the hand of player number `index` if that player has one.
pub fn with_hand(bot: impl Combatant + 'static, setup: &Setup, index: usize, seed: Seed) -> Box<dyn Pilot> {
    let Some(hand) = setup.hand_of(index) else { return Box::new(bot) };
    let display_latency = setup.scenario.light_delay(index);
    Box::new(hand::Handed::new(bot, hand, Arc::new(setup.profile_of(index).clone()), display_latency, seed))
}

/// Whether [`for_seat`] makes the same bot from both setups.
pub fn is_same(old: &Setup, new: &Setup, index: usize) -> bool {
    let [old, new] = [old, new].map(|setup| {
        let (seat, hand) = (setup.scenario.seat(index), setup.hand_of(index));
        (seat.bot, setup.scenario.light_delay(index), hand.map(|hand| (hand, setup.profile_of(index))))
    });
    old == new
}
