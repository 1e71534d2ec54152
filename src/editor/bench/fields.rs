//! Any field as an axis: the dialog that picks one, and the values that a new axis starts with.

use eframe::egui::{Context, ScrollArea};
use hitlab_lab::harness::{About, AxisFileKind, AxisValues, Cell, describe_axis, heading};
use hitlab_schema::{Asset, Kind, Reflect, Value, join_path};
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::link::Link;
use hitlab_sim::assets::setup::Setup;

use crate::editor::ui::{self, ListRow};

pub struct FieldPicker {
    query: String,
    /// Path, label and present value.
    fields: Vec<[String; 3]>,
}

impl FieldPicker {
    pub fn new(about: &About, setup: &Setup) -> Self {
        let parts = [
            ("", setup.scenario.to_value()),
            ("link", setup.scenario.shooter.link.to_value()),
            ("weapon", setup.weapon.to_value()),
            ("character", setup.character.to_value()),
            ("profile", setup.profile.to_value()),
        ];
        let mut leaves = Vec::new();
        parts.iter().for_each(|(prefix, value)| gather(prefix, value, &mut leaves));
        let described = leaves.into_iter().map(|(path, value)| {
            let (label, unit) = describe_axis(about, setup, &path);
            [path, heading(&label, unit), value]
        });
        Self { query: String::new(), fields: described.collect() }
    }

    /// Shows the dialog in `slot`, if there is one, until a path is picked or it is closed.
    pub fn finish(slot: &mut Option<Self>, context: &Context) -> Option<String> {
        let Self { query, fields } = slot.as_mut()?;
        let ((picked, closed), dismissed) = ui::dialog(context, "Sweep any field", 480.0, |ui| {
            let search = ui::search_field(ui, query, "Search fields");
            let entered = search.lost_focus() && ui.input(|input| input.key_pressed(eframe::egui::Key::Enter));
            search.request_focus();
            let words: Vec<String> = query.split_whitespace().map(str::to_lowercase).collect();
            let matches = |[path, label, _]: &&[String; 3]| {
                words.iter().all(|word| path.contains(word) || label.to_lowercase().contains(word))
            };
            let found: Vec<&[String; 3]> = fields.iter().filter(matches).collect();
            let mut picked = found.first().filter(|_| entered).map(|[path, ..]| path.clone());
            if found.is_empty() {
                ui::hint(ui, "No field of the scenario, link, weapon, character or aim profile has those words.");
            }
            let list = ScrollArea::vertical().max_height(360.0).min_scrolled_height(360.0).auto_shrink(false);
            list.show_rows(ui, 40.0, found.len(), |ui, visible| {
                for [path, label, value] in &found[visible] {
                    if ui.add(ListRow::new(label).subtitle(path).trailing(value)).clicked() {
                        picked = Some(path.clone());
                    }
                }
            });
            (picked, ui::close_button(ui))
        });
        slot.take_if(|_| closed || dismissed || picked.is_some());
        picked
    }
}

fn gather(path: &str, value: &Value, leaves: &mut Vec<(String, String)>) {
    match (value.as_f64(), value) {
        (Some(number), _) => return leaves.push((path.to_owned(), number.to_string())),
        (_, Value::Bool(on)) => leaves.push((path.to_owned(), on.to_string())),
        (_, Value::Variant(choice, index, _)) => leaves.push((path.to_owned(), choice.variants[*index].name.into())),
        _ => {}
    }
    for (index, child) in value.children().iter().enumerate() {
        let name = value.fields().get(index).map_or(index.to_string(), |field| field.name.to_owned());
        gather(&join_path(path, if value.is_wrapper() { "" } else { &name }), child, leaves);
    }
}

/// The values that an axis can be given from a menu. Empty for numbers.
pub fn choices(about: &About, setup: &Setup, key: &str) -> Vec<String> {
    let names = |built_in: &[(&str, &str)]| built_in.iter().map(|(name, _)| (*name).to_owned()).collect();
    match (about.axis(key).map(|axis| axis.takes), setup.field(key).map(|field| field.kind.required())) {
        (Some(AxisValues::Words(words)), _) => words.iter().map(|word| (*word).to_owned()).collect(),
        (Some(AxisValues::Files(AxisFileKind::Link)), _) => names(Link::BUILT_IN),
        (Some(AxisValues::Files(AxisFileKind::Character)), _) => names(Character::BUILT_IN),
        (None, Some(Kind::Bool)) => vec!["false".to_owned(), "true".to_owned()],
        (None, Some(Kind::Choice(choice))) => choice.variants.iter().map(|variant| variant.name.to_owned()).collect(),
        _ => Vec::new(),
    }
}

/// What a new axis starts with: all of its choices, or a few numbers around the present one.
pub fn suggested(about: &About, setup: &Setup, key: &str) -> Vec<String> {
    let cell = Cell::new(about, setup.clone(), |_| None);
    let (present, [least, most], whole) = match about.axis(key).map(|axis| axis.takes) {
        Some(AxisValues::Numbers { least, most, default }) => (Some(default(&cell)), [least, most], false),
        Some(AxisValues::Whole { least, most, default }) => (Some(default.into()), [least, most].map(f64::from), true),
        Some(AxisValues::Files(AxisFileKind::Weapon | AxisFileKind::Profile)) => {
            return Vec::from_iter(about.axis(key).map(|axis| axis.default_in(&cell).to_string()));
        }
        Some(_) => (None, [0.0; 2], false),
        None => {
            let field = setup.field(key);
            let whole = field.is_some_and(|field| matches!(field.kind.required(), Kind::Integer { .. }));
            let range = field.and_then(|field| field.range).unwrap_or((f64::MIN, f64::MAX));
            (setup.get(key).and_then(|value| value.as_f64()), range.into(), whole)
        }
    };
    let Some(present) = present else { return choices(about, setup, key) };
    // From zero there is nothing to take multiples of, so the field's range gives the scale.
    let from_zero = if most <= 1.0 { most / 2.0 } else { (most / 20.0).clamp(1.0, 20.0) };
    let (scale, shares): (f64, &[f64]) =
        if present == 0.0 { (from_zero, &[0.0, 0.25, 0.5, 1.0, 2.0]) } else { (present, &[0.25, 0.5, 1.0, 1.5, 2.0]) };
    let values = shares.iter().map(|share| (share * scale).clamp(least, most));
    let mut values: Vec<String> =
        values.map(|value| (if whole { value.round() } else { value } as f32).to_string()).collect();
    values.dedup();
    values
}
