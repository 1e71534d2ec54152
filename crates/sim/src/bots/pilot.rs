//! What a client asks of whoever plays on it.

use crate::assets::zone::Zone;
use crate::game::body::PlayerId;
use crate::game::input::Input;
use crate::game::view::View;

/// Whoever is at a client's controls.
pub trait Pilot: Send {
    /// Called once for each frame, with that frame's bodies and before its turn and shots.
    fn input(&mut self, view: &View) -> Input;
}

/// A bot that picks fights, and so can be given a hand.
pub trait Combatant: Pilot {
    /// Whom its last input aimed at, and where.
    fn enemy(&self) -> Option<(PlayerId, Zone)>;
}

impl<F: FnMut(&View) -> Input + Send> Pilot for F {
    fn input(&mut self, view: &View) -> Input {
        self(view)
    }
}
