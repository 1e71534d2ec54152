//! A sortable table that draws only the rows in view.

use std::cmp::Ordering;

use eframe::egui::{Align, Color32, FontId, Id, Rect, Response, Role, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2};

use super::text::width_of;
use super::{Icon, color, font, paint_icon, paint_text, space};

/// Columns are sized from this many rows, so that a long table costs no more than a short one.
const MEASURED_ROWS: usize = 48;
const WIDEST_COLUMN: f32 = 360.0;
/// How long measured widths are trusted while the headings, the number of rows and the first row stay the same.
const MEASURE_EVERY_S: f64 = 0.25;

#[derive(Clone)]
#[must_use]
pub struct ListColumn {
    title: String,
    help: String,
    numeric: bool,
    is_whole: bool,
}

impl ListColumn {
    pub fn text(title: impl Into<String>) -> Self {
        Self { title: title.into(), help: String::new(), numeric: false, is_whole: false }
    }

    /// Set flush right in the monospace font. Name the unit in the title or in each cell.
    pub fn number(title: impl Into<String>) -> Self {
        Self { numeric: true, ..Self::text(title) }
    }

    /// Its text is never cut short. The table scrolls sideways instead.
    pub fn whole(self) -> Self {
        Self { is_whole: true, ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: help.into(), ..self }
    }

    fn style(&self) -> (FontId, Align) {
        if self.numeric { (font::figure(), Align::Max) } else { (font::body(), Align::Min) }
    }
}

#[derive(Clone)]
#[must_use]
pub struct TableCell {
    text: String,
    value: Option<f64>,
    color: Color32,
}

impl TableCell {
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), value: None, color: color::TEXT }
    }

    /// Shows `text` and sorts by `value`.
    pub fn number(value: f64, text: impl Into<String>) -> Self {
        Self { value: Some(value), ..Self::text(text) }
    }

    pub fn color(self, color: Color32) -> Self {
        Self { color, ..self }
    }

    /// Cells with a value come before those without, whichever way the column runs.
    fn order(&self, other: &Self, descending: bool) -> Ordering {
        let order = match (self.value, other.value) {
            (Some(own), Some(other)) => own.total_cmp(&other),
            (None, None) => self.text.to_lowercase().cmp(&other.text.to_lowercase()),
            (own, other) => return other.is_some().cmp(&own.is_some()),
        };
        if descending { order.reverse() } else { order }
    }
}

#[derive(Clone, Copy)]
struct Sort {
    column: usize,
    descending: bool,
}

#[derive(Clone)]
struct MeasuredWidths {
    of: Id,
    at_s: f64,
    widths: Vec<f32>,
}

#[must_use]
pub struct Table<'a> {
    name: &'a str,
    columns: &'a [ListColumn],
    selected: Option<usize>,
    reveals: bool,
    max_height: f32,
}

/// Rows are given by their index in the caller's order, however the table is sorted.
#[derive(Default)]
pub struct TableOutput {
    pub clicked: Option<usize>,
    pub double_clicked: Option<usize>,
    /// The rows in view, for tooltips and context menus.
    pub rows: Vec<(usize, Response)>,
}

impl<'a> Table<'a> {
    pub fn new(name: &'a str, columns: &'a [ListColumn]) -> Self {
        Self { name, columns, selected: None, reveals: false, max_height: f32::INFINITY }
    }

    pub fn selected(self, selected: Option<usize>) -> Self {
        Self { selected, ..self }
    }

    /// Scrolls the selected row into view each time that it is another.
    pub fn revealing(self) -> Self {
        Self { reveals: true, ..self }
    }

    /// Without this the table takes the rest of the pane.
    pub fn max_height(self, max_height: f32) -> Self {
        Self { max_height, ..self }
    }

    /// `cell(row, column)` is asked only for what is drawn, measured or sorted.
    pub fn show(self, ui: &mut Ui, rows: usize, cell: impl Fn(usize, usize) -> TableCell) -> TableOutput {
        let id = ui.make_persistent_id(self.name);
        let widths = self.fitted(ui, self.natural_widths(ui, id, rows, &cell));
        let before =
            ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id.with("selected")), self.selected));
        let reveal = self.selected.filter(|_| self.reveals && before != self.selected);
        let mut output = TableOutput::default();
        let shrink = [false, self.max_height.is_finite()];
        ScrollArea::horizontal().id_salt(self.name).auto_shrink([false, true]).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.set_width(widths.iter().sum());
            let mut order: Vec<usize> = (0..rows).collect();
            if let Some(Sort { column, descending }) = self.header(ui, id, &widths) {
                let keys: Vec<TableCell> = (0..rows).map(|row| cell(row, column)).collect();
                order.sort_by(|&a, &b| keys[a].order(&keys[b], descending));
            }
            let body = ScrollArea::vertical().id_salt("rows").auto_shrink(shrink).min_scrolled_height(0.0);
            body.max_height(self.max_height).show_rows(ui, space::ROW, rows, |ui, visible| {
                if let Some(place) = reveal.and_then(|selected| order.iter().position(|row| *row == selected)) {
                    let top = ui.max_rect().top() + (place as f32 - visible.start as f32) * space::ROW;
                    ui.scroll_to_rect(Rect::from_x_y_ranges(ui.clip_rect().x_range(), top..=top + space::ROW), None);
                }
                for place in visible {
                    let row = order[place];
                    let response = self.row(ui, &widths, place, row, &cell);
                    output.clicked = response.clicked().then_some(row).or(output.clicked);
                    output.double_clicked = response.double_clicked().then_some(row).or(output.double_clicked);
                    output.rows.push((row, response));
                }
            });
        });
        output
    }

    fn natural_widths(&self, ui: &Ui, id: Id, rows: usize, cell: &impl Fn(usize, usize) -> TableCell) -> Vec<f32> {
        let top = |index: usize| (rows > 0).then(|| cell(0, index).text);
        let of = (self.columns.iter().enumerate())
            .fold(id.with(rows), |of, (index, column)| of.with((&column.title, top(index))));
        let (now_s, known) = (ui.input(|input| input.time), ui.data(|data| data.get_temp::<MeasuredWidths>(id)));
        if let Some(known) = known.filter(|known| known.of == of && now_s < known.at_s + MEASURE_EVERY_S) {
            return known.widths;
        }
        let natural = self.columns.iter().enumerate().map(|(index, column)| {
            let sampled = (0..rows).step_by(rows.div_ceil(MEASURED_ROWS).max(1));
            let cells = sampled.map(|row| width_of(ui, &cell(row, index).text, column.style().0));
            cells.fold(width_of(ui, &column.title, font::small()), f32::max).min(WIDEST_COLUMN) + 2.0 * space::GAP
        });
        let widths: Vec<f32> = natural.collect();
        ui.data_mut(|data| data.insert_temp(id, MeasuredWidths { of, at_s: now_s, widths: widths.clone() }));
        widths
    }

    fn fitted(&self, ui: &Ui, mut widths: Vec<f32>) -> Vec<f32> {
        let spare = ui.available_width() - widths.iter().sum::<f32>();
        let widest_text = (0..widths.len())
            .filter(|&index| !self.columns[index].numeric && !self.columns[index].is_whole)
            .max_by(|&a, &b| widths[a].total_cmp(&widths[b]));
        match widest_text {
            // Cutting a long text short is better than scrolling sideways.
            Some(index) if spare < 0.0 && widths[index] + spare >= 80.0 => widths[index] += spare,
            _ => widths.iter_mut().for_each(|width| *width += spare.max(0.0) / self.columns.len() as f32),
        }
        widths
    }

    fn header(&self, ui: &mut Ui, id: Id, widths: &[f32]) -> Option<Sort> {
        let mut sort = ui.data(|data| data.get_temp::<Option<Sort>>(id)).flatten();
        let (_, band) = ui.allocate_space(vec2(widths.iter().sum(), space::ROW));
        ui.painter().hline(band.x_range(), band.bottom() - 0.5, (1.0, color::LINE));
        for (index, (column, rect)) in self.columns.iter().zip(cells(band, widths)).enumerate() {
            let response = ui.interact(rect, id.with(index), Sense::click());
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Sort by {}", column.title)));
            let own = |sort: Option<Sort>| sort.filter(|sort| sort.column == index);
            if response.clicked() {
                sort = match own(sort) {
                    Some(Sort { descending: true, .. }) => None,
                    current => Some(Sort { column: index, descending: current.is_some() }),
                };
                ui.data_mut(|data| data.insert_temp(id, sort));
            }
            let ink = if own(sort).is_some() || response.hovered() { color::TEXT_STRONG } else { color::TEXT_WEAK };
            let (title, _) = paint_text(ui.painter(), rect, column.style().1, &column.title, font::small(), ink);
            if let Some(Sort { descending, .. }) = own(sort) {
                let x = if column.numeric { title.left() - 7.0 } else { title.right() + 7.0 };
                let arrow = if descending { Icon::ArrowDown } else { Icon::ArrowUp };
                paint_icon(ui.painter(), pos2(x, rect.center().y), arrow, 11.0, color::ACCENT_LIGHT);
            }
            if !column.help.is_empty() {
                response.on_hover_text(&column.help);
            }
        }
        sort.filter(|sort| sort.column < self.columns.len())
    }

    fn row(
        &self,
        ui: &mut Ui,
        widths: &[f32],
        place: usize,
        row: usize,
        cell: &impl Fn(usize, usize) -> TableCell,
    ) -> Response {
        let (band, response) = ui.allocate_exact_size(vec2(widths.iter().sum(), space::ROW), Sense::click());
        let selected = self.selected == Some(row);
        let fill = match (selected, response.hovered() || response.has_focus()) {
            (true, _) => color::SELECTED,
            (false, true) => color::FIELD,
            (false, false) if place % 2 == 1 => color::WELL,
            (false, false) => Color32::TRANSPARENT,
        };
        ui.painter().rect_filled(band, 0.0, fill);
        let mut texts = Vec::new();
        for (index, (column, rect)) in self.columns.iter().zip(cells(band, widths)).enumerate() {
            let (TableCell { text, color, .. }, (font, align)) = (cell(row, index), column.style());
            paint_text(ui.painter(), rect, align, &text, font, color);
            texts.push(text);
        }
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, selected, texts.join(", ")));
        response
    }
}

fn cells(band: Rect, widths: &[f32]) -> impl Iterator<Item = Rect> {
    widths.iter().scan(band.left(), move |left, width| {
        *left += width;
        Some(Rect::from_x_y_ranges(*left - width + space::GAP..=*left - space::GAP, band.y_range()))
    })
}
