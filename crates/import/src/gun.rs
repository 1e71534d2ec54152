//! A gun's model made ready to draw: turned forward, sized, and with its sockets and moving parts found.

use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use hitlab_sim::assets::rig::{Mount, RiggedModel};
use hitlab_sim::assets::weapon::{BarrelAxis, GunMesh, GunPart, GunSockets};
use hitlab_sim::model::{Model, bounds_of};

use crate::character::words::{any_among, bare, words};

/// A model larger than this, or shorter than `SHORTEST_M`, is not in meters. Its height and then its length.
const LARGEST_M: [f32; 2] = [0.6, 1.55];
const SHORTEST_M: f32 = 0.1;
/// What such a model is scaled to fit.
const USUAL_M: [f32; 2] = [0.2, 0.8];
/// A node with one of these is only near the thing that the rest of its name says.
const NEAR: &str = "front fore left l support charging release stop catch well";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it has no mesh with any length")]
pub struct NoGun;

pub fn bake_gun(mut model: Model, barrel: Option<BarrelAxis>) -> Result<GunMesh, NoGun> {
    model.clips.clear();
    let placed = |frames: &[Affine3A], by: Affine3A| frames.iter().map(|frame| by * *frame).collect::<Vec<_>>();
    let in_meters = placed(&model.rest_frames(), Affine3A::from_mat3(model.to_meters));
    let barrel = match barrel {
        Some(barrel) => barrel,
        None => GunShape::new(&model, &in_meters)?.barrel(),
    };
    let turn = Quat::from_rotation_y([0.0, PI, -FRAC_PI_2, FRAC_PI_2][barrel as usize]);
    let forward = placed(&in_meters, Affine3A::from_quat(turn));
    let size = GunShape::new(&model, &forward)?.size();
    if !(1e-6..1e9).contains(&size.z) {
        return Err(NoGun);
    }
    let is_in_meters = size.y <= LARGEST_M[0] && (SHORTEST_M..=LARGEST_M[1]).contains(&size.z);
    let scale =
        if is_in_meters { 1.0 } else { (USUAL_M[0] / size.y).min(USUAL_M[1] / size.z).max(SHORTEST_M / size.z) };
    let frames = placed(&forward, Affine3A::from_scale(Vec3::splat(scale)));
    let sockets = GunShape::new(&model, &frames)?.sockets();
    let mounts = parts(&model).into_iter().zip(frames).map(|(part, offset)| Mount { joint: part as usize, offset });
    Ok(GunMesh { length_m: size.z * scale, sockets, model: Arc::new(RiggedModel { mounts: mounts.collect(), model }) })
}

fn is_called(name: &str, list: &str) -> bool {
    let words = words(bare(name));
    any_among(&words, list) && !any_among(&words, NEAR)
}

/// For each node. One moves with the part that it hangs from, and the root never moves, whatever the gun is called.
fn parts(model: &Model) -> Vec<GunPart> {
    let (mut parts, is_one_piece) = (Vec::new(), model.nodes.len() == 1);
    let has_children = |index| model.nodes.iter().any(|node| node.parent == Some(index));
    for (index, node) in model.nodes.iter().enumerate() {
        let named = [(GunPart::Slide, "slide bolt pump"), (GunPart::Magazine, "magazine mag clip")];
        let own = named.into_iter().find(|(_, list)| is_called(&node.name, list)).map(|(part, _)| part);
        let own =
            own.filter(|_| node.parent.is_some() || !(is_one_piece || node.skin.is_some() || has_children(index)));
        parts.push(own.or(node.parent.map(|parent| parts[parent])).unwrap_or(GunPart::Body));
    }
    parts
}

struct GunShape<'a> {
    model: &'a Model,
    frames: &'a [Affine3A],
    points: Vec<Vec3>,
    low: Vec3,
    high: Vec3,
}

impl<'a> GunShape<'a> {
    fn new(model: &'a Model, frames: &'a [Affine3A]) -> Result<Self, NoGun> {
        let points: Vec<Vec3> = model.posed(frames).flat_map(|surface| surface.positions).collect();
        let [low, high] = corners(points.iter().copied()).ok_or(NoGun)?;
        Ok(Self { model, frames, points, low, high })
    }

    fn size(&self) -> Vec3 {
        self.high - self.low
    }

    /// The corners of the node with such a name: an empty one if there is one, or else a mesh.
    fn node(&self, list: &str) -> Option<[Vec3; 2]> {
        let named = self.model.nodes.iter().enumerate().filter(|(_, node)| is_called(&node.name, list));
        let (index, _) = named.min_by_key(|(_, node)| node.mesh.is_some())?;
        Some(bounds_of(self.model.posed_node(index, self.frames)).unwrap_or([self.frames[index].translation.into(); 2]))
    }

    /// Of the box around the points that pass, or around them all if none does.
    fn middle(&self, passes: impl Fn(&Vec3) -> bool) -> Vec3 {
        let [low, high] = corners(self.points.iter().copied().filter(passes)).unwrap_or([self.low, self.high]);
        low.midpoint(high)
    }

    /// It lies along the longer side, toward the muzzle's node, or else away from what hangs below: grip and stock.
    fn barrel(&self) -> BarrelAxis {
        let (center, size) = (self.low.midpoint(self.high), self.size());
        let away = || center - self.middle(|point| point.y <= self.low.y + 0.15 * size.y);
        let ahead = self.node("muzzle").map_or_else(away, |[low, high]| low.midpoint(high) - center);
        match (size.x > size.z, ahead.x > 0.0, ahead.z > 0.0) {
            (true, true, _) => BarrelAxis::PlusX,
            (true, false, _) => BarrelAxis::MinusX,
            (false, _, true) => BarrelAxis::PlusZ,
            (false, _, false) => BarrelAxis::MinusZ,
        }
    }

    /// Once the barrel runs along −Z.
    fn sockets(&self) -> GunSockets {
        let (size, center) = (self.size(), self.low.midpoint(self.high));
        let node = |list: &str| self.node(list).map(|[low, high]| (low.midpoint(high), low, high));
        let tip = || self.middle(|point| point.z <= self.low.z + 0.03 * size.z).with_z(self.low.z);
        let muzzle = node("muzzle").map_or_else(tip, |(middle, low, _)| middle.with_z(low.z));
        let handle = || {
            let below = self.middle(|point| point.y <= self.low.y + 0.3 * size.y && point.z >= center.z);
            Vec3::new(muzzle.x, self.low.y + 0.3 * size.y, below.z)
        };
        let grip = node("grip handle").map_or_else(handle, |(middle, ..)| middle);
        let top = Vec3::new(muzzle.x, self.high.y + 0.005, grip.z - 0.05);
        let sight = node("sight sights ironsight ads aim").map_or(top, |(middle, _, high)| middle.with_y(high.y));
        let magazine = node("magazine mag clip").map_or(grip.with_z(grip.z - 0.15 * size.z), |(middle, ..)| middle);
        GunSockets { grip, muzzle, sight, magazine }
    }
}

fn corners(points: impl Iterator<Item = Vec3>) -> Option<[Vec3; 2]> {
    points.map(|point| [point; 2]).reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
}
