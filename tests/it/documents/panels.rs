//! The panels, driven by pointer and keyboard through their accessible names, with no window.

use std::time::Duration;

use eframe::egui::accesskit::{Node, Role};
use eframe::egui::{Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, ViewportId, pos2, vec2};
use hitlab::internal::assets::schema::Asset;
use hitlab::internal::editor::documents::{Action, Library, Properties, Sweep, inspector};
use hitlab::internal::editor::ui::theme;

use super::library::Project;
use super::sample::*;

struct Desk {
    project: Project,
    library: Library<Gadget>,
    context: Context,
    nodes: Vec<Node>,
    sweep: Option<Sweep>,
    repaint_in: Duration,
}

impl Desk {
    fn with(text: &str) -> Self {
        let (project, context) = (Project::new(), Context::default());
        project.write("mine.ron", text);
        theme::install(&context);
        context.enable_accesskit();
        let mut desk = Self {
            library: project.open(),
            project,
            context,
            nodes: Vec::new(),
            sweep: None,
            repaint_in: Duration::ZERO,
        };
        desk.send([]);
        desk
    }

    /// One frame for each event, and two more for the layout to settle.
    fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        for events in events.into_iter().map(|event| vec![event]).chain([Vec::new(), Vec::new()]) {
            let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(700.0, 1600.0)));
            let mut output = self.context.run_ui(RawInput { events, screen_rect, ..RawInput::default() }, |ui| {
                self.library.update(ui.ctx());
                self.sweep = inspector(ui, &mut self.library, Properties::all()).or(self.sweep.take());
            });
            self.nodes = output
                .platform_output
                .accesskit_update
                .take()
                .unwrap()
                .nodes
                .into_iter()
                .map(|(_, node)| node)
                .collect();
            self.repaint_in = output.viewport_output[&ViewportId::ROOT].repaint_delay;
            output.drop_without_applying_deltas();
        }
    }

    fn find(&self, name: &str) -> Option<Pos2> {
        let named = self.nodes.iter().filter(|node| node.role() != Role::Label && node.label() == Some(name));
        let bounds = named.filter_map(Node::bounds).max_by(|a, b| a.y0.total_cmp(&b.y0))?;
        Some(pos2((bounds.x0 + bounds.x1) as f32 / 2.0, (bounds.y0 + bounds.y1) as f32 / 2.0))
    }

    /// Presses on the lowest control called `name`, moves `right` in steps, and lets go.
    #[track_caller]
    fn gesture(&mut self, name: &str, button: PointerButton, right: f32) {
        let Some(start) = self.find(name) else { panic!("nothing is called {name}") };
        let at = |step: u8| start + vec2(right * f32::from(step) / 8.0, 0.0);
        let press = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE };
        let moves = (1..=8).filter(|_| right != 0.0).map(|step| Event::PointerMoved(at(step)));
        self.send(
            [Event::PointerMoved(start), press(start, true)].into_iter().chain(moves).chain([press(at(8), false)]),
        );
    }

    #[track_caller]
    fn click(&mut self, name: &str) {
        self.gesture(name, PointerButton::Primary, 0.0);
    }

    fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.send([true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        }));
    }

    fn enter(&mut self, text: &str) {
        self.send([Event::Text(text.into())]);
        self.key(Modifiers::NONE, Key::Enter);
    }

    fn text(&self) -> &str {
        self.library.selected().text()
    }
}

const STEPS: &str = "(damage: (falloff: Steps([(from_m: 10, damage: 25), (from_m: 30, damage: 20)])))";

#[test]
fn each_drag_is_one_undo_step() {
    let mut desk = Desk::with("(fire: Auto(rpm: 600))");
    desk.gesture("Rate", PointerButton::Primary, 40.0);
    let first = desk.text().to_owned();
    desk.gesture("Rate", PointerButton::Primary, 40.0);
    assert_ne!(desk.text(), first);
    desk.click("Undo");
    assert_eq!(desk.text(), first);
    desk.click("Undo");
    assert_eq!((desk.text(), desk.library.can(Action::Undo)), ("(fire: Auto(rpm: 600))", false));
}

#[test]
fn a_drag_goes_on_through_an_error_and_the_game_keeps_the_last_valid_value() {
    let mut desk = Desk::with(STEPS);
    desk.gesture("From 2", PointerButton::Primary, -300.0);
    assert!(desk.text().contains("(from_m: 0, damage: 20)"), "{}", desk.text());
    assert_eq!(desk.library.selected().faults()[0].cause_alone(), "steps must rise in range");
    assert!(desk.library.value().get("damage.falloff.1.from_m").unwrap().as_f64() > Some(10.0));
}

#[test]
fn a_new_list_item_keeps_the_list_valid() {
    let mut desk = Desk::with(STEPS);
    desk.click("Add step");
    assert_eq!(desk.text(), STEPS.replace("20)", "20), (from_m: 50, damage: 20)"));
    desk.click("Remove item 3");
    assert_eq!(desk.text(), STEPS);
}

#[test]
fn a_choice_keeps_its_rate_and_remembers_what_it_held() {
    let mut desk = Desk::with("(fire: Auto(rpm: 700))");
    for choice in ["Spin up", "Auto", "Burst"] {
        desk.click("Fire");
        desk.click(choice);
    }
    assert_eq!(desk.text(), "(fire: Burst(rpm: 700, shots: 3, pause_ms: 200))");
}

#[test]
fn an_option_is_switched_on_typed_into_reset_and_swept() {
    let mut desk = Desk::with("()");
    desk.click("Use Reserve");
    desk.click("Reserve");
    desk.enter("90");
    assert_eq!(desk.library.value().reserve, Some(90));
    desk.gesture("Reserve", PointerButton::Secondary, 0.0);
    desk.click("Sweep");
    assert_eq!(desk.sweep.take().map(|sweep| (sweep.path, sweep.value)), Some(("reserve".into(), 90.0)));
    desk.click("Reset Reserve");
    assert_eq!(desk.text(), "()");
}

#[test]
fn a_list_item_unfolds_to_its_fields_and_moves() {
    let mut desk = Desk::with("(modes: [Auto(rpm: 1), Auto(rpm: 2), Burst(shots: 5)])");
    assert!(desk.find("Shots").is_none());
    desk.click("3 · Burst");
    assert!(desk.find("Shots").is_some());
    desk.gesture("1 · Auto", PointerButton::Secondary, 0.0);
    desk.click("Move down");
    assert_eq!(desk.text(), "(modes: [Auto(rpm: 2), Auto(rpm: 1), Burst(shots: 5)])");
}

#[test]
fn a_new_document_is_renamed_and_closed_only_on_request() {
    let mut desk = Desk::with("()");
    desk.library.run(Action::New);
    for item in ["More for this gadget", "Rename…"] {
        desk.click(item);
    }
    desk.enter("sketch");
    desk.library.run(Action::Close);
    desk.send([]);
    assert_eq!(desk.library.unsaved(), ["sketch"]);
    desk.click("Discard");
    assert!(desk.library.unsaved().is_empty());
}

#[test]
fn search_finds_a_field_inside_a_section() {
    let mut desk = Desk::with("()");
    desk.click("Search");
    desk.enter("pell");
    assert!(desk.find("Pellets").is_some() && desk.find("Base").is_none() && desk.find("Rate").is_none());
}

#[test]
fn typing_in_the_text_keeps_its_line_ends_and_shares_the_undo() {
    let text = "(\r\n  seed: 1,\n  quiet: true,\r\n)";
    let mut desk = Desk::with(text);
    desk.click("RON");
    desk.click("RON text");
    desk.key(Modifiers::COMMAND, Key::End);
    desk.key(Modifiers::NONE, Key::ArrowUp);
    desk.key(Modifiers::NONE, Key::End);
    desk.key(Modifiers::NONE, Key::Enter);
    desk.send([Event::Text("reserve: 5".into())]);
    assert_eq!(desk.text(), text.replace("true,", "true,\r\n  reserve: 5"));
    assert_eq!(desk.library.value().reserve, Some(5));
    desk.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(desk.text(), text);
}

#[test]
fn save_as_asks_before_it_replaces_a_file() {
    let mut desk = Desk::with("(seed: 1)");
    desk.project.write("other.ron", "(seed: 2)");
    desk.library.run(Action::SaveAs);
    desk.send([]);
    desk.enter("other");
    assert_eq!(desk.project.read("other.ron"), "(seed: 2)");
    desk.click("Replace");
    assert_eq!((desk.project.read("other.ron").as_str(), desk.library.selected().name()), ("(seed: 1)", "other"));
}

#[test]
fn an_idle_inspector_asks_for_no_repaint() {
    let mut desk = Desk::with(COMMENTED);
    desk.click("Quiet");
    // The watcher wakes the editor once, when it first sees a file, so one quiet frame among many is the claim.
    let mut frames = (0..60).map(|_| {
        desk.send([]);
        desk.repaint_in
    });
    assert!(frames.any(|delay| delay == Duration::MAX));
}
