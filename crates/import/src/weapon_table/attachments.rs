//! A cell that lists a gun's fitted attachments by name, as in `Foregrip, Extended magazine`.

use hitlab_schema::{Reflect, Value};
use hitlab_sim::assets::bundle::{AnyLinked, Linked};
use hitlab_sim::assets::weapon::{Attachment, SharedAttachment, Weapon};

use super::cell::{self, CellValue, folded};

const SEPARATORS: [char; 4] = [',', ';', '|', '\n'];

/// A count of slots is not, and neither is a nested structure.
pub(super) fn is_list_of_names(cell: &str) -> bool {
    cell.parse::<f64>().is_err() && !cell.starts_with(['{', '[', '('])
}

fn names(cell: &str) -> impl Iterator<Item = &str> {
    let is_name = |name: &&str| !cell::is_blank(name) && !name.eq_ignore_ascii_case("none");
    cell.split(SEPARATORS).map(str::trim).filter(is_name)
}

/// `attachments/grip.ron` is `grip`.
fn stem(file: &Linked<SharedAttachment>) -> &str {
    file.name().rsplit(['/', '\\']).next().unwrap_or(file.name()).trim_end_matches(".ron")
}

/// Its own name or, if it has none, its file's.
fn title(part: &Attachment) -> &str {
    part.file.as_ref().filter(|_| part.name == Attachment::default().name).map_or(&part.name, stem)
}

fn is_called(part: &Attachment, name: &str) -> bool {
    [title(part)].into_iter().chain(part.file.as_ref().map(stem)).any(|own| folded(own) == folded(name))
}

fn listed_in(weapon: &Value) -> Vec<Attachment> {
    weapon.at("attachments").and_then(Vec::from_value).expect("a weapon has a list of attachments")
}

/// The weapon's cell. It is `like`, if that lists the same parts.
pub(super) fn cell_of(weapon: &Value, like: &CellValue) -> CellValue {
    let fitted: Vec<Attachment> = listed_in(weapon).into_iter().filter(|part| part.fitted).collect();
    let said = if let CellValue::Word(cell) = like { cell.as_str() } else { "" };
    let all_said = fitted.iter().all(|part| names(said).any(|name| is_called(part, name)));
    if all_said && names(said).all(|name| fitted.iter().any(|part| is_called(part, name))) {
        return like.clone();
    }
    let separator = said.chars().find(|letter| SEPARATORS.contains(letter)).unwrap_or(',');
    let titles: Vec<&str> = fitted.iter().map(title).collect();
    CellValue::Word(if titles.is_empty() { "None".to_owned() } else { titles.join(&format!("{separator} ")) })
}

/// Fits the parts that the cell lists, and takes off the others. A name that is new to the gun joins its list.
pub(super) fn fit(weapon: &mut Value, cell: &str) -> Result<(), String> {
    let mut parts = listed_in(weapon);
    for name in names(cell) {
        if !parts.iter().any(|part| is_called(part, name)) {
            parts.push(Attachment { name: name.to_owned(), ..Attachment::default() });
        }
    }
    parts.iter_mut().for_each(|part| part.fitted = names(cell).any(|name| is_called(part, name)));
    *weapon.reach(Weapon::SCHEMA, "attachments")?.value = parts.to_value();
    Ok(())
}

/// Has each fitted part that is only a name take the file of that name. Returns a note on each that has none.
pub(super) fn share(weapon: &mut Weapon, files: &[Linked<SharedAttachment>]) -> Vec<String> {
    let is_only_a_name =
        |part: &&mut Attachment| **part == Attachment { name: part.name.clone(), ..Default::default() };
    let mut notes = Vec::new();
    for part in weapon.attachments.iter_mut().filter(is_only_a_name) {
        let name = folded(&part.name);
        let is_it = |file: &&Linked<SharedAttachment>| {
            folded(stem(file)) == name || file.get().is_some_and(|shared| folded(&shared.name) == name)
        };
        part.file = files.iter().find(is_it).cloned();
        if part.file.is_none() {
            let name = cell::excerpt(&part.name);
            notes.push(format!(
                "`{name}` changes nothing, since no file in `attachments` beside the guns has that name"
            ));
        }
    }
    notes
}
