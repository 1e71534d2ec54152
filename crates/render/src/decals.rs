//! Bullet holes. They outlast the effects that made them, so a screen keeps a pool of its own.

use std::collections::VecDeque;

use glam::Vec3;
use hitlab_sim::game::effect::EffectKind;
use hitlab_sim::game::view::View;
use hitlab_sim::time::Instant;

use super::Color;
use super::draw_list::{DrawList, DrawnSolid, Mesh};

const HOLE: Color = Color::hex(0x17181b);
const CHIPPED: Color = Color::hex(0x55585e);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decal {
    pub point: Vec3,
    normal: Vec3,
    at: Instant,
}

/// Oldest first.
#[derive(Clone, Debug, Default)]
pub struct Decals {
    pool: VecDeque<Decal>,
    /// The time of the view that was last followed.
    until: Option<Instant>,
}

impl Decals {
    /// Takes in the view's new impacts, and keeps the newest `most`. A view that went back in time loses its future.
    pub fn follow(&mut self, view: &View, most: usize) {
        self.pool.retain(|decal| decal.at <= view.time && decal.is_on_a_wall(view));
        let is_new = |at: Instant| at <= view.time && self.until.is_none_or(|until| until < at);
        let impacts = view.effects.iter().filter(|effect| is_new(effect.at)).filter_map(|effect| match effect.kind {
            EffectKind::Impact { point, normal, flesh: false } => {
                Some(Decal { point, normal: normal.normalize_or(Vec3::Y), at: effect.at })
            }
            _ => None,
        });
        self.pool.extend(impacts.filter(|decal| decal.is_on_a_wall(view)));
        self.pool.drain(..self.pool.len().saturating_sub(most));
        self.until = Some(view.time);
    }

    pub fn iter(&self) -> impl Iterator<Item = Decal> {
        self.pool.iter().copied()
    }
}

impl Decal {
    /// A hole would hang in the air once its door had moved, or its map had changed.
    fn is_on_a_wall(&self, view: &View) -> bool {
        view.rules.world.crossings(self.point + self.normal * 0.01, -self.normal, 0.02).next().is_some()
    }

    pub(super) fn draw(&self, list: &mut DrawList) {
        for (radius_m, proud_m, color) in [(0.036, 0.002, CHIPPED), (0.022, 0.004, HOLE)] {
            list.details
                .add(Mesh::Cylinder, DrawnSolid::rod(self.point, self.point + self.normal * proud_m, radius_m, color));
        }
    }
}
