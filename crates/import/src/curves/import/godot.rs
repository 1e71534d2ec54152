//! Each `Curve` in a Godot resource or scene, of Godot 3 or 4.

use std::collections::BTreeMap;

use super::error::{CurveError, MAX_CURVES};
use super::keys::{CurvePiece, EngineKey, HandleReach, trace};
use super::traced::Traced;

/// A `[heading]` and the properties under it.
struct GodotSection<'a> {
    heading: &'a str,
    name: Option<&'a str>,
    /// The line of `_data`, and the text from its value on.
    data: Option<(usize, &'a str)>,
}

pub fn read(text: &str) -> Result<Vec<Traced>, CurveError> {
    let (mut sections, mut users, mut at) = (Vec::<GodotSection>::new(), BTreeMap::new(), 0);
    for (number, line) in (1..).zip(text.split_inclusive('\n')) {
        let property = line.split_once('=').map(|(key, value)| (key.trim(), value));
        match (sections.last_mut(), property) {
            _ if line.starts_with('[') => sections.push(GodotSection { heading: line, name: None, data: None }),
            (Some(section), Some(("resource_name", value))) => section.name = value.split('"').nth(1),
            (Some(section), Some(("_data", value))) => {
                section.data = Some((number, &text[at + line.len() - value.len()..]))
            }
            (_, Some((key, value))) => users.extend(value.trim().strip_prefix("SubResource").map(|id| (bare(id), key))),
            _ => {}
        }
        at += line.len();
    }
    let is_curve = |heading: &str| heading.contains("type=\"Curve\"");
    let is_one = sections.first().is_some_and(|file| is_curve(file.heading));
    sections.retain(|section| is_curve(section.heading) || is_one && section.heading.starts_with("[resource"));
    let curves = sections.iter().filter_map(|section| {
        let user = section.heading.split_once(" id=").and_then(|(_, id)| users.get(bare(id)).copied());
        let (line, data) = section.data?;
        Some(curve(section.name.or(user).unwrap_or("curve"), line, data))
    });
    curves.filter(|curve| *curve != Err(CurveError::NoCurve)).take(MAX_CURVES + 1).collect()
}

/// An id without its brackets and quotes.
fn bare(id: &str) -> &str {
    id.trim_matches(|c: char| !c.is_alphanumeric())
}

fn curve(title: &str, line: usize, data: &str) -> Result<Traced, CurveError> {
    let refuse = |cause: &str| CurveError::Line { line, cause: cause.to_owned() };
    let (list, _) = data.split_once(']').ok_or_else(|| refuse("the list of points has no end"))?;
    let words = list.split(|c: char| c.is_whitespace() || "[(),".contains(c));
    let words = words.filter(|word| !word.is_empty() && *word != "Vector2");
    let numbers: Option<Vec<f32>> = words.map(|word| word.parse().ok().filter(|it: &f32| it.abs() < 1e9)).collect();
    let numbers = numbers.filter(|all| all.len() % 6 == 0);
    let numbers = numbers.ok_or_else(|| refuse("each point must be Vector2(x, y), two slopes and two modes"))?;
    // An export by distance says in its name how far an input of 1 is.
    let scaled =
        title.split_once(" (1 is ").and_then(|(name, rest)| Some((name, rest.strip_suffix(" m)")?.parse().ok()?)));
    let (name, unit): (&str, f32) = scaled.filter(|(_, unit)| (1e-3..1e6).contains(unit)).unwrap_or((title, 1.0));
    let key = |it: &[f32]| EngineKey {
        x: it[0] * unit,
        y: it[1],
        slopes: [it[2] / unit, it[3] / unit],
        reaches: [HandleReach::USUAL; 2],
        piece: CurvePiece::Cubic,
    };
    trace(name, numbers.chunks(6).map(key).collect())
}
