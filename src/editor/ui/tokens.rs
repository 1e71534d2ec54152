//! Named colors, sizes and fonts. Panels use these and no literal values of their own.

use eframe::egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

pub mod color {
    use eframe::egui::Color32;

    const fn hex(rgb: u32) -> Color32 {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Color32::from_rgb(red, green, blue)
    }

    pub const PANEL: Color32 = hex(0x0d0d0d);
    /// Plot backgrounds and table stripes.
    pub const WELL: Color32 = hex(0x121212);
    pub const HEADER: Color32 = hex(0x171717);
    pub const FIELD: Color32 = hex(0x212121);
    pub const HOVER: Color32 = hex(0x2c2c2c);
    pub const PRESSED: Color32 = hex(0x383838);
    /// A card or tile. It lightens what is under it, so that it also shows in a dialog.
    pub const RAISED: Color32 = Color32::from_rgba_premultiplied(11, 11, 11, 11);
    pub const LINE: Color32 = hex(0x272727);

    pub const TEXT_FAINT: Color32 = hex(0x6b6969);
    pub const TEXT_WEAK: Color32 = hex(0x939090);
    pub const TEXT: Color32 = hex(0xcfcfcf);
    pub const TEXT_STRONG: Color32 = hex(0xffffff);

    pub const ACCENT: Color32 = hex(0x5b7cfa);
    /// The accent where it is read as text or a thin line.
    pub const ACCENT_LIGHT: Color32 = hex(0x93a9ff);
    /// Behind a selected row, and in a number's fill bar.
    pub const SELECTED: Color32 = hex(0x252f55);

    pub const GOOD: Color32 = hex(0x3fcf8e);
    pub const WARN: Color32 = hex(0xf2d15c);
    pub const BAD: Color32 = hex(0xff6b6b);
    /// A value that is higher than in the baseline, and one that is lower. Neither is good or bad.
    pub const RAISED_VALUE: Color32 = SERIES[5];
    pub const LOWERED_VALUE: Color32 = SERIES[1];
    /// X, Y and Z, or red, green and blue.
    pub const AXES: [Color32; 3] = [BAD, GOOD, ACCENT_LIGHT];

    /// What the shooter saw.
    pub const SAW: Color32 = hex(0x4cc9f0);
    /// What the server tested.
    pub const TESTED: Color32 = hex(0xffb02e);
    /// Where the target really was.
    pub const TRUTH: Color32 = hex(0xe879d9);

    /// Paul Tol's "light" scheme, which color-blind eyes can tell apart.
    pub(super) const SERIES: [Color32; 8] = [
        hex(0x77aadd),
        hex(0xee8866),
        hex(0x44bb99),
        hex(0xeedd88),
        hex(0xffaabb),
        hex(0x99ddff),
        hex(0xbbcc33),
        hex(0xdddddd),
    ];

    /// From 0 to 1. It only gets lighter, so color-blind eyes read it in the same order.
    pub fn heat(share: f32) -> Color32 {
        const STOPS: [Color32; 5] = [hex(0x2b3a7a), hex(0x7a3a96), hex(0xcb4b6e), hex(0xf58c46), hex(0xfbe873)];
        let along = share.clamp(0.0, 1.0) * 4.0;
        let stop = (along as usize).min(3);
        STOPS[stop].lerp_to_gamma(STOPS[stop + 1], along - stop as f32)
    }

    /// A faint wash of `color`, to go behind text of that color.
    pub fn tint(color: Color32) -> Color32 {
        color.gamma_multiply(0.14)
    }
}

pub mod space {
    pub const TIGHT: f32 = 4.0;
    pub const GAP: f32 = 8.0;
    pub const PAD: f32 = 12.0;
    pub const ROW: f32 = 24.0;
    /// The height of a control within a row.
    pub const CONTROL: f32 = 22.0;
    pub const RADIUS: f32 = 4.0;
    pub const CARD_RADIUS: f32 = 6.0;
    pub const ICON: f32 = 14.0;
}

pub mod font {
    use eframe::egui::{FontFamily, FontId};

    pub(in crate::editor::ui) const SEMIBOLD: &str = "semibold";
    pub(in crate::editor::ui) const ICONS: &str = "icons";

    pub fn body() -> FontId {
        FontId::proportional(12.5)
    }

    pub fn small() -> FontId {
        FontId::proportional(11.0)
    }

    pub fn strong() -> FontId {
        semibold(12.5)
    }

    pub fn title() -> FontId {
        semibold(15.0)
    }

    pub fn semibold(size: f32) -> FontId {
        FontId::new(size, FontFamily::Name(SEMIBOLD.into()))
    }

    pub fn figure() -> FontId {
        FontId::monospace(12.5)
    }

    pub fn small_figure() -> FontId {
        FontId::monospace(10.5)
    }

    pub fn large_figure() -> FontId {
        FontId::monospace(19.0)
    }

    pub fn icon(size: f32) -> FontId {
        FontId::new(size, FontFamily::Name(ICONS.into()))
    }
}

/// The shape that tells a series apart without its color.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    Circle,
    Square,
    Up,
    Diamond,
    Down,
    Cross,
    Ring,
}

impl Marker {
    pub fn paint(self, painter: &Painter, center: Pos2, radius: f32, color: Color32) {
        let at = |x: f32, y: f32| center + vec2(x, y) * radius;
        let polygon = |corners: Vec<Pos2>| Shape::convex_polygon(corners, color, Stroke::NONE);
        let stroke = Stroke::new(1.5, color);
        painter.add(match self {
            Self::Circle => Shape::circle_filled(center, radius, color),
            Self::Ring => Shape::circle_stroke(center, radius - 0.4, stroke),
            Self::Square => Shape::rect_filled(Rect::from_center_size(center, Vec2::splat(radius * 1.8)), 0.0, color),
            Self::Up => polygon(vec![at(0.0, -1.25), at(1.2, 0.9), at(-1.2, 0.9)]),
            Self::Down => polygon(vec![at(0.0, 1.25), at(-1.2, -0.9), at(1.2, -0.9)]),
            Self::Diamond => polygon(vec![at(0.0, -1.3), at(1.3, 0.0), at(0.0, 1.3), at(-1.3, 0.0)]),
            Self::Cross => Shape::Vec(vec![
                Shape::line_segment([at(-1.0, -1.0), at(1.0, 1.0)], stroke),
                Shape::line_segment([at(-1.0, 1.0), at(1.0, -1.0)], stroke),
            ]),
        });
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SeriesStyle {
    pub color: Color32,
    pub marker: Marker,
}

/// The look of the series at `index`. Eight colors against seven markers give 56 distinct pairs.
pub fn series(index: usize) -> SeriesStyle {
    use Marker::{Circle, Cross, Diamond, Down, Ring, Square, Up};
    const MARKERS: [Marker; 7] = [Circle, Square, Up, Diamond, Down, Cross, Ring];
    SeriesStyle { color: color::SERIES[index % color::SERIES.len()], marker: MARKERS[index % MARKERS.len()] }
}
