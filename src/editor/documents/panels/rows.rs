//! Rows and groups for a tree of values. It edits the tree in place, and knows no particular asset.

use eframe::egui::{Align, Id, Rect, Response, Role, Sense, Ui, UiBuilder, WidgetInfo, pos2, vec2};

use super::{Sweep, spaced};
use crate::assets::document::Fault;
use crate::assets::schema::{Choice, Field, Kind, Value, join_path};
use crate::editor::ui::{self as widgets, Icon, Number, Property, color, font, space};

/// The range of a number that declares none.
const OPEN_RANGE: (f64, f64) = (-1e9, 1e9);

pub struct Rows<'a> {
    /// Tells one document's controls from another's, so that half-typed text never lands in the wrong one.
    pub document: Id,
    faults: &'a [Fault],
    hidden: &'a [&'a str],
    search: &'a str,
    pub sweep: Option<Sweep>,
    /// The list that is to gain an item, and where.
    pub growth: Option<(String, usize)>,
}

/// A place in the tree.
#[derive(Clone)]
pub struct Slot<'a> {
    pub path: String,
    pub label: &'a str,
    pub kind: Kind,
    /// Gives help, unit and range. A list's items share its field.
    pub field: &'static Field,
    pub saved: Option<&'a Value>,
}

impl<'a> Slot<'a> {
    pub fn of(field: &'static Field, path: String, saved: Option<&'a Value>) -> Self {
        Self { path, label: field.label, kind: field.kind, field, saved }
    }

    /// The slot of `parent`'s child at `index`.
    pub fn child(&self, parent: &Value, index: usize) -> Self {
        let saved =
            self.saved.filter(|saved| is_same_variant(saved, parent)).and_then(|saved| saved.children().get(index));
        match (parent.fields().get(index), self.kind) {
            (Some(field), _) if field.label.is_empty() => Self { kind: field.kind, saved, ..self.clone() },
            (Some(field), _) => Self::of(field, join_path(&self.path, field.name), saved),
            (None, Kind::List(item) | Kind::Tuple(item, _)) => {
                Self { path: format!("{}.{index}", self.path), kind: *item, saved, ..self.clone() }
            }
            (None, kind) => Self { kind: kind.required(), saved, ..self.clone() },
        }
    }

    pub fn differs(&self, value: &Value) -> bool {
        self.saved.is_some_and(|saved| saved != value)
    }
}

fn is_same_variant(a: &Value, b: &Value) -> bool {
    !matches!((a, b), (Value::Variant(_, a, _), Value::Variant(_, b, _)) if a != b)
}

/// Whether values of this kind may need rows below their own.
fn has_body(kind: Kind) -> bool {
    match kind.required() {
        Kind::Record(_) | Kind::List(_) => true,
        Kind::Choice(choice) => choice.variants.iter().any(|variant| !variant.fields.is_empty()),
        Kind::Tuple(item, _) => !item.is_number(),
        _ => false,
    }
}

impl<'a> Rows<'a> {
    pub fn new(document: Id, faults: &'a [Fault], hidden: &'a [&'a str], search: &'a str) -> Self {
        Self { document, faults, hidden, search, sweep: None, growth: None }
    }

    /// A record's plain fields, and then a section for each of the others.
    pub fn top_level(&mut self, ui: &mut Ui, path: &str, saved: Option<&Value>, record: &mut Value) {
        let fields = record.fields();
        for sections in [false, true] {
            for (index, field) in fields.iter().enumerate().filter(|(_, field)| has_body(field.kind) == sections) {
                let slot =
                    Slot::of(field, join_path(path, field.name), saved.and_then(|saved| saved.children().get(index)));
                self.field(ui, &slot, &mut record.children_mut()[index], true);
            }
        }
    }

    /// A value that is all that the panel shows.
    pub fn alone(&mut self, ui: &mut Ui, slot: &Slot, value: &mut Value) {
        if matches!(value, Value::Record(..)) { self.body(ui, slot, value) } else { self.field(ui, slot, value, false) }
    }

    pub fn field(&mut self, ui: &mut Ui, slot: &Slot, value: &mut Value, top: bool) {
        if self.hidden.contains(&slot.path.as_str()) || !self.finds(slot.field, value) {
            return;
        }
        let searching = !self.search.is_empty();
        // All that is inside a match is shown.
        let search = self.search;
        if self.names(slot.field) {
            self.search = "";
        }
        ui.push_id((&slot.path, searching), |ui| match slot.kind {
            kind if top && has_body(kind) => self.section(ui, slot, value),
            Kind::Record(_) | Kind::List(_) | Kind::Tuple(..) if has_body(slot.kind) => {
                let starts_open = searching || self.starts_open(value);
                if self.fold(ui, slot, value, starts_open, 0.0).0 {
                    indented(ui, |ui| self.body(ui, slot, value));
                }
            }
            kind => {
                self.row(ui, slot, value);
                if has_body(kind) && !value.children().is_empty() {
                    indented(ui, |ui| self.body(ui, slot, value));
                }
            }
        });
        self.search = search;
    }

    fn names(&self, field: &Field) -> bool {
        self.search.is_empty() || field.name.contains(self.search) || field.label.to_lowercase().contains(self.search)
    }

    fn finds(&self, field: &Field, value: &Value) -> bool {
        let inside = |(index, child)| self.finds(value.fields().get(index).unwrap_or(field), child);
        self.names(field) || value.children().iter().enumerate().any(inside)
    }

    fn starts_open(&self, value: &Value) -> bool {
        !matches!(value, Value::List(items) if items.len() > 8)
    }

    fn section(&mut self, ui: &mut Ui, slot: &Slot, value: &mut Value) {
        let (changed, broken) = (slot.differs(value), self.is_broken_within(&slot.path));
        let mark = |ui: &mut Ui| {
            let (rect, _) = ui.allocate_exact_size(vec2(space::GAP, space::CONTROL), Sense::hover());
            if changed || broken {
                ui.painter().circle_filled(rect.center(), 2.5, if broken { color::BAD } else { color::ACCENT_LIGHT });
            }
        };
        widgets::section_with(ui, slot.label, true, mark, |ui| {
            match slot.kind {
                Kind::Choice(_) => self.row(ui, &Slot { label: "Type", ..slot.clone() }, value),
                Kind::Optional(_) => self.row(ui, &Slot { label: "Enabled", ..slot.clone() }, value),
                _ => self.error_line(ui, &slot.path),
            }
            self.body(ui, slot, value);
        });
    }

    /// The rows below a value's own.
    pub fn body(&mut self, ui: &mut Ui, slot: &Slot, value: &mut Value) {
        if matches!(value, Value::List(_) | Value::Tuple(_)) && has_body(slot.kind) {
            return self.list(ui, slot, value);
        }
        let (wrapper, optional) = (value.is_wrapper(), matches!(value, Value::Optional(_)));
        for index in 0..value.children().len() {
            let (inner, child) = (slot.child(value, index), &mut value.children_mut()[index]);
            if optional || (wrapper && matches!(inner.kind, Kind::Record(_) | Kind::List(_))) {
                self.body(ui, &inner, child);
            } else {
                self.field(ui, &inner, child, false);
            }
        }
    }

    /// The header of a group inside a section, which leaves `spare` points free at its right. Returns whether it is open.
    pub fn fold(&mut self, ui: &mut Ui, slot: &Slot, value: &Value, starts_open: bool, spare: f32) -> (bool, Response) {
        let (_, row) = ui.allocate_space(vec2(ui.available_width(), space::CONTROL));
        let (id, rect) = (ui.make_persistent_id("fold"), row.with_max_x(row.right() - spare));
        let response = ui.interact(rect, id, Sense::click());
        let open = ui.data_mut(|data| {
            let open = data.get_temp_mut_or(id, starts_open);
            *open ^= response.clicked();
            *open
        });
        response.widget_info(|| WidgetInfo::selected(Role::DisclosureTriangle, ui.is_enabled(), open, slot.label));
        let tint = match (self.is_broken_within(&slot.path), response.hovered() || response.has_focus()) {
            (true, _) => color::BAD,
            (false, true) => color::TEXT_STRONG,
            (false, false) => color::TEXT,
        };
        let (painter, arrow) = (ui.painter(), if open { Icon::ChevronDown } else { Icon::ChevronRight });
        widgets::paint_icon(painter, pos2(rect.left() + 4.0, rect.center().y), arrow, 12.0, color::TEXT_WEAK);
        widgets::paint_text(painter, rect.with_min_x(rect.left() + 14.0), Align::Min, slot.label, font::body(), tint);
        if let Value::List(items) = value {
            let count = if items.len() == 1 { "1 item".to_owned() } else { format!("{} items", items.len()) };
            widgets::paint_text(painter, rect, Align::Max, &count, font::small(), color::TEXT_WEAK);
        }
        if slot.differs(value) {
            painter.circle_filled(pos2(rect.left() - 6.0, rect.center().y), 2.5, color::ACCENT_LIGHT);
        }
        self.error_line(ui, &slot.path);
        (open, if slot.field.help.is_empty() { response } else { response.on_hover_text(slot.field.help) })
    }

    /// One property row, with the control that suits its kind.
    pub fn row(&mut self, ui: &mut Ui, slot: &Slot, value: &mut Value) {
        let range = slot.field.range_text().filter(|_| !has_body(slot.kind));
        let detail = range.map_or_else(|| slot.path.clone(), |range| format!("{} · {range}", slot.path));
        let error = self.fault(|path| path == slot.path || (!has_body(slot.kind) && is_within(path, &slot.path)));
        let changed = match (slot.saved, &*value) {
            (Some(saved @ Value::Variant(..)), _) => !is_same_variant(saved, value),
            (Some(Value::Optional(Some(saved))), Value::Optional(Some(inner))) if has_body(slot.kind) => {
                !is_same_variant(saved, inner)
            }
            _ => slot.differs(value),
        };
        let property = Property::new(slot.label).help(slot.field.help).detail(&detail).changed(changed).error(error);
        let shown = ui.push_id(self.document, |ui| property.show(ui, |ui| self.control(ui, slot, value))).inner;
        if let Some(saved) = slot.saved.filter(|_| shown.reset) {
            value.clone_from(saved);
        }
        self.menu(&shown.label, slot, value);
    }

    pub fn control(&mut self, ui: &mut Ui, slot: &Slot, value: &mut Value) {
        let name =
            if slot.label == slot.field.label || slot.field.label.is_empty() { slot.label } else { slot.field.label };
        match (slot.kind, &mut *value) {
            (_, Value::Bool(on)) => drop(widgets::toggle(ui, name, on)),
            (_, Value::Text(text)) => drop(widgets::text_field(ui, name, text, "")),
            (Kind::Optional(_), _) => self.option(ui, slot, value),
            (Kind::Choice(choice), _) => self.choice(ui, slot, choice, value),
            (Kind::Tuple(item, count), _) if item.is_number() => {
                let width = (ui.available_width() - (count - 1) as f32 * ui.spacing().item_spacing.x) / count as f32;
                for index in 0..count {
                    let label = format!("{name} {}", ["X", "Y", "Z", "W"].get(index).unwrap_or(&""));
                    self.number(
                        ui,
                        &Slot { label: &label, ..slot.child(value, index) },
                        &mut value.children_mut()[index],
                        width,
                    );
                }
            }
            (kind, _) if kind.is_number() => self.number(ui, slot, value, ui.available_width()),
            _ => {}
        }
    }

    pub fn number(&mut self, ui: &mut Ui, slot: &Slot, value: &mut Value, width: f32) {
        let Some(mut number) = value.as_f64() else { return };
        let (low, high) = match (slot.field.range, slot.kind) {
            (Some(range), _) => range,
            (None, Kind::Integer { min, max }) => (min as f64, max as f64),
            (None, _) => OPEN_RANGE,
        };
        let field = Number::new(slot.label, &mut number, low..=high).whole(matches!(value, Value::Integer(_)));
        let response = ui.add(field.unit(slot.field.unit).width(width));
        if response.changed() {
            *value = slot.kind.number(number);
        }
        self.menu(&response, slot, value);
    }

    fn option(&mut self, ui: &mut Ui, slot: &Slot, value: &mut Value) {
        let mut on = !value.children().is_empty();
        if widgets::toggle(ui, &format!("Use {}", slot.field.label), &mut on).changed() {
            let is_some = |value: &Value| matches!(value, Value::Optional(Some(_)));
            let first = || slot.saved.cloned().filter(is_some).or_else(|| Some((slot.field.default)()).filter(is_some));
            let blank = || Value::some(slot.kind.required().blank(slot.field.range));
            let fresh = if on { first().unwrap_or_else(blank) } else { Value::Optional(None) };
            self.switch(ui, slot, value, (usize::from(!on), usize::from(on)), fresh);
        }
        let inner = slot.child(value, 0);
        match value.children_mut() {
            [content] => self.control(ui, &inner, content),
            _ => drop(widgets::hint(ui, "None")),
        }
    }

    fn choice(&mut self, ui: &mut Ui, slot: &Slot, choice: &'static Choice, value: &mut Value) {
        let Value::Variant(_, current, _) = *value else { return };
        let name = if slot.field.label.is_empty() { slot.label } else { slot.field.label };
        let shown = widgets::dropdown(ui, name, &spaced(choice.variants[current].name), |ui| {
            let mut picked = None;
            for (index, variant) in choice.variants.iter().enumerate() {
                let item = widgets::menu_item(ui, (index == current).then_some(Icon::Check), &spaced(variant.name), "");
                let item = if variant.help.is_empty() { item } else { item.on_hover_text(variant.help) };
                picked = picked.or((item.clicked() && index != current).then_some(index));
            }
            picked
        });
        let Some(picked) = shown.inner.flatten() else { return };
        let saved = slot.saved.filter(|saved| matches!(saved, Value::Variant(_, index, _) if *index == picked));
        let fresh = saved.cloned().unwrap_or_else(|| carried_over(value, choice.blank(picked)));
        // An option's two states take the first two numbers.
        self.switch(ui, slot, value, (current + 2, picked + 2), fresh);
    }

    /// Moves between two states of a value. Coming back to one brings back what it held.
    fn switch(&self, ui: &Ui, slot: &Slot, value: &mut Value, (from, to): (usize, usize), fresh: Value) {
        let key = |state| self.document.with((&slot.path, choice_name(slot.kind), state));
        ui.data_mut(|data| {
            let next = data.get_temp(key(to)).unwrap_or(fresh);
            data.insert_temp(key(from), std::mem::replace(value, next));
        });
    }

    fn menu(&mut self, response: &Response, slot: &Slot, value: &mut Value) {
        response.context_menu(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            if let Some(number) = value.as_f64()
                && widgets::menu_item(ui, Some(Icon::ChartLine), "Sweep", "")
                    .on_hover_text("Run a benchmark over this field")
                    .clicked()
            {
                self.sweep = Some(Sweep { path: slot.path.clone(), value: number, field: slot.field });
            }
            let default = (slot.field.default)();
            if slot.path.ends_with(slot.field.name)
                && std::mem::discriminant(&default) == std::mem::discriminant(value)
                && widgets::menu_item(ui, Some(Icon::RotateCcw), "Reset to default", "").clicked()
            {
                *value = default;
            }
            if widgets::menu_item(ui, Some(Icon::Link), "Copy field path", "").clicked() {
                ui.ctx().copy_text(slot.path.clone());
            }
        });
    }

    pub fn fault(&self, at: impl Fn(&str) -> bool) -> Option<&'a str> {
        self.faults.iter().find(|fault| at(&fault.path)).map(|fault| fault.cause.as_str())
    }

    fn is_broken_within(&self, path: &str) -> bool {
        self.fault(|at| is_within(at, path)).is_some()
    }

    fn error_line(&self, ui: &mut Ui, path: &str) {
        if let Some(cause) = self.fault(|at| at == path) {
            widgets::inline_error(ui, cause);
        }
    }
}

pub fn is_within(path: &str, parent: &str) -> bool {
    path.strip_prefix(parent).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn choice_name(kind: Kind) -> &'static str {
    match kind.required() {
        Kind::Choice(choice) => choice.name,
        Kind::Record(record) => record.name,
        _ => "",
    }
}

/// `fresh` with the numbers that `old` holds under the same names, so that a rate survives a change of fire mode.
fn carried_over(old: &Value, mut fresh: Value) -> Value {
    for (field, value) in fresh.fields().iter().zip(fresh.children_mut()) {
        let same = old.fields().iter().zip(old.children()).find(|(other, _)| other.name == field.name);
        if let Some(number) =
            same.and_then(|(_, old)| old.as_f64()).filter(|_| field.kind.is_number() && !field.name.is_empty())
        {
            *value = Some(field.kind.number(number))
                .filter(|number| field.refusal(number).is_none())
                .unwrap_or(value.clone());
        }
    }
    fresh
}

/// Rows set in from the left, along a guide line.
pub fn indented(ui: &mut Ui, rows: impl FnOnce(&mut Ui)) {
    let outer = ui.available_rect_before_wrap();
    let inner = Rect::from_min_max(outer.min + vec2(14.0, 0.0), outer.max);
    let id = ui.make_persistent_id("indented");
    let used = ui.scope_builder(UiBuilder::new().scope_id(id).max_rect(inner), rows).response.rect;
    ui.painter().vline(outer.left() + 3.5, used.y_range(), (1.0, color::LINE));
}
