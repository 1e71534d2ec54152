//! The real program on a machine that fails it. The shell's limit on file size stands in for a full disk and for a kill.

use std::fs;
use std::io::Read;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, Output, Stdio};

use hitlab_lab::harness::Run;
use hitlab_schema::Asset;
use hitlab_sim::assets::weapon::Weapon;
use tempfile::TempDir;

const HITLAB: &str = env!("CARGO_BIN_EXE_hitlab");
/// Each writes more than a kilobyte to `old.ron`.
const SAVES: [&str; 5] = [
    "weapon set old.ron damage.base=31",
    "replay record --out old.ron",
    "aim export default --format json --out old.ron",
    "bench hitreg --rtt 0 --shots 4 --html old.ron",
    "bench hitreg --rtt 0 --shots 4 --shot-log old.ron",
];

fn old_text() -> &'static str {
    Weapon::built_in_text("carbine").unwrap()
}

fn with_old_file() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old.ron"), old_text()).unwrap();
    folder
}

/// Runs hitlab in `folder`, after the shell commands in `setting`.
fn run_after(setting: &str, arguments: &str, folder: &Path) -> Output {
    let script = format!("{setting}; exec \"$0\" {arguments} --overwrite");
    Command::new("sh").args(["-c", &script, HITLAB]).current_dir(folder).output().unwrap()
}

#[track_caller]
fn assert_refused_and_whole(ran: &Output, folder: &Path, cause: &str) {
    let message = String::from_utf8_lossy(&ran.stderr);
    assert!(ran.status.code() == Some(1) && message.contains(&format!("old.ron: cannot save: {cause}")), "{message}");
    assert_eq!(fs::read_to_string(folder.join("old.ron")).unwrap(), old_text());
    assert_eq!(fs::read_dir(folder).unwrap().count(), 1, "a temporary file was left");
}

#[test]
fn a_disk_that_fills_during_a_save_leaves_the_old_file_whole() {
    for arguments in SAVES {
        let folder = with_old_file();
        let ran = run_after("trap '' XFSZ; ulimit -f 1", arguments, folder.path());
        assert_refused_and_whole(&ran, folder.path(), "file too large");
    }
}

#[test]
fn a_kill_during_a_save_leaves_the_old_file_whole() {
    for arguments in SAVES {
        let folder = with_old_file();
        let ran = run_after("ulimit -c 0; ulimit -f 1", arguments, folder.path());
        assert!(ran.status.signal().is_some(), "{arguments} was not killed as it wrote");
        assert_eq!(fs::read_to_string(folder.path().join("old.ron")).unwrap(), old_text());
    }
}

#[test]
fn a_read_only_folder_leaves_the_old_file_whole() {
    const NOBODY: u32 = 65534;
    let (folder, elsewhere) = (with_old_file(), tempfile::tempdir().unwrap());
    let set_mode = |folder: &TempDir, mode| fs::set_permissions(folder, fs::Permissions::from_mode(mode)).unwrap();
    let mut command = Command::new(HITLAB);
    // No folder is read-only to root, and no other user may be able to reach root's build.
    if folder.path().metadata().unwrap().uid() == 0 {
        set_mode(&elsewhere, 0o755);
        assert!(Command::new("cp").arg(HITLAB).arg(elsewhere.path()).status().unwrap().success());
        command = Command::new(elsewhere.path().join("hitlab"));
        command.uid(NOBODY);
    }
    set_mode(&folder, 0o555);
    let ran = command.args(SAVES[0].split(' ')).current_dir(&folder).output().unwrap();
    set_mode(&folder, 0o755);
    assert_refused_and_whole(&ran, folder.path(), "permission denied");
}

#[test]
fn a_closed_pipe_ends_a_command_quietly_and_costs_no_file() {
    let folder = with_old_file();
    for arguments in [
        "--help",
        "check old.ron",
        "weapon fire carbine --seconds 5 --fps 60 --json",
        "aim turn default --stick=1,0 --seconds 1 --fps 60",
        "init project",
        "bench hitreg --rtt 0 --shots 4 --out run.ron",
        "compare run.ron run.ron",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Command::new(HITLAB).args(arguments.split(' ')).current_dir(&folder).stdout(writer).output().unwrap();
        let message = String::from_utf8_lossy(&ran.stderr).to_lowercase();
        assert!(ran.status.success() && !message.contains("pipe"), "{arguments}: {message}");
    }
}

#[test]
fn ctrl_c_in_a_benchmark_keeps_the_finished_rows_and_replaces_no_file() {
    let folder = with_old_file();
    let trips: Vec<String> = (0..2000).map(|trip| (trip as f32 / 10.0).to_string()).collect();
    let mut bench = Command::new(HITLAB)
        .args(["bench", "hitreg", "--shots", "4", "--threads", "1", "--rtt", &trips.join(",")])
        .args(["--shot-log", "/dev/stdout", "--out", "run.ron", "--csv", "old.ron", "--overwrite"])
        .current_dir(&folder)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // The shot log shows that some rows are done.
    bench.stdout.as_mut().unwrap().read_exact(&mut vec![0; 100_000]).unwrap();
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", bench.id())]).status().unwrap().success());
    let ran = bench.wait_with_output().unwrap();
    let (message, rows) = (
        String::from_utf8_lossy(&ran.stderr),
        Run::from_text(&fs::read_to_string(folder.path().join("run.ron")).unwrap()).unwrap().rows,
    );
    assert!(ran.status.code() == Some(130) && message.contains(&format!("{} of 2000 rows", rows.len())), "{message}");
    assert!((1..2000).contains(&rows.len()) && message.contains("old.ron"), "{message}");
    assert_eq!(fs::read_to_string(folder.path().join("old.ron")).unwrap(), old_text());
}
