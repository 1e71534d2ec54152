//! Each format is read back here by the engine's rules, with no code shared with the writer.

use hitlab_aim::settings::AimProfile;
use hitlab_aim::settings::curves::CurveKind;
use hitlab_import::curves::export::CurveFormat;
use hitlab_import::curves::import::{self, FoundCurves};
use hitlab_schema::{Asset, Field, Kind, Reflect, join_path};

use crate::program::hitlab;

/// Input, output, and the slopes on its left and right.
type Key = [f64; 4];

/// Godot and Unity both draw a cubic Hermite piece from the slopes that the file gives.
fn hermite(keys: &[Key], x: f64) -> f64 {
    let Some(pair) = keys.windows(2).find(|pair| x <= pair[1][0]) else { return keys[keys.len() - 1][1] };
    let ([x0, y0, _, leaving], [x1, y1, arriving, _]) = (pair[0], pair[1]);
    let (width, t) = (x1 - x0, (x - x0) / (x1 - x0));
    let (second, third) = (y0 + leaving * width / 3.0, y1 - arriving * width / 3.0);
    (1.0 - t).powi(3) * y0 + 3.0 * t * (1.0 - t) * ((1.0 - t) * second + t * third) + t.powi(3) * y1
}

fn unreal(text: &str, name: &str, x: f64) -> f64 {
    let rows: Vec<Vec<&str>> =
        text.strip_suffix("\r\n").unwrap().split("\r\n").map(|row| row.split(',').collect()).collect();
    let numbers = |first: &str| -> Vec<f64> {
        rows.iter().find(|row| row[0] == first).unwrap()[1..].iter().map(|cell| cell.parse().unwrap()).collect()
    };
    let (xs, ys) = (numbers("Name"), numbers(name));
    assert!(rows[0][0] == "Name" && xs.len() == ys.len() && xs.windows(2).all(|pair| pair[0] < pair[1]));
    let right = xs.iter().position(|at| *at >= x).unwrap_or(xs.len() - 1).max(1);
    ys[right - 1] + (ys[right] - ys[right - 1]) * (x - xs[right - 1]) / (xs[right] - xs[right - 1])
}

fn godot(text: &str) -> Vec<Key> {
    assert!(text.starts_with("[gd_resource type=\"Curve\" format=3]\n\n[resource]\n"));
    let property = |name: &str| text.lines().find_map(|line| line.strip_prefix(name)).unwrap();
    let data = property("_data = [").replace("Vector2(", "").replace([')', ']'], "");
    let cells: Vec<&str> = data.split(", ").collect();
    assert_eq!(cells.len(), 6 * property("point_count = ").parse::<usize>().unwrap());
    assert!(cells.chunks(6).all(|point| point[2].contains('.') && point[3].contains('.')), "slopes are float literals");
    cells.chunks(6).map(|point| std::array::from_fn(|index| point[index].parse().unwrap())).collect()
}

fn unity(text: &str, name: &str) -> Vec<Key> {
    let document: serde_json::Value = serde_json::from_str(text).unwrap();
    let curve = document["curves"].as_array().unwrap().iter().find(|curve| curve["name"] == name).unwrap();
    let key = |key: &serde_json::Value| {
        ["time", "value", "inTangent", "outTangent"].map(|field| key[field].as_f64().unwrap())
    };
    curve["keys"].as_array().unwrap().iter().map(key).collect()
}

#[test]
fn every_exported_curve_reads_back_within_half_a_percent() {
    let steep = "Points([(input: 0.3, output: 0.02), (input: 0.31, output: 0.9)])";
    let odd = ["Power(exponent: 0.5)", "Power(exponent: 6)", "ReverseS(amount: 1)", "Linear", steep]
        .map(|curve| format!("AimProfile(response: (curve: {curve}), targeting: (by_distance: []))"));
    for text in AimProfile::BUILT_IN.iter().map(|(_, text)| *text).chain(odd.iter().map(String::as_str)) {
        let profile = AimProfile::from_text(text).unwrap();
        for kind in CurveKind::ALL {
            let [table, resource, keyframes, _] = CurveFormat::ALL.map(|format| format.write(&profile, kind));
            let (resource, keyframes) = (godot(&resource), unity(&keyframes, kind.name()));
            for share in (0..=61).map(|step| f64::from(step) / 61.0).chain([0.001, 0.305, 0.995]) {
                let x = share * f64::from(kind.end(&profile));
                let ours = f64::from(kind.at(&profile, x as f32));
                for theirs in [unreal(&table, kind.name(), x), hermite(&resource, share), hermite(&keyframes, x)] {
                    assert!(
                        (theirs - ours).abs() <= 0.005 * ours.max(0.05),
                        "{text}: {kind:?} at {x} is {theirs}, not {ours}"
                    );
                }
            }
        }
    }
}

#[test]
fn the_json_export_holds_the_whole_profile() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("profile.json");
    let ran = hitlab(&["aim", "export", "military", "--format", "json", "--out", out.to_str().unwrap()]);
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);
    let json: serde_json::Value = serde_json::from_slice(&std::fs::read(out).unwrap()).unwrap();
    assert_eq!(json["response"]["curve"]["Power"]["exponent"], 2.2);
    assert_eq!(json["dead_zone"]["shape"], "ScaledRadial");
    assert_eq!(json["turn"]["acceleration_dps2"], 1200.0);
    assert_eq!(json["targeting"]["by_distance"][1]["at_m"], 40.0);
    assert_eq!(json["curves"]["response"].as_array().unwrap().last().unwrap()[1], 1.0);
}

/// The path of every number, switch and choice that a profile can have, with the edits that make it exist and a value
/// that it then does not have.
fn settings(kind: Kind, field: Option<&Field>, path: &str, edits: &[(String, String)]) -> Vec<Setting> {
    let with = |text: &str| [edits, &[(path.to_owned(), text.to_owned())]].concat();
    let inside = |fields: &[Field], edits: &[(String, String)]| -> Vec<Setting> {
        fields.iter().flat_map(|field| settings(field.kind, Some(field), &join_path(path, field.name), edits)).collect()
    };
    match kind {
        Kind::Text => Vec::new(),
        Kind::Record(record) => inside(record.fields, edits),
        Kind::Optional(inner) => settings(*inner, field, path, edits),
        Kind::List(item) if field.unwrap().name.is_empty() => settings(*item, field, &format!("{path}.0"), edits),
        Kind::List(item) | Kind::Tuple(item, _) => settings(*item, field, &format!("{path}.0"), &with("[()]")),
        Kind::Bool => {
            [("true", 1.0), ("false", 0.0)].map(|(text, number)| (path.to_owned(), with(text), number)).into()
        }
        Kind::Choice(choice) => (choice.variants.iter())
            .flat_map(|variant| {
                let chosen =
                    with(&format!("{}{}", variant.name, if variant.wrapped().is_some() { "([()])" } else { "" }));
                [vec![(join_path(path, variant.name), chosen.clone(), 1.0)], inside(variant.fields, &chosen)].concat()
            })
            .collect(),
        Kind::F32 | Kind::F64 | Kind::Integer { .. } => {
            let (low, high) = field.unwrap().range.unwrap();
            let number = ((low + 0.371 * (high - low)) * 1e3).round() / 1e3;
            vec![(path.to_owned(), with(&number.to_string()), number)]
        }
    }
}

/// Its name in an export, the edits that set it, and what it is then.
type Setting = (String, Vec<(String, String)>, f64);

#[test]
fn every_format_holds_every_field_of_the_schema() {
    let all = settings(AimProfile::SCHEMA, None, "", &[]);
    assert!(all.len() > 70, "{}", all.len());
    for (name, edits, expected) in all {
        let mut profile = AimProfile::default();
        edits.iter().for_each(|(path, text)| profile.set(path, text).unwrap());
        let [table, resource, keyframes, whole] = CurveFormat::ALL.map(|it| it.write(&profile, CurveKind::Response));
        let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
        let in_godot = json(resource.split_once("metadata/profile = ").unwrap().1)[&name].as_f64();
        let in_unity = json(&keyframes)["settings"].as_array().unwrap().iter().find(|it| it["name"] == *name).cloned();
        let found = [Some(unreal(&table, &name, 0.5)), in_godot, in_unity.and_then(|it| it["value"].as_f64())];
        assert!(found.iter().all(|it| it.is_some_and(|it| (it - expected).abs() < 1e-3)), "{name}: {found:?}");
        assert_eq!(import::read(&whole), Ok(FoundCurves::Profile(Box::new(profile))), "{name}");
        assert!(matches!(import::read(&table), Ok(FoundCurves::Curves(curves)) if curves.len() == 3), "{name}");
    }
}
