//! A chart as an SVG picture, on white, to paste into a document.

mod ruler;

use ruler::Ruler;

use super::markup::escaped;
use crate::harness::{Chart, ChartForm, ChartPoint, ChartSeries, Heat, Multiples, ramp};

const WIDTH: f64 = 880.0;
const PLOT_HEIGHT: f64 = 340.0;
const PANEL_HEIGHT: f64 = 200.0;
const PANEL_GAP: f64 = 24.0;
const MARGIN: f64 = 24.0;
/// The mean width of a letter at 12 px. There is no font here to measure with.
const LETTER: f64 = 6.6;
const MOST_IN_LEGEND: usize = 24;
const INK: &str = "#1c1c1e";
const QUIET: &str = "#66666c";
/// Paul Tol's "vibrant" scheme and two more of his, which color-blind eyes can tell apart.
const COLORS: [&str; 8] = ["#0077bb", "#ee7733", "#009988", "#ddaa33", "#ee3377", "#33bbee", "#332288", "#888888"];
/// Paths around the origin: a circle, a square, a triangle, a diamond and a triangle upside down.
const MARKERS: [&str; 5] = [
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "m-3.6-3.6h7.2v7.2h-7.2z",
    "m0-5l4.8 8.6h-9.6z",
    "m0-5.2l5.2 5.2l-5.2 5.2l-5.2-5.2z",
    "m0 5l4.8-8.6h-9.6z",
];

/// Whether `text` is a plot as [`svg`] writes it. A drawing program that has saved it has changed its first lines.
pub fn is_svg(text: &str) -> bool {
    let mut lines = text.lines();
    let opening = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} "#);
    lines.next().is_some_and(|line| line.starts_with(&opening) && line.ends_with(&format!(r#"fill="{QUIET}">"#)))
        && lines.next().is_some_and(|line| line.starts_with("<title>"))
        && lines.next_back() == Some("</svg>")
}

/// `caption` says under what conditions it was measured.
pub fn svg(chart: &Chart, caption: &str) -> String {
    svg_of_multiples(&chart.clone().into(), caption)
}

/// The panels share one title and one legend.
pub fn svg_of_multiples(Multiples { title, panels, columns }: &Multiples, caption: &str) -> String {
    let mut drawing = SvgDrawing::default();
    let heading = cut(title, (WIDTH - 2.0 * MARGIN) / 1.35);
    drawing.text([MARGIN, 32.0], &heading, &format!(r#"font-size="17" font-weight="600" fill="{INK}""#));
    drawing.text([MARGIN, 52.0], &cut(caption, WIDTH), "");
    let mut top = drawing.legend(panels, 76.0);

    let (is_alone, start) = (panels.len() == 1, MARGIN + 26.0);
    let pitch = (WIDTH - MARGIN - start + PANEL_GAP) / *columns as f64;
    let height = if is_alone { PLOT_HEIGHT } else { PANEL_HEIGHT };
    for (line, row) in panels.chunks(*columns).enumerate() {
        let above = if row.iter().any(|chart| !chart.groups.is_empty()) { 16.0 } else { 0.0 };
        top += above + if is_alone { 0.0 } else { 20.0 };
        for (column, chart) in row.iter().enumerate() {
            let left = start + column as f64 * pitch;
            let frame = drawing.panel(chart, [left, left + pitch - PANEL_GAP], [top + height, top]);
            if !is_alone {
                let style = format!(r#"font-weight="600" fill="{INK}""#);
                drawing.text(
                    [frame[0], top - above - 8.0],
                    &cut(&chart.title, frame[1] - frame[0] + PANEL_GAP),
                    &style,
                );
            }
            if (line + 1) * columns + column >= panels.len() {
                drawing.centered([f64::midpoint(frame[0], frame[1]), top + height + 42.0], &chart.x.heading(), INK);
            }
        }
        let turned = format!(r#"text-anchor="middle" fill="{INK}" transform="rotate(-90)""#);
        drawing.text([-(top + height / 2.0), MARGIN + 8.0], &cut(&row[0].y.heading(), height + 40.0), &turned);
        top += height + 36.0;
    }
    let (height, title, body) = (top + 24.0, escaped(title), drawing.0);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {WIDTH} {height}\" width=\"{WIDTH}\" height=\"{height}\" \
         role=\"img\" font-family=\"Inter, 'Segoe UI', Helvetica, Arial, sans-serif\" font-size=\"12\" fill=\"{QUIET}\">\n\
         <title>{title}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{body}</svg>\n"
    )
}

#[derive(Default)]
struct SvgDrawing(String);

impl SvgDrawing {
    fn text(&mut self, [x, y]: [f64; 2], text: &str, style: &str) {
        self.0 += &format!("<text x=\"{x:.1}\" y=\"{y:.1}\" {style}>{}</text>\n", escaped(text));
    }

    fn centered(&mut self, at: [f64; 2], text: &str, color: &str) {
        self.text(at, text, &format!(r#"text-anchor="middle" fill="{color}""#));
    }

    fn stroke(&mut self, points: impl IntoIterator<Item = [f64; 2]>, color: &str, style: &str) {
        self.0 += &format!("<polyline points=\"{}\" fill=\"none\" stroke=\"{color}\" {style}/>\n", listed(points));
    }

    fn fill(&mut self, points: impl IntoIterator<Item = [f64; 2]>, color: &str, opacity: f64) {
        self.0 += &format!("<polygon points=\"{}\" fill=\"{color}\" fill-opacity=\"{opacity}\"/>\n", listed(points));
    }

    fn rectangle(&mut self, [left, right]: [f64; 2], [top, bottom]: [f64; 2], color: &str) {
        self.fill([[left, top], [right, top], [right, bottom], [left, bottom]], color, 1.0);
    }

    fn marker(&mut self, [x, y]: [f64; 2], trace: &ChartSeries, tip: &str) {
        let (shape, color, tip) = (MARKERS[trace.style % MARKERS.len()], color(trace), escaped(tip));
        let paint =
            if trace.dashed { format!("fill=\"#fff\" stroke=\"{color}\"") } else { format!("fill=\"{color}\"") };
        self.0 += &format!("<path d=\"M{x:.1} {y:.1}{shape}\" {paint}><title>{tip}</title></path>\n");
    }

    /// Draws a chart's axes and marks. Returns the left and right of its data.
    fn panel(&mut self, chart: &Chart, [left, right]: [f64; 2], bottom_and_top: [f64; 2]) -> [f64; 2] {
        let [across, up] = chart.extents();
        let noted = chart.points().any(|point| !point.note.is_empty());
        let mut x = Ruler::new(&chart.x, across.into_iter(), if noted { 0.08 } else { 0.03 });
        let mut y = Ruler::new(&chart.y, up.into_iter(), 0.05);
        y.pixels = bottom_and_top;
        let gutter = y.ticks().iter().map(|(_, label)| width(label)).fold(20.0, f64::max).min(160.0);
        x.pixels = [left + gutter.min((right - left) / 2.0), right];

        self.axes(chart, &x, &y);
        match &chart.form {
            ChartForm::Lines | ChartForm::Points => self.curves(chart, &x, &y),
            ChartForm::Bars => self.bars(chart, &chart.stacked(), &x, &y),
            ChartForm::Heat(heat) => self.tiles(chart, heat, &x, &y),
        }
        x.pixels
    }

    /// Returns where it ends.
    fn legend(&mut self, panels: &[Chart], top: f64) -> f64 {
        let mut named: Vec<&ChartSeries> = Vec::new();
        for trace in panels.iter().flat_map(|chart| &chart.traces).filter(|trace| !trace.points.is_empty()) {
            let is_new = |known: &&ChartSeries| known.name != trace.name || !trace.dashed && known.style != trace.style;
            named.extend(named.iter().all(is_new).then_some(trace));
        }
        let has_bars = panels.iter().any(|chart| matches!(chart.form, ChartForm::Bars));
        if named.len() < 2 && !has_bars {
            return top;
        }
        let [mut x, mut y] = [MARGIN, top];
        for trace in named.iter().take(MOST_IN_LEGEND) {
            let name = cut(&trace.name, WIDTH / 2.0);
            if x + 26.0 + width(&name) > WIDTH - MARGIN {
                [x, y] = [MARGIN, y + 18.0];
            }
            if has_bars {
                self.rectangle([x + 8.0, x + 20.0], [y - 10.0, y + 2.0], color(trace));
            } else {
                self.stroke([[x, y - 4.0], [x + 20.0, y - 4.0]], color(trace), line_style(trace));
                if !trace.dashed {
                    self.marker([x + 10.0, y - 4.0], trace, &trace.name);
                }
            }
            self.text([x + 26.0, y], &name, &format!(r#"fill="{INK}""#));
            x += 42.0 + width(&name);
        }
        if named.len() > MOST_IN_LEGEND {
            y += 18.0;
            self.text([MARGIN, y], &format!("and {} more", named.len() - MOST_IN_LEGEND), "");
        }
        y + 16.0
    }

    fn axes(&mut self, chart: &Chart, x: &Ruler, y: &Ruler) {
        let ([left, right], [bottom, top]) = (x.pixels, y.pixels);
        for (value, label) in y.ticks() {
            if chart.y.categories.is_empty() {
                let rule = if value == 0.0 { "#a0a0a6" } else { "#e8e8ec" };
                self.stroke([[left, y.pixel(value)], [right, y.pixel(value)]], rule, "");
            }
            self.text([left - 8.0, y.pixel(value) + 4.0], &cut(&label, 160.0), r#"text-anchor="end""#);
        }
        let ticks = x.ticks();
        let room = (right - left) / ticks.len().max(1) as f64;
        // Labels that do not fit are thinned out, since a number that is cut short is another number.
        let numbers = ticks.iter().filter(|(_, label)| label.parse::<f64>().is_ok());
        let every = (numbers.map(|(_, label)| width(label) + 2.0).fold(0.0, f64::max) / room).ceil().max(1.0);
        for (value, label) in ticks.iter().step_by(every as usize) {
            if chart.x.categories.is_empty() {
                self.stroke([[x.pixel(*value), top], [x.pixel(*value), bottom]], "#f0f0f3", "");
            }
            self.centered([x.pixel(*value), bottom + 18.0], &cut(label, room * every), QUIET);
        }
    }

    fn curves(&mut self, chart: &Chart, x: &Ruler, y: &Ruler) {
        let at = |[across, up]: [f64; 2]| [x.pixel(across), y.pixel(up)];
        let joined = matches!(chart.form, ChartForm::Lines);
        let mut notes: Vec<[f64; 2]> = Vec::new();
        for trace in &chart.traces {
            let ends = trace.points.iter().filter_map(|point| Some(point.interval?.map(|end| at([point.at[0], end]))));
            if joined && trace.points.len() > 1 && trace.points.iter().all(|point| point.note.is_empty()) {
                self.fill(ends.clone().map(|[low, _]| low).chain(ends.rev().map(|[_, high]| high)), color(trace), 0.16);
            } else {
                let level = |point: &ChartPoint| Some(point.interval_across?.map(|end| at([end, point.at[1]])));
                ends.chain(trace.points.iter().filter_map(level))
                    .for_each(|whisker| self.stroke(whisker, color(trace), r#"stroke-width="1.5" opacity="0.7""#));
            }
            if joined {
                self.stroke(trace.points.iter().map(|point| at(point.at)), color(trace), line_style(trace));
            }
            for point in trace.points.iter().filter(|_| !(trace.dashed && joined)) {
                let [across, up] = at(point.at);
                self.marker([across, up], trace, &format!("{}: {:.2} {}", trace.name, point.at[1], chart.y.unit));
                let is_clear = notes.iter().all(|note| (note[0] - across).abs() > 48.0 || (note[1] - up).abs() > 13.0);
                if !point.note.is_empty() && is_clear {
                    self.text([across + 8.0, up - 6.0], &point.note, r#"font-size="11""#);
                    notes.push([across, up]);
                }
            }
        }
    }

    fn bars(&mut self, chart: &Chart, stacked: &[Vec<[f64; 2]>], x: &Ruler, y: &Ruler) {
        let half = (x.pitch() * 0.38).min(48.0);
        for (trace, spans) in chart.traces.iter().zip(stacked) {
            for (point, span) in trace.points.iter().zip(spans) {
                let middle = x.pixel(point.at[0]);
                self.rectangle([middle - half, middle + half], span.map(|end| y.pixel(end)), color(trace));
            }
        }
        for (name, span) in &chart.groups {
            let ([left, right], top) = (span.map(|end| x.pixel(end)), y.pixels[1]);
            self.stroke([[left + 2.0, top - 2.0], [right - 2.0, top - 2.0]], "#a0a0a6", "");
            self.centered([f64::midpoint(left, right), top - 8.0], &cut(name, right - left + x.pitch()), INK);
        }
    }

    fn tiles(&mut self, chart: &Chart, heat: &Heat, x: &Ruler, y: &Ruler) {
        for (point, level) in chart.points().zip(&heat.levels) {
            let ([red, green, blue], light) = ramp(*level);
            let [across, up] = [x.pixel(point.at[0]), y.pixel(point.at[1])];
            let around = |middle: f64, pitch: f64| [-1.0, 1.0].map(|side| middle + side * (pitch / 2.0 - 0.5));
            self.rectangle(
                around(across, x.pitch()),
                around(up, y.pitch()),
                &format!("#{red:02x}{green:02x}{blue:02x}"),
            );
            if width(&point.note) < x.pitch() && y.pitch() > 14.0 {
                self.centered([across, up + 4.0], &point.note, if light { INK } else { "#fff" });
            }
        }
    }
}

fn color(trace: &ChartSeries) -> &'static str {
    COLORS[trace.style % COLORS.len()]
}

fn line_style(trace: &ChartSeries) -> &'static str {
    if trace.dashed {
        r#"stroke-width="1.3" stroke-dasharray="5 4""#
    } else {
        r#"stroke-width="2" stroke-linejoin="round""#
    }
}

fn listed(points: impl IntoIterator<Item = [f64; 2]>) -> String {
    points.into_iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ")
}

fn width(text: &str) -> f64 {
    text.chars().count() as f64 * LETTER
}

fn cut(text: &str, room: f64) -> String {
    let fits = (room / LETTER) as usize;
    if text.chars().count() <= fits {
        text.into()
    } else {
        text.chars().take(fits.saturating_sub(1)).chain(['…']).collect()
    }
}
