//! The view between two recorded frames, and a view moved to another player's eyes.

use hitlab_rewind::geometry::Shape;

use crate::game::angles::Angles;
use crate::game::body::{PlayerId, Vitals};
use crate::game::effect::{EffectKind, Effects};
use crate::game::gun::{Ammo, Sway};
use crate::game::view::{BodyView, Camera, Me, View};

/// What cannot be blended, such as a respawn, a weapon swap or an edit of the rules, holds until `to`.
pub fn blend(mut view: View, to: &View, alpha: f64) -> View {
    view.time += (to.time - view.time).scaled(alpha);
    view.drawn_time += (to.drawn_time - view.drawn_time).scaled(alpha);
    let alpha = alpha as f32;
    blend_shapes(&mut view.doors, &to.doors, alpha);
    for body in &mut view.bodies {
        if let Some(next) = to.bodies.iter().find(|next| next.state.key == body.state.key) {
            body.state.motion = body.state.motion.blend(&next.state.motion, alpha);
            blend_shapes(&mut body.shapes, &next.shapes, alpha);
        }
    }
    if let Some((me, next)) = view.me.as_mut().zip(to.me.as_ref()).filter(|(me, next)| me.body.key == next.body.key) {
        let mix = |from: f32, to: f32| from + (to - from) * alpha;
        let turn = |from: Angles, to: Angles| from + from.turn_to(to) * alpha;
        view.camera = Camera {
            eye: view.camera.eye.lerp(to.camera.eye, alpha),
            aim: turn(view.camera.aim, to.camera.aim),
            roll_deg: mix(view.camera.roll_deg, to.camera.roll_deg),
            fov_deg: mix(view.camera.fov_deg, to.camera.fov_deg),
        };
        me.body.motion = me.body.motion.blend(&next.body.motion, alpha);
        me.spread_deg = mix(me.spread_deg, next.spread_deg);
        me.ammo.reloading = me.ammo.reloading.map(|share| mix(share, next.ammo.reloading.unwrap_or(share)));
        me.sway = Sway {
            offset: me.sway.offset.lerp(next.sway.offset, alpha),
            tilt: turn(me.sway.tilt, next.sway.tilt),
            roll_deg: mix(me.sway.roll_deg, next.sway.roll_deg),
        };
    }
    view
}

fn blend_shapes(shapes: &mut [Shape], to: &[Shape], alpha: f32) {
    if shapes.len() == to.len() {
        for (shape, next) in shapes.iter_mut().zip(to) {
            *shape = shape.blend(next, alpha);
        }
    }
}

/// The same scene from where it places `player`'s eyes, as a game's usual kill cam shows it.
///
/// The view knows nothing of that player's health or ammunition, so it is to be drawn without a HUD.
pub fn from_eyes_of(mut view: View, player: PlayerId) -> View {
    let Some(index) = view.bodies.iter().position(|body| body.state.key.player == player) else { return view };
    let body = view.bodies.remove(index).state;
    let vitals = Vitals::full(view.rules.character(player));
    let borrowed = Me { body, vitals, ammo: Ammo::default(), spread_deg: 0.0, sway: Sway::default(), ready: true };
    if let Some(owner) = view.me.replace(borrowed) {
        view.bodies.push(BodyView::posed(&view.rules, owner.body, view.time));
    }
    view.camera = Camera { eye: view.rules.eye_of(&body), aim: body.motion.look, ..Camera::default() };

    if let Some(match_view) = view.match_view.take() {
        view.follow_board(&match_view.board);
    }

    let mut effects = Effects::default();
    let is_personal = |kind: &EffectKind| matches!(kind, EffectKind::Marker { .. } | EffectKind::Hurt { .. });
    for effect in view.effects.iter().filter(|effect| !is_personal(&effect.kind)) {
        effects.add(effect.at, effect.kind);
    }
    effects.begin_frame(view.time);
    View { effects, ..view }
}
