//! The list of clips, and the selected clip's title, facts and notes.

use std::sync::Arc;

use eframe::egui::{Align, Layout, ScrollArea, Ui};
use hitlab_sim::replay::{Clip, Role};

use super::controls::PlaybackControl;
use super::state::ReplayWorkspace;
use crate::editor::documents::LibraryAction;
use crate::editor::replay::export::file_name;
use crate::editor::replay::library::{ItemId, OpenClip};
use crate::editor::replay::screens::role_name;
use crate::editor::ui::{self, Button, Icon, ListRow, color, space};
use crate::editor::viewport::player_color;
use crate::editor::workspace::{Command, Context};

/// What [`OpenClip::edit`] knows the title by. Notes go by their index.
const TITLE_FIELD: usize = usize::MAX;

impl ReplayWorkspace {
    pub(super) fn list_buttons(&mut self, ui: &mut Ui, cx: &mut Context) {
        if ui::icon_button(ui, Icon::FolderOpen, "Open a clip…").clicked() {
            cx.emit(Command::File(LibraryAction::Open));
        }
        if ui::icon_button(ui, Icon::Plus, "Clip the live game's last seconds").clicked() {
            cx.emit(Command::ClipRecent);
        }
    }

    pub(super) fn file_buttons(&mut self, ui: &mut Ui, cx: &mut Context) {
        self.button(ui, cx, PlaybackControl::Export);
        if ui.add_enabled(self.library.selected().is_some(), Button::icon_only(Icon::Save, "Save the clip")).clicked() {
            cx.emit(Command::File(LibraryAction::Save));
        }
    }

    pub(super) fn clips_pane(&mut self, ui: &mut Ui, cx: &mut Context) {
        if self.library.items().is_empty() {
            if ui::empty_state(
                ui,
                Icon::Film,
                "No clips",
                "Every kill in the live game lands here.",
                Some("Open a clip"),
            ) {
                cx.emit(Command::File(LibraryAction::Open));
            }
            return;
        }
        let selected = self.library.selected().map(|item| item.id);
        let (mut chosen, mut closed): (Option<ItemId>, Option<ItemId>) = (None, None);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for item in self.library.items().iter().rev() {
                let (name, subtitle) = (item.name(), subtitle(item));
                let (icon, ink) = item
                    .clip
                    .kill
                    .map_or((Icon::Film, color::TEXT_WEAK), |kill| (Icon::Skull, player_color(kill.killer)));
                let row = ListRow::new(&name).subtitle(&subtitle).icon(icon, ink);
                let response = ui
                    .push_id(item.id, |ui| ui.add(row.selected(selected == Some(item.id)).unsaved(item.is_edited())))
                    .inner;
                chosen = chosen.or(response.clicked().then_some(item.id));
                response.context_menu(|ui| {
                    closed = ui::menu_item(ui, Some(Icon::X), "Close", "").clicked().then_some(item.id)
                });
            }
        });
        if chosen.is_some() {
            self.select(chosen);
        }
        if let Some(id) = closed {
            self.close(id);
        }
    }

    pub(super) fn details_pane(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Some(clip) = self.clip() else {
            ui::empty_state(
                ui,
                Icon::StickyNote,
                "No clip selected",
                "Its title, settings and notes appear here.",
                None,
            );
            return;
        };
        ui::scrolled(ui, |ui| {
            let mut title = clip.title.clone();
            if let Some(item) = self.library.selected_mut()
                && ui::text_field(ui, "Clip title", &mut title, "Title").changed()
            {
                item.edit(Some(TITLE_FIELD), |clip| clip.title = title);
            }
            ui.add_space(space::TIGHT);
            let mut adds = false;
            let add = |ui: &mut Ui| adds = ui::icon_button(ui, Icon::Plus, "Add a note").clicked();
            ui::section_with(ui, "Notes", true, add, |ui| self.notes(ui, &clip));
            if adds {
                self.control(PlaybackControl::AddNote, cx);
            }
            offsets(ui, &clip);
            ui::section(ui, "Played with", |ui| settings(ui, &clip));
        });
    }

    fn notes(&mut self, ui: &mut Ui, clip: &Arc<Clip>) {
        let Some(item) = self.library.selected_mut() else { return };
        if clip.notes.is_empty() {
            ui::hint(ui, "Press M to pin one to the playhead.");
        }
        for (index, note) in clip.notes.iter().enumerate() {
            let row = |ui: &mut Ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                let time = format!("{:.2} s", (note.at - clip.start).secs());
                if ui.add(Button::new(&time).quiet()).on_hover_text("Go there").clicked() {
                    self.transport.seek(clip, note.at);
                }
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    let deletes = ui::icon_button(ui, Icon::X, "Delete the note").clicked();
                    let mut text = note.text.clone();
                    let field = ui::text_field(ui, "Note", &mut text, "What happens here");
                    let field = if text.is_empty() { field } else { field.on_hover_text(&text) };
                    if self.new_note.take_if(|new| *new == index).is_some() {
                        field.request_focus();
                        field.scroll_to_me(None);
                    }
                    if deletes {
                        item.edit(None, |clip| drop(clip.notes.remove(index)));
                    } else if field.changed() {
                        item.edit(Some(index), |clip| {
                            clip.notes.iter_mut().skip(index).take(1).for_each(|note| note.text.clone_from(&text))
                        });
                    }
                });
            };
            ui.push_id(index, |ui| ui.horizontal(row));
        }
    }
}

fn subtitle(item: &OpenClip) -> String {
    let clip = &item.clip;
    let seconds = clip.kill.map_or(clip.end, |kill| kill.time).secs() as i64;
    let clock = format!("{}:{:02}", seconds / 60, seconds % 60);
    let detail = clip.kill.map_or(hitlab_lab::harness::counted(clip.events.shots.len() as f64, "shots"), |kill| {
        kill.zone.name().to_owned()
    });
    item.path.as_deref().map_or(format!("At {clock} · {detail}"), file_name)
}

fn offsets(ui: &mut Ui, clip: &Clip) {
    let errors: Vec<_> = Role::ALL.into_iter().filter_map(|role| Some((role, clip.error_deg(role)?))).collect();
    if errors.is_empty() {
        return;
    }
    let help = "At the clip's own shot: the angle between where this screen has the target's head, relative to the \
                shooter's crosshair, and where the shooter saw it.";
    ui::section(ui, "Error at the shot", |ui| {
        for (role, error) in errors {
            ui::fact(ui, role_name(clip, role), &format!("{error:.2}°")).on_hover_text(help);
        }
    });
}

fn settings(ui: &mut Ui, clip: &Clip) {
    let Some(rules) = clip.rules(clip.focused_shot().map(|shot| &**shot)) else { return };
    let netcode = &rules.netcode;
    ui::fact(ui, "Weapon", clip.kill.map_or(&*rules.weapon(clip.killer, 0).name, |kill| rules.means_of(&kill)));
    ui::fact(ui, "Map", &rules.map.name);
    ui::fact(ui, "Tick rate", &ui::quantity(netcode.tick_hz.into(), "Hz"));
    ui::fact(ui, "Interpolation", &ui::quantity(netcode.interpolation().ms(), "ms"));
    ui::fact(ui, "Rewind policy", netcode.rewind.name());
    ui::fact(ui, "Rewind cap", &ui::quantity(netcode.max_rewind_ms.into(), "ms"));
    if let Some(seed) = clip.seed {
        ui::fact(ui, "Seed", &seed.0.to_string());
    }
}
