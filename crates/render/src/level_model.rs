//! What is drawn for an imported level.

use std::sync::{Arc, Weak};

use glam::{Affine3A, Vec3};
use hitlab_sim::assets::level::LevelMesh;
use hitlab_sim::assets::map::Map;
use hitlab_sim::assets::rig::{Mount, RiggedModel};
use hitlab_sim::model::{MeshSurface, Model, ModelMesh, ModelNode};

use crate::posed_model::{Dye, PosedModel};

/// The collision triangles, as a model, of each level in use whose own model this machine lacks.
#[derive(Default)]
pub struct LevelModels(Vec<(Weak<LevelMesh>, Arc<RiggedModel>)>);

impl LevelModels {
    pub fn of(&mut self, map: &Map) -> Option<PosedModel> {
        self.0.retain(|(level, _)| level.strong_count() > 0);
        let model = match map.model.as_ref()?.file.drawn.shared() {
            Some(drawn) => Arc::clone(drawn),
            None => self.collision(map.level()?),
        };
        Some(PosedModel { model, joints: vec![Affine3A::IDENTITY], dye: Dye::Grid, is_held: false })
    }

    fn collision(&mut self, level: &Arc<LevelMesh>) -> Arc<RiggedModel> {
        if let Some((_, model)) = self.0.iter().find(|(known, _)| known.as_ptr() == Arc::as_ptr(level)) {
            return Arc::clone(model);
        }
        let (mut surface, [low, high]) = (MeshSurface::default(), level.bounds());
        level.within(low - Vec3::ONE, high + Vec3::ONE, |triangle| {
            let first = surface.positions.len() as u32;
            surface.positions.extend(triangle.map(<[f32; 3]>::from));
            surface.triangles.push([first, first + 1, first + 2]);
        });
        let model = Model {
            nodes: vec![ModelNode { mesh: Some(0), ..ModelNode::default() }],
            meshes: vec![ModelMesh { name: String::new(), surfaces: vec![surface] }],
            ..Model::default()
        };
        let model = Arc::new(RiggedModel { model, mounts: vec![Mount { joint: 0, offset: Affine3A::IDENTITY }] });
        self.0.push((Arc::downgrade(level), Arc::clone(&model)));
        model
    }
}
