//! The body of a character that has no model: one smooth skin over its hitboxes, bound to its joints.
//!
//! The hitboxes are melted together as distance fields, and a surface net is laid over the result.

use std::f32::consts::PI;
use std::sync::{Arc, Mutex, PoisonError};

use glam::{Affine3A, IVec3, Mat3, Quat, Vec3};
use hitlab_rewind::geometry::Shape;
use hitlab_sim::assets::character::{Character, Hitbox, Joint, Skeleton};
use hitlab_sim::assets::rig::{Mount, RiggedModel};
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::skeleton::{JointFrame, WRIST_SHARE};
use hitlab_sim::model::{Influence, MeshSurface, Model, ModelMesh, ModelNode, Skin};

/// Hitboxes that are nearer to each other than this flow together.
const MELT_M: f32 = 0.045;
/// A joint moves the skin out to this far from its hitboxes.
const SKINNING_M: f32 = 0.07;
/// The cells along the body's longest side.
const CELLS: f32 = 76.0;
const MOST_KEPT: usize = 8;

type KeptMannequin = (Skeleton, Vec<Hitbox>, Arc<RiggedModel>);

/// The same character gets the same model again, which the GPU then already has.
pub fn of(character: &Character) -> Arc<RiggedModel> {
    static KEPT: Mutex<Vec<KeptMannequin>> = Mutex::new(Vec::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let same =
        kept.iter().position(|(bones, hitboxes, _)| (bones, hitboxes) == (&character.skeleton, &character.shapes));
    let build = match same {
        Some(index) => kept.remove(index),
        None => (character.skeleton.clone(), character.shapes.clone(), Arc::new(model(character))),
    };
    kept.insert(0, build);
    kept.truncate(MOST_KEPT);
    Arc::clone(&kept[0].2)
}

fn model(character: &Character) -> RiggedModel {
    let joints = bind_pose(&character.skeleton);
    let lump = |hitbox: &Hitbox| Lump::new(hitbox, &joints[hitbox.joint as usize]);
    let surface = Flesh(character.shapes.iter().map(lump).collect()).skin();
    let mut nodes = vec![ModelNode { is_joint: true, ..ModelNode::default() }; Joint::COUNT];
    (nodes[0].mesh, nodes[0].skin) = (Some(0), Some(0));
    let inverse_binds = joints.iter().map(|joint| Affine3A::from(*joint).inverse()).collect();
    RiggedModel {
        model: Model {
            nodes,
            meshes: vec![ModelMesh { name: String::new(), surfaces: vec![surface] }],
            skins: vec![Skin { joints: (0..Joint::COUNT).collect(), inverse_binds }],
            ..Model::default()
        },
        mounts: (0..Joint::COUNT).map(|joint| Mount { joint, offset: Affine3A::IDENTITY }).collect(),
    }
}

/// The limbs stand well apart, so that they melt into the trunk only where they join it.
fn bind_pose(bones: &Skeleton) -> [JointFrame; Joint::COUNT] {
    let upright = |height_m: f32| JointFrame { origin: Vec3::Y * height_m, axes: Mat3::IDENTITY };
    let below = |joint: JointFrame, length_m: f32| JointFrame { origin: joint.point(Vec3::NEG_Y * length_m), ..joint };
    let (neck_m, collar_m) = (bones.waist_m + bones.chest_m, bones.waist_m + bones.chest_m * 0.82);
    let mut joints = [upright(0.0); Joint::COUNT];
    for (joint, height_m) in [
        (Joint::Spine, bones.waist_m / 2.0),
        (Joint::Chest, bones.waist_m),
        (Joint::UpperChest, bones.waist_m + bones.chest_m / 2.0),
        (Joint::Neck, neck_m),
        (Joint::Head, neck_m + bones.neck_m),
    ] {
        joints[joint as usize] = upright(height_m);
    }
    for ((arm, leg), side) in Joint::ARMS.into_iter().zip(Joint::LEGS).zip([-1.0, 1.0]) {
        // An elbow bends the other way from a knee, so an arm's frame faces backward.
        let raised = Mat3::from_rotation_x(0.5) * Mat3::from_rotation_z(0.85 * side) * Mat3::from_rotation_y(PI);
        let upper = JointFrame { origin: Vec3::new(side * bones.shoulders_m / 2.0, collar_m, 0.0), axes: raised };
        let forearm = below(upper, bones.upper_arm_m);
        let thigh = JointFrame { origin: Vec3::X * side * bones.hips_m / 2.0, axes: Mat3::from_rotation_z(0.3 * side) };
        let shin = below(thigh, bones.thigh_m);
        let foot = below(shin, bones.shin_m);
        let toes = JointFrame { origin: foot.point(Vec3::new(0.0, -0.6, -1.5) * bones.ankle_m), ..foot };
        let hand = below(forearm, bones.forearm_m * WRIST_SHARE);
        let frames = [upright(collar_m), upper, forearm, hand, thigh, shin, foot, toes];
        arm.into_iter().chain(leg).zip(frames).for_each(|(joint, frame)| joints[joint as usize] = frame);
    }
    joints
}

/// A hitbox with no sharp edge: a box-shaped core, grown by a radius.
struct Lump {
    joint: Joint,
    gray: f32,
    center: Vec3,
    to_local: Quat,
    core: Vec3,
    radius: f32,
    /// The share of its radius that it loses toward its far end.
    taper: f32,
}

impl Lump {
    fn new(hitbox: &Hitbox, joint: &JointFrame) -> Self {
        let shape = joint.turned_for(hitbox).place(hitbox.shape);
        let (rotation, core, radius) = match shape {
            Shape::Sphere { radius, .. } => (Quat::IDENTITY, Vec3::ZERO, radius),
            Shape::Capsule { a, b, radius } => {
                let axis = Vec3::from(b) - Vec3::from(a);
                (Quat::from_rotation_arc(Vec3::Z, axis.normalize_or(Vec3::Z)), Vec3::Z * axis.length() / 2.0, radius)
            }
            Shape::Box { half, rotation, .. } => {
                let radius = Vec3::from(half).min_element() * 0.75;
                (Quat::from_array(rotation), Vec3::from(half) - radius, radius)
            }
        };
        // Zones differ in lightness, so that one can see what a shot would count as.
        let (gray, taper) = match hitbox.zone {
            Zone::Head => (0.72, 0.0),
            Zone::Chest => (0.5, 0.0),
            Zone::Stomach => (0.32, 0.0),
            Zone::Arms => (0.58, 0.2),
            Zone::Legs => (0.41, 0.2),
        };
        Self {
            joint: hitbox.joint,
            gray,
            center: shape.center().into(),
            to_local: rotation.inverse(),
            core,
            radius,
            taper,
        }
    }

    /// Negative inside.
    fn distance(&self, point: Vec3) -> f32 {
        let local = self.to_local * (point - self.center);
        let along = (0.5 + local.z / (2.0 * self.core.z).max(1e-3)).clamp(0.0, 1.0);
        (local.abs() - self.core).max(Vec3::ZERO).length() - self.radius * (1.0 - self.taper * along * along)
    }
}

struct Flesh(Vec<Lump>);

impl Flesh {
    fn distance(&self, point: Vec3) -> f32 {
        self.0.iter().map(|lump| lump.distance(point)).fold(f32::MAX, |so_far, next| {
            let overlap = (MELT_M - (so_far - next).abs()).max(0.0) / MELT_M;
            so_far.min(next) - overlap * overlap * MELT_M / 4.0
        })
    }

    fn normal(&self, point: Vec3) -> Vec3 {
        let slope = |axis: Vec3| self.distance(point + axis * 0.004) - self.distance(point - axis * 0.004);
        Vec3::from(Vec3::AXES.map(slope)).normalize_or(Vec3::Y)
    }

    /// A vertex in each cell that the surface passes through, and a quad across each edge of the grid that it cuts.
    fn skin(&self) -> MeshSurface {
        let (low, high) = self.0.iter().fold((Vec3::ZERO, Vec3::ZERO), |(low, high), lump| {
            let reach = lump.core.length() + lump.radius + MELT_M;
            (low.min(lump.center - reach), high.max(lump.center + reach))
        });
        let cell_m = (high - low).max_element().max(0.1) / CELLS;
        let size = ((high - low) / cell_m).ceil().as_ivec3() + 3;
        let place = |at: IVec3| low + (at - 1).as_vec3() * cell_m;
        let index = |at: IVec3| ((at.x * size.y + at.y) * size.z + at.z) as usize;
        let grid = |size: IVec3| {
            (0..size.x).flat_map(move |x| (0..size.y).flat_map(move |y| (0..size.z).map(move |z| IVec3::new(x, y, z))))
        };
        // No surface can be nearer than the last distance that was found, so most points need no look.
        let mut known = (0, false);
        let is_inside = |at: IVec3| {
            if at.z == 0 || known.0 == 0 {
                let distance = self.distance(place(at));
                known = ((0.8 * distance.abs() / cell_m) as u32 + 1, distance < 0.0);
            }
            known.0 -= 1;
            known.1
        };
        let inside: Vec<bool> = grid(size).map(is_inside).collect();
        let (mut surface, mut vertices) = (MeshSurface::default(), vec![None; inside.len()]);
        for at in grid(size - 2).map(|at| at + 1) {
            for axis in (0..3).filter(|axis| inside[index(at)] != inside[index(at + IVec3::AXES[*axis])]) {
                let (u, v) = (IVec3::AXES[(axis + 1) % 3], IVec3::AXES[(axis + 2) % 3]);
                let [a, b, c, d] = [at - u - v, at - v, at, at - u].map(|cell| {
                    *vertices[index(cell)]
                        .get_or_insert_with(|| self.add_vertex(&mut surface, place(cell) + cell_m / 2.0))
                });
                surface.triangles.extend(if inside[index(at)] {
                    [[a, b, c], [a, c, d]]
                } else {
                    [[a, c, b], [a, d, c]]
                });
            }
        }
        surface
    }

    fn add_vertex(&self, surface: &mut MeshSurface, near: Vec3) -> u32 {
        let onto_skin = |point: Vec3| point - self.normal(point) * self.distance(point);
        let point = onto_skin(onto_skin(near));
        let nearest = self.0.iter().map(|lump| lump.distance(point)).fold(f32::MAX, f32::min);
        let (mut weights, mut gray, mut gray_weight) = ([0.0_f32; Joint::COUNT], 0.0, 0.0);
        for lump in &self.0 {
            let weight = (1.0 - (lump.distance(point) - nearest) / SKINNING_M).max(0.0).powi(2);
            weights[lump.joint as usize] = weights[lump.joint as usize].max(weight);
            (gray, gray_weight) = (gray + lump.gray * weight.powi(3), gray_weight + weight.powi(3));
        }
        let linear = (gray / gray_weight).powi(2);
        surface.positions.push(point.into());
        surface.normals.push(self.normal(point).into());
        surface.colors.push([linear, linear, linear, 1.0]);
        surface.influences.push(Influence::heaviest((0..).zip(weights)).expect("the nearest lump has a weight of 1"));
        surface.positions.len() as u32 - 1
    }
}
