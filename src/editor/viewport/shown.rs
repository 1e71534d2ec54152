//! A viewport as it was drawn in this frame, for what is painted over it.

use eframe::egui::{Pos2, Response, vec2};
use glam::Vec3;
use hitlab_render::Lens;

pub struct ShownViewport {
    pub response: Response,
    pub lens: Lens,
}

impl ShownViewport {
    /// Where a point of the world is on screen. `None` if it is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let (rect, at) = (self.response.rect, self.lens.project(point)?);
        Some(rect.center() + vec2(at.x, -at.y) * rect.size() / 2.0)
    }

    /// How far from the middle of the screen a direction this far off the line of sight falls.
    pub(super) fn spread_px(&self, angle_deg: f32) -> f32 {
        angle_deg.clamp(0.0, 85.0).to_radians().tan() / self.lens.slope.y * self.response.rect.height() / 2.0
    }
}
