//! The architecture's rules, held against the source.

mod imports;
mod one_way;

use std::path::{Path, PathBuf};

/// The modules of `hitlab-sim`. Each imports only from those before it.
const LAYERS: [&str; 13] = [
    "time", "quantile", "model", "assets", "game", "judge", "replay", "net", "server", "client", "bots", "node", "sim",
];

fn sources(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.extension().is_none_or(|ending| ending == "rs"))
            .flat_map(|path| sources(&path))
            .collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

/// Every line of code in a module, with its file.
fn code(module: &str) -> Vec<(PathBuf, String)> {
    let files = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join(module));
    let lines = |file: PathBuf| {
        let text = std::fs::read_to_string(&file).unwrap_or_default();
        let lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        lines.map(|line| (file.clone(), line.to_owned())).collect::<Vec<_>>()
    };
    let code: Vec<_> = files.into_iter().flat_map(lines).collect();
    assert!(!code.is_empty(), "there is no module {module}");
    code
}

fn imports(line: &str, module: &str) -> bool {
    line.split("crate::").skip(1).any(|path| {
        let names = path.strip_prefix('{').map_or(vec![path], |list| list.split(", ").collect());
        names
            .iter()
            .any(|name| name.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next() == Some(module))
    })
}

#[test]
fn modules_import_only_from_those_above_and_clients_never_see_the_server() {
    assert!(imports("use crate::{client, server};", "server") && !imports("use crate::assets::aim_profile;", "aim"));
    for (index, module) in LAYERS.iter().enumerate() {
        let hidden = ["client", "bots"].contains(module).then_some(&"server");
        for (file, line) in code(&format!("crates/sim/src/{module}")) {
            let wrong = LAYERS[index + 1..].iter().chain(hidden).find(|other| imports(&line, other));
            assert_eq!(wrong, None, "{}: {line}", file.display());
        }
    }
}

#[test]
fn no_library_crate_touches_the_disk_the_network_or_the_wall_clock() {
    for name in ["rewind", "schema", "aim", "sim", "import", "lab", "online", "render", "c"] {
        // The shell around the online crate's state machines is where its sockets and its clock are.
        let is_shell = |file: &Path| file.iter().any(|part| part == "station");
        for (file, line) in code(&format!("crates/{name}/src")).into_iter().filter(|(file, _)| !is_shell(file)) {
            let found = ["std::fs", "std::net", "std::env", "Instant::now", "SystemTime", "println!"]
                .iter()
                .find(|word| line.contains(**word));
            assert_eq!(found, None, "{}: {line}", file.display());
        }
    }
}

/// The standard library's are the system's, whose last digit differs between Windows, macOS and Linux.
#[test]
fn results_are_worked_out_with_libm() {
    let of_the_system = [".sin()", ".cos()", ".tan()", ".sin_cos()", ".asin()", ".acos()", ".atan()", ".atan2("];
    let of_the_system =
        [of_the_system, [".exp()", ".ln()", ".log2()", ".log10()", ".powf(", ".hypot(", ".cbrt()", ".tanh()"]].concat();
    assert!(!strays("crates/render/src", &of_the_system, &[]).is_empty());
    for name in ["rewind", "aim", "sim", "import", "lab", "c"] {
        assert_eq!(strays(&format!("crates/{name}/src"), &of_the_system, &[]), [""; 0]);
    }
}

/// The app's lines that hold one of `words`, outside its tests and the `homes` where those words belong.
fn strays(folder: &str, words: &[&str], homes: &[&str]) -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (mut found, mut tests_of) = (Vec::new(), None);
    for (file, line) in code(folder) {
        // A module of tests runs to the end of its file.
        if line == "mod tests {" {
            tests_of = Some(file.clone());
        }
        let is_test = file
            .strip_prefix(root)
            .unwrap()
            .iter()
            .any(|part| ["tests", "tests.rs", "in_process.rs"].iter().any(|test| part == *test));
        let is_exempt =
            is_test || tests_of.as_ref() == Some(&file) || homes.iter().any(|home| file.starts_with(root.join(home)));
        if !is_exempt && words.iter().any(|word| line.contains(word)) {
            found.push(format!("{}: {line}", file.display()));
        }
    }
    found
}

#[test]
fn only_the_door_writes_files() {
    let writes = [
        "fs::write",
        "fs::copy",
        "fs::rename",
        "fs::remove",
        "fs::create",
        "fs::hard_link",
        "fs::set_permissions",
        "File::create",
        "File::options",
        "OpenOptions",
        "tempfile",
    ];
    assert!(!strays("src", &writes, &[]).is_empty());
    assert_eq!(strays("src", &writes, &["src/platform/disk/saving.rs", "src/platform/disk/upkeep.rs"]), [""; 0]);
}

/// Otherwise `robustness::door` would not find the command, or the door would not know its inputs.
#[test]
fn a_command_writes_only_by_way_of_its_overwrite_flag_and_reads_only_by_way_of_the_door() {
    let unasked = ["DiskDoor::of_", "save_own", "disk::export"];
    assert_eq!(strays("src", &unasked, &["src/cli/overwrite.rs", "src/editor", "src/platform/disk"]), [""; 0]);
    assert_eq!(
        strays("src", &["File::open", "fs::read(", "fs::read_to_string"], &["src/platform/disk", "src/platform/sound"]),
        [""; 0]
    );
}

/// `load_typed` and `disk::load` let the project's file win over a built-in.
#[test]
fn no_command_looks_up_a_typed_name_as_if_it_stood_in_a_file() {
    let as_in_a_file = ["load_linked(", "load_linked::", "locate::", "load_beside(Path::new"];
    assert_eq!(strays("src/cli", &as_in_a_file, &[]), [""; 0]);
}

/// That is where names lose their terminal escapes.
#[test]
fn only_one_module_prints() {
    let prints = ["print!", "println!", "stdout()", "stderr()"];
    assert_eq!(strays("src", &prints, &["src/cli/output.rs", "src/cli/overwrite.rs"]), [""; 0]);
}

#[test]
fn one_name_means_one_type() {
    let mut homes = std::collections::BTreeMap::<String, Vec<PathBuf>>::new();
    let crates = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("crates")).unwrap();
    let folders = crates.map(|entry| format!("crates/{}/src", entry.unwrap().file_name().display()));
    for (file, line) in folders.chain(["src".to_owned()]).flat_map(|folder| code(&folder)) {
        let is_test = file.iter().any(|part| part == "tests" || part == "tests.rs");
        // A type that is private to one function is no part of the vocabulary.
        let is_local = line.starts_with(' ') && !line.trim_start().starts_with("pub");
        let mut words = line.split_whitespace().skip_while(|word| word.starts_with("pub"));
        if let (Some("struct" | "enum" | "trait" | "type"), Some(name)) = (words.next(), words.next())
            && !is_test
            && !is_local
            && !name.starts_with('$')
        {
            homes.entry(name.chars().take_while(char::is_ascii_alphanumeric).collect()).or_default().push(file);
        }
    }
    assert!(homes.len() > 500);
    homes.retain(|_, files| files.len() > 1);
    assert_eq!(homes, [].into());
}

#[test]
fn only_the_shell_and_the_root_of_a_workspace_hold_the_whole_session() {
    let roots = [
        "aim",
        "bench",
        "character",
        "level",
        "loadouts",
        "range",
        "replay/workspace",
        "shots",
        "start",
        "weapons",
        "workspace",
    ];
    let roots = roots.map(|root| format!("src/editor/{root}/mod.rs"));
    let homes: Vec<&str> =
        roots.iter().map(String::as_str).chain(["src/editor/session.rs", "src/editor/shell"]).collect();
    assert!(!strays("src/editor", &["Session"], &[]).is_empty());
    assert_eq!(strays("src/editor", &["Session"], &homes), [""; 0]);
}

/// An error is returned, shown or logged with `or_log`.
#[test]
fn the_app_throws_no_result_away() {
    assert_eq!(strays("src", &["let _ ="], &[]), [""; 0]);
}

/// `test = false` spares building an empty test program, and would skip these without a word.
#[test]
fn a_crate_that_builds_no_unit_tests_has_none() {
    for entry in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("crates")).unwrap() {
        let folder = entry.unwrap().path();
        let builds_none = std::fs::read_to_string(folder.join("Cargo.toml")).unwrap().contains("\ntest = false");
        let has_some = code(folder.join("src").to_str().unwrap()).iter().any(|(_, line)| line.contains("#[test]"));
        assert!(!(builds_none && has_some), "{}", folder.display());
    }
}
