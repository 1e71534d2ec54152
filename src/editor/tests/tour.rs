//! The four jobs of docs/guides/tour.md, each from a fresh start to what it leaves on the disk.

use std::path::PathBuf;

use eframe::egui::{Key, Modifiers, vec2};
use hitlab_aim::settings::AimProfile;
use hitlab_schema::Asset;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::time::ms;
use tempfile::TempDir;

use super::desk::Desk;
use crate::editor::shell::Editor;
use crate::editor::workspace::Tab;
use crate::platform::disk;

fn fresh() -> (Desk<Editor>, TempDir) {
    let project = tempfile::tempdir().unwrap();
    (Desk::editor_in(project.path()), project)
}

/// Ctrl+S, and a name typed over the one suggested.
fn save_as(desk: &mut Desk<Editor>, name: &str) {
    desk.key(Modifiers::COMMAND, Key::S);
    desk.enter(name);
}

#[test]
fn a_weapon_is_edited_in_play_and_saved_with_its_comments() {
    let (mut desk, project) = fresh();
    desk.click("Weapons workspace");
    desk.set("Rate", "750");
    assert_eq!(desk.state.session.game.sim().setup().weapon.get("fire.rpm").unwrap().as_f64(), Some(750.0));
    assert!(desk.shows("Time to kill: 320 ms"));
    save_as(&mut desk, "fast-carbine");
    let saved = disk::read_text(project.path().join("weapons/fast-carbine.ron")).unwrap();
    assert_eq!(saved, Weapon::built_in_text("carbine").unwrap().replace("rpm: 600", "rpm: 750"));
}

#[test]
fn a_curve_is_tuned_in_play_measured_and_saved() {
    let (mut desk, project) = fresh();
    desk.click("Aim workspace");
    desk.palette("Pin this profile");
    desk.drag("Point 2", vec2(0.0, -60.0));
    desk.finish_jobs();
    let in_play = desk.state.session.game.sim().setup().profile.clone();
    assert_ne!(in_play.response, AimProfile::built_in("default").unwrap().response);
    save_as(&mut desk, "snappy");
    assert_eq!(disk::load_file::<AimProfile>(&project.path().join("presets/aim/snappy.ron")).unwrap(), in_play);
}

#[test]
fn a_kill_cam_is_scrubbed_and_saved() {
    let (mut desk, project) = fresh();
    desk.state.session.run_for(ms(8000));
    desk.click("Replay workspace");
    let playhead = |desk: &Desk<Editor>| desk.texts().find(|text| text.contains(" s of ")).unwrap();
    desk.drag("Clip timeline", vec2(-200.0, 0.0));
    let before = playhead(&desk);
    desk.drag("Clip timeline", vec2(200.0, 0.0));
    assert_ne!(playhead(&desk), before);
    desk.key(Modifiers::COMMAND, Key::S);
    desk.key(Modifiers::COMMAND, Key::A);
    let path: PathBuf = project.path().join("kill.hitreplay");
    desk.enter(path.to_str().unwrap());
    desk.finish_jobs();
    assert!(disk::load_clip(&path).unwrap().0.kill.is_some());
}

#[test]
fn two_runs_are_compared() {
    let (mut desk, _project) = fresh();
    desk.click("Bench workspace");
    desk.set("Shots", "40");
    desk.retype("Ping (ms)", "100");
    desk.click("Remove Rewind policy");
    desk.palette("Run the benchmark");
    desk.finish_jobs();
    desk.retype("Run name", "Before");
    desk.finish_jobs();
    desk.click("Pin to compare: Before");
    desk.retype("Ping (ms)", "300");
    desk.palette("Run the benchmark");
    desk.finish_jobs();
    desk.click("Compare");
    desk.finish_jobs();
    assert!(desk.shows("Ping 100 → 300 ms") && desk.shows("worse"));
    assert_eq!(desk.state.tab, Tab::Bench);
}
