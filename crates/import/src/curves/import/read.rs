//! Tells which program's form a text is in, and hands it to that form's reader.

use hitlab_aim::settings::AimProfile;
use serde_json::Value as Json;

use super::error::{CurveError, MAX_BYTES, MAX_CURVES};
use super::traced::Traced;
use super::{godot, keyframes, points, profile};

/// What a text holds.
#[derive(Clone, Debug, PartialEq)]
pub enum FoundCurves {
    Profile(Box<AimProfile>),
    /// Never empty.
    Curves(Vec<Traced>),
}

pub fn read(text: &str) -> Result<FoundCurves, CurveError> {
    if text.len() > MAX_BYTES {
        return Err(CurveError::TooLarge);
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let is_remark = |line: &str| line.starts_with("//") || line.starts_with("```");
    let text =
        &text.lines().map(|line| if is_remark(line.trim_start()) { "" } else { line }).collect::<Vec<_>>().join("\n");
    // Unity's clipboard names the type before the JSON.
    let json = text.split_once("WrapperJSON:").map_or(text.as_str(), |(_, json)| json);
    let mut curves = Vec::new();
    if text.lines().any(|line| line.starts_with("[gd_")) {
        curves = godot::read(text)?;
    } else if json.trim_start().starts_with(['{', '[']) && json.contains("\":") {
        let root = parse_json(json)?;
        if !is_profile(&root) {
            keyframes::in_json(&root, "curve", &mut curves)?;
        }
        if curves.is_empty() && (is_profile(&root) || root["curves"].is_object()) {
            return profile::read(root).map(|profile| FoundCurves::Profile(Box::new(profile)));
        }
    } else if text.contains("m_Curve:") {
        curves = keyframes::in_unity_yaml(text)?;
    } else if text.contains("Keys=((") {
        curves = keyframes::in_unreal_text(text)?;
    } else {
        curves = points::read(text)?;
    }
    match curves.len() {
        0 => Err(CurveError::NoCurve),
        1..=MAX_CURVES => Ok(FoundCurves::Curves(told_apart(curves))),
        _ => Err(CurveError::TooLarge),
    }
}

/// A profile's response names a kind of curve. An engine's holds keys.
fn is_profile(root: &Json) -> bool {
    let curve = &root["response"]["curve"];
    curve.is_string() || curve.as_object().is_some_and(|kinds| kinds.len() == 1 && !kinds.contains_key("m_Curve"))
}

fn parse_json(text: &str) -> Result<Json, CurveError> {
    // Unity writes the slope of a step as a bare word, which JSON does not allow.
    let words = [":Infinity", ": Infinity", ":-Infinity", ": -Infinity"];
    let text = words.iter().fold(text.to_owned(), |text, word| text.replace(word, ":\"inf\""));
    serde_json::from_str(&text).map_err(|error| {
        let cause = error.to_string().split(" at line ").next().unwrap_or_default().to_owned();
        CurveError::Line { line: error.line(), cause }
    })
}

/// Curves that share a name are numbered, so that neither is taken for the other.
fn told_apart(mut curves: Vec<Traced>) -> Vec<Traced> {
    let names: Vec<String> = curves.iter().map(|curve| curve.name.to_lowercase()).collect();
    for (index, curve) in curves.iter_mut().enumerate() {
        let among = |names: &[String], own: &String| names.iter().filter(|name| *name == own).count();
        if among(&names, &names[index]) > 1 {
            curve.name = format!("{} {}", curve.name, among(&names[..=index], &names[index]));
        }
    }
    curves
}
