//! The status bar: the game's vital signs on the left, running jobs on the right.

use eframe::egui::{Align, Layout, RichText, Ui, vec2};

use super::Editor;
use crate::editor::ui::{self, color, font, space};

const JOBS_SHOWN: usize = 2;

impl Editor {
    pub(super) fn status_bar(&mut self, ui: &mut Ui) {
        ui.horizontal_centered(|ui| {
            let session = &self.shared.session;
            let (ink, state) = if session.is_paused() { (color::WARN, "Paused") } else { (color::GOOD, "Live") };
            ui::swatch(ui, ink, state);
            ui.add_space(space::GAP);
            if let Some(frame_ms) = self.frame_ms {
                reading(ui, "Frame", &format!("{frame_ms:4.1} ms"), "The processor's time for one frame of the editor");
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.jobs(ui));
        });
    }

    fn jobs(&self, ui: &mut Ui) {
        let jobs: Vec<_> = self.shared.jobs.noticeable().collect();
        for job in jobs.iter().take(JOBS_SHOWN) {
            ui.allocate_ui(vec2(240.0, space::CONTROL), |ui| {
                if ui::progress(ui, &job.label, job.progress.share()) {
                    job.progress.cancel();
                }
            });
        }
        let aside = match jobs.len() {
            0 => "F1 keys  ·  Ctrl+P commands".to_owned(),
            count if count > JOBS_SHOWN => format!("{} more", count - JOBS_SHOWN),
            _ => return,
        };
        ui.label(RichText::new(aside).font(font::small()).color(color::TEXT_WEAK));
    }
}

fn reading(ui: &mut Ui, name: &str, value: &str, help: &str) {
    let name = ui.label(RichText::new(name).font(font::small()).color(color::TEXT_WEAK));
    ui.add_space(-3.0);
    name.union(ui.label(ui::figure(value).size(11.0))).on_hover_text(help);
    ui.add_space(space::GAP);
}
