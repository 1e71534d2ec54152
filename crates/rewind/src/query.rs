//! The questions that can be asked of one moment, and their options.

use std::fmt;

use super::scene::{BlendedScene, ScratchLease};
use super::search::{Options, Probe, Search, WORLD_RANK};
use super::{BodyId, Hit, Part};
use crate::geometry::{Bounds, Invalid, Ray, check_size};

/// The world at one moment of a [`History`](super::History), with the options that its queries use.
///
/// Queries that find many hits replace the contents of a `Vec`, nearest first. Keep that `Vec`, and no query allocates.
///
/// ```
/// use hitlab_rewind::geometry::{Ray, Shape};
/// use hitlab_rewind::{Body, BodyId, Capacity, History, Moment, Part};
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
    scene: BlendedScene<'a>,
    options: Options,
    filter: Option<F>,
}

impl<'a> Rewound<'a> {
    #[inline]
    pub(super) fn new(scene: BlendedScene<'a>) -> Self {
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

    /// The first part that the ray touches.
    #[inline]
    pub fn cast_ray(&self, ray: &Ray) -> Option<Hit> {
        self.search(Probe { ray, radius: 0.0, overlap: false }).nearest()
    }

    /// Every part that the ray touches.
    pub fn cast_ray_all(&self, ray: &Ray, hits: &mut Vec<Hit>) {
        self.search(Probe { ray, radius: 0.0, overlap: false }).all(hits);
    }

    /// The first part that a sphere touches as its center follows the ray.
    pub fn cast_sphere(&self, ray: &Ray, radius: f32) -> Result<Option<Hit>, Invalid> {
        check_size(radius)?;
        Ok(self.search(Probe { ray, radius, overlap: false }).nearest())
    }

    /// Every part that a sphere touches as its center follows the ray.
    pub fn cast_sphere_all(&self, ray: &Ray, radius: f32, hits: &mut Vec<Hit>) -> Result<(), Invalid> {
        hits.clear();
        check_size(radius)?;
        self.search(Probe { ray, radius, overlap: false }).all(hits);
        Ok(())
    }

    /// Every part within `radius` of `center`, each with its nearest point. The normal of a part that holds the center
    /// points along +X.
    pub fn overlap_sphere(&self, center: [f32; 3], radius: f32, hits: &mut Vec<Hit>) -> Result<(), Invalid> {
        hits.clear();
        check_size(radius)?;
        self.search(Probe { ray: &Ray::between(center, center)?, radius, overlap: true }).all(hits);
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
        let mut workspace = ScratchLease::default();
        let blend = self.scene.blend(index, &mut workspace);
        parts.extend((0..blend.len()).map(|part| blend.part(part)));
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
        let mut workspace = ScratchLease::default();
        let blend = self.scene.blend(body, &mut workspace);
        blend.find(part).map(|index| (blend.part(index), [body, index]))
    }

    #[inline]
    fn search<'s>(&'s self, probe: Probe<'s>) -> Search<'s> {
        let filter = self.filter.as_ref().map(|filter| filter as &dyn Fn(&Hit) -> bool);
        Search { scene: &self.scene, options: &self.options, filter, probe }
    }
}

impl<F> fmt::Debug for Rewound<'_, F> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ticks = [self.scene.base.tick, self.scene.other.tick];
        formatter.debug_struct("Rewound").field("ticks", &ticks).field("options", &self.options).finish_non_exhaustive()
    }
}
