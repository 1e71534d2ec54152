//! Unity's and Unreal's keyframes: as JSON, in Unity's YAML, and as Unreal copies them.

use serde_json::{Map, Value as Json};

use super::error::{CurveError, MAX_CURVES, excerpt};
use super::keys::{CurvePiece, EngineKey, HandleReach, trace};
use super::traced::Traced;
use crate::curves::is_setting;

/// Names of what merely holds a curve's keys.
const WRAPPERS: [&str; 7] = ["curve", "keys", "keyframes", "points", "editorcurvedata", "floatcurve", "frames"];
/// Coming in and going out: each engine's name for a slope.
const SLOPES: [[&str; 4]; 2] = [
    ["intangent", "inslope", "arrivetangent", "lefttangent"],
    ["outtangent", "outslope", "leavetangent", "righttangent"],
];
const OTHER_TANGENT_FIELDS: [&str; 5] =
    ["tangentmode", "tangentweightmode", "arrivetangentweight", "leavetangentweight", "interpmode"];

/// A keyframe's fields, under names that are [`folded`].
type Keyframe = Map<String, Json>;

/// `m_InTangent`, `in_tangent` and `inTangent` are one name.
fn folded(name: &str) -> String {
    name.trim_start_matches("m_").replace('_', "").to_lowercase()
}

fn is_wrapper(name: &str) -> bool {
    WRAPPERS.contains(&folded(name).as_str())
}

fn keyframe_of(json: &Json) -> Keyframe {
    json.as_object().into_iter().flatten().map(|(name, value)| (folded(name), value.clone())).collect()
}

/// Every list of keyframes, wherever it lies, and each row of a CurveTable.
pub fn in_json(json: &Json, name: &str, curves: &mut Vec<Traced>) -> Result<(), CurveError> {
    let is_key = |key: Keyframe| ["time", "x"].iter().any(|name| key.get(*name).is_some_and(|it| !it.is_object()));
    match json {
        _ if curves.len() > MAX_CURVES => {}
        Json::Array(keys) if keys.iter().take(2).map(keyframe_of).any(is_key) => {
            curves.push(curve(name, &keys.iter().map(keyframe_of).collect::<Vec<_>>())?);
        }
        Json::Array(items) => items.iter().try_for_each(|item| in_json(item, name, curves))?,
        Json::Object(fields) => {
            let own = fields.iter().find(|(key, _)| folded(key) == "name").and_then(|(_, own)| own.as_str());
            let point = |(x, y): (&String, &Json)| Some([x.parse().ok().filter(|x: &f32| x.is_finite())?, finite(y)?]);
            let points: Vec<[f32; 2]> = fields.iter().filter_map(point).collect();
            if let Some(own) =
                own.filter(|own| !is_setting(own) && !points.is_empty() && points.len() + 1 == fields.len())
            {
                curves.push(Traced::table_row(own, points)?);
            }
            for (key, inner) in fields {
                let is_list_of_curves = inner.is_array() && own.is_none() && folded(key) == "curves";
                in_json(inner, if is_wrapper(key) || is_list_of_curves { own.unwrap_or(name) } else { key }, curves)?;
            }
        }
        _ => {}
    }
    Ok(())
}

/// Each `m_Curve` list in an asset, prefab, scene or clip. Unity writes one `key: value` to a line.
pub fn in_unity_yaml(text: &str) -> Result<Vec<Traced>, CurveError> {
    let (mut lists, mut above) = (Vec::<(&str, Vec<Keyframe>)>::new(), Vec::<(usize, &str)>::new());
    let mut last_name = "curve";
    for line in text.lines() {
        let (content, is_item) = (line.trim_start_matches([' ', '-']), line.trim_start().starts_with("- "));
        let Some((key, value)) = content.split_once(':').map(|(key, value)| (key, value.trim())) else { continue };
        let indent = line.len() - content.len();
        while above.pop_if(|(outer, _)| *outer >= indent).is_some() {}
        let in_list = above.last().is_some_and(|(_, parent)| *parent == "m_Curve");
        if key == "m_Curve" {
            let field = above.last().map(|(_, parent)| *parent).filter(|parent| !is_wrapper(parent));
            lists.push((field.unwrap_or(last_name), Vec::new()));
        } else if let Some((_, keys)) = lists.last_mut().filter(|_| in_list) {
            keys.extend(is_item.then(Keyframe::new));
            keys.last_mut().into_iter().for_each(|frame| _ = frame.insert(folded(key), value.into()));
        } else if folded(key) == "name" && !value.is_empty() {
            last_name = value;
        }
        above.push((indent, key));
    }
    // A curve of vectors, such as a clip's positions, is none of ours.
    let is_vector =
        |key: &Keyframe| key.get("value").and_then(Json::as_str).is_some_and(|value| value.starts_with('{'));
    lists.retain(|(_, keys)| keys.first().is_some_and(|key| !is_vector(key)));
    lists.iter().take(MAX_CURVES + 1).map(|(name, keys)| curve(name, keys)).collect()
}

/// Each `Keys=((Time=…,Value=…),…)`. Unreal leaves out every field that has its default, which is 0 or linear.
pub fn in_unreal_text(text: &str) -> Result<Vec<Traced>, CurveError> {
    let list = |(at, opening): (usize, &str)| {
        let names = text[..at].rsplit(|c: char| !c.is_alphanumeric() && c != '_').take(8);
        let name = names.into_iter().find(|name| !name.is_empty() && !is_wrapper(name)).unwrap_or("curve");
        let open =
            || CurveError::Line { line: text[..=at].lines().count(), cause: "the list of keys has no end".into() };
        let (keys, _) = text[at + opening.len()..].split_once("))").ok_or_else(open)?;
        let keyframe = |key: &str| {
            let defaults = [("Time", "0"), ("Value", "0"), ("InterpMode", "RCIM_Linear")];
            let fields = defaults.into_iter().chain(key.split(',').filter_map(|field| field.split_once('=')));
            fields.map(|(name, value)| (folded(name.trim()), Json::from(value))).collect::<Keyframe>()
        };
        curve(name, &keys.split("),(").map(keyframe).collect::<Vec<_>>())
    };
    text.match_indices("Keys=((").take(MAX_CURVES + 1).map(list).collect()
}

fn curve(name: &str, frames: &[Keyframe]) -> Result<Traced, CurveError> {
    let key = |(index, frame): (usize, &Keyframe)| {
        let place = || format!("key {} of `{}`", index + 1, excerpt(name));
        engine_key(frame).map_err(|cause| CurveError::At { place: place(), cause })
    };
    let keys = frames.iter().enumerate().map(key).collect::<Result<Vec<_>, _>>()?;
    if frames.iter().flat_map(Keyframe::keys).any(|field| shapes_the_line(field)) {
        trace(name, keys)
    } else {
        Traced::new(name, keys.iter().map(|key| [key.x, key.y]).collect(), false)
    }
}

fn shapes_the_line(field: &str) -> bool {
    ["tangent", "slope", "interp"].iter().any(|part| field.contains(part))
}

fn number(json: &Json) -> Option<f32> {
    json.as_f64().map(|number| number as f32).or_else(|| json.as_str()?.trim().parse().ok()).filter(|it| !it.is_nan())
}

fn finite(json: &Json) -> Option<f32> {
    number(json).filter(|number| number.abs() < 1e9)
}

fn engine_key(frame: &Keyframe) -> Result<EngineKey, String> {
    let is_known = |field: &str| SLOPES.as_flattened().contains(&field) || OTHER_TANGENT_FIELDS.contains(&field);
    if let Some(field) = frame.keys().find(|field| shapes_the_line(field) && !is_known(field)) {
        return Err(format!("`{}` is not a field of Unity's or Unreal's keys", excerpt(field)));
    }
    let field = |names: &[&str]| names.iter().find_map(|name| frame.get(*name));
    let place =
        |names: [&str; 2]| field(&names).and_then(finite).ok_or(format!("it needs a number for `{}`", names[0]));
    let slope = |side: usize| field(&SLOPES[side]).map_or(Some(0.0), number).ok_or("a tangent is not a number");
    // Both engines number their weight modes alike: 1 is in, 2 is out and 3 is both.
    let weighted = mode(field(&["weightedmode", "tangentweightmode"]), &["none", "in arrive", "out leave", "both"])?;
    let reach = |side: usize| {
        let share = field(&[["inweight", "outweight"][side]]).and_then(finite).map(HandleReach::Share);
        let length = field(&[["arrivetangentweight", "leavetangentweight"][side]]).and_then(finite);
        let is_weighted = weighted.is_some_and(|mode| mode & (1 << side) != 0);
        share.or(length.map(HandleReach::Length)).filter(|_| is_weighted).unwrap_or(HandleReach::USUAL)
    };
    let piece = match mode(field(&["interpmode"]), &["linear", "constant", "cubic"])? {
        Some(mode) => [CurvePiece::Straight, CurvePiece::Step, CurvePiece::Cubic][mode],
        None => CurvePiece::Cubic,
    };
    let (x, y) = (place(["time", "x"])?, place(["value", "y"])?);
    Ok(EngineKey { x, y, slopes: [slope(0)?, slope(1)?], reaches: [reach(0), reach(1)], piece })
}

/// An engine's enum, by its number or by the end of its name. Each of `endings` may hold several words.
fn mode(json: Option<&Json>, endings: &[&str]) -> Result<Option<usize>, String> {
    let Some(json) = json else { return Ok(None) };
    let name = json.as_str().map_or_else(|| json.to_string(), str::to_lowercase);
    let by_name = || endings.iter().position(|words| words.split(' ').any(|word| name.ends_with(word)));
    let index = name.parse().ok().filter(|&index| index < endings.len()).or_else(by_name);
    index.map(Some).ok_or_else(|| format!("`{}` is no mode that a key can have", excerpt(&name)))
}
