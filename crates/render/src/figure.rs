//! A player seen from outside: their model or the mannequin, and a weapon.

use std::sync::Arc;

use glam::{Quat, Vec3};
use hitlab_rewind::geometry::Shape;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::skeleton;
use hitlab_sim::game::view::{BodyView, View};

use super::draw_list::{DrawList, DrawnSolid, Mesh, SUN};
use super::effects::Muzzle;
use super::posed_model::{Dye, PosedModel};
use super::weapon_model::WeaponModel;
use super::{Color, color, mannequin};

const DEAD: Color = Color::hex(0x55585f);
/// Of a figure out of view, a shadow that falls farther than this is not drawn.
const LONGEST_SHADOW_M: f32 = 12.0;
/// Past the body, for a weapon.
const REACH_M: f32 = 1.5;

/// Returns where a living figure's shots are seen to leave from.
pub fn draw(list: &mut DrawList, view: &View, body: &BodyView) -> Option<Muzzle> {
    let (character, state) = (view.character_of(body), &body.state);
    let own = color::worn(view, state.key.player);
    let paint = if state.alive { own } else { own.mixed(DEAD, 0.7) };
    let is_viewer = view.me.as_ref().is_some_and(|me| me.body.key == state.key);
    let time = if is_viewer { view.time } else { view.drawn_time };
    let grip = skeleton::grip(character, &state.motion, time);
    let facing = grip.rotation();
    let posed = |model, dye| {
        let joints = skeleton::joints(character, &state.motion, time).into_iter().map(Into::into).collect();
        PosedModel { model, joints, dye, is_held: false }
    };
    let (feet, radius_m) = (state.motion.position, character.movement.height_m.max(character.eye_m) + REACH_M);
    let is_culled = list.lens.misses([feet, feet - SUN * LONGEST_SHADOW_M], radius_m);
    match character.rig.as_ref().map(|rig| rig.model.mesh.shared()) {
        _ if is_culled => {}
        Some(Some(model)) => {
            let dye = if view.team(state.key.player).is_some() { Dye::Team } else { Dye::Rim };
            list.models.push(posed(Arc::clone(model), dye(paint)));
        }
        // This machine does not have the model.
        Some(None) => {
            for (shape, part) in body.shapes.iter().zip(&character.shapes) {
                let (mesh, solid) = DrawnSolid::of_shape(shape, shade(paint, part.zone), &list.lens);
                list.casters.add(mesh, solid.with_finish(0.35));
            }
        }
        None => {
            let mannequin = posed(mannequin::of(character), Dye::Paint(paint));
            if let Some(head) = character.shapes.get(character.shape_of(Zone::Head)) {
                let joint = skeleton::hitbox_frame(character, head, &state.motion, time);
                list.details.add(Mesh::Round, visor(&joint.place(head.shape), joint.rotation()));
            }
            list.models.push(mannequin);
        }
    }
    if !state.alive {
        return None;
    }
    let weapon = view.rules.held_by(state);
    let model = WeaponModel::of(weapon);
    if !is_culled {
        let slide_m = model.cycle.map_or(0.0, |cycle| cycle.slide_m(view, state.key.player));
        model.draw(list, grip.origin, facing, slide_m, false);
    }
    Some(Muzzle {
        player: state.key.player,
        point: grip.origin + facing * model.muzzle,
        eye: state.motion.eye(character),
        direction: facing * Vec3::NEG_Z,
        flash_m: model.flash_m,
    })
}

/// Zones differ in lightness, so that one can see what a shot would count as.
fn shade(paint: Color, zone: Zone) -> Color {
    match zone {
        Zone::Head => paint.mixed(color::WHITE, 0.45),
        Zone::Chest => paint,
        Zone::Stomach => paint.mixed(color::CHARCOAL, 0.42),
        Zone::Arms => paint.mixed(color::WHITE, 0.18),
        Zone::Legs => paint.mixed(color::CHARCOAL, 0.2),
    }
}

/// It stands only just proud of the head, because a shot at it is tested against the head alone.
fn visor(head: &Shape, facing: Quat) -> DrawnSolid {
    let radius = match *head {
        Shape::Sphere { radius, .. } | Shape::Capsule { radius, .. } => radius,
        Shape::Box { half, .. } => half[2] * 1.1,
    };
    let lens = DrawnSolid::cuboid(
        Vec3::new(0.0, 0.1, -0.58) * radius,
        Vec3::new(0.72, 0.36, 0.47) * radius,
        radius,
        color::CHARCOAL,
    );
    lens.with_finish(1.0).placed(head.center().into(), facing)
}
