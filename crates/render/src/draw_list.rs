//! Solids and strokes, and a frame's worth of them and of models.

use bytemuck::{Pod, Zeroable};
use glam::{Mat3A, Quat, Vec3, Vec3A};
use hitlab_rewind::geometry::Shape;

use super::{Color, Lens};
use crate::posed_model::PosedModel;

/// Toward the sun: high, behind the firing line and to its left.
pub(super) const SUN: Vec3 = Vec3::new(-0.64, 0.68, 0.358);
/// Depths, nearer being greater. The world lies behind the overlays, and they lie behind the weapon in hand.
pub(super) const WORLD_DEPTHS: [f32; 2] = [0.0, 0.5];
pub(super) const GHOST_DEPTHS: [f32; 2] = [0.55, 0.7];
pub(super) const HELD_DEPTHS: [f32; 2] = [0.75, 1.0];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mesh {
    /// A box with its edges cut once.
    Block,
    /// A box with round edges, which is a sphere or a capsule when its core has no volume.
    Round,
    /// The same with more triangles.
    Smooth,
    /// Along Z.
    Cylinder,
    /// A cylinder that one can look through.
    Tube,
    /// One face, toward +Z.
    Quad,
    /// The sides and back of a ramp that rises toward −Z. Its slope is a quad, whose normal can follow its size.
    Wedge,
}

impl Mesh {
    pub const ALL: [Self; 7] =
        [Self::Block, Self::Round, Self::Smooth, Self::Cylinder, Self::Tube, Self::Quad, Self::Wedge];
}

/// A box-shaped core, grown by a radius.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct DrawnSolid {
    pub rotation: [f32; 4],
    pub center: [f32; 3],
    pub radius: f32,
    pub core: [f32; 3],
    /// Lit solids: 0 is matte, 1 glossy, and −1 gives its own light. Ghosts: pixels to grow by.
    pub finish: f32,
    pub color: Color,
    /// Lit solids: 1 for a part of the weapon in hand. Ghosts: the depth to draw at.
    pub layer: f32,
}

impl DrawnSolid {
    pub fn cuboid(center: Vec3, half: Vec3, bevel: f32, color: Color) -> Self {
        let radius = bevel.min(half.min_element());
        let (rotation, core) = (Quat::IDENTITY.into(), (half - radius).into());
        Self { rotation, center: center.into(), radius, core, finish: 0.0, color, layer: 0.0 }
    }

    /// The box with these corners, for what it covers.
    pub fn spanning([low, high]: [Vec3; 2]) -> Self {
        Self::cuboid(low.midpoint(high), (high - low) / 2.0, 0.0, Color::hex(0))
    }

    /// A capsule, a cylinder or a tube, by the mesh that draws it.
    pub fn rod(from: Vec3, to: Vec3, radius: f32, color: Color) -> Self {
        let rotation = Quat::from_rotation_arc(Vec3::Z, (to - from).normalize_or(Vec3::Z));
        let core = [0.0, 0.0, from.distance(to) / 2.0];
        Self { radius, core, ..Self::cuboid(from.midpoint(to), Vec3::ZERO, 0.0, color).turned(rotation) }
    }

    /// Exactly the shape, with as many triangles as it needs when seen through `lens`.
    pub fn of_shape(shape: &Shape, color: Color, lens: &Lens) -> (Mesh, Self) {
        let solid = match *shape {
            Shape::Sphere { center, radius } => Self::rod(center.into(), center.into(), radius, color),
            Shape::Capsule { a, b, radius } => Self::rod(a.into(), b.into(), radius, color),
            Shape::Box { center, half, rotation } => {
                return (Mesh::Block, Self { rotation, ..Self::cuboid(center.into(), half.into(), 0.0, color) });
            }
        };
        let screen_share = solid.radius / (lens.eye.distance(solid.center.into()) * lens.slope.y);
        (if screen_share > 0.03 { Mesh::Smooth } else { Mesh::Round }, solid)
    }

    pub fn turned(self, rotation: Quat) -> Self {
        Self { rotation: rotation.into(), ..self }
    }

    pub fn with_finish(self, finish: f32) -> Self {
        Self { finish, ..self }
    }

    /// Moved from a frame of its own into the frame that holds that one.
    pub fn placed(self, origin: Vec3, rotation: Quat) -> Self {
        let center = (origin + rotation * Vec3::from(self.center)).into();
        Self { center, ..self.turned(rotation * Quat::from_array(self.rotation)) }
    }

    pub fn corners(&self) -> [Vec3; 8] {
        let (half, rotation) = (Vec3::from(self.core) + self.radius, Quat::from_array(self.rotation));
        std::array::from_fn(|corner| {
            let signs = Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
            Vec3::from(self.center) + rotation * (half * signs)
        })
    }

    /// The least and the greatest of its corners' coordinates, once turned by `axes`.
    pub fn bounds(&self, axes: Mat3A) -> [Vec3A; 2] {
        let turn = axes * Mat3A::from_quat(Quat::from_array(self.rotation));
        let (center, reach) = (axes * Vec3A::from(self.center), turn.abs() * (Vec3A::from(self.core) + self.radius));
        [center - reach, center + reach]
    }
}

/// A line with round ends that faces the camera. With no length it is a disc.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Stroke {
    pub from: [f32; 3],
    pub radius_m: f32,
    pub to: [f32; 3],
    /// The least radius on screen.
    pub radius_px: f32,
    pub colors: [Color; 2],
    /// 0 has a crisp edge, and 1 is a soft light.
    pub glow: f32,
    /// 1 shows through everything but the weapon in hand.
    pub on_top: f32,
}

impl Stroke {
    pub fn line(from: Vec3, to: Vec3, width_px: f32, color: Color) -> Self {
        let (from, to) = (from.into(), to.into());
        Self { from, radius_m: 0.0, to, radius_px: width_px / 2.0, colors: [color; 2], glow: 0.0, on_top: 0.0 }
    }

    pub fn light(from: Vec3, to: Vec3, radius_m: f32, color: Color) -> Self {
        Self { radius_m, glow: 1.0, ..Self::line(from, to, 3.5, color) }
    }
}

/// Solids by the mesh that draws them.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Solids(pub [Vec<DrawnSolid>; Mesh::ALL.len()]);

impl Solids {
    pub fn add(&mut self, mesh: Mesh, solid: DrawnSolid) {
        self.0[mesh as usize].push(solid);
    }
}

/// All of a picture but its map. Two equal lists give the same pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct DrawList {
    pub(super) lens: Lens,
    pub(super) held_lens: Lens,
    pub(super) cut_m: Option<f32>,
    /// Figures, and weapons that have a model.
    pub(super) models: Vec<PosedModel>,
    /// Other weapons, and doors.
    pub(super) casters: Solids,
    /// The weapon in hand and bullet holes, which throw no shadow.
    pub(super) details: Solids,
    /// In the order in which they are drawn.
    pub(super) ghosts: Vec<(Mesh, DrawnSolid)>,
    pub(super) strokes: Vec<Stroke>,
    /// Drawn over the ghosts.
    pub(super) dots: Vec<Stroke>,
}

impl DrawList {
    /// Boxes around all that moves and throws a shadow.
    pub(super) fn caster_boxes(&self) -> impl Iterator<Item = DrawnSolid> {
        /// How far a mesh may reach past its joints.
        const FLESH_M: f32 = 0.8;
        let around = |posed: &PosedModel| {
            let joints = posed.joints.iter().map(|joint| Vec3::from(joint.translation));
            let (low, high) = joints.fold((Vec3::MAX, Vec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
            DrawnSolid::spanning([low - FLESH_M, high + FLESH_M])
        };
        let models = self.models.iter().filter(|posed| !posed.is_held).map(around);
        self.casters.0.iter().flatten().copied().chain(models)
    }
}
