//! Short messages in the window's corner. An error stays until it is dismissed.

use eframe::egui::{self, Align, Align2, Area, Frame, Id, Label, LayerId, Layout, Order, vec2};

use crate::editor::ui::{self, Icon, Tone, space};

const MOST: usize = 5;
const WIDTH: f32 = 360.0;

struct Toast {
    tone: Tone,
    message: String,
    /// On egui's clock, once it has been shown.
    until_s: Option<f64>,
}

#[derive(Default)]
pub struct Notices(Vec<Toast>);

impl Notices {
    pub fn layer() -> LayerId {
        LayerId::new(Order::Foreground, Id::unique("notices"))
    }

    pub fn push(&mut self, tone: Tone, message: String) {
        if matches!(tone, Tone::Warning | Tone::Error) && self.0.iter().all(|notice| notice.message != message) {
            tracing::warn!("{message}");
        }
        // Only the latest success is news.
        self.0.retain(|notice| notice.message != message && (notice.tone, tone) != (Tone::Success, Tone::Success));
        self.0.drain(..self.0.len().saturating_sub(MOST - 1));
        self.0.push(Toast { tone, message, until_s: None });
    }

    pub fn show(&mut self, context: &egui::Context) {
        let now_s = context.input(|input| input.time);
        self.0.retain(|notice| notice.until_s.is_none_or(|until_s| now_s < until_s));
        if self.0.is_empty() {
            return;
        }
        let area =
            Area::new(Self::layer().id).order(Self::layer().order).anchor(Align2::RIGHT_BOTTOM, vec2(-12.0, -36.0));
        area.show(context, |ui| {
            ui.spacing_mut().item_spacing.y = space::GAP;
            self.0.retain_mut(|notice| notice.show(ui, now_s));
        });
    }
}

impl Toast {
    /// Returns false once dismissed.
    fn show(&mut self, ui: &mut egui::Ui, now_s: f64) -> bool {
        let shown = Frame::popup(ui.style()).inner_margin(space::GAP).show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
                ui.add_sized([18.0, space::CONTROL], Label::new(ui::icon(self.tone.icon()).color(self.tone.color())));
                ui.vertical(|ui| {
                    ui.set_width(WIDTH - 56.0);
                    ui.add_space(3.0);
                    ui.style_mut().interaction.selectable_labels = true;
                    ui::prose(ui, &self.message, ui::font::body(), ui::color::TEXT);
                });
                ui::icon_button(ui, Icon::X, "Dismiss").clicked()
            })
            .inner
        });
        if self.tone != Tone::Error {
            let reading_s = 3.0 + self.message.len() as f64 / if self.tone == Tone::Warning { 10.0 } else { 25.0 };
            let until_s = self.until_s.filter(|_| !shown.response.contains_pointer()).unwrap_or(now_s + reading_s);
            self.until_s = Some(until_s);
            ui.ctx().request_repaint_after_secs((until_s - now_s) as f32);
        }
        !shown.inner
    }
}
