//! A map as one character can get about in it. It takes long to work out, so everyone who asks shares one.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use glam::Vec3;

use super::graph::{Graph, landmarks};
use super::ground::{Ground, Passage};
use super::{floors, lattice};
use crate::assets::character::{Character, Movement};
use crate::assets::map::{Map, Surface};
use crate::game::world::{Slab, World};

/// How many surveys outlive their users, so that the next match or a moved spawn needs no new one.
const KEPT_SURVEYS: usize = 3;
/// How far past what is built on it the floor of a map of blocks is surveyed.
const OUTSKIRTS_M: f32 = 6.0;
const LEDGE_M: f32 = 3.0;

#[derive(Debug)]
pub struct Terrain {
    map: Map,
    physique: Physique,
    pub graph: Arc<Graph>,
    /// For each place: one can get there from a spawn or an objective, and back to one.
    pub in_play: Vec<bool>,
    /// Climbs that end this near each other are at one ledge, and fail alike.
    pub(super) alike_m: f32,
}

/// All that a character's ways depend on.
#[derive(Clone, Debug, PartialEq)]
struct Physique {
    movement: Movement,
    crouched_m: f32,
}

impl Physique {
    fn of(ground: &Ground) -> Self {
        Self { movement: ground.character.movement.clone(), crouched_m: ground.crouched_m() }
    }
}

impl Terrain {
    /// Every floor of the map, in places about 0.6 m apart.
    pub fn survey(map: &Map, world: &World, character: &Character) -> Self {
        let ground = Ground { world, character };
        let graph = surveyed(&ground, &bounds(map, world));
        let stand_on =
            |point: Vec3| graph.place_near(point, |_| true, |place| ground.leads(point, place, Passage::Drop));
        let in_play = graph.between(&landmarks(map).filter_map(stand_on).collect::<Vec<_>>());
        Self { map: map.clone(), physique: Physique::of(&ground), graph, in_play, alike_m: LEDGE_M }
    }

    /// The bots of a match have a copy of the rules each. They get one terrain between them, for as long as any holds it.
    pub(super) fn for_bots(map: &Map, ground: &Ground) -> Arc<Self> {
        static IN_USE: Mutex<Vec<Weak<Terrain>>> = Mutex::new(Vec::new());
        let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        in_use.retain(|terrain| terrain.strong_count() > 0);
        in_use.iter().filter_map(Weak::upgrade).find(|terrain| terrain.suits(map, ground)).unwrap_or_else(|| {
            let terrain = Arc::new(if ground.world.level().is_some() {
                Self::survey(map, ground.world, ground.character)
            } else {
                let graph = Arc::new(lattice::graph(ground, map));
                let in_play = vec![true; graph.places.len()];
                Self { map: map.clone(), physique: Physique::of(ground), graph, in_play, alike_m: 0.0 }
            });
            in_use.push(Arc::downgrade(&terrain));
            terrain
        })
    }

    pub(super) fn suits(&self, map: &Map, ground: &Ground) -> bool {
        self.map == *map && self.physique == Physique::of(ground)
    }

    /// The nearest place in play from which `is_joined` holds, or else the nearest of all those close by.
    pub fn place_near(&self, point: Vec3, is_joined: impl Fn(Vec3) -> bool) -> Option<u32> {
        self.graph.place_near(point, |place| self.in_play[*place as usize], is_joined)
    }
}

fn surveyed(ground: &Ground, bounds: &Slab) -> Arc<Graph> {
    type Surveyed = ((World, Slab, Physique), Arc<Graph>);
    static KEPT: Mutex<VecDeque<Surveyed>> = Mutex::new(VecDeque::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let key = (ground.world.clone(), *bounds, Physique::of(ground));
    if let Some((_, graph)) = kept.iter().find(|(known, _)| *known == key) {
        return graph.clone();
    }
    let graph = Arc::new(floors::graph(ground, bounds));
    kept.truncate(KEPT_SURVEYS - 1);
    kept.push_front((key, graph.clone()));
    graph
}

fn bounds(map: &Map, world: &World) -> Slab {
    let built = world.blocks().iter().zip(&map.blocks).filter(|(_, block)| block.surface != Surface::Floor);
    let solids = built.map(|(slab, _)| slab).chain(world.ramps().iter().map(|ramp| &ramp.bounds));
    let level = world.level().map(|level| level.bounds());
    let points = solids.flat_map(|solid| [solid.min, solid.max]).chain(level.into_iter().flatten());
    // A level's survey does not depend on its spawns, which are moved often.
    let points = points.chain(landmarks(map).filter(|_| level.is_none())).map(|point| Slab { min: point, max: point });
    let all = points.reduce(|a, b| Slab { min: a.min.min(b.min), max: a.max.max(b.max) });
    let Slab { min, max } = all.unwrap_or(Slab { min: Vec3::ZERO, max: Vec3::ZERO });
    let margin_m = if map.blocks.is_empty() { 0.0 } else { OUTSKIRTS_M };
    Slab { min: min - margin_m, max: max + margin_m }
}
