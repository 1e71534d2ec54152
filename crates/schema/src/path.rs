//! Paths such as `damage.falloff.0.from_m`.

/// The names and indices of a path. `points[2]` is the same as `points.2`.
pub fn path_segments(path: &str) -> impl Iterator<Item = &str> {
    path.split(['.', '[', ']']).map(str::trim).filter(|segment| !segment.is_empty())
}

pub fn join_path(parent: &str, child: &str) -> String {
    if parent.is_empty() || child.is_empty() { format!("{parent}{child}") } else { format!("{parent}.{child}") }
}
