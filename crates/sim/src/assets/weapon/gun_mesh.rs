//! A gun's own model as it is drawn: its moving parts, and the sockets that were found on it.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::assets::bundle::{Blob, Need, Payload};
use crate::assets::rig::RiggedModel;

/// In meters from the model's origin, with the barrel along −Z.
#[derive(Clone, Debug, PartialEq)]
pub struct GunMesh {
    /// Each node is mounted on a [`GunPart`].
    pub model: Arc<RiggedModel>,
    /// From its rear to its muzzle.
    pub length_m: f32,
    pub sockets: GunSockets,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GunPart {
    Body,
    Slide,
    Magazine,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GunSockets {
    pub grip: Vec3,
    pub muzzle: Vec3,
    pub sight: Vec3,
    pub magazine: Vec3,
}

impl GunSockets {
    pub fn all(&self) -> [Vec3; 4] {
        [self.grip, self.muzzle, self.sight, self.magazine]
    }
}

impl GunMesh {
    pub fn to_blob(&self) -> Blob {
        let all = (self.length_m, self.sockets, &*self.model);
        Blob::new(postcard::to_stdvec(&all).expect("plain data can be written to memory"))
    }
}

impl Payload for GunMesh {
    const KIND: &'static str = "Gun model";
    const NEED: Need = Need::ToDraw;

    fn decode(bytes: &[u8]) -> Result<Self, String> {
        let ((length_m, sockets), rest): ((f32, GunSockets), _) =
            postcard::take_from_bytes(bytes).map_err(|_| "it is damaged")?;
        if !(0.01..100.0).contains(&length_m) || !sockets.all().iter().all(|socket| socket.is_finite()) {
            return Err("its size or a socket of it is no number".to_owned());
        }
        Ok(Self { model: Arc::new(RiggedModel::decode(rest)?), length_m, sockets })
    }
}
