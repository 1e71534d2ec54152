//! Curves from the engines' files and from pasted points.

use hitlab_aim::settings::AimProfile;
use hitlab_aim::settings::curves::CurveKind;
use hitlab_import::curves::export::CurveFormat;
use hitlab_import::curves::import;
use hitlab_import::curves::import::FoundCurves;
use hitlab_schema::Asset;

use super::assert_near;
use crate::program::{hitlab, hitlab_json};

/// A flat profile with the text's curve of that kind, or its only one, in it.
fn imported(text: &str, kind: CurveKind) -> Result<AimProfile, String> {
    let mut profile = AimProfile::from_text("AimProfile(targeting: (by_distance: [], by_angle: []))").unwrap();
    match import::read(text).map_err(|error| error.to_string())? {
        FoundCurves::Profile(whole) => profile = *whole,
        FoundCurves::Curves(curves) => {
            let curve = curves.iter().find(|curve| curve.kind() == Some(kind)).unwrap_or(&curves[0]);
            curve.apply(kind, &mut profile).map_err(|error| error.to_string())?;
        }
    }
    Ok(profile)
}

#[test]
fn every_export_of_every_preset_comes_back_within_half_a_percent_as_few_points() {
    for (name, _) in AimProfile::BUILT_IN {
        let ours = AimProfile::built_in(name).unwrap();
        assert_eq!(
            imported(&CurveFormat::Json.write(&ours, CurveKind::Response), CurveKind::Response),
            Ok(ours.clone())
        );
        for (format, kind) in [CurveFormat::UnrealCsv, CurveFormat::Godot, CurveFormat::Unity]
            .into_iter()
            .flat_map(|it| CurveKind::ALL.map(|kind| (it, kind)))
        {
            let back = imported(&format.write(&ours, kind), kind).unwrap();
            assert!(kind.points(&back).len() <= 32, "{name} {format:?} {kind:?}: {}", kind.points(&back).len());
            for x in (0..=200).map(|step| kind.end(&ours) * step as f32 / 200.0) {
                assert_near(kind.at(&back, x), kind.at(&ours, x), 0.005 * kind.at(&ours, x).max(0.05));
            }
        }
    }
}

#[test]
fn pasted_points_read_the_same_however_they_are_written() {
    let spellings = [
        "0,0\n0.5,0.25\n1,1",
        "My curve\r\nx;y\r\n0;0\r\n0,5;0,25\r\n1;1\r\n",
        "0\t0\n0,5\t0,25\n1\t1",
        "0 0\n0,5 0,25\n1 1",
        "[(0, 0), (0.5f, 0.25f), (1, 1)]",
        "[[1, 1], [0.5, 0.25], [0, 0]]",
        "x\t0\t0.5\t1\ny\t0\t0.25\t1",
        "y,,x,note\n0,,0,start\n0.25,,0.5\n1,,1,end",
        "0%, 0\n50%, 90\n100%, 360",
    ];
    for text in spellings {
        let points = CurveKind::Response.points(&imported(text, CurveKind::Response).unwrap());
        assert_eq!(points, [[0.0, 0.0], [0.5, 0.25], [1.0, 1.0]], "{text}");
    }
}

#[test]
fn the_engines_own_curves_bend_by_their_tangents() {
    let godot = "[gd_resource type=\"Curve\" format=3]\n[resource]\n_data = [Vector2(0, 0), 0.0, 0.0, 0, 0, Vector2(1, 1), 2.0, 0.0, 0, 0]";
    let unity =
        r#"{"look": {"m_Curve": [{"time": 0, "value": 0, "outSlope": 0}, {"time": 1, "value": 1, "inSlope": 2}]}}"#;
    for text in [godot, unity] {
        let profile = imported(text, CurveKind::Response).unwrap();
        [0.3, 0.5, 0.8].into_iter().for_each(|x| assert_near(profile.response.at(x), x * x, 0.002));
    }
}

#[test]
fn what_is_no_curve_is_refused_with_its_place() {
    let cases = [
        ("x,y\nNaN,0\n0.5,0.2\n1,1", "line 2: expected a number, found `NaN`"),
        ("0,0\n0.5,half\n1,1", "line 2: expected a number, found `half`"),
        ("0,0\n0,5,0,25\n1,1", "line 2: expected x and y, found 4 numbers"),
        ("0,0\n0.5,0.8\n1,0.6", "a response may only rise"),
        ("0,0\n0.5,0.2\n0.5,0.3\n1,1", "the input 0.5 has two outputs"),
        ("-1,-1\n1,1", "(-1, -1) is out of range"),
        ("Name,0,1\nlook,0", "line 2: it has 1 values for 2 inputs"),
        (r#"{"curves": {}, "dead_zone": {"iner": 0.1}}"#, "`dead_zone.iner`: unknown field; did you mean `inner`?"),
        ("", "there is no curve here"),
    ];
    for (text, cause) in cases {
        let error = imported(text, CurveKind::Response).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn aim_import_replaces_one_curve_and_asks_before_it_overwrites() {
    let folder = tempfile::tempdir().unwrap();
    let [table, out] = ["curves.csv", "mine.ron"].map(|name| folder.path().join(name).display().to_string());
    std::fs::write(&table, "Name,0,10,30\nHip,1,1,0\nScoped,1,0.5,0.5\n").unwrap();
    let command = ["aim", "import", &table, "--curve", "by_distance", "--out", &out, "--row", "Hip"];
    assert!(hitlab(&command[..7]).stderr.contains("--row: Hip, Scoped"));
    assert_eq!(hitlab_json(&command)["curves"][0]["curve"], "by_distance");
    let mine = AimProfile::from_text(&std::fs::read_to_string(&out).unwrap()).unwrap();
    assert_near(mine.targeting.at_distance(15.0), 0.75, 0.002);
    assert_eq!(mine.response, AimProfile::built_in("default").unwrap().response);
    assert_eq!(hitlab(&command).code, Some(1));
}
