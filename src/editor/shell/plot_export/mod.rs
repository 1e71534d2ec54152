//! Fills the order that a plot's menu leaves: a picture of what was painted, or the figures, to the clipboard or a file.

mod png;
mod svg;

use std::path::PathBuf;

use eframe::egui::{self, ColorImage};
use hitlab_import::weapon_table::inert;

use crate::editor::documents::{PathPrompt, Picked};
use crate::editor::ui::{PlotDestination, PlotFormat, PlotOrder, Tone};
use crate::editor::workspace::{Context, Job};
use crate::platform::disk;
use crate::platform::log::OrLog;

/// A PNG is drawn from the SVG, off the frame loop.
#[derive(Clone)]
struct PlotCopy {
    format: PlotFormat,
    text: String,
}

#[derive(Default)]
pub struct PlotExporter {
    asking: Option<(PathPrompt, PlotCopy)>,
    writing: Option<Job<Result<PathBuf, String>>>,
    drawing: Option<Job<Result<ColorImage, String>>>,
    folder: Option<PathBuf>,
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
        self.ask(cx);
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
                let words = order.title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
                let stem = words.take(8).collect::<Vec<_>>().join("-");
                let file = format!("{}.{}", if stem.is_empty() { "plot" } else { &stem }, format.name()).to_lowercase();
                let folder = self.folder.clone().or_else(|| std::env::current_dir().or_log());
                let suggestion = folder.map_or_else(|| PathBuf::from(&file), |folder| folder.join(&file));
                let prompt = PathPrompt::save(&format!("Save the plot as {}", format.name()), &suggestion);
                self.asking = Some((prompt, copy));
            }
        }
    }

    fn ask(&mut self, cx: &mut Context) {
        let Some((prompt, copy)) = &mut self.asking else { return };
        match Job::finish(&mut self.writing) {
            Some(Ok(Ok(path))) => {
                cx.notify(Tone::Success, format!("Saved {}", path.display()));
                self.folder = path.parent().map(PathBuf::from);
                return self.asking = None;
            }
            Some(Ok(Err(error))) => prompt.refuse(error),
            Some(Err(panic)) => prompt.refuse(panic),
            None if self.writing.is_some() => return,
            None => {}
        }
        match prompt.show(cx.egui) {
            Some(Picked::Path(path)) => {
                let copy = copy.clone();
                self.writing = Some(cx.spawn("Saving the plot", move |_| {
                    let bytes = copy.into_bytes().map_err(|error| error.to_string())?;
                    disk::export(&path, &[], bytes).map(|()| path).map_err(|error| error.to_string())
                }));
            }
            Some(Picked::Cancelled) => self.asking = None,
            None => {}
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

    fn into_bytes(self) -> Result<Vec<u8>, png::DrawingError> {
        match self.format {
            PlotFormat::Png => png::file(&self.text),
            PlotFormat::Svg | PlotFormat::Csv => Ok(self.text.into_bytes()),
        }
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
