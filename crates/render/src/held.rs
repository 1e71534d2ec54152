//! The first-person weapon: where it sits before the camera, and the hands on it.

use std::f32::consts::TAU;

use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3, vec3};
use hitlab_sim::assets::weapon::{Silhouette, Weapon};
use hitlab_sim::game::body::{BodyState, PlayerId};
use hitlab_sim::game::gun::Sway;
use hitlab_sim::game::view::View;
use hitlab_sim::game::world::cycle;

use super::draw_list::{DrawList, DrawnSolid, Mesh};
use super::effects::Muzzle;
use super::weapon_model::WeaponModel;
use super::{Lens, color};

/// The weapon has a field of view of its own, which zoom does not change. This is the tangent of half its height.
const SLOPE: f32 = 0.52;
/// In ADS the gun rests this far below the screen's middle, as a share of half its height. That leaves room for a kick.
const RESTS_BELOW: f32 = 0.42;
/// However it kicks, it stays this far below: within the lower third.
const STAYS_BELOW: f32 = 0.345;
const BOB_PERIOD_S: f64 = 0.56;
/// A weapon is fully lowered once its muzzle would be this far inside a wall.
const LOWERED_OVER_M: f32 = 0.3;

/// The weapon's place in the camera's frame: right, up and backward.
#[derive(Clone, Copy, Debug)]
pub struct HeldWeapon<'a> {
    pub grip: Vec3,
    pub rotation: Quat,
    view: &'a View,
    weapon: &'a Weapon,
    player: PlayerId,
    /// How far a reload has drawn the magazine out.
    magazine_out: f32,
    /// How far into ADS the player is.
    aimed: f32,
    eye_at_sight: bool,
    /// How far ADS holds the gun below where its sight would be on the line of sight.
    dropped_m: f32,
}

impl<'a> HeldWeapon<'a> {
    /// `None` in the server's view, and for the dead who watch nobody. `drawn` is as in [`super::Picture`].
    pub fn of(view: &'a View, aspect: f32, drawn: f32) -> Option<Self> {
        let body = behind_the_eyes(view).filter(|body| body.alive)?;
        let (weapon, motion) = (view.rules.held_by(body), &body.motion);
        let me = view.me.as_ref().filter(|me| me.body.key == body.key);
        let sway = me.map_or(Sway::default(), |me| me.sway);
        let is_blade = weapon.model.silhouette == Silhouette::Knife;
        let aimed = if is_blade { 0.0 } else { ease(motion.ads) };
        let (socket, model) = (Vec3::from(weapon.model.socket()), WeaponModel::of(weapon));
        let (hip, relief_m) = stance(weapon.model.silhouette, &model);
        // A narrow pane would cut the weapon off at its edge.
        let hip = hip * vec3((aspect / 1.6).clamp(0.4, 1.0), 1.0, 1.0);
        let reload = me.and_then(|me| me.ammo.reloading).unwrap_or(0.0);
        let (tipped, lowered) = (plateau(reload, 0.18), 1.0 - ease(drawn));

        let (sin, cos) = (TAU * cycle(view.time, BOB_PERIOD_S)).sin_cos();
        let pace = if motion.grounded { (motion.velocity.with_y(0.0).length() / 5.0).min(1.0) } else { 0.0 };
        let bob = vec3(0.006 * sin, -0.005 * cos * cos, 0.0) * pace * (1.0 - aimed);

        let carried = ease(motion.sprint) * (1.0 - aimed);
        let cant = if is_blade { vec3(0.75, -0.1, 0.0) } else { vec3(0.035, 0.015, 0.0) };
        let turn = cant * (1.0 - aimed) + vec3(0.4, 0.16, -0.5) * tipped - Vec3::Y * 0.9 * lowered
            + vec3(0.6, -0.25, 0.2) * carried;
        let rotation = sway.tilt.rotation() * Quat::from_euler(EulerRot::YXZ, turn.x, turn.y, turn.z);
        let (lined_up, sighted) = (Vec3::NEG_Z * relief_m - socket, aimed * (1.0 - tipped));
        let grip = hip.lerp(lined_up, sighted) + sway.offset + bob + vec3(0.02, 0.01, -0.03) * tipped
            - Vec3::Y * 0.2 * lowered;
        let at_rest = drop_below(RESTS_BELOW, &model, lined_up, Quat::IDENTITY);
        let dropped_m = at_rest.max(drop_below(STAYS_BELOW, &model, grip, rotation)) * sighted;
        let magazine_out = plateau(((reload - 0.15) / 0.65).clamp(0.0, 1.0), 0.4);
        Some(Self {
            grip: grip - Vec3::Y * dropped_m,
            dropped_m,
            rotation,
            view,
            weapon,
            player: body.key.player,
            magazine_out,
            aimed,
            eye_at_sight: sighted > 0.93,
        })
    }

    /// Tips it down and draws it in, by as much as its barrel would be inside the wall ahead.
    pub fn clear_of_walls(self) -> Self {
        let (camera, reach_m) = (&self.view.camera, -(self.grip + WeaponModel::of(self.weapon).muzzle).z);
        let wall = self.view.rules.world.first_hit(camera.eye, camera.aim.direction(), reach_m);
        let lowered = ease((reach_m - wall.map_or(reach_m, |(distance, _)| distance)) / LOWERED_OVER_M);
        Self {
            grip: self.grip + vec3(0.0, -0.02, 0.03) * lowered,
            rotation: Quat::from_euler(EulerRot::YXZ, 0.55 * lowered, -0.4 * lowered, 0.0) * self.rotation,
            eye_at_sight: self.eye_at_sight && lowered < 0.05,
            ..self
        }
    }

    /// Where the sight is, in the camera's frame. In ADS an optic is on the line of sight, and iron sights are under it.
    pub fn socket(&self) -> Vec3 {
        let raised_m = if self.weapon.model.optic.is_some() { self.dropped_m } else { 0.0 };
        self.grip + self.rotation * Vec3::from(self.weapon.model.socket()) + Vec3::Y * raised_m
    }

    /// Where a point of the weapon shows, in halves of the screen's height from its middle, with Y up.
    pub fn on_screen(&self, point: Vec3) -> Vec2 {
        let point = self.grip + self.rotation * point;
        point.truncate() / (-point.z * SLOPE)
    }

    pub(super) fn lens(world: &Lens) -> Lens {
        Lens { slope: world.slope * (SLOPE / world.slope.y), ..*world }
    }

    pub(super) fn draw(&self, list: &mut DrawList, with_casings: bool) {
        let (model, lens) = (WeaponModel::of(self.weapon), list.lens);
        let (origin, rotation) = (lens.eye + lens.rotation * self.grip, lens.rotation * self.rotation);
        let pulled = vec3(-0.03, -0.3, 0.05) * self.magazine_out;
        let magazine = model.magazine.iter().map(|(mesh, part)| (*mesh, part.placed(pulled, Quat::IDENTITY)));
        let left = model.support.map(|hand| hand.lerp(model.well + pulled, (self.magazine_out * 4.0).min(1.0)));
        let arms = [(Some(vec3(0.006, -0.018, 0.014)), vec3(0.3, -0.5, 0.8)), (left, vec3(-0.5, -0.62, 0.6))];
        let arms = arms.into_iter().filter_map(|(hand, elbow)| Some(self.arm(hand?, elbow))).flatten();
        let run_back = Vec3::Z * model.cycle.map_or(0.0, |cycle| cycle.slide_m(self.view, self.player));
        let slide = model.slide.iter().map(|(mesh, part)| (*mesh, part.placed(run_back, Quat::IDENTITY)));
        let ejecting = model.cycle.filter(|_| with_casings).into_iter();
        let casings = ejecting.flat_map(|cycle| cycle.casings(self.view, self.player, rotation));
        let moving = magazine.chain(slide).chain(casings.map(|casing| (Mesh::Cylinder, casing)));
        let raised = self.rotation.inverse() * Vec3::Y * self.dropped_m;
        let optic = model.optic.iter().map(|(mesh, part)| (*mesh, part.placed(raised, Quat::IDENTITY)));
        // The optic's post grows by as much as the gun has dropped away from it.
        let riser = model.optic.first().map(|(_, post)| {
            let foot = Vec3::from(post.center);
            (Mesh::Cylinder, DrawnSolid::rod(foot - Vec3::Y * post.core[1], foot + raised, 0.004, post.color))
        });
        let parts: Vec<_> = match model.eyepiece.filter(|_| self.eye_at_sight) {
            Some(eyepiece) => vec![(Mesh::Tube, eyepiece.placed(raised, Quat::IDENTITY))],
            None => {
                let place = Affine3A::from_rotation_translation(rotation, origin);
                list.models.extend(model.posed(place, [run_back, pulled], true));
                model.body.iter().copied().chain(moving).chain(optic).chain(riser).chain(arms).collect()
            }
        };
        for (mesh, part) in parts {
            list.details.add(mesh, DrawnSolid { layer: 1.0, ..part.placed(origin, rotation) });
        }
    }

    /// Whether the eye is behind a scope.
    pub fn is_scoped(&self) -> bool {
        self.eye_at_sight && WeaponModel::of(self.weapon).eyepiece.is_some()
    }

    /// Effects are drawn through the world's lens, so the muzzle is moved to where that lens shows it.
    pub(super) fn muzzle(&self, lens: &Lens) -> Muzzle {
        let (model, squeeze) = (WeaponModel::of(self.weapon), lens.slope.y / SLOPE);
        let in_world = |local: Vec3| lens.rotation * (local * vec3(squeeze, squeeze, 1.0));
        Muzzle {
            player: self.player,
            point: lens.eye + in_world(self.grip + self.rotation * model.muzzle),
            eye: lens.eye,
            direction: in_world(self.rotation * Vec3::NEG_Z),
            // In ADS a full flash would hide the target.
            flash_m: model.flash_m * squeeze * (0.8 - 0.6 * self.aimed),
        }
    }

    fn arm(&self, hand: Vec3, toward_elbow: Vec3) -> [(Mesh, DrawnSolid); 3] {
        let sleeve = color::worn(self.view, self.player).mixed(color::CHARCOAL, 0.25);
        let glove = color::CHARCOAL.mixed(color::WHITE, 0.13);
        let along = |meters: f32| hand + toward_elbow * meters;
        [
            (Mesh::Smooth, DrawnSolid::cuboid(hand, vec3(0.027, 0.031, 0.04), 0.021, glove)),
            (Mesh::Smooth, DrawnSolid::rod(along(0.02), along(0.09), 0.023, glove)),
            (Mesh::Smooth, DrawnSolid::rod(along(0.1), along(0.5), 0.032, sleeve)),
        ]
    }
}

/// The body that a view's camera is in: the viewer's, or that of whom they watch while dead.
pub fn behind_the_eyes(view: &View) -> Option<&BodyState> {
    let watched = view.match_view.as_ref().and_then(|match_view| view.body(match_view.spectating?));
    watched.map(|body| &body.state).or(view.me.as_ref().map(|me| &me.body))
}

/// The grip's place at the hip, and how far the sight is from the eye when aiming.
fn stance(silhouette: Silhouette, model: &WeaponModel) -> (Vec3, f32) {
    let (hip, relief_m) = match silhouette {
        Silhouette::Pistol => (vec3(0.14, -0.155, -0.38), 0.38),
        Silhouette::Knife => (vec3(0.19, -0.17, -0.38), 0.38),
        Silhouette::Launcher => (vec3(0.14, -0.19, -0.38), 0.3),
        _ => (vec3(0.165, -0.19, -0.38), 0.3),
    };
    let behind_an_optic_m = if model.eyepiece.is_some() { 0.042 } else { 0.17 };
    (hip, if model.optic.is_empty() { relief_m } else { behind_an_optic_m })
}

/// How far a gun held here must drop for all of it to show `below` the screen's middle, as a share of half its height.
fn drop_below(below: f32, model: &WeaponModel, grip: Vec3, rotation: Quat) -> f32 {
    let over_the_line = |point: Vec3| point.y - point.z * below * SLOPE;
    model.outline().map(|point| over_the_line(grip + rotation * point)).fold(0.0, f32::max)
}

fn ease(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Rises from 0 over the first `edge` of a motion, holds at 1, and falls over the last.
fn plateau(share: f32, edge: f32) -> f32 {
    ease(share.min(1.0 - share) / edge)
}
