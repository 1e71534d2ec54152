//! One shot as an SVG picture: both poses and the ray, from the shooter's eye and from above.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};
use hitlab_import::shot_log::{LoggedHitbox, LoggedShot};
use hitlab_rewind::geometry::Shape;

use crate::harness::report::escaped;

const PANEL: f32 = 420.0;
const TOP: f32 = 56.0;
const FOOT: f32 = 40.0;
const SAW: &str = "#4cc9f0";
const TESTED: &str = "#ffb02e";
const ROUND_POINTS: u8 = 40;

/// A parallel projection onto one panel.
struct SketchView {
    axes: [Vec3; 2],
    /// What lies at the panel's middle, along those axes.
    middle: Vec2,
    pixels_per_m: f32,
}

impl SketchView {
    fn fitting(axes: [Vec3; 2], shot: &LoggedShot, passes: Vec3) -> Self {
        let mut view = Self { axes, middle: Vec2::ZERO, pixels_per_m: 1.0 };
        let points = shot.drawn.iter().chain(&shot.tested).flat_map(|part| view.rim(&part.shape));
        let (low, high) =
            points.fold((view.flat(passes), view.flat(passes)), |(low, high), at| (low.min(at), high.max(at)));
        (view.middle, view.pixels_per_m) = (low.midpoint(high), 0.78 * PANEL / (high - low).max_element().max(1.0));
        view
    }

    fn flat(&self, point: Vec3) -> Vec2 {
        Vec2::from(self.axes.map(|axis| axis.dot(point)))
    }

    fn pixel(&self, flat: Vec2) -> Vec2 {
        (flat - self.middle) * Vec2::new(self.pixels_per_m, -self.pixels_per_m) + PANEL / 2.0
    }

    /// The outline of a shape, in order: its farthest point in each direction.
    fn rim(&self, shape: &Shape) -> Vec<Vec2> {
        let (core, radius): (Vec<Vec3>, f32) = match *shape {
            Shape::Sphere { center, radius } => (vec![center.into()], radius),
            Shape::Capsule { a, b, radius } => (vec![a.into(), b.into()], radius),
            Shape::Box { center, half, rotation } => {
                let signs = |corner: u8| Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
                let corner =
                    |corner| Vec3::from(center) + Quat::from_array(rotation) * (signs(corner) * Vec3::from(half));
                ((0..8).map(corner).collect(), 0.0)
            }
        };
        let farthest = |step: u8| {
            let way = Vec2::from_angle(TAU * (f32::from(step) + 0.5) / f32::from(ROUND_POINTS));
            core.iter().map(|point| self.flat(*point) + way * radius).max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)))
        };
        let mut rim: Vec<Vec2> = (0..ROUND_POINTS).filter_map(farthest).collect();
        rim.dedup();
        rim
    }

    fn pose(&self, parts: &[LoggedHitbox], color: &str, dashes: &str) -> String {
        let outline = |part: &LoggedHitbox| {
            let points =
                self.rim(&part.shape).into_iter().map(|at| self.pixel(at)).map(|at| format!("{:.1},{:.1}", at.x, at.y));
            format!("<polygon points=\"{}\"/>", points.collect::<Vec<_>>().join(" "))
        };
        let outlines: String = parts.iter().map(outline).collect();
        format!(
            "<g fill=\"{color}\" fill-opacity=\"0.16\" stroke=\"{color}\" stroke-width=\"1.5\" stroke-dasharray=\"{dashes}\">{outlines}</g>\n"
        )
    }

    fn panel(&self, left: f32, title: &str, shot: &LoggedShot, reach_m: f32) -> String {
        let ray = |ray: &hitlab_rewind::geometry::Ray| {
            let at = |meters: f32| self.pixel(self.flat(ray.point_at(meters.clamp(0.0, ray.max_distance())).into()));
            let [from, passes, to] = [reach_m - 3.0, reach_m, reach_m + 3.0].map(at);
            format!(
                "<line x1=\"{:.1}\" y1=\"{:.1}\" x2=\"{:.1}\" y2=\"{:.1}\" stroke=\"#fff\" stroke-opacity=\"0.7\"/>\
                 <circle cx=\"{:.1}\" cy=\"{:.1}\" r=\"3.5\" fill=\"#fff\" stroke=\"#000\"/>\n",
                from.x, from.y, to.x, to.y, passes.x, passes.y
            )
        };
        let bar_m =
            [0.1_f32, 0.5, 2.0, 10.0].into_iter().find(|meters| meters * self.pixels_per_m > 25.0).unwrap_or(100.0);
        let (bar, bottom) = (bar_m * self.pixels_per_m, PANEL - 16.0);
        format!(
            "<svg x=\"{left}\" y=\"{TOP}\" width=\"{PANEL}\" height=\"{PANEL}\"><rect width=\"{PANEL}\" height=\"{PANEL}\" rx=\"6\" fill=\"#171717\"/>\n\
             {}{}{}<text x=\"12\" y=\"22\">{title}</text><path d=\"M12 {bottom}h{bar:.1}\" stroke=\"#939090\" stroke-width=\"2\"/>\
             <text x=\"{:.1}\" y=\"{}\">{:.0} cm</text></svg>\n",
            self.pose(&shot.drawn, SAW, "none"),
            self.pose(&shot.tested, TESTED, "5 3"),
            shot.rays.iter().map(ray).collect::<String>(),
            bar + 18.0,
            bottom + 4.0,
            bar_m * 100.0,
        )
    }
}

pub fn svg(shot: &LoggedShot, title: &str) -> String {
    let (ray, parts) = (shot.rays[0], if shot.drawn.is_empty() { &shot.tested } else { &shot.drawn });
    let (origin, ahead) = (Vec3::from(ray.origin()), Vec3::from(ray.direction()));
    let nearest = parts.iter().min_by(|a, b| a.shape.gap_to_ray(&ray).total_cmp(&b.shape.gap_to_ray(&ray)));
    let reach_m = nearest.map_or(0.0, |part| (Vec3::from(part.shape.center()) - origin).dot(ahead).max(0.0));
    let right = ahead.cross(Vec3::Y).normalize_or(Vec3::X);
    let panels = [
        (12.0, "From the shooter", right.cross(ahead)),
        (PANEL + 24.0, "From above, with the shooter below", Vec3::Y.cross(right)),
    ];
    let panels = panels.map(|(left, title, up)| {
        SketchView::fitting([right, up], shot, origin + ahead * reach_m).panel(left, title, shot, reach_m)
    });
    let (width, height, legend) = (2.0 * PANEL + 36.0, TOP + PANEL + FOOT, TOP + PANEL + 25.0);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"Inter, 'Segoe UI', Helvetica, Arial, sans-serif\" font-size=\"13\" fill=\"#cfcfcf\">\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"#0d0d0d\"/>\n\
         <text x=\"12\" y=\"35\" font-size=\"18\" font-weight=\"600\" fill=\"#fff\">{}</text>\n{}\
         <text x=\"12\" y=\"{legend}\" fill=\"{SAW}\">Solid: what the shooter saw</text>\
         <text x=\"222\" y=\"{legend}\" fill=\"{TESTED}\">Dashed: what the server tested</text>\
         <text x=\"452\" y=\"{legend}\" fill=\"#fff\">Dot: the shot</text>\n</svg>\n",
        escaped(title),
        panels.concat(),
    )
}
