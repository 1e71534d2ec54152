//! Lists in the property panel. Items of a few numbers make a table; others fold one by one.

use eframe::egui::{Align, Layout, Rect, Response, Role, Sense, Ui, UiBuilder, WidgetInfo, pos2, vec2};
use hitlab_schema::{Field, Kind, Value};

use super::rows::{PropertyRows, RowPlace, indented, is_within};
use crate::editor::ui::{self as widgets, Button, Icon, color, font, space};

const NUMBER_WIDTH: f32 = 22.0;
const MAX_COLUMNS: usize = 4;

#[derive(Clone, Copy)]
enum ListEdit {
    InsertAfter,
    MoveUp,
    MoveDown,
    Remove,
}

impl PropertyRows<'_> {
    pub fn list(&mut self, ui: &mut Ui, slot: &RowPlace, list: &mut Value) {
        let (Kind::List(item) | Kind::Tuple(item, _)) = slot.kind else { return };
        let count = list.children().len();
        if let (Kind::Record(record), true) = (*item, is_tabular(*item) && count > 0) {
            table_header(ui, record.fields);
        }
        let mut change = None;
        for index in 0..count {
            let (inner, value) = (slot.child(list, index), &mut list.children_mut()[index]);
            let shown = ui.push_id(index, |ui| match is_tabular(*item) {
                true => self.table_row(ui, &inner, value, index),
                false => self.folding_item(ui, &inner, value, index, count),
            });
            change = change.or(shown.inner.map(|change| (change, index)));
        }
        let Value::List(items) = list else { return };
        match change {
            Some((ListEdit::InsertAfter, index)) => self.growth = Some((slot.path.clone(), index + 1)),
            Some((ListEdit::MoveUp, index)) => items.swap(index, index.saturating_sub(1)),
            Some((ListEdit::MoveDown, index)) => items.swap(index, (index + 1).min(count - 1)),
            Some((ListEdit::Remove, index)) => drop(items.remove(index)),
            None => {}
        }
        let noun = super::spaced(item.name().unwrap_or("item")).to_lowercase();
        if ui.add(Button::new(&format!("Add {noun}")).icon(Icon::Plus).quiet()).clicked() {
            self.growth = Some((slot.path.clone(), count));
        }
    }

    fn table_row(&mut self, ui: &mut Ui, slot: &RowPlace, item: &mut Value, index: usize) -> Option<ListEdit> {
        let (_, row) = ui.allocate_space(vec2(ui.available_width(), space::CONTROL));
        let error = self.fault(|path| is_within(path, &slot.path));
        let mut change = None;
        if ui.is_rect_visible(row) {
            let id = ui.make_persistent_id(self.document);
            let number = ui.interact(row.with_max_x(row.left() + NUMBER_WIDTH), id, Sense::CLICK);
            let label = (index + 1).to_string();
            number.widget_info(|| WidgetInfo::labeled(Role::Label, ui.is_enabled(), &label));
            let tint = if error.is_some() { color::BAD } else { color::TEXT_WEAK };
            widgets::paint_text(ui.painter(), number.rect, Align::Min, &label, font::small_figure(), tint);
            if slot.saved != Some(item) {
                ui.painter().circle_filled(pos2(row.left() - 6.0, row.center().y), 2.5, color::ACCENT_LIGHT);
            }
            for (column, cell) in cells(row, item.children().len().max(1)).enumerate() {
                let (inner, value) = match item.children().is_empty() {
                    true => (slot.clone(), &mut *item),
                    false => (slot.child(item, column), &mut item.children_mut()[column]),
                };
                let label = format!("{} {label}", inner.label);
                self.number(
                    &mut place(ui, id.with(column), cell),
                    &RowPlace { label: &label, ..inner },
                    value,
                    cell.width(),
                );
            }
            change = item_controls(ui, &number, row, index);
        }
        if let Some(error) = error {
            widgets::inline_error(ui, error);
        }
        change
    }

    fn folding_item(
        &mut self,
        ui: &mut Ui,
        slot: &RowPlace,
        item: &mut Value,
        index: usize,
        count: usize,
    ) -> Option<ListEdit> {
        let name = match (item.at("name"), &*item) {
            _ if let Some([Value::Text(file)]) = item.at("file").map(Value::children) => super::short_name(file).into(),
            (Some(Value::Text(name)), _) | (_, Value::Text(name)) => name.clone(),
            (_, Value::Variant(choice, variant, _)) if let Some(Value::Text(path)) = item.at("path") => {
                format!("{} {path}", choice.variants[*variant].name)
            }
            (_, Value::Variant(choice, variant, _)) => super::spaced(choice.variants[*variant].name),
            (_, Value::Record(record, _)) => super::spaced(record.name),
            _ => String::new(),
        };
        let label = format!("{} · {name}", index + 1);
        let (open, header) =
            self.fold(ui, &RowPlace { label: &label, ..slot.clone() }, item, count <= 2, space::CONTROL);
        let change = item_controls(ui, &header, header.rect.with_max_x(header.rect.right() + space::CONTROL), index);
        if open {
            indented(ui, |ui| match slot.kind {
                Kind::Record(_) | Kind::List(_) => self.body(ui, slot, item),
                Kind::Choice(_) => {
                    self.row(ui, &RowPlace { label: "Type", ..slot.clone() }, item);
                    self.body(ui, slot, item);
                }
                _ => self.field(ui, &RowPlace { label: "Value", ..slot.clone() }, item, false),
            });
        }
        change
    }
}

/// Labels wrap, since narrow columns would cut `Random right` and `Random up` to the same word.
fn table_header(ui: &mut Ui, fields: &[Field]) {
    let strip = ui.available_rect_before_wrap();
    let label = |(field, cell): (&Field, Rect)| {
        ui.painter().layout(field.label.to_owned(), font::small(), color::TEXT_WEAK, cell.width() + 2.0)
    };
    let labels: Vec<_> = fields.iter().zip(cells(strip, fields.len())).map(label).collect();
    let height = labels.iter().map(|label| label.size().y).fold(0.0, f32::max);
    let (_, row) = ui.allocate_space(vec2(strip.width(), height));
    for ((field, label), cell) in fields.iter().zip(labels).zip(cells(row, fields.len())) {
        ui.painter().galley(cell.left_bottom() + vec2(2.0, -label.size().y), label, color::TEXT_WEAK);
        ui.interact(cell, ui.make_persistent_id(field.name), Sense::hover()).on_hover_text(field.help);
    }
}

fn is_tabular(item: Kind) -> bool {
    match item {
        Kind::Record(record) => {
            record.fields.len() <= MAX_COLUMNS && record.fields.iter().all(|field| field.kind.is_number())
        }
        Kind::Tuple(item, count) => count <= MAX_COLUMNS && item.is_number(),
        other => other.is_number(),
    }
}

/// The columns of a table row, between its number and its button.
fn cells(row: Rect, count: usize) -> impl Iterator<Item = Rect> {
    let pitch = (row.width() - NUMBER_WIDTH - space::CONTROL) / count as f32;
    (0..count).map(move |column| {
        let left = row.left() + NUMBER_WIDTH + column as f32 * pitch;
        Rect::from_x_y_ranges(left..=left + pitch - space::TIGHT, row.y_range())
    })
}

fn place(ui: &mut Ui, id: eframe::egui::Id, rect: Rect) -> Ui {
    ui.new_child(UiBuilder::new().scope_id(id).max_rect(rect).layout(Layout::left_to_right(Align::Center)))
}

/// The button at the end of an item's row, and the menu on its `handle`.
fn item_controls(ui: &mut Ui, handle: &Response, row: Rect, index: usize) -> Option<ListEdit> {
    let mut end = place(ui, handle.id.with("remove"), row.with_min_x(row.right() - space::CONTROL));
    let mut change = widgets::icon_button(&mut end, Icon::X, &format!("Remove item {}", index + 1))
        .clicked()
        .then_some(ListEdit::Remove);
    handle.context_menu(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (choice, icon, label) in [
            (ListEdit::InsertAfter, Icon::Plus, "Insert below"),
            (ListEdit::MoveUp, Icon::ArrowUp, "Move up"),
            (ListEdit::MoveDown, Icon::ArrowDown, "Move down"),
            (ListEdit::Remove, Icon::X, "Remove"),
        ] {
            change = change.or(widgets::menu_item(ui, Some(icon), label, "").clicked().then_some(choice));
        }
    });
    change
}

/// `root` with one more item in the list at `path`, at `index` if that keeps it valid.
///
/// Lists often must rise, so it tries in turn: a copy of the item before, the point halfway to the next, a step onward,
/// and the point halfway between the two before.
pub fn grown(root: &Value, kind: Kind, path: &str, index: usize, is_valid: impl Fn(&Value) -> bool) -> Option<Value> {
    let mut scratch = root.clone();
    let found = scratch.reach(kind, path).ok()?.unwrapped();
    let (Kind::List(item), items) = (found.kind, found.value.children()) else { return None };
    let blank = item.blank(found.field.and_then(|field| field.range));
    let at = |back: usize| index.checked_sub(back).and_then(|index| items.get(index));
    let mut candidates = Vec::new();
    if let Some(last) = at(1) {
        candidates.push((index, last.clone()));
        candidates.extend(at(0).map(|next| (index, mixed(last, next, 0.5))));
        let mut onward = last.clone();
        if let (Some(first), [lead, ..]) = (onward.children_mut().first_mut(), last.children()) {
            let before = at(2).and_then(|before| before.children().first()).cloned();
            *first = mixed(&before.unwrap_or(Value::F64(0.0)), lead, 2.0);
        }
        candidates.push((index, onward));
        candidates.extend(at(2).map(|before| (index - 1, mixed(before, last, 0.5))));
    }
    candidates.push((index, blank));
    let with = |(index, item): &(usize, Value)| {
        let mut root = root.clone();
        if let Value::List(items) = root.reach(kind, path).ok()?.unwrapped().value {
            items.insert(*index, item.clone());
        }
        Some(root)
    };
    candidates.iter().filter_map(with).find(is_valid).or_else(|| with(&candidates[0]))
}

/// `to`, with each number moved to `share` of the way from `from`'s.
fn mixed(from: &Value, to: &Value, share: f64) -> Value {
    let mut mix = to.clone();
    let number = from.as_f64().zip(to.as_f64()).map(|(from, to)| ((from + (to - from) * share) * 1e4).round() / 1e4);
    match (&mut mix, number) {
        (Value::F32(x), Some(number)) => *x = number as f32,
        (Value::F64(x), Some(number)) => *x = number,
        (Value::Record(_, children) | Value::Tuple(children), _) => {
            children.iter_mut().zip(from.children()).for_each(|(child, from)| *child = mixed(from, child, share));
        }
        _ => {}
    }
    mix
}
