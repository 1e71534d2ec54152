//! The two halves of the import dialog: each column with its field and unit, and the weapons that they give.

use eframe::egui::{Align, Layout, Rect, ScrollArea, Sense, Ui, UiBuilder, vec2};
use hitlab_import::weapon_table::{FieldSlot, ImportedRow, MappedColumn, Unit};
use hitlab_schema::{Reflect, Value};

use super::draft::ImportDraft;
use crate::editor::ui;
use crate::editor::ui::{Icon, ListColumn, TableCell, color, font, number_text, space};

/// Heading, first cell, field and unit, as shares of the width.
const EDGES: [f32; 5] = [0.0, 0.24, 0.38, 0.74, 1.0];

/// Returns whether the mapping changed.
pub fn columns(ui: &mut Ui, draft: &mut ImportDraft) -> bool {
    let before = (draft.guess.mapping.clone(), draft.guess.doubts.len());
    let [heading, sample, field, unit] = parts(ui);
    for (rect, title) in [(heading, "Column"), (sample, "First cell"), (field, "Field"), (unit, "Its unit")] {
        ui::paint_text(ui.painter(), rect, Align::Min, title, font::small(), color::TEXT_WEAK);
    }
    ScrollArea::vertical().id_salt("columns").auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        (0..before.0.columns.len()).for_each(|index| column(ui, draft, index));
    });
    draft.guess.mapping != before.0 || draft.guess.doubts.len() != before.1
}

fn parts(ui: &mut Ui) -> [Rect; 4] {
    let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), space::ROW), Sense::hover());
    let x = |edge: usize| row.left() + row.width() * EDGES[edge];
    [0, 1, 2, 3].map(|part| Rect::from_x_y_ranges(x(part)..=x(part + 1) - space::TIGHT, row.y_range()))
}

fn column(ui: &mut Ui, draft: &mut ImportDraft, index: usize) {
    let (sheet, mapped) = (&draft.source.sheet, draft.guess.mapping.columns[index].clone());
    let Some(first) = sheet.column(index).next().or((!mapped.heading.is_empty()).then_some("")) else { return };
    let ([heading, sample, field, unit], mut slot) = (parts(ui), mapped.slot());
    let ink = if slot.is_some() { color::TEXT_STRONG } else { color::TEXT_WEAK };
    ui::paint_text(ui.painter(), heading, Align::Min, &mapped.heading, font::body(), ink);
    ui::paint_text(ui.painter(), sample, Align::Min, first, font::small_figure(), color::TEXT_WEAK);
    let mut within = |rect: Rect, salt: &str| {
        ui.new_child(
            ui::filling(UiBuilder::new())
                .id_salt((index, salt))
                .max_rect(rect)
                .layout(Layout::left_to_right(Align::Center)),
        )
    };
    let pairs = draft.guess.mapping.columns.iter().filter_map(|it| it.slot()?.pair()).max().map_or(0, |last| last + 1);
    let offered = |slot: &FieldSlot| slot.pair().is_none_or(|pair| pair <= pairs.max(1));
    if pick_slot(&mut within(field, "field"), &format!("Field of {}", mapped.heading), &mut slot, offered) {
        draft.guess.assign(sheet, index, slot.map_or("", |slot| &slot.path), None);
    } else if let Some(slot) = slot {
        let units: Vec<(Unit, &str)> = Unit::fitting(slot).iter().map(|unit| (*unit, unit.label(slot))).collect();
        let (mut ui, name) = (within(unit, "unit"), format!("Unit of {}", mapped.heading));
        if units.len() > 1 {
            ui::select(&mut ui, &name, &mut draft.guess.mapping.columns[index].unit, &units);
        } else {
            ui::hint(&mut ui, slot.unit);
        }
    }
}

/// In Hitlab's own units, so that a wrong guess stands out.
pub fn weapons(ui: &mut Ui, lines: &[ImportedRow], mapped: &[MappedColumn]) {
    let whole =
        |slot: &'static FieldSlot| if slot.is_of_curve() { FieldSlot::at("damage.falloff") } else { Some(slot) };
    let mut slots: Vec<&FieldSlot> = Vec::new();
    for slot in mapped.iter().filter_map(|column| whole(column.slot()?)).filter(|slot| slot.path != "name") {
        if slots.iter().all(|other| other.path != slot.path) {
            slots.push(slot);
        }
    }
    let of_slot = |slot: &&FieldSlot| {
        // "Time" or "Cap" alone could be of several things.
        let own = slot.label.rmatch_indices(" › ").nth(1).map_or(0, |(at, arrow)| at + arrow.len());
        let title = format!("{} {}", &slot.label[own..], slot.unit).trim_end().to_owned();
        if slot.is_number() { ListColumn::number(title) } else { ListColumn::text(title) }.help(&slot.label)
    };
    let columns: Vec<ListColumn> =
        [ListColumn::text("Weapon"), ListColumn::text("File")].into_iter().chain(slots.iter().map(of_slot)).collect();
    let weapons: Vec<_> = lines.iter().filter_map(ImportedRow::imported).collect();
    let cell = |row: usize, column: usize| match (column, weapons[row]) {
        (0, it) => TableCell::text(&it.weapon.name),
        (1, it) if it.before.is_none() => TableCell::text("new").color(color::GOOD),
        (1, it) if it.before.as_ref() == Some(&it.weapon) => TableCell::text("same").color(color::TEXT_WEAK),
        (1, _) => TableCell::text("changes").color(color::WARN),
        (_, it) if slots[column - 2].path == "damage.falloff" => TableCell::text(it.weapon.damage.falloff.in_words()),
        (_, it) => match slots[column - 2].read(&it.weapon.to_value()).map(|value| (value.as_f64(), value)) {
            Some((Some(number), _)) => TableCell::number(number, number_text(number, 4)),
            Some((_, Value::Variant(choice, index, _))) => TableCell::text(choice.variants[index].name),
            Some((_, Value::Text(text))) => TableCell::text(text),
            Some((_, Value::Optional(None))) | None => TableCell::text("–").color(color::TEXT_FAINT),
            Some((_, other)) => TableCell::text(other.to_string()),
        },
    };
    ui::Table::new("Imported weapons", &columns).show(ui, weapons.len(), cell);
}

/// A menu of a weapon's fields, under one entry for none. Returns whether one was picked.
fn pick_slot(
    ui: &mut Ui,
    name: &str,
    chosen: &mut Option<&'static FieldSlot>,
    offered: impl Fn(&FieldSlot) -> bool,
) -> bool {
    const NONE: &str = "Not read";
    let current = chosen.map(|slot| slot.path.as_str());
    let menu = ui::dropdown(ui, name, chosen.map_or(NONE, |slot| &slot.label), |ui| {
        let slots = FieldSlot::all().iter().filter(|slot| offered(slot)).map(Some);
        let mut picked = None;
        for slot in std::iter::once(None).chain(slots) {
            let check = (slot.map(|slot| slot.path.as_str()) == current).then_some(Icon::Check);
            let (label, unit) = slot.map_or((NONE, ""), |slot| (&slot.label, slot.unit));
            picked = ui::menu_item(ui, check, label, unit).clicked().then_some(slot).or(picked);
        }
        picked
    });
    menu.inner.flatten().map(|slot| *chosen = slot).is_some()
}
