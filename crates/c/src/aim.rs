//! The aim chain: from a stick to a turn, with the assists.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use hitlab_aim::settings::AimProfile;
use hitlab_aim::{Chain, Frame, Target};
use hitlab_sim::client::aiming;

use crate::arguments::{answer, at_most, given, hand_over, invalid, items, within};
use crate::files;
use crate::guard::{HitlabStatus, guard};
use crate::plain::{HitlabAngles, HitlabVec3};
use crate::weapon::HitlabWeapon;

/// The most targets that one step takes.
pub const HITLAB_MAX_TARGETS: usize = 256;

/// An aim profile: dead zones, curves and assists.
pub struct HitlabProfile(AimProfile);

/// One player's aim from frame to frame: ramps in progress, and the target being held.
pub struct HitlabAim {
    chain: Chain,
    targets: Vec<Target>,
}

/// From -1 to 1. Right and up are positive.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct HitlabStick {
    pub x: f32,
    pub y: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct HitlabAimFrame {
    /// The time since the last frame, in seconds. A frame that takes none turns nothing.
    pub dt_s: f32,
    pub eye: HitlabVec3,
    /// Where the crosshair points before this frame's turn.
    pub forward: HitlabVec3,
    /// The look stick, with no dead zone applied.
    pub stick: HitlabStick,
    /// The move stick. It only decides whether rotational aim assist may act.
    pub movement: HitlabStick,
    /// How far into ADS the player is, from 0 to 1.
    pub ads: f32,
    /// The view's magnification, apart from the weapon's. 0 counts as 1.
    pub zoom: f32,
    /// The player's own multiplier of the turn rates. 0 counts as 1.
    pub sensitivity: f32,
}

/// A living enemy that the player can see, as a capsule, where this frame draws it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct HitlabTarget {
    /// The same on every frame. Change it on a respawn or a teleport.
    pub id: u64,
    pub hips: HitlabVec3,
    pub head: HitlabVec3,
    pub radius_m: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct HitlabTurn {
    /// Add this to the view.
    pub turn: HitlabAngles,
    /// Add this to the turned view to aim a shot. It never moves the view.
    pub bend: HitlabAngles,
    /// The share of the stick's speed that slowdown removes.
    pub slowdown: f32,
    /// The share of the target's motion that rotational aim assist follows.
    pub rotational: f32,
    /// Whether the assists act on a target, and its id.
    pub has_target: bool,
    pub target: u64,
}

/// Reads the bytes of a profile's .ron file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitlab_profile_load(
    bytes: *const c_void,
    length: usize,
    out: Option<&mut MaybeUninit<*mut HitlabProfile>>,
) -> HitlabStatus {
    hand_over(out, || unsafe { files::load(bytes, length) }.map(HitlabProfile))
}

/// One of the profiles that ship with Hitlab, such as "default".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitlab_profile_built_in(
    name: *const c_char,
    out: Option<&mut MaybeUninit<*mut HitlabProfile>>,
) -> HitlabStatus {
    hand_over(out, || unsafe { files::built_in(name) }.map(HitlabProfile))
}

/// Like every call that frees, it does nothing with a null pointer.
#[unsafe(no_mangle)]
pub extern "C" fn hitlab_profile_free(profile: Option<Box<HitlabProfile>>) {
    drop(profile);
}

/// The most that magnetism bends a shot, for a server to check. `weapon` is optional.
#[unsafe(no_mangle)]
pub extern "C" fn hitlab_profile_max_bend_deg(
    profile: Option<&HitlabProfile>,
    weapon: Option<&HitlabWeapon>,
    out: Option<&mut MaybeUninit<f32>>,
) -> HitlabStatus {
    answer(out, || {
        let cone_deg = weapon.map(|weapon| weapon.fitted.assist.magnetism_deg);
        Ok(given(profile, "profile")?.0.magnetism.bound_deg(cone_deg))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hitlab_aim_new(out: Option<&mut MaybeUninit<*mut HitlabAim>>) -> HitlabStatus {
    hand_over(out, || Ok(HitlabAim { chain: Chain::default(), targets: Vec::with_capacity(HITLAB_MAX_TARGETS) }))
}

#[unsafe(no_mangle)]
pub extern "C" fn hitlab_aim_free(aim: Option<Box<HitlabAim>>) {
    drop(aim);
}

/// Starts afresh, as on a respawn.
#[unsafe(no_mangle)]
pub extern "C" fn hitlab_aim_reset(aim: Option<&mut HitlabAim>) -> HitlabStatus {
    guard(|| given(aim, "aim").map(|aim| aim.chain = Chain::default()))
}

/// Runs every stage for one frame. The profile may change between any two steps.
///
/// `weapon` is optional. It adds its zoom and sensitivity in ADS, and its limits on the assists.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitlab_aim_step(
    aim: Option<&mut HitlabAim>,
    profile: Option<&HitlabProfile>,
    weapon: Option<&HitlabWeapon>,
    frame: Option<&HitlabAimFrame>,
    targets: *const HitlabTarget,
    target_count: usize,
    out: Option<&mut MaybeUninit<HitlabTurn>>,
) -> HitlabStatus {
    answer(out, || {
        let (aim, profile) = (given(aim, "aim")?, given(profile, "profile")?);
        let frame = given(frame, "frame")?.checked(weapon)?;
        at_most(target_count, HITLAB_MAX_TARGETS, "targets")?;
        aim.targets.clear();
        for &HitlabTarget { id, hips, head, radius_m } in unsafe { items(targets, target_count, "targets") }? {
            if !(hips.vector().is_finite() && head.vector().is_finite() && (0.0..f32::INFINITY).contains(&radius_m)) {
                return Err(invalid(format_args!("target {id} needs finite ends and a radius of 0 or more")));
            }
            aim.targets.push(Target::new(id, hips.array(), head.array(), radius_m));
        }
        let readout = aim.chain.run(&profile.0, &frame, &aim.targets);
        Ok(HitlabTurn {
            turn: HitlabAngles::of(aiming::turn(&readout)),
            bend: HitlabAngles::of(aiming::bend(&readout)),
            slowdown: readout.slowdown,
            rotational: readout.pull,
            has_target: readout.target.is_some(),
            target: readout.target.unwrap_or(0),
        })
    })
}

impl HitlabAimFrame {
    fn checked(&self, weapon: Option<&HitlabWeapon>) -> Result<Frame, HitlabStatus> {
        let [stick, movement] = [self.stick, self.movement].map(|stick| [stick.x, stick.y]);
        if !(self.eye.vector().is_finite() && stick.iter().chain(&movement).all(|axis| axis.is_finite())) {
            return Err(invalid("the frame's eye and sticks must be finite"));
        }
        self.forward.vector().try_normalize().ok_or_else(|| invalid("`forward` must be finite and not zero"))?;
        let mut frame = Frame::new(within(self.dt_s, 0.0..=3600.0, "dt_s")?, self.eye.array(), self.forward.array());
        (frame.stick, frame.movement, frame.sights) = (stick, movement, within(self.ads, 0.0..=1.0, "ads")?);
        if let Some(weapon) = weapon {
            frame = aiming::holding(&weapon.fitted, frame);
        }
        let scale = |factor: f32, name| within(if factor == 0.0 { 1.0 } else { factor }, 0.0..=100.0, name);
        frame.zoom *= scale(self.zoom, "zoom")?;
        frame.sensitivity *= scale(self.sensitivity, "sensitivity")?;
        Ok(frame)
    }
}
