//! Time to kill as it goes in a fight: with spread, recoil, reloads, flinch and a shooter who sometimes misses.

use glam::Vec3;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::gun;
use hitlab_sim::game::gun::{Gun, Jolt, Posture, SLIVER_HP};
use hitlab_sim::game::random::Seed;
use hitlab_sim::time::{Instant, Span, ms};

use super::{Dummy, Firing, KillTarget, Shot, shot_damage};

/// A trial that has not killed this long after its first shot has failed.
const PATIENCE: Span = ms(8000);
/// How quickly a shooter with full control steers a drift back onto the target: its time constant. An assumed value.
const STEERING: Span = ms(250);

/// How well the shooter aims.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShooterSkill {
    /// The share of shots fired with the crosshair on the zone's center. The others miss outright.
    pub accuracy: f32,
    /// The share of each kick that is pulled back out at once. The rest is steered out, the sooner the higher this is.
    pub recoil_control: f32,
}

/// The trials at one range, summed up. A time is `None` if too few of the trials killed to give it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PracticalKill {
    pub range_m: f64,
    /// From the first shot to the last, with no travel time: the mean of the middle half of the trials. A median would
    /// jump by a whole reload at the range where half of the kills need one.
    pub typical_ms: Option<f64>,
    pub p10_ms: Option<f64>,
    pub p90_ms: Option<f64>,
    /// The share of trials that killed in time.
    pub killed: f64,
}

/// Seeded trials against a body that stands still, at several ranges at once. More can be run at any time.
#[derive(Clone, Debug)]
pub struct Practical {
    weapon: Weapon,
    posture: Posture,
    marksman: ShooterSkill,
    seed: Seed,
    dummy: Dummy,
    /// What the target shoots back with.
    enemy: Option<Weapon>,
    /// For each range, the times of the trials that killed, sorted.
    lanes: Vec<(KillTarget, Vec<Span>)>,
    trials: u32,
}

impl Practical {
    pub fn new(
        weapon: &Weapon,
        posture: Posture,
        marksman: ShooterSkill,
        dummy: &Dummy,
        targets: impl IntoIterator<Item = KillTarget>,
        seed: Seed,
    ) -> Self {
        let lanes = targets.into_iter().map(|target| (target, Vec::new())).collect();
        Self { weapon: weapon.clone(), posture, marksman, seed, dummy: dummy.clone(), enemy: None, lanes, trials: 0 }
    }

    /// The target fires back from the shooter's first shot on, as accurately, and each of its hits gives a whole flinch.
    pub fn under_fire_from(self, enemy: Option<&Weapon>) -> Self {
        Self { enemy: enemy.cloned(), ..self }
    }

    pub fn trials(&self) -> u32 {
        self.trials
    }

    /// Runs one more trial at every range, and returns how many pellets it traced, as a measure of the work.
    pub fn run_trial(&mut self) -> usize {
        let reachable = |(target, _): &(KillTarget, _)| shot_damage(&self.weapon, *target) > 0.0;
        let mut standing: Vec<(usize, f64)> = self
            .lanes
            .iter()
            .enumerate()
            .filter(|(_, lane)| reachable(lane))
            .map(|(at, lane)| (at, lane.0.withstands(&self.weapon)))
            .collect();
        let (mut first, mut work) = (None, 1);
        let (mut steered, mut before) = (Angles::ZERO, Span::ZERO);
        let seed = self.seed.nth(self.trials.into());
        let returned = self.enemy.iter().flat_map(|enemy| {
            let shots = Firing::new(enemy, self.posture, seed.named("enemy"));
            shots.map(|shot| (shot, Jolt::of(enemy, enemy.damage.pellets, shot.seed)))
        });
        // This gun is never fired, so its recoil is the flinch alone.
        let (mut returned, mut flinching) = (returned.peekable(), Gun::default());
        for shot in Firing::new(&self.weapon, self.posture, seed) {
            let elapsed = shot.at - *first.get_or_insert(shot.at);
            if standing.is_empty() || elapsed > PATIENCE {
                break;
            }
            let now = Instant::ZERO + elapsed;
            while let Some((hit, jolt)) = returned.next_if(|(hit, _)| hit.at < now) {
                if let Some(jolt) = jolt.filter(|_| is_on_target(&hit, self.marksman)) {
                    flinching.flinch(&self.weapon, hit.at, jolt);
                }
            }
            // Left to add up, the drift would carry the rest of the magazine over the target's head.
            let waited = (elapsed - std::mem::replace(&mut before, elapsed)).ratio(STEERING) as f32;
            steered += (shot.recoil - steered) * (1.0 - libm::expf(-waited * self.marksman.recoil_control));
            // A shooter learns a gun's recoil, but cannot foresee a hit.
            let drift = (shot.recoil - steered) * (1.0 - self.marksman.recoil_control);
            let pellets = self.pellets(&shot, drift + flinching.recoil(&self.weapon, now));
            work += 1 + pellets.len() * standing.len();
            for (lane, health) in &mut standing {
                *health -= pellets.iter().map(|&pellet| self.damage(self.lanes[*lane].0, pellet)).sum::<f64>();
            }
            for (lane, _) in standing.extract_if(.., |(_, health)| *health <= SLIVER_HP.into()) {
                let times = &mut self.lanes[lane].1;
                times.insert(times.partition_point(|&time| time < elapsed), elapsed);
            }
        }
        self.trials += 1;
        work
    }

    pub fn results(&self) -> Vec<PracticalKill> {
        let trials = f64::from(self.trials.max(1));
        let sum_up = |(target, times): &(KillTarget, Vec<Span>)| {
            // A trial with no kill ranks after every other.
            let ranked: Vec<_> = (0..self.trials as usize).map(|rank| times.get(rank)).collect();
            let at = |percent| hitlab_sim::quantile::quantile(&ranked, percent)?.upper.map(|time| time.ms());
            let middle = times.get(ranked.len() / 4..ranked.len() - ranked.len() / 4).filter(|it| !it.is_empty());
            let typical_ms = middle.map(|times| times.iter().map(|time| time.ms()).sum::<f64>() / times.len() as f64);
            let (p10_ms, p90_ms) = (at(10), at(90));
            PracticalKill { range_m: target.range_m, typical_ms, p10_ms, p90_ms, killed: times.len() as f64 / trials }
        };
        self.lanes.iter().map(sum_up).collect()
    }

    fn pellets(&self, shot: &Shot, offset: Angles) -> Vec<Vec3> {
        if !is_on_target(shot, self.marksman) {
            return Vec::new();
        }
        let aim = offset.direction();
        (0..self.weapon.damage.pellets).map(|pellet| gun::scatter(aim, shot.spread_deg, shot.seed, pellet)).collect()
    }

    fn damage(&self, target: KillTarget, direction: Vec3) -> f64 {
        let zone = self.dummy.zone_hit(&self.weapon, target.range_m as f32, direction);
        zone.map_or(0.0, |zone| gun::pellet_damage(&self.weapon.damage, target.range_m, zone, target.armored, 1.0))
    }
}

fn is_on_target(shot: &Shot, skill: ShooterSkill) -> bool {
    shot.seed.named("accuracy").stream().chance(skill.accuracy)
}
