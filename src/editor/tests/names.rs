//! Every control has a name that a screen reader can speak, and every letter has a glyph.

use eframe::egui::{self, Key, Modifiers, Sense, vec2};
use hitlab_sim::time::ms;

use super::desk::Desk;
use crate::editor::shell::Editor;
use crate::editor::workspace::{Command, Tab};

#[track_caller]
fn assert_named(desk: &Desk<Editor>, place: &str) {
    assert_eq!(desk.unnamed_controls(), [], "in {place}");
}

#[test]
fn every_pane_of_every_workspace_names_its_controls() {
    let mut desk = Desk::editor();
    // Long enough for a kill, so that Replay and the shot inspector have something to show.
    desk.state.session.run_for(ms(8000));
    desk.emit(Command::TogglePause);
    // Tall, so that few rows are scrolled out of sight.
    desk.resize(vec2(1920.0, 2400.0));
    for tab in Tab::ALL {
        desk.click(&format!("{} workspace", tab.name()));
        assert_eq!(desk.state.tab, tab);
        let layout = desk.state.workspaces.layout(tab);
        for pane in layout.panes() {
            desk.emit(Command::ShowPane(pane.to_owned().leak()));
            assert_named(&desk, &format!("{} › {pane}", tab.name()));
        }
    }
}

#[test]
fn every_menu_and_dialog_of_the_shell_names_its_controls() {
    let mut desk = Desk::editor();
    desk.emit(Command::TogglePause);
    for menu in ["File", "Edit", "View", "Play", "Tools", "Help", "Scenario", "Speed"] {
        desk.click(menu);
        assert_named(&desk, menu);
        desk.key(Modifiers::NONE, Key::Escape);
    }
    let ctrl = Modifiers::COMMAND;
    for (modifiers, key, shown) in [
        (Modifiers::NONE, Key::F1, "Step one tick"),
        (ctrl, Key::P, "Go to Weapons"),
        (ctrl, Key::O, "Browse…"),
        (ctrl, Key::Comma, "Vertical sync"),
    ] {
        desk.key(modifiers, key);
        assert!(desk.shows(shown), "{key:?}");
        assert_named(&desk, key.name());
        desk.key(Modifiers::NONE, Key::Escape);
    }
}

#[test]
fn a_painted_control_with_no_name_is_found() {
    let desk = Desk::showing((), |(), ui| drop(ui.allocate_response(egui::Vec2::splat(20.0), Sense::click())));
    assert_eq!(desk.unnamed_controls().len(), 1);
}
