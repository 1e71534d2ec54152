//! The lines in which an imported level crosses one height, as a minimap draws them.

use std::sync::Arc;

use eframe::egui::cache::FramePublisher;
use eframe::egui::epaint::Tessellator;
use eframe::egui::{Context, Id, Mesh, Pos2, Stroke, pos2};
use glam::{IVec3, Vec3, Vec3Swizzles};
use hitlab_sim::assets::level::LevelMesh;

/// A cut is kept while the player stays in one cell of this size.
const CELL_M: Vec3 = Vec3::new(4.0, 0.25, 4.0);

/// It holds its level, so that no other can take that address while the cut is kept.
type KeptCut = (Arc<LevelMesh>, Arc<Mesh>);

pub struct LevelCut<'a> {
    pub level: &'a Arc<LevelMesh>,
    /// At the height of the cut.
    pub middle: Vec3,
    pub reach_m: f32,
    pub px_per_m: f32,
    pub stroke: Stroke,
}

impl LevelCut<'_> {
    /// In points, with north up and the level's origin at zero.
    pub fn mesh(&self, context: &Context) -> Arc<Mesh> {
        let cell = (self.middle / CELL_M).floor().as_ivec3();
        let sizes = [self.reach_m, self.px_per_m, self.stroke.width, context.pixels_per_point()].map(f32::to_bits);
        let key = Id::unique((Arc::as_ptr(self.level).addr(), cell, sizes, self.stroke.color));
        let kept = context.memory_mut(|memory| memory.caches.cache::<FramePublisher<Id, KeptCut>>().get(&key).cloned());
        let (level, mesh) = kept.unwrap_or_else(|| (Arc::clone(self.level), Arc::new(self.drawn(context, cell))));
        let kept = (level, Arc::clone(&mesh));
        context.memory_mut(|memory| memory.caches.cache::<FramePublisher<Id, KeptCut>>().set(key, kept));
        mesh
    }

    fn drawn(&self, context: &Context, cell: IVec3) -> Mesh {
        let mut options = context.tessellation_options(|options| *options);
        // The minimap turns, so its pixels are not these.
        options.round_line_segments_to_pixels = false;
        let mut tessellator = Tessellator::new(context.pixels_per_point(), options, [1, 1], Vec::new());
        let mut mesh = Mesh::default();
        for ends in self.lines((cell.as_vec3() + 0.5) * CELL_M) {
            tessellator.tessellate_line_segment(ends, self.stroke, &mut mesh);
        }
        mesh
    }

    /// Their ends are moved to a grid of pixels, so a finely modeled wall gives no more lines than it has pixels, and
    /// stays unbroken.
    fn lines(&self, middle: Vec3) -> impl Iterator<Item = [Pos2; 2]> + use<> {
        let (reach, mut lines) = ((CELL_M / 2.0 + self.reach_m).with_y(0.0), Vec::new());
        self.level.within(middle - reach, middle + reach, |[a, b, c]| {
            let crossing = |(from, to): (Vec3, Vec3)| {
                let point = ((from.y > middle.y) != (to.y > middle.y))
                    .then(|| from.lerp(to, (middle.y - from.y) / (to.y - from.y)))?;
                Some((point.xz() * self.px_per_m).round().as_ivec2().to_array())
            };
            let mut ends = [(a, b), (b, c), (c, a)].into_iter().filter_map(crossing);
            let line = ends.next().zip(ends.next()).filter(|(one, other)| one != other);
            lines.extend(line.map(|(one, other)| [one.min(other), one.max(other)]));
        });
        lines.sort_unstable();
        lines.dedup();
        lines.into_iter().map(|ends| ends.map(|[x, z]| pos2(x as f32, z as f32)))
    }
}

#[cfg(test)]
mod tests {
    use eframe::egui::Color32;

    use super::*;

    #[test]
    fn a_cut_has_the_walls_at_its_height_and_is_kept_within_a_cell() {
        let wall = [[-3.0, 0.0, -5.0], [3.0, 0.0, -5.0], [3.0, 2.0, -5.0], [-3.0, 2.0, -5.0]].map(Vec3::from);
        let level = Arc::new(LevelMesh::from_bytes(&LevelMesh::encode(&wall, &[[0, 1, 2], [0, 2, 3]])).unwrap());
        let (context, stroke) = (Context::default(), Stroke::new(1.0, Color32::WHITE));
        let cut = |middle: [f32; 3]| {
            LevelCut { level: &level, middle: middle.into(), reach_m: 5.2, px_per_m: 10.0, stroke }.mesh(&context)
        };
        let drawn = cut([0.1, 1.1, 0.1]).calc_bounds();
        assert!(drawn.min.distance(pos2(-30.0, -50.0)) < 2.0 && drawn.max.distance(pos2(30.0, -50.0)) < 2.0);
        assert!(Arc::ptr_eq(&cut([0.1, 1.1, 0.1]), &cut([3.9, 1.2, 3.9])));
        assert!(cut([0.1, 2.1, 0.1]).is_empty() && cut([0.1, 1.1, 20.0]).is_empty());
    }
}
