//! Shot logs as other engines and their serializers write them.

use glam::{DQuat, DVec3};
use hitlab_import::text::{Charset, Encoding};
use hitlab_lab::shots::{PoseFault, RetrialOutcome};
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::random::Seed;
use serde_json::{Value, json};

use super::{LOG_1, read, review};
use crate::program::{hitlab, hitlab_json};

#[test]
fn a_log_of_format_1_is_judged_by_its_geometry() {
    let review = review(LOG_1);
    let outcomes: Vec<_> =
        review.retrials.iter().map(|shot| (shot.outcome(), shot.offset_ms.map(f64::round), shot.disputed)).collect();
    let expected = [
        (RetrialOutcome::Lost(PoseFault::TimeOffset), Some(30.0), false),
        (RetrialOutcome::Confirmed(Zone::Chest), Some(30.0), true),
        (RetrialOutcome::Lost(PoseFault::Cap), Some(60.0), false),
        (RetrialOutcome::Lost(PoseFault::NotJudged), None, false),
    ];
    assert_eq!(outcomes, expected);
    let rows: Vec<_> = review.rows.iter().map(|row| (row.label.as_str(), row.diagnosis.title())).collect();
    assert_eq!(rows, [("cable", "A time offset of +30 ms".into()), ("mobile", "The rewind cap of 200 ms".into())]);
    assert_eq!(
        review.log.shots[0].drawn.iter().map(|part| part.zone).collect::<Vec<_>>(),
        [Zone::Head, Zone::Chest, Zone::Legs]
    );
    assert!(review.log.notes.is_empty());
}

#[test]
fn a_turned_box_is_hit_alike_in_every_space_and_far_from_the_origin() {
    let mut random = Seed(5).stream();
    let mut vector = |size: f64| DVec3::from([(); 3].map(|()| size * f64::from(random.between(-1.0, 1.0))));
    let spaces = ["x", "y", "z"]
        .into_iter()
        .flat_map(|up| ["left", "right"].map(|hand| json!({"units": "cm", "up": up, "handedness": hand})));
    for header in spaces {
        let (mut log, mut expected) = (format!("{header}\n"), Vec::new());
        for _ in 0..60 {
            // 50 km out, where an `f32` has steps of 4 mm.
            let (center, turn, half) = (vector(5e6), DQuat::from_scaled_axis(vector(3.0)), DVec3::new(8.0, 25.0, 45.0));
            let point = vector(40.0);
            expected.push(point.abs().cmple(half).all());
            let shapes = json!([{"zone": "chest", "box": {"center": center, "half": half, "rotation": turn}}]);
            // With next to no range, a shot tests the point that it starts from.
            let shot = json!({"origin": center + turn * point, "direction": [1, 0, 0], "range": 1e-6, "drawn": shapes, "tested": []});
            log += &format!("{shot}\n");
        }
        let hits: Vec<bool> = review(&log).retrials.iter().map(|shot| shot.seen.is_some()).collect();
        assert!(expected.contains(&true) && hits == expected, "{header}");
    }
}

#[test]
fn unreal_s_forward_right_and_up_keep_their_meaning() {
    let line = r#"{"origin": [100, 200, 300], "direction": [1, 0, 0], "pellets": [[1, 0, 0], [0, 1, 0], [0, 0, 1]], "drawn": [], "tested": []}"#;
    let log = read(&format!("{}\n{line}", LOG_1.lines().next().unwrap())).unwrap();
    let [forward, right, up] = [0, 1, 2].map(|index| glam::Vec3::from(log.shots[0].rays[index].direction()));
    assert_eq!((up, forward.cross(up), log.shots[0].rays[0].origin()), (glam::Vec3::Y, right, [1.0, 3.0, 2.0]));
}

fn spelled_as_unreal_does(value: &Value) -> Value {
    match value {
        Value::Array(items) if items.first().is_some_and(Value::is_number) => {
            ["X", "Y", "Z", "W"].into_iter().zip(items.clone()).collect()
        }
        Value::Array(items) => items.iter().map(spelled_as_unreal_does).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(key, value)| (key.replace("_ms", "Ms"), spelled_as_unreal_does(value))).collect()
        }
        Value::Null => "".into(),
        other => other.clone(),
    }
}

#[test]
fn other_spellings_and_encodings_read_as_the_clean_log_does() {
    let objects: Vec<Value> = LOG_1.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let texts = [
        LOG_1.replace('\n', "\r\n"),
        LOG_1.replace('\n', "\r"),
        format!("Playtest of Tuesday\n\n{}", LOG_1.replace('\n', "\n\n# a comment {\n")),
        LOG_1.lines().map(|line| format!("[12.04.33:211][ 87]LogShots: {line}\n")).collect(),
        serde_json::to_string_pretty(&objects).unwrap(),
        objects.iter().map(|object| format!("{}\n", spelled_as_unreal_does(object))).collect(),
        format!("{LOG_1}{{\"origin\": [0, 0"),
    ];
    let utf_16 = Encoding { charset: Charset::Utf16Le, marks: 1 }.encode(LOG_1);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shots.log");
    let judged = |bytes: &[u8]| {
        std::fs::write(&path, bytes).unwrap();
        hitlab_json(&["shots", path.to_str().unwrap()])
    };
    let clean = judged(LOG_1.as_bytes());
    for (index, bytes) in texts.map(String::into_bytes).into_iter().chain([utf_16]).enumerate() {
        assert_eq!(judged(&bytes), clean, "variant {index}");
    }
}

#[test]
fn a_bad_log_is_refused_by_line_and_cause() {
    let cases = [
        (r#""format": 1"#, r#""format": 2"#, "1:1: this log has format 2"),
        (r#""cm""#, r#""furlongs""#, "1:1: units is `furlongs`"),
        (r#""radius": 12"#, r#""radius": -12"#, "2:1: drawn[0]: radius is -12"),
        (r#""direction": [1, 0, 0]"#, r#""direction": [0, 0, 0]"#, "2:1: a direction has no length"),
        (r#""origin": [0, 0, 120]"#, r#""origin": [0, 120]"#, "3:1: origin is [0,120]; it must be [x, y, z]"),
        (r#""view_ms": 4000"#, r#""view_ms": NaN"#, "3:42: this is not valid JSON: a number is not finite"),
        (r#""view_ms": 4000"#, r#""view_ms": -nan(ind)"#, "a number is not finite"),
        ("[0, 0, 0, 1]", "[0, 90, 0, 1]", "2:1: drawn[1]: rotation has length 90.01"),
        ("}]}\n{\"row\": \"mobile\"", "}]\n{\"row\": \"mobile\"", "3:1: this line ends before its object does"),
        (r#", "tested": []"#, "", "5:1: tested is missing"),
        ("200}\n", "200}\noops\n", "2:1: expected a JSON object"),
        (LOG_1, "", "1:1: there is no shot in this file"),
    ];
    for (old, new, expected) in cases {
        let error = read(&LOG_1.replacen(old, new, 1)).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    let file = tempfile::Builder::new().suffix(".jsonl").tempfile().unwrap();
    std::fs::write(&file, "{}").unwrap();
    for command in ["shots", "check"] {
        let ran = hitlab(&[command, file.path().to_str().unwrap()]);
        assert!(ran.code == Some(1) && ran.stderr.contains(".jsonl:1:1: origin is missing"), "{}", ran.stderr);
    }
}

#[test]
fn a_log_in_centimeters_with_no_header_gets_a_warning() {
    let log = read(LOG_1.split_once('\n').unwrap().1).unwrap();
    assert!(log.notes.concat().contains(r#"{"units": "cm"}"#), "{:?}", log.notes);
}

#[test]
fn a_damaged_log_is_an_error_or_a_review_and_never_a_panic() {
    let mut random = Seed(9).stream();
    let pieces = ["", "é", "{", "}", "\n", "\"", "-", "e14", "e-300", "0", "null", ",", "]"];
    let mut charted = 0;
    for _ in 0..1500 {
        let at = random.below(LOG_1.len());
        let end = (at + random.below(3)).min(LOG_1.len());
        let text = [&LOG_1[..at], pieces[random.below(pieces.len())], &LOG_1[end..]].concat();
        if read(&text).is_ok() {
            let review = review(&text);
            assert_eq!(review.whole.causes.values().sum::<usize>(), review.whole.seen_hits - review.whole.confirmed);
            charted += review.charts(None).len().min(review.charts(Some(0)).len()).min(1);
        }
    }
    assert!(charted > 100, "{charted}");
}

#[test]
fn the_manual_s_example_reads_as_it_says() {
    let example = include_str!("../../../docs/guides/bring-your-game.md")
        .split("```json")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    assert_eq!(review(example).whole.title(), "A time offset of +30 ms");
}
