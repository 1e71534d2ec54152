//! Every setting of a profile as a named number, for the engines' formats that hold nothing but numbers.

use hitlab_aim::settings::AimProfile;
use hitlab_schema::{Kind, Reflect, Value, join_path};

/// Each is named by its path in a RON file. A switch is 0 or 1, a choice has a switch for each of its kinds, and a limit
/// that is left out is 0.
pub(super) fn numbers(profile: &AimProfile) -> Vec<(String, f64)> {
    let mut numbers = Vec::new();
    list(&profile.to_value(), "", &mut numbers);
    numbers
}

fn list(value: &Value, path: &str, numbers: &mut Vec<(String, f64)>) {
    match value {
        Value::Bool(on) => numbers.push((path.to_owned(), f64::from(*on))),
        Value::Optional(None) => numbers.push((path.to_owned(), 0.0)),
        Value::F32(_) | Value::F64(_) | Value::Integer(_) => {
            numbers.extend(value.as_f64().map(|it| (path.to_owned(), it)))
        }
        Value::Variant(choice, chosen, _) => {
            let kinds = choice.variants.iter().enumerate();
            numbers.extend(kinds.map(|(at, kind)| (join_path(path, kind.name), f64::from(at == *chosen))));
        }
        Value::Text(_) | Value::Optional(Some(_)) | Value::List(_) | Value::Tuple(_) | Value::Record(..) => {}
    }
    for (index, child) in value.children().iter().enumerate() {
        let step = value.fields().get(index).map_or_else(|| index.to_string(), |field| field.name.to_owned());
        list(child, &join_path(path, if value.is_wrapper() { "" } else { &step }), numbers);
    }
}

/// Whether a row of a table is named as one of these is, and so is no curve.
pub fn is_setting(name: &str) -> bool {
    let Kind::Record(profile) = AimProfile::SCHEMA else { unreachable!("a profile is a record") };
    let group = name.split_once('.').and_then(|(group, rest)| {
        Some((profile.fields.iter().find(|field| field.name == group)?.kind, rest.split('.').next()?))
    });
    matches!(group, Some((Kind::Record(group), own)) if group.fields.iter().any(|field| field.name == own))
}
