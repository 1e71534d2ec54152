//! The Model pane: an imported character's files, the clip of each stance and the joint of each role.

use std::path::Path;

use eframe::egui::{Popup, Ui};
use hitlab_import::character::HitboxFormat;
use hitlab_sim::assets::character::{Character, Joint};
use hitlab_sim::assets::rig::{ClipSlot, RigSource, StanceClips};

use super::export::EXPORTS;
use super::roles::{self, label_of};
use super::tasks::CharacterTasks;
use crate::editor::documents::Library;
use crate::editor::ui::{self, Button, Icon, Property};
use crate::editor::workspace::{Context, ModelKind};
use crate::platform::characters::RigContents;

/// What the pane asks of the rest of the workspace.
pub enum ModelRequest {
    Play,
    Fit,
    Export(HitboxFormat),
    /// Has the user click this role's joint on the figure. `None` ends that.
    Pick(Option<Joint>),
}

pub struct ModelPane<'a> {
    pub library: &'a mut Library<Character>,
    pub tasks: &'a mut CharacterTasks,
    /// `None` until the files have been read.
    pub contents: Option<&'a RigContents>,
    pub is_baked: bool,
    pub picking: Option<Joint>,
}

/// Fills a pane that needs a model.
pub fn offer_import(ui: &mut Ui, library: &Library<Character>, tasks: &mut CharacterTasks, purpose: &str) {
    if ui::empty_state(ui, Icon::PersonStanding, "This character has no model", purpose, Some("Import a model…")) {
        tasks.ask_for(ModelKind::Skinned, library);
    }
}

impl ModelPane<'_> {
    pub fn show(mut self, ui: &mut Ui, cx: &mut Context) -> Option<ModelRequest> {
        let Some(rig) = self.library.value().rig.clone() else {
            let purpose = "Drop a glTF, GLB or FBX file on the window, with any files of clips, to shoot at your own.";
            offer_import(ui, self.library, self.tasks, purpose);
            return None;
        };
        let asked = ui::toolbar(ui, |ui| self.buttons(ui));
        let picked = ui::scrolled(ui, |ui| {
            self.facts(ui, &rig);
            ui::section(ui, "Clips", |ui| {
                self.clip_files(ui, &rig, cx);
                self.stances(ui, &rig);
            });
            ui::section(ui, "Roles", |ui| self.roles(ui, &rig)).flatten()
        });
        asked.or(picked)
    }

    fn buttons(&self, ui: &mut Ui) -> Option<ModelRequest> {
        let mut asked = ui::primary_button(ui, Icon::Crosshair, "Shoot at it").clicked().then_some(ModelRequest::Play);
        let fit = ui.add_enabled(self.is_baked && self.tasks.running().is_none(), Button::new("Refit"));
        if fit.on_hover_text("Replace the hitboxes with new ones that follow the mesh").clicked() {
            asked = Some(ModelRequest::Fit);
        }
        Popup::menu(&ui.add_enabled(self.is_baked, Button::new("Export"))).show(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (format, label) in EXPORTS {
                if ui::menu_item(ui, None, label, "").clicked() {
                    asked = Some(ModelRequest::Export(format));
                }
            }
        });
        asked
    }

    fn facts(&self, ui: &mut Ui, rig: &RigSource) {
        ui.label(ui::strong(file_name(rig.model.path()))).on_hover_text(rig.model.path());
        if let Some(RigContents { triangles, joints, clips, .. }) = self.contents {
            let [joints, clips] =
                [(joints.len(), "joints"), (clips.len(), "clips")].map(|(count, of)| ui::quantity(count as f64, of));
            ui::hint(ui, format!("{triangles} triangles, {joints}, {clips}"));
        }
        let own = self.tasks.notes.iter().filter(|(document, _)| *document == self.library.selected().id());
        for note in own.flat_map(|(_, notes)| notes) {
            ui::hint(ui, format!("Note: {note}."));
        }
    }

    fn clip_files(&mut self, ui: &mut Ui, rig: &RigSource, cx: &mut Context) {
        for name in &rig.clip_files {
            let label = file_name(name);
            let row = Property::new(&label).detail(name);
            if row.show(ui, |ui| ui::icon_button(ui, Icon::Trash2, &format!("Remove {label}"))).inner.clicked() {
                let others = rig.clip_files.iter().filter(|other| *other != name).cloned().collect();
                self.tasks.set_clip_files(others, self.library, cx);
            }
        }
        if ui.add(Button::new("Add clips from a file…").icon(Icon::Plus).wide()).clicked() {
            self.tasks.ask_for(ModelKind::Clips, self.library);
        }
    }

    fn stances(&mut self, ui: &mut Ui, rig: &RigSource) {
        let clips = self.contents.map_or(&[][..], |contents| contents.clips.as_slice());
        for (slot, name) in ClipSlot::ALL.into_iter().zip(rig.clips.names()) {
            let label = label_of(StanceClips::key(slot));
            let row = Property::new(&label).help("The clip that plays in this stance.").detail(&name);
            let control = |ui: &mut Ui| name_list(ui, &format!("{label} clip"), &name, Some("Hitlab's own"), clips);
            if let Some(picked) = row.show(ui, control).inner {
                let mut names = rig.clips.names();
                names[slot as usize] = picked;
                let clips = StanceClips::new(names);
                self.library.edit(|character| character.rig = Some(RigSource { clips, ..rig.clone() }));
            }
        }
    }

    fn roles(&mut self, ui: &mut Ui, rig: &RigSource) -> Option<ModelRequest> {
        let (joints, mut asked) = (self.contents.map_or(&[][..], |contents| contents.joints.as_slice()), None);
        for (role, name) in Joint::ALL.into_iter().zip(rig.roles.names()) {
            let (label, is_picking) = (roles::role_label(role), self.picking == Some(role));
            let control = |ui: &mut Ui| {
                let tip = format!("Pick the {} on the figure", label.to_lowercase());
                let button = Button::icon_only(Icon::MousePointerClick, &tip).selected(is_picking);
                if ui.add_enabled(self.is_baked, button).clicked() {
                    asked = Some(ModelRequest::Pick((!is_picking).then_some(role)));
                }
                name_list(ui, &format!("{label} joint"), &name, role.is_optional().then_some("None"), joints)
            };
            let row = Property::new(&label).help("The model's joint that has this role.").detail(&name);
            if let Some(picked) = row.show(ui, control).inner {
                roles::assign(self.library, role, &picked);
            }
        }
        asked
    }
}

fn file_name(path: &str) -> String {
    Path::new(path).file_name().unwrap_or_default().display().to_string()
}

/// Returns the name that was chosen. `blank` is what the empty name is called, where it may be chosen.
pub fn name_list(ui: &mut Ui, label: &str, current: &str, blank: Option<&str>, names: &[String]) -> Option<String> {
    let named = names.iter().map(|name| (name.as_str(), name.as_str()));
    let mut options: Vec<(&str, &str)> = blank.map(|blank| ("", blank)).into_iter().chain(named).collect();
    if options.iter().all(|(name, _)| *name != current) {
        options.push((current, current));
    }
    let mut chosen = current;
    ui::select(ui, label, &mut chosen, &options).changed().then(|| chosen.to_owned())
}
