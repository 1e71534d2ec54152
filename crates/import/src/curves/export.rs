//! A whole profile in the formats that engines read: its curves, and every other number by its name.
//!
//! Every curve leaves as straight pieces, with as many as it takes to stay within [`TOLERANCE`] of ours.

use std::fmt::Write;

use hitlab_aim::settings::AimProfile;
use hitlab_aim::settings::curves::CurveKind;
use hitlab_schema::{Asset, Reflect, Value};
use serde_json::json;

use super::numbers::numbers;

use crate::plain_json::to_json;

/// The largest error, as a share of the curve's value, or of [`SMALL`] where the value is less.
const TOLERANCE: f32 = 0.002;
const SMALL: f32 = 0.05;
/// No piece is narrower than this share of the curve: engines merge keys that nearly coincide.
const NARROWEST: f32 = 1e-4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CurveFormat {
    UnrealCsv,
    Godot,
    Unity,
    Json,
}

impl CurveFormat {
    pub const ALL: [Self; 4] = [Self::UnrealCsv, Self::Godot, Self::Unity, Self::Json];
    pub const NAMES: [&'static str; 4] = ["unreal-csv", "godot", "unity", "json"];

    /// The file's text. A Godot resource holds one curve, `only`; the other formats hold all three. Each holds
    /// every setting.
    pub fn write(self, profile: &AimProfile, only: CurveKind) -> String {
        match self {
            Self::UnrealCsv => unreal(profile),
            Self::Godot => godot(profile, only),
            Self::Unity => format!("{:#}\n", unity(profile)),
            Self::Json => format!("{:#}\n", whole(profile)),
        }
    }
}

/// The inputs at which a curve's straight pieces meet.
fn corners(profile: &AimProfile, kind: CurveKind) -> Vec<f32> {
    let end = kind.end(profile);
    let mut pending: Vec<f32> = kind.points(profile).iter().map(|[x, _]| *x).filter(|x| *x > 0.0 && *x < end).collect();
    pending.push(end);
    pending.reverse();
    let (mut done, mut from) = (vec![0.0], 0.0);
    while let Some(&to) = pending.last() {
        let (low, high) = (kind.at(profile, from), kind.at(profile, to));
        let strays = (1..8).map(|eighth| eighth as f32 / 8.0).any(|share| {
            let ours = kind.at(profile, from + (to - from) * share);
            (low + (high - low) * share - ours).abs() > TOLERANCE * ours.max(SMALL)
        });
        if strays && to - from > 2.0 * NARROWEST * end {
            pending.push((from + to) / 2.0);
        } else {
            done.extend(pending.pop());
            from = to;
        }
    }
    done
}

struct ExportedKey {
    x: f32,
    y: f32,
    slope_in: f32,
    slope_out: f32,
}

/// Keys whose slopes make each piece straight. Inputs are divided by `unit`.
fn keys(profile: &AimProfile, kind: CurveKind, unit: f32) -> Vec<ExportedKey> {
    let points: Vec<[f32; 2]> = corners(profile, kind).into_iter().map(|x| [x / unit, kind.at(profile, x)]).collect();
    let slope = |right: usize| match (right.checked_sub(1).map(|left| points[left]), points.get(right)) {
        (Some([x0, y0]), Some([x1, y1])) if *x1 > x0 => (y1 - y0) / (x1 - x0),
        _ => 0.0,
    };
    let key = |(index, &[x, y]): (usize, &[f32; 2])| ExportedKey {
        x,
        y,
        slope_in: slope(index),
        slope_out: slope(index + 1),
    };
    points.iter().enumerate().map(key).collect()
}

/// A CurveTable's rows share their inputs, so each curve is also sampled at the others' corners. A setting is a level row.
fn unreal(profile: &AimProfile) -> String {
    let mut inputs: Vec<f32> = CurveKind::ALL.iter().flat_map(|&kind| corners(profile, kind)).collect();
    inputs.sort_by(f32::total_cmp);
    inputs.dedup_by(|next, kept| *next - *kept < NARROWEST / 2.0);
    let row = |name: &str, value: &dyn Fn(f32) -> f32| {
        inputs.iter().fold(name.to_owned(), |row, &x| row + "," + &value(x).to_string()) + "\r\n"
    };
    let curves = CurveKind::ALL.map(|kind| row(kind.name(), &|x| kind.at(profile, x)));
    let settings = numbers(profile).into_iter().map(|(name, number)| row(&name, &|_| number as f32));
    row("Name", &|x| x) + &curves.concat() + &settings.collect::<String>()
}

/// Before Godot 4.4 a curve's input runs from 0 to 1, so distance is a share of the last point's, which the name gives.
fn godot(profile: &AimProfile, kind: CurveKind) -> String {
    const LINEAR_MODE: u8 = 1;
    let float = |value: f32| if value.fract() == 0.0 { format!("{value:.1}") } else { value.to_string() };
    let unit = kind.end(profile);
    let keys = keys(profile, kind, unit);
    let point = |key: &ExportedKey| {
        let (slope_in, slope_out) = (float(key.slope_in), float(key.slope_out));
        format!("Vector2({}, {}), {slope_in}, {slope_out}, {LINEAR_MODE}, {LINEAR_MODE}", key.x, key.y)
    };
    let mut name = kind.name().to_owned();
    if kind == CurveKind::ByDistance {
        // Writing to a String cannot fail.
        let _ = write!(name, " (1 is {unit} m)");
    }
    let settings = numbers(profile).into_iter().map(|(name, number)| format!("\"{name}\": {}", float(number as f32)));
    format!(
        "[gd_resource type=\"Curve\" format=3]\n\n[resource]\nresource_name = \"{name}\"\n_data = [{}]\npoint_count = {}\n\
         metadata/profile = {{{}}}\n",
        keys.iter().map(point).collect::<Vec<_>>().join(", "),
        keys.len(),
        settings.collect::<Vec<_>>().join(", ")
    )
}

fn unity(profile: &AimProfile) -> serde_json::Value {
    let third = number(1.0 / 3.0);
    let keyframe = |key: &ExportedKey| {
        json!({
            "time": number(key.x), "value": number(key.y),
            "inTangent": number(key.slope_in), "outTangent": number(key.slope_out),
            "inWeight": third, "outWeight": third, "weightedMode": 0,
        })
    };
    let curves = CurveKind::ALL.map(|kind| {
        json!({ "name": kind.name(), "keys": keys(profile, kind, 1.0).iter().map(keyframe).collect::<Vec<_>>() })
    });
    let settings = numbers(profile).into_iter().map(|(name, number)| json!({ "name": name, "value": number }));
    json!({ "name": profile.name, "curves": curves, "settings": settings.collect::<Vec<_>>() })
}

/// Every field under the name that it has in a RON file, and the curves again as `[x, y]` points.
fn whole(profile: &AimProfile) -> serde_json::Value {
    let points = |kind: CurveKind| {
        let points = keys(profile, kind, 1.0).iter().map(|key| json!([number(key.x), number(key.y)])).collect();
        (kind.name().to_owned(), serde_json::Value::Array(points))
    };
    let mut document = to_json(&profile.to_value());
    document["format"] = json!(AimProfile::FORMAT);
    document["curves"] = serde_json::Value::Object(CurveKind::ALL.into_iter().map(points).collect());
    document
}

/// As short as it would be typed: 0.7, not 0.699999988.
fn number(value: f32) -> serde_json::Value {
    json!(Value::F32(value).as_f64())
}
