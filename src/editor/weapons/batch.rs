//! Several rows of the weapon table, and one change made to all of them.

use eframe::egui::Ui;
use hitlab_import::weapon_table::{Adjustment, FieldSlot, Operation};
use hitlab_sim::assets::weapon::Weapon;

use crate::editor::documents::{Document, DocumentId, Library, LibraryAction};
use crate::editor::ui;
use crate::editor::ui::{Button, Icon, NumberField, Tone};

const EVERY_RANGE: &str = "Damage at every range";

pub struct BatchEdit {
    /// Never empty once the table is shown, and holds the selected document.
    pub rows: Vec<DocumentId>,
    adjustment: Adjustment,
    /// Why some weapons were left out of the last change.
    refusals: Vec<String>,
    /// The last change: each document's text before and after it.
    last: Vec<(DocumentId, [String; 2])>,
}

impl Default for BatchEdit {
    fn default() -> Self {
        let adjustment = Adjustment { slot: None, operation: Operation::Scale, amount: 10.0 };
        Self { rows: Vec::new(), adjustment, refusals: Vec::new(), last: Vec::new() }
    }
}

impl BatchEdit {
    /// A weapon that is selected elsewhere becomes the only row.
    pub fn follow(&mut self, library: &Library<Weapon>) {
        self.rows.retain(|id| document(library, *id).is_some());
        if !self.rows.contains(&library.selected().id()) {
            self.rows = vec![library.selected().id()];
        }
    }

    pub fn controls(&mut self, ui: &mut Ui, library: &mut Library<Weapon>) {
        let Adjustment { slot, operation, amount } = &mut self.adjustment;
        ui::toolbar(ui, |ui| {
            pick_slot(ui, "Field to change", slot, EVERY_RANGE, |slot| slot.is_number() && slot.is_stored());
            let operations = [(Operation::Scale, "Change by"), (Operation::Add, "Add"), (Operation::Set, "Set")];
            ui::select(ui, "Kind of change", operation, &operations);
            let unit = if *operation == Operation::Scale { "%" } else { slot.map_or("HP", |slot| slot.unit) };
            ui.add(NumberField::new("Amount of change", amount, -100_000.0..=100_000.0).unit(unit).width(70.0));
            let label = match self.rows.len() {
                1 => "Apply to 1 row".to_owned(),
                count => format!("Apply to {count} rows"),
            };
            let help = "Ctrl+click or Shift+click picks several rows. Undo takes the change back from all of them.";
            ui.add(Button::new(&label).primary()).on_hover_text(help).clicked()
        })
        .then(|| self.apply(library));
        if !self.refusals.is_empty() {
            let message = format!("Left as they were: {}", self.refusals.join("; "));
            if ui::padded(ui, |ui| ui::banner(ui, Tone::Warning, &message, &["Dismiss"])).is_some() {
                self.refusals.clear();
            }
        }
    }

    fn apply(&mut self, library: &mut Library<Weapon>) {
        let selected = library.selected().id();
        (self.refusals, self.last) = Default::default();
        for &id in &self.rows {
            library.select(id);
            let (name, before) = (library.selected().name().to_owned(), library.selected().text().to_owned());
            match self.adjustment.applied_to(library.value()) {
                _ if !library.selected().faults().is_empty() => self.refusals.push(format!("{name} (it has errors)")),
                Ok(changed) => library.edit(|weapon| *weapon = changed),
                Err(cause) => self.refusals.push(format!("{name} ({cause})")),
            }
            let after = library.selected().text();
            self.last.extend((after != before).then(|| (id, [before, after.to_owned()])));
        }
        library.select(selected);
    }

    /// Runs an action of the File or Edit menu. Undo and Redo take all of the last change with them, while it is whole.
    pub fn run(&self, action: LibraryAction, library: &mut Library<Weapon>) {
        let selected = library.selected().id();
        if !self.takes(action, library) {
            return library.run(action);
        }
        for (id, _) in &self.last {
            library.select(*id);
            library.run(action);
        }
        library.select(selected);
    }

    pub fn takes(&self, action: LibraryAction, library: &Library<Weapon>) -> bool {
        let Some(side) = [LibraryAction::Redo, LibraryAction::Undo].iter().position(|own| *own == action) else {
            return false;
        };
        let is_at =
            |(id, texts): &(DocumentId, [String; 2])| document(library, *id).is_some_and(|it| it.text() == texts[side]);
        let is_concerned = self.last.iter().any(|(id, _)| *id == library.selected().id()) || !library.can(action);
        is_concerned && !self.last.is_empty() && self.last.iter().all(is_at)
    }
}

fn document(library: &Library<Weapon>, id: DocumentId) -> Option<&Document<Weapon>> {
    library.documents().iter().find(|document| document.id() == id)
}

/// A menu of a weapon's fields, under one entry for none. Returns whether one was picked.
pub fn pick_slot(
    ui: &mut Ui,
    name: &str,
    chosen: &mut Option<&'static FieldSlot>,
    none: &str,
    offered: impl Fn(&FieldSlot) -> bool,
) -> bool {
    let current = chosen.map(|slot| slot.path.as_str());
    let menu = ui::dropdown(ui, name, chosen.map_or(none, |slot| &slot.label), |ui| {
        let slots = FieldSlot::all().iter().filter(|slot| offered(slot)).map(Some);
        let mut picked = None;
        for slot in std::iter::once(None).chain(slots) {
            let check = (slot.map(|slot| slot.path.as_str()) == current).then_some(Icon::Check);
            let (label, unit) = slot.map_or((none, ""), |slot| (&slot.label, slot.unit));
            picked = ui::menu_item(ui, check, label, unit).clicked().then_some(slot).or(picked);
        }
        picked
    });
    menu.inner.flatten().map(|slot| *chosen = slot).is_some()
}
