//! What the client of a flawed engine does otherwise. None of it runs unless a scenario asks for it.

use std::sync::Arc;

use crate::assets::flaws::{Flaw, Flaws};
use crate::game::body::{PlayerId, WorldState};
use crate::game::posed_tick::PosedTick;
use crate::game::view::{BodyView, View};
use crate::time::{Instant, Span, ms};

/// A clock that is further off than this would have its shots refused, which is another story.
const LARGEST_SKEW: Span = ms(200);
const LONGEST_GUESS: Span = ms(500);

/// Rounds the others' positions. The player's own stays exact, or prediction would be corrected at every tick.
pub fn coarsen(tick: &mut Arc<PosedTick>, me: PlayerId, flaws: &Flaws) {
    if flaws.has(Flaw::CoarsePositions) {
        let mut state = WorldState::clone(tick);
        for body in state.bodies.iter_mut().filter(|body| body.key.player != me) {
            body.motion.position = flaws.coarse(body.motion.position);
        }
        *tick = PosedTick::new(state);
    }
}

/// How far ahead the time on a shot is. `stray` is the latest ping's clock offset minus the best one's.
pub fn skew(flaws: &Flaws, stray: Span) -> Span {
    let stray = if flaws.naive_clock { stray } else { Span::ZERO };
    (Span::from_ms(flaws.clock_bias_ms) + stray).clamp(-LARGEST_SKEW, LARGEST_SKEW)
}

/// Draws the others where they would be at `time`, had they run straight on from the newest snapshot.
pub fn predict_others(view: &mut View, newest: &WorldState, me: PlayerId, time: Instant) {
    let lead = (time - newest.time).clamp(Span::ZERO, LONGEST_GUESS);
    let guessed = newest.bodies.iter().filter(|body| body.key.player != me).map(|body| {
        let mut body = *body;
        body.motion.position += body.motion.velocity.with_y(0.0) * lead.secs_f32();
        BodyView::posed(&view.rules, body, newest.time + lead)
    });
    view.bodies = guessed.collect();
}
