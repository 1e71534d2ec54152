//! A user at a desk, on egui_kittest: pointer and keyboard in, accessible names out. A missing glyph panics, and so does
//! a control with no name.

use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::time::Duration;

use eframe::egui::accesskit::{Action, Role};
use eframe::egui::{
    self, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Ui, UiBuilder, Vec2, ViewportCommand, ViewportId,
};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};

use crate::editor::shell::{Editor, Folders};
use crate::editor::ui::theme;
use crate::editor::workspace::{Command, Context, Tab};

const FRAME_S: f64 = 1.0 / 30.0;

pub struct Desk<S> {
    /// Its state is made once it has an egui context to give.
    harness: Harness<'static, Option<Box<Shown<S>>>>,
    pub context: egui::Context,
    pub repaint_in: Duration,
    /// All that the window has been asked to do.
    pub window_commands: Vec<ViewportCommand>,
}

/// What is on the desk. It is reached as `desk.state`.
pub struct Shown<S> {
    pub state: S,
}

impl<S> Deref for Desk<S> {
    type Target = Shown<S>;

    fn deref(&self) -> &Shown<S> {
        self.harness.state().as_ref().unwrap()
    }
}

impl<S> DerefMut for Desk<S> {
    fn deref_mut(&mut self) -> &mut Shown<S> {
        self.harness.state_mut().as_mut().unwrap()
    }
}

fn folders_in(folder: &Path) -> Folders {
    let inside = |name| Some(folder.join(name));
    Folders { project: Some(folder.to_owned()), settings: inside("settings"), data: inside("data") }
}

impl Desk<Editor> {
    /// The whole editor with no graphics adapter, touching no folder.
    pub fn editor() -> Self {
        Self::editor_with(Folders::default())
    }

    /// The editor with its project, settings and data in `folder`.
    pub fn editor_in(folder: &Path) -> Self {
        Self::editor_with(folders_in(folder))
    }

    /// As [`Self::editor_in`], on the page that the editor itself starts on.
    pub fn just_started_in(folder: &Path) -> Self {
        Self::start(|context| Editor::new(context, None, folders_in(folder)), Editor::frame)
    }

    fn editor_with(folders: Folders) -> Self {
        let past_the_start_page = |context: &egui::Context| {
            let mut editor = Editor::new(context, None, folders);
            if editor.tab == Tab::Start {
                editor.tab = Tab::Range;
            }
            editor
        };
        Self::start(past_the_start_page, Editor::frame)
    }

    pub fn with_context<R>(&mut self, call: impl FnOnce(&mut Context) -> R) -> R {
        let context = self.context.clone();
        call(&mut self.state.services.context(&context, true))
    }

    pub fn emit(&mut self, command: Command) {
        self.state.emit(command);
        self.send([]);
    }

    /// Runs frames until no job is left, nor any that those start, and what the last one brought has been drawn.
    pub fn finish_jobs(&mut self) {
        let mut idle_frames = 0;
        while idle_frames < 4 {
            self.frame(RawInput::default());
            idle_frames = if self.state.is_idle() { idle_frames + 1 } else { 0 };
            if idle_frames == 0 {
                std::thread::sleep(Duration::from_millis(25));
            }
        }
        self.harness.check_accessibility();
    }

    /// Runs the palette's best match for `query`.
    pub fn palette(&mut self, query: &str) {
        self.key(Modifiers::COMMAND, Key::P);
        self.enter(query);
    }
}

impl<S: 'static> Desk<S> {
    /// Widgets alone, under the editor's theme.
    pub fn showing(state: S, draw: fn(&mut S, &mut Ui)) -> Self {
        let themed = |context: &egui::Context| {
            theme::install(context);
            state
        };
        Self::start(themed, draw)
    }

    fn start(make: impl FnOnce(&egui::Context) -> S, draw: fn(&mut S, &mut Ui)) -> Self {
        let whole_window = move |ui: &mut Ui, shown: &mut Option<Box<Shown<S>>>| {
            let window = ui.ctx().content_rect();
            let mut ui = ui.new_child(UiBuilder::new().max_rect(window));
            ui.set_clip_rect(window);
            shown.iter_mut().for_each(|shown| draw(&mut shown.state, &mut ui));
        };
        let builder = Harness::builder().with_size([1280.0, 720.0]).with_step_dt(FRAME_S as f32);
        let mut harness = builder.build_ui_state(whole_window, None);
        let context = harness.ctx.clone();
        *harness.state_mut() = Some(Box::new(Shown { state: make(&context) }));
        let mut desk = Self { harness, context, repaint_in: Duration::ZERO, window_commands: Vec::new() };
        desk.send([]);
        desk
    }

    pub fn resize(&mut self, size: Vec2) {
        self.frame(RawInput { screen_rect: Some(Rect::from_min_size(Pos2::ZERO, size)), ..RawInput::default() });
        self.send([]);
    }

    pub fn frame(&mut self, input: RawInput) {
        let screen_rect = input.screen_rect.or(Some(self.context.viewport_rect()));
        *self.harness.input_mut() = RawInput { screen_rect, ..input };
        self.harness.step();
        let window = &self.harness.output().viewport_output[&ViewportId::ROOT];
        self.repaint_in = window.repaint_delay;
        self.window_commands.extend(window.commands.iter().cloned());
    }

    /// One frame for each event, and three more for commands to run and the layout to settle.
    #[track_caller]
    pub fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        for events in events.into_iter().map(|event| vec![event]).chain([Vec::new(), Vec::new(), Vec::new()]) {
            self.frame(RawInput { events, ..RawInput::default() });
        }
        self.harness.check_accessibility();
    }

    /// What the last frame put on the clipboard.
    pub fn copied(&self) -> Option<&str> {
        self.harness.output().platform_output.commands.iter().find_map(|command| match command {
            egui::OutputCommand::CopyText(text) => Some(text.as_str()),
            _ => None,
        })
    }

    pub fn wait(&mut self, seconds: f64) {
        (0..(seconds / FRAME_S).ceil() as usize).for_each(|_| self.frame(RawInput::default()));
    }

    /// The names and values of all labels and controls.
    pub fn texts(&self) -> impl Iterator<Item = String> {
        let nodes = self.harness.root().children_recursive().map(|node| node.accesskit_node());
        nodes.flat_map(|node| node.label().into_iter().chain(node.value()))
    }

    /// Whether any label or control's name holds `text`.
    pub fn shows(&self, text: &str) -> bool {
        self.texts().any(|name| name.contains(text))
    }

    /// All that takes a click and that a screen reader could not name, whatever its role.
    pub fn unnamed_controls(&self) -> Vec<(Role, Rect)> {
        let unnamed = self.harness.query_all_by(|node| {
            let name = if node.role() == Role::Label { node.value() } else { node.label() };
            let data = node.data();
            data.supports_action(Action::Click)
                && data.supports_action(Action::Focus)
                && name.is_none_or(|name| name.trim().is_empty())
        });
        unnamed.map(|node| (node.accesskit_node().role(), node.rect())).collect()
    }

    /// The topmost control with exactly this name.
    #[track_caller]
    fn control<'a>(&'a self, name: &'a str) -> Node<'a> {
        let named = self.harness.query_all_by_label(name).filter(|node| node.accesskit_node().role() != Role::Label);
        let placed = named.filter(|node| node.accesskit_node().has_bounds());
        let topmost = placed.min_by(|a, b| a.rect().top().total_cmp(&b.rect().top()));
        let Some(control) = topmost else { panic!("no control is called {name}") };
        control
    }

    #[track_caller]
    pub fn place(&self, name: &str) -> Rect {
        self.control(name).rect()
    }

    pub fn drag_between(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        let press = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE };
        let moves =
            (1..=6_u8).filter(|_| from != to).map(|step| Event::PointerMoved(from.lerp(to, f32::from(step) / 6.0)));
        self.send([Event::PointerMoved(from), press(from, true)].into_iter().chain(moves).chain([press(to, false)]));
    }

    #[track_caller]
    pub fn drag(&mut self, name: &str, by: Vec2) {
        let from = self.place(name).center();
        self.drag_between(PointerButton::Primary, from, from + by);
    }

    #[track_caller]
    pub fn click(&mut self, name: &str) {
        self.control(name).click();
        self.frame(RawInput::default());
        self.send([]);
    }

    pub fn double_click_at(&mut self, pos: Pos2) {
        let press =
            |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
        // Long enough after any earlier click not to count as its third.
        self.frame(RawInput { time: Some(self.context.input(|input| input.time) + 1.0), ..RawInput::default() });
        self.send([Event::PointerMoved(pos), press(true), press(false), press(true), press(false)]);
    }

    pub fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.send([true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        }));
    }

    /// Types into whatever has the focus, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.send([Event::Text(text.into())]);
        self.key(Modifiers::NONE, Key::Enter);
    }

    #[track_caller]
    pub fn set(&mut self, field: &str, text: &str) {
        self.click(field);
        self.enter(text);
    }

    /// Replaces all that a text field holds.
    #[track_caller]
    pub fn retype(&mut self, field: &str, text: &str) {
        self.click(field);
        self.key(Modifiers::COMMAND, Key::A);
        self.enter(text);
    }
}
