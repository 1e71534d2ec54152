//! A weapon's file, and what follows from it alone: damage, flight and the limit on its rate.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use hitlab_schema::{Asset, Reflect, Value};
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::body::Vitals;
use hitlab_sim::game::gun::{self, Flight};

use crate::arguments::{answer, given, hand_over, invalid, text, within};
use crate::files::{self, HitlabReadFile};
use crate::guard::{HitlabStatus, guard};
use crate::plain::HitlabVec3;

const FARTHEST_M: f32 = 1e8;
const MOST_HP: f32 = 1e9;

/// A weapon's settings. Any number of guns may share one, and be given another between any two calls.
pub struct HitlabWeapon {
    filed: Weapon,
    pub(crate) fitted: Weapon,
}

/// Passed as a uint32_t.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub enum HitlabZone {
    Head = 0,
    Chest = 1,
    Stomach = 2,
    Arms = 3,
    Legs = 4,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HitlabVitals {
    pub health: f32,
    pub shield: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct HitlabProjectile {
    pub position: HitlabVec3,
    pub velocity: HitlabVec3,
}

/// The most that an honest client can fire.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct HitlabRateLimit {
    pub shots_per_s: f64,
    /// How many shots may come faster than that: a whole burst, or 1.
    pub burst: u32,
}

impl HitlabWeapon {
    fn new(filed: Weapon) -> Self {
        Self { fitted: filed.fitted(), filed }
    }
}

pub(crate) fn fitted(weapon: Option<&HitlabWeapon>) -> Result<&Weapon, HitlabStatus> {
    Ok(&given(weapon, "weapon")?.fitted)
}

/// Reads the bytes of a weapon's .ron file, and applies its fitted attachments.
///
/// `read` is called with `context` for each attachment that is a file of its own. Without those, both are optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitlab_weapon_load(
    bytes: *const c_void,
    length: usize,
    read: HitlabReadFile,
    context: *mut c_void,
    out: Option<&mut MaybeUninit<*mut HitlabWeapon>>,
) -> HitlabStatus {
    hand_over(out, || {
        unsafe { files::with_attachments(files::load(bytes, length)?, read, context) }.map(HitlabWeapon::new)
    })
}

/// One of the weapons that ship with Hitlab, such as "carbine".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitlab_weapon_built_in(
    name: *const c_char,
    out: Option<&mut MaybeUninit<*mut HitlabWeapon>>,
) -> HitlabStatus {
    hand_over(out, || unsafe { files::built_in(name) }.map(HitlabWeapon::new))
}

#[unsafe(no_mangle)]
pub extern "C" fn hitlab_weapon_free(weapon: Option<Box<HitlabWeapon>>) {
    drop(weapon);
}

/// Changes a field as `hitlab weapon set` does. "attachments.0.fitted" and "true" fit the first attachment.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitlab_weapon_set(
    weapon: Option<&mut HitlabWeapon>,
    path: *const c_char,
    value: *const c_char,
) -> HitlabStatus {
    guard(|| {
        let weapon = given(weapon, "weapon")?;
        let mut filed = weapon.filed.clone();
        filed.set(unsafe { text(path, "path") }?, unsafe { text(value, "value") }?).map_err(invalid)?;
        // A file that is named only now has no reader.
        *weapon = HitlabWeapon::new(unsafe { files::with_attachments(filed, None, std::ptr::null_mut()) }?);
        Ok(())
    })
}

/// Any number of the fitted weapon, such as "damage.pellets" or "sights.time_ms". True and false are 1 and 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitlab_weapon_number(
    weapon: Option<&HitlabWeapon>,
    path: *const c_char,
    out: Option<&mut MaybeUninit<f64>>,
) -> HitlabStatus {
    answer(out, || {
        let (mut fields, path) = (fitted(weapon)?.to_value(), unsafe { text(path, "path") }?);
        let number = fields.at(path).and_then(|value| match value {
            Value::Bool(flag) => Some(f64::from(*flag)),
            value => value.as_f64(),
        });
        number.ok_or_else(|| match fields.reach(Weapon::SCHEMA, path) {
            Ok(_) => HitlabStatus::NotFound.because(format_args!("`{path}` holds no number in this weapon")),
            Err(cause) => HitlabStatus::NotFound.because(cause),
        })
    })
}

/// What one pellet takes. `zone` is a HitlabZone, and `kept` the share that cover has left it: 1 in the open.
#[unsafe(no_mangle)]
pub extern "C" fn hitlab_weapon_damage(
    weapon: Option<&HitlabWeapon>,
    range_m: f32,
    zone: u32,
    armored: bool,
    kept: f32,
    out: Option<&mut MaybeUninit<f32>>,
) -> HitlabStatus {
    answer(out, || {
        let zone = Zone::ALL[within(zone as usize, 0..=Zone::ALL.len() - 1, "zone")?];
        let (range_m, kept) = (within(range_m, 0.0..=FARTHEST_M, "range_m")?, within(kept, 0.0..=1.0, "kept")?);
        Ok(gun::damage(fitted(weapon)?, range_m, zone, armored, kept))
    })
}

/// What a blast takes from a body whose nearest point is `distance_m` from it.
#[unsafe(no_mangle)]
pub extern "C" fn hitlab_weapon_splash_damage(
    weapon: Option<&HitlabWeapon>,
    distance_m: f32,
    armored: bool,
    out: Option<&mut MaybeUninit<f32>>,
) -> HitlabStatus {
    answer(out, || {
        Ok(gun::splash_damage(fitted(weapon)?, within(distance_m, 0.0..=FARTHEST_M, "distance_m")?, armored))
    })
}

/// Takes `damage` from the shield, with the weapon's multiplier against shields, and then from health.
#[unsafe(no_mangle)]
pub extern "C" fn hitlab_weapon_hurt(
    weapon: Option<&HitlabWeapon>,
    damage: f32,
    victim: Option<&mut HitlabVitals>,
) -> HitlabStatus {
    guard(|| {
        let (victim, points) = (given(victim, "victim")?, |number, name| within(number, 0.0..=MOST_HP, name));
        let mut vitals = Vitals { health: points(victim.health, "health")?, shield: points(victim.shield, "shield")? };
        vitals.take(points(damage, "damage")?, fitted(weapon)?.damage.shield);
        *victim = HitlabVitals { health: vitals.health, shield: vitals.shield };
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hitlab_weapon_rate_limit(
    weapon: Option<&HitlabWeapon>,
    in_ads: bool,
    out: Option<&mut MaybeUninit<HitlabRateLimit>>,
) -> HitlabStatus {
    answer(out, || {
        let gun::RateLimit { shots_per_s, burst } = gun::rate_limit(fitted(weapon)?, in_ads);
        Ok(HitlabRateLimit { shots_per_s, burst })
    })
}

/// A projectile as it leaves the muzzle. A weapon that fires none is refused.
#[unsafe(no_mangle)]
pub extern "C" fn hitlab_projectile_launch(
    weapon: Option<&HitlabWeapon>,
    origin: HitlabVec3,
    direction: HitlabVec3,
    out: Option<&mut MaybeUninit<HitlabProjectile>>,
) -> HitlabStatus {
    answer(out, || {
        let direction = direction.vector().try_normalize().filter(|_| origin.vector().is_finite());
        let direction = direction.ok_or_else(|| invalid("a projectile needs a finite origin and a direction"))?;
        let flight = Flight::launch(fitted(weapon)?, origin.vector(), direction);
        flight.map(HitlabProjectile::of).ok_or_else(|| invalid("the weapon fires no projectile"))
    })
}

/// Flies on under the weapon's gravity and drag. Hitlab's own server takes steps of 1/128 s.
#[unsafe(no_mangle)]
pub extern "C" fn hitlab_projectile_step(
    weapon: Option<&HitlabWeapon>,
    projectile: Option<&mut HitlabProjectile>,
    dt_s: f32,
) -> HitlabStatus {
    guard(|| {
        let projectile = given(projectile, "projectile")?;
        let mut flight = Flight { position: projectile.position.vector(), velocity: projectile.velocity.vector() };
        flight.step(fitted(weapon)?, within(dt_s, 0.0..=3600.0, "dt_s")?);
        if !flight.position.is_finite() {
            return Err(invalid("a projectile's position and velocity must be finite"));
        }
        *projectile = HitlabProjectile::of(flight);
        Ok(())
    })
}

impl HitlabProjectile {
    fn of(flight: Flight) -> Self {
        Self { position: HitlabVec3::of(flight.position), velocity: HitlabVec3::of(flight.velocity) }
    }
}
