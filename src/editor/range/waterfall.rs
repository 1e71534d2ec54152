//! One shot's or one peek's delay in the scenario in play, as a bar for each stage.

use eframe::egui::{Align, Color32, FontId, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use hitlab_lab::harness::{Plan, USUAL_SEED};
use hitlab_lab::netcode::waterfall::{self, StagePlace, Waterfall};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::time::Span;

use crate::editor::ui::{self, Icon, color, font, space};
use crate::editor::workspace::{Context, Following};

const LABEL_WIDTH: f32 = 124.0;
const FIGURE_WIDTH: f32 = 60.0;
const LOWEST_ROW: f32 = 13.0;
const LEGEND_HEIGHT: f32 = 20.0;

#[derive(Default)]
pub struct WaterfallPane {
    played: Following<(Setup, u64), Result<[Waterfall; 2], String>>,
    shows_peek: bool,
    /// How many times another has been asked for.
    take: u64,
}

/// A line of the chart.
struct WaterfallRow {
    label: &'static str,
    help: &'static str,
    font: FontId,
    /// A section's title has none.
    bar: Option<([Span; 2], Color32)>,
}

impl WaterfallPane {
    /// Laid out from the right.
    pub fn controls(&mut self, ui: &mut Ui) {
        self.take += u64::from(ui::icon_button(ui, Icon::Dices, "Play another, with other timing").clicked());
        ui::segmented(ui, "Waterfall of", &mut self.shows_peek, &[(false, "Shot"), (true, "Peek")]);
    }

    pub fn show(&mut self, ui: &mut Ui, setup: &Setup, cx: &mut Context) {
        self.played.follow(cx, "Playing a shot and a peek", &(setup.clone(), self.take), |(setup, take)| {
            let plan = Plan { seed: USUAL_SEED + take, ..Plan::new(waterfall::BENCHMARK.about(), setup) };
            waterfall::measure(plan).map_err(|error| format!("There is no waterfall: {error}."))
        });
        let height = ui.available_height() - 2.0 * space::PAD;
        ui::scrolled(ui, |ui| match self.played.latest() {
            Some((_, Ok(both))) => chart(ui, &both[usize::from(self.shows_peek)], height),
            Some((_, Err(error))) => ui::inline_error(ui, error),
            None => drop(ui::hint(ui, "Playing a shot and a peek…")),
        });
    }
}

/// Series colors that cannot be taken for the three poses'.
fn place_color(place: StagePlace) -> Color32 {
    ui::series([0, 2, 3, 4][place as usize]).color
}

fn rows(waterfall: &Waterfall) -> Vec<WaterfallRow> {
    let mut rows = Vec::new();
    for section in &waterfall.sections {
        rows.push(WaterfallRow { label: section.title, help: "", font: font::small(), bar: None });
        rows.extend(section.shown().into_iter().map(|step| WaterfallRow {
            label: step.stage.label,
            help: step.stage.help,
            font: font::small(),
            bar: Some(([step.start, step.end], place_color(step.stage.place))),
        }));
    }
    rows.extend(waterfall.totals.iter().map(|total| WaterfallRow {
        label: total.label,
        help: "In this one trial. A benchmark gives the mean.",
        font: font::semibold(11.0),
        bar: Some(([total.start, total.end], color::TEXT)),
    }));
    rows
}

fn figures(waterfall: &Waterfall) -> Vec<Vec<String>> {
    let steps = waterfall.steps().map(|(section, step)| (section, step.stage.label, step.start, step.ms()));
    let totals = waterfall.totals.iter().map(|total| ("Total", total.label, total.start, total.ms()));
    let line = |(section, label, start, ms): (&str, &str, Span, f64)| {
        vec![section.to_owned(), label.to_owned(), format!("{:.3}", start.ms()), format!("{ms:.3}")]
    };
    let headings = ["Section", "Stage", "Start (ms)", "Length (ms)"].map(str::to_owned).into();
    [headings].into_iter().chain(steps.chain(totals).map(line)).collect()
}

/// Fills `height` if its rows can be read at that size, and scrolls otherwise.
fn chart(ui: &mut Ui, waterfall: &Waterfall, height: f32) {
    let rows = rows(waterfall);
    let row_height = ((height - LEGEND_HEIGHT) / (rows.len() + 1) as f32).clamp(LOWEST_ROW, space::ROW + space::GAP);
    let size = vec2(ui.available_width(), LEGEND_HEIGHT + row_height * (rows.len() + 1) as f32);
    let (whole, _) = ui.allocate_exact_size(size, Sense::hover());
    let line = |index: usize| {
        let top = whole.top() + LEGEND_HEIGHT + row_height * index as f32;
        whole.with_min_y(top).with_max_y(top + row_height)
    };
    ui::plot_menu(ui, whole, waterfall.title, || figures(waterfall));
    let head = whole.with_max_y(whole.top() + LEGEND_HEIGHT - space::TIGHT);
    legend(ui, head.with_max_x(head.right() - space::ROW), waterfall.title);

    let track = line(0).union(line(rows.len() - 1)).with_min_x(whole.left() + LABEL_WIDTH + FIGURE_WIDTH + space::GAP);
    let [first, last] = waterfall.extent_ms();
    let x = |ms: f64| track.left() + ((ms - first) / (last - first)) as f32 * track.width();
    let painter = ui.painter();
    let steps = [1.0, 2.0, 5.0].into_iter().cycle().zip(0..).map(|(digit, index)| digit * 10_f64.powi(index / 3));
    let step = steps.take(24).find(|step| x(*step) - x(0.0) >= FIGURE_WIDTH).unwrap_or(f64::INFINITY);
    for ms in (0..).map(|count| f64::from(count) * step).take_while(|ms| *ms <= last) {
        painter.vline(x(ms), track.y_range(), (1.0, color::LINE));
        let place = line(rows.len()).with_min_x(x(ms) - FIGURE_WIDTH / 2.0).with_max_x(x(ms) + FIGURE_WIDTH / 2.0);
        let (text, place) =
            (format!("{ms} ms"), place.translate(vec2((whole.right() + space::GAP - place.right()).min(0.0), 0.0)));
        ui::paint_text(painter, place, Align::Center, &text, font::small_figure(), color::TEXT_WEAK);
    }
    for (index, row) in rows.into_iter().enumerate() {
        let place = line(index);
        let Some(([start, end], ink)) = row.bar else {
            painter.rect_filled(place.shrink2(vec2(0.0, 0.5)), 0.0, color::HEADER);
            ui::paint_text(
                painter,
                place.shrink2(vec2(space::TIGHT, 0.0)),
                Align::Min,
                row.label,
                row.font,
                color::TEXT_WEAK,
            );
            continue;
        };
        let figure = format!("{:.1} ms", (end - start).ms());
        let response = ui.interact(place, ui.make_persistent_id(("waterfall row", index)), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{} {figure}", row.label)));
        if response.on_hover_text(row.help).hovered() {
            painter.rect_filled(place, 0.0, color::RAISED);
        }
        let label = place.with_min_x(place.left() + space::TIGHT).with_max_x(place.left() + LABEL_WIDTH);
        ui::paint_text(painter, label, Align::Min, row.label, row.font, color::TEXT);
        let beside = place.with_min_x(label.right()).with_max_x(label.right() + FIGURE_WIDTH);
        ui::paint_text(painter, beside, Align::Max, &figure, font::small_figure(), color::TEXT);
        let [left, right] = [start.min(end), start.max(end)].map(|time| x(time.ms()));
        let bar = place.with_min_x(left).with_max_x(right.max(left + 1.5)).shrink2(vec2(0.0, row_height * 0.17));
        // A stage that gains time is faint, and points back.
        painter.rect_filled(bar, 1.0, if end < start { ink.gamma_multiply(0.4) } else { ink });
        if end < start && bar.width() >= space::GAP {
            ui::paint_icon(painter, bar.center(), Icon::ArrowLeft, bar.height().min(bar.width()), color::TEXT_STRONG);
        }
    }
}

fn legend(ui: &Ui, place: Rect, title: &str) {
    let title = format!("{title}, stage by stage");
    let (title, _) = ui::paint_text(ui.painter(), place, Align::Min, &title, font::strong(), color::TEXT_STRONG);
    let mut left = title.right() + space::PAD;
    for kind in StagePlace::ALL {
        ui.painter().circle_filled(pos2(left + space::TIGHT, place.center().y), space::TIGHT, place_color(kind));
        let rest = place.with_min_x(left + space::PAD);
        left = ui::paint_text(ui.painter(), rest, Align::Min, kind.label(), font::small(), color::TEXT_WEAK).0.right()
            + space::GAP;
    }
}
