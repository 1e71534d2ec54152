//! Shared attachments in the Weapons workspace.

use std::fs;

use eframe::egui::{Key, Modifiers};
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::game::body::SHOOTER;

use super::desk::Desk;
use crate::editor::shell::Editor;
use crate::editor::workspace::{Command, Tab};
use crate::platform::disk;

fn damage_in_play(desk: &mut Desk<Editor>) -> f64 {
    desk.wait(0.1);
    desk.state.session.game.setup().weapon_of(SHOOTER.index()).fitted().damage.base
}

#[test]
fn an_attachment_is_fitted_edited_live_and_saved_apart_from_its_gun() {
    let project = tempfile::tempdir().unwrap();
    let (gun, part) =
        (project.path().join("weapons/carbine.ron"), project.path().join("weapons/attachments/heavy.ron"));
    fs::create_dir_all(part.parent().unwrap()).unwrap();
    fs::write(&gun, "Weapon(damage: (base: 20))").unwrap();
    fs::write(&part, r#"Attachment(changes: [Scale(path: "damage.base", by: 2)])"#).unwrap();
    let mut desk = Desk::editor_in(project.path());
    desk.emit(Command::TogglePause);
    desk.emit(Command::GoTo(Tab::Weapons));
    desk.state.session.libraries.attachments.select_named("heavy");
    desk.palette("Edit shared attachments");
    desk.click("Fit to carbine");
    assert_eq!(damage_in_play(&mut desk), 40.0);
    assert!(desk.shows("On carbine") && desk.shows("Shots to kill: 4"));

    desk.set("By", "4");
    assert_eq!(damage_in_play(&mut desk), 80.0);
    assert!(desk.shows("Shots to kill: 2"));
    desk.key(Modifiers::COMMAND, Key::S);
    assert!(desk.state.session.libraries.weapons.save_all());
    assert_eq!(disk::load_file::<Weapon>(&gun).unwrap().fitted().damage.base, 80.0);
    assert!(fs::read_to_string(&gun).unwrap().contains(r#""attachments/heavy.ron""#));
}
