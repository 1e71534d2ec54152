//! Rows and groups for a tree of values. It edits the tree in place, and knows no particular asset.

use eframe::egui::{Align, Id, Rect, Response, Role, Sense, Ui, UiBuilder, WidgetInfo, pos2, vec2};
use hitlab_schema::document::Fault;
use hitlab_schema::{Field, Kind, Value, join_path};

use super::picker::FilePicker;
use crate::editor::documents::{DocumentId, Query};
use crate::editor::ui::{self as widgets, Icon, Property, color, font, space};

const SWITCH: &str = "enabled";
/// Longer lists start folded.
const SHORT_LIST: usize = 8;

/// A number that the user asked to run a benchmark over.
#[derive(Clone, Debug)]
pub struct SweepRequest {
    /// As `--set` takes it.
    pub path: String,
}

pub struct PropertyRows<'a> {
    /// Tells one document's controls from another's, so that half-typed text never lands in the wrong one.
    pub document: Id,
    /// The asset's kind.
    pub owner: &'static str,
    /// The whole asset, as it was before this frame.
    pub root: &'a Value,
    pub picker: FilePicker,
    faults: &'a [Fault],
    hidden: &'a [&'a str],
    /// Empty inside a match, all of which is shown.
    search: &'a str,
    query: Query,
    /// The path of a field that the current section's header shows.
    in_header: Option<String>,
    pub sweep: Option<SweepRequest>,
    /// The list that is to gain an item, and where.
    pub growth: Option<(String, usize)>,
}

/// A place in the tree.
#[derive(Clone)]
pub struct RowPlace<'a> {
    pub path: String,
    pub label: &'a str,
    pub kind: Kind,
    /// Gives help, unit and range. A list's items share its field.
    pub field: &'static Field,
    pub saved: Option<&'a Value>,
}

impl<'a> RowPlace<'a> {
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

    /// The control's accessible name. A row that is labeled only `Type` says of what.
    pub fn name(&self) -> String {
        match self.field.label {
            own if own.is_empty() || own == self.label => self.label.to_owned(),
            own => format!("{own} {}", self.label.to_lowercase()),
        }
    }

    pub fn differs(&self, value: &Value) -> bool {
        self.saved.is_some_and(|saved| saved != value)
    }
}

fn is_same_variant(a: &Value, b: &Value) -> bool {
    !matches!((a, b), (Value::Variant(_, a, _), Value::Variant(_, b, _)) if a != b)
}

fn is_long_list(value: &Value) -> bool {
    matches!(value, Value::List(items) if items.len() > SHORT_LIST)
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

impl<'a> PropertyRows<'a> {
    pub fn new(
        owner: &'static str,
        root: &'a Value,
        document: DocumentId,
        faults: &'a [Fault],
        hidden: &'a [&'a str],
        search: &'a str,
    ) -> Self {
        let document = Id::unique((owner, document));
        Self {
            document,
            owner,
            root,
            picker: FilePicker::default(),
            faults,
            hidden,
            search,
            query: Query::new(search),
            in_header: None,
            sweep: None,
            growth: None,
        }
    }

    /// A record's plain fields, and then a section for each of the others.
    pub fn top_level(&mut self, ui: &mut Ui, path: &str, saved: Option<&Value>, record: &mut Value) {
        let fields = record.fields();
        for sections in [false, true] {
            for (index, field) in fields.iter().enumerate().filter(|(_, field)| has_body(field.kind) == sections) {
                let slot = RowPlace::of(
                    field,
                    join_path(path, field.name),
                    saved.and_then(|saved| saved.children().get(index)),
                );
                self.field(ui, &slot, &mut record.children_mut()[index], true);
            }
        }
    }

    /// A value that is all that the panel shows.
    pub fn alone(&mut self, ui: &mut Ui, slot: &RowPlace, value: &mut Value) {
        if matches!(value, Value::Record(..)) { self.body(ui, slot, value) } else { self.field(ui, slot, value, false) }
    }

    pub fn field(&mut self, ui: &mut Ui, slot: &RowPlace, value: &mut Value, top: bool) {
        let hidden = self.hidden.contains(&slot.path.as_str()) || self.in_header.as_ref() == Some(&slot.path);
        if hidden || !self.finds(slot.field, value) {
            return;
        }
        let searching = !self.search.is_empty();
        // All that is inside a match is shown.
        let search = self.search;
        if self.names(slot.field) {
            self.search = "";
        }
        ui.push_id((&slot.path, searching), |ui| match slot.kind {
            kind if top && has_body(kind) => self.section(ui, slot, value, searching),
            Kind::Record(_) | Kind::List(_) | Kind::Tuple(..) if has_body(slot.kind) => {
                let starts_open = searching || !is_long_list(value);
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
        self.search.is_empty() || self.query.finds(&format!("{} {}", field.label, field.name), field.help)
    }

    fn finds(&self, field: &Field, value: &Value) -> bool {
        let inside = |(index, child)| self.finds(value.fields().get(index).unwrap_or(field), child);
        self.names(field) || value.children().iter().enumerate().any(inside)
    }

    fn section(&mut self, ui: &mut Ui, slot: &RowPlace, value: &mut Value, searching: bool) {
        let (changed, broken) = (slot.differs(value), self.is_broken_within(&slot.path));
        // A record's `enabled` field is a switch in its header, and dims the rest.
        let mut enabled = if let Some(Value::Bool(on)) = value.at(SWITCH) { Some(*on) } else { None };
        let was_enabled = enabled;
        let header = |ui: &mut Ui| {
            if let Some(on) = &mut enabled {
                widgets::toggle(ui, &format!("{} enabled", slot.label), on);
            }
            let (rect, _) = ui.allocate_exact_size(vec2(space::GAP, space::CONTROL), Sense::hover());
            if changed || broken {
                ui.painter().circle_filled(rect.center(), 2.5, if broken { color::BAD } else { color::ACCENT_LIGHT });
            }
        };
        let starts_open = searching || !is_long_list(value);
        widgets::section_with(ui, slot.label, starts_open, header, |ui| {
            self.in_header = was_enabled.map(|_| join_path(&slot.path, SWITCH));
            if was_enabled == Some(false) {
                ui.multiply_opacity(0.5);
            }
            match slot.kind {
                Kind::Choice(_) => self.row(ui, &RowPlace { label: "Type", ..slot.clone() }, value),
                Kind::Optional(_) => self.row(ui, &RowPlace { label: "Enabled", ..slot.clone() }, value),
                _ => self.error_line(ui, &slot.path),
            }
            self.body(ui, slot, value);
        });
        if let Some(on) = enabled.filter(|_| enabled != was_enabled)
            && let Ok(found) = value.reach(slot.kind, SWITCH)
        {
            *found.value = Value::Bool(on);
        }
    }

    /// The rows below a value's own.
    pub fn body(&mut self, ui: &mut Ui, slot: &RowPlace, value: &mut Value) {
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
    pub fn fold(
        &mut self,
        ui: &mut Ui,
        slot: &RowPlace,
        value: &Value,
        starts_open: bool,
        spare: f32,
    ) -> (bool, Response) {
        let (_, row) = ui.allocate_space(vec2(ui.available_width(), space::CONTROL));
        let (id, rect) = (ui.make_persistent_id("fold"), row.with_max_x(row.right() - spare));
        let response = ui.interact(rect, id, Sense::click());
        let open = ui.data(|data| data.get_temp(id)).unwrap_or(starts_open) != response.clicked();
        ui.data_mut(|data| data.insert_temp(id, open));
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
            let count = widgets::quantity(items.len() as f64, "items");
            widgets::paint_text(painter, rect, Align::Max, &count, font::small(), color::TEXT_WEAK);
        }
        if slot.differs(value) {
            painter.circle_filled(pos2(rect.left() - 6.0, rect.center().y), 2.5, color::ACCENT_LIGHT);
        }
        self.error_line(ui, &slot.path);
        (open, if slot.field.help.is_empty() { response } else { response.on_hover_text(slot.field.help) })
    }

    /// One property row, with the control that suits its kind.
    pub fn row(&mut self, ui: &mut Ui, slot: &RowPlace, value: &mut Value) {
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
        // With an id that does not count the widgets before it, a drag outlasts an error that appears above.
        let scope = UiBuilder::new().scope_id(ui.make_persistent_id(self.document));
        let shown = ui.scope_builder(scope, |ui| property.show(ui, |ui| self.control(ui, slot, value))).inner;
        if let Some(saved) = slot.saved.filter(|_| shown.reset) {
            value.clone_from(saved);
        }
        self.menu(&shown.label, slot, value);
    }

    pub fn fault(&self, at: impl Fn(&str) -> bool) -> Option<&'a str> {
        self.faults.iter().find(|fault| at(&fault.path)).map(Fault::cause_alone)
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

/// Rows set in from the left, along a guide line.
pub fn indented(ui: &mut Ui, rows: impl FnOnce(&mut Ui)) {
    let outer = ui.available_rect_before_wrap();
    let inner = Rect::from_min_max(outer.min + vec2(14.0, 0.0), outer.max);
    let id = ui.make_persistent_id("indented");
    let used = ui.scope_builder(UiBuilder::new().scope_id(id).max_rect(inner), rows).response.rect;
    ui.painter().vline(outer.left() + 3.5, used.y_range(), (1.0, color::LINE));
}
