//! Named baselines, through their commands.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

const FORMAT_1: &str = include_str!("formats/baseline-1.ron");

/// The exit code, stdout and stderr of a command that is run in a project.
fn run(project: &Path, arguments: &[&str]) -> (i32, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_hitlab")).args(arguments).current_dir(project).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn answer(project: &Path, arguments: &[&str]) -> Value {
    let (code, stdout, stderr) = run(project, &[arguments, &["--json"]].concat());
    assert_eq!(code, 0, "{stderr}");
    serde_json::from_str(&stdout).unwrap()
}

fn write(project: &Path, name: &str, text: &str) {
    fs::create_dir_all(project.join(name).parent().unwrap()).unwrap();
    fs::write(project.join(name), text).unwrap();
}

#[test]
fn a_baseline_outlasts_edits_and_a_move_of_the_project_and_differs_from_the_next_by_a_line() {
    let root = tempfile::tempdir().unwrap();
    let [first, moved] = ["first", "moved"].map(|name| root.path().join(name));
    write(&first, "guns/a.ron", "Weapon(name: \"A\", damage: (base: 25))");
    assert_eq!(answer(&first, &["baseline", "make", "Season 3", "guns"])["weapons"], 1);
    fs::rename(&first, &moved).unwrap();
    write(&moved, "guns/a.ron", "Weapon(name: \"A\", damage: (base: 20))");
    let patch = answer(&moved, &["baseline", "diff", "season 3"]);
    assert_eq!(patch["changed"][0]["breakpoints"][0]["shots"], json!([4, 5]));
    assert_eq!(run(&moved, &["baseline", "make", "Season 3", "guns"]).0, 1, "it was replaced unasked");
    answer(&moved, &["baseline", "make", "Season 4", "guns"]);
    let listed = answer(&moved, &["baseline", "list"]);
    assert_eq!([&listed["baselines"][1]["name"], &listed["baselines"][1]["folder"]], ["Season 4", "guns"]);
    let [old, new] = [3, 4].map(|n| fs::read_to_string(moved.join(format!("baselines/season-{n}.ron"))).unwrap());
    assert_eq!(old.lines().zip(new.lines()).filter(|(old, new)| old != new).count(), 2, "its name, and the damage");
    assert!(run(&moved, &["baseline", "diff", "Seasn 3"]).2.contains("did you mean `Season 3`?"));
}

#[test]
fn a_baseline_of_format_1_is_read_and_a_damaged_one_fails_the_check_at_its_place() {
    let project = tempfile::tempdir().unwrap();
    let project = project.path();
    write(project, "baselines/s3.ron", FORMAT_1);
    write(project, "guns/ranger.ron", "Weapon(name: \"Ranger\", class: \"AR\", damage: (base: 25))");
    let patch = answer(project, &["weapon", "diff", "Season 3"]);
    assert_eq!((&patch["removed"], &patch["changed"]), (&json!(["Wasp"]), &json!([])));
    assert_eq!(answer(project, &["check", "baselines"])["files"][0]["kind"], "Baseline");
    for (old, new, said) in [
        ("rpm: 900", "rpm: 0", "s3.ron:12:"),
        ("\"wasp\"", "\"ranger\"", "listed twice"),
        ("format: 1", "format: 2", "from a newer Hitlab"),
        ("sights:", "ads:", "did you mean `sights`?"),
    ] {
        write(project, "baselines/s3.ron", &FORMAT_1.replace(old, new));
        for command in [["check", "."], ["baseline", "list"]] {
            let (code, _, stderr) = run(project, &command);
            assert!(code == 1 && stderr.contains(said), "{stderr}");
        }
    }
    write(project, "guns/typo.ron", "Weapon(damge: 1)");
    assert_eq!(run(project, &["baseline", "make", "Next", "guns"]).0, 1);
    assert!(!project.join("baselines/next.ron").exists());
}
