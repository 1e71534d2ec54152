//! What all workspaces share: commands, the dock, settings, jobs, opening files and quitting.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use eframe::egui::epaint::Primitive;
use eframe::egui::{self, Event, Key, Modifiers, PointerButton, RawInput, ViewportCommand, ViewportEvent, ViewportId};
use eframe::egui_wgpu::RenderState;
use hitlab_sim::assets::weapon::Weapon;
use proptest::prelude::*;

use super::desk::Desk;
use crate::cli::in_process::succeed;
use crate::editor::session::Session;
use crate::editor::shell::{Editor, Folders, Settings};
use crate::editor::ui::headless;
use crate::editor::workspace::{Command, DockLayout, DropSide, Tab};
use crate::platform::{disk, log};

const RIFLE: &str = "Weapon(name: \"Rifle\", damage: (base: 31))";

fn with_edited_rifle(folder: &Path) -> Desk<Editor> {
    let (mut desk, path) = (Desk::editor_in(folder), folder.join("rifle.ron"));
    std::fs::write(&path, RIFLE).unwrap();
    desk.emit(Command::Open(path));
    desk.state.session.libraries.weapons.edit(|weapon| weapon.damage.base = 45.0);
    desk.send([]);
    desk
}

fn close_window(desk: &mut Desk<Editor>) {
    let mut input = RawInput::default();
    input.viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    desk.frame(input);
    desk.send([]);
}

#[test]
fn a_paused_idle_editor_does_not_repaint() {
    let mut desk = Desk::editor();
    desk.key(Modifiers::NONE, Key::Space);
    for tab in Tab::ALL {
        desk.emit(Command::GoTo(tab));
        desk.wait(0.3);
        desk.finish_jobs();
        desk.wait(0.3);
        assert!(desk.repaint_in > Duration::from_secs(60), "{tab:?}: {:?}", desk.context.repaint_causes());
    }
}

#[test]
fn the_palette_runs_commands_and_a_space_typed_in_it_does_not_pause() {
    let mut desk = Desk::editor();
    desk.key(Modifiers::COMMAND, Key::P);
    desk.key(Modifiers::NONE, Key::Space);
    desk.enter("go weap");
    assert_eq!((desk.state.tab, desk.state.session.game.is_paused()), (Tab::Weapons, false));
}

#[test]
fn what_is_typed_right_behind_the_palettes_key_goes_into_it() {
    let press = |key, modifiers| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    let (mut desk, text) = (Desk::editor(), |text: &str| Event::Text(text.into()));
    let space = || vec![press(Key::Space, Modifiers::NONE), text(" ")];
    let first = [vec![press(Key::P, Modifiers::COMMAND), text("go")], space(), vec![text("t")]].concat();
    for events in [first, vec![text("o")], space(), vec![text("ben")], vec![text("ch")]] {
        desk.frame(RawInput { events, ..RawInput::default() });
    }
    assert!(desk.texts().any(|shown| shown == "go to bench") && !desk.state.session.game.is_paused());
}

#[test]
fn a_match_says_that_the_edited_weapon_may_not_be_in_hand() {
    let mut desk = Desk::editor();
    desk.palette("team deathmatch");
    desk.emit(Command::GoTo(Tab::Weapons));
    desk.click("Try it in a duel");
    assert!(desk.state.session.game.rules().match_rules.is_none() && !desk.shows("Try it in a duel"));
}

#[test]
fn the_palette_starts_a_weapon_from_any_workspace() {
    let mut desk = Desk::editor();
    desk.palette("new weapon");
    assert_eq!((desk.state.tab, desk.state.session.libraries.weapons.selected().name()), (Tab::Weapons, "new-weapon"));
}

#[test]
fn an_opened_folder_is_listed_after_a_restart_until_it_is_gone() {
    let folder = tempfile::tempdir().unwrap();
    let guns = folder.path().join("guns");
    disk::save_own(guns.join("rifle.ron"), RIFLE).unwrap();
    Desk::editor_in(folder.path()).emit(Command::Open(guns.clone()));

    let desk = Desk::editor_in(folder.path());
    let weapons = &desk.state.session.libraries.weapons;
    assert!(weapons.documents().iter().any(|document| document.name() == "rifle"));
    assert_eq!(weapons.selected().name(), "carbine");

    std::fs::remove_dir_all(&guns).unwrap();
    assert!(Desk::editor_in(folder.path()).shows("was open last time"));
    assert!(!Desk::editor_in(folder.path()).shows("was open last time"));
}

#[test]
fn undo_redo_and_save_go_to_the_shown_workspace() {
    let folder = tempfile::tempdir().unwrap();
    let mut desk = with_edited_rifle(folder.path());
    assert_eq!(desk.state.tab, Tab::Weapons);
    desk.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(desk.state.session.libraries.weapons.value().damage.base, 31.0);
    desk.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    desk.key(Modifiers::COMMAND, Key::S);
    assert_eq!(disk::load::<Weapon>(folder.path().join("rifle.ron")).unwrap().damage.base, 45.0);
}

#[test]
fn keys_that_arrive_in_one_frame_act_in_order() {
    for (keys, saved, shown) in [([Key::Z, Key::S], 31.0, 31.0), ([Key::S, Key::Z], 45.0, 31.0)] {
        let folder = tempfile::tempdir().unwrap();
        let mut desk = with_edited_rifle(folder.path());
        let press =
            |key| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::COMMAND };
        desk.frame(RawInput { events: keys.map(press).into(), ..RawInput::default() });
        desk.send([]);
        assert_eq!(disk::load::<Weapon>(folder.path().join("rifle.ron")).unwrap().damage.base, saved, "{keys:?}");
        assert_eq!(desk.state.session.libraries.weapons.value().damage.base, shown, "{keys:?}");
    }
}

#[test]
fn the_live_scenario_names_the_weapon_and_profile_that_play() {
    let mut desk = Desk::editor();
    assert!(desk.state.session.libraries.weapons.select_named("smg"));
    assert!(desk.state.session.libraries.profiles.select_named("arena"));
    desk.send([]);
    let Session { game, libraries, .. } = &desk.state.session;
    let named = &game.setup().scenario;
    assert_eq!([&*named.weapon, &named.profile], ["smg", "arena"]);
    assert_eq!(libraries.scenarios.value().weapon, "carbine");

    desk.emit(Command::ShowPane("Scenario"));
    assert!(desk.shows("smg is in play"));
    desk.click("Play what the scenario names");
    let setup = desk.state.session.game.setup();
    assert_eq!(
        [&*setup.scenario.weapon, &setup.weapon.name, &setup.scenario.profile],
        ["carbine", "Carbine", "default"]
    );
}

#[test]
fn on_a_new_graphics_device_the_editor_draws_on_with_its_unsaved_work() {
    let null_device = || {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends: wgpu::Backends::NOOP,
            backend_options: wgpu::BackendOptions { noop: wgpu::NoopBackendOptions::enabled(), ..Default::default() },
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        pollster::block_on(RenderState::create(&Default::default(), &instance, None, Default::default())).unwrap()
    };
    let (context, old, new) = (egui::Context::default(), null_device(), null_device());
    let mut editor = Editor::new(&context, Some(old.clone()), Folders::default());
    editor.session.libraries.weapons.edit(|weapon| weapon.damage.base = 45.0);
    let draw = |editor: &mut Editor, gpu: &RenderState| {
        let mut output = context.run_ui(RawInput::default(), |ui| editor.frame(ui));
        headless::upload_textures(gpu, &mut output);
        let painted = context.tessellate(std::mem::take(&mut output.shapes), 1.0).into_iter();
        let textures = painted
            .filter_map(|it| if let Primitive::Mesh(mesh) = it.primitive { Some(mesh.texture_id) } else { None });
        let textures: BTreeSet<_> = textures.collect();
        assert!(textures.iter().all(|id| gpu.renderer.read().texture(id).is_some()));
        textures.len()
    };
    let before = [(); 3].map(|()| draw(&mut editor, &old))[2];
    editor.change_device(&context, Some(new.clone()));
    assert!(before > 1 && draw(&mut editor, &new) == before);
    assert_eq!(editor.session.libraries.weapons.value().damage.base, 45.0);
}

#[test]
fn closing_the_window_asks_about_unsaved_work() {
    let folder = tempfile::tempdir().unwrap();
    let mut desk = with_edited_rifle(folder.path());
    close_window(&mut desk);
    assert!(desk.window_commands.contains(&ViewportCommand::CancelClose) && desk.shows("Weapons: rifle"));
    desk.click("Cancel");
    assert!(!desk.window_commands.contains(&ViewportCommand::Close));
    close_window(&mut desk);
    desk.click("Save all and quit");
    assert!(desk.window_commands.contains(&ViewportCommand::Close));
    assert!(disk::read_text(folder.path().join("rifle.ron")).unwrap().contains("base: 45"));
}

#[test]
fn a_file_that_cannot_be_opened_is_named_with_its_cause() {
    let (mut desk, folder) = (Desk::editor(), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("cake.ron"), "Cake(layers: 3)").unwrap();
    for name in ["gone.ron", "cake.ron"] {
        desk.emit(Command::Open(folder.path().join(name)));
        assert!(desk.shows(name), "{name}");
    }
    assert_eq!(desk.state.tab, Tab::Range);
}

#[test]
fn recent_files_and_a_moved_pane_survive_a_restart_until_the_layout_is_reset() {
    let folder = tempfile::tempdir().unwrap();
    let mut desk = with_edited_rifle(folder.path());
    desk.key(Modifiers::COMMAND, Key::S);
    desk.emit(Command::GoTo(Tab::Range));
    let (home, target) = (desk.place("Link"), desk.place("Red"));
    desk.drag_between(PointerButton::Primary, home.center(), target.center());

    let mut desk = Desk::editor_in(folder.path());
    assert_eq!(desk.place("Link").top(), target.top());
    desk.palette("reset this layout");
    assert_eq!(desk.place("Link"), home);
    desk.palette("recent rifle");
    assert_eq!(desk.state.session.libraries.weapons.value().name, "Rifle");
}

#[test]
fn broken_settings_fall_back_with_a_notice_and_are_kept() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("settings")).unwrap();
    std::fs::write(folder.path().join("settings/settings.json"), "{\"zoom\": ").unwrap();
    assert!(Desk::editor_in(folder.path()).shows("The default settings are in use"));
    assert!(folder.path().join("settings/settings.json.bad").exists());
}

#[test]
fn a_damaged_layout_falls_back_with_a_notice_and_costs_no_other_setting() {
    let folder = tempfile::tempdir().unwrap();
    let usual = Desk::editor().place("Link");
    let mut settings = Settings::default();
    settings.remember(Path::new("rifle.ron"));
    settings.layouts.insert("Range".to_owned(), DockLayout::row([(-1.0, DockLayout::pane("Link"))]));
    settings.save(&folder.path().join("settings")).unwrap();
    let desk = Desk::editor_in(folder.path());
    assert!(desk.shows("Range has its default layout") && desk.place("Link") == usual);
    assert_eq!(Settings::load(&folder.path().join("settings")).unwrap().recent, settings.recent);
}

#[test]
fn a_scenario_saved_into_another_folder_plays_with_the_same_files() {
    let folder = tempfile::tempdir().unwrap();
    disk::save_own(folder.path().join("here/rifle.ron"), RIFLE).unwrap();
    disk::save_own(folder.path().join("here/duel.ron"), "Scenario(weapon: \"rifle.ron\")").unwrap();
    let mut desk = Desk::editor_in(folder.path());
    desk.emit(Command::Open(folder.path().join("here/duel.ron")));
    desk.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    desk.key(Modifiers::COMMAND, Key::A);
    desk.enter("../there/copy");
    let copy = folder.path().join("there/copy.ron");
    assert_eq!(disk::read_text(&copy).unwrap(), "Scenario(weapon: \"../here/rifle.ron\")");
    assert_eq!(desk.state.session.libraries.scenarios.selected().path(), Some(&*disk::resolved(&copy)));
    assert_eq!(
        (desk.state.session.game.problems().count(), &*desk.state.session.game.setup().weapon.name),
        (0, "Rifle")
    );
}

#[test]
fn a_project_folder_opens_with_its_files_in_the_place_of_the_built_ins() {
    let folder = tempfile::tempdir().unwrap();
    succeed(&["init", folder.path().to_str().unwrap()]);
    disk::save_own(folder.path().join("weapons/carbine.ron"), RIFLE).unwrap();
    let mut desk = Desk::editor();
    desk.emit(Command::Open(folder.path().to_owned()));
    let session = &mut desk.state.session;
    assert_eq!((session.game.problems().count(), &*session.game.sim().setup().weapon.name), (0, "Rifle"));
    assert!(session.libraries.weapons.documents().iter().all(|document| !document.is_built_in()));
}

#[test]
fn settings_of_format_1_open_with_or_without_a_byte_order_mark() {
    let (folder, text) =
        (tempfile::tempdir().unwrap(), include_str!("../../../tests/it/editor/formats/settings-1.json"));
    for text in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        std::fs::write(folder.path().join("settings.json"), text).unwrap();
        let settings = Settings::load(folder.path()).unwrap();
        assert_eq!((settings.zoom, settings.recent.len()), (1.25, 1));
        assert_eq!(
            (settings.preferences.vsync, settings.preferences.frame_cap_fps, settings.preferences.mouse_sensitivity),
            (false, Some(120), 0.022)
        );
        assert_eq!(settings.folders["Weapon"], [Path::new("/projects/arena/imported")]);
        assert_eq!(settings.layouts["Range"].panes(), ["Scenario", "Link", "Blue", "Waterfall"]);
    }
}

#[test]
fn a_panic_in_a_job_becomes_an_error() {
    let mut desk = Desk::editor();
    let mut job = desk.with_context(|cx| cx.spawn("Sweep", |_| panic!("out of range")));
    desk.finish_jobs();
    let error: Result<(), _> = job.poll().unwrap();
    assert_eq!(error.unwrap_err().to_string(), "Sweep stopped on an internal error: out of range");
}

#[test]
fn a_long_job_is_cancelled_from_the_status_bar_and_keeps_what_it_has() {
    let mut desk = Desk::editor();
    let mut job = desk.with_context(|cx| {
        cx.spawn("Sweep", |progress| {
            while !progress.is_cancelled() {
                std::thread::sleep(Duration::from_millis(1));
            }
            "half"
        })
    });
    while !desk.shows("Cancel: Sweep") {
        desk.send([Event::PointerGone]);
    }
    desk.click("Cancel: Sweep");
    desk.finish_jobs();
    assert_eq!(job.poll().unwrap().unwrap(), "half");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn docking_never_loses_or_doubles_a_pane(moves in prop::collection::vec((0..5_usize, 0..5_usize, 0..5_usize), 0..30)) {
        let panes = ["a", "b", "c", "d", "e"];
        let sides = [DropSide::Left, DropSide::Right, DropSide::Top, DropSide::Bottom, DropSide::Middle];
        let start = DockLayout::row([(1.0, DockLayout::tabs(&panes[..2])), (2.0, DockLayout::tabs(&panes[2..]))]);
        let mut layout = start.clone();
        for (pane, anchor, side) in moves {
            layout.dock(panes[pane], panes[anchor], sides[side]);
            prop_assert!(layout.can_replace(&start), "{layout:?}");
        }
    }
}

#[test]
fn help_opens_the_log_which_holds_an_error_that_was_shown() {
    let folder = tempfile::tempdir().unwrap();
    let mut desk = Desk::editor_in(folder.path());
    desk.palette("Open the log");
    assert!(desk.shows("Nothing has been logged."));
    desk.click("Close");
    tracing::subscriber::with_default(log::subscriber(&folder.path().join("data")), || {
        desk.emit(Command::Open(folder.path().join("gone.ron")));
    });
    desk.palette("Open the log");
    assert!(desk.texts().any(|text| text.contains("WARN") && text.contains("gone.ron")));
}

#[test]
fn the_palette_and_the_inspector_find_ads_scope_and_hip() {
    let mut desk = Desk::editor();
    desk.emit(Command::TogglePause);
    for (typed, found) in [("ADS", "Weapon field: ADS"), ("scope", "ADS › Zoom"), ("hip", "Turn rates › Hip")] {
        desk.key(Modifiers::COMMAND, Key::P);
        desk.send([Event::Text(typed.into())]);
        assert!(desk.shows(found), "{typed}: {:?}", desk.texts().collect::<Vec<_>>());
        desk.key(Modifiers::NONE, Key::Escape);
    }
    desk.palette("scope zoom");
    let has_row = |desk: &Desk<Editor>, label: &str| desk.texts().any(|text| text == label);
    assert!(desk.state.tab == Tab::Weapons && has_row(&desk, "Zoom") && !has_row(&desk, "Ammunition"));
    for (typed, found) in [("ADS", "Spread scale"), ("scope", "Zoom"), ("hip", "Bloom")] {
        desk.retype("Search", typed);
        assert!(
            has_row(&desk, found) && !has_row(&desk, "Ammunition"),
            "{typed}: {:?}",
            desk.texts().collect::<Vec<_>>()
        );
    }
}

#[test]
fn a_layout_that_was_saved_with_earlier_titles_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let titles = ["Hit shapes", "Shape", "Characters", "Figure", "In the game", "Properties", "How often it is hit"];
    let mut settings = Settings::default();
    settings.layouts.insert("Character".to_owned(), DockLayout::tabs(&titles));
    settings.save(&folder.path().join("settings")).unwrap();
    let mut desk = Desk::editor_in(folder.path());
    desk.emit(Command::GoTo(Tab::Character));
    assert!(!desk.shows("default layout") && desk.place("Hitboxes").top() == desk.place("Properties").top());
}
