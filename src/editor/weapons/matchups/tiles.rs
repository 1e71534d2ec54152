//! Paints the matrix at one distance: a tile for each pair with its interval, and each gun's average and flag.

use std::f32::consts::FRAC_PI_4;

use eframe::egui::epaint::TextShape;
use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{
    Align, Color32, Rect, Response, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, lerp, vec2,
};
use hitlab_lab::harness::Estimate;
use hitlab_lab::matchup::{GunFlag, Matrix};

use crate::editor::ui::{self, color, font, space};

const SMALLEST_TILE: Vec2 = vec2(24.0, 16.0);
const LARGEST_TILE: Vec2 = vec2(110.0, 56.0);
const WIDEST_NAME: f32 = 130.0;
const TITLE: f32 = 20.0;
/// The height of column headings that are too wide to stand level.
const SLANTED: f32 = 60.0;
const FLAG_WIDTH: f32 = 96.0;
/// A tile this large has a second line, for the baseline's figure.
const ROOMY_TILE: Vec2 = vec2(42.0, 34.0);

/// By gun, and then by distance.
type GunAverages = Vec<Vec<Option<Estimate>>>;

/// A matrix, with what would be slow to work out in every frame.
pub struct MatrixPicture {
    pub matrix: Matrix,
    averages: GunAverages,
    /// The same guns as the baseline has them.
    before: Option<(Matrix, GunAverages)>,
    flags: Vec<Option<GunFlag>>,
    /// Such as `pad, skill 0.5`.
    player: String,
    /// The fights that a finished cell has.
    fights: usize,
}

pub struct ShownTiles {
    /// By row and column.
    pub cells: Vec<([usize; 2], Response)>,
    /// The gun whose name was clicked.
    pub picked: Option<usize>,
}

impl MatrixPicture {
    pub fn of(matrix: Matrix, before: Option<Matrix>, player: &str, fights: usize) -> Self {
        let flags = (0..matrix.names.len()).map(|gun| matrix.flag(gun)).collect();
        let before = before.map(|before| {
            let averages = averages_of(&before);
            (before, averages)
        });
        Self { averages: averages_of(&matrix), before, flags, player: player.to_owned(), matrix, fights }
    }

    /// A tile's win rate with the baseline's guns, if it differs and is of the same fights. The column after the last
    /// gun's is the average's.
    pub fn was(&self, [row, column]: [usize; 2], at: usize) -> Option<Estimate> {
        let ((before, averages), guns) = (self.before.as_ref()?, self.matrix.names.len());
        let both = |column| [before, &self.matrix].map(|matrix| matrix.cell(row, column, at));
        let (mut columns, [was, is]) = if column == guns {
            (0..guns, [averages[row][at], self.averages[row][at]])
        } else {
            (column..column + 1, both(column).map(|cell| cell.map(|cell| cell.win_rate)))
        };
        let is_paired = columns.all(|column| {
            let [then, now] = both(column).map(|cell| cell.map(|cell| cell.fights));
            then == now
        });
        was.filter(|was| is_paired && is.is_some_and(|is| whole_percent(is) != whole_percent(*was)))
    }

    fn title(&self, at: usize) -> String {
        format!("The row's win rate (%) at {} m, on {}", self.matrix.distances_m[at], self.player)
    }

    /// Every pair at every distance, under headings.
    fn rows(&self) -> Vec<Vec<String>> {
        let headings = ["Weapon", "Against", "Distance (m)", "Fights", "Win rate (%)", "Low (%)", "High (%)"];
        let (matrix, mut rows) = (&self.matrix, vec![Vec::from(headings.map(String::from))]);
        for [a, b] in matrix.pairs() {
            for (at, distance_m) in matrix.distances_m.iter().enumerate() {
                let Some(cell) = matrix.cell(a, b, at) else { continue };
                let shares = [cell.win_rate.value].into_iter().chain(cell.win_rate.ci95.into_iter().flatten());
                let place =
                    [matrix.names[a].clone(), matrix.names[b].clone(), distance_m.to_string(), cell.fights.to_string()];
                rows.push(place.into_iter().chain(shares.map(|share| format!("{:.1}", share * 100.0))).collect());
            }
        }
        rows
    }

    /// Such as `10 of 100 fights so far`.
    fn precision(&self, at: usize) -> String {
        let counts = self.matrix.pairs().map(|[a, b]| self.matrix.cell(a, b, at).map_or(0, |cell| cell.fights));
        match counts.min() {
            Some(0) => "some are still to play".to_owned(),
            Some(fewest) if fewest < self.fights => format!("{fewest} of {} fights so far", self.fights),
            _ => format!("{} fights each, with 95% intervals", self.fights),
        }
    }
}

fn averages_of(matrix: &Matrix) -> GunAverages {
    let by_distance = |gun| (0..matrix.distances_m.len()).map(|at| matrix.average(gun, Some(at))).collect();
    (0..matrix.names.len()).map(by_distance).collect()
}

fn whole_percent(rate: Estimate) -> String {
    format!("{:.0}", rate.value * 100.0)
}

/// `is_stale` says that a gun has been edited since the picture was made.
pub fn show(
    ui: &mut Ui,
    picture: &MatrixPicture,
    at: usize,
    selected: usize,
    is_stale: &dyn Fn(usize) -> bool,
) -> ShownTiles {
    let (names, room) = (&picture.matrix.names, ui.available_size() - vec2(2.0 * space::GAP, space::GAP));
    let count = names.len() as f32;
    let widest = names.iter().map(|name| ui::width_of(ui, name, font::small())).fold(44.0, f32::max).min(WIDEST_NAME);
    let flags = if picture.flags.iter().any(Option::is_some) { FLAG_WIDTH } else { SLANTED / 2.0 };
    let left = widest + space::GAP;
    // Flags come and go as the fights are played, and the tiles must not move under the pointer.
    let width =
        ((room.x - left - space::TIGHT - FLAG_WIDTH) / (count + 1.0)).clamp(SMALLEST_TILE.x, LARGEST_TILE.x).floor();
    let is_slanted = width < widest + space::TIGHT;
    let top = TITLE + if is_slanted { SLANTED } else { TITLE };
    let tile = vec2(width, ((room.y - top) / count).clamp(SMALLEST_TILE.y, LARGEST_TILE.y).floor());
    let size = vec2(left + space::TIGHT + flags, top) + tile * vec2(count + 1.0, count);
    let scrolled = ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        let (_, whole) = ui.allocate_space(size.max(vec2(room.x, 0.0)) + vec2(2.0 * space::GAP, 0.0));
        let whole = whole.shrink2(vec2(space::GAP, 0.0)).translate(vec2(0.0, space::TIGHT));
        ui::plot_menu(ui, whole, "Matchups", || picture.rows());
        paint_title(ui, whole.with_max_y(whole.top() + TITLE), picture, at);
        let tiling = Tiling { first: Rect::from_min_size(whole.min + vec2(left, top), tile), guns: names.len() };
        for (column, name) in names.iter().map(String::as_str).chain(["Average"]).enumerate() {
            paint_heading(ui, tiling.tile(0, column), name, is_slanted, column == selected);
        }
        let mut shown = ShownTiles { cells: Vec::new(), picked: None };
        for row in (0..names.len()).filter(|row| ui.clip_rect().y_range().intersects(tiling.tile(*row, 0).y_range())) {
            let line = Rect::from_x_y_ranges(whole.x_range(), tiling.tile(row, 0).y_range());
            if name_button(ui, line.with_max_x(tiling.first.left()), row, &names[row], row == selected).clicked() {
                shown.picked = Some(row);
            }
            for column in (0..names.len()).filter(|column| *column != row) {
                let rate = picture.matrix.cell(row, column, at).map(|cell| cell.win_rate);
                let name = format!("{} against {}", names[row], names[column]);
                let response = show_tile(
                    ui,
                    tiling.tile(row, column),
                    [row, column],
                    &name,
                    [rate, picture.was([row, column], at)],
                    is_stale(row) || is_stale(column),
                );
                shown.cells.push(([row, column], response));
            }
            let (average, place) = (picture.averages[row][at], tiling.tile(row, names.len()));
            let name = format!("{} against all others", names[row]);
            let was = picture.was([row, names.len()], at);
            let response = show_tile(ui, place, [row, names.len()], &name, [average, was], is_stale(row));
            if let Some(rate) = average {
                let was = was.map_or_else(String::new, |was| format!("\nIn the baseline: {}", was.in_percent()));
                response.on_hover_text(format!("{name}: {}{was}", rate.in_percent()));
            }
            if let Some(flag) = picture.flags[row].filter(|_| !is_stale(row)) {
                show_flag(ui, line.with_min_x(place.right() + space::TIGHT), row, &names[row], flag);
            }
        }
        let outline = tiling.tile(selected, 0).union(tiling.tile(selected, names.len()));
        ui.painter().rect_stroke(outline, 2.0, Stroke::new(1.0, color::ACCENT_LIGHT), StrokeKind::Middle);
        shown
    });
    scrolled.inner
}

struct Tiling {
    first: Rect,
    guns: usize,
}

impl Tiling {
    /// The column after the last gun's is the average's.
    fn tile(&self, row: usize, column: usize) -> Rect {
        let gap = if column == self.guns { space::TIGHT } else { 0.0 };
        self.first.translate(self.first.size() * vec2(column as f32, row as f32) + vec2(gap, 0.0))
    }
}

fn paint_title(ui: &Ui, line: Rect, picture: &MatrixPicture, at: usize) {
    let (title, _) = ui::paint_text(ui.painter(), line, Align::Min, &picture.title(at), font::strong(), color::TEXT);
    let rest = line.with_min_x(title.right() + space::GAP).with_max_x(line.right() - space::ROW);
    ui::paint_text(ui.painter(), rest, Align::Max, &picture.precision(at), font::small(), color::TEXT_WEAK);
}

fn paint_heading(ui: &Ui, below: Rect, name: &str, is_slanted: bool, is_selected: bool) {
    let ink = if is_selected { color::TEXT_STRONG } else { color::TEXT_WEAK };
    if is_slanted {
        let wrap = TextWrapping::truncate_at_width((SLANTED - space::PAD) * std::f32::consts::SQRT_2);
        let galley = ui
            .painter()
            .layout_job(LayoutJob { wrap, ..LayoutJob::simple_singleline(name.to_owned(), font::small(), ink) });
        ui.painter().add(TextShape::new(below.center_top() - vec2(8.0, 11.0), galley, ink).with_angle(-FRAC_PI_4));
    } else {
        let place = Rect::from_x_y_ranges(below.x_range(), below.top() - TITLE..=below.top());
        ui::paint_text(ui.painter(), place, Align::Center, name, font::small(), ink);
    }
}

fn name_button(ui: &Ui, rect: Rect, row: usize, name: &str, is_selected: bool) -> Response {
    let response = ui.interact(rect, ui.make_persistent_id(("gun", row)), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, format!("Edit {name}")));
    let ink = if is_selected || response.hovered() { color::TEXT_STRONG } else { color::TEXT };
    ui::paint_text(ui.painter(), rect.with_max_x(rect.right() - 6.0), Align::Max, name, font::small(), ink);
    response
}

/// Blue where the row's gun clearly wins and orange where it clearly loses, which color-blind eyes can tell apart.
fn side_color(wins: bool) -> Color32 {
    ui::series(usize::from(!wins)).color
}

fn show_tile(
    ui: &Ui,
    rect: Rect,
    place: [usize; 2],
    name: &str,
    [rate, was]: [Option<Estimate>; 2],
    is_stale: bool,
) -> Response {
    let response = ui.interact(rect, ui.make_persistent_id(("tile", place)), Sense::click());
    let current = rate.map(|rate| rate.value).filter(|_| !is_stale);
    response.widget_info(|| WidgetInfo { value: current, ..WidgetInfo::labeled(Role::Button, true, name) });
    let (rect, mut painter) = (rect.shrink(0.5), ui.painter().clone());
    painter.multiply_opacity(if is_stale { 0.4 } else { 1.0 });
    let Some(rate) = rate else {
        painter.rect_filled(rect, 2.0, color::WELL);
        return response;
    };
    let strength = lerp(0.12..=0.62, (rate.value as f32 - 0.5).abs() * 2.0);
    let fill = rate.favors_a().map_or(color::FIELD, |wins| color::FIELD.lerp_to_gamma(side_color(wins), strength));
    painter.rect_filled(rect, 2.0, fill);
    let ink = if rate.favors_a().is_some() { color::TEXT_STRONG } else { color::TEXT_WEAK };
    let figure = if rect.height() >= 26.0 && rect.width() >= 32.0 { font::figure() } else { font::small_figure() };
    let mut line = rect.with_max_y(rect.bottom() - 2.0);
    if let Some(was) = was.filter(|_| rect.width() >= ROOMY_TILE.x && rect.height() >= ROOMY_TILE.y) {
        let under = Rect::from_x_y_ranges(line.x_range(), line.center().y..=line.center().y + 14.0);
        let words = format!("was {}", whole_percent(was));
        ui::paint_text(&painter, under, Align::Center, &words, font::small(), ink.gamma_multiply(0.85));
        line = line.translate(vec2(0.0, -7.0));
    }
    ui::paint_text(&painter, line, Align::Center, &whole_percent(rate), figure, ink);
    if let Some(ends) = rate.ci95 {
        let [low, high] = ends.map(|share| lerp(rect.left() + 1.0..=rect.right() - 1.0, share as f32));
        painter.hline(low..=high, rect.bottom() - 1.5, Stroke::new(1.5, ink.gamma_multiply(0.7)));
    }
    if response.hovered() || response.has_focus() {
        painter.rect_stroke(rect, 2.0, Stroke::new(1.0, color::TEXT_STRONG), StrokeKind::Inside);
    }
    response
}

fn show_flag(ui: &Ui, rect: Rect, row: usize, name: &str, flag: GunFlag) {
    let response = ui.interact(rect, ui.make_persistent_id(("flag", row)), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{name} {}", flag.words())));
    let wins = flag == GunFlag::WinsEverywhere;
    ui::paint_text(ui.painter(), rect, Align::Min, flag.words(), font::small(), side_color(wins));
    let (side, bound) = if wins { ("above", "under 45%") } else { ("below", "over 55%") };
    response.on_hover_text(format!("At every distance its average is clearly {side} 50%, and no tile is {bound}."));
}
