//! The weapons against a baseline: each changed field, and each shots-to-kill breakpoint that moved.

use eframe::egui::{Align, Color32, Role, Sense, Ui, WidgetInfo, vec2};
use hitlab_import::weapon_table::Filed;
use hitlab_lab::weapon::{Changed, Patch, Victim};
use hitlab_sim::assets::weapon::Weapon;

use super::conditions::WeaponConditions;
use super::memo::Memo;
use crate::editor::documents::Library;
use crate::editor::ui::{self, Button, Icon, color, font, space};

/// From this width on, fields and breakpoints stand side by side.
const TWO_COLUMNS: f32 = 640.0;

#[derive(Default)]
pub struct Changes(Memo<([Vec<Filed>; 2], Victim), Patch>);

impl Changes {
    /// `sides` are the weapons before and after.
    pub fn patch(&mut self, sides: [Vec<Filed>; 2], victim: Victim) -> &Patch {
        self.0.get((sides.clone(), victim), || Patch::between(&sides[0], &sides[1], victim))
    }

    /// Returns whether the patch notes were asked for.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        sides: [Vec<Filed>; 2],
        conditions: &mut WeaponConditions,
        library: &mut Library<Weapon>,
    ) -> bool {
        let patch = self.patch(sides, conditions.victim());
        let export = ui::toolbar(ui, |ui| {
            conditions.body_controls(ui);
            conditions.ads_control(ui);
            if ui.add_enabled(!library.unsaved().is_empty(), Button::new("Save all").icon(Icon::Save)).clicked() {
                library.save_all();
            }
            ui.add_enabled(!patch.is_empty(), Button::new("Export patch notes…").icon(Icon::Download)).clicked()
        });
        if patch.is_empty() {
            let explanation = "Edit weapons, and each changed field and shots-to-kill breakpoint is listed here.";
            ui::empty_state(ui, Icon::GitCompareArrows, "No changes", explanation, None);
            return false;
        }
        ui::scrolled(ui, |ui| {
            for weapon in &patch.changed {
                ui.push_id(&weapon.file, |ui| ui::section(ui, &weapon.name, |ui| changed(ui, weapon)));
            }
            for (title, names) in [("Added", &patch.added), ("Removed", &patch.removed)] {
                if !names.is_empty() {
                    ui::section(ui, title, |ui| ui.label(names.join(", ")));
                }
            }
        });
        export
    }
}

pub fn changed(ui: &mut Ui, weapon: &Changed) {
    ui.spacing_mut().item_spacing = vec2(2.0 * space::PAD, 0.0);
    let count = if ui.available_width() < TWO_COLUMNS { 1 } else { 2 };
    ui.columns(count, |columns| {
        for field in &weapon.fields {
            line(&mut columns[0], &field.label, &field.change(), color::TEXT_STRONG, &field.path);
        }
        for moved in &weapon.breakpoints {
            let ink = if moved.is_buff() { color::GOOD } else { color::WARN };
            let change = moved.change() + if moved.shots[0] == moved.shots[1] { "" } else { " shots" };
            line(&mut columns[count - 1], &moved.place(), &change, ink, &format!("{}{}", moved.what(), moved.detail()));
        }
    });
}

fn line(ui: &mut Ui, label: &str, change: &str, ink: Color32, detail: &str) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 20.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{label}: {change}")));
    let right = rect.with_min_x(rect.left() + rect.width() * 0.4);
    let (figure, _) = ui::paint_text(ui.painter(), right, Align::Max, change, font::small_figure(), ink);
    let left = rect.with_max_x(figure.left() - space::GAP);
    ui::paint_text(ui.painter(), left, Align::Min, label, font::body(), color::TEXT_WEAK);
    response.on_hover_text(format!("{label}: {change}\n{detail}"));
}
