//! The table of bindings: click a cell, and press what it should hold.

use eframe::egui::{Align, Key, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};

use super::bindings::{Bindings, Control, InputDevice, Switch};
use crate::editor::ui::{self, Button, Icon, color, font, space};

const CELL_WIDTH: f32 = 92.0;
const COLUMNS: [(InputDevice, usize, &str); 4] = [
    (InputDevice::Desk, 0, "key"),
    (InputDevice::Desk, 1, "other key"),
    (InputDevice::Gamepad, 0, "pad button"),
    (InputDevice::Gamepad, 1, "other pad button"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BindingCell {
    control: Control,
    device: InputDevice,
    place: usize,
}

#[derive(Debug, Default)]
pub enum Rebinding {
    #[default]
    Idle,
    Listening(BindingCell),
    Heard(BindingCell, Switch),
    /// What the last press did, where that may be a surprise.
    Noted(String),
}

impl Rebinding {
    pub fn is_listening(&self) -> bool {
        matches!(self, Self::Listening(_))
    }

    pub fn hear(&mut self, pressed: Option<Switch>) {
        if let (Self::Listening(cell), Some(switch)) = (&*self, pressed) {
            *self = Self::Heard(*cell, switch);
        }
    }

    fn apply(&mut self, bindings: &mut Bindings) {
        let Self::Heard(BindingCell { control, device, place }, switch) = *self else { return };
        *self = match switch {
            Switch::Key(Key::Delete | Key::Backspace) => {
                bindings.clear(control, device, place);
                Self::Idle
            }
            _ if switch == Switch::Key(Key::Escape) || switch.device() != device => Self::Idle,
            _ if switch.is_reserved() => Self::Noted(format!("The editor keeps {} for itself.", switch.label())),
            _ => bindings.bind(control, place, switch).map_or(Self::Idle, |before| {
                Self::Noted(format!("{} was taken from “{}”.", switch.label(), before.label()))
            }),
        };
    }
}

/// The rows scroll within `height`.
pub fn bindings_table(ui: &mut Ui, rebinding: &mut Rebinding, bindings: &mut Bindings, height: f32) {
    rebinding.apply(bindings);
    let (_, header) = ui.allocate_space(vec2(ui.available_width(), space::ROW));
    ui::paint_text(ui.painter(), header, Align::Min, "Bindings", font::strong(), color::TEXT);
    for (column, title) in [(0, "Keyboard and mouse"), (2, "Gamepad")] {
        let over = cell_rect(header, column).union(cell_rect(header, column + 1));
        ui::paint_text(ui.painter(), over, Align::Center, title, font::small(), color::TEXT_WEAK);
    }
    eframe::egui::ScrollArea::vertical().id_salt("bindings").max_height(height).min_scrolled_height(height).show(
        ui,
        |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            Control::ALL.into_iter().for_each(|control| row(ui, rebinding, bindings, control));
        },
    );
    ui.horizontal(|ui| {
        let reset = Button::new("Default bindings").icon(Icon::RotateCcw);
        if ui.add_enabled(*bindings != Bindings::default(), reset).clicked() {
            (*bindings, *rebinding) = Default::default();
        }
        match rebinding {
            Rebinding::Listening(_) => ui::hint(ui, "Delete empties the cell, and Esc leaves it as it was."),
            Rebinding::Noted(note) => ui.colored_label(color::WARN, note.as_str()),
            _ => ui::hint(ui, "Click a cell, then press a key or a button."),
        };
    });
}

fn row(ui: &mut Ui, rebinding: &mut Rebinding, bindings: &Bindings, control: Control) {
    let (id, row) = ui.allocate_space(vec2(ui.available_width(), space::ROW));
    let label = row.with_max_x(cell_rect(row, 0).left());
    let ink = if bindings.switches(control).next().is_none() { color::WARN } else { color::TEXT };
    ui::paint_text(ui.painter(), label, Align::Min, control.label(), font::body(), ink);
    for (column, (device, place, title)) in COLUMNS.into_iter().enumerate() {
        let (cell, rect) = (BindingCell { control, device, place }, cell_rect(row, column));
        let response = ui.interact(rect, id.with(column), Sense::click());
        let bound = bindings.places(control, device)[place].map_or("", Switch::label);
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(bound.to_owned()),
            ..WidgetInfo::labeled(Role::Button, true, format!("{}: {title}", control.label()))
        });
        if response.clicked() {
            *rebinding = Rebinding::Listening(cell);
            ui.ctx().request_repaint();
        }
        let (fill, text) = match rebinding {
            Rebinding::Listening(open) if *open == cell => (color::ACCENT, "Press…"),
            _ if response.hovered() || response.has_focus() => (color::PRESSED, bound),
            _ => (if bound.is_empty() { color::RAISED } else { color::HOVER }, bound),
        };
        ui.painter().rect_filled(rect, space::RADIUS, fill);
        ui::paint_text(ui.painter(), rect, Align::Center, text, font::body(), color::TEXT_STRONG);
    }
}

fn cell_rect(row: Rect, column: usize) -> Rect {
    let between_devices = if column < 2 { space::GAP } else { 0.0 };
    let left = row.right() - space::GAP - between_devices - (COLUMNS.len() - column) as f32 * CELL_WIDTH;
    Rect::from_min_size(pos2(left, row.top() + 2.0), vec2(CELL_WIDTH - space::TIGHT, row.height() - 4.0))
}
