//! The commands that draw, run as a script would run them.

use crate::program::hitlab;

#[cfg(target_os = "linux")]
fn stderr_without(variables: &[(&str, &str)], arguments: &[&str]) -> String {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_hitlab"));
    let output = command.args(arguments).env_clear().envs(variables.iter().copied()).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_says_so_and_points_to_the_benchmarks() {
    let message = stderr_without(&[], &[]);
    assert!(["no display", "xvfb", "hitlab bench"].iter().all(|part| message.contains(part)), "{message}");
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_adapter_it_names_what_to_install() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("range.png");
    // Linux has no Metal, so this leaves wgpu with no backend.
    let message = stderr_without(
        &[("WGPU_BACKEND", "metal")],
        &["screenshot", "--workspace", "range", "--out", out.to_str().unwrap()],
    );
    assert!(
        ["no graphics adapter", "mesa-vulkan-drivers", "hitlab bench"].iter().all(|part| message.contains(part)),
        "{message}"
    );
}

#[test]
fn bad_arguments_are_refused_before_anything_is_drawn() {
    for size in ["0x0", "1280", "99999x720", "-1x5"] {
        assert_eq!(
            hitlab(&["screenshot", "--workspace", "range", "--out", "unwritten.png", "--size", size]).code,
            Some(2)
        );
    }
    assert_eq!((hitlab(&["bnech"]).code, hitlab(&["gone.ron"]).code), (Some(2), Some(1)));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn each_workspace_is_drawn_at_the_size_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let mut pictures = Vec::new();
    for workspace in ["range", "weapons", "aim", "replay", "bench"] {
        let out = folder.path().join("shot.png");
        let ran =
            hitlab(&["screenshot", "--workspace", workspace, "--size", "1000x601", "--out", out.to_str().unwrap()]);
        assert_eq!(ran.code, Some(0), "{}", ran.stderr);
        let picture = image::open(out).unwrap().into_rgb8();
        assert_eq!(picture.dimensions(), (1000, 601));
        let colored = picture.pixels().filter(|pixel| pixel[0].abs_diff(pixel[2]) > 24).count();
        assert!(colored > 2000 && !pictures.contains(&picture), "{workspace} has {colored} colored pixels");
        pictures.push(picture);
    }
}
