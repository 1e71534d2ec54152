//! Curves from the engines' files and from pasted points.

use hitlab_aim::settings::AimProfile;
use hitlab_aim::settings::curves::CurveKind;
use hitlab_import::curves::export::CurveFormat;
use hitlab_import::curves::import;
use hitlab_import::curves::import::FoundCurves;
use hitlab_schema::Asset;

#[track_caller]
fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}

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
        "idx;x;y\n1;0;0\n2;0,5;0,25\n3;1;1",
        "Output,Input\n0,0\n0.25,0.5\n1,1",
        "note,x,y\nrest,0,0\nhalf,0.5,0.25\nfull,1,1",
        r#"[{"x": 0, "y": 0}, {"x": 0.5, "y": 0.25}, {"x": 1, "y": 1}]"#,
        "```json\n// hip\n[{\"x\": 0, \"y\": 0}, {\"x\": 0.5, \"y\": 0.25}, {\"x\": 1, \"y\": 1}]\n```",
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
        ("x,y\n0,0\n0.5,0.2\n#DIV/0!,#DIV/0!", "line 4: expected a number, found `#DIV/0!`"),
        ("x,y\n0,0\n0.5,\n1,1", "line 3: expected a number, found an empty cell"),
        ("(0, 0), (0.5, half), (1, 1)", "line 1: expected a number, found `half`"),
        (r#"[{"time": 0, "value": 0, "tangent_a": 1}]"#, "key 1 of `curve`: `tangenta` is not a field"),
        ("", "there is no curve here"),
    ];
    for (text, cause) in cases {
        let error = imported(text, CurveKind::Response).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

fn names(text: &str) -> Vec<String> {
    let Ok(FoundCurves::Curves(curves)) = import::read(text) else { panic!("{:?}", import::read(text)) };
    curves.into_iter().map(|curve| curve.name).collect()
}

#[track_caller]
fn assert_draws(text: &str, kind: CurveKind, expected: impl Fn(f32) -> f32) {
    let profile = imported(text, kind).unwrap_or_else(|error| panic!("{error}, in:\n{text}"));
    for x in [0.1, 0.3, 0.45, 0.8, 0.95] {
        assert!((kind.at(&profile, x) - expected(x)).abs() < 0.003, "{} at {x}, from:\n{text}", kind.at(&profile, x));
    }
}

#[test]
fn every_engine_s_spelling_of_a_parabola_draws_it() {
    let spellings = [
        "Look:\n  look:\n    m_Curve:\n    - time: 0\n      value: 0\n      outSlope: 0\n    - time: 1\n      value: 1\n      inSlope: 2\n    m_PreInfinity: 2\n",
        r#"UnityEditor.AnimationCurveWrapperJSON:{"curve":{"m_Curve":[{"time":0,"value":0},{"time":1,"value":1,"inSlope":2}]}}"#,
        r#"[{"m_Time": 0, "m_Value": 0, "m_OutTangent": 0}, {"m_Time": 1, "m_Value": 1, "m_InTangent": 2}]"#,
        r#"{"response": {"curve": {"m_Curve": [{"time": 0, "value": 0}, {"time": 1, "value": 1, "in_tangent": 2}]}}}"#,
        r#"{"Keys": [{"InterpMode": 2, "Time": 0, "Value": 0}, {"Time": 1, "Value": 1, "ArriveTangent": 2}]}"#,
        "(EditorCurveData=(Keys=((InterpMode=RCIM_Cubic),(Time=1.000000,Value=1.000000,ArriveTangent=2.000000))))",
        "(Keys=((InterpMode=RCIM_Cubic),(TangentWeightMode=RCTWM_WeightedArrive,Time=1,Value=1,ArriveTangent=2,ArriveTangentWeight=0.74536)))",
        "[gd_scene format=2]\n[sub_resource type=\"Curve\" id=1]\n_data = [ Vector2( 0, 0 ), 0.0, 0.0, 0, 0, Vector2( 1, 1 ), 2.0, 0.0, 0, 0 ]\n",
    ];
    spellings.into_iter().for_each(|text| assert_draws(text, CurveKind::Response, |x| x * x));
}

#[test]
fn a_key_s_mode_outranks_its_tangents() {
    assert_draws("(Keys=((LeaveTangent=5),(Time=1,Value=1)))", CurveKind::Response, |x| x);
    assert_draws(r#"[{"Name": "Hip", "0": 0, "0.5": 0.5, "1": 1}]"#, CurveKind::Response, |x| x);
    for text in [
        "(Keys=((InterpMode=RCIM_Constant,Value=1),(Time=0.5,Value=0.25)))",
        r#"{"m_Curve":[{"time":0,"value":1,"outSlope":Infinity},{"time":0.5,"value":0.25}]}"#,
    ] {
        assert_draws(text, CurveKind::ByAngle, |x| if x < 0.5 { 1.0 } else { 0.25 });
    }
}

#[test]
fn a_swing_between_keys_keeps_its_shape() {
    let arch =
        "[gd_resource type=\"Curve\"]\n[resource]\n_data = [Vector2(0, 3), 0, 4, 0, 0, Vector2(1, 3), -4, 0, 0, 0]";
    assert_draws(arch, CurveKind::ByAngle, |x| (3.0 + 4.0 * x * (1.0 - x)) / 4.0);
}

#[test]
fn each_curve_of_a_file_is_offered_under_a_name_of_its_own() {
    let godot = |id| format!("[sub_resource type=\"Curve\" id=\"{id}\"]\n_data = [Vector2(0, 1), 0, 0, 0, 0]\n");
    let users = "[resource]\nhip = SubResource(\"b\")\nads = SubResource(\"a\")\n";
    assert_eq!(names(&format!("[gd_resource type=\"Resource\"]\n{}{}{users}", godot("a"), godot("b"))), ["ads", "hip"]);
    let unity = |field| format!("  {field}:\n    m_Curve:\n    - time: 0\n      value: 1\n      inSlope: 0\n");
    assert_eq!(names(&["hip", "response", "response"].map(unity).concat()), ["hip", "response 1", "response 2"]);
    assert_eq!(names("stick,hip,ads\n0,0,0\n1,1,0.5"), ["hip", "ads"]);
}

#[test]
fn the_limit_is_ten_thousand_points() {
    let points = |count: usize| {
        (0..count).map(|at| format!("{0},{0}\n", at as f32 / (count - 1) as f32)).collect::<Vec<_>>().concat()
    };
    assert_draws(&points(10_000), CurveKind::Response, |x| x);
    assert!(imported(&points(10_001), CurveKind::Response).unwrap_err().contains("10000 points"));
}

#[test]
#[ignore = "reads ../shared/cases"]
fn every_case_gives_its_right_result() {
    let case = |name: &str| crate::shared(&format!("cases/curves/{name}"));
    for name in ["look.asset", "unity-copy.txt", "unreal-richcurve-capitals.json", "godot4-two-curves.tres"] {
        assert_draws(&case(name), CurveKind::Response, |x| x * x);
    }
    assert_draws(&case("unreal-richcurve-linear.json"), CurveKind::Response, |x| x);
    assert_draws(&case("godot3-hump.tres"), CurveKind::ByAngle, |x| (2.0 + 6.0 * x * (1.0 - x)) / 3.5);
    let indexed = imported(&case("curve-index-column.csv"), CurveKind::Response).unwrap();
    assert_eq!(CurveKind::Response.points(&indexed), [[0.0, 0.0], [0.5, 0.3], [1.0, 1.0]]);
    let error = imported(&case("curve-ref-error.csv"), CurveKind::Response).unwrap_err();
    assert_eq!(error, "line 3: expected a number, found `#REF!`");
}
