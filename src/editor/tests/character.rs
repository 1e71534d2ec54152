//! The Character workspace, driven as a user would.

use eframe::egui::{Key, Modifiers, PointerButton, vec2};
use hitlab_sim::assets::character::{Character, Hitbox, Solid};

use super::desk::Desk;
use crate::cli::in_process::measured;
use crate::editor::shell::Editor;
use crate::editor::workspace::{Command, Tab};

fn at_the_figure(mut desk: Desk<Editor>) -> Desk<Editor> {
    desk.emit(Command::TogglePause);
    desk.emit(Command::GoTo(Tab::Character));
    desk
}

fn in_play(desk: &mut Desk<Editor>) -> Character {
    desk.state.session.game.setup().character.clone()
}

fn named(desk: &mut Desk<Editor>, name: &str) -> Hitbox {
    in_play(desk).shapes.into_iter().find(|shape| shape.name == name).unwrap()
}

#[test]
fn a_handle_follows_the_pointer_and_its_drag_is_one_undo_step() {
    let mut desk = at_the_figure(Desk::editor());
    let (before, place) = (in_play(&mut desk), desk.place("Move freely").center());
    desk.drag("Move freely", vec2(40.0, 30.0));
    assert!((desk.place("Move freely").center() - place - vec2(40.0, 30.0)).length() < 3.0);
    desk.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(in_play(&mut desk), before);

    desk.drag("Move along Y", vec2(25.0, -20.0));
    desk.key(Modifiers::NONE, Key::R);
    desk.drag("Radius handle", vec2(15.0, 0.0));
    let Solid::Sphere { center: [x, y, z], radius } = named(&mut desk, "head").shape else { panic!() };
    assert!((x, z) == (0.0, -0.01) && y > 0.12 && radius > 0.15, "{x} {y} {z} {radius}");
}

#[test]
fn a_click_on_the_figure_picks_the_hitbox_there() {
    let mut desk = at_the_figure(Desk::editor());
    desk.resize(vec2(1280.0, 1400.0));
    desk.click("left shin");
    let shin = desk.place("Move freely").center();
    desk.click("head");
    desk.drag_between(PointerButton::Primary, shin, shin);
    assert!(desk.place("Move freely").center().distance(shin) < 0.5);
}

#[test]
fn hitboxes_are_mirrored_added_removed_and_saved_with_the_comments_kept() {
    let folder = tempfile::tempdir().unwrap();
    let mut desk = at_the_figure(Desk::editor_in(folder.path()));
    desk.resize(vec2(1280.0, 1400.0));
    desk.click("left thigh");
    desk.set("Radius", "0.12");
    assert!(matches!(named(&mut desk, "right thigh").shape, Solid::Capsule { radius: 0.12, .. }));
    desk.click("Add a hitbox");
    desk.click("Box");
    assert_eq!(named(&mut desk, "box").joint, named(&mut desk, "left thigh").joint);
    desk.click("neck");
    desk.key(Modifiers::NONE, Key::Delete);

    desk.key(Modifiers::COMMAND, Key::S);
    desk.key(Modifiers::NONE, Key::Enter);
    let saved = std::fs::read_to_string(folder.path().join("presets/characters/soldier.ron")).unwrap();
    assert!(
        saved.starts_with("// A 1.8 m adult") && saved.contains("\"box\"") && !saved.contains("\"neck\""),
        "{saved}"
    );
}

#[test]
fn the_hit_rate_shown_is_the_benchmark_s() {
    let mut desk = at_the_figure(Desk::editor());
    desk.click("Characters");
    desk.click("heavy");
    desk.finish_jobs();
    let rate = measured(&["size", "--character", "heavy"], "hit_rate");
    assert!(desk.shows(&format!("Hit at 20 m: {:.1} %", rate * 100.0)));
}

#[test]
fn a_hitbox_s_size_is_swept_in_bench() {
    let mut desk = at_the_figure(Desk::editor());
    let radius = desk.place("Radius").center();
    desk.drag_between(PointerButton::Secondary, radius, radius);
    desk.click("Sweep");
    desk.set("Trials", "2");
    desk.palette("Run the benchmark");
    desk.finish_jobs();
    assert!(desk.shows("Target size by"), "{:?}", desk.texts().collect::<Vec<_>>());
}

#[test]
fn a_hitbox_is_turned_by_a_ring_and_then_still_follows_the_pointer() {
    let mut desk = at_the_figure(Desk::editor());
    desk.resize(vec2(1280.0, 1400.0));
    desk.click("left thigh");
    let hub = desk.place("Move freely").center();
    desk.key(Modifiers::NONE, Key::E);
    let along_ring = (desk.place("Turn about Z").center() - hub).rot90();
    desk.drag("Turn about Z", along_ring * 0.5);
    let [x, y, z] = named(&mut desk, "left thigh").rotation_deg;
    assert!((x, y) == (0.0, 0.0) && z.abs() > 10.0, "{x} {y} {z}");
    assert_eq!(named(&mut desk, "right thigh").rotation_deg, [0.0, 0.0, -z]);

    desk.key(Modifiers::NONE, Key::R);
    let [from, to] = ["From handle", "To handle"].map(|name| desk.place(name).center());
    desk.drag("From handle", vec2(30.0, 10.0));
    assert!((desk.place("From handle").center() - from - vec2(30.0, 10.0)).length() < 3.0);
    assert!(desk.place("To handle").center().distance(to) < 1.0);
}
