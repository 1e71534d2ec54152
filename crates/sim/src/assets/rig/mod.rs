//! An imported character's rig: what its file says of the model, and what is baked from that.

mod baked;
mod joint;
mod rigged_model;
mod source;

pub use baked::{BakedClip, BakedRig, ClipSlot, PackedRotation, RigJoint};
pub use joint::{Joint, JointSet};
pub use rigged_model::{Mount, RiggedModel};
pub use source::{JointRoles, ModelLinks, RigSource, StanceClips};
