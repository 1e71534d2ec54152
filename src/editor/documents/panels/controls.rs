//! The control that edits each kind of value, and its context menu.

use eframe::egui::{Rangef, Response, Ui};
use hitlab_schema::{Choice, Kind, Value};
use hitlab_sim::assets::scenario::Seat;

use super::rows::{PropertyRows, RowPlace};
use super::{SweepRequest, spaced};
use crate::editor::ui as widgets;
use crate::editor::ui::{Icon, NumberField};
use crate::platform::disk::AssetKind;

/// The range of a number that declares none.
const OPEN_RANGE: (f64, f64) = (-1e9, 1e9);

impl PropertyRows<'_> {
    pub fn control(&mut self, ui: &mut Ui, slot: &RowPlace, value: &mut Value) {
        let name = &slot.name();
        match (slot.kind, &mut *value) {
            (_, Value::Bool(on)) => drop(widgets::toggle(ui, name, on)),
            (_, Value::Text(text)) => match AssetKind::named_by(self.owner, &slot.path) {
                Some(kind) => self.picker.show(ui, name, kind, text),
                None => drop(widgets::text_field(ui, name, text, "")),
            },
            (Kind::Optional(_), _) => self.option(ui, slot, value),
            (Kind::Choice(choice), _) => self.choice(ui, slot, choice, value),
            (Kind::Tuple(item, count), _) if item.is_number() => {
                let width = (ui.available_width() - (count - 1) as f32 * ui.spacing().item_spacing.x) / count as f32;
                for index in 0..count {
                    let label = format!("{name} {}", ["X", "Y", "Z", "W"].get(index).unwrap_or(&""));
                    let left = ui.cursor().left();
                    self.number(
                        ui,
                        &RowPlace { label: &label, ..slot.child(value, index) },
                        &mut value.children_mut()[index],
                        width,
                    );
                    if count == widgets::color::AXES.len() {
                        let edge = Rangef::point(ui.min_rect().center().y).expand(7.0);
                        ui.painter().vline(left + 1.0, edge, (2.0, widgets::color::AXES[index]));
                    }
                }
            }
            (kind, _) if kind.is_number() => self.number(ui, slot, value, ui.available_width()),
            _ => {}
        }
    }

    pub fn number(&mut self, ui: &mut Ui, slot: &RowPlace, value: &mut Value, width: f32) {
        let Some(mut number) = value.as_f64() else { return };
        let (low, high) = match (slot.field.range, slot.kind) {
            (Some(range), _) => range,
            (None, Kind::Integer { min, max }) => (min as f64, max as f64),
            (None, _) => OPEN_RANGE,
        };
        let field = NumberField::new(slot.label, &mut number, low..=high).whole(matches!(value, Value::Integer(_)));
        let response = ui.add(field.unit(slot.field.unit).width(width));
        if response.changed() {
            *value = slot.kind.number(number);
        }
        self.menu(&response, slot, value);
    }

    fn option(&mut self, ui: &mut Ui, slot: &RowPlace, value: &mut Value) {
        let mut on = !value.children().is_empty();
        if widgets::toggle(ui, &format!("Use {}", slot.field.label), &mut on).changed() {
            let is_some = |value: &Value| matches!(value, Value::Optional(Some(_)));
            let first = || slot.saved.cloned().filter(is_some).or_else(|| Some((slot.field.default)()).filter(is_some));
            let named = AssetKind::named_by(self.owner, &slot.path).and_then(|kind| {
                let inherited = self.root.at(slot.field.name).filter(|_| Seat::inherits(self.owner, &slot.path));
                inherited.cloned().or_else(|| self.picker.choices(kind).into_iter().next().map(Value::Text))
            });
            let blank = || Value::some(named.unwrap_or_else(|| slot.kind.required().blank(slot.field.range)));
            let fresh = if on { first().unwrap_or_else(blank) } else { Value::Optional(None) };
            self.switch(ui, slot, value, (usize::from(!on), usize::from(on)), fresh);
        }
        let inner = slot.child(value, 0);
        match value.children_mut() {
            [content] => self.control(ui, &inner, content),
            _ if Seat::inherits(self.owner, &slot.path) => drop(widgets::hint(ui, "The scenario's")),
            _ => drop(widgets::hint(ui, "Not set")),
        }
    }

    fn choice(&mut self, ui: &mut Ui, slot: &RowPlace, choice: &'static Choice, value: &mut Value) {
        let Value::Variant(_, current, _) = *value else { return };
        let shown = widgets::dropdown(ui, &slot.name(), &spaced(choice.variants[current].name), |ui| {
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
    fn switch(&self, ui: &Ui, slot: &RowPlace, value: &mut Value, (from, to): (usize, usize), fresh: Value) {
        let key = |state| self.document.with((&slot.path, slot.kind.required().name(), state));
        ui.data_mut(|data| {
            let next = data.get_temp(key(to)).unwrap_or(fresh);
            data.insert_temp(key(from), std::mem::replace(value, next));
        });
    }

    pub fn menu(&mut self, response: &Response, slot: &RowPlace, value: &mut Value) {
        response.context_menu(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            if value.as_f64().is_some()
                && widgets::menu_item(ui, Some(Icon::ChartLine), "Sweep", "")
                    .on_hover_text("Run a benchmark over this field")
                    .clicked()
            {
                self.sweep = Some(SweepRequest { path: slot.path.clone() });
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
