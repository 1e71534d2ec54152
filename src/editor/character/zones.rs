//! The workspace's colors: one for each zone, and one for each way that hitboxes and mesh can part.

use eframe::egui::Color32;
use hitlab_sim::assets::zone::Zone;

use crate::editor::ui::{self, color};

pub const UNCOVERED: Color32 = color::BAD;
pub const AIR: Color32 = color::ACCENT_LIGHT;

pub fn zone_color(zone: Zone) -> Color32 {
    ui::series([1, 3, 2, 4, 6][zone as usize]).color
}

/// The same color in the 3D scene.
pub fn in_scene(ink: Color32) -> hitlab_render::Color {
    hitlab_render::Color([ink.r(), ink.g(), ink.b(), 255])
}
