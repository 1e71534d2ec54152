//! What every widget of the HUD paints with.

use eframe::egui::{Painter, Rect};
use hitlab_sim::assets::hud::Hud as Settings;
use hitlab_sim::game::view::{Me, View};
use hitlab_sim::time::Instant;

use crate::editor::viewport::{Controller, SceneView, ShownViewport};

/// From the pane's edge to a widget.
pub const MARGIN: f32 = 12.0;

/// One frame's HUD.
pub struct HudFrame<'a> {
    pub painter: &'a Painter,
    pub shown: &'a ShownViewport,
    pub view: &'a View,
    pub settings: &'a Settings,
    /// While the user plays this screen.
    pub hands: Option<&'a Controller>,
    /// `None` through the orbiting camera.
    pub me: Option<&'a Me>,
    pub pane: Rect,
    /// Sizes are given for a large pane, and multiplied by this.
    pub scale: f32,
}

impl<'a> HudFrame<'a> {
    pub fn new(painter: &'a Painter, shown: &'a ShownViewport, scene: &SceneView<'a>) -> Self {
        let (pane, &SceneView { view, settings, hands, .. }) = (shown.response.rect, scene);
        let me = view.me.as_ref().filter(|_| !scene.is_orbiting());
        Self { painter, shown, view, settings, hands, me, pane, scale: scale(pane, settings.scale) }
    }

    /// How far through `show_ms` something is, if it has begun and not ended.
    pub fn age(&self, began: Instant, show_ms: f32) -> Option<f32> {
        Some((self.view.time - began).ms() as f32 / show_ms).filter(|age| (0.0..1.0).contains(age))
    }

    /// A font size, never too small to read.
    pub fn text_size(&self, size: f32) -> f32 {
        (size * self.scale).max(9.5)
    }
}

/// In steps, because each font size is a set of glyphs to draw and keep.
fn scale(pane: Rect, factor: f32) -> f32 {
    let fit = (pane.width() / 860.0).min(pane.height() / 480.0);
    (fit.min(fit.sqrt()).clamp(0.6, 2.0) * factor * 10.0).round() / 10.0
}

/// Full for most of a life, then falling to nothing.
pub fn fade(age: f32) -> f32 {
    ((1.0 - age) * 3.0).min(1.0)
}
