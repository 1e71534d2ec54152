//! No command loses a file. The commands come from the command line's own definition, so a new one cannot skip this.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use hitlab_schema::Asset;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::replay::{Note, file as clip_file};
use tempfile::TempDir;

/// Each writing command, with every argument that takes a path. A word that starts with `new` is an output, and any other
/// path is an input from [`project`]. `*` stands for each benchmark.
const EXAMPLES: &[(&str, &str)] = &[
    ("bench rerun", "run.ron --out new.ron --csv new.csv --plot new.svg --html new.html --shot-log new.jsonl"),
    (
        "bench *",
        "--preset duel.ron --rtt 0 --out new.ron --csv new.csv --plot new.svg --html new.html --shot-log new.jsonl",
    ),
    ("compare", "run.ron run-b.ron --plot new.svg --html new.html"),
    (
        "advise",
        "--population players.ron --preset duel.ron --min-rate 0.5 --tick 20 --shots 20 --html new.html --out new.ron",
    ),
    ("population import", "pings.txt --out new.ron"),
    ("population from-recordings", "pings.txt --out new.ron"),
    ("calibrate", "measured.csv --bench hitreg --shots 2 --preset duel.ron --out new.ron"),
    ("weapon set", "edited.ron damage.base=30"),
    ("weapon table", "gun.ron --csv new.csv"),
    ("weapon import", "sheet.csv --mapping guns/table/mapping.ron --out new-folder"),
    ("weapon export", "guns --like sheet.csv --mapping guns/table/mapping.ron --out new.csv"),
    ("weapon diff", "guns guns --out new.md"),
    ("baseline make", "Launch guns --out new.ron"),
    ("baseline diff", "guns guns --out new.md"),
    ("weapon report", "guns guns --preset duel.ron --character hero.ron --profile profile.ron --out new.html"),
    ("aim tune", "profile.ron --tracking 0 --free pull.hip.outer --out new.ron"),
    ("aim export", "profile.ron --format json --out new.json"),
    ("aim import", "curve.csv --onto profile.ron --out new.ron"),
    ("study new", "gun.ron edited.ron --with profile.ron --character hero.ron --out new.ron"),
    ("study fetch", "1 --hub hub.txt --identity me --out new.ron"),
    ("study collect", "1 --hub hub.txt --identity me --out new-folder"),
    ("study withdraw", "1 --hub hub.txt --identity me --out new-folder"),
    ("character import", "hero.gltf --clips moves.gltf --out new.ron"),
    ("character pose", "hero.ron --obj new.obj"),
    ("character export", "hero.ron --format godot --out new.tscn"),
    ("character fit", "refitted.ron"),
    ("model pose", "wall.obj --obj new.obj"),
    ("map import", "floor.obj --out new.ron"),
    ("map angles", "yard.ron --preset duel.ron --save"),
    ("replay record", "--preset duel.ron --seconds 2 --out new.hlr"),
    ("replay export", "kill.hlr --out new.json"),
    ("shots", "shots.jsonl --plot new.svg --report new-folder"),
    ("listen", "--bind 127.0.0.1:0 --token-file token.txt --weapon gun.ron --profile profile.ron --out new.jsonl"),
    ("serve", "--bind 127.0.0.1:0 --preset duel.ron --invite-file new.txt --playtest new-folder"),
    ("hub", "--bind 127.0.0.1:0 --data hub-data --invite-file new.txt"),
    ("sdk", "godot --out new-folder"),
    ("init", "new-folder"),
    #[cfg(feature = "editor")]
    ("screenshot", "--workspace range --out new.png"),
];

/// Files that the inputs of an example name, or hold.
const NAMED: &[(&str, &[&str])] =
    &[("hero.ron", &["hero.gltf"]), ("duel.ron", &["gun.ron", "pings.txt"]), ("guns", &["guns/rifle.ron"])];

/// The outputs that may be given a newer state of one input, with `--overwrite`: the command, its output and that input.
const IN_PLACE: &[[&str; 3]] = &[
    ["bench rerun", "new.ron", "run.ron"],
    ["advise", "new.ron", "duel.ron"],
    ["weapon export", "new.csv", "sheet.csv"],
    ["aim tune", "new.ron", "profile.ron"],
    ["aim import", "new.ron", "profile.ron"],
];

struct Ran {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

struct Project(TempDir);

fn project() -> Project {
    let project = Project(tempfile::tempdir().unwrap());
    let carbine = Weapon::built_in_text("carbine").unwrap();
    for (name, text) in [
        ("gun.ron", carbine),
        ("edited.ron", carbine),
        ("other-gun.ron", carbine),
        ("diary.txt", "Dear diary,\nthe carbine is too strong.\n"),
        ("pings.txt", &"20\n21\n".repeat(20)),
        ("duel.ron", "Scenario(weapon: \"gun.ron\", victim: (link: (recording: \"pings.txt\")))"),
        ("players.ron", "Population(groups: [(rtt_ms: 40)])"),
        ("profile.ron", "AimProfile(name: \"Mine\") // kept\n"),
        ("wall.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
        ("yard.ron", "Map()"),
        ("floor.obj", "v -4 0 -4\nv -4 0 4\nv 4 0 4\nv 4 0 -4\nf 1 2 3 4\n"),
        ("hero.gltf", &crate::characters::figure::PLAIN.gltf()),
        ("moves.gltf", &crate::characters::figure::PLAIN.gltf()),
        ("hero.ron", crate::characters::HERO),
        ("refitted.ron", crate::characters::HERO),
        ("token.txt", "a-word-that-is-long-enough\n"),
        ("measured.csv", "rtt_ms,rewind_ms\n20,70\n"),
        ("curve.csv", "0,0\n0.5,0.2\n1,1\n"),
        ("sheet.csv", "Name,Damage,RPM\nRifle,30,600\n"),
    ] {
        project.write(name, text);
    }
    project.succeed("bench hitreg --rtt 0 --shots 4 --out run.ron --shot-log shots.jsonl");
    project.succeed("replay record --seconds 2 --out kill.hlr");
    project.succeed("weapon import sheet.csv --out guns");
    fs::copy(project.path("run.ron"), project.path("run-b.ron")).unwrap();
    project
}

impl Project {
    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A server that was let through would run for good, so it is ended once it listens.
    fn run(&self, line: &str) -> Ran {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hitlab"));
        command.args(line.split(' ')).current_dir(&self.0).stdin(Stdio::null());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        if ["serve", "listen", "hub"].iter().any(|server| line.starts_with(server))
            && std::io::Read::read(child.stdout.as_mut().unwrap(), &mut [0]).unwrap() > 0
        {
            child.kill().unwrap();
        }
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    fn succeed(&self, line: &str) -> Ran {
        let ran = self.run(line);
        assert_eq!(ran.code, Some(0), "{line}: {}", ran.stderr);
        ran
    }

    /// The command must fail, name the file, print no result and change no byte in the project.
    #[track_caller]
    fn refuse(&self, line: &str, file: &str) -> Ran {
        let (before, ran) = (files_under(self.0.path()), self.run(line));
        assert!(before == files_under(self.0.path()), "{line} changed a file");
        let name = Path::new(file).file_name().unwrap().to_str().unwrap();
        assert!(matches!(ran.code, Some(1 | 2)) && ran.stderr.contains(name), "{line}: {:?} {}", ran.code, ran.stderr);
        assert_eq!(ran.stdout, "", "{line} was refused only after its work");
        ran
    }
}

fn files_under(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let files = |path: PathBuf| {
        if path.is_dir() { files_under(&path) } else { [(path.clone(), fs::read(path).unwrap())].into() }
    };
    fs::read_dir(folder).unwrap().flat_map(|entry| files(entry.unwrap().path())).collect()
}

/// Each command that takes `--overwrite`, which is the only way for one to reach the disk, with its example.
fn writing_commands() -> Vec<(String, &'static str)> {
    fn visit(command: &clap::Command, name: &str, found: &mut Vec<(String, &'static str)>) {
        for inner in command.get_subcommands() {
            visit(inner, format!("{name} {}", inner.get_name()).trim(), found);
        }
        let is_drawn = cfg!(feature = "editor") || name != "screenshot";
        if !is_drawn || command.get_arguments().all(|argument| argument.get_long() != Some("overwrite")) {
            return;
        }
        let fits = |own: &str| own == name || own.strip_suffix('*').is_some_and(|family| name.starts_with(family));
        let (_, example) =
            EXAMPLES.iter().find(|(own, _)| fits(own)).unwrap_or_else(|| panic!("add `{name}` to EXAMPLES"));
        let paths = command.get_arguments().filter(|it| it.get_value_parser().type_id() == TypeId::of::<PathBuf>());
        // An identity is made only where there is none, whatever the flags say.
        for flag in paths.filter_map(|argument| argument.get_long()).filter(|flag| *flag != "identity") {
            assert!(example.contains(&format!("--{flag} ")), "add --{flag} to the example of `{name}`");
        }
        found.push((name.to_owned(), example));
    }
    let mut found = Vec::new();
    visit(&hitlab::command_line(), "", &mut found);
    assert!(found.len() >= EXAMPLES.len());
    found
}

fn outputs(example: &str) -> impl Iterator<Item = &str> {
    example.split(' ').filter(|word| word.starts_with("new"))
}

fn redirected(name: &str, example: &str, output: &str, to: &str) -> String {
    let words = example.split(' ').map(|word| if word == output { to } else { word });
    format!("{name} {}", words.collect::<Vec<_>>().join(" "))
}

#[test]
fn no_output_of_any_command_replaces_an_input_a_weapon_or_a_strangers_file() {
    let project = project();
    for (name, example) in writing_commands() {
        let named = |word: &str| NAMED.iter().find(|(own, _)| *own == word).map_or(&[][..], |(_, named)| named);
        let inputs = example.split(' ').flat_map(|word| named(word).iter().copied().chain([word]));
        let inputs: Vec<&str> = inputs.filter(|word| project.path(word).is_file()).collect();
        for output in outputs(example) {
            for file in ["other-gun.ron", "diary.txt"] {
                project.refuse(&redirected(&name, example, output, file), file);
            }
            for input in &inputs {
                let line = redirected(&name, example, output, input);
                match IN_PLACE.contains(&[&name, output, input]) {
                    // A run without notes may be measured again in place, unasked.
                    true if name == "bench rerun" => {}
                    true => drop(project.refuse(&line, input)),
                    false => drop(project.refuse(&format!("{line} --overwrite"), input)),
                }
            }
        }
    }
}

#[test]
fn every_example_writes_just_its_outputs_and_can_be_run_again() {
    // Of these the outputs hold work, so a second run needs consent.
    let of_work = [
        "advise",
        "population import",
        "population from-recordings",
        "calibrate",
        "shots",
        "weapon export",
        "weapon diff",
        "baseline make",
        "baseline diff",
        "study new",
        "aim tune",
        "aim import",
        "character import",
        "character export",
        "map import",
    ];
    let project = project();
    let (before, synced) = (files_under(project.0.path()), "guns/table/synced.json");
    for (name, example) in writing_commands() {
        let line = match name.as_str() {
            "bench hitreg" => format!("{name} {example} --shots 4"),
            // It changes its input, and only when told to.
            "character fit" => {
                project.refuse(&format!("{name} {example}"), example);
                continue;
            }
            // They need a hub, and `online::studies` runs them.
            "study fetch" | "study collect" | "study withdraw" => continue,
            // The other benchmarks share that one's files, and these need a signal or a graphics device.
            "serve" | "listen" | "hub" | "screenshot" => continue,
            _ if name.starts_with("bench") && name != "bench rerun" => continue,
            _ => format!("{name} {example}"),
        };
        project.succeed(&line);
        if of_work.contains(&name.as_str()) {
            project.refuse(&line, outputs(example).last().unwrap());
        } else {
            project.succeed(&line);
        }
        for output in outputs(example).map(|output| project.path(output)) {
            fs::remove_file(&output).or_else(|_| fs::remove_dir_all(&output)).unwrap();
        }
        // A folder of weapons remembers each export.
        project.write(synced, &before[&project.path(synced)]);
        assert!(before == files_under(project.0.path()), "{line} wrote a file that its example does not name");
    }
}

#[cfg(unix)]
#[test]
fn an_input_is_known_under_any_name_and_two_outputs_never_share_a_file() {
    let project = project();
    std::os::unix::fs::symlink("gun.ron", project.path("soft.ron")).unwrap();
    std::os::unix::fs::symlink("..", project.path("guns/up")).unwrap();
    fs::hard_link(project.path("gun.ron"), project.path("hard.ron")).unwrap();
    let whole = project.path("gun.ron").display().to_string();
    for alias in ["soft.ron", "hard.ron", "./gun.ron", "guns/../gun.ron", "gone/../gun.ron", "guns/up/gun.ron", &whole]
    {
        for line in [format!("gun --csv {alias}"), format!("{} --csv gun.ron", alias.replace("gone/../", ""))] {
            let ran = project.run(&format!("weapon table {line} --overwrite"));
            assert!(ran.code == Some(2) && ran.stderr.contains("would replace the input"), "{line}: {}", ran.stderr);
        }
    }
    assert_eq!(Some(project.text("gun.ron").as_str()), Weapon::built_in_text("carbine"));
    fs::remove_file(project.path("guns/up")).unwrap();
    project.refuse("weapon table smg --csv gone/../diary.txt", "diary.txt");
    project.refuse("bench rerun run.ron --csv twice --html guns/../twice --overwrite", "twice");
    project.succeed("bench rerun run.ron --csv /dev/null --html /dev/null");
}

#[test]
fn an_earlier_output_is_kept_once_it_holds_work_or_is_of_another_kind() {
    let project = project();
    project.succeed("bench rerun run.ron --csv a.csv --plot a.svg --html a.html --shot-log a.jsonl");
    project.succeed("aim export default --format godot --out a.tres");
    let mut clip = clip_file::read(&fs::read(project.path("kill.hlr")).unwrap()).unwrap();
    clip.notes.push(Note { at: clip.start, text: "Here".to_owned() });
    let [run, csv, svg, log] = ["run.ron", "a.csv", "a.svg", "a.jsonl"].map(|name| project.text(name));
    let engines = log.replace(r#""written_by":"hitlab","#, "");
    let bench = |flag: &str| format!("bench hitreg --rtt 0 --shots 4 {flag}");
    for (line, content) in [
        (bench("--out"), run.replace("notes: \"\"", "notes: \"Before the patch\"").into_bytes()),
        (bench("--out"), format!("// Before the patch\n{run}").into_bytes()),
        (bench("--csv"), csv.replace("link,", "link,owner,").replace("\nClean,", "\nClean,me,").into_bytes()),
        (bench("--csv"), format!("{csv}Ask about this row\n").into_bytes()),
        (bench("--csv"), svg.clone().into_bytes()),
        (bench("--plot"), format!("<?xml version=\"1.0\"?>\n{svg}").into_bytes()),
        (bench("--html"), b"<!doctype html>\n<title>Mine</title>\n".to_vec()),
        (bench("--shot-log"), engines.clone().into_bytes()),
        (bench("--shot-log"), format!("{log}{engines}").into_bytes()),
        ("replay record --seconds 2 --out".to_owned(), clip_file::write(&clip)),
        (
            "aim export default --format godot --out".to_owned(),
            project.text("a.tres").replace("format=3", "format=3 uid=\"uid://c\"").into_bytes(),
        ),
    ] {
        project.write("work", &content);
        assert_eq!(project.refuse(&format!("{line} work"), "work").code, Some(1));
        project.succeed(&format!("{line} work --overwrite"));
        assert_ne!(fs::read(project.path("work")).unwrap(), content);
    }
}

#[test]
fn an_empty_file_and_an_export_with_other_settings_are_replaced_unasked() {
    let project = project();
    for format in ["unreal-csv", "godot", "unity", "json"] {
        project.write("curves", "");
        project.succeed(&format!("aim export default --format {format} --out curves"));
        project.succeed(&format!("aim export profile.ron --format {format} --curve by_distance --out curves"));
    }
    project.succeed("bench hitreg --shots 4 --set weapon.damage.base=20,30 --csv rows.csv");
    project.write("rows.csv", project.text("rows.csv").replace('\n', "\r\n"));
    project.succeed("bench rerun run.ron --csv rows.csv --out run.ron");
}

#[cfg(unix)]
#[test]
fn work_that_appears_during_a_long_run_is_kept() {
    let project = project();
    let mut bench = Command::new(env!("CARGO_BIN_EXE_hitlab"));
    bench.args("bench hitreg --rtt 0 --shots 100 --shot-log /dev/stdout --csv late.csv".split(' '));
    let mut bench = bench.current_dir(&project.0).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // The run has begun, and cannot end before the pipe is read.
    std::io::Read::read_exact(bench.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    project.write("late.csv", "Mine");
    assert_eq!(bench.wait_with_output().unwrap().status.code(), Some(1));
    assert_eq!(project.text("late.csv"), "Mine");
}

#[test]
fn a_save_clears_the_hidden_files_of_killed_saves_but_not_of_running_ones() {
    let project = Project(tempfile::tempdir().unwrap());
    let hidden = |name: &str, age_s: u64| {
        let file = fs::File::create(project.path(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(age_s)).unwrap();
        file
    };
    let files =
        [(".hitlab-killed.tmp", 3600), (".hitlab-slow.tmp", 3600), (".hitlab-fresh.tmp", 0), (".other.tmp", 3600)];
    let opened = files.map(|(name, age_s)| hidden(name, age_s));
    opened[1].lock().unwrap();
    project.succeed("weapon table --csv table.csv");
    assert_eq!(files.map(|(name, _)| project.path(name).exists()), [false, true, true, true]);
}

#[test]
fn a_typed_name_means_the_projects_file_and_a_name_in_a_file_keeps_its_meaning() {
    let project = Project(tempfile::tempdir().unwrap());
    project.succeed("init .");
    let answer = |line: &str| {
        let ran = project.succeed(&format!("{line} --json"));
        (serde_json::from_str::<serde_json::Value>(&ran.stdout).unwrap(), ran.stderr.replace('\\', "/"))
    };
    project.write("weapons/smg.ron", "Weapon(name: \"Mine\", damage: (base: 77))");
    let (ttk, said) = answer("weapon ttk smg");
    assert!(ttk["damage"] == 77.0 && said.contains("weapons/smg.ron"), "{ttk} {said}");
    assert_eq!(answer("weapon ttk carbine").1, "");

    let holds_mine = |flags: &str| {
        project.succeed(&format!("bench hitreg --shots 1 --rtt 0 --out run.ron {flags}"));
        project.text("run.ron").contains("Mine")
    };
    project.write("bare.ron", "Scenario(weapon: \"smg\")");
    project.write("presets/scenarios/tdm.ron", "Scenario(weapon: \"../../weapons/smg.ron\")");
    assert_eq!(["--weapon smg", "--preset tdm", "--preset bare.ron"].map(holds_mine), [true, true, false]);
}

#[test]
fn names_cannot_command_the_terminal() {
    let project = Project(tempfile::tempdir().unwrap());
    let name = "A\u{1b}]0;x\u{7}\u{9b}2J\u{202e}\r\nB";
    project.write("a/gun.ron", format!("Weapon(name: {name:?}, damage: (base: 0))"));
    project.write("b/gun.ron", format!("Weapon(name: {name:?})"));
    for line in ["weapon table a", "weapon ttk a/gun.ron", "weapon diff a b", "weapon table a --json"] {
        let Ran { stdout, stderr, .. } = project.succeed(line);
        let shown = stdout + &stderr;
        assert!(
            shown.contains("2J") && !shown.contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}', '\r']),
            "{line}: {shown:?}"
        );
    }
    assert_eq!(project.succeed("weapon table a").stdout.lines().count(), 2);
    let json: serde_json::Value = serde_json::from_str(&project.succeed("weapon table a --json").stdout).unwrap();
    assert_eq!(json["rows"][0]["name"], name);
}
