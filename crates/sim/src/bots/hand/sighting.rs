//! What a hand takes from one frame.

use glam::{Vec2, Vec3};
use hitlab_aim::Frame;
use hitlab_rewind::geometry::Shape;

use super::motor::Sighting;
use crate::assets::zone::Zone;
use crate::client::aiming;
use crate::game::angles::Angles;
use crate::game::view::{BodyView, View};
use crate::time::{Instant, Span, ms};

/// A longer gap between two views is a pause, not time that the hand spent turning.
const LONGEST_FRAME: Span = ms(250);

/// The view as the aim chain sees it. `last` is the time of the frame before, and becomes this one's.
pub fn frame_since(view: &View, last: &mut Option<Instant>) -> Frame {
    let dt = last.replace(view.time).map_or(Span::ZERO, |last| view.time - last);
    aiming::frame(view, dt.clamp(Span::ZERO, LONGEST_FRAME))
}

/// Where the shape that stands for `zone` lies from the crosshair.
pub fn sight(view: &View, body: &BodyView, zone: Zone) -> Option<Sighting> {
    let shape = body.shapes.one(view.character_of(body).shape_of(zone))?;
    let radius_m = match shape {
        Shape::Sphere { radius, .. } | Shape::Capsule { radius, .. } => radius,
        Shape::Box { half, .. } => half[0].min(half[1]),
    };
    let toward = Vec3::from(shape.center()) - view.camera.eye;
    let error = view.camera.aim.turn_to(Angles::of(toward));
    Some(Sighting {
        id: aiming::id(body.state.key),
        error: Vec2::new(error.yaw, error.pitch),
        radius_deg: (radius_m / toward.length().max(radius_m)).to_degrees(),
        pace_dps: None,
    })
}
