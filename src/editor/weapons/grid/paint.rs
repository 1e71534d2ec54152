//! Where each cell of the grid is, and how it looks. The headings and the names stay in view.

use eframe::egui::{Align, Color32, FontId, Id, Pos2, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, Vec2};
use eframe::egui::{Painter, WidgetInfo, pos2, vec2};
use hitlab_import::weapon_table::Decimal;
use hitlab_lab::weapon::{GridColumn, StatCell};
use hitlab_sim::assets::weapon::Weapon;

use super::edits::GridSheet;
use super::selection::GridSpot;
use crate::editor::documents::Library;
use crate::editor::ui::{self, Icon, color, font, number_text, space};
use crate::editor::weapons::baselines::WeaponPast;
use crate::editor::weapons::conditions::WeaponConditions;

pub const FOOT: f32 = space::CONTROL;
const LINE: f32 = space::CONTROL;
const WIDEST: f32 = 200.0;
/// Columns are sized from this many rows, so that a long grid costs no more than a short one.
const MEASURED_ROWS: usize = 48;
/// Beside a text, for the arrow of a change or of the sort.
const MARK: f32 = 10.0;

#[derive(Default)]
pub struct GridShape {
    /// What each column's texts need, and the revision of the cells that were measured.
    needed: (Vec<f32>, u64),
    /// The left edge of each column, and the right edge of the last.
    edges: Vec<f32>,
    /// The line of each row under the headings. A group's title takes the line above its first row.
    lines: Vec<usize>,
}

impl GridShape {
    pub fn fit(&mut self, ui: &Ui, sheet: &GridSheet, width: f32) {
        let (columns, rows) = (&sheet.table.columns, &sheet.table.rows);
        if self.needed.1 != sheet.table.revision {
            let needed = |(at, column): (usize, &GridColumn)| {
                let sampled = rows.iter().step_by(rows.len().div_ceil(MEASURED_ROWS));
                let texts =
                    sampled.map(|row| ui::width_of(ui, &shown(sheet, &row.cells[at], *column), style(*column).0));
                texts.fold(ui::width_of(ui, &column.title(), font::small()), f32::max).min(WIDEST) + MARK + space::PAD
            };
            self.needed = (columns.iter().enumerate().map(needed).collect(), sheet.table.revision);
        }
        let spare = (width - self.needed.0.iter().sum::<f32>()).max(0.0) / columns.len() as f32;
        let rights = self.needed.0.iter().scan(0.0, |edge: &mut f32, needed| {
            *edge += needed + spare;
            Some(edge.floor())
        });
        self.edges = std::iter::once(0.0).chain(rights).collect();
        let starts_group = |at: usize| at == 0 || rows[at].group.to_lowercase() != rows[at - 1].group.to_lowercase();
        let lines = (0..rows.len()).scan(0, |titles, at| {
            *titles += usize::from(sheet.view.grouped && starts_group(at));
            Some(at + *titles)
        });
        self.lines = lines.collect();
    }
}

/// The grid on the screen, in one frame.
pub struct GridFrame<'a> {
    shape: &'a GridShape,
    /// Where the grid's corner would be, were nothing held in view.
    origin: Pos2,
    /// The part of the screen that shows it.
    window: Rect,
}

impl<'a> GridFrame<'a> {
    /// `window` is the scroll area's part in view. It scrolls to `reveal`.
    pub fn new(ui: &mut Ui, shape: &'a GridShape, window: Rect, reveal: Option<GridSpot>) -> Self {
        let origin = ui.max_rect().min;
        let lines = shape.lines.last().map_or(0, |last| last + 1);
        ui.set_min_size(vec2(shape.edges[shape.edges.len() - 1], (lines + 1) as f32 * LINE));
        let frame = Self { shape, origin, window: window.translate(origin.to_vec2()) };
        if let Some(spot) = reveal {
            let (cell, free) = (frame.cell(spot), frame.body(spot.column));
            let cell = if spot.row == 0 { cell.with_min_y(origin.y + LINE) } else { cell };
            ui.scroll_with_delta((free.min - cell.min).max(Vec2::ZERO) + (free.max - cell.max).min(Vec2::ZERO));
        }
        frame
    }

    /// The part of the window in which a column's cells can be seen.
    fn body(&self, column: usize) -> Rect {
        let names = if column == 0 { 0.0 } else { self.shape.edges[1] };
        Rect::from_min_max(self.window.min + vec2(names, LINE), self.window.max)
    }

    pub fn cell(&self, GridSpot { row, column }: GridSpot) -> Rect {
        let (left, edges) = (if column == 0 { self.window.left() } else { self.origin.x }, &self.shape.edges);
        let top = self.origin.y + (self.shape.lines[row] + 1) as f32 * LINE;
        Rect::from_x_y_ranges(left + edges[column]..=left + edges[column + 1], top..=top + LINE)
    }

    pub fn spot_near(&self, pointer: Pos2) -> GridSpot {
        let GridShape { edges, lines, .. } = self.shape;
        let line = ((pointer.y - self.origin.y) / LINE - 1.0).max(0.0) as usize;
        let column = edges[1..edges.len() - 1].partition_point(|edge| self.origin.x + edge <= pointer.x);
        GridSpot {
            row: lines.partition_point(|own| *own < line).min(lines.len() - 1),
            column: if pointer.x < self.window.left() + edges[1] { 0 } else { column },
        }
    }

    fn columns_in_view(&self) -> impl Iterator<Item = usize> {
        let is_seen = |column: &usize| {
            self.cell(GridSpot { row: 0, column: *column }).x_range().intersects(self.body(*column).x_range())
        };
        (0..self.shape.edges.len() - 1).filter(is_seen)
    }

    pub fn show_cells(
        &self,
        ui: &Ui,
        id: Id,
        sheet: &GridSheet,
        library: &Library<Weapon>,
        baseline: &str,
        has_keys: bool,
    ) -> Response {
        let response = ui.interact(self.body(0), id, Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Grid, true, "Balance grid"));
        let [first, last] = [self.window.min, self.window.max].map(|corner| self.spot_near(corner).row);
        for row in first..=last {
            let (own, painter) = (&sheet.table.rows[row], ui.painter_at(self.body(0)));
            let band = Rect::from_x_y_ranges(self.window.x_range(), self.cell(GridSpot { row, column: 0 }).y_range());
            if self.shape.lines[row] > row.checked_sub(1).map_or(0, |above| self.shape.lines[above] + 1) {
                let title = band.translate(vec2(0.0, -LINE));
                painter.rect_filled(title, 0.0, color::HEADER);
                let text = title.shrink2(vec2(space::GAP, 0.0));
                ui::paint_text(&painter, text, Align::Min, &own.group, font::semibold(11.0), color::TEXT_WEAK);
                let heading = ui.interact(title.intersect(self.body(0)), id.with(("group", row)), Sense::hover());
                heading.widget_info(|| WidgetInfo::labeled(Role::Heading, true, format!("Group {}", own.group)));
            }
            if own.id == library.selected().id() {
                painter.rect_filled(band, 0.0, color::FIELD);
            }
            painter.hline(band.x_range(), band.bottom() - 0.5, (1.0, color::HEADER));
            self.columns_in_view()
                .for_each(|column| self.show_cell(ui, id, GridSpot { row, column }, sheet, library, baseline));
        }
        let active = sheet.selection.range.active;
        let ring = Stroke::new(1.5, if has_keys { color::ACCENT_LIGHT } else { color::PRESSED });
        ui.painter_at(self.body(active.column)).rect_stroke(self.cell(active), 0.0, ring, StrokeKind::Inside);
        response
    }

    fn show_cell(&self, ui: &Ui, id: Id, spot: GridSpot, sheet: &GridSheet, library: &Library<Weapon>, baseline: &str) {
        let (row, column) = (&sheet.table.rows[spot.row], sheet.table.columns[spot.column]);
        let (rect, painter) = (self.cell(spot), ui.painter_at(self.body(spot.column)));
        let (mut text, (font, align)) = (shown(sheet, &row.cells[spot.column], column), style(column));
        let is_blank = text.is_empty();
        if is_blank {
            text.push('–');
        }
        let mut ink = match &row.cells[spot.column] {
            _ if is_blank => color::TEXT_FAINT,
            StatCell::Number(None) => color::TEXT_FAINT,
            _ if spot.column == 0 && matches!(row.past, WeaponPast::Added) => color::GOOD,
            _ if column.slot().is_none() => color::TEXT_WEAK,
            _ => color::TEXT,
        };
        if !sheet.selection.is_one_cell() && sheet.selection.holds(spot) {
            painter.rect_filled(rect, 0.0, color::SELECTED);
        }
        let change_sign = row.changed_from(spot.column).map(|was| sign_of_change(was, &row.cells[spot.column]));
        if let Some((own, _)) = change_sign {
            painter.rect_filled(rect, 0.0, color::tint(own));
            ink = own;
        }
        self.paint_rule(&painter, rect, spot.column, sheet);
        let document = library.documents().iter().find(|it| spot.column == 0 && it.id() == row.id);
        if let Some(place) = document.and_then(|it| library.distinction(it, |weapon| &weapon.name)) {
            text += &format!(" ({place})");
        }
        let (place, _) = ui::paint_text(&painter, rect.shrink2(vec2(space::GAP, 0.0)), align, &text, font, ink);
        if let Some((_, Some(arrow))) = change_sign {
            ui::paint_icon(&painter, pos2(place.left() - 7.0, rect.center().y), arrow, MARK, ink);
        }
        if document.is_some_and(|it| it.is_unsaved()) {
            painter.circle_filled(pos2(place.right() + 6.0, rect.center().y), 2.5, color::ACCENT_LIGHT);
        }
        let refusal = sheet.refusal(spot).map(|cause| format!("Not taken: {}.", cause.replace('`', "")));
        if refusal.is_some() {
            painter.rect(rect, 0.0, color::tint(color::BAD), Stroke::new(1.0, color::BAD), StrokeKind::Inside);
        }
        let cell = ui.interact(rect.intersect(painter.clip_rect()), id.with((spot.row, spot.column)), Sense::hover());
        cell.widget_info(|| WidgetInfo {
            current_text_value: Some(format!("{}: {text}", name_of(sheet, spot))),
            ..WidgetInfo::labeled(Role::GridCell, true, name_of(sheet, spot))
        });
        if let Some(remark) = refusal.or_else(|| change(sheet, spot, baseline)) {
            cell.on_hover_text(remark);
        }
    }

    /// A line after the names, and between fields and what is worked out.
    fn paint_rule(&self, painter: &Painter, cell: Rect, column: usize, sheet: &GridSheet) {
        let is_field = |at: usize| sheet.table.columns.get(at).map(|column| column.slot().is_some());
        if column == 0 || is_field(column + 1).is_some_and(|next| Some(next) != is_field(column)) {
            painter.vline(cell.right() - 0.5, cell.y_range(), (1.0, color::PRESSED));
        }
    }

    /// Returns each heading in view, by its column.
    pub fn show_headings(&self, ui: &Ui, sheet: &GridSheet, conditions: &WeaponConditions) -> Vec<(usize, Response)> {
        let band = self.window.with_max_y(self.window.top() + LINE);
        ui.painter().hline(band.x_range(), band.bottom() - 0.5, (1.0, color::PRESSED));
        let heading = |at: usize| {
            let (column, painter) = (sheet.table.columns[at], ui.painter_at(band.with_min_x(self.body(at).left())));
            let rect = Rect::from_x_y_ranges(self.cell(GridSpot { row: 0, column: at }).x_range(), band.y_range());
            let response =
                ui.interact(rect.intersect(painter.clip_rect()), ui.unique_id().with(("heading", at)), Sense::click());
            let (title, align, is_sorted) = (column.title(), style(column).1, sheet.view.sort == Some(column.key()));
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Sort by {title}")));
            let is_lit = is_sorted || response.hovered() || at == sheet.selection.range.active.column;
            let ink = if is_lit { color::TEXT_STRONG } else { color::TEXT_WEAK };
            let (place, _) =
                ui::paint_text(&painter, rect.shrink2(vec2(space::GAP, 0.0)), align, &title, font::small(), ink);
            if is_sorted {
                let x = if align == Align::Max { place.left() - 7.0 } else { place.right() + 7.0 };
                let arrow = if sheet.view.descending { Icon::ArrowDown } else { Icon::ArrowUp };
                ui::paint_icon(&painter, pos2(x, rect.center().y), arrow, 11.0, color::ACCENT_LIGHT);
            }
            self.paint_rule(&painter, rect, at, sheet);
            let explain = |ui: &mut Ui| {
                ui.label(column.meaning());
                if column.slot().is_none() {
                    ui::hint(ui, conditions.in_words(matches!(column, GridColumn::Measured(_))));
                }
            };
            (at, response.on_hover_ui(explain))
        };
        self.columns_in_view().map(heading).collect()
    }
}

/// With an arrow for a number, so that color is not the only sign.
fn sign_of_change(was: &StatCell, now: &StatCell) -> (Color32, Option<Icon>) {
    match (was, now) {
        (StatCell::Number(Some(was)), StatCell::Number(Some(now))) if now > was => {
            (color::RAISED_VALUE, Some(Icon::ArrowUp))
        }
        (StatCell::Number(Some(_)), StatCell::Number(Some(_))) => (color::LOWERED_VALUE, Some(Icon::ArrowDown)),
        _ => (color::WARN, None),
    }
}

fn style(column: GridColumn) -> (FontId, Align) {
    if column.is_number() { (font::figure(), Align::Max) } else { (font::body(), Align::Min) }
}

fn shown(sheet: &GridSheet, cell: &StatCell, column: GridColumn) -> String {
    match cell {
        StatCell::Text(text) => text.replace(char::is_control, " "),
        StatCell::Number(None) => "–".to_owned(),
        StatCell::Number(Some(number)) => {
            let text = number_text(*number, if column.slot().is_some() { 6 } else { 3 });
            if sheet.view.decimal == Decimal::Comma { text.replace('.', ",") } else { text }
        }
    }
}

fn name_of(sheet: &GridSheet, spot: GridSpot) -> String {
    format!("{}, {}", sheet.table.rows[spot.row].weapon.name, sheet.table.columns[spot.column].title())
}

/// Such as `Was 40 in Season 3 (-10%)`.
fn change(sheet: &GridSheet, spot: GridSpot, baseline: &str) -> Option<String> {
    let row = &sheet.table.rows[spot.row];
    if spot.column == 0 && matches!(row.past, WeaponPast::Added) {
        return Some(format!("New since {baseline}"));
    }
    let was = row.changed_from(spot.column)?;
    let share = match (was, &row.cells[spot.column]) {
        (StatCell::Number(Some(was)), StatCell::Number(Some(now))) if *was > 0.0 => {
            format!(" ({}{}%)", if now > was { "+" } else { "" }, number_text((now / was - 1.0) * 100.0, 3))
        }
        _ => String::new(),
    };
    let was = Some(shown(sheet, was, sheet.table.columns[spot.column])).filter(|was| !was.is_empty());
    Some(format!("Was {} in {baseline}{share}", was.as_deref().unwrap_or("empty")))
}

/// One line under the grid: what was refused, or else the active cell's change and how to edit.
pub fn foot(ui: &Ui, rect: Rect, sheet: &GridSheet, baseline: &str) {
    let (painter, line, active) = (ui.painter(), rect.shrink2(vec2(space::GAP, 0.0)), sheet.selection.range.active);
    painter.hline(rect.x_range(), rect.top() + 0.5, (1.0, color::LINE));
    let refused = sheet.refused.first().and_then(|first| {
        let spot =
            GridSpot { row: sheet.table.rows.iter().position(|row| row.id == first.weapon)?, column: first.column };
        let more = if sheet.refused.len() > 1 {
            format!("{} cells were not taken. ", sheet.refused.len())
        } else {
            String::new()
        };
        Some((format!("{more}{}: {}.", name_of(sheet, spot), first.cause.replace('`', "")), color::BAD))
    });
    let (text, ink) = refused.unwrap_or_else(|| {
        let remark = change(sheet, active, baseline).map(|change| format!(". {change}"));
        (name_of(sheet, active) + &remark.unwrap_or_default(), color::TEXT)
    });
    let (place, _) = ui::paint_text(painter, line, Align::Min, &text, font::small(), ink);
    let said = ui.interact(place, ui.unique_id().with("foot"), Sense::hover());
    said.widget_info(|| WidgetInfo::labeled(Role::Label, true, &text));
    let hint = "Type a value, or change every selected cell with *0.9, +10% or +=5";
    if place.right() + space::PAD + ui::width_of(ui, hint, font::small()) < line.right() {
        ui::paint_text(painter, line, Align::Max, hint, font::small(), color::TEXT_WEAK);
    }
}
