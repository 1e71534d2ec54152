//! The questions that can be asked of one moment, their options, and the hits that answer them.

use std::cmp::Ordering;
use std::fmt;

use glam::Vec3;

use super::scene::{Scene, slack};
use super::shelf::Sight;
use super::tree::Growth;
use super::{BodyId, Part, Plane};
use crate::geometry::{Bounds, Contact, Invalid, Ray, Shape, check_size};

/// A part that a query touched.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Whose part it is, or [`BodyId::WORLD`].
    pub body: BodyId,
    /// The part's [`Part::id`].
    pub part: u32,
    /// The part's [`Part::zone`].
    pub zone: u32,
    /// The part's shape at that moment.
    pub shape: Shape,
    /// How far along the ray, or for an overlap how far from the center. 0 for a query that starts inside.
    pub distance: f32,
    /// The point of the shape that was touched.
    pub point: [f32; 3],
    /// The shape's outward unit normal there.
    pub normal: [f32; 3],
    /// The body's and the part's place in the order of recording, which settles ties.
    rank: [u32; 2],
}

impl Hit {
    #[inline]
    fn new(body: BodyId, part: &Part, rank: [usize; 2], Contact { distance, point, normal }: Contact) -> Self {
        let rank = [rank[0] as u32, rank[1] as u32];
        Self { body, part: part.id, zone: part.zone, shape: part.shape, distance, point, normal, rank }
    }

    #[inline]
    fn order(&self, other: &Self) -> Ordering {
        self.distance.total_cmp(&other.distance).then_with(|| self.rank.cmp(&other.rank))
    }
}

/// The world at one moment of a [`History`](super::History), with the options that its queries use.
///
/// Queries that find many hits replace the contents of a `Vec`, nearest first. Keep that `Vec`, and no query allocates.
///
/// ```
/// use hitlab::geometry::{Ray, Shape};
/// use hitlab::rewind::{Body, BodyId, Capacity, History, Moment, Part};
///
/// let at = |z| [Part::new(0, Shape::Sphere { center: [0.0, 0.0, z], radius: 0.5 }, 0)];
/// let [shooter, friend, enemy] = [1, 2, 3].map(BodyId);
/// let mut history = History::of_poses(Capacity::ticks(8));
/// history.set_world([Part::new(0, Shape::cuboid([0.0, 0.0, -20.0], [5.0, 5.0, 0.1]), 0)])?;
/// history.record_poses(0, [Body::new(shooter, at(0.0)), Body::new(friend, at(-5.0)), Body::new(enemy, at(-9.0))])?;
///
/// let shot = Ray::new([0.0; 3], [0.0, 0.0, -1.0], 100.0)?;
/// let mut hits = Vec::new();
/// history.at(Moment::tick(0))?.ignoring(shooter).filter(|hit| hit.body != friend).cast_ray_all(&shot, &mut hits);
/// assert!(hits.iter().map(|hit| hit.body).eq([enemy, BodyId::WORLD]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct Rewound<'a, F = fn(&Hit) -> bool> {
    scene: Scene<'a>,
    options: Options,
    filter: Option<F>,
}

#[derive(Clone, Copy, Debug)]
struct Options {
    layers: u32,
    ignored: Option<BodyId>,
    world: bool,
    one_per_body: bool,
}

/// What is tested against each shape. An overlap is searched for as a sweep of no length.
#[derive(Clone, Copy)]
struct Probe<'a> {
    ray: &'a Ray,
    radius: f32,
    overlap: bool,
}

impl<'a> Rewound<'a> {
    #[inline]
    pub(super) fn new(scene: Scene<'a>) -> Self {
        Self {
            scene,
            options: Options { layers: u32::MAX, ignored: None, world: true, one_per_body: false },
            filter: None,
        }
    }

    /// Passes through every hit for which `keep` is false. It may be asked about hits in any order.
    #[must_use]
    pub fn filter<F: Fn(&Hit) -> bool>(self, keep: F) -> Rewound<'a, F> {
        Rewound { scene: self.scene, options: self.options, filter: Some(keep) }
    }
}

impl<'a, F: Fn(&Hit) -> bool> Rewound<'a, F> {
    /// Tests only the bodies that were on one of these layers. The static world is on all of them.
    #[must_use]
    pub fn layers(mut self, mask: u32) -> Self {
        self.options.layers = mask;
        self
    }

    /// Skips one body, usually the shooter. Unlike a filter, this spares posing it.
    #[must_use]
    pub fn ignoring(mut self, body: BodyId) -> Self {
        self.options.ignored = Some(body);
        self
    }

    /// Leaves the static world out.
    #[must_use]
    pub fn without_world(mut self) -> Self {
        self.options.world = false;
        self
    }

    /// Reports only the nearest part of each body. Each shape of the static world still counts by itself.
    #[must_use]
    pub fn one_hit_per_body(mut self) -> Self {
        self.options.one_per_body = true;
        self
    }

    /// The same moment and options, for queries in two dimensions.
    pub fn plane(self) -> Plane<'a, F> {
        Plane(self)
    }

    /// The first part that the ray touches.
    #[inline]
    pub fn cast_ray(&self, ray: &Ray) -> Option<Hit> {
        self.search().nearest(Probe { ray, radius: 0.0, overlap: false })
    }

    /// Every part that the ray touches.
    pub fn cast_ray_all(&self, ray: &Ray, hits: &mut Vec<Hit>) {
        self.search().all(Probe { ray, radius: 0.0, overlap: false }, hits);
    }

    /// The first part that a sphere touches as its center follows the ray.
    pub fn cast_sphere(&self, ray: &Ray, radius: f32) -> Result<Option<Hit>, Invalid> {
        check_size(radius)?;
        Ok(self.search().nearest(Probe { ray, radius, overlap: false }))
    }

    /// Every part that a sphere touches as its center follows the ray.
    pub fn cast_sphere_all(&self, ray: &Ray, radius: f32, hits: &mut Vec<Hit>) -> Result<(), Invalid> {
        hits.clear();
        check_size(radius)?;
        self.search().all(Probe { ray, radius, overlap: false }, hits);
        Ok(())
    }

    /// Every part within `radius` of `center`, each with its nearest point. The normal of a part that holds the center
    /// points along +X.
    pub fn overlap_sphere(&self, center: [f32; 3], radius: f32, hits: &mut Vec<Hit>) -> Result<(), Invalid> {
        hits.clear();
        check_size(radius)?;
        self.search().all(Probe { ray: &Ray::between(center, center)?, radius, overlap: true }, hits);
        Ok(())
    }

    /// Where the ray touches one part, whatever is in the way and whatever the options.
    pub fn cast_ray_at(&self, ray: &Ray, body: BodyId, part: u32) -> Option<Hit> {
        let (part, rank) = self.locate(body, part)?;
        Some(Hit::new(body, &part, rank, part.shape.cast_ray(ray)?))
    }

    /// One part as it was, or `None` if there was no such part then.
    pub fn part(&self, body: BodyId, part: u32) -> Option<Part> {
        self.locate(body, part).map(|(part, _)| part)
    }

    /// Replaces the contents of `parts` with the body's pose, exactly as queries test it, and tells whether there was
    /// such a body then.
    pub fn pose(&self, body: BodyId, parts: &mut Vec<Part>) -> bool {
        parts.clear();
        if body == BodyId::WORLD {
            parts.extend(&self.scene.world.parts);
            return true;
        }
        let Some(index) = self.scene.find(body) else { return false };
        self.scene.with_blend(index, |blend| parts.extend((0..blend.len()).map(|part| blend.part(part))));
        true
    }

    /// Every body there was, in the order of recording and whatever the options.
    pub fn bodies(&self) -> impl Iterator<Item = BodyId> + use<'a, F> {
        self.scene.base.entries.iter().map(|entry| entry.id)
    }

    /// The bounds that a query must touch before the history's strategy looks at the body's parts.
    pub fn bounds(&self, body: BodyId) -> Option<Bounds> {
        self.scene.bounds(self.scene.find(body)?)
    }

    fn locate(&self, body: BodyId, part: u32) -> Option<(Part, [usize; 2])> {
        if body == BodyId::WORLD {
            let (index, part) = self.scene.world.parts.iter().enumerate().find(|(_, known)| known.id == part)?;
            return Some((*part, [WORLD_RANK, index]));
        }
        let body = self.scene.find(body)?;
        self.scene.with_blend(body, |blend| blend.find(part).map(|index| (blend.part(index), [body, index])))
    }

    #[inline]
    pub(super) fn search(&self) -> Search<'_> {
        let filter = self.filter.as_ref().map(|filter| filter as &dyn Fn(&Hit) -> bool);
        Search { scene: &self.scene, options: &self.options, filter }
    }
}

impl<F> fmt::Debug for Rewound<'_, F> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ticks = [self.scene.base.tick, self.scene.other.tick];
        formatter.debug_struct("Rewound").field("ticks", &ticks).field("options", &self.options).finish_non_exhaustive()
    }
}

/// The static world comes after every body.
const WORLD_RANK: usize = u32::MAX as usize;

/// A query without its filter's type, so that the search is compiled once.
pub(super) struct Search<'a> {
    scene: &'a Scene<'a>,
    options: &'a Options,
    filter: Option<&'a dyn Fn(&Hit) -> bool>,
}

impl Search<'_> {
    fn nearest(&self, probe: Probe) -> Option<Hit> {
        let mut nearest: Option<Hit> = None;
        self.each(probe, |hit| {
            let best = nearest.take().filter(|best| best.order(hit).is_le()).unwrap_or(*hit);
            nearest.insert(best).distance
        });
        nearest
    }

    fn all(&self, probe: Probe, hits: &mut Vec<Hit>) {
        hits.clear();
        self.each(probe, |hit| {
            // One body's hits arrive together.
            match hits.last_mut() {
                Some(last) if self.options.one_per_body && last.body == hit.body && hit.body != BodyId::WORLD => {
                    *last = std::cmp::min_by(*last, *hit, Hit::order);
                }
                _ => hits.push(*hit),
            }
            probe.ray.max_distance
        });
        hits.sort_unstable_by(Hit::order);
    }

    /// Reports hits in no order. `found` returns the distance past which no more are wanted.
    #[inline]
    fn each(&self, probe: Probe, mut found: impl FnMut(&Hit) -> f32) {
        let (scene, ray) = (self.scene, probe.ray);
        let mut test = |body: BodyId, part: &Part, rank: [usize; 2], limit: &mut f32| {
            if let Some(contact) = probe.touch(&part.shape) {
                let hit = Hit::new(body, part, rank, contact);
                if self.filter.is_none_or(|keep| keep(&hit)) {
                    *limit = found(&hit);
                }
            }
        };
        let mut limit = ray.max_distance;
        if self.options.world && !scene.world.parts.is_empty() && self.options.ignored != Some(BodyId::WORLD) {
            let margin =
                probe.radius + slack(scene.world.tree.extent() + ray.origin.abs().max_element() + probe.radius);
            let growth = Growth { margin: Vec3::splat(margin), stretch: 0.0 };
            scene.world.tree.search(scene.level, ray, growth, limit, &mut |index| {
                test(BodyId::WORLD, &scene.world.parts[index], [WORLD_RANK, index], &mut limit);
                limit
            });
        }
        let radius = scene.padded(ray, probe.radius);
        let sight = Sight::new(ray, radius);
        scene.candidates(ray, radius, limit, |body| {
            let entry = &scene.base.entries[body];
            if entry.layers & self.options.layers != 0 && Some(entry.id) != self.options.ignored {
                scene.with_blend(body, |blend| {
                    for index in blend.near(&sight, limit) {
                        test(entry.id, &blend.part(index), [body, index], &mut limit);
                    }
                });
            }
            limit
        });
    }
}

impl Probe<'_> {
    #[inline]
    fn touch(&self, shape: &Shape) -> Option<Contact> {
        if !self.overlap {
            return shape.cast_sphere(self.ray, self.radius);
        }
        let outward = shape.outward(self.ray.origin);
        let distance = outward.length();
        (distance <= self.radius).then(|| Contact {
            distance,
            point: (self.ray.origin - outward).into(),
            normal: outward.normalize_or(Vec3::X).into(),
        })
    }
}
