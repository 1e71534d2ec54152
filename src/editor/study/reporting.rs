//! The report of a study, from the results that are dropped on the window or picked.

use std::path::{Path, PathBuf};

use eframe::egui::{Align, Align2, Label, Layout, RichText, Role, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2};
use hitlab_lab::study::{StudyFigure, StudyPool, StudyReport, StudySide, StudyVerdict};

use super::pages::bullet;
use crate::editor::documents::{PathPrompt, Picked};
use crate::editor::ui::{self, Button, Icon, ListColumn, Table, TableCell, Tone, color, font, space};
use crate::editor::workspace::Context;
use crate::platform::studies;

#[derive(Default)]
pub struct StudyReporter {
    is_open: bool,
    pool: StudyPool,
    report: Option<StudyReport>,
    /// The last place that was refused, and why.
    refused: Option<(PathBuf, String)>,
    prompt: Option<PathPrompt>,
}

impl StudyReporter {
    pub fn open(&mut self) {
        self.is_open = true;
    }

    /// A result, or a folder of them. A place that is refused adds nothing.
    pub fn add(&mut self, place: &Path) {
        let mut pool = self.pool.clone();
        match studies::pool_results(&mut pool, &[place.to_owned()]) {
            Ok(()) => (self.report, self.pool) = (pool.report(), pool),
            Err(error) => self.refused = Some((place.to_owned(), error.to_string())),
        }
        self.is_open = true;
    }

    pub fn show(&mut self, cx: &Context) {
        if !self.is_open {
            return;
        }
        let most_height = cx.egui.content_rect().height() - 150.0;
        let (closed, dismissed) = ui::dialog(cx.egui, "Study report", 680.0, |ui| {
            self.refusal(ui);
            match &self.report {
                Some(report) => {
                    _ = ScrollArea::vertical()
                        .min_scrolled_height(most_height)
                        .max_height(most_height)
                        .show(ui, |ui| findings(ui, report))
                }
                None => {
                    _ = ui.label("Drop your testers' result files on the window, or add the folder that holds them.")
                }
            }
            ui.add_space(space::GAP);
            ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.buttons(ui)).inner).inner
        });
        if closed || dismissed {
            (self.is_open, self.refused) = (false, None);
        }
        if let Some(picked) = self.prompt.as_mut().and_then(|prompt| prompt.show(cx.egui)) {
            (self.prompt, self.refused) = (None, None);
            if let Picked::Path(place) = picked {
                self.add(&place);
            }
        }
    }

    fn refusal(&mut self, ui: &mut Ui) {
        let Some((place, cause)) = self.refused.clone() else { return };
        let ways: &[&str] = if self.report.is_some() { &["Start a new report with it"] } else { &[] };
        if ui::banner(ui, Tone::Error, &cause, ways).is_some() {
            *self = Self::default();
            self.add(&place);
        }
    }

    /// Returns whether the dialog is to close.
    fn buttons(&mut self, ui: &mut Ui) -> bool {
        let closed = ui::button(ui, "Close").clicked();
        if ui::primary_button(ui, Icon::FolderOpen, "Add a folder…").clicked() {
            self.prompt = Some(PathPrompt::folder("Add a folder of results", Path::new(".")));
        }
        if ui::button(ui, "Add a result…").clicked() {
            self.prompt = Some(PathPrompt::open("Add a result", Path::new("."), &["ron"]));
        }
        if self.report.is_some() && ui.add(Button::new("Clear").quiet()).clicked() {
            *self = Self { is_open: true, ..Self::default() };
        }
        closed
    }
}

fn findings(ui: &mut Ui, report: &StudyReport) {
    ui::hint(ui, format!("{} · {}", report.title, report.testers_text()));
    let ink = if matches!(report.verdict, StudyVerdict::Prefers(_)) { color::GOOD } else { color::TEXT_STRONG };
    ui.add(Label::new(RichText::new(report.headline()).font(font::semibold(20.0)).color(ink)).wrap());
    ui.label(report.preference_text());
    testers_on_a_line(ui, report);
    ui::heading(ui, "How they played");
    let rows: Vec<[String; 5]> = report.figures.iter().map(StudyFigure::cells).collect();
    let [figure, a, b, change, verdict] = StudyFigure::HEADINGS;
    let numbers = [a, b, change].map(|heading| ListColumn::number(heading).whole());
    let columns: Vec<_> =
        [ListColumn::text(figure)].into_iter().chain(numbers).chain([ListColumn::text(verdict)]).collect();
    Table::new("How they played", &columns).max_height(140.0).show(ui, rows.len(), |row, column| {
        let is_real = report.figures[row].verdict.is_real();
        TableCell::text(&rows[row][column]).color(if is_real { color::TEXT_STRONG } else { color::TEXT_WEAK })
    });
    ui::heading(ui, "Order");
    ui.label(report.order_text());
    for (title, lines) in [("Comments", &report.comments), ("Left out", &report.left_out)] {
        if !lines.is_empty() {
            ui::heading(ui, title);
            lines.iter().for_each(|line| bullet(ui, line));
        }
    }
}

/// A dot for each tester, from always B on the left to always A on the right, over the mean and its interval.
fn testers_on_a_line(ui: &mut Ui, report: &StudyReport) {
    const STACK: f32 = 54.0;
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), STACK + 46.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Each tester's share of choices for A"));
    let (painter, line) = (ui.painter(), rect.top() + STACK + 14.0);
    let x = |share: f64| rect.left() + space::PAD + (rect.width() - 2.0 * space::PAD) * share as f32;
    painter.rect_filled(rect, space::CARD_RADIUS, color::WELL);
    painter.vline(x(0.5), rect.top() + space::TIGHT..=line + space::GAP, (1.0, color::PRESSED));
    painter.hline(x(0.0)..=x(1.0), line, (1.0, color::PRESSED));
    let mut shares = report.shares.clone();
    shares.sort_by(f64::total_cmp);
    let tallest = shares.chunk_by(|a, b| a == b).map(<[f64]>::len).max().unwrap_or(1);
    let step = ((STACK - space::TIGHT) / tallest as f32).min(9.0);
    for (height, share) in shares.chunk_by(|a, b| a == b).flat_map(|alike| alike.iter().enumerate()) {
        painter.circle_filled(pos2(x(*share), line - 13.0 - step * height as f32), 3.5, color::TEXT);
    }
    if let Some(preference) = report.preference {
        let [low, high] = preference.ci95.unwrap_or([preference.value; 2]);
        painter.hline(x(low)..=x(high), line, (6.0, color::ACCENT.gamma_multiply(0.6)));
        painter.circle_filled(pos2(x(preference.value), line), 5.0, color::ACCENT_LIGHT);
    }
    let labels = rect.shrink2(vec2(space::PAD, 0.0)).with_min_y(line + space::GAP);
    let (left, right) = labels.split_left_right_at_fraction(0.5);
    for (side, place, align) in [(StudySide::B, left, Align::Min), (StudySide::A, right, Align::Max)] {
        let place = if side == StudySide::B {
            place.with_max_x(place.right() - 24.0)
        } else {
            place.with_min_x(place.left() + 24.0)
        };
        ui::paint_text(painter, place, align, &format!("Always {}", report.label(side)), font::small(), color::TEXT);
    }
    painter.text(labels.center(), Align2::CENTER_CENTER, "Even", font::small(), color::TEXT_WEAK);
    response.on_hover_text("A white dot is one tester. The blue dot is their mean, and the bar its 95% interval.");
}
