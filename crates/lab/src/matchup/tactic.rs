//! Whether a player aims down sights and stops to fire: each way is timed on paper, and the quickest is played.

use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::hand::AimDevice;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::gun::Posture;
use hitlab_sim::game::random::{Random, Seed};

use crate::weapon::{Firing, KillTarget, shot_damage};

/// Half the width of a torso with its arms.
pub const BODY_RADIUS_M: f32 = 0.25;
const BODY_HALF_HEIGHT_M: f32 = 0.55;
/// The standard deviation of the aim at a strafing body, across it and along it.
const AIM_ERROR_M: [f32; 2] = [0.25, 0.15];
/// What a thumb adds to that from the hip.
const THUMB_ERROR_DEG: f32 = 0.35;
/// The share of the recoil that ends up as error.
const UNCONTROLLED: f32 = 0.15;
/// From reacting to being on target. The sights come up meanwhile.
const ACQUIRING_S: f32 = 0.25;
/// A player who stands still is easier to hit, so stopping pays only if it kills this many times as fast. Merely
/// slowing down costs far less. Fitted to fights with each tactic forced.
const EXPOSURE: f32 = 2.0;
/// Players misjudge the times by this share, so that win rates do not jump where two ways are about as good.
const MISJUDGMENT: f32 = 0.03;
const MOST_SHOTS: usize = 120;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tactic {
    pub ads: bool,
    /// It stands still for its shots, and strafes between slow ones and while it reloads.
    pub stops: bool,
}

/// What a tactic is chosen for.
#[derive(Clone, Copy)]
pub struct Engagement<'a> {
    pub weapon: &'a Weapon,
    pub own: &'a Character,
    pub enemy: &'a Character,
    pub device: AimDevice,
    pub distance_m: f32,
    /// Whether the sights can be up before the fight starts.
    pub is_pre_aimed: bool,
}

impl Tactic {
    pub const ALL: [Self; 4] = [
        Self { ads: false, stops: false },
        Self { ads: true, stops: false },
        Self { ads: false, stops: true },
        Self { ads: true, stops: true },
    ];
    /// `auto` leaves the choice to the player. The rest are in the order of [`Self::ALL`].
    pub const NAMES: [&str; 5] = ["auto", "hip", "ads", "hip-still", "ads-still"];

    /// `None` for `auto`.
    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES[1..].iter().position(|known| *known == name).map(|index| Self::ALL[index])
    }

    pub(super) fn best(engagement: Engagement, random: &mut Random) -> Self {
        let costs = Self::ALL.map(|tactic| tactic.cost_s(engagement) * (1.0 + MISJUDGMENT * random.normal()));
        let quickest = Self::ALL.into_iter().zip(costs).min_by(|a, b| a.1.total_cmp(&b.1));
        quickest.expect("there are four tactics").0
    }

    /// How the player holds themselves once they have settled into it.
    pub(super) fn posture(self, weapon: &Weapon, character: &Character) -> Posture {
        let ads = f32::from(self.ads);
        let speed_mps = if self.stops { 0.0 } else { character.movement.run_mps * weapon.move_speed(ads) };
        Posture { ads, speed_mps, ..Posture::default() }
    }

    /// The expected time to kill, made longer by how easy a target the player is meanwhile.
    fn cost_s(self, Engagement { weapon, own, enemy, device, distance_m, is_pre_aimed }: Engagement) -> f32 {
        let posture = self.posture(weapon, own);
        let range_m = distance_m.min(weapon.reach_m());
        let target = KillTarget::of(enemy, Zone::Chest, range_m.into());
        let (health, damage) = (target.withstands(weapon) as f32, shot_damage(weapon, target) as f32);
        let zoom = if self.ads { weapon.ads.zoom } else { 1.0 };
        let unsteady_deg = if device == AimDevice::Thumb { THUMB_ERROR_DEG / zoom } else { 0.0 };

        // A bullet's damage past the kill is wasted, while pellets add up in small steps.
        let needed = if weapon.damage.pellets > 1 { (health / damage).max(0.5) } else { (health / damage).ceil() };
        let (mut landed, mut last_s, mut killed_s) = (0.0, 0.0, None);
        for shot in Firing::new(weapon, posture, Seed::default()).take(MOST_SHOTS) {
            let error_deg = libm::hypotf(unsteady_deg, shot.recoil.length() * UNCONTROLLED);
            let (share, at_s) = (hit_share(shot.spread_deg, error_deg, range_m), shot.at.secs() as f32);
            if landed + share >= needed {
                killed_s = Some(last_s + (at_s - last_s) * (needed - landed) / share);
                break;
            }
            (landed, last_s) = (landed + share, at_s);
        }
        let firing_s = killed_s.unwrap_or_else(|| (last_s * needed / landed.max(1e-3)).min(1e6));
        let raising_s = if self.ads && !is_pre_aimed { weapon.ads.time_ms / 1000.0 } else { 0.0 };
        let slowness = 1.0 - (posture.speed_mps / own.movement.run_mps).min(1.0);
        (raising_s.max(ACQUIRING_S) + firing_s) * (1.0 + (EXPOSURE - 1.0) * slowness * slowness)
    }
}

/// Roughly the share of pellets that hit a body, from a cone of `spread_deg` and an aim that is `error_deg` less steady
/// than the best.
pub fn hit_share(spread_deg: f32, error_deg: f32, range_m: f32) -> f32 {
    let scatter_m = libm::hypotf(spread_deg / 2.0, error_deg).to_radians() * range_m;
    let within =
        |half_m: f32, error_m| libm::erff(half_m / libm::hypotf(error_m, scatter_m) / std::f32::consts::SQRT_2);
    within(BODY_RADIUS_M, AIM_ERROR_M[0]) * within(BODY_HALF_HEIGHT_M, AIM_ERROR_M[1])
}
