//! The Runs pane: every kept run, newest first, and the selected one's name and notes.

use eframe::egui::{ScrollArea, TextEdit, Ui, vec2};

use super::PaneRequest;
use super::library::{Kept, RunId, RunLibrary, letter};
use crate::editor::ui;
use crate::editor::ui::{Button, DialogAnswer, Icon, ListRow, Tone, color, space};

/// The name and notes under the list.
const DETAILS_HEIGHT: f32 = 84.0;

#[derive(Default)]
pub struct RunList {
    deleting: Option<RunId>,
}

enum Click {
    Select,
    Pin,
    Delete,
    Ask(PaneRequest),
}

impl RunList {
    pub fn show(&mut self, ui: &mut Ui, library: &mut RunLibrary, running: Option<RunId>) -> Option<PaneRequest> {
        if let Some(problem) = library.problems.first()
            && ui::padded(ui, |ui| ui::banner(ui, Tone::Error, problem, &["Dismiss"])).is_some()
        {
            library.problems.remove(0);
        }
        if library.kept().is_empty() {
            let explanation = "Each run is kept here with its settings, to name, compare and run again.";
            ui::empty_state(ui, Icon::Library, "No runs yet", explanation, None);
            return None;
        }
        let shown: Vec<RunId> = library.shown().iter().map(|kept| kept.id).collect();
        let mut clicked = None;
        let list = ScrollArea::vertical().max_height(ui.available_height() - DETAILS_HEIGHT).auto_shrink(false);
        list.show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
            ui.add_space(space::TIGHT);
            for kept in library.kept().iter().rev() {
                let click = ui.push_id(kept.id, |ui| row(ui, kept, &shown, running)).inner;
                clicked = click.map(|click| (kept.id, click)).or(clicked.take());
            }
        });
        ui.add_space(-space::GAP);
        ui::padded(ui, |ui| details(ui, library));
        self.confirm_deletion(ui, library);
        match clicked? {
            (id, Click::Select) => library.select(id),
            (id, Click::Pin) => library.toggle_pin(id),
            (id, Click::Delete) => self.deleting = Some(id),
            (_, Click::Ask(request)) => return Some(request),
        }
        ui.ctx().request_repaint();
        (library.shown().len() > shown.len()).then_some(PaneRequest::Compared)
    }

    fn confirm_deletion(&mut self, ui: &Ui, library: &mut RunLibrary) {
        let Some((id, run)) = self.deleting.and_then(|id| Some((id, library.get(id)?))) else { return };
        let body = format!("“{}” and its notes will be gone for good. Files that you exported stay.", run.name);
        if let Some(answer) = ui::question(ui.ctx(), "Delete this run?", &body, &["Delete"]) {
            self.deleting = None;
            if answer != DialogAnswer::Cancelled {
                library.delete(id);
            }
        }
    }
}

fn row(ui: &mut Ui, Kept { id, run, pinned, .. }: &Kept, shown: &[RunId], running: Option<RunId>) -> Option<Click> {
    let is_running = running == Some(*id);
    let (icon, state) = match (is_running, run.is_complete()) {
        (true, _) => ((Icon::Loader, color::ACCENT_LIGHT), "running · ".to_owned()),
        (false, true) => ((Icon::ChartLine, color::TEXT_WEAK), String::new()),
        (false, false) => ((Icon::CirclePause, color::WARN), format!("stopped after {} · ", run.rows.len())),
    };
    let facts: Vec<String> =
        run.sweep.fixed().chain([run.sweep.size(), format!("seed {}", run.sweep.plan().seed)]).collect();
    let subtitle = format!("{} · {state}{}", run.about().name, facts.join(" · "));
    let mark = shown.iter().position(|other| other == id).filter(|_| shown.len() > 1).map(letter).unwrap_or_default();
    let mut click = None;
    let action = if *pinned { "Unpin" } else { "Pin to compare" };
    let (_, whole) = ui.allocate_space(vec2(ui.available_width(), 40.0));
    let (left, right) = whole.shrink2(vec2(space::TIGHT, 0.0)).split_left_right_at_x(whole.right() - 34.0);
    let entry = ListRow::new(&run.name).subtitle(&subtitle).icon(icon.0, icon.1).trailing(&mark);
    let response = ui.place(left, entry.selected(shown.last() == Some(id)));
    if response.clicked() {
        click = Some(Click::Select);
    }
    if ui.place(right, Button::icon_only(Icon::Pin, &format!("{action}: {}", run.name)).selected(*pinned)).clicked() {
        click = Some(Click::Pin);
    }
    response.context_menu(|ui| {
        let items = [
            (Icon::Pin, action, true, Click::Pin),
            (Icon::RotateCw, "Run again", running.is_none(), Click::Ask(PaneRequest::Rerun(*id))),
            (Icon::SlidersHorizontal, "Reuse its settings", true, Click::Ask(PaneRequest::Reuse(*id))),
            (Icon::Trash2, "Delete…", !is_running, Click::Delete),
        ];
        for (icon, label, enabled, then) in items {
            if ui.add_enabled_ui(enabled, |ui| ui::menu_item(ui, Some(icon), label, "")).inner.clicked() {
                click = Some(then);
            }
        }
    });
    click
}

fn details(ui: &mut Ui, library: &mut RunLibrary) {
    let Some(Kept { id, run, .. }) = library.current() else { return };
    let (id, mut name, mut notes) = (*id, run.name.clone(), run.notes.clone());
    let renamed = ui::text_field(ui, "Run name", &mut name, "Name").changed();
    let field = TextEdit::multiline(&mut notes).hint_text("Notes").desired_rows(2).desired_width(f32::INFINITY);
    let area = ScrollArea::vertical().id_salt("notes").min_scrolled_height(0.0);
    if area.show(ui, |ui| ui.add(field).accessible_name("Run notes").changed()).inner || renamed {
        library.edit(id, |run| (run.name, run.notes) = (name, notes));
    }
}
