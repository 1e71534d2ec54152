//! Feeds the aim chain from a screen. Only what that screen draws can be assisted.

use glam::Vec3;
use hitlab_aim::settings::AimProfile;
use hitlab_aim::{Chain, Frame, Readout, Target};

use crate::assets::weapon::Weapon;
use crate::assets::zone::Zone;
use crate::game::angles::Angles;
use crate::game::body::BodyKey;
use crate::game::input::Input;
use crate::game::skeleton;
use crate::game::view::{BodyView, View};
use crate::time::Span;

/// A body's outline for the assists, as a share of its shoulders' width.
const RADIUS_PER_SHOULDERS: f32 = 0.625;

#[derive(Clone, Debug, Default)]
pub struct Aiming {
    chain: Chain,
    life: Option<BodyKey>,
    targets: Vec<Target>,
}

impl Aiming {
    /// `view` has this frame's bodies, and its camera before this frame's turn. Without a stick nothing is assisted.
    pub fn step(&mut self, profile: &AimProfile, view: &View, input: &Input, dt: Span) -> Readout {
        let life = view.me.as_ref().filter(|me| me.body.alive && input.stick.is_some()).map(|me| me.body.key);
        if std::mem::replace(&mut self.life, life) != life {
            self.chain = Chain::default();
        }
        let (Some(stick), Some(_)) = (input.stick, life) else { return Readout::default() };
        let mut frame = frame(view, dt);
        frame.stick = stick.into();
        frame.movement = input.walk.into();
        frame.motion = input.gyro.map(|gyro| gyro.motion);
        self.targets.clear();
        if profile.assists() {
            frame.forward = view.camera.aim.direction().into();
            targets(view).for_each(|target| self.targets.push(target));
        }
        self.chain.run(profile, &frame, &self.targets)
    }
}

/// The turn that the stick and the assists add to the player's look.
pub fn turn(readout: &Readout) -> Angles {
    Angles::new(readout.turn_deg[0], readout.turn_deg[1])
}

/// What magnetism adds to the aim of a shot.
pub fn bend(readout: &Readout) -> Angles {
    Angles::new(readout.bend_deg[0], readout.bend_deg[1])
}

/// The field of view at a share of ADS.
pub fn zoomed(fov_deg: f32, weapon: &Weapon, ads: f32) -> f32 {
    let zoom = 1.0 + (weapon.ads.zoom - 1.0) * ads;
    if zoom == 1.0 { fov_deg } else { 2.0 * libm::atanf(libm::tanf(fov_deg.to_radians() / 2.0) / zoom).to_degrees() }
}

/// What the weapon in hand and ADS mean to the chain. The crosshair and the sticks are left at rest.
pub fn frame(view: &View, dt: Span) -> Frame {
    let mut frame = Frame::new(dt.secs_f32(), view.camera.eye.into(), Vec3::NEG_Z.into());
    frame.sights = view.me.as_ref().map_or(0.0, |me| me.body.motion.ads);
    holding(view.weapon(), frame)
}

/// The frame with the weapon's zoom and sensitivity at its share of ADS, and the weapon's limits on the assists.
pub fn holding(weapon: &Weapon, mut frame: Frame) -> Frame {
    let ads = frame.sights;
    frame.zoom = 1.0 + (weapon.ads.zoom - 1.0) * ads;
    frame.sensitivity = 1.0 + (weapon.ads.sensitivity - 1.0) * ads;
    frame.assist_range_m = Some(weapon.assist.range_m);
    frame.magnetism_range_m = Some(weapon.assist.magnetism_range_m);
    frame.magnetism_cone_deg = Some(weapon.assist.magnetism_deg);
    frame
}

/// The living bodies whose head or hips can be seen, each cut down to the end that can.
pub fn targets(view: &View) -> impl Iterator<Item = Target> {
    view.targets().filter_map(|body| {
        let mut target = target(view, body);
        match (sees(view, target.hips.into()), sees(view, target.head.into())) {
            (true, true) => return Some(target),
            (false, false) => return None,
            (false, true) => (target.hips, target.id) = (target.head, target.id | HEAD_ONLY),
            (true, false) => (target.head, target.id) = (target.hips, target.id | HIPS_ONLY),
        }
        Some(target)
    })
}

/// [`View::can_see`], at no cost where there is nothing to hide behind.
fn sees(view: &View, point: Vec3) -> bool {
    !has_cover(view) || view.can_see(point)
}

pub fn has_cover(view: &View) -> bool {
    !(view.rules.world.is_bare() && view.doors.is_empty())
}

// A capsule that shrinks has not moved, so it takes another id.
const HEAD_ONLY: u64 = 1 << 62;
const HIPS_ONLY: u64 = 1 << 63;

/// A whole body as the chain sees it.
pub fn target(view: &View, body: &BodyView) -> Target {
    let character = view.character_of(body);
    Target::new(
        id(body.state.key),
        skeleton::hips(character, &body.state.motion).into(),
        view.aim_point(body, Zone::Head).into(),
        character.skeleton.shoulders_m * RADIUS_PER_SHOULDERS,
    )
}

pub fn id(key: BodyKey) -> u64 {
    u64::from(key.life) << 8 | u64::from(key.player.0)
}
