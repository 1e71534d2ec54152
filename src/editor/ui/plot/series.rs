//! What a plot draws: lines, points, bars, their confidence bands, and guides.

use eframe::egui::{Align2, Color32, Mesh, Painter, Pos2, Rect, Shape, Stroke, pos2, vec2};

use super::mapping::Mapping;
use crate::editor::ui::{Marker, SeriesStyle, color, font};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum SeriesForm {
    Line,
    Scatter,
    /// Each bar is this wide, in the x axis's unit.
    Bars(f64),
}

#[derive(Clone, Debug)]
#[must_use]
pub struct Series {
    pub(super) name: String,
    pub(super) points: Vec<[f64; 2]>,
    pub(super) form: SeriesForm,
    pub(super) band: Vec<[f64; 3]>,
    /// Where each bar starts, once the plot has stacked them.
    pub(super) floors: Vec<f64>,
    pub(super) color: Option<Color32>,
    pub(super) marker: Option<Marker>,
    marked: bool,
    dashed: bool,
    filled: bool,
    size: Option<f32>,
}

impl Series {
    /// A point that is not finite breaks the line. A series with an empty name stays out of legend and readout.
    pub fn line(name: impl Into<String>, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self {
            name: name.into(),
            points: points.into_iter().collect(),
            form: SeriesForm::Line,
            band: Vec::new(),
            floors: Vec::new(),
            color: None,
            marker: None,
            marked: false,
            dashed: false,
            filled: false,
            size: None,
        }
    }

    pub fn scatter(name: impl Into<String>, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self { form: SeriesForm::Scatter, marked: true, ..Self::line(name, points) }
    }

    /// Bars at the same x are stacked in the order their series were added.
    pub fn bars(name: impl Into<String>, points: impl IntoIterator<Item = [f64; 2]>, width: f64) -> Self {
        Self { form: SeriesForm::Bars(width), ..Self::line(name, points) }
    }

    /// Without a style or color, a series takes the palette's next.
    pub fn style(self, style: SeriesStyle) -> Self {
        Self { color: Some(style.color), marker: Some(style.marker), ..self }
    }

    pub fn color(self, color: Color32) -> Self {
        Self { color: Some(color), ..self }
    }

    /// Marks each point of a line.
    pub fn markers(self) -> Self {
        Self { marked: true, ..self }
    }

    pub fn dashed(self) -> Self {
        Self { dashed: true, ..self }
    }

    /// Shades the area down to zero.
    pub fn filled(self) -> Self {
        Self { filled: true, ..self }
    }

    /// The width of a line, or the radius of a scatter's points.
    pub fn size(self, size: f32) -> Self {
        Self { size: Some(size), ..self }
    }

    /// A confidence interval as `[x, low, high]`: a band around a line, whiskers on points and bars.
    pub fn band(self, band: impl IntoIterator<Item = [f64; 3]>) -> Self {
        Self { band: band.into_iter().collect(), ..self }
    }

    pub(super) fn ink(&self) -> Color32 {
        self.color.unwrap_or(color::TEXT)
    }

    /// Where the point at `index` is drawn, which for a stacked bar is its top.
    pub(super) fn top(&self, index: usize) -> [f64; 2] {
        let [x, y] = self.points[index];
        [x, y + self.floors.get(index).unwrap_or(&0.0)]
    }

    pub(super) fn corners(&self) -> impl Iterator<Item = [f64; 2]> {
        let half = if let SeriesForm::Bars(width) = self.form { Some(width / 2.0) } else { None };
        let tops = (0..self.points.len()).map(|index| self.top(index));
        let feet = half
            .into_iter()
            .flat_map(|half| self.points.iter().flat_map(move |[x, _]| [[x - half, 0.0], [x + half, 0.0]]));
        tops.chain(feet).chain(self.band.iter().flat_map(|&[x, low, high]| [[x, low], [x, high]]))
    }

    pub(super) fn bar(&self, index: usize, width: f64, mapping: &Mapping) -> Rect {
        let [x, top] = self.top(index);
        let foot = mapping.to_screen([x - width / 2.0, top - self.points[index][1]]);
        let foot = if foot.y.is_finite() { foot } else { pos2(foot.x, mapping.frame().bottom()) };
        Rect::from_two_pos(foot, mapping.to_screen([x + width / 2.0, top]))
    }

    pub(super) fn paint(&self, painter: &Painter, mapping: &Mapping) {
        let ink = self.ink();
        let spans = self.band.iter().map(|&[x, low, high]| [[x, low], [x, high]].map(|end| mapping.to_screen(end)));
        let spans: Vec<[Pos2; 2]> = spans.filter(|ends| ends.iter().all(|end| end.is_finite())).collect();
        let screen: Vec<Pos2> = self.points.iter().map(|&point| mapping.to_screen(point)).collect();
        match self.form {
            SeriesForm::Line => {
                shade(painter, spans.iter().copied(), [ink.gamma_multiply(0.16); 2]);
                screen.split(|point| !point.is_finite()).for_each(|run| self.paint_run(painter, run, mapping));
            }
            SeriesForm::Bars(width) => {
                let bars = (0..screen.len()).map(|index| self.bar(index, width, mapping));
                for bar in bars.filter(|bar| bar.is_finite() && bar.height() > 0.0) {
                    painter.rect_filled(bar.expand2(vec2((0.5 - bar.width() / 2.0).max(0.0), 0.0)), 1.0, ink);
                }
            }
            SeriesForm::Scatter => {}
        }
        if self.form != SeriesForm::Line || spans.len() == 1 {
            let stroke =
                Stroke::new(1.2, if matches!(self.form, SeriesForm::Bars(_)) { color::TEXT_STRONG } else { ink });
            for ends in spans {
                painter.line_segment(ends, stroke);
                for end in ends {
                    painter.hline(end.x - 3.0..=end.x + 3.0, end.y, stroke);
                }
            }
        }
        if self.marked {
            let radius = self.size.filter(|_| self.form == SeriesForm::Scatter).unwrap_or(3.2);
            let visible = screen.iter().filter(|point| mapping.frame().expand(0.5).contains(**point));
            visible.for_each(|&point| self.marker.unwrap_or(Marker::Circle).paint(painter, point, radius, ink));
        }
    }

    fn paint_run(&self, painter: &Painter, run: &[Pos2], mapping: &Mapping) {
        let mut path: Vec<Pos2> = Vec::with_capacity(run.len());
        // Far outside the frame a dashed line would be cut into millions of dashes.
        let reach = mapping.frame().expand(20_000.0);
        for point in run.iter().map(|&point| reach.clamp(point)) {
            // A level stretch is one segment: many short ones would each be snapped to pixels, and leave gaps.
            if let [.., a, b] = path[..]
                && a.y == b.y
                && b.y == point.y
                && (b.x - a.x) * (point.x - b.x) >= 0.0
            {
                path.pop();
            }
            path.push(point);
        }
        path.dedup_by(|next, kept| next.distance_sq(*kept) < 0.04);
        if self.filled {
            let zero = mapping.to_screen([1.0, 0.0]).y.min(mapping.frame().bottom());
            let inks = [self.ink().gamma_multiply(0.2), self.ink().gamma_multiply(0.04)];
            shade(painter, path.iter().map(|&point| [point, pos2(point.x, zero)]), inks);
        }
        let stroke = Stroke::new(self.size.unwrap_or(1.6), self.ink());
        if self.dashed {
            painter.extend(Shape::dashed_line(&path, stroke, 5.0, 4.0));
        } else {
            painter.line(path, stroke);
        }
    }

    /// The series' sample in a legend or readout.
    pub(super) fn paint_key(&self, painter: &Painter, center: Pos2, ink: Color32) {
        let ends = [center - vec2(7.0, 0.0), center + vec2(7.0, 0.0)];
        match self.form {
            SeriesForm::Bars(_) => {
                painter.rect_filled(Rect::from_center_size(center, vec2(9.0, 9.0)), 2.0, ink);
            }
            SeriesForm::Line if self.dashed => {
                painter.extend(Shape::dashed_line(&ends, Stroke::new(1.6, ink), 4.0, 2.0))
            }
            SeriesForm::Line => {
                painter.line_segment(ends, Stroke::new(2.0, ink));
            }
            SeriesForm::Scatter => {}
        }
        if self.marked {
            self.marker.unwrap_or(Marker::Circle).paint(painter, center, 3.2, ink);
        }
    }
}

/// Fills the strip between successive pairs of points.
fn shade(painter: &Painter, pairs: impl Iterator<Item = [Pos2; 2]>, inks: [Color32; 2]) {
    let mut mesh = Mesh::default();
    for (index, pair) in pairs.enumerate() {
        mesh.colored_vertex(pair[0], inks[0]);
        mesh.colored_vertex(pair[1], inks[1]);
        if let Some(first) = (2 * index as u32).checked_sub(2) {
            mesh.add_triangle(first, first + 1, first + 2);
            mesh.add_triangle(first + 1, first + 2, first + 3);
        }
    }
    painter.add(mesh);
}

/// A labeled, dashed line across the plot: a cap, a target, a breakpoint.
#[derive(Clone, Debug)]
#[must_use]
pub struct Guide {
    vertical: bool,
    value: f64,
    label: String,
}

impl Guide {
    pub fn at_x(value: f64, label: impl Into<String>) -> Self {
        Self { vertical: true, value, label: label.into() }
    }

    pub fn at_y(value: f64, label: impl Into<String>) -> Self {
        Self { vertical: false, ..Self::at_x(value, label) }
    }

    /// `taken` holds the labels painted so far; one that would overlap them is left out.
    pub(super) fn paint(&self, painter: &Painter, mapping: &Mapping, taken: &mut Vec<Rect>) {
        let (frame, at) = (mapping.frame(), mapping.to_screen([self.value; 2]));
        let (ends, corner, anchor) = if self.vertical && frame.x_range().contains(at.x) {
            let ends = [pos2(at.x, frame.top()), pos2(at.x, frame.bottom())];
            (ends, ends[0] + vec2(4.0, 2.0), Align2::LEFT_TOP)
        } else if !self.vertical && frame.y_range().contains(at.y) {
            let ends = [pos2(frame.left(), at.y), pos2(frame.right(), at.y)];
            (ends, ends[1] - vec2(4.0, 1.0), Align2::RIGHT_BOTTOM)
        } else {
            return;
        };
        painter.extend(Shape::dashed_line(&ends, Stroke::new(1.0, color::TEXT_WEAK.gamma_multiply(0.6)), 3.0, 3.0));
        let galley = painter.layout_no_wrap(self.label.clone(), font::small(), color::TEXT_WEAK);
        let place = anchor.anchor_size(corner, galley.size());
        let inside = vec2((frame.right() - place.right()).min(0.0), (frame.top() - place.top()).max(0.0));
        let place = place.translate(inside);
        if !self.label.is_empty() && !taken.iter().any(|other| other.expand2(vec2(6.0, 0.0)).intersects(place)) {
            painter.rect_filled(place.expand2(vec2(2.0, 0.0)), 2.0, color::WELL.gamma_multiply(0.8));
            painter.galley(place.min, galley, color::TEXT_WEAK);
            taken.push(place);
        }
    }
}
