//! Queries for a game in two dimensions, whose world is the plane z = 0.

use super::{Hit, Rewound};
use crate::geometry::{Invalid, Ray};

/// A moment of a 2D game. Its parts lie in the plane z = 0, as [`Shape::circle`], [`Shape::stadium`] and
/// [`Shape::rectangle`] make them, so every point and normal of a hit does too: read them with [`Hit::point_2d`] and
/// [`Hit::normal_2d`].
///
/// ```
/// use hitlab_rewind::geometry::Shape;
/// use hitlab_rewind::{Body, BodyId, Capacity, History, Moment, Part};
///
/// let mut history = History::of_poses(Capacity::ticks(8));
/// history.record_poses(0, [Body::new(BodyId(1), [Part::new(0, Shape::circle([10.0, 0.0], 0.5), 0)])])?;
///
/// let hit = history.at(Moment::tick(0))?.plane().cast_ray([0.0, 0.0], [1.0, 0.0], 50.0)?.expect("dead ahead");
/// assert_eq!((hit.point_2d(), hit.normal_2d()), ([9.5, 0.0], [-1.0, 0.0]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// [`Shape::circle`]: crate::geometry::Shape::circle
/// [`Shape::stadium`]: crate::geometry::Shape::stadium
/// [`Shape::rectangle`]: crate::geometry::Shape::rectangle
#[derive(Clone, Copy, Debug)]
pub struct Plane<'a, F = fn(&Hit) -> bool>(Rewound<'a, F>);

impl<'a, F: Fn(&Hit) -> bool> Rewound<'a, F> {
    /// The same moment and options, for queries in two dimensions.
    pub fn plane(self) -> Plane<'a, F> {
        Plane(self)
    }
}

impl<F: Fn(&Hit) -> bool> Plane<'_, F> {
    /// The first part that the ray touches.
    pub fn cast_ray(&self, origin: [f32; 2], direction: [f32; 2], max_distance: f32) -> Result<Option<Hit>, Invalid> {
        Ok(self.0.cast_ray(&Ray::new(lifted(origin), lifted(direction), max_distance)?))
    }

    /// Every part that the ray touches, nearest first.
    pub fn cast_ray_all(
        &self,
        origin: [f32; 2],
        direction: [f32; 2],
        max_distance: f32,
        hits: &mut Vec<Hit>,
    ) -> Result<(), Invalid> {
        hits.clear();
        self.0.cast_ray_all(&Ray::new(lifted(origin), lifted(direction), max_distance)?, hits);
        Ok(())
    }

    /// Every part within `radius` of `center`, nearest first.
    pub fn overlap_circle(&self, center: [f32; 2], radius: f32, hits: &mut Vec<Hit>) -> Result<(), Invalid> {
        self.0.overlap_sphere(lifted(center), radius, hits)
    }
}

fn lifted([x, y]: [f32; 2]) -> [f32; 3] {
    [x, y, 0.0]
}
