//! Godot's `Curve` resource, Unity's keyframes, and a whole profile as JSON.

use hitlab_aim::settings::AimProfile;
use hitlab_schema::document::suggestion;
use hitlab_schema::{Asset, Kind, Reflect, Value, join_path};
use serde_json::Value as Json;

use super::{CurveError, FoundCurves, MOST_SAMPLES, Traced};

/// A piece that bends is followed by this many straight ones.
const PARTS: usize = 32;

#[derive(Clone, Copy)]
struct EngineKey {
    x: f32,
    y: f32,
    /// Coming in, and going out.
    slopes: [f32; 2],
    /// How far each handle reaches, as a share of its piece. Both engines use a third unless told otherwise.
    weights: [f32; 2],
}

/// Points along the cubic Bézier pieces between keys.
fn trace(name: &str, keys: &[EngineKey]) -> Result<Traced, CurveError> {
    let mut points: Vec<[f32; 2]> = keys.first().map(|key| [key.x, key.y]).into_iter().collect();
    for pair in keys.windows(2) {
        let [from, to] = [pair[0], pair[1]];
        let (width, rise) = (to.x - from.x, to.y - from.y);
        let (out, into) = (from.weights[1] * width, to.weights[0] * width);
        let bends = [from.slopes[1], to.slopes[0]].iter().any(|slope| (slope * width - rise).abs() > 1e-5);
        let handles = [[from.x + out, from.y + out * from.slopes[1]], [to.x - into, to.y - into * to.slopes[0]]];
        for part in (1..PARTS).filter(|_| bends && points.len() <= MOST_SAMPLES).collect::<Vec<_>>() {
            let (t, u) = (part as f32 / PARTS as f32, 1.0 - part as f32 / PARTS as f32);
            let along = |axis: usize, start: f32, end: f32| {
                u * u * u * start + 3.0 * u * t * (u * handles[0][axis] + t * handles[1][axis]) + t * t * t * end
            };
            // Between keys that are in range, a swing out of range is cut off.
            points.push([along(0, from.x, to.x), along(1, from.y, to.y).clamp(0.0, from.y.max(to.y).max(1.0))]);
        }
        points.push([to.x, to.y]);
    }
    if points.is_empty() {
        Err(CurveError::NoCurve)
    } else {
        Ok(Traced { name: name.to_owned(), points, straight: true })
    }
}

pub fn godot(text: &str) -> Result<Traced, CurveError> {
    let property = |name: &str| {
        let at = text.match_indices(name).map(|(at, _)| at).find(|at| text[..*at].ends_with(['\n', '\r']))?;
        Some((at, text[at + name.len()..].trim_start().strip_prefix('=')?))
    };
    let (at, data) = property("_data").ok_or(CurveError::NoCurve)?;
    let refuse = |cause: &str| CurveError::Line { line: text[..at].lines().count() + 1, cause: cause.to_owned() };
    let (list, _) = data.split_once(']').ok_or_else(|| refuse("the list of points has no end"))?;
    let list = list.replace("Vector2", "");
    let words = list.split(|c: char| c.is_whitespace() || "[(),".contains(c)).filter(|word| !word.is_empty());
    let numbers: Option<Vec<f32>> = words.map(|word| word.parse().ok().filter(|it: &f32| it.is_finite())).collect();
    let numbers = numbers.filter(|all| all.len() % 6 == 0);
    let numbers = numbers.ok_or_else(|| refuse("each point must be Vector2(x, y), two slopes and two modes"))?;
    let title = property("resource_name").and_then(|(_, rest)| rest.split('"').nth(1)).unwrap_or("curve");
    // An export by distance says in its name how far an input of 1 is.
    let scaled =
        title.split_once(" (1 is ").and_then(|(name, rest)| Some((name, rest.strip_suffix(" m)")?.parse().ok()?)));
    let (name, unit): (&str, f32) = scaled.unwrap_or((title, 1.0));
    let key = |it: &[f32]| EngineKey {
        x: it[0] * unit,
        y: it[1],
        slopes: [it[2] / unit, it[3] / unit],
        weights: [1.0 / 3.0; 2],
    };
    trace(name, &numbers.chunks(6).map(key).collect::<Vec<_>>())
}

pub fn json(text: &str) -> Result<FoundCurves, CurveError> {
    let root: Json = serde_json::from_str(text).map_err(|error| {
        let cause = error.to_string().split(" at line ").next().unwrap_or_default().to_owned();
        CurveError::Line { line: error.line(), cause }
    })?;
    if root["curves"].is_object() || root["response"]["curve"] != Json::Null {
        return profile(root).map(|profile| FoundCurves::Profile(Box::new(profile)));
    }
    let mut curves = Vec::new();
    find_keyframes(&root, "curve", &mut curves)?;
    Ok(FoundCurves::Curves(curves))
}

/// Every list of keyframes, wherever it lies: ours, or the `m_Curve` of an `AnimationCurve` that Unity serialized.
fn find_keyframes(json: &Json, name: &str, curves: &mut Vec<Traced>) -> Result<(), CurveError> {
    match json {
        Json::Array(keys) if keys.first().is_some_and(|key| key.get("time").is_some()) => {
            let keys = keys.iter().enumerate().map(|(index, key)| {
                let cause = "a keyframe needs a number for `time` and `value`, and finite tangents".to_owned();
                keyframe(key).ok_or_else(|| CurveError::At { place: format!("key {} of `{name}`", index + 1), cause })
            });
            curves.push(trace(name, &keys.collect::<Result<Vec<_>, _>>()?)?);
        }
        Json::Array(items) => items.iter().try_for_each(|item| find_keyframes(item, name, curves))?,
        Json::Object(fields) => {
            for (key, inner) in fields {
                let own = if inner.is_array() { json["name"].as_str().unwrap_or(name) } else { key };
                find_keyframes(inner, own, curves)?;
            }
        }
        _ => {}
    }
    Ok(())
}

fn keyframe(key: &Json) -> Option<EngineKey> {
    let number = |json: &Json| Some(json.as_f64()? as f32).filter(|number| number.is_finite());
    let slope = |names: [&str; 2]| names.iter().find_map(|name| key.get(name)).map_or(Some(0.0), number);
    let weight = |name: &str, bit: u64| {
        number(&key[name]).filter(|_| key["weightedMode"].as_u64().unwrap_or(0) & bit != 0).unwrap_or(1.0 / 3.0)
    };
    Some(EngineKey {
        x: number(&key["time"])?,
        y: number(&key["value"])?,
        slopes: [slope(["inTangent", "inSlope"])?, slope(["outTangent", "outSlope"])?],
        weights: [weight("inWeight", 1), weight("outWeight", 2)],
    })
}

fn profile(mut root: Json) -> Result<AimProfile, CurveError> {
    let refuse = |place: &str, cause: String| CurveError::At { place: format!("`{place}`"), cause };
    if let Some(format) = root["format"].as_u64().filter(|format| *format > AimProfile::FORMAT.into()) {
        return Err(refuse("format", format!("format {format} is from a newer Hitlab")));
    }
    root.as_object_mut().into_iter().for_each(|fields| fields.retain(|key, _| key != "format" && key != "curves"));
    let mut value = AimProfile::default().to_value();
    fill(&mut value, AimProfile::SCHEMA, &root, "").map_err(|(path, cause)| refuse(&path, cause))?;
    AimProfile::checked(&value).map_err(|problems| refuse(&problems[0].path, problems[0].cause.clone()))
}

/// The reverse of the export's JSON. Fields that are left out stay as they are. The error is a path and a cause.
fn fill(value: &mut Value, kind: Kind, json: &Json, path: &str) -> Result<(), (String, String)> {
    let unknown =
        |word: &str, names: Vec<&str>| (path.to_owned(), format!("unknown `{word}`{}", suggestion(word, names)));
    let item = |kind: &Kind, json: &Json, path: &str| {
        let mut item = kind.blank(None);
        fill(&mut item, *kind, json, path).map(|()| item)
    };
    match (kind, json) {
        (Kind::Bool, Json::Bool(flag)) => *value = Value::Bool(*flag),
        (Kind::Text, Json::String(text)) => *value = Value::Text(text.clone()),
        (_, Json::Number(number)) if kind.is_number() => *value = kind.number(number.as_f64().unwrap_or(f64::NAN)),
        (Kind::Optional(_), Json::Null) => *value = Value::Optional(None),
        (Kind::Optional(inner), _) => *value = Value::some(item(inner, json, path)?),
        (Kind::List(inner), Json::Array(items)) => {
            let items = items.iter().enumerate().map(|(at, json)| item(inner, json, &format!("{path}.{at}")));
            *value = Value::List(items.collect::<Result<_, _>>()?);
        }
        (Kind::Record(_), Json::Object(_)) => fill_fields(value, json, path)?,
        (Kind::Choice(choice), Json::String(_) | Json::Object(_)) => {
            let inside = json.as_object().and_then(|fields| fields.iter().next());
            let name = inside.map(|(name, _)| name.as_str()).or(json.as_str()).unwrap_or_default();
            let names: Vec<&str> = choice.variants.iter().map(|variant| variant.name).collect();
            let index = names.iter().position(|known| *known == name).ok_or_else(|| unknown(name, names))?;
            *value = choice.blank(index);
            match (inside, choice.variants[index].wrapped()) {
                (Some((_, json)), Some(field)) => fill(&mut value.children_mut()[0], field.kind, json, path)?,
                (Some((_, json)), None) => fill_fields(value, json, path)?,
                (None, _) => {}
            }
        }
        _ => return Err((path.to_owned(), "this kind of value does not fit the field".to_owned())),
    }
    Ok(())
}

fn fill_fields(value: &mut Value, json: &Json, path: &str) -> Result<(), (String, String)> {
    let fields = value.fields();
    for (key, inner) in json.as_object().into_iter().flatten() {
        let path = join_path(path, key);
        let Some(index) = fields.iter().position(|field| field.name == key) else {
            return Err((path, format!("unknown field{}", suggestion(key, fields.iter().map(|field| field.name)))));
        };
        fill(&mut value.children_mut()[index], fields[index].kind, inner, &path)?;
    }
    Ok(())
}
