//! Where a held trigger puts its bullets, and how the cone opens and closes.

use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::gun;
use hitlab_sim::game::gun::Posture;
use hitlab_sim::game::random::Seed;
use hitlab_sim::time::{Instant, Span, ms};

use super::{Firing, Shot};

/// The length of a spray from a weapon that never reloads.
const ENDLESS_SPRAY: u32 = 30;
const LONGEST_SPRAY: u32 = 200;

/// Many magazines emptied at one point, with no correction.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spray {
    /// For each bullet of the magazine, where its pellets went in all the magazines.
    pub marks: Vec<Vec<Angles>>,
    /// For each bullet, the mean offset that recoil gave it.
    pub path: Vec<Angles>,
}

impl Spray {
    /// How many bullets one spray has.
    pub fn length(weapon: &Weapon) -> usize {
        weapon.ammo.magazine.unwrap_or(ENDLESS_SPRAY).min(LONGEST_SPRAY) as usize
    }

    pub fn of(weapon: &Weapon, posture: Posture, magazines: u32, seed: Seed) -> Self {
        let bullets = Self::length(weapon);
        let mut spray = Self { marks: vec![Vec::new(); bullets], path: vec![Angles::ZERO; bullets] };
        for magazine in 0..magazines {
            let shots = Firing::new(weapon, posture, seed.nth(magazine.into()));
            for ((marks, mean), shot) in spray.marks.iter_mut().zip(&mut spray.path).zip(shots) {
                let pellet = |pellet| gun::scatter(shot.recoil.direction(), shot.spread_deg, shot.seed, pellet);
                marks.extend((0..weapon.damage.pellets).map(pellet).map(Angles::of));
                *mean += shot.recoil * (1.0 / magazines as f32);
            }
        }
        spray
    }
}

/// The cone as `[seconds, degrees]`, while the trigger is held for `hold` or one magazine, and on until `until`.
pub fn spread_over_time(weapon: &Weapon, posture: Posture, hold: Span, until: Span) -> Vec<[f64; 2]> {
    let held = |shot: &Shot| shot.reloads == 0 && shot.at < Instant::ZERO + hold;
    let shots: Vec<Shot> = Firing::new(weapon, posture, Seed::default()).take_while(held).collect();
    let mut curve: Vec<[f64; 2]> = shots.first().map(|shot| [0.0, shot.spread_deg.into()]).into_iter().collect();
    for (index, shot) in shots.iter().enumerate() {
        let end = shots.get(index + 1).map_or(Instant::ZERO + until, |next| next.at);
        let times = (0..).map(|step| shot.at + ms(10) * step).take_while(|&at| at < end).chain([end]);
        curve.push([shot.at.secs(), shot.spread_deg.into()]);
        curve.extend(times.map(|at| [at.secs(), shot.gun.spread_deg(weapon, at, posture).into()]));
    }
    curve
}
