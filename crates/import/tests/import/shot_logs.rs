//! Shot logs as other engines' serializers write them, and the joining of halves.

use hitlab_import::shot_log::{ShotLog, StatedHit, Unmatched};
use hitlab_sim::assets::zone::Zone;
use serde_json::{Value, json};

fn read(shot: &Value) -> ShotLog {
    ShotLog::read(&[("log", &shot.to_string())]).unwrap()
}

fn shot() -> Value {
    let shapes = json!([{"zone": "head", "sphere": {"center": [0, 1.5, -9], "radius": 0.1}}]);
    json!({"origin": [0, 1.5, 0], "direction": [0, 0, -1], "drawn": shapes, "tested": shapes})
}

fn changed(change: impl Fn(&mut Value)) -> Value {
    let mut shot = shot();
    change(&mut shot);
    shot
}

#[test]
fn printed_vectors_and_unset_fields_read_as_the_plain_shot() {
    let zero = json!({"x": 0, "y": 0, "z": 0});
    let printed = ["(0, 1.5, 0)", "Vector3( 0, 1.5, 0 )", "X=0.000 Y=1.500 Z=0.000", "(X=0,Y=1.5,Z=0)", "<0, 1.5, 0>"];
    let unset = [
        changed(|shot| shot["range"] = json!(0)),
        changed(|shot| shot["server_ms"] = json!(0)),
        changed(|shot| shot["written_by"] = json!("hitlab")),
        changed(|shot| (shot["pellets"], shot["direction"]) = (json!([[0, 0, -1]]), Value::Null)),
        changed(|shot| shot["drawn"][0]["box"] = json!({"center": zero, "half": zero, "rotation": [0, 0, 0, 0]})),
        changed(|shot| shot["tested"][0]["capsule"] = json!({"a": zero, "b": zero, "radius": 0})),
    ];
    for variant in printed.map(|text| changed(|shot| shot["origin"] = json!(text))).into_iter().chain(unset) {
        assert_eq!(read(&variant).shots, read(&shot()).shots, "{variant}");
    }
    for text in ["(0,0, 1,5, 0,0)", "P=0 Y=90 R=0"] {
        assert!(
            ShotLog::read(&[("log", &changed(|shot| shot["origin"] = json!(text)).to_string())]).is_err(),
            "{text}"
        );
    }
}

#[test]
fn a_bone_s_name_gives_its_zone_by_whole_words() {
    let long = format!("{}Head/Hitbox", "Armature/Hips/Spine/".repeat(4));
    let zones: [(Zone, &[&str]); 5] = [
        (Zone::Head, &["mixamorig:HeadTop_End", "Body_Head", "HITGROUP_HEAD", "CC_Base_JawRoot", &long]),
        (Zone::Chest, &["Armature_Chest", "ChestArmor", "J_Bip_C_UpperChest", "spine_middle", "Surface_Torso"]),
        (Zone::Stomach, &["Armature|Hips", "Legacy_Pelvis", "lower_abdomen"]),
        (
            Zone::Arms,
            &["lowerarm_twist_01_r", "DEF-upper_arm.L", "LeftHandIndex1", "index_02_l", "RIGHTARM", "LShoulder"],
        ),
        (Zone::Legs, &["Bip01 L Toe0", "ball_r", "leftupleg", "shin.R", "Armature/Hips/LeftUpLeg"]),
    ];
    for (zone, name) in zones.iter().flat_map(|(zone, names)| names.iter().map(move |name| (*zone, name))) {
        let log = read(&changed(|shot| shot["drawn"][0]["zone"] = json!(name)));
        assert!(log.shots[0].drawn[0].zone == zone && !log.notes.concat().contains("The zone"), "{name}: {log:?}");
    }
    for name in ["Armature", "handle", "shipment"] {
        assert!(
            read(&changed(|shot| shot["drawn"][0]["zone"] = json!(name))).notes.concat().contains("counts as chest")
        );
    }
}

#[test]
fn a_stated_hit_is_given_no_zone_that_it_does_not_name() {
    let stated = |value: Value| read(&changed(|shot| shot["seen"] = value.clone())).shots[0].seen;
    let expected = [Some(StatedHit::In(Zone::Legs)), Some(StatedHit::Somewhere), Some(StatedHit::Somewhere), None];
    assert_eq!([json!("calf_l"), json!(true), json!("body"), json!(2)].map(stated), expected);
    let unnamed = changed(|shot| (shot["seen"], shot["drawn"][0]["zone"]) = (json!("head"), json!("box_3")));
    assert_eq!(read(&unnamed).shots[0].seen, Some(StatedHit::Somewhere));
}

#[test]
fn halves_join_by_id_in_any_order_and_a_repeated_id_never_does() {
    // The origin and the target lie on either side of a line of the grid that positions are kept relative to.
    let shapes = |z: f64| json!([{"zone": "head", "sphere": {"center": [0, 150, z], "radius": 10}}]);
    let client = |id| json!({"id": id, "origin": [0, 150, 51000], "direction": [0, 0, 1], "view_ms": 5, "drawn": shapes(52000.0)});
    let server = |id| json!({"id": id, "server_ms": 80, "tested": shapes(52025.0)});
    let log =
        |header: &str, halves: Vec<Value>| halves.iter().fold(header.to_owned(), |log, half| format!("{log}\n{half}"));
    let clients = log(r#"{"units": "cm"}"#, ["a", "twice", "twice", "lost", "echo"].map(client).into());
    let servers = log("", ["stray", "echo", "twice", "a", "echo"].map(server).into());
    let mut whole = client("a");
    (whole["server_ms"], whole["tested"]) = (json!(80), shapes(52025.0));
    let whole = ShotLog::read(&[("whole", &log(r#"{"units": "cm"}"#, vec![whole]))]).unwrap().shots.remove(0);
    for files in [[("c", &*clients), ("s", &*servers)], [("s", &*servers), ("c", &*clients)]] {
        let joined = ShotLog::read(&files).unwrap();
        assert_eq!(joined.unmatched, Unmatched { client: 4, server: 4, repeated_ids: 2 });
        let [shot] = &joined.shots[..] else { panic!("{joined:?}") };
        assert_eq!(
            (&shot.tested, shot.age_ms(), joined.place(shot).as_str()),
            (&whole.tested, Some(75.0), "line 2 of c")
        );
    }
}

#[test]
fn a_log_that_is_read_a_line_at_a_time_gives_the_same_shots_and_a_live_one_keeps_its_newest() {
    use hitlab_import::shot_log::{LogLineReader, LogText, RecentShots};
    let head = r#"[{"zone": "head", "sphere": {"center": [0, 0, 900], "radius": 10}}]"#;
    let halves = |id: u32| {
        format!(
            "{{\"id\": {id}, \"origin\": [0, 0, 0], \"direction\": [0, 0, 1], \"drawn\": {head}}}\n{{\"id\": {id}, \"tested\": {head}}}\n"
        )
    };
    let text = format!("{{\"units\": \"cm\"}}\n{}", (0..9).map(halves).collect::<String>());
    let cut = format!("{text}{{\"id\": 9, \"ori");
    let whole = ShotLog::read(&[("log", &cut)]).unwrap();
    assert_eq!(ShotLog::read_texts(vec![("log".to_owned(), LogText::Lines(Box::new(cut.as_bytes())))]).unwrap(), whole);

    let (mut reader, mut recent) = (LogLineReader::default(), RecentShots::new("log".to_owned(), 4));
    for (line, number) in text.lines().zip(1..) {
        reader
            .read(&serde_json::from_str(line).unwrap())
            .unwrap()
            .into_iter()
            .for_each(|entry| recent.add(entry, number));
    }
    let newest = recent.into_log();
    assert_eq!((&newest.shots[..], newest.unmatched.total()), (&whole.shots[5..], 0));
}
