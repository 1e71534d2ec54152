//! Runs one query: the tree picks bodies, a quick test on eight parts at a time picks parts, and `geometry` decides.
//!
//! The first two steps only rule out what the third would miss, so their rounding never shows in a verdict. All are
//! compiled for each set of vector instructions, and the processor's best is chosen once for each query.

use fearless_simd::{Simd, dispatch};
use glam::{Vec3, Vec3A};

use super::ray_basis::{BATCH, RayBasis};
use super::scene::{BlendedScene, ScratchLease, slack};
use super::tree::Growth;
use super::{BodyId, Hit, Part, set_bits};
use crate::geometry::{Contact, Ray, Shape, length, unit_or};

/// The static world comes after every body.
pub(super) const WORLD_RANK: usize = u32::MAX as usize;

#[derive(Clone, Copy, Debug)]
pub(super) struct Options {
    pub layers: u32,
    pub ignored: Option<BodyId>,
    pub world: bool,
    pub one_per_body: bool,
}

/// What is tested against each shape. An overlap is searched for as a sweep of no length.
#[derive(Clone, Copy)]
pub(super) struct Probe<'a> {
    pub ray: &'a Ray,
    pub radius: f32,
    pub overlap: bool,
}

/// A query without its filter's type, so that the search is compiled once.
pub(super) struct Search<'a> {
    pub scene: &'a BlendedScene<'a>,
    pub options: &'a Options,
    pub filter: Option<&'a dyn Fn(&Hit) -> bool>,
    pub probe: Probe<'a>,
}

/// Where hits go, and the distance past which no more are wanted.
struct HitSink<'a> {
    nearest: &'a mut Option<Hit>,
    all: Option<&'a mut Vec<Hit>>,
    limit: f32,
}

impl Search<'_> {
    #[inline]
    pub fn nearest(&self) -> Option<Hit> {
        let mut nearest = None;
        self.run(&mut nearest, None);
        nearest
    }

    pub fn all(&self, hits: &mut Vec<Hit>) {
        hits.clear();
        self.run(&mut None, Some(hits));
        hits.sort_unstable_by(Hit::order);
    }

    fn run(&self, nearest: &mut Option<Hit>, all: Option<&mut Vec<Hit>>) {
        let findings = &mut HitSink { nearest, all, limit: self.probe.ray.max_distance };
        let BlendedScene { world, level, .. } = self.scene;
        // The world goes first, since a wall spares looking at the bodies behind it.
        if self.options.world && !world.parts.is_empty() && self.options.ignored != Some(BodyId::WORLD) {
            dispatch!(*level, simd => self.in_world(simd, findings));
        }
        dispatch!(*level, simd => self.in_bodies(simd, findings));
    }

    #[inline(always)]
    fn in_world<S: Simd>(&self, simd: S, findings: &mut HitSink) {
        let (world, Probe { ray, radius, .. }) = (self.scene.world, self.probe);
        let margin = radius + slack(world.tree.extent() + ray.origin.abs().max_element() + radius);
        let mut search =
            world.tree.search(simd, ray, Growth { margin: Vec3A::splat(margin), stretch: 0.0 }, findings.limit);
        while let Some(index) = search.next(findings.limit, true) {
            self.decide_world(index, findings);
        }
    }

    #[inline(always)]
    fn in_bodies<S: Simd>(&self, simd: S, findings: &mut HitSink) {
        let (scene, ray) = (self.scene, self.probe.ray);
        let radius = scene.padded(ray, self.probe.radius);
        let (sight, mut workspace) = (RayBasis::new(ray, radius), ScratchLease::default());
        let mut search = scene.candidates(simd, ray, radius, findings.limit);
        // Where each body must be posed, it pays to try the nearest first.
        while let Some(item) = search.next(findings.limit, scene.poser.is_some()) {
            let Some(body) = scene.body_of(item) else { continue };
            let entry = &scene.base.entries[body];
            if entry.layers & self.options.layers == 0 || Some(entry.id) == self.options.ignored {
                std::hint::cold_path();
                continue;
            }
            let blend = scene.blend(body, &mut workspace);
            let mut first = 0;
            while first < blend.len() {
                for bit in set_bits(blend.near(simd, &sight, first)) {
                    self.decide(entry.id, &blend.part(first + bit), [body, first + bit], findings);
                }
                first += BATCH;
            }
        }
    }

    #[inline(never)]
    fn decide_world(&self, index: usize, findings: &mut HitSink) {
        self.decide(BodyId::WORLD, &self.scene.world.parts[index], [WORLD_RANK, index], findings);
    }

    #[inline(always)]
    fn decide(&self, body: BodyId, part: &Part, rank: [usize; 2], findings: &mut HitSink) {
        let Probe { ray, radius, overlap } = self.probe;
        let contact =
            if overlap { overlapped(part.shape, ray.origin, radius) } else { part.shape.cast_sphere(ray, radius) };
        let Some(contact) = contact.filter(|contact| contact.distance <= findings.limit || overlap) else { return };
        let hit = Hit::new(body, part, rank, contact);
        if self.filter.is_some_and(|keep| !keep(&{ hit })) {
            return;
        }
        match &mut findings.all {
            Some(hits) => self.collect(hit, hits),
            None if findings.nearest.as_ref().is_some_and(|best| best.order(&hit).is_le()) => {}
            None => (*findings.nearest, findings.limit) = (Some(hit), hit.distance),
        }
    }

    /// Relies on one body's hits arriving together.
    fn collect(&self, hit: Hit, hits: &mut Vec<Hit>) {
        match hits.last_mut() {
            Some(last) if self.options.one_per_body && last.body == hit.body && hit.body != BodyId::WORLD => {
                *last = std::cmp::min_by(*last, hit, Hit::order);
            }
            _ => hits.push(hit),
        }
    }
}

fn overlapped(shape: Shape, center: Vec3, radius: f32) -> Option<Contact> {
    let outward = shape.outward(center);
    let distance = length(outward);
    let contact = || Contact { distance, point: (center - outward).into(), normal: unit_or(outward, Vec3::X).into() };
    (distance <= radius).then(contact)
}
