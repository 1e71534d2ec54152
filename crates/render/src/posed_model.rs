//! A model as a picture shows it: where its joints are, and how it is colored.

use std::sync::Arc;

use glam::Affine3A;
use hitlab_sim::assets::rig::RiggedModel;

use crate::color::Color;

#[derive(Clone, Debug)]
pub struct PosedModel {
    pub model: Arc<RiggedModel>,
    /// In world space.
    pub joints: Vec<Affine3A>,
    pub dye: Dye,
    /// Whether it is the weapon in hand, which has a lens of its own and throws no shadow.
    pub is_held: bool,
}

/// What is done to a model's own colors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dye {
    None,
    /// Its outline glows in this color, which tells the sides apart.
    Rim(Color),
    /// The same, and all of it is tinted, so that a team is known at a glance and from afar.
    Team(Color),
    /// Middle gray becomes this color, and other grays lighter and darker shades of it.
    Paint(Color),
    /// Surfaces with no texture get the meter grid.
    Grid,
}

impl PartialEq for PosedModel {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.model, &other.model)
            && (&self.joints, self.dye, self.is_held) == (&other.joints, other.dye, other.is_held)
    }
}
