//! An imported level as the simulation takes it: bare triangles in meters, under a tree. It knows no model or texture.

mod grouping;
mod octet;
mod tree;

use fearless_simd::{Level, Simd, dispatch};
use glam::Vec3;
pub use octet::Triangle;
use octet::{Octet, Shear};
use smallvec::SmallVec;
pub use tree::{BoxTree, finite_inverse};
use tree::{LANES, lanes};

use super::bundle::{ContentHash, Need, Payload};

pub const MAX_LEVEL_TRIANGLES: usize = 10_000_000;
/// How far from the origin a level may reach along any axis.
pub const LEVEL_REACH_M: f32 = 1000.0;
const MAGIC: &[u8; 12] = b"hitlevel\x01\0\0\0";

pub struct LevelMesh {
    hash: ContentHash,
    triangle_count: usize,
    bounds: [Vec3; 2],
    tree: BoxTree,
    /// One for each leaf of the tree.
    octets: Vec<Octet>,
    instructions: Level,
}

/// The leaves of a level's tree that one box overlaps, in the order of a walk.
pub struct LevelPart<'a> {
    level: &'a LevelMesh,
    bounds: [Vec3; 2],
    leaves: SmallVec<[u32; 14]>,
}

/// Where a line meets a level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LevelHit {
    pub distance: f32,
    /// Toward where the line came from.
    pub normal: Vec3,
    pub is_front: bool,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BadLevel {
    #[error("it has no triangles")]
    Empty,
    #[error("it has {0} triangles; the limit is {MAX_LEVEL_TRIANGLES}")]
    TooLarge(usize),
    #[error("it reaches {0:.0} m from the origin; the limit is {LEVEL_REACH_M} m")]
    TooFar(f32),
    #[error("its triangles are damaged")]
    Damaged,
}

impl LevelMesh {
    /// A mark, the number of vertices, the vertices and the triangles' indices, in little-endian words.
    pub fn encode(vertices: &[Vec3], indices: &[[u32; 3]]) -> Vec<u8> {
        let coordinates = vertices.iter().flat_map(Vec3::to_array).map(f32::to_bits);
        let words = [vertices.len() as u32].into_iter().chain(coordinates).chain(indices.iter().flatten().copied());
        MAGIC.iter().copied().chain(words.flat_map(u32::to_le_bytes)).collect()
    }

    /// Reads what [`Self::encode`] gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BadLevel> {
        let [vertices, indices] = split(bytes).ok_or(BadLevel::Damaged)?;
        if indices.len() > MAX_LEVEL_TRIANGLES {
            return Err(BadLevel::TooLarge(indices.len()));
        }
        let vertex =
            |index: u32| vertices.get(index as usize).map(|vertex| Vec3::from(words(vertex).map(f32::from_bits)));
        let mut bounds = [Vec3::INFINITY, Vec3::NEG_INFINITY];
        let mut triangles = Vec::with_capacity(indices.len());
        for corners in indices {
            let [Some(a), Some(b), Some(c)] =
                words(corners).map(|index| vertex(index).filter(|point| point.is_finite()))
            else {
                return Err(BadLevel::Damaged);
            };
            bounds = [bounds[0].min(a.min(b).min(c)), bounds[1].max(a.max(b).max(c))];
            // A sliver with three corners stays: it may seal a crack.
            triangles.extend((a != b && b != c && c != a).then_some([a, b, c]));
        }
        let reach_m = bounds[0].abs().max(bounds[1].abs()).max_element();
        if triangles.is_empty() {
            return Err(BadLevel::Empty);
        } else if reach_m > LEVEL_REACH_M {
            return Err(BadLevel::TooFar(reach_m));
        }
        let tree = BoxTree::new(triangles.iter().map(|[a, b, c]| [a.min(*b).min(*c), a.max(*b).max(*c)]), LANES);
        let octet = |leaf| Octet::new(tree.items(leaf).map(|index| triangles[index]));
        let octets = (0..tree.leaf_count()).map(octet).collect();
        Ok(Self {
            hash: ContentHash::of(bytes),
            triangle_count: indices.len(),
            bounds,
            tree,
            octets,
            instructions: Level::new(),
        })
    }

    /// Keeps to the instructions that every processor of this kind has, so that a test can compare.
    #[doc(hidden)]
    #[must_use]
    pub fn with_baseline_instructions(self) -> Self {
        Self { instructions: Level::baseline(), ..self }
    }

    pub fn triangle_count(&self) -> usize {
        self.triangle_count
    }

    /// The least and the greatest corner.
    pub fn bounds(&self) -> [Vec3; 2] {
        self.bounds
    }

    /// Visits every triangle whose bounds overlap the box from `min` to `max`.
    #[inline]
    pub fn within(&self, min: Vec3, max: Vec3, mut visit: impl FnMut(Triangle)) {
        self.tree.within(min, max, |leaf| self.within_leaf(leaf, min, max, &mut visit));
    }

    /// For many searches in one box, each of which then need not walk the tree.
    #[inline]
    pub fn part(&self, min: Vec3, max: Vec3) -> LevelPart<'_> {
        let mut part = LevelPart { level: self, bounds: [min, max], leaves: SmallVec::new() };
        self.tree.within(min, max, |leaf| part.leaves.push(leaf as u32));
        part
    }

    #[inline]
    fn within_leaf(&self, leaf: usize, min: Vec3, max: Vec3, visit: &mut impl FnMut(Triangle)) {
        let octet = &self.octets[leaf];
        lanes(octet.within(min, max)).for_each(|lane| visit(octet.triangle(lane)));
    }

    /// The first triangle on a line. `direction` has length 1.
    pub fn first_hit(&self, origin: Vec3, direction: Vec3, reach: f32) -> Option<LevelHit> {
        dispatch!(self.instructions, simd => self.first_hit_with(simd, origin, direction, reach))
    }

    #[inline(always)]
    fn first_hit_with<S: Simd>(&self, simd: S, origin: Vec3, direction: Vec3, reach: f32) -> Option<LevelHit> {
        let mut first = None;
        self.along(
            simd,
            origin,
            direction,
            reach,
            #[inline(always)]
            |octet, lane, distance| {
                first = Some((octet, lane, distance));
                distance
            },
        );
        let (octet, lane, distance) = first?;
        Some(LevelHit::new(octet.triangle(lane), origin, direction, distance))
    }

    /// Whether a line meets any triangle.
    pub fn stops(&self, origin: Vec3, direction: Vec3, reach: f32) -> bool {
        let mut stopped = false;
        dispatch!(self.instructions, simd => self.along(simd, origin, direction, reach, #[inline(always)] |_, _, _| {
            stopped = true;
            -1.0
        }));
        stopped
    }

    /// Every triangle on a line without end, nearest first.
    pub fn hits(&self, origin: Vec3, direction: Vec3) -> Vec<LevelHit> {
        const ENDLESS_M: f32 = f32::MAX / 2.0;
        let mut hits = Vec::new();
        dispatch!(self.instructions, simd => self.along(simd, origin, direction, ENDLESS_M, |octet, lane, distance| {
            hits.push(LevelHit::new(octet.triangle(lane), origin, direction, distance));
            ENDLESS_M
        }));
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        hits
    }

    /// Visits the triangles that a line meets within `reach`, each with its distance. `visit` returns how far the line
    /// still reaches.
    #[inline(always)]
    fn along<'a, S: Simd>(
        &'a self,
        simd: S,
        origin: Vec3,
        direction: Vec3,
        reach: f32,
        mut visit: impl FnMut(&'a Octet, usize, f32) -> f32,
    ) {
        let shear = Shear::new(simd, origin, direction);
        self.tree.along(
            simd,
            origin,
            direction,
            reach,
            #[inline(always)]
            |leaf, mut reach| {
                let octet = &self.octets[leaf];
                let (met, distances) = octet.met(&shear, reach);
                for lane in lanes(met) {
                    if distances[lane] <= reach {
                        reach = visit(octet, lane, distances[lane]);
                    }
                }
                reach
            },
        );
    }
}

impl LevelPart<'_> {
    /// [`LevelMesh::within`], with the same triangles in the same order, wherever the box is.
    #[inline]
    pub fn within(&self, min: Vec3, max: Vec3, mut visit: impl FnMut(Triangle)) {
        let outside =
            (!(self.bounds[0].cmple(min) & max.cmple(self.bounds[1])).all()).then(|| self.level.part(min, max));
        for leaf in &outside.as_ref().unwrap_or(self).leaves {
            self.level.within_leaf(*leaf as usize, min, max, &mut visit);
        }
    }
}

impl LevelHit {
    /// Single precision is millimeters out where a line grazes, so the distance is worked out again in double.
    #[inline(always)]
    fn new(triangle: Triangle, origin: Vec3, direction: Vec3, rough: f32) -> Self {
        /// A sliver has no plane to speak of, and keeps its rough distance.
        const MOST_CORRECTION_M: f32 = 0.05;
        let (a, b, c) = (triangle[0].as_dvec3(), triangle[1].as_dvec3(), triangle[2].as_dvec3());
        let front = (b - a).cross(c - a);
        let closing = front.dot(direction.as_dvec3());
        let exact = (front.dot(a - origin.as_dvec3()) / closing) as f32;
        let distance = if (exact - rough).abs() < MOST_CORRECTION_M { exact.max(0.0) } else { rough };
        let scale = -closing.signum() / front.length_squared().sqrt();
        let normal = if scale.is_finite() { (front * scale).as_vec3() } else { -direction };
        Self { distance, normal, is_front: closing < 0.0 }
    }
}

/// The vertices and the triangles' indices.
fn split(bytes: &[u8]) -> Option<[&[[u8; 12]]; 2]> {
    let (count, rest) = bytes.strip_prefix(MAGIC)?.split_first_chunk()?;
    let (triples, []) = rest.as_chunks() else { return None };
    triples.split_at_checked(u32::from_le_bytes(*count) as usize).map(Into::into)
}

fn words(bytes: &[u8; 12]) -> [u32; 3] {
    std::array::from_fn(|index| u32::from_le_bytes(bytes.as_chunks().0[index]))
}

impl Payload for LevelMesh {
    const KIND: &'static str = "Level";
    const NEED: Need = Need::ToPlay;

    fn decode(bytes: &[u8]) -> Result<Self, String> {
        Self::from_bytes(bytes).map_err(|fault| fault.to_string())
    }
}

impl PartialEq for LevelMesh {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl std::fmt::Debug for LevelMesh {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Level({} triangles, {})", self.triangle_count, self.hash)
    }
}
