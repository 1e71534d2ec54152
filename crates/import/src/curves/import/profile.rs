//! A whole profile, from the JSON that an export writes.

use hitlab_aim::settings::AimProfile;
use hitlab_schema::document::suggestion;
use hitlab_schema::{Asset, Kind, Reflect, Value, join_path};
use serde_json::Value as Json;

use super::error::CurveError;

pub fn read(mut root: Json) -> Result<AimProfile, CurveError> {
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
