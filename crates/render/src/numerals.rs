//! Stencil digits and site letters, made of flat bars.

use glam::{Quat, Vec2, Vec3};

use super::Color;
use super::draw_list::DrawnSolid;

/// Glyphs stand on a grid 4 wide and 8 high.
const HEIGHT: f32 = 8.0;
const ADVANCE: f32 = 6.4;
const HALF_BAR: f32 = 0.6;

/// Each glyph is one path, written as pairs of digits: X, then Y.
fn path(glyph: char) -> &'static str {
    match glyph {
        '0' => "10 30 41 47 38 18 07 01 10",
        '1' => "17 28 20",
        '2' => "07 18 38 47 45 01 00 40",
        '3' => "07 18 38 47 45 34 24 34 43 41 30 10 01",
        '4' => "30 38 03 02 42",
        '5' => "48 08 05 35 44 41 30 10 01",
        '6' => "38 18 07 01 10 30 41 44 35 05",
        '7' => "08 48 47 10",
        '8' => "14 05 07 18 38 47 45 34 14 03 01 10 30 41 43 34",
        '9' => "10 30 41 47 38 18 07 04 13 43",
        'A' => "00 06 18 38 46 40 43 03",
        'B' => "04 34 45 47 38 08 00 30 41 43 34",
        'C' => "47 38 18 07 01 10 30 41",
        'D' => "00 08 28 46 42 20 00",
        _ => "20 20",
    }
}

/// How wide `text` is for each meter of its height.
pub fn width(text: &str) -> f32 {
    (text.len() as f32 * ADVANCE - (ADVANCE - 4.0)) / HEIGHT
}

/// Quads that face +Z and spell `text` around the origin.
pub fn bars(text: &str, height_m: f32, color: Color) -> Vec<DrawnSolid> {
    let (unit, corner) = (height_m / HEIGHT, Vec2::new(width(text), 1.0) * height_m / -2.0);
    let mut bars = Vec::new();
    for (place, glyph) in text.chars().enumerate() {
        let point = |pair: &str| Vec2::from([0, 1].map(|axis| f32::from(pair.as_bytes()[axis] - b'0')));
        let points: Vec<Vec2> =
            path(glyph).split(' ').map(|pair| point(pair) + Vec2::X * ADVANCE * place as f32).collect();
        bars.extend(points.windows(2).map(|ends| {
            let (middle, along) = (corner + ends[0].midpoint(ends[1]) * unit, ends[1] - ends[0]);
            let half = Vec3::new(along.length() / 2.0 + HALF_BAR * 0.45, HALF_BAR, 0.0) * unit;
            DrawnSolid::cuboid(middle.extend(0.0), half, 0.0, color).turned(Quat::from_rotation_z(along.to_angle()))
        }));
    }
    bars
}
