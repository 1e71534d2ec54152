//! What a client is told by whoever runs it, and what it tells them.

use hitlab_aim::settings::AimProfile;

use crate::assets::cheat::Cheat;
use crate::judge::record::{Answer, Seen};
use crate::time::Span;

/// The player's own preferences. The server never sees them.
#[derive(Clone, Debug, PartialEq)]
pub struct ClientPreferences {
    pub fov_deg: f32,
    /// The time between frames, which is how long an input may wait to be sent.
    pub frame: Span,
    pub profile: AimProfile,
    pub cheat: Cheat,
}

/// What the client tells whoever runs it.
#[derive(Debug)]
pub enum ClientReport {
    Seen(Box<Seen>),
    Answered(Answer),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ClientStats {
    /// The median of the last second.
    pub round_trip: Span,
    /// The interpolation delay aimed for.
    pub interpolation: Span,
    /// How far behind the snapshots' usual arrival the last frame really drew.
    pub drawn_behind: Span,
    /// The newest snapshot's time minus the drawn time. Below zero the client is extrapolating.
    pub buffered: Span,
    /// Times that the server moved this player from where it had predicted.
    pub corrections: u64,
    pub frames: u64,
    /// Frames that had no newer snapshot to blend toward.
    pub extrapolated: u64,
}
