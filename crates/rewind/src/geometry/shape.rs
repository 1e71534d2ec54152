//! The three shapes of hitbox: how they blend and move, and every test against one of them.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::ray::{Entering, Passing};
use super::rotation::Rotation;
use super::{Bounds, Contact, Invalid, Ray, capsule, check_position, check_size, cuboid, length, sphere, unit_or};

/// A solid in world space. No cast hits a shape that holds a NaN; [`Shape::validate`] finds one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    /// Every point within `radius` of `center`.
    Sphere { center: [f32; 3], radius: f32 },
    /// Every point within `radius` of the segment from `a` to `b`.
    Capsule { a: [f32; 3], b: [f32; 3], radius: f32 },
    /// A box that reaches `half` each way along its own axes, turned by the unit quaternion `[x, y, z, w]`.
    Box { center: [f32; 3], half: [f32; 3], rotation: [f32; 4] },
}

impl Bounds {
    /// The union of each shape's [`Shape::bounds`].
    pub fn around(shapes: impl IntoIterator<Item = Shape>) -> Self {
        shapes.into_iter().fold(Self::EMPTY, |all, shape| all.union(&shape.bounds()))
    }

    /// The same space as a shape, to draw or to cast against.
    pub fn to_shape(self) -> Shape {
        let (min, max) = (Vec3::from(self.min), Vec3::from(self.max));
        Shape::cuboid(((min + max) * 0.5).into(), ((max - min) * 0.5).into())
    }
}

impl Shape {
    /// A box that is square to the axes.
    pub const fn cuboid(center: [f32; 3], half: [f32; 3]) -> Self {
        Self::Box { center, half, rotation: [0.0, 0.0, 0.0, 1.0] }
    }

    /// A circle in the plane z = 0.
    pub const fn circle([x, y]: [f32; 2], radius: f32) -> Self {
        Self::Sphere { center: [x, y, 0.0], radius }
    }

    /// Every point of the plane z = 0 within `radius` of the segment from `a` to `b`.
    pub const fn stadium(a: [f32; 2], b: [f32; 2], radius: f32) -> Self {
        Self::Capsule { a: [a[0], a[1], 0.0], b: [b[0], b[1], 0.0], radius }
    }

    /// A rectangle in the plane z = 0, turned from +X toward +Y.
    pub fn rectangle([x, y]: [f32; 2], half: [f32; 2], angle_deg: f32) -> Self {
        let (sin, cos) = libm::sincosf(angle_deg.to_radians() * 0.5);
        Self::Box { center: [x, y, 0.0], half: [half[0], half[1], 0.0], rotation: [0.0, 0.0, sin, cos] }
    }

    /// Refuses NaN, infinity, a negative size, and a rotation that is not a unit quaternion.
    pub fn validate(&self) -> Result<(), Invalid> {
        match *self {
            Self::Sphere { center, radius } => check_position(center).and(check_size(radius)),
            Self::Capsule { a, b, radius } => check_position(a).and(check_position(b)).and(check_size(radius)),
            Self::Box { center, half, rotation } => {
                check_position(center)?;
                half.into_iter().try_for_each(check_size)?;
                if Rotation::from(rotation).is_unit() { Ok(()) } else { Err(Invalid::Rotation) }
            }
        }
    }

    /// The middle of the shape.
    #[inline(always)]
    pub fn center(&self) -> [f32; 3] {
        match *self {
            Self::Sphere { center, .. } | Self::Box { center, .. } => center,
            Self::Capsule { a, b, .. } => ((Vec3::from(a) + Vec3::from(b)) * 0.5).into(),
        }
    }

    /// Bounds that hold the shape. A box counts as the sphere through its corners, since a blend can turn it any way.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        match *self {
            Self::Sphere { center, radius } => Bounds::new(center, center).grown(radius),
            Self::Capsule { a, b, radius } => Bounds::new(a, a).union(&Bounds::new(b, b)).grown(radius),
            Self::Box { center, half, .. } => Bounds::new(center, center).grown(Self::box_radius(half)),
        }
    }

    /// Bounds for a shape that never turns.
    pub fn resting_bounds(&self) -> Bounds {
        let Self::Box { center, half, rotation } = *self else { return self.bounds() };
        let along = |axis: usize| Rotation::from(rotation).apply(Vec3::AXES[axis] * half[axis]).abs();
        let reach = along(0) + along(1) + along(2) + (Self::box_radius(half) - Vec3::from(half).length());
        Bounds::new((Vec3::from(center) - reach).into(), (Vec3::from(center) + reach).into())
    }

    /// The radius of a sphere round a box, with room for a rotation that is not quite of length 1.
    #[inline]
    pub(crate) fn box_radius(half: [f32; 3]) -> f32 {
        length(half.into()) * 1.005
    }

    /// The shape `alpha` of the way to `other`: exactly this one at 0, and exactly `other` at 1.
    ///
    /// Past 1 the motion carries on, and sizes stay at `other`'s. Shapes of different kinds switch at 1.
    ///
    /// ```
    /// use hitlab_rewind::geometry::Shape;
    ///
    /// let at = |x| Shape::Sphere { center: [x, 0.0, 0.0], radius: 0.1 };
    /// assert_eq!(at(0.0).blend(&at(2.0), 0.25), at(0.5));
    /// assert_eq!(at(0.0).blend(&at(2.0), 1.5), at(3.0));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn blend(&self, other: &Self, alpha: f32) -> Self {
        if alpha == 0.0 || alpha == 1.0 {
            return if alpha == 0.0 { *self } else { *other };
        }
        let place =
            |from: [f32; 3], to: [f32; 3]| (Vec3::from(from) + (Vec3::from(to) - Vec3::from(from)) * alpha).to_array();
        let size = |from: f32, to: f32| if alpha > 1.0 { to } else { from + (to - from) * alpha };
        match (*self, *other) {
            (Self::Sphere { center, radius }, Self::Sphere { center: to, radius: to_radius }) => {
                Self::Sphere { center: place(center, to), radius: size(radius, to_radius) }
            }
            (Self::Capsule { a, b, radius }, Self::Capsule { a: to_a, b: to_b, radius: to_radius }) => {
                Self::Capsule { a: place(a, to_a), b: place(b, to_b), radius: size(radius, to_radius) }
            }
            (Self::Box { center, half, rotation }, Self::Box { center: to, half: to_half, rotation: to_rotation }) => {
                Self::Box {
                    center: place(center, to),
                    half: if alpha > 1.0 { to_half } else { place(half, to_half) },
                    rotation: Rotation::from(rotation).blend(to_rotation.into(), alpha).into(),
                }
            }
            _ if alpha < 1.0 => *self,
            _ => *other,
        }
    }

    /// The shape turned about the origin by the unit quaternion `[x, y, z, w]`, then moved.
    #[inline]
    #[must_use]
    pub fn transformed(&self, rotation: [f32; 4], translation: [f32; 3]) -> Self {
        let turn = Rotation::from(rotation);
        let place = |point: [f32; 3]| (turn.apply(point.into()) + Vec3::from(translation)).into();
        match *self {
            Self::Sphere { center, radius } => Self::Sphere { center: place(center), radius },
            Self::Capsule { a, b, radius } => Self::Capsule { a: place(a), b: place(b), radius },
            Self::Box { center, half, rotation } => {
                Self::Box { center: place(center), half, rotation: turn.after(rotation.into()).into() }
            }
        }
    }

    /// Where the ray first touches the shape.
    #[inline]
    pub fn cast_ray(&self, ray: &Ray) -> Option<Contact> {
        self.cast_sphere(ray, 0.0)
    }

    /// Where a sphere whose center follows the ray first touches the shape. `distance` is how far the center went.
    /// A radius that is negative or NaN touches nothing.
    ///
    /// ```
    /// use hitlab_rewind::geometry::{Ray, Shape};
    ///
    /// let wall = Shape::cuboid([0.0, 0.0, -10.0], [5.0, 5.0, 0.5]);
    /// let throw = Ray::new([0.0; 3], [0.0, 0.0, -1.0], 20.0)?;
    /// let bounce = wall.cast_sphere(&throw, 0.25).expect("the wall is in the way");
    /// assert_eq!((bounce.distance, bounce.point), (9.25, [0.0, 0.0, -9.5]));
    /// # Ok::<(), hitlab_rewind::geometry::Invalid>(())
    /// ```
    #[inline(always)]
    pub fn cast_sphere(&self, ray: &Ray, radius: f32) -> Option<Contact> {
        if radius.is_nan() || radius < 0.0 {
            return None;
        }
        let line = ray.passing(self.center().into());
        let entry = self.entry(&line, radius)?;
        let distance = entry.t - line.start;
        if distance > 0.0 {
            return (distance <= ray.max_distance).then(|| {
                let normal = unit_or(entry.normal, -ray.direction);
                let point = ray.origin + ray.direction * distance - normal * radius;
                Contact { distance, point: point.into(), normal: normal.into() }
            });
        }
        if distance <= 0.0 { self.contact_at_origin(ray, radius) } else { None }
    }

    /// For a ray whose line went in behind its origin, which is therefore inside or past. One that is still closing in
    /// cannot be past: without that test, rounding would let a ray that starts on the surface slip through.
    #[cold]
    fn contact_at_origin(self, ray: &Ray, radius: f32) -> Option<Contact> {
        let outward = self.outward(ray.origin);
        let inside = outward.dot(outward) <= radius * radius || outward.dot(ray.direction) < 0.0;
        inside.then(|| Contact { distance: 0.0, point: (ray.origin - outward).into(), normal: (-ray.direction).into() })
    }

    /// The point of the shape nearest to `point`, which is `point` itself if that is inside.
    pub fn closest_point(&self, point: [f32; 3]) -> [f32; 3] {
        (Vec3::from(point) - self.outward(point.into())).into()
    }

    /// How far `point` is from the shape: 0 inside.
    pub fn distance_to(&self, point: [f32; 3]) -> f32 {
        self.outward(point.into()).length()
    }

    /// By how much the ray misses: 0 if it hits.
    pub fn gap_to_ray(&self, ray: &Ray) -> f32 {
        if self.cast_ray(ray).is_some() {
            return 0.0;
        }
        let line = ray.passing(self.center().into());
        let gap = match *self {
            Self::Sphere { radius, .. } => line.at(line.clamp(0.0)).length() - radius,
            Self::Capsule { a, b, radius } => capsule::gap_to_axis(&line, Vec3::ZERO, reach(a, b)) - radius,
            Self::Box { half, rotation, .. } => cuboid::gap(&unturned(&line, rotation.into()), half.into()),
        };
        if gap < 0.0 { 0.0 } else { gap }
    }

    /// The farthest that any point moves when this shape becomes `other`, a change of radius included.
    /// Between shapes of different kinds, it is the diagonal of the bounds around both.
    #[doc(hidden)]
    pub fn farthest_shift(&self, other: &Self) -> f32 {
        let apart = |from: [f32; 3], to: [f32; 3]| Vec3::from(from).distance(to.into());
        match (*self, *other) {
            (Self::Sphere { center, radius }, Self::Sphere { center: to, radius: to_radius }) => {
                apart(center, to) + (radius - to_radius).abs()
            }
            (Self::Capsule { a, b, radius }, Self::Capsule { a: to_a, b: to_b, radius: to_radius }) => {
                apart(a, to_a).max(apart(b, to_b)) + (radius - to_radius).abs()
            }
            (Self::Box { center, half, rotation }, Self::Box { center: to, half: to_half, rotation: to_rotation }) => {
                let corner = |half: [f32; 3], rotation: [f32; 4], index| {
                    Rotation::from(rotation).apply(cuboid::corner(half.into(), index))
                };
                let moved = Vec3::from(to) - Vec3::from(center);
                let shift = |index| moved + (corner(to_half, to_rotation, index) - corner(half, rotation, index));
                (0..8).map(|index| shift(index).length()).fold(0.0, f32::max)
            }
            _ => {
                let both = Bounds::around([*self, *other]);
                apart(both.min, both.max)
            }
        }
    }

    /// Where the line comes within `margin` of the shape.
    #[inline(always)]
    fn entry(&self, line: &Passing, margin: f32) -> Option<Entering> {
        match *self {
            Self::Sphere { radius, .. } => sphere::entry(line, Vec3::ZERO, radius + margin),
            Self::Capsule { a, b, radius } => capsule::entry(line, Vec3::ZERO, reach(a, b), radius + margin),
            Self::Box { half, rotation, .. } => {
                let (turn, half) = (Rotation::from(rotation), Vec3::from(half));
                let line = unturned(line, turn);
                let entry =
                    if margin == 0.0 { cuboid::entry(&line, half) } else { cuboid::rounded_entry(&line, half, margin) };
                let entry = entry.filter(|_| !(half + line.nearest).is_nan())?;
                Some(Entering { t: entry.t, normal: turn.apply(entry.normal) })
            }
        }
    }

    /// The shortest way from the shape to `point`: zero inside.
    pub(crate) fn outward(&self, point: Vec3) -> Vec3 {
        let point = point - Vec3::from(self.center());
        let beyond = |from_core: Vec3, radius: f32| match length(from_core) {
            length if length <= radius => Vec3::ZERO,
            length => from_core * ((length - radius) / length),
        };
        match *self {
            Self::Sphere { radius, .. } => beyond(point, radius),
            Self::Capsule { a, b, radius } => beyond(point - capsule::nearest_on_axis(reach(a, b), point), radius),
            Self::Box { half, rotation, .. } => {
                let turn = Rotation::from(rotation);
                let local = turn.inverse().apply(point);
                turn.apply(local - cuboid::nearest(half.into(), local))
            }
        }
    }
}

#[inline]
fn reach(a: [f32; 3], b: [f32; 3]) -> Vec3 {
    (Vec3::from(b) - Vec3::from(a)) * 0.5
}

/// The line in the axes of a box that has been turned.
#[inline]
fn unturned(line: &Passing, turn: Rotation) -> Passing {
    let back = turn.inverse();
    Passing { nearest: back.apply(line.nearest), direction: back.apply(line.direction), ..*line }
}
