//! One tick of the world, with each pose that anything has asked of it. Frames, rays and shot records that look at the
//! same tick share one, so no body is posed twice.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use glam::Vec3;
use hitlab_rewind::geometry::Shape;
use smallvec::SmallVec;

use super::body::WorldState;
use super::rules::Rules;
use super::skeleton;

pub struct PosedTick {
    state: WorldState,
    kept: OnceLock<KeptPoses>,
}

struct KeptPoses {
    /// The first that asked. Others, as just after an edit, have their poses worked out each time.
    rules: Arc<Rules>,
    /// In the order of the state's bodies.
    bodies: Box<[BodyPoses]>,
    doors: OnceLock<SmallVec<[Shape; 2]>>,
}

#[derive(Default)]
struct BodyPoses {
    hips: OnceLock<Vec3>,
    all: OnceLock<Vec<Shape>>,
    /// The first hitboxes that were asked for alone, by their index. Bots look at the chest and the head.
    singles: [OnceLock<(u32, Shape)>; 2],
}

impl PosedTick {
    pub fn new(state: WorldState) -> Arc<Self> {
        Arc::new(Self { state, kept: OnceLock::new() })
    }

    #[inline]
    fn kept(&self, rules: &Arc<Rules>) -> Option<&KeptPoses> {
        let kept = self.kept.get_or_init(|| KeptPoses {
            rules: rules.clone(),
            bodies: self.bodies.iter().map(|_| BodyPoses::default()).collect(),
            doors: OnceLock::new(),
        });
        Arc::ptr_eq(&kept.rules, rules).then_some(kept)
    }

    /// [`skeleton::hips`] of the body at this index.
    #[inline]
    pub fn hips(&self, rules: &Arc<Rules>, body: usize) -> Vec3 {
        let hips = || skeleton::hips(rules.character(self.bodies[body].key.player), &self.bodies[body].motion);
        self.kept(rules).map_or_else(hips, |kept| *kept.bodies[body].hips.get_or_init(hips))
    }

    /// Lends `read` the hitboxes of the body at this index.
    pub fn with_hitboxes<T>(&self, rules: &Arc<Rules>, body: usize, read: impl FnOnce(&[Shape]) -> T) -> T {
        let state = &self.bodies[body];
        let pose = || Vec::from_iter(skeleton::pose(rules.character(state.key.player), &state.motion, self.time));
        match self.kept(rules) {
            Some(kept) => read(kept.bodies[body].all.get_or_init(pose)),
            None => read(&pose()),
        }
    }

    /// One of them, for far less than all cost.
    #[inline]
    pub fn hitbox(&self, rules: &Arc<Rules>, body: usize, index: usize) -> Shape {
        let alone = || {
            let (state, character) = (&self.bodies[body], rules.character(self.bodies[body].key.player));
            skeleton::pose_one(character, &character.shapes[index], &state.motion, self.time)
        };
        let Some(BodyPoses { all, singles, .. }) = self.kept(rules).map(|kept| &kept.bodies[body]) else {
            return alone();
        };
        if let Some(all) = all.get() {
            return all[index];
        }
        let mut singles = singles.iter().map(|single| single.get_or_init(|| (index as u32, alone())));
        singles.find(|(kept, _)| *kept as usize == index).map_or_else(alone, |(_, shape)| *shape)
    }

    /// Lends `read` the doors, in the map's order.
    #[inline]
    pub fn with_doors<T>(&self, rules: &Arc<Rules>, read: impl FnOnce(&[Shape]) -> T) -> T {
        let doors = || SmallVec::from_iter(rules.world.doors(self.time).map(|door| door.shape()));
        match self.kept(rules) {
            Some(kept) => read(kept.doors.get_or_init(doors)),
            None => read(&doors()),
        }
    }
}

impl Deref for PosedTick {
    type Target = WorldState;

    #[inline]
    fn deref(&self) -> &WorldState {
        &self.state
    }
}

impl std::fmt::Debug for PosedTick {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.state.fmt(formatter)
    }
}
