//! Shots and time to kill when every pellet hits, and the ranges at which they change.

use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::weapon::{Delivery, Weapon};
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::gun;
use hitlab_sim::game::gun::{Posture, SLIVER_HP};
use hitlab_sim::game::random::Seed;
use hitlab_sim::time::Instant;
use serde::Serialize;

use super::Firing;

/// A kill that takes more shots than this is not timed.
const MOST_TIMED_SHOTS: u64 = 100_000;

/// Who is shot, where, and from how far.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct KillTarget {
    pub range_m: f64,
    pub zone: Zone,
    pub health: f64,
    /// On top of health.
    #[serde(skip_serializing_if = "is_none")]
    pub shield: f64,
    #[serde(rename = "armor")]
    pub armored: bool,
}

pub(super) fn is_none(shield: &f64) -> bool {
    *shield == 0.0
}

impl KillTarget {
    pub fn of(character: &Character, zone: Zone, range_m: f64) -> Self {
        let (health, shield) = (character.health.into(), character.shield.into());
        Self { range_m, zone, health, shield, armored: character.armored }
    }

    /// The damage from `weapon` that gets through the shield and kills.
    pub(crate) fn withstands(&self, weapon: &Weapon) -> f64 {
        self.health + self.shield / weapon.damage.shield
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct KillTime {
    /// One shot, all pellets, to health.
    pub damage: f64,
    /// `None` if the shots do no damage.
    pub shots: Option<u64>,
    /// From the first shot to the last, with any reloads and no travel time. `None` if the ammunition runs out first.
    pub ttk_ms: Option<f64>,
    /// From the pull of the trigger to the first shot.
    pub windup_ms: f64,
    /// From a pull in mid-sprint to the last shot: sprint to fire, wind-up and time to kill.
    pub from_sprint_ms: Option<f64>,
    pub reloads: u32,
}

/// What one shot takes when all its pellets hit. A blade takes nothing beyond its reach.
pub fn shot_damage(weapon: &Weapon, target: KillTarget) -> f64 {
    if matches!(weapon.delivery, Delivery::Melee { reach_m, radius_m } if target.range_m as f32 > reach_m + radius_m) {
        return 0.0;
    }
    let pellet = gun::pellet_damage(&weapon.damage, target.range_m, target.zone, target.armored, 1.0);
    pellet * f64::from(weapon.damage.pellets)
}

fn shots_to_kill(weapon: &Weapon, target: KillTarget) -> Option<u64> {
    let damage = shot_damage(weapon, target);
    (damage > 0.0).then(|| (((target.withstands(weapon) - f64::from(SLIVER_HP)) / damage).ceil() as u64).max(1))
}

/// Times kills by one weapon, firing it no further than the slowest of them needs.
pub struct KillTimer<'a> {
    weapon: &'a Weapon,
    firing: Firing<'a>,
    /// Each shot's time, and the reloads before it.
    fired: Vec<(Instant, u32)>,
}

impl<'a> KillTimer<'a> {
    pub fn new(weapon: &'a Weapon, posture: Posture) -> Self {
        Self { weapon, firing: Firing::new(weapon, posture, Seed::default()), fired: Vec::new() }
    }

    pub fn kill(&mut self, target: KillTarget) -> KillTime {
        let shots = shots_to_kill(self.weapon, target);
        let first = self.shot(1).map_or(Instant::ZERO, |(at, _)| at);
        let last = shots.and_then(|shots| self.shot(shots));
        KillTime {
            damage: shot_damage(self.weapon, target),
            shots,
            ttk_ms: last.map(|(at, _)| (at - first).ms()),
            windup_ms: first.ms(),
            from_sprint_ms: last.map(|(at, _)| f64::from(self.weapon.handling.sprint_to_fire_ms) + at.ms()),
            reloads: last.map_or(0, |(_, reloads)| reloads),
        }
    }

    fn shot(&mut self, number: u64) -> Option<(Instant, u32)> {
        let number = (number <= MOST_TIMED_SHOTS).then_some(number as usize)?;
        let missing = number.saturating_sub(self.fired.len());
        self.fired.extend(self.firing.by_ref().take(missing).map(|shot| (shot.at, shot.reloads)));
        self.fired.get(number - 1).copied()
    }
}

/// A stretch of range over which a kill takes the same shots.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Breakpoint {
    pub from_m: f64,
    pub to_m: f64,
    pub shots: Option<u64>,
    pub ttk_ms: Option<f64>,
}

/// The stretches from 0 to `farthest_m`, to the millimeter. Damage that fades to nothing has endless ones, so the
/// list may end early.
pub fn breakpoints(weapon: &Weapon, posture: Posture, target: KillTarget, farthest_m: f64) -> Vec<Breakpoint> {
    const MOST: usize = 100;
    let shots_at = |range_m| shots_to_kill(weapon, KillTarget { range_m, ..target });
    // Between two corners damage only falls or only rises, so a change there can be found by halving.
    let mut corners: Vec<f64> = weapon.damage.falloff.corners().iter().map(|[range_m, _]| *range_m).collect();
    corners.retain(|&range_m| range_m < farthest_m);
    corners.push(farthest_m);
    let mut timer = KillTimer::new(weapon, posture);
    let (mut stretches, mut start) = (Vec::new(), Some(0.0));
    while let Some(from_m) = start.filter(|_| stretches.len() < MOST) {
        let KillTime { shots, ttk_ms, .. } = timer.kill(KillTarget { range_m: from_m, ..target });
        let changed = corners.iter().find(|&&range_m| range_m > from_m && shots_at(range_m) != shots);
        start = changed.map(|&beyond| first_where(from_m, beyond, |range_m| shots_at(range_m) != shots));
        let [from_m, to_m] = [from_m, start.unwrap_or(farthest_m)].map(|range_m| (range_m * 1e3).round() / 1e3);
        stretches.push(Breakpoint { from_m, to_m, shots, ttk_ms });
    }
    stretches
}

fn first_where(mut before: f64, mut after: f64, holds: impl Fn(f64) -> bool) -> f64 {
    while after - before > 1e-5 {
        let middle = (before + after) / 2.0;
        *(if holds(middle) { &mut after } else { &mut before }) = middle;
    }
    after
}

/// How far a plot by range reaches: past the weapon's last change and past `least_m`, in round steps.
pub fn plotted_range_m(weapon: &Weapon, least_m: f64) -> f64 {
    if let Delivery::Melee { reach_m, radius_m } = weapon.delivery {
        return f64::from(reach_m + radius_m).ceil() + 1.0;
    }
    let last = weapon.damage.falloff.corners().last().map_or(0.0, |[range_m, _]| range_m * 1.1);
    (last.max(least_m).max(60.0) / 20.0).ceil() * 20.0
}
