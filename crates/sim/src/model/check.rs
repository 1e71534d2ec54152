//! A model's limits, and what must hold before anything walks it.

use super::{Channel, MeshSurface, Model};

/// A mesh counts once for each node that shows it.
pub const MAX_TRIANGLES: usize = 10_000_000;
pub const MAX_NODES: usize = 500_000;
pub const MAX_JOINTS: usize = 4096;
/// Of all clips together.
pub const MAX_KEYS: usize = 30_000_000;
/// Positions and keys stay below this, so that sums and products of a few stay finite.
const MAX_NUMBER: f32 = 1e12;
/// Vertices, surfaces and skin joints are paid for again by each node that shows them.
const MAX_POSING_WORK: usize = 4 * MAX_TRIANGLES;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ModelFault {
    #[error("it has more than the limit of {limit} {what}")]
    TooMany { what: &'static str, limit: usize },
    #[error("it is damaged: {place} {cause}")]
    Damaged { place: String, cause: String },
}

impl ModelFault {
    pub fn damaged(place: impl ToString, cause: impl ToString) -> Self {
        Self::Damaged { place: place.to_string(), cause: cause.to_string() }
    }

    pub fn limit(what: &'static str, count: usize, limit: usize) -> Result<(), Self> {
        if count > limit { Err(Self::TooMany { what, limit }) } else { Ok(()) }
    }
}

const NOT_A_NUMBER: &str = "holds a number that is infinite, NaN or absurdly large";

fn sane<'a>(numbers: impl IntoIterator<Item = &'a f32>) -> bool {
    numbers.into_iter().all(|number| number.abs() < MAX_NUMBER)
}

fn require(holds: bool, cause: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(cause) }
}

impl Model {
    /// Whether the model is within its limits, and can be posed and drawn without a further check.
    pub fn check(&self) -> Result<(), ModelFault> {
        ModelFault::limit("nodes", self.nodes.len(), MAX_NODES)?;
        ModelFault::limit("joints", self.joints().count(), MAX_JOINTS)?;
        ModelFault::limit("triangles", self.triangle_count(), MAX_TRIANGLES)?;
        let at = |kind: &'static str, index: usize, name: &str| {
            let place = if name.is_empty() { format!("{kind} {index}") } else { format!("{kind} {name:?}") };
            move |cause| ModelFault::damaged(place, cause)
        };
        let mut needs = Vec::new();
        for (index, mesh) in self.meshes.iter().enumerate() {
            let checked = mesh.surfaces.iter().try_for_each(|surface| self.check_surface(surface));
            checked.map_err(at("mesh", index, &mesh.name))?;
            let joints = mesh.surfaces.iter().flat_map(|surface| &surface.influences).flat_map(|vertex| vertex.joints);
            let work: usize = mesh.surfaces.iter().map(|surface| surface.positions.len() + 1).sum();
            needs.push((joints.max().map_or(0, |last| usize::from(last) + 1), work));
        }
        for (index, skin) in self.skins.iter().enumerate() {
            let whole = skin.joints.len() == skin.inverse_binds.len()
                && skin.joints.iter().all(|node| *node < self.nodes.len())
                && skin.inverse_binds.iter().all(|bind| sane(&bind.to_cols_array()));
            require(whole, "lacks a joint or its bind pose").map_err(at("skin", index, ""))?;
        }
        let mut work = 0;
        for (index, node) in self.nodes.iter().enumerate() {
            work += self.check_node(index, &needs).map_err(|cause| at("node", index, &node.name)(cause))?;
        }
        ModelFault::limit("vertices", work, MAX_POSING_WORK)?;
        if let Some(index) = self.rest_frames().iter().position(|frame| !sane(&frame.to_cols_array())) {
            return Err(at("node", index, &self.nodes[index].name)(NOT_A_NUMBER));
        }
        for (index, material) in self.materials.iter().enumerate() {
            let whole = material.image.is_none_or(|image| image < self.images.len()) && sane(&material.color);
            require(whole, "lacks its image or its color").map_err(at("material", index, &material.name))?;
        }
        for (index, clip) in self.clips.iter().enumerate() {
            require((0.0..MAX_NUMBER).contains(&clip.duration_s), "has no length")
                .and_then(|()| clip.channels.iter().try_for_each(|channel| self.check_channel(channel)))
                .map_err(at("clip", index, &clip.name))?;
        }
        let usable = sane(&self.to_meters.to_cols_array()) && self.to_meters.determinant().is_normal();
        require(usable, "is unusable").map_err(|cause| ModelFault::damaged("its unit of length", cause))
    }

    /// `needs` has, for each mesh, how many joints it names and the work of posing it. Returns this node's work.
    fn check_node(&self, index: usize, needs: &[(usize, usize)]) -> Result<usize, &'static str> {
        let node = &self.nodes[index];
        require(node.parent.is_none_or(|parent| parent < index), "comes before its parent")?;
        let skin = node.skin.map(|skin| self.skins.get(skin).ok_or("names a skin that is not there")).transpose()?;
        let Some(mesh) = node.mesh else { return Ok(0) };
        let (joints, work) = *needs.get(mesh).ok_or("names a mesh that is not there")?;
        require(skin.is_none_or(|skin| joints <= skin.joints.len()), "has a vertex on a joint that its skin lacks")?;
        Ok(work + skin.map_or(0, |skin| skin.joints.len()))
    }

    fn check_surface(&self, surface: &MeshSurface) -> Result<(), &'static str> {
        let count = surface.positions.len();
        let lengths = [surface.normals.len(), surface.uvs.len(), surface.colors.len(), surface.influences.len()];
        require(lengths.iter().all(|length| [0, count].contains(length)), "has lists of unequal lengths")?;
        let corners_exist = surface.triangles.as_flattened().iter().all(|corner| (*corner as usize) < count);
        require(corners_exist, "has a triangle on a vertex that is not there")?;
        require(surface.material.is_none_or(|at| at < self.materials.len()), "names a material that is not there")?;
        require(sane(surface.positions.as_flattened()), NOT_A_NUMBER)?;
        require(sane(surface.influences.iter().flat_map(|vertex| &vertex.weights)), NOT_A_NUMBER)
    }

    fn check_channel(&self, channel: &Channel) -> Result<(), &'static str> {
        require(channel.node < self.nodes.len(), "moves a node that is not there")?;
        let values = channel.times.len() * channel.interpolation.values_per_key();
        require(values > 0 && channel.values.len() == values, "lacks a value for each of its times")?;
        require(sane(&channel.times) && channel.values.iter().all(|value| sane(&value.to_array())), NOT_A_NUMBER)?;
        require(channel.times.is_sorted(), "has keys out of order")
    }
}
