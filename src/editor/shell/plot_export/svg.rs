//! Painted shapes as SVG. Text stays text.

use std::collections::BTreeMap;

use eframe::egui::epaint::{ClippedShape, ColorMode, PathShape, RectShape, TextShape};
use eframe::egui::{Color32, FontFamily, Mesh, Pos2, Rect, Shape, Stroke, StrokeKind, TextureId};
use hitlab_lab::harness::report::escaped;

use crate::editor::ui::{color, font, space};

pub fn of_shapes(title: &str, rect: Rect, shapes: &[ClippedShape]) -> String {
    let page = rect.expand(space::PAD);
    let (Pos2 { x, y }, width, height) = (page.min.round(), page.width().round(), page.height().round());
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"{x} {y} {width} {height}\" width=\"{width}\" \
         height=\"{height}\" role=\"img\" font-family=\"Inter, 'Segoe UI', Helvetica, Arial, sans-serif\" \
         stroke-linejoin=\"round\" xml:space=\"preserve\">\n<title>{}</title>\n<rect {} {}/>\n",
        escaped(title),
        extent(page.expand(1.0)),
        paint("fill", color::PANEL),
    );
    for (index, run) in shapes.chunk_by(|a, b| a.clip_rect == b.clip_rect).enumerate() {
        let clip = run[0].clip_rect;
        let elements: String = run.iter().map(|painted| element(&painted.shape)).collect();
        svg += &if clip.contains_rect(rect) {
            elements
        } else {
            let clip = extent(clip);
            format!(
                "<clipPath id=\"c{index}\"><rect {clip}/></clipPath>\n<g clip-path=\"url(#c{index})\">\n{elements}</g>\n"
            )
        };
    }
    svg + "</svg>\n"
}

fn element(shape: &Shape) -> String {
    match shape {
        Shape::Vec(shapes) => shapes.iter().map(element).collect(),
        Shape::Circle(circle) => {
            let (Pos2 { x, y }, radius, paints) = (circle.center, circle.radius, paints(circle.fill, circle.stroke));
            format!("<circle cx=\"{x:.2}\" cy=\"{y:.2}\" r=\"{radius:.2}\" {paints}/>\n")
        }
        Shape::Ellipse(ellipse) => {
            let (Pos2 { x, y }, radius, paints) =
                (ellipse.center, ellipse.radius, paints(ellipse.fill, ellipse.stroke));
            format!("<ellipse cx=\"{x:.2}\" cy=\"{y:.2}\" rx=\"{:.2}\" ry=\"{:.2}\" {paints}/>\n", radius.x, radius.y)
        }
        Shape::LineSegment { points, stroke } => path(&PathShape::line(points.to_vec(), *stroke)),
        Shape::Path(own) => path(own),
        Shape::QuadraticBezier(curve) => path(&curve.to_path_shape(None)),
        Shape::CubicBezier(curve) => curve.to_path_shapes(None, None).iter().map(path).collect(),
        Shape::Rect(own) => rectangle(own),
        Shape::Text(own) => text(own),
        Shape::Mesh(own) if own.texture_id == TextureId::default() => mesh(own),
        // No plot paints these.
        Shape::Mesh(_) | Shape::Band(_) | Shape::Callback(_) | Shape::Clear(_) | Shape::Noop => String::new(),
    }
}

fn path(path: &PathShape) -> String {
    let ink = if let ColorMode::Solid(ink) = path.stroke.color { ink } else { color::TEXT };
    let kind = if path.closed { "polygon" } else { "polyline" };
    format!(
        "<{kind} points=\"{}\" {}/>\n",
        listed(&path.points),
        paints(path.fill, Stroke::new(path.stroke.width, ink))
    )
}

fn rectangle(shape: &RectShape) -> String {
    let outward = match shape.stroke_kind {
        StrokeKind::Inside => -0.5,
        StrokeKind::Middle => 0.0,
        StrokeKind::Outside => 0.5,
    };
    let extent = extent(shape.rect.expand(outward * shape.stroke.width));
    format!("<rect {extent} rx=\"{}\" {}/>\n", shape.corner_radius.nw, paints(shape.fill, shape.stroke))
}

fn text(shape: &TextShape) -> String {
    let Some(format) = shape.galley.job.sections.first().map(|section| &section.format) else { return String::new() };
    let face = match &format.font_id.family {
        FontFamily::Proportional => "",
        FontFamily::Monospace => " font-family=\"Hack, Consolas, Menlo, monospace\"",
        family if *family == font::strong().family => " font-weight=\"600\"",
        // Icons are controls, not data.
        FontFamily::Name(_) => return String::new(),
    };
    let own = if format.color == Color32::PLACEHOLDER { shape.fallback_color } else { format.color };
    let ink = paint("fill", shape.override_text_color.unwrap_or(own).gamma_multiply(shape.opacity_factor));
    let turn = if shape.angle == 0.0 {
        String::new()
    } else {
        format!(" transform=\"rotate({:.1} {:.2} {:.2})\"", shape.angle.to_degrees(), shape.pos.x, shape.pos.y)
    };
    let lines = shape.galley.rows.iter().filter_map(|row| {
        let Pos2 { x, y } = shape.pos + row.pos.to_vec2() + row.glyphs.first()?.pos.to_vec2();
        let (words, size) = (escaped(&row.text()), format.font_id.size);
        Some(format!("<text x=\"{x:.2}\" y=\"{y:.2}\" font-size=\"{size}\"{face} {ink}{turn}>{words}</text>\n"))
    });
    lines.collect()
}

/// Triangles with the same inks make one path, which shows no seams. A gradient becomes its middle color.
fn mesh(mesh: &Mesh) -> String {
    let mut paths = BTreeMap::<[[u8; 4]; 2], String>::new();
    for corners in mesh.indices.as_chunks::<3>().0 {
        let vertices = corners.map(|index| mesh.vertices[index as usize]);
        let (mut inks, [a, b, c]) = (vertices.map(|vertex| vertex.color.to_array()), vertices.map(|vertex| vertex.pos));
        inks.sort_unstable();
        // Triangles that wind opposite ways would cancel along the edge that they share.
        let wound = if (b - a).rot90().dot(c - a) < 0.0 { [a, c, b] } else { [a, b, c] };
        *paths.entry([inks[0], inks[2]]).or_default() += &format!("M{}Z", listed(&wound));
    }
    let filled = |(inks, outline): ([[u8; 4]; 2], String)| {
        let [from, to] =
            inks.map(|[red, green, blue, alpha]| Color32::from_rgba_premultiplied(red, green, blue, alpha));
        format!("<path d=\"{outline}\" {}/>\n", paint("fill", from.lerp_to_gamma(to, 0.5)))
    };
    paths.into_iter().map(filled).collect()
}

fn paints(fill: Color32, stroke: Stroke) -> String {
    if stroke.is_empty() {
        return paint("fill", fill);
    }
    format!("{} {} stroke-width=\"{}\"", paint("fill", fill), paint("stroke", stroke.color), stroke.width)
}

fn paint(attribute: &str, ink: Color32) -> String {
    let [red, green, blue, alpha] = ink.to_srgba_unmultiplied();
    let solid = format!("{attribute}=\"#{red:02x}{green:02x}{blue:02x}\"");
    match alpha {
        0 => format!("{attribute}=\"none\""),
        u8::MAX => solid,
        _ => format!("{solid} {attribute}-opacity=\"{:.3}\"", f32::from(alpha) / 255.0),
    }
}

fn extent(rect: Rect) -> String {
    let [width, height] = [rect.width(), rect.height()].map(|side| side.max(0.0));
    format!("x=\"{:.2}\" y=\"{:.2}\" width=\"{width:.2}\" height=\"{height:.2}\"", rect.left(), rect.top())
}

fn listed(points: &[Pos2]) -> String {
    points.iter().map(|Pos2 { x, y }| format!("{x:.2},{y:.2}")).collect::<Vec<_>>().join(" ")
}
