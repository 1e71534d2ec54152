//! `hitlab bench` and `hitlab compare`, on the real server and clients.

use std::fs;

use hitlab_lab::harness::Run;
use hitlab_rewind::geometry::{Ray, Shape};
use serde_json::Value;
use tempfile::TempDir;

use crate::program::{Ran, hitlab, hitlab_json};

const FORMAT_1: &str = include_str!("formats/1.ron");

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    /// Runs a command line in which `@name` is a file of this folder.
    fn run(&self, line: &str) -> Ran {
        let words: Vec<String> = line
            .split(' ')
            .map(|word| word.strip_prefix('@').map_or(word.to_owned(), |name| self.path(name)))
            .collect();
        hitlab(&words.iter().map(String::as_str).collect::<Vec<_>>())
    }

    fn succeed(&self, line: &str) -> Ran {
        let ran = self.run(line);
        assert_eq!(ran.code, Some(0), "{line}: {}", ran.stderr);
        ran
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }
}

#[test]
fn another_seed_is_no_regression_and_half_the_cap_is() {
    let folder = Folder::new();
    for (flags, name) in [("--seed 1", "a"), ("--seed 2", "b"), ("--seed 1 --max-rewind 100", "c")] {
        folder.succeed(&format!("bench hitreg --rtt 50,150 --shots 100 {flags} --out @{name}.ron"));
    }
    folder.succeed("compare @a.ron @b.ron --fail-on-regression");
    let gate = folder.run("compare @a.ron @c.ron --fail-on-regression --json");
    let found: Value = serde_json::from_str(&gate.stdout).unwrap();
    assert_eq!((gate.code, &found["regression"]), (Some(1), &Value::Bool(true)));
    assert_eq!(
        found["comparisons"][0]["settings"],
        serde_json::json!([{"key": "max_rewind_ms", "a": "200", "b": "100"}])
    );
    assert!(folder.succeed("compare @a.ron @c.ron").stdout.contains("worse"));
    folder.succeed("compare @c.ron @a.ron --fail-on-regression");
}

#[test]
fn files_are_matched_by_their_contents_and_the_gate_gives_its_reason() {
    let folder = Folder::new();
    let write = |name: &str, text: &str| fs::write(folder.path(name), text).unwrap();
    let measure = |flags: &str, out: &str| folder.succeed(&format!("bench hitreg {flags} --shots 4 --out @{out}"));
    ["x.csv", "copy.csv"].into_iter().for_each(|name| write(name, "time_s,rtt_ms\n0,40\n1,50\n"));
    measure("--trace none --trace @x.csv", "a.ron");
    measure("--trace none --trace @copy.csv", "b.ron");
    folder.succeed("compare @a.ron @b.ron --fail-on-regression");
    write("x.csv", "time_s,rtt_ms\n0,20\n1,20\n");
    measure("--trace none --trace @x.csv", "c.ron");
    let gate = folder.run("compare @a.ron @c.ron --fail-on-regression");
    assert!(gate.code == Some(1) && gate.stderr.contains("B lacks rows that A has: x.csv"), "{}", gate.stderr);

    for (damage, out) in [(20, "d.ron"), (25, "e.ron")] {
        write("gun.ron", &format!("Weapon(damage: (base: {damage}))"));
        measure(&format!("--weapon smg,{}", folder.path("gun.ron")), out);
    }
    assert!(folder.succeed("compare @d.ron @e.ron --fail-on-regression").stdout.contains("weapon.damage.base"));
}

#[test]
#[ignore = "reads recordings in ../shared"]
fn a_result_on_a_recording_stands_for_all_of_it() {
    let figure = |file: &str, shots: &str, key: &str| {
        let json = hitlab_json(&["bench", "hitreg", "--trace", &format!("../shared/{file}"), "--shots", shots]);
        json["rows"][0][key].as_f64().unwrap()
    };
    for key in ["rate", "outage"] {
        assert!((0.4..0.6).contains(&figure("cases/pings/half-dead.csv", "300", key)), "{key}");
    }
    let [few, many] = ["300", "3000"].map(|shots| figure("traces/5g-driving.txt", shots, "rate"));
    assert!((few - many).abs() < 0.05, "{few} and {many}");
    assert!((0.93..0.96).contains(&figure("traces/linux-long.txt", "300", "rate")));
}

#[test]
fn a_caption_owns_up_to_engine_flaws_and_a_dishonest_client() {
    let folder = Folder::new();
    let scenario = "Scenario(name: \"Ours\", netcode: (flaws: (naive_clock: true)), shooter: (cheat: DoubleRate))";
    fs::write(folder.path("ours.ron"), scenario).unwrap();
    let printed = folder.succeed("bench hitreg --preset @ours.ron --rtt 0 --shots 10").stdout;
    assert!(printed.contains("“Ours”, with engine flaws, with a dishonest client"), "{printed}");
}

#[test]
fn one_thread_and_two_write_the_same_bytes() {
    let folder = Folder::new();
    let on = |threads: u32| {
        let flags = "--jitter 15 --loss 3 --rewind ping,exact --shots 30 --out @run.ron --shot-log @shots.jsonl --plot @plot.svg";
        let ran = folder.succeed(&format!("bench hitreg {flags} --json --threads {threads}"));
        [ran.stdout, folder.read("run.ron"), folder.read("shots.jsonl"), folder.read("plot.svg")]
    };
    assert_eq!(on(1), on(2));
}

#[test]
fn a_run_is_measured_again_to_the_same_numbers_without_its_files() {
    let folder = Folder::new();
    fs::write(folder.path("ping,1.csv"), "sent_ms;rtt_ms\n0;40,5\n500;300\n1000;20\n1500;90\n").unwrap();
    fs::write(folder.path("gun.ron"), "Weapon(fire: Auto(rpm: 500))").unwrap();
    let first = folder.succeed("bench hitreg --trace @ping,1.csv --weapon @gun.ron --shots 20 --json --out @run.ron");
    ["ping,1.csv", "gun.ron"].into_iter().for_each(|name| fs::remove_file(folder.path(name)).unwrap());
    let again = folder.succeed("bench rerun @run.ron --json");
    assert_eq!(first.stdout, again.stdout);
    assert!(again.stderr.contains("Every number is the same"), "{}", again.stderr);
}

#[test]
fn a_row_holds_every_axis_and_the_others_stay_at_the_presets_value() {
    let json = hitlab_json(&[
        "bench",
        "hitreg",
        "--preset",
        "tactical-128",
        "--set",
        "link.up.loss_percent=0,2",
        "--shots",
        "2",
    ]);
    let (row, rows) = (&json["rows"][1], json["rows"].as_array().unwrap());
    assert_eq!((&json["bench"], &json["seed"], rows.len()), (&"hitreg".into(), &1.into(), 2));
    let expected = serde_json::json!({"tick_hz": 128, "link.up.loss_percent": 2, "rewind": "exact", "trace": null, "aim": "center", "shots": 2});
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(row.get(key), Some(value), "{key}");
    }
}

#[test]
fn the_shot_log_can_be_judged_again_from_its_own_shapes() {
    let folder = Folder::new();
    folder.succeed("bench hitreg --rtt 40,300 --shots 20 --shot-log @shots.jsonl");
    let lines: Vec<Value> =
        folder.read("shots.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines.iter().map(|line| line["row"].as_u64().unwrap()).collect::<Vec<_>>(), [[0; 20], [1; 20]].concat());
    for line in &lines {
        let [origin, direction] = ["origin", "direction"].map(|key| serde_json::from_value(line[key].clone()).unwrap());
        let ray = Ray::new(origin, direction, 1000.0).unwrap();
        for (shapes, zone) in [("drawn", "seen"), ("tested", "verdict")] {
            let hits = line[shapes].as_array().unwrap().iter().filter_map(|entry| {
                let mut shape = entry.as_object().unwrap().clone();
                let zone = shape.remove("zone").unwrap();
                Some((serde_json::from_value::<Shape>(shape.into()).unwrap().cast_ray(&ray)?.distance, zone))
            });
            assert_eq!(hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, zone)| zone).unwrap_or_default(), line[zone]);
        }
    }
    assert!(lines.iter().any(|line| line["cause"] == "rewind_capped"));
}

#[test]
fn bad_usage_exits_with_2_and_a_bad_file_with_1() {
    let folder = Folder::new();
    fs::write(folder.path("gun.ron"), "Weapon()").unwrap();
    let cases = [
        ("bench hitrag", 2, "hitreg"),
        ("bench hitreg --rtt fast", 2, "`fast` is not a number"),
        ("bench hitreg --set tick_hz", 2, "PATH=A,B"),
        ("bench hitreg --shots 99999999999", 2, "99,999,999,999 shots"),
        ("bench hitreg --csv @twice --out @twice", 2, "two outputs"),
        ("bench hitreg --trace @missing.txt", 1, "missing.txt"),
        ("bench hitreg --out @gun.ron", 1, "add --overwrite"),
        ("compare @gun.ron @gun.ron", 1, "gun.ron:1:1"),
    ];
    for (line, code, words) in cases {
        let ran = folder.run(line);
        assert!(
            ran.code == Some(code) && ran.stdout.is_empty() && ran.stderr.contains(words),
            "{line}: {}",
            ran.stderr
        );
    }
}

#[test]
fn a_format_1_run_opens_whole() {
    let run = Run::from_text(FORMAT_1).unwrap();
    assert_eq!((run.name.as_str(), run.about().name, run.rows.len()), ("Format 1", "hitreg", 2));
    let saved_again = Run::from_text(&run.to_text()).unwrap();
    assert_eq!((saved_again.sweep.plan(), &saved_again.rows), (run.sweep.plan(), &run.rows));
    assert!(run.sweep.cell(1).unwrap().setup.recordings[0].is_some());
    assert_eq!(run.rows[1].estimate(run.about().metric("shots").unwrap()).unwrap().value, 20.0);
}

#[test]
fn a_damaged_run_is_refused_with_the_place() {
    let cases = [
        ("trials: \"2 2", "trials: \"2 x", "item 2 is not a number"),
        ("at: [\"none\"", "at: [\"other\"", "the plan's axes put"),
        ("bench: \"hitreg\"", "bench: \"hitrag\"", "did you mean `hitreg`?"),
    ];
    for (from, to, cause) in cases {
        let error = Run::from_text(&FORMAT_1.replacen(from, to, 1)).err().unwrap();
        assert!(error.faults[0].line > 1 && error.faults[0].cause.contains(cause), "{error}");
    }
}
