//! Panes that are painted from a kept picture. A screen reader keeps them awake, so these run on egui alone.

use eframe::egui::{self, Event, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape, vec2};

use crate::editor::shell::{Editor, Folders};
use crate::editor::workspace::{Command, Tab};

const FRAME_S: f64 = 1.0 / 144.0;

struct Window {
    context: egui::Context,
    editor: Box<Editor>,
    frames: u32,
    /// What the last frame painted, and where.
    texts: Vec<(String, Pos2)>,
}

impl Window {
    fn at_rest() -> Self {
        let context = egui::Context::default();
        let mut editor = Box::new(Editor::new(&context, None, Folders::default()));
        editor.tab = Tab::Range;
        let mut window = Self { context, editor, frames: 0, texts: Vec::new() };
        (0..4).for_each(|_| window.frame([]));
        window
    }

    fn frame(&mut self, events: impl Into<Vec<Event>>) {
        self.frames += 1;
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0)));
        let (time, events) = (Some(f64::from(self.frames) * FRAME_S), events.into());
        let input = RawInput { screen_rect, time, events, ..RawInput::default() };
        let output = self.context.run_ui(input, |ui| self.editor.frame(ui));
        let texts = output.shapes.iter().filter_map(|painted| match &painted.shape {
            Shape::Text(text) => Some((text.galley.text().to_owned(), text.visual_bounding_rect().center())),
            _ => None,
        });
        self.texts = texts.collect();
        output.drop_without_applying_deltas();
    }

    fn place(&self, text: &str) -> Option<Pos2> {
        self.texts.iter().find(|(shown, _)| shown == text).map(|(_, place)| *place)
    }

    fn set_cap(&mut self, cap_ms: f32) {
        self.editor.session.libraries.scenarios.edit(|scenario| scenario.netcode.max_rewind_ms = cap_ms);
    }
}

#[test]
fn a_resting_pane_is_painted_in_every_frame_and_catches_up_within_a_fifth_of_a_second() {
    let mut window = Window::at_rest();
    window.set_cap(317.0);
    let mut waited = 0;
    while window.place("317").is_none() {
        window.frame([]);
        waited += 1;
        assert!(window.place("Rewind cap").is_some() && f64::from(waited) * FRAME_S < 0.2);
    }
    assert!(waited > 1, "the pane never rested");
}

#[test]
fn a_notice_keeps_no_pane_awake() {
    let mut window = Window::at_rest();
    window.editor.emit(Command::Open("missing.ron".into()));
    (0..4).for_each(|_| window.frame([]));
    assert!(window.texts.iter().any(|(text, _)| text.contains("missing.ron")));
    window.set_cap(317.0);
    window.frame([]);
    assert!(window.place("317").is_none());
}

#[test]
fn a_pane_is_current_under_the_pointer_and_in_a_paused_game() {
    let mut window = Window::at_rest();
    window.set_cap(317.0);
    window.frame([Event::PointerMoved(window.place("Rewind cap").unwrap())]);
    assert!(window.place("317").is_some());

    let mut window = Window::at_rest();
    window.set_cap(318.0);
    window.editor.session.game.set_paused(true);
    window.frame([]);
    assert!(window.place("318").is_some());
}

/// Drags the rewind cap 42 points, and returns the window and how often the game was edited.
fn dragged(is_paused: bool) -> (Window, u64) {
    let mut window = Window::at_rest();
    window.editor.session.game.set_paused(is_paused);
    window.set_cap(317.0);
    (0..40).for_each(|_| window.frame([]));
    let (from, revision) = (window.place("317").unwrap(), window.editor.session.game.setup_revision());
    let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
    window.frame([Event::PointerMoved(from)]);
    window.frame([Event::PointerButton { pos: from, button, pressed: true, modifiers }]);
    (1..=42_u8).for_each(|step| window.frame([Event::PointerMoved(from + vec2(f32::from(step), 0.0))]));
    window.frame([Event::PointerButton { pos: from + vec2(42.0, 0.0), button, pressed: false, modifiers }]);
    window.frame([]);
    let edits = window.editor.session.game.setup_revision() - revision;
    (window, edits)
}

#[test]
fn a_drag_reaches_a_running_game_in_steps_and_ends_where_it_would_in_a_paused_one() {
    let [(running, few), (paused, many)] = [false, true].map(dragged);
    let [cap_ms, paused_ms] =
        [running, paused].map(|it| it.editor.session.game.sim().setup().scenario.netcode.max_rewind_ms);
    assert!(cap_ms > 317.0 && cap_ms == paused_ms, "{cap_ms} {paused_ms}");
    assert!(few > 5 && few * 2 < many, "{few} {many}");
}

#[test]
fn a_tap_with_no_hover_before_it_reaches_a_resting_pane() {
    let mut window = Window::at_rest();
    let pos = window.place("Uplink").unwrap();
    assert!(window.place("Loss burst").is_none());
    let press =
        |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
    window.frame([Event::PointerMoved(pos), press(true)]);
    window.frame([press(false)]);
    window.frame([]);
    assert!(window.place("Loss burst").is_some());
}
