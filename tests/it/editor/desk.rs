//! A user at a desk: pointer and keyboard in, accessible names out. A missing glyph panics.

use std::path::Path;
use std::time::Duration;

use eframe::egui::accesskit::{Node, Role};
use eframe::egui::epaint::text::MissingGlyphPolicy;
use eframe::egui::{
    Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Ui, Vec2, ViewportCommand, ViewportId, pos2,
    vec2,
};
use hitlab::internal::editor::shell::{Command, Editor, Folders};
use hitlab::internal::editor::ui::theme;

const FRAME_S: f64 = 1.0 / 30.0;

pub struct Desk<S> {
    pub state: S,
    pub context: Context,
    draw: fn(&mut S, &mut Ui),
    size: Vec2,
    time_s: f64,
    nodes: Vec<Node>,
    pub repaint_in: Duration,
    /// All that the window has been asked to do.
    pub window_commands: Vec<ViewportCommand>,
}

impl Desk<Editor> {
    /// The whole editor with no graphics adapter, touching no folder.
    pub fn editor() -> Self {
        Self::editor_with(Folders::default())
    }

    /// The editor with its project, settings and data in `folder`.
    pub fn editor_in(folder: &Path) -> Self {
        let inside = |name| Some(folder.join(name));
        Self::editor_with(Folders {
            project: Some(folder.to_owned()),
            settings: inside("settings"),
            data: inside("data"),
        })
    }

    fn editor_with(folders: Folders) -> Self {
        let context = Context::default();
        Self::start(Editor::new(&context, None, folders), context, Editor::frame)
    }

    pub fn emit(&mut self, command: Command) {
        self.state.emit(command);
        self.send([]);
    }

    /// Runs frames until no job is left.
    pub fn finish_jobs(&mut self) {
        while !self.state.is_idle() {
            std::thread::sleep(Duration::from_millis(25));
            self.frame(RawInput::default());
        }
        self.send([]);
    }

    /// Runs the palette's best match for `query`.
    pub fn palette(&mut self, query: &str) {
        self.key(Modifiers::COMMAND, Key::P);
        self.enter(query);
    }
}

impl<S> Desk<S> {
    /// Widgets alone, under the editor's theme.
    pub fn showing(state: S, draw: fn(&mut S, &mut Ui)) -> Self {
        let context = Context::default();
        theme::install(&context);
        Self::start(state, context, draw)
    }

    fn start(state: S, context: Context, draw: fn(&mut S, &mut Ui)) -> Self {
        context.enable_accesskit();
        context.set_missing_glyph_policy(MissingGlyphPolicy::Panic);
        let (nodes, repaint_in, window_commands) = Default::default();
        let mut desk =
            Self { state, context, draw, size: vec2(1280.0, 720.0), time_s: 0.0, nodes, repaint_in, window_commands };
        desk.send([]);
        desk
    }

    pub fn frame(&mut self, input: RawInput) {
        self.time_s += FRAME_S;
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, self.size));
        let input = RawInput { screen_rect, time: Some(self.time_s), predicted_dt: FRAME_S as f32, ..input };
        let mut output = self.context.run_ui(input, |ui| (self.draw)(&mut self.state, ui));
        self.nodes =
            output.platform_output.accesskit_update.take().unwrap().nodes.into_iter().map(|(_, node)| node).collect();
        let window = &output.viewport_output[&ViewportId::ROOT];
        self.repaint_in = window.repaint_delay;
        self.window_commands.extend(window.commands.iter().cloned());
        output.drop_without_applying_deltas();
    }

    /// One frame for each event, and three more for commands to run and the layout to settle.
    pub fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        for events in events.into_iter().map(|event| vec![event]).chain([Vec::new(), Vec::new(), Vec::new()]) {
            self.frame(RawInput { events, ..RawInput::default() });
        }
    }

    pub fn wait(&mut self, seconds: f64) {
        (0..(seconds / FRAME_S).ceil() as usize).for_each(|_| self.frame(RawInput::default()));
    }

    /// Whether any label or control's name holds `text`.
    pub fn shows(&self, text: &str) -> bool {
        self.nodes.iter().flat_map(|node| node.label().into_iter().chain(node.value())).any(|name| name.contains(text))
    }

    /// The controls that a screen reader could not name.
    pub fn unnamed_controls(&self) -> Vec<(Role, Option<Rect>)> {
        use Role::{Button, CheckBox, ComboBox, RadioButton, Slider, SpinButton, Tab, TextInput};
        let controls = [Button, CheckBox, ComboBox, RadioButton, Slider, SpinButton, Tab, TextInput];
        let unnamed = |node: &&Node| node.label().is_none_or(str::is_empty) && node.labelled_by().is_empty();
        self.nodes
            .iter()
            .filter(|node| controls.contains(&node.role()))
            .filter(unnamed)
            .map(|node| (node.role(), bounds(node)))
            .collect()
    }

    /// Where the topmost control with exactly this name is.
    #[track_caller]
    pub fn place(&self, name: &str) -> Rect {
        let named = self.nodes.iter().filter(|node| node.role() != Role::Label && node.label() == Some(name));
        let topmost = named.filter_map(bounds).min_by(|a, b| a.top().total_cmp(&b.top()));
        let Some(place) = topmost else { panic!("no control is called {name}") };
        place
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
        self.drag(name, Vec2::ZERO);
    }

    pub fn double_click_at(&mut self, pos: Pos2) {
        let press =
            |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
        // Long enough after any earlier click not to count as its third.
        self.time_s += 1.0;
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
}

fn bounds(node: &Node) -> Option<Rect> {
    let bounds = node.bounds()?;
    Some(Rect::from_min_max(pos2(bounds.x0 as f32, bounds.y0 as f32), pos2(bounds.x1 as f32, bounds.y1 as f32)))
}
