//! The list of hitboxes, and the selected one's fields.

use std::sync::Arc;

use eframe::egui::{Frame, Margin, Popup, ScrollArea, Ui};
use hitlab_sim::assets::character::{Character, MAX_SHAPES, Solid};
use hitlab_sim::assets::rig::{BakedRig, Joint};

use super::edits::Selection;
use super::model::name_list;
use super::zones::zone_color;
use crate::editor::documents::{Library, Properties, SweepRequest};
use crate::editor::ui::{self, Button, Icon, ListRow, Property};

/// Each stands in front of its joint, where it can be seen and grabbed.
const NEW_SHAPES: [(&str, Solid); 3] = [
    ("Sphere", Solid::Sphere { center: [0.0, 0.0, -0.15], radius: 0.1 }),
    ("Capsule", Solid::Capsule { a: [0.0, 0.1, -0.15], b: [0.0, -0.1, -0.15], radius: 0.06 }),
    ("Box", Solid::Box { center: [0.0, 0.0, -0.15], half: [0.08; 3] }),
];

fn icon(solid: &Solid) -> Icon {
    match solid {
        Solid::Sphere { .. } => Icon::Circle,
        Solid::Capsule { .. } => Icon::Pill,
        Solid::Box { .. } => Icon::Box,
    }
}

pub fn list(ui: &mut Ui, library: &mut Library<Character>, selection: &mut Selection) {
    let (character, shown_id) = (Arc::clone(library.value()), ui.make_persistent_id("shown shape"));
    let before =
        ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(shown_id, selection.shape), selection.shape));
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        Frame::NONE.inner_margin(Margin::same(4)).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for (index, shape) in character.shapes.iter().enumerate() {
                let (name, selected) =
                    (if shape.name.is_empty() { "unnamed" } else { &shape.name }, selection.shape == Some(index));
                let row =
                    ListRow::new(name).icon(icon(&shape.shape), zone_color(shape.zone)).trailing(shape.zone.name());
                let response = ui.push_id(index, |ui| ui.add(row.selected(selected))).inner;
                if selected && before != Some(index) {
                    response.scroll_to_me(None);
                }
                if response.clicked() || response.secondary_clicked() {
                    selection.shape = Some(index);
                }
                response.context_menu(|ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    if ui::menu_item(ui, Some(Icon::Copy), "Duplicate", "").clicked() {
                        selection.duplicate(library);
                    }
                    if ui::menu_item(ui, Some(Icon::Trash2), "Remove", "Delete").clicked() {
                        selection.remove(library);
                    }
                });
            }
        });
    });
}

pub fn add_button(ui: &mut Ui, library: &mut Library<Character>, selection: &mut Selection) {
    let button =
        ui.add_enabled(library.value().shapes.len() < MAX_SHAPES, Button::icon_only(Icon::Plus, "Add a hitbox"));
    Popup::menu(&button).show(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (name, solid) in NEW_SHAPES {
            if ui::menu_item(ui, Some(icon(&solid)), name, "").clicked() {
                selection.add(library, &name.to_lowercase(), solid);
            }
        }
    });
}

pub fn shape_buttons(ui: &mut Ui, library: &mut Library<Character>, selection: &mut Selection) {
    let (removes, duplicates) = (selection.can_remove(library.value()), selection.can_duplicate(library.value()));
    if ui.add_enabled(removes, Button::icon_only(Icon::Trash2, "Remove the hitbox")).clicked() {
        selection.remove(library);
    }
    if ui.add_enabled(duplicates, Button::icon_only(Icon::Copy, "Duplicate the hitbox")).clicked() {
        selection.duplicate(library);
    }
    ui::icon_toggle(ui, Icon::FlipHorizontal2, "Mirror edits to the other arm or leg", &mut selection.mirrored);
}

pub fn properties(
    ui: &mut Ui,
    library: &mut Library<Character>,
    rig: Option<&BakedRig>,
    selection: &mut Selection,
) -> Option<SweepRequest> {
    let Some(index) = selection.shape else {
        ui::empty_state(
            ui,
            Icon::MousePointerClick,
            "No hitbox selected",
            "Click one on the figure or in the list.",
            None,
        );
        return None;
    };
    let form = |library: &Library<Character>| {
        library.value().shapes.get(index).map(|shape| (shape.zone, shape.shape, shape.rotation_deg))
    };
    let (before, path) = (form(library), format!("shapes.{index}"));
    let sweep = ui::scrolled(ui, |ui| {
        let Some(rig) = rig else { return Properties::only(&[&path]).show(ui, library) };
        carrier_row(ui, library, rig, index);
        let fields = ["name", "zone", "rotation_deg", "shape"].map(|field| format!("{path}.{field}"));
        Properties::only(&fields.each_ref().map(String::as_str)).show(ui, library)
    });
    if form(library) != before {
        library.edit(|character| selection.mirror(character));
    }
    sweep
}

/// A joint with a role is named by that role, so that the hitbox outlives a change of the joint's name.
fn carrier_row(ui: &mut Ui, library: &mut Library<Character>, rig: &BakedRig, index: usize) {
    let Some(hitbox) = library.value().shapes.get(index) else { return };
    // A role that the model lacks is at its parent.
    let chain = std::iter::successors(Some(hitbox.joint), |role| role.parent());
    let by_role = chain.map(|role| &rig.joints[role as usize].name).find(|name| !name.is_empty());
    let current = hitbox.bone.as_ref().or(by_role).map_or("", String::as_str);
    let names: Vec<String> =
        rig.joints.iter().map(|joint| joint.name.clone()).filter(|name| !name.is_empty()).collect();
    let row = Property::new("Carried by").help("The model's joint that this hitbox moves with.");
    let picked = row.show(ui, |ui| name_list(ui, "Carried by", current, None, &names)).inner;
    let Some(at) = picked.and_then(|name| rig.find(&name)) else { return };
    library.edit(|character| {
        let (hitbox, joint) = (&mut character.shapes[index], &rig.joints[at]);
        (hitbox.joint, hitbox.bone) = (joint.role, (at >= Joint::COUNT).then(|| joint.name.clone()));
    });
}
