//! The matrix, A against B and Solve, on three guns of a project.

use std::fs;

use hitlab_schema::Asset;
use hitlab_sim::assets::weapon::Weapon;

use super::desk::Desk;
use crate::editor::documents::LibraryAction;
use crate::editor::shell::Editor;
use crate::editor::workspace::{Command, Tab};

const FIGHTS: u64 = 20;

/// With the SMG selected.
fn pane(title: &'static str) -> (Desk<Editor>, tempfile::TempDir) {
    let (mut desk, folder) = (Desk::editor(), tempfile::tempdir().unwrap());
    desk.emit(Command::TogglePause);
    fs::create_dir(folder.path().join("guns")).unwrap();
    for name in ["sniper-rifle", "pump-shotgun", "smg"] {
        let path = folder.path().join(format!("guns/{name}.ron"));
        fs::write(&path, Weapon::built_in_text(name).unwrap()).unwrap();
        desk.emit(Command::Open(path));
    }
    desk.emit(Command::GoTo(Tab::Weapons));
    click(&mut desk, "Weapons to balance");
    click(&mut desk, "guns/");
    desk.state.workspaces.weapons.matchups.settings.fights = FIGHTS as usize;
    desk.emit(Command::FullScreen(Some(title)));
    (desk, folder)
}

fn settle(desk: &mut Desk<Editor>) {
    for _ in 0..2 {
        desk.wait(0.1);
        desk.finish_jobs();
    }
}

fn click(desk: &mut Desk<Editor>, name: &str) {
    desk.click(name);
    settle(desk);
}

#[test]
fn an_edit_plays_only_its_row_again_and_a_cell_can_be_watched_and_played() {
    let (mut desk, _folder) = pane("Matchups");
    let played = |desk: &Desk<Editor>| desk.state.workspaces.weapons.matchups.played();
    click(&mut desk, "Play the matchups");
    assert_eq!(played(&desk), 3 * 3 * FIGHTS);
    assert!(!desk.shows("SMG wins everywhere") && desk.unnamed_controls().is_empty());

    desk.state.session.libraries.weapons.edit(|weapon| weapon.damage.pellets = 12);
    settle(&mut desk);
    assert_eq!(played(&desk), (3 + 2) * 3 * FIGHTS);
    assert!(desk.shows("SMG wins everywhere"));
    desk.emit(Command::File(LibraryAction::Undo));
    settle(&mut desk);
    assert_eq!(played(&desk), (3 + 2) * 3 * FIGHTS);
    assert!(!desk.shows("SMG wins everywhere"));

    for (item, playable, blue) in [("Watch a fight", false, "SMG"), ("Play with Sniper rifle", true, "Sniper rifle")] {
        desk.emit(Command::GoTo(Tab::Weapons));
        desk.emit(Command::FullScreen(Some("Matchups")));
        click(&mut desk, "SMG against Sniper rifle");
        click(&mut desk, item);
        let game = &desk.state.session.game;
        assert!(game.watched().is_some_and(|title| title.starts_with(blue) && title.contains("at 15 m")));
        assert_eq!((game.is_playable(), game.rules().primaries[0].name.as_str()), (playable, blue));
    }
}

#[test]
fn a_tile_holds_still_when_a_flag_comes_and_says_what_it_was_in_the_baseline() {
    let (mut desk, _folder) = pane("Matchups");
    click(&mut desk, "Play the matchups");
    let (tile, fights) = ("SMG against Sniper rifle", format!("Wins of {FIGHTS} fights: "));
    let place = desk.place(tile);
    click(&mut desk, tile);
    let rate = desk.texts().find_map(|text| text.strip_prefix(&fights).map(str::to_owned)).unwrap();
    assert!(!desk.shows("In the baseline"));

    desk.state.session.libraries.weapons.edit(|weapon| weapon.damage.pellets = 12);
    settle(&mut desk);
    assert!(desk.shows("SMG wins everywhere") && desk.place(tile) == place);
    assert!(desk.shows(&format!("In the baseline: {rate}")) && !desk.shows(&format!("{fights}{rate}")));
}

#[test]
fn the_plot_by_distance_names_the_crossover() {
    let (mut desk, _folder) = pane("A against B");
    desk.state.workspaces.weapons.matchups.settings.against = "sniper-rifle".to_owned();
    settle(&mut desk);
    assert!(desk.texts().any(|text| text.starts_with("Ahead: SMG to") && text.ends_with("then Sniper rifle")));
}

#[test]
fn a_proposal_changes_nothing_until_it_is_applied_and_is_one_step_to_undo() {
    let (mut desk, _folder) = pane("Solve");
    desk.state.workspaces.weapons.matchups.settings.against = "pump-shotgun".to_owned();
    let weapon = |desk: &Desk<Editor>| Weapon::clone(desk.state.session.libraries.weapons.value());
    let before = weapon(&desk);
    click(&mut desk, "Solve for the goal");
    assert_eq!(weapon(&desk), before);
    let library = &mut desk.state.session.libraries.weapons;
    let other = library.documents().iter().rfind(|it| it.name() == "pump-shotgun" && it.path().is_some()).unwrap().id();
    library.select(other);
    settle(&mut desk);
    click(&mut desk, "Show its result");
    click(&mut desk, "Apply");
    assert!(weapon(&desk).damage.base < before.damage.base && desk.shows("Applied. Undo takes it back."));
    desk.emit(Command::File(LibraryAction::Undo));
    assert_eq!(weapon(&desk), before);

    desk.state.session.libraries.weapons.edit(|weapon| weapon.damage.head = 3.0);
    settle(&mut desk);
    assert!(desk.shows("The gun has changed since. Solve again."));
}
