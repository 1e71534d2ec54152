//! Fills the order that a plot's menu leaves: a picture of what was painted, or the figures, to the clipboard or a file.

mod png;
mod svg;

use std::path::Path;

use eframe::egui::{self, ColorImage};
use hitlab_import::weapon_table::inert;

use crate::editor::ui::{PlotDestination, PlotFormat, PlotOrder, Tone};
use crate::editor::workspace::{Context, Exporting, Job, file_stem};
use crate::platform::disk;

/// A PNG is drawn from the SVG, off the frame loop.
#[derive(Clone)]
struct PlotCopy {
    format: PlotFormat,
    text: String,
}

#[derive(Default)]
pub struct PlotExporter {
    saving: Exporting<PlotCopy>,
    drawing: Option<Job<Result<ColorImage, String>>>,
}

impl PlotExporter {
    /// Call after everything that may hold a plot has been painted.
    pub fn update(&mut self, cx: &mut Context) {
        if let Some(order) = PlotOrder::take(cx.egui) {
            self.begin(&order, cx);
        }
        match Job::finish(&mut self.drawing) {
            Some(Ok(Ok(image))) => {
                cx.egui.copy_image(image);
                cx.notify(Tone::Success, "Copied the plot as PNG");
            }
            Some(Ok(Err(error))) => cx.notify(Tone::Error, error),
            Some(Err(panic)) => cx.notify(Tone::Error, panic),
            None => {}
        }
        self.saving.update(cx, "Saving the plot", PlotCopy::save);
    }

    fn begin(&mut self, order: &PlotOrder, cx: &mut Context) {
        let copy = PlotCopy::of(order, cx.egui);
        match (order.destination, order.format) {
            (PlotDestination::Clipboard, PlotFormat::Png) => {
                let draw = move |_: &_| png::pixels(&copy.text).map_err(|error| error.to_string());
                self.drawing = Some(cx.spawn("Drawing the plot", draw));
            }
            (PlotDestination::Clipboard, PlotFormat::Svg | PlotFormat::Csv) => {
                cx.egui.copy_text(copy.text);
                cx.notify(Tone::Success, format!("Copied the plot as {}", order.format.name()));
            }
            (PlotDestination::File, format) => {
                let file = format!("{}.{}", file_stem(&order.title, "plot"), format.name().to_lowercase());
                self.saving.ask(&format!("Save the plot as {}", format.name()), &file, copy);
            }
        }
    }
}

impl PlotCopy {
    fn of(order: &PlotOrder, context: &egui::Context) -> Self {
        let text = match (order.format, order.destination) {
            (PlotFormat::Png | PlotFormat::Svg, _) => svg::of_shapes(&order.title, order.rect, &order.shapes(context)),
            // A spreadsheet splits pasted text at tabs, not at commas.
            (PlotFormat::Csv, PlotDestination::Clipboard) => table(&order.rows, b'\t'),
            (PlotFormat::Csv, PlotDestination::File) => table(&order.rows, b','),
        };
        Self { format: order.format, text }
    }

    fn save(self, path: &Path) -> Result<(), String> {
        let bytes = match self.format {
            PlotFormat::Png => png::file(&self.text).map_err(|error| error.to_string())?,
            PlotFormat::Svg | PlotFormat::Csv => self.text.into_bytes(),
        };
        disk::export(path, &[], bytes).map_err(|error| error.to_string())
    }
}

fn table(rows: &[Vec<String>], separator: u8) -> String {
    let mut writer = csv::WriterBuilder::new().delimiter(separator).flexible(true).from_writer(Vec::new());
    let as_text = |cell: &String| if cell.parse::<f64>().is_ok() { cell.clone() } else { inert(cell) };
    for row in rows {
        writer.write_record(row.iter().map(as_text)).expect("memory can be written to");
    }
    String::from_utf8(writer.into_inner().expect("memory can be written to")).expect("the cells are text")
}
