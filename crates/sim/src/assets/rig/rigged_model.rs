//! A model whose nodes ride on a character's joints, for drawing it and for measuring hitboxes against it.

use glam::Affine3A;
use serde::{Deserialize, Serialize};

use crate::assets::bundle::{Blob, Need, Payload};
use crate::model::Model;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RiggedModel {
    /// Without its clips and its hidden meshes.
    pub model: Model,
    /// One for each of the model's nodes.
    pub mounts: Vec<Mount>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mount {
    /// An index into the character's joints, of which the first are `Joint as usize`.
    pub joint: usize,
    /// From the node's space to that joint's, with the scale to meters.
    pub offset: Affine3A,
}

impl RiggedModel {
    pub fn to_blob(&self) -> Blob {
        Blob::new(postcard::to_stdvec(self).expect("plain data can be written to memory"))
    }

    pub fn joints_needed(&self) -> usize {
        self.mounts.iter().map(|mount| mount.joint.saturating_add(1)).max().unwrap_or(0)
    }

    /// A frame for each node, as [`Model::posed`] and a skin's matrices take them, from all of the character's joints.
    pub fn node_frames(&self, joints: &[impl Copy + Into<Affine3A>]) -> Vec<Affine3A> {
        self.mounts.iter().map(|mount| joints[mount.joint].into() * mount.offset).collect()
    }
}

impl Payload for RiggedModel {
    const KIND: &'static str = "Rigged model";
    const NEED: Need = Need::ToDraw;

    fn decode(bytes: &[u8]) -> Result<Self, String> {
        let rigged: Self = postcard::from_bytes(bytes).map_err(|_| "it is damaged")?;
        rigged.model.check().map_err(|fault| fault.to_string())?;
        let mounted = rigged.mounts.len() == rigged.model.nodes.len()
            && rigged.mounts.iter().all(|mount| mount.offset.is_finite());
        if mounted { Ok(rigged) } else { Err("a node of it is on no joint".to_owned()) }
    }
}
