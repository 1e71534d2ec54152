//! The one plot: a title, axes with units, a legend clear of the data, bands, a hover readout, draggable points, and a
//! menu that copies or saves it.
//!
//! egui_plot gives the frame, its transform and navigation: Ctrl and the wheel zoom, the middle button pans, and a
//! double click fits the data again.

mod axis;
mod figures;
mod handles;
mod labels;
mod mapping;
mod menu;
mod readout;
mod series;

pub use axis::PlotAxis;
use eframe::egui::{Id, Painter, PointerButton, Pos2, Rect, Response, Ui, UiBuilder, Vec2, pos2, vec2};
use egui_plot::PlotTransform;
pub use handles::{HandleEdit, Handles};
use mapping::Mapping;
pub use menu::{PlotDestination, PlotFormat, PlotOrder, plot_menu};
use series::SeriesForm;
pub use series::{Guide, Series};

use super::text::width_of;
use super::{color, font, space};

const LINE: f32 = 16.0;

#[must_use]
pub struct Plot {
    title: String,
    salt: Id,
    x: PlotAxis,
    y: PlotAxis,
    series: Vec<Series>,
    guides: Vec<Guide>,
    handles: Option<Handles>,
    headline: String,
    help: String,
    height: Option<f32>,
    compact: bool,
    equal_scales: bool,
    shared_legend: Option<Id>,
}

pub struct PlotOutput {
    pub response: Response,
    /// The point under the pointer, as the index of its series in the order added, and its own index.
    pub hovered: Option<(usize, usize)>,
    pub edit: Option<HandleEdit>,
    /// Clipped to the data's frame, for marks of the caller's own.
    pub painter: Painter,
    mapping: Mapping,
}

impl PlotOutput {
    pub fn to_screen(&self, value: [f64; 2]) -> Pos2 {
        self.mapping.to_screen(value)
    }
}

/// What a plot remembers between frames.
#[derive(Clone, Default)]
struct PlotMemory {
    hidden: Vec<String>,
    /// The extent holds still while a point is dragged, or the point would run from the pointer.
    held: Option<[[f64; 2]; 2]>,
}

impl Plot {
    /// `title` says what is measured, and is the plot's id within its pane.
    pub fn new(title: impl Into<String>, x: PlotAxis, y: PlotAxis) -> Self {
        let title = title.into();
        let (series, guides, headline, help) = Default::default();
        let salt = Id::unique(&title);
        Self {
            title,
            salt,
            x,
            y,
            series,
            guides,
            handles: None,
            headline,
            help,
            height: None,
            compact: false,
            equal_scales: false,
            shared_legend: None,
        }
    }

    /// An id for a plot whose title changes while it is being used.
    pub fn id(self, id: &str) -> Self {
        Self { salt: Id::unique(id), ..self }
    }

    pub fn series(mut self, mut series: Series) -> Self {
        let style = super::series(self.series.len());
        series.color.get_or_insert(style.color);
        series.marker.get_or_insert(style.marker);
        self.series.push(series);
        self
    }

    pub fn all_series(self, series: impl IntoIterator<Item = Series>) -> Self {
        series.into_iter().fold(self, Self::series)
    }

    pub fn guide(mut self, guide: Guide) -> Self {
        self.guides.push(guide);
        self
    }

    pub fn handles(self, handles: Handles) -> Self {
        Self { handles: Some(handles), ..self }
    }

    /// A figure at the right of the title, such as the latest value.
    pub fn headline(self, headline: impl Into<String>) -> Self {
        Self { headline: headline.into(), ..self }
    }

    /// What is measured and how, as the title's tooltip.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: help.into(), ..self }
    }

    /// Of the whole plot, title and legend included. Without this it takes the rest of the pane.
    pub fn height(self, height: f32) -> Self {
        Self { height: Some(height), ..self }
    }

    /// A strip chart: the units move into the title and the last tick, and there is no legend.
    pub fn compact(self) -> Self {
        Self { compact: true, ..self }
    }

    /// A panel of small multiples has no legend of its own, and follows that of [`Self::show_legend_alone`].
    pub fn under_legend(self, shared_legend: Option<Id>) -> Self {
        Self { shared_legend, ..self }
    }

    /// One unit is as long on both axes.
    pub fn equal_scales(self) -> Self {
        Self { equal_scales: true, ..self }
    }

    pub fn show(self, ui: &mut Ui) -> PlotOutput {
        self.show_exporting(ui, Self::rows)
    }

    /// For a plot whose series do not hold all its figures. `rows` gives those to export, headings first.
    pub fn show_with_table(self, ui: &mut Ui, rows: impl FnOnce() -> Vec<Vec<String>>) -> PlotOutput {
        self.show_exporting(ui, |_, _| rows())
    }

    fn show_exporting(mut self, ui: &mut Ui, rows: impl FnOnce(&Self, &[String]) -> Vec<Vec<String>>) -> PlotOutput {
        let id = ui.make_persistent_id(self.salt);
        let height = self.height.unwrap_or_else(|| ui.available_height().min(ui.clip_rect().height()));
        let (_, whole) = ui.allocate_space(vec2(ui.available_width().max(80.0), height.max(44.0)));
        let ui = &mut ui.new_child(UiBuilder::new().scope_id(id).max_rect(whole));
        let mut memory: PlotMemory = ui.data(|data| data.get_temp(id)).unwrap_or_default();

        let is_exported = plot_menu(ui, whole, &self.title, || rows(&self, &memory.hidden));
        let under_title = whole.with_min_y(whole.top() + 20.0);
        if let Some(legend) = self.shared_legend {
            memory.hidden = ui.data(|data| data.get_temp(legend)).unwrap_or_default();
        }
        let top = if self.shared_legend.is_some() && !is_exported {
            under_title.top()
        } else {
            self.legend(ui, under_title, &mut memory.hidden)
        };
        self.stack_bars(&memory.hidden);
        let shown = self.series.iter().enumerate().filter(|(_, series)| !memory.hidden.contains(&series.name));
        let shown: Vec<(usize, &Series)> = shown.collect();
        let extent = memory.held.unwrap_or_else(|| self.extent(&shown));
        let frame = self.frame(ui, whole.with_min_y(top + space::TIGHT), extent);
        let (response, transform) = self.navigate(ui, id, frame, extent);
        let mapping = Mapping { x: self.x.clone(), y: self.y.clone(), transform };

        self.paint_title(ui, whole, ui.rect_contains_pointer(whole));
        self.paint_axes(ui, whole, &mapping);
        let painter = ui.painter_at(frame.expand(4.0));
        if ui.is_rect_visible(whole) {
            shown.iter().for_each(|(_, series)| series.paint(&painter, &mapping));
            let mut labels = Vec::new();
            self.guides.iter().for_each(|guide| guide.paint(&painter, &mapping, &mut labels));
        }
        let (edit, active) =
            self.handles.as_ref().map(|handles| handles.show(ui, &response, &mapping)).unwrap_or_default();
        memory.held = active.filter(|_| ui.input(|input| input.pointer.primary_down())).map(|_| extent);
        ui.data_mut(|data| data.insert_temp(id, memory));

        match (active.zip(self.handles.as_ref()), response.hover_pos()) {
            (Some((index, handles)), _) => readout::show_point(&response, &mapping, handles.points[index]),
            (None, Some(pointer)) => readout::show(ui, &response, &shown, &mapping, pointer),
            (None, None) => {}
        }
        let hovered = response.hover_pos().and_then(|pointer| readout::pick(&shown, &mapping, pointer));
        PlotOutput { response, hovered, edit, painter: ui.painter_at(frame), mapping }
    }

    fn stack_bars(&mut self, hidden: &[String]) {
        let mut heights = std::collections::BTreeMap::new();
        let bars = self.series.iter_mut().filter(|series| matches!(series.form, SeriesForm::Bars(_)));
        for series in bars.filter(|series| !hidden.contains(&series.name)) {
            for &[x, y] in &series.points {
                let height = heights.entry(x.to_bits()).or_insert(0.0);
                series.floors.push(*height);
                *height += if y.is_finite() { y } else { 0.0 };
            }
        }
    }

    fn extent(&self, shown: &[(usize, &Series)]) -> [[f64; 2]; 2] {
        let handles = || self.handles.iter().flat_map(|handles| handles.points.iter().copied());
        let corners = || shown.iter().flat_map(|(_, series)| series.corners()).chain(handles());
        let room = if self.handles.is_some() { 0.15 } else { 0.06 };
        [self.x.extent(corners().map(|[x, _]| x), room / 2.0), self.y.extent(corners().map(|[_, y]| y), room)]
    }

    /// A low strip chart gives the room of its x labels to the data.
    fn labels_x(&self, area: Rect) -> bool {
        !self.compact || area.height() >= 64.0
    }

    /// The part of `area` left for the data, once the axes have their gutters.
    fn frame(&self, ui: &Ui, area: Rect, extent: [[f64; 2]; 2]) -> Rect {
        let titles = if self.compact { 0.0 } else { LINE };
        let ticks = self.y.ticks(extent[1], area.height() / 36.0);
        let labels = ticks.iter().map(|(_, label)| width_of(ui, label, font::small_figure())).fold(26.0, f32::max);
        let min = pos2(area.left() + titles + labels.min(area.width() * 0.3) + 6.0, area.top() + 2.0);
        let max =
            pos2(area.right() - space::TIGHT, area.bottom() - titles - if self.labels_x(area) { LINE } else { 6.0 });
        Rect::from_min_max(min, max.max(min + Vec2::splat(16.0)))
    }

    fn navigate(&self, ui: &mut Ui, id: Id, frame: Rect, mut extent: [[f64; 2]; 2]) -> (Response, PlotTransform) {
        if self.equal_scales {
            let sizes = [frame.width(), frame.height()].map(f64::from);
            let scale =
                [0, 1].map(|axis| (extent[axis][1] - extent[axis][0]) / sizes[axis]).into_iter().fold(0.0, f64::max);
            for ([low, high], size) in extent.iter_mut().zip(sizes) {
                let middle = (*low + *high) / 2.0;
                (*low, *high) = (middle - scale * size / 2.0, middle + scale * size / 2.0);
            }
        }
        ui.painter().rect_filled(frame, 2.0, color::WELL);
        let [[left, right], [bottom, top]] = extent;
        let plot = egui_plot::Plot::new(id)
            .min_size(Vec2::ZERO)
            .width(frame.width())
            .height(frame.height())
            .include_x(left)
            .include_x(right)
            .include_y(bottom)
            .include_y(top)
            .set_margin_fraction(Vec2::ZERO)
            .show_axes(false)
            .show_grid(false)
            .show_background(false)
            .show_x(false)
            .show_y(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false)
            .allow_zoom(!self.compact)
            .allow_drag(!self.compact)
            .pan_pointer_button(PointerButton::Middle);
        let shown = plot.show(&mut ui.new_child(UiBuilder::new().max_rect(frame)), |_| ());
        (shown.response.accessible_name(&self.title), shown.transform)
    }
}
