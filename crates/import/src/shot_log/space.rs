//! An engine's units and axes, and the way from them to Hitlab's.

use std::fmt;

use glam::{DQuat, DVec3};

use super::fields::Fields;

const UNITS: [(&str, f64, &[&str]); 5] = [
    ("m", 1.0, &["meter", "metre"]),
    ("cm", 0.01, &["centimeter", "centimetre", "uu"]),
    ("mm", 0.001, &["millimeter", "millimetre"]),
    ("in", 0.0254, &["inch", "inche"]),
    ("ft", 0.3048, &["foot", "feet"]),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Space {
    pub meters_per_unit: f64,
    pub up: UpAxis,
    pub left_handed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UpAxis {
    X,
    Y,
    Z,
}

impl Default for Space {
    fn default() -> Self {
        Self { meters_per_unit: 1.0, up: UpAxis::Y, left_handed: false }
    }
}

impl Space {
    pub(super) fn read(header: Fields) -> Result<Self, String> {
        let word = |keys: &[&str]| keys.iter().find_map(|key| header.label(key)).map(|word| word.to_lowercase());
        let meters_per_unit = word(&["units", "unit"]).map_or(Ok(1.0), |unit| {
            let singular = unit.trim_end_matches('s');
            let named = UNITS.iter().find(|(symbol, _, names)| *symbol == unit || names.contains(&singular));
            let number = || unit.parse().ok().filter(|meters| (1e-6..=1e3).contains(meters));
            named.map(|(_, meters, _)| *meters).or_else(number).ok_or_else(|| {
                format!("units is `{unit}`; it must be m, cm, mm, in, ft, or the number of meters in one unit")
            })
        })?;
        let up = match word(&["up", "up_axis"]).as_deref().map(|axis| axis.trim_start_matches('+')) {
            Some("x") => UpAxis::X,
            Some("y") | None => UpAxis::Y,
            Some("z") => UpAxis::Z,
            Some(other) => return Err(format!("up is `{other}`; it must be x, y or z")),
        };
        let left_handed = match word(&["handedness"]) {
            Some(hand) if hand.starts_with("left") => true,
            Some(hand) if !hand.starts_with("right") => {
                return Err(format!("handedness is `{hand}`; it must be left or right"));
            }
            _ => false,
        };
        Ok(Self { meters_per_unit, up, left_handed })
    }

    pub(super) fn direction(&self, [x, y, z]: [f64; 3]) -> DVec3 {
        let upright = match self.up {
            UpAxis::X => DVec3::new(-y, x, z),
            UpAxis::Y => DVec3::new(x, y, z),
            UpAxis::Z => DVec3::new(x, z, -y),
        };
        if self.left_handed { upright.with_z(-upright.z) } else { upright }
    }

    /// A vector of Hitlab's along the log's own axes. Its length stays as it is.
    pub fn along_own_axes(&self, vector: DVec3) -> [f64; 3] {
        DVec3::AXES.map(|axis| self.direction(axis.into()).dot(vector))
    }

    pub(super) fn point(&self, point: [f64; 3]) -> DVec3 {
        self.direction(point) * self.meters_per_unit
    }

    /// A box's own axes are renamed as the world's are, so its half sizes go through [`Self::point`] too.
    pub(super) fn rotation(&self, [x, y, z, w]: [f64; 4]) -> DQuat {
        // In a mirror a turn goes the other way round its axis.
        let axis = self.direction([x, y, z]) * if self.left_handed { -1.0 } else { 1.0 };
        DQuat::from_xyzw(axis.x, axis.y, axis.z, w)
    }
}

impl fmt::Display for Space {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match UNITS.iter().find(|(_, meters, _)| *meters == self.meters_per_unit) {
            Some((symbol, ..)) => out.write_str(symbol)?,
            None => write!(out, "units of {} m", self.meters_per_unit)?,
        }
        write!(out, ", {:?} up, {}-handed", self.up, if self.left_handed { "left" } else { "right" })
    }
}
