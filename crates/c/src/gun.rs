//! One gun in one player's hands: its fire clock, rounds, spread, recoil and flinch.

use std::mem::MaybeUninit;

use hitlab_sim::game::gun::{self, FireClock, Gun, Jolt, Posture};
use hitlab_sim::game::random::Seed;
use hitlab_sim::net::message::LONGEST_FRAME;
use hitlab_sim::time::{Instant, Span};

use crate::arguments::{answer, given, hand_over, invalid, within};
use crate::guard::{HitlabStatus, guard};
use crate::plain::{HitlabAngles, HitlabVec3};
use crate::weapon::{HitlabWeapon, fitted};

/// A count of rounds that never runs out.
pub const HITLAB_ENDLESS: u32 = 0xFFFF_FFFF;
/// Nearly the most that 64 bits of nanoseconds hold.
const LATEST_MS: f64 = 9e12;

/// A gun's state. Its times are in ms on any clock of the game's that starts at 0 or later and never goes back.
#[derive(Clone, Copy, Default)]
pub struct HitlabGun {
    state: Gun,
    clock: FireClock,
    seed: Seed,
    fired: u64,
    last_poll: Option<Instant>,
    was_held: bool,
    was_sprinting: bool,
    /// The first poll after the last sprint, or the newest one while it lasts.
    sprint_ended: Option<Instant>,
}

/// How the shooter holds themselves. All zeros is standing still, at the hip.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct HitlabPosture {
    /// How far into ADS, from 0 to 1.
    pub ads: f32,
    /// How far down, from 0 to 1.
    pub crouch: f32,
    pub speed_mps: f32,
    pub airborne: bool,
    /// Starts the weapon's sprint-to-fire time when it ends.
    pub sprinting: bool,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HitlabShot {
    /// If false, no shot was due and the rest is zero.
    pub fired: bool,
    /// Whether the trigger must be pulled again for more, once any burst is over.
    pub needs_pull: bool,
    pub pellets: u32,
    /// Its exact time, which may lie between frames.
    pub at_ms: f64,
    /// Scatters its pellets. It follows from the gun's seed and the number of shots before this one.
    pub seed: u64,
    /// The half-angle of its cone.
    pub spread_deg: f32,
    /// What recoil and flinch add to the look at this shot, before its own kick.
    pub recoil: HitlabAngles,
}

/// What a HUD and a camera show of a gun.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HitlabGunStatus {
    /// Rounds, or HITLAB_ENDLESS.
    pub magazine: u32,
    pub reserve: u32,
    pub reloading: bool,
    /// From 0 to 1.
    pub reload_progress: f32,
    /// The half-angle of the cone that a shot would have now.
    pub spread_deg: f32,
    /// Add this to the look.
    pub recoil: HitlabAngles,
}

impl HitlabPosture {
    fn checked(self) -> Result<Posture, HitlabStatus> {
        Ok(Posture {
            ads: within(self.ads, 0.0..=1.0, "ads")?,
            crouch: within(self.crouch, 0.0..=1.0, "crouch")?,
            speed_mps: within(self.speed_mps, 0.0..=1e6, "speed_mps")?,
            airborne: self.airborne,
        })
    }
}

fn instant(ms: f64, name: &str) -> Result<Instant, HitlabStatus> {
    Ok(Instant::ZERO + Span::from_ms(within(ms, 0.0..=LATEST_MS, name)?))
}

/// A loaded gun that is ready to fire. The same seed and the same calls give the same shots on every machine.
#[unsafe(no_mangle)]
pub extern "C" fn hitlab_gun_new(seed: u64, out: Option<&mut MaybeUninit<*mut HitlabGun>>) -> HitlabStatus {
    hand_over(out, || Ok(HitlabGun { seed: Seed(seed), ..HitlabGun::default() }))
}

#[unsafe(no_mangle)]
pub extern "C" fn hitlab_gun_free(gun: Option<Box<HitlabGun>>) {
    drop(gun);
}

/// Gives `to` the state of `from`: to roll a prediction back, or to start afresh from a gun that was never used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitlab_gun_copy(to: *mut HitlabGun, from: *const HitlabGun) -> HitlabStatus {
    guard(|| {
        let state = *given(unsafe { from.as_ref() }, "from")?;
        given(unsafe { to.as_mut() }, "to").map(|to| *to = state)
    })
}

/// The next shot that is due by `now_ms`. Call it on every frame, trigger held or not, until `out->fired` is false.
///
/// Shots that fell due in a gap of over 500 ms between two calls are not fired.
#[unsafe(no_mangle)]
pub extern "C" fn hitlab_gun_poll(
    gun: Option<&mut HitlabGun>,
    weapon: Option<&HitlabWeapon>,
    now_ms: f64,
    trigger_held: bool,
    posture: HitlabPosture,
    out: Option<&mut MaybeUninit<HitlabShot>>,
) -> HitlabStatus {
    answer(out, || {
        let (gun, weapon, now) = (given(gun, "gun")?, fitted(weapon)?, instant(now_ms, "now_ms")?);
        let (sprints, posture, before) = (posture.sprinting, posture.checked()?, gun.last_poll.unwrap_or(now));
        if now < before {
            return Err(invalid(format_args!(
                "`now_ms` is {now_ms}, which is before the last poll at {}",
                before.ms()
            )));
        }
        gun.last_poll = Some(now);
        if now - before > LONGEST_FRAME {
            gun.clock.poll(weapon, posture, now, false, None);
        }
        if std::mem::replace(&mut gun.was_sprinting, sprints) || sprints {
            gun.sprint_ended = Some(now);
        }
        let held_from = if std::mem::replace(&mut gun.was_held, trigger_held) { before } else { now };
        if trigger_held {
            gun.state.stop_reload(weapon, held_from, now);
        }
        let raising = Span::from_ms(weapon.handling.sprint_to_fire_ms);
        let raised = gun.sprint_ended.filter(|_| raising > Span::ZERO).map(|ended| ended + raising);
        let ready_at = gun.state.ready_at(weapon).map(|ready| raised.map_or(ready, |raised| ready.max(raised)));
        let Some(at) = gun.clock.poll(weapon, posture, now, trigger_held, ready_at) else {
            return Ok(HitlabShot::default());
        };
        let seed = gun.seed.nth(gun.fired);
        // An edit during a reload can leave the gun empty after all.
        let Ok(discharge) = gun.state.discharge(weapon, at, posture, seed) else { return Ok(HitlabShot::default()) };
        gun.fired += 1;
        Ok(HitlabShot {
            fired: true,
            needs_pull: !weapon.fire_mode(posture.aimed()).repeats(),
            pellets: weapon.damage.pellets,
            at_ms: at.ms(),
            seed: seed.0,
            spread_deg: discharge.spread_deg,
            recoil: HitlabAngles::of(discharge.recoil),
        })
    })
}

/// Lets go of the trigger and pulls it again at an exact time, for input that is stamped between frames.
#[unsafe(no_mangle)]
pub extern "C" fn hitlab_gun_pull(gun: Option<&mut HitlabGun>, at_ms: f64) -> HitlabStatus {
    guard(|| {
        given(gun, "gun")?.clock.pull(instant(at_ms, "at_ms")?);
        Ok(())
    })
}

/// Takes the gun out, which takes the weapon's draw time. It keeps its rounds, and loses a reload that was not over.
#[unsafe(no_mangle)]
pub extern "C" fn hitlab_gun_draw(
    gun: Option<&mut HitlabGun>,
    weapon: Option<&HitlabWeapon>,
    now_ms: f64,
) -> HitlabStatus {
    guard(|| {
        given(gun, "gun")?.state.redraw(fitted(weapon)?, instant(now_ms, "now_ms")?);
        Ok(())
    })
}

/// Starts a reload, unless one is running, the magazine is full or the reserve is empty. No gun reloads by itself.
#[unsafe(no_mangle)]
pub extern "C" fn hitlab_gun_reload(
    gun: Option<&mut HitlabGun>,
    weapon: Option<&HitlabWeapon>,
    now_ms: f64,
) -> HitlabStatus {
    guard(|| {
        given(gun, "gun")?.state.reload(fitted(weapon)?, instant(now_ms, "now_ms")?);
        Ok(())
    })
}

/// Throws the aim of whoever holds `gun`. They were hit by this many pellets of the `attacker`'s shot with this seed.
#[unsafe(no_mangle)]
pub extern "C" fn hitlab_gun_flinch(
    gun: Option<&mut HitlabGun>,
    weapon: Option<&HitlabWeapon>,
    now_ms: f64,
    attacker: Option<&HitlabWeapon>,
    pellets: u32,
    shot_seed: u64,
) -> HitlabStatus {
    guard(|| {
        let (gun, weapon, now) = (given(gun, "gun")?, fitted(weapon)?, instant(now_ms, "now_ms")?);
        let jolt = Jolt::of(&given(attacker, "attacker")?.fitted, pellets, Seed(shot_seed));
        if let Some(jolt) = jolt.filter(|_| pellets > 0) {
            gun.state.flinch(weapon, now, jolt);
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hitlab_gun_status(
    gun: Option<&HitlabGun>,
    weapon: Option<&HitlabWeapon>,
    now_ms: f64,
    posture: HitlabPosture,
    out: Option<&mut MaybeUninit<HitlabGunStatus>>,
) -> HitlabStatus {
    answer(out, || {
        let (state, weapon, now) = (&given(gun, "gun")?.state, fitted(weapon)?, instant(now_ms, "now_ms")?);
        let ammo = state.ammo(weapon, now);
        Ok(HitlabGunStatus {
            magazine: ammo.magazine.unwrap_or(HITLAB_ENDLESS),
            reserve: ammo.reserve.unwrap_or(HITLAB_ENDLESS),
            reloading: ammo.reloading.is_some(),
            reload_progress: ammo.reloading.unwrap_or(0.0),
            spread_deg: state.spread_deg(weapon, now, posture.checked()?),
            recoil: HitlabAngles::of(state.recoil(weapon, now)),
        })
    })
}

/// Where one pellet of a shot goes, after recoil and spread. `look` is the player's, with any bend added.
#[unsafe(no_mangle)]
pub extern "C" fn hitlab_shot_direction(
    shot: Option<&HitlabShot>,
    look: HitlabAngles,
    pellet: u32,
    out: Option<&mut MaybeUninit<HitlabVec3>>,
) -> HitlabStatus {
    answer(out, || {
        let shot = given(shot, "shot")?;
        let aim = (look.angles() + shot.recoil.angles()).normalized().direction();
        if !aim.is_finite() {
            return Err(invalid("the look and the recoil must be finite"));
        }
        let spread_deg = within(shot.spread_deg, 0.0..=90.0, "spread_deg")?;
        Ok(HitlabVec3::of(gun::scatter(aim, spread_deg, Seed(shot.seed), pellet)))
    })
}
