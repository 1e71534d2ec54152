//! What is particular to OBJ: finding its material file, and writing one.

use std::fmt::Write;

use hitlab_sim::model::PosedSurface;

const HEADING: &str = "# Posed by Hitlab\n";

pub(super) fn material_library(text: &str) -> Option<&str> {
    text.lines().find_map(|line| line.trim_start().strip_prefix("mtllib ")).map(str::trim)
}

/// Whether [`write_obj`] wrote the text. A program that saves it again puts its own name at the top.
pub fn is_posed_obj(text: &str) -> bool {
    text.strip_prefix(HEADING).is_some_and(|rest| rest.lines().all(|line| matches!(line.get(..2), Some("v " | "f "))))
}

/// Vertices and triangles only.
pub fn write_obj<'a>(surfaces: impl IntoIterator<Item = PosedSurface<'a>>) -> String {
    let mut text = HEADING.to_owned();
    let mut first = 1;
    for surface in surfaces {
        let written = surface
            .positions
            .iter()
            .try_for_each(|point| writeln!(text, "v {} {} {}", point.x, point.y, point.z))
            .and_then(|()| {
                let mut corners = surface.triangles().map(|triangle| triangle.map(|corner| first + corner as usize));
                corners.try_for_each(|[a, b, c]| writeln!(text, "f {a} {b} {c}"))
            });
        written.expect("a string takes any text");
        first += surface.positions.len();
    }
    text
}
