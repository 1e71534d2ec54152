//! In a small window and in a large one, nothing is clipped or overlapping in any pane or dialog.

use eframe::egui::{self, Align, Color32, Key, Modifiers, Rect, pos2, vec2};
use hitlab_sim::time::ms;

use super::desk::Desk;
use crate::editor::shell::{Editor, Settings};
use crate::editor::ui::{self, NumberField, font};
use crate::editor::workspace::{Command, DockLayout, GuidedJob, Tab};

fn groups(layout: &DockLayout) -> Vec<&[String]> {
    match layout {
        DockLayout::Tabs { panes, .. } => vec![panes.as_slice()],
        DockLayout::Split { children, .. } => children.iter().flat_map(|(_, child)| groups(child)).collect(),
    }
}

/// Every pane at the front of its tabs, as many at a time as there are groups.
fn pane_faults(desk: &mut Desk<Editor>, tab: Tab) -> Vec<String> {
    let layout = desk.state.workspaces.layout(tab);
    let (groups, mut faults) = (groups(&layout), Vec::new());
    for depth in 0..groups.iter().map(|panes| panes.len()).max().unwrap() {
        let shown: Vec<&str> = groups.iter().filter_map(|panes| panes.get(depth)).map(String::as_str).collect();
        shown.iter().for_each(|pane| desk.state.emit(Command::ShowPane(pane.to_string().leak())));
        desk.finish_jobs();
        faults.extend(desk.untidy_at_both_sizes(&format!("{} › {}", tab.name(), shown.join(", "))));
    }
    faults
}

/// An entry that ends in an ellipsis opens a dialog.
fn dialog_faults(desk: &mut Desk<Editor>, labels: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut faults = Vec::new();
    for label in labels {
        desk.palette(&label);
        faults.extend(desk.untidy_at_both_sizes(&label));
        desk.key(Modifiers::NONE, Key::Escape);
    }
    faults
}

/// Its panes with the content of its screenshot, and then its dialogs.
fn assert_calm(tab: Tab) {
    let mut desk = Desk::editor();
    let context = desk.context.clone();
    if tab == Tab::Bench {
        desk.emit(Command::GoTo(tab));
        desk.set("Shots", "20");
    }
    desk.state.stage(tab, &context);
    desk.state.session.game.set_paused(true);
    desk.finish_jobs();
    let mut faults = pane_faults(&mut desk, tab);
    desk.emit(Command::ResetLayout);
    let entries = desk.state.workspaces.entries(tab, &desk.state.session);
    let dialogs = entries.into_iter().filter(|entry| entry.enabled && entry.label.ends_with('…'));
    faults.extend(dialog_faults(&mut desk, dialogs.map(|entry| entry.label)));
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

/// A test for each, so that they run side by side.
macro_rules! calm {
    ($($test:ident: $tab:ident,)+) => {
        $(#[test]
        fn $test() {
            assert_calm(Tab::$tab);
        })+
    };
}

calm! {
    start_is_tidy: Start,
    range_is_tidy: Range,
    weapons_is_tidy: Weapons,
    character_is_tidy: Character,
    aim_is_tidy: Aim,
    replay_is_tidy: Replay,
    bench_is_tidy: Bench,
    shots_is_tidy: Shots,
    player_is_tidy: Player,
    level_is_tidy: Level,
}

#[test]
fn the_workspaces_that_start_empty_are_tidy_then() {
    let mut desk = Desk::editor();
    desk.emit(Command::TogglePause);
    let mut faults = Vec::new();
    for tab in [Tab::Range, Tab::Replay, Tab::Bench, Tab::Shots, Tab::Level] {
        desk.emit(Command::GoTo(tab));
        faults.extend(pane_faults(&mut desk, tab));
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn the_editor_s_own_dialogs_are_tidy() {
    let folder = tempfile::tempdir().unwrap();
    let mut desk = Desk::editor_in(folder.path());
    desk.emit(Command::GoTo(Tab::Weapons));
    desk.emit(Command::TogglePause);
    desk.state.session.libraries.weapons.edit(|weapon| weapon.damage.base = 45.0);
    let labels =
        ["Command palette", "Keys", "Open the log", "Preferences…", "Open…", "Save as…", "Open folder…", "Quit"];
    let faults = dialog_faults(&mut desk, labels.map(str::to_owned));
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn each_job_of_the_start_page_begins_tidy() {
    let mut faults = Vec::new();
    for job in GuidedJob::ALL {
        let mut desk = Desk::editor();
        desk.emit(Command::TogglePause);
        desk.palette(job.title());
        faults.extend(desk.untidy_at_both_sizes(job.title()));
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn no_workspace_opens_with_more_than_five_panes() {
    let desk = Desk::editor();
    for tab in Tab::ALL {
        assert!(groups(&desk.state.workspaces.layout(tab)).len() <= 5, "{tab:?}");
    }
}

#[test]
fn each_kind_of_fault_is_found() {
    fn faults(draw: fn(&mut (), &mut egui::Ui)) -> String {
        Desk::showing((), draw).untidy().into_iter().collect::<Vec<_>>().join("\n")
    }
    fn place(left: f32, width: f32) -> Rect {
        Rect::from_min_size(pos2(left, 100.0), vec2(width, 22.0))
    }
    let clipped = faults(|(), ui| {
        ui.set_clip_rect(Rect::from_min_size(pos2(0.0, 0.0), vec2(30.0, 100.0)));
        ui::button(ui, "A long caption");
    });
    assert!(clipped.contains("is cut off") && clipped.contains("out of reach"), "{clipped}");
    let crossing = faults(|(), ui| {
        ui.place(place(0.0, 80.0), ui::Button::new("One button").wide());
        ui.place(place(20.0, 80.0), ui::Button::new("Another").wide());
    });
    assert!(crossing.contains("the control") && crossing.contains("\n") && crossing.starts_with('"'), "{crossing}");
    let hidden = faults(|(), ui| {
        ui.place(place(0.0, 40.0), egui::Label::new("A long caption").truncate().show_tooltip_when_elided(false));
    });
    assert!(hidden.contains("does not show the rest"), "{hidden}");
    assert_eq!(faults(|(), ui| drop([ui.label("1 snapshots"), ui.label("`key`")])).matches("garbled").count(), 2);

    let mended = faults(|(), ui| {
        ui::hint(ui, "`key`");
        ui.label(ui::quantity(1.0, "snapshots"));
        ui.add(NumberField::new("Delay", &mut 1, 0.0..=9.0).unit("snapshots"));
        ui::paint_text(ui.painter(), place(0.0, 40.0), Align::Min, "A long caption", font::body(), Color32::WHITE);
    });
    assert_eq!(mended, "");
}

#[test]
fn a_saved_layout_of_nine_panes_opens_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let mut settings = Settings::default();
    let alone = ["Link", "Red", "Server", "Network", "Shot inspector", "Shots", "Timeline"].map(DockLayout::pane);
    let shared = [["Netcode", "Scenario"], ["Blue", "Waterfall"]].map(|panes| DockLayout::tabs(&panes));
    let panes: Vec<_> = alone.into_iter().chain(shared).map(|pane| (1.0, pane)).collect();
    settings.layouts.insert("Range".to_owned(), DockLayout::row(panes));
    settings.save(&folder.path().join("settings")).unwrap();
    let mut desk = Desk::editor_in(folder.path());
    desk.emit(Command::GoTo(Tab::Range));
    assert!(!desk.shows("default layout") && desk.shows("Red's viewport") && desk.shows("Server's viewport"));
}

#[test]
fn playing_as_red_brings_red_s_screen_to_the_front() {
    let mut desk = Desk::editor();
    desk.emit(Command::GoTo(Tab::Range));
    desk.state.session.run_for(ms(500));
    assert!(!desk.shows("Red's viewport"));
    desk.palette("Play as Red");
    assert!(desk.shows("Red's viewport"));
}
