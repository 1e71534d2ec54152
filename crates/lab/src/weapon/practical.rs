//! Time to kill as it goes in a fight: with spread, recoil, reloads and a shooter who sometimes misses.

use glam::Vec3;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::gun;
use hitlab_sim::game::gun::{Posture, SLIVER_HP};
use hitlab_sim::game::random::Seed;
use hitlab_sim::time::{Span, ms};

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

/// The trials at one range, summed up. A quantile is `None` if that share of the trials did not kill.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PracticalKill {
    pub range_m: f64,
    /// From the first shot to the last, with no travel time.
    pub median_ms: Option<f64>,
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
        Self { weapon: weapon.clone(), posture, marksman, seed, dummy: dummy.clone(), lanes, trials: 0 }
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
            .map(|(at, lane)| (at, lane.0.health))
            .collect();
        let (mut first, mut work) = (None, 1);
        let (mut steered, mut before) = (Angles::ZERO, Span::ZERO);
        for shot in Firing::new(&self.weapon, self.posture, self.seed.nth(self.trials.into())) {
            let elapsed = shot.at - *first.get_or_insert(shot.at);
            if standing.is_empty() || elapsed > PATIENCE {
                break;
            }
            // Left to add up, the drift would carry the rest of the magazine over the target's head.
            let waited = (elapsed - std::mem::replace(&mut before, elapsed)).ratio(STEERING) as f32;
            steered += (shot.recoil - steered) * (1.0 - libm::expf(-waited * self.marksman.recoil_control));
            let pellets = self.pellets(&shot, shot.recoil - steered);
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
            let (median_ms, p10_ms, p90_ms) = (at(50), at(10), at(90));
            PracticalKill { range_m: target.range_m, median_ms, p10_ms, p90_ms, killed: times.len() as f64 / trials }
        };
        self.lanes.iter().map(sum_up).collect()
    }

    fn pellets(&self, shot: &Shot, drift: Angles) -> Vec<Vec3> {
        if !shot.seed.named("accuracy").stream().chance(self.marksman.accuracy) {
            return Vec::new();
        }
        let aim = (drift * (1.0 - self.marksman.recoil_control)).direction();
        (0..self.weapon.damage.pellets).map(|pellet| gun::scatter(aim, shot.spread_deg, shot.seed, pellet)).collect()
    }

    fn damage(&self, target: KillTarget, direction: Vec3) -> f64 {
        let zone = self.dummy.zone_hit(&self.weapon, target.range_m as f32, direction);
        zone.map_or(0.0, |zone| gun::pellet_damage(&self.weapon.damage, target.range_m, zone, target.armored, 1.0))
    }
}
