//! What the parts of a fighter agree on.

use glam::Vec3;

use crate::game::angles::Angles;
use crate::game::matches::InventoryRequest;
use crate::game::view::{BodyView, View};

/// The hand closes this share of its error in a second, were it to keep its first speed.
pub const HAND_RATE: f32 = 16.0;

/// What it means to do in one frame, in the world's terms.
#[derive(Clone, Copy, Debug, Default)]
pub struct Intent {
    /// With `None` it looks where it goes.
    pub face: Option<Angles>,
    /// With `None` it follows its way.
    pub run: Option<Vec3>,
    pub fire: bool,
    pub ads: bool,
    pub crouch: bool,
    pub interact: bool,
    pub request: Option<InventoryRequest>,
}

/// Living teammates.
pub fn allies(view: &View) -> impl Iterator<Item = &BodyView> {
    view.bodies.iter().filter(|body| body.state.alive && view.is_ally(body.state.key.player))
}
