//! The colors that the panes of the Aim workspace share.

use eframe::egui::Color32;

use crate::editor::ui::color;

pub const EDITED: Color32 = color::ACCENT_LIGHT;
pub const PINNED: Color32 = color::TEXT_WEAK;

/// Each assist keeps one color in the stages, the chart and the card.
pub mod tint {
    use eframe::egui::Color32;

    pub const GYRO: Color32 = Color32::from_rgb(0x99, 0xdd, 0xff);
    pub const SLOWDOWN: Color32 = Color32::from_rgb(0xee, 0x88, 0x66);
    pub const ROTATIONAL: Color32 = Color32::from_rgb(0x44, 0xbb, 0x99);
    pub const SNAP: Color32 = Color32::from_rgb(0xee, 0xdd, 0x88);
    pub const MAGNETISM: Color32 = Color32::from_rgb(0xff, 0xaa, 0xbb);
}
