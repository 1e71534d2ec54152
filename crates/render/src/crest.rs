//! The few vertices of a gun's own model that can be its highest on screen, when it is seen from behind.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use glam::{Affine3A, Quat, Vec3};
use hitlab_sim::assets::rig::RiggedModel;

/// The highest vertex when the gun is tipped by each of these, with the muzzle up or down.
const TIPS_DEG: [f32; 9] = [-20.0, -10.0, 0.0, 5.0, 10.0, 15.0, 20.0, 30.0, 45.0];

type Crest = [Vec3; TIPS_DEG.len()];

/// In the model's own frame. It visits every vertex, so each model is measured once.
pub fn of(model: &Arc<RiggedModel>) -> Crest {
    static KNOWN: Mutex<Vec<(Weak<RiggedModel>, Crest)>> = Mutex::new(Vec::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    known.retain(|(model, _)| model.strong_count() > 0);
    if let Some((_, crest)) = known.iter().find(|(other, _)| std::ptr::eq(other.as_ptr(), Arc::as_ptr(model))) {
        return *crest;
    }
    let crest = measure(model);
    known.push((Arc::downgrade(model), crest));
    crest
}

fn measure(rigged: &RiggedModel) -> Crest {
    let frames = rigged.node_frames(&vec![Affine3A::IDENTITY; rigged.joints_needed()]);
    let vertices: Vec<Vec3> = rigged.model.posed(&frames).flat_map(|surface| surface.positions).collect();
    TIPS_DEG.map(|tip_deg| {
        let up = Quat::from_rotation_x(-tip_deg.to_radians()) * Vec3::Y;
        vertices.iter().copied().max_by(|one, other| one.dot(up).total_cmp(&other.dot(up))).unwrap_or(Vec3::ZERO)
    })
}
