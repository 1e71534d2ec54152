//! The Level workspace, on a small yard with a pillar.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use eframe::egui::{Key, Modifiers, PointerButton, Pos2, vec2};
use glam::Vec3;
use hitlab_sim::assets::map::Map;
use hitlab_sim::game::body::VICTIM;
use tempfile::TempDir;

use super::desk::Desk;
use crate::editor::shell::Editor;
use crate::editor::workspace::{Command, Tab};
use crate::platform::{disk, setup};

const PLAN: &str = "The map from above";

/// Writes an OBJ whose floor is 12 m square, with lengths multiplied by `units`.
fn export_yard(path: &Path, pillar_m: f32, units: f32) {
    const FACES: [[usize; 4]; 6] = [[1, 5, 7, 3], [2, 4, 8, 6], [1, 2, 6, 5], [3, 7, 8, 4], [1, 3, 4, 2], [5, 6, 8, 7]];
    let boxes = [
        ("Floor", Vec3::new(-6.0, -2.0, -6.0), Vec3::new(6.0, 0.0, 6.0)),
        ("Pillar", Vec3::new(-1.5, 0.0, -1.5), Vec3::new(1.5, pillar_m, 1.5)),
    ];
    let mut text = String::new();
    for (index, (name, low, high)) in boxes.into_iter().enumerate() {
        writeln!(text, "o {name}").unwrap();
        for corner in 0..8 {
            let [x, y, z] = [0, 1, 2].map(|axis| units * if corner >> axis & 1 == 1 { high[axis] } else { low[axis] });
            writeln!(text, "v {x} {y} {z}").unwrap();
        }
        for [a, b, c, d] in FACES.map(|face| face.map(|corner| corner + 8 * index)) {
            writeln!(text, "f {a} {b} {c} {d}").unwrap();
        }
    }
    disk::save_own(path, text).unwrap();
}

fn dropped(units: f32) -> (Desk<Editor>, TempDir, PathBuf) {
    let project = tempfile::tempdir().unwrap();
    let model = project.path().join("yard.obj");
    export_yard(&model, 4.0, units);
    let mut desk = Desk::editor_in(project.path());
    desk.emit(Command::TogglePause);
    desk.emit(Command::Open(model.clone()));
    desk.finish_jobs();
    (desk, project, model)
}

fn in_play(desk: &Desk<Editor>) -> &Map {
    &desk.state.session.game.sim().setup().map
}

fn top_m(desk: &Desk<Editor>) -> f32 {
    in_play(desk).level().unwrap().bounds()[1].y
}

/// On the floor, to the right of the pillar.
fn click_the_floor(desk: &mut Desk<Editor>) -> Pos2 {
    let plan = desk.place(PLAN);
    let at = plan.center() + vec2(plan.height() * 0.2, plan.height() * 0.03);
    desk.drag_between(PointerButton::Primary, at, at);
    at
}

#[test]
fn a_level_in_centimeters_is_asked_about_played_saved_and_reloaded() {
    let (mut desk, project, model) = dropped(100.0);
    assert!(desk.state.tab == Tab::Level && desk.shows("Is it in other units?"));
    desk.assert_tidy("Importing a level");
    desk.click("Import");
    desk.finish_jobs();
    assert!((top_m(&desk) - 4.0).abs() < 0.01);
    assert_eq!(in_play(&desk).model.as_ref().unwrap().file.drawn.get().unwrap().model.triangle_count(), 24);

    desk.key(Modifiers::COMMAND, Key::S);
    desk.enter("harbor");
    let named = &desk.state.session.libraries.scenarios.value().map;
    assert!(named.ends_with("presets/maps/harbor.ron"), "{named}");
    let saved: Map = setup::load_linked(project.path(), "presets/maps/harbor.ron").unwrap();
    assert_eq!(saved.spawns, in_play(&desk).spawns);

    export_yard(&model, 12.5, 100.0);
    for _ in 0..400 {
        if top_m(&desk) < 12.0 {
            std::thread::sleep(std::time::Duration::from_millis(25));
            desk.wait(0.01);
        }
    }
    assert!((top_m(&desk) - 12.5).abs() < 0.01);
}

#[test]
fn a_level_with_nothing_to_stand_on_is_refused_in_its_dialog() {
    let (mut desk, _project, _) = dropped(100.0);
    desk.set("Level scale", "0.0001");
    desk.click("Import");
    desk.finish_jobs();
    assert!(desk.shows("nothing to stand on") && in_play(&desk).model.is_none());
}

#[test]
fn the_worst_angle_is_watched_saved_and_played_and_follows_the_ping() {
    let (mut desk, _project, _) = dropped(1.0);
    let network_ms = |desk: &Desk<Editor>| desk.texts().find(|text| text.starts_with("From the netcode")).unwrap();
    desk.click("angle-1");
    desk.wait(0.2);
    assert!(desk.shows("Blue's viewport") && desk.shows("Red's viewport"));
    desk.click("Save as a spot");
    desk.click("Save as a spot");
    assert_eq!(in_play(&desk).spots.len(), 1);

    desk.click("Benchmark here");
    assert!(desk.state.tab == Tab::Bench && !desk.shows("Hit registration"));
    desk.emit(Command::GoTo(Tab::Level));
    desk.finish_jobs();
    desk.click("angle-1");

    desk.click("Play the holder");
    let game = &desk.state.session.game;
    assert_eq!((desk.state.tab, game.seat(), game.is_playable()), (Tab::Range, VICTIM, true));
    assert_eq!(game.sim().setup().map.spawns[1].position, game.setup().map.spots[0].holder);
    desk.wait(0.5);
    assert!(desk.place("Red's viewport").width() > 1200.0);
    desk.key(Modifiers::NONE, Key::Escape);

    desk.emit(Command::GoTo(Tab::Level));
    let before = network_ms(&desk);
    desk.state.session.libraries.scenarios.edit(|scenario| scenario.shooter.link.set_round_trip_ms(200.0));
    desk.finish_jobs();
    assert_ne!(network_ms(&desk), before);
}

#[test]
fn a_spawn_inside_the_pillar_is_named_above_the_plan() {
    let (mut desk, _project, _) = dropped(1.0);
    desk.palette("Place spawns and objectives");
    assert!(!desk.shows("A player cannot stand"));
    desk.state.session.libraries.maps.edit(|map| map.spawns[2].position = [0.0; 3]);
    desk.finish_jobs();
    assert!(desk.shows("A player cannot stand at spawn 3."));
}

fn clear_the_markers(desk: &mut Desk<Editor>) {
    desk.palette("Place spawns and objectives");
    desk.state.session.libraries.maps.edit(|map| {
        map.spawns.truncate(1);
        (map.bases, map.sites) = Default::default();
    });
    desk.finish_jobs();
}

#[test]
fn a_marker_in_the_3d_view_lands_on_the_floor_under_the_pointer() {
    let (mut desk, _project, _) = dropped(1.0);
    clear_the_markers(&mut desk);
    let view = desk.place("The map in 3D");
    let [right, left] = [0.2, -0.2].map(|share| view.center() + vec2(view.height() * share, 0.0));
    desk.click("Bomb site");
    desk.drag_between(PointerButton::Primary, right, right);
    desk.finish_jobs();
    let placed = Vec3::from(in_play(&desk).sites[0].center);
    assert!(placed.x > 1.5 && placed.y.abs() < 0.05, "{placed}");

    desk.drag_between(PointerButton::Primary, right, left);
    desk.finish_jobs();
    let moved = Vec3::from(in_play(&desk).sites[0].center);
    assert!(moved.distance(placed.with_x(-placed.x)) < 0.7, "{placed} went to {moved}");
    desk.drag_between(PointerButton::Primary, left, view.left_top() + vec2(5.0, 5.0));
    assert_eq!(Vec3::from(in_play(&desk).sites[0].center), moved, "there is only sky there");
}

#[test]
fn markers_are_placed_moved_and_undone_and_sight_is_measured_from_a_click() {
    let (mut desk, _project, _) = dropped(1.0);
    desk.palette("Show sight lines");
    click_the_floor(&mut desk);
    assert!(desk.shows("Floor in sight") && desk.shows("Longest line"));

    clear_the_markers(&mut desk);
    desk.click("Plan");
    desk.click("Bomb site");
    let pin = click_the_floor(&mut desk);
    let placed = Vec3::from(in_play(&desk).sites[0].center);
    assert!(placed.x > 1.5 && placed.y.abs() < 0.05, "{placed}");

    let lower = pin + vec2(0.0, 40.0);
    desk.drag_between(PointerButton::Primary, pin, lower);
    let moved = Vec3::from(in_play(&desk).sites[0].center);
    assert!(moved.z > placed.z + 0.5, "{moved}");
    desk.drag_between(PointerButton::Primary, lower, desk.place(PLAN).center());
    assert_eq!(Vec3::from(in_play(&desk).sites[0].center), moved, "the pillar has no floor in play");
    desk.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(Vec3::from(in_play(&desk).sites[0].center), placed);
}
