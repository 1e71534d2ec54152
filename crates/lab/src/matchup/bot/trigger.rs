//! When to fire. The longer a gun takes to fire again, the longer a player waits for the aim and the cone to settle.

use glam::FloatExt;
use hitlab_sim::assets::weapon::Fire;
use hitlab_sim::bots::TriggerFinger;
use hitlab_sim::game::gun::{self, Gun};
use hitlab_sim::game::view::{Me, View};
use hitlab_sim::time::{Instant, Span, ms};

use crate::matchup::ballistics::splash_m;
use crate::matchup::contender::Contender;
use crate::matchup::tactic::{BODY_RADIUS_M, Tactic, hit_share};

/// A gun that fires this often gets half of a player's care.
const HALF_CARE_S: f32 = 0.25;
/// How far off the crosshair may seem, in target radii: with no care, and with all.
const TOLERANCE: [f32; 2] = [5.0, 0.8];
/// Each wait this long adds the first tolerance again.
const IMPATIENCE_S: f32 = 0.6;
/// A spray that has begun goes on until it is this many times worse than what began it.
const PERSISTENCE: f32 = 3.0;
/// It waits no longer than this, past the ADS time, for a cone to close.
const LONGEST_WAIT: Span = ms(700);
/// Pulls of the trigger a second, at skill 0 and at skill 1.
const CLICKS_HZ: [f32; 2] = [5.0, 7.0];
/// A player who stops to fire does so this long before the gun is ready.
const STOPPING: Span = ms(500);
/// A blade is swung from this far outside its reach.
const LUNGE_M: f32 = 0.3;

pub struct TriggerDiscipline {
    finger: TriggerFinger,
    /// From one pull's last shot to the next one's first.
    cycle: Span,
    click: Span,
    /// From 0 to 1.
    care: f32,
    /// The cone once the sights are up, the feet have settled and the bloom is gone.
    best_spread_deg: f32,
    is_firing: bool,
    /// Since when it could have fired, and since when the cone has been good enough.
    ready_since: Option<Instant>,
    steady_since: Option<Instant>,
}

impl TriggerDiscipline {
    pub fn new(contender: &Contender, tactic: Tactic) -> Self {
        let weapon = contender.weapon();
        let rate = gun::rate_limit(weapon, tactic.ads);
        let pull_s = rate.burst as f32 / rate.shots_per_s as f32;
        let cycle = match *weapon.fire_mode(tactic.ads) {
            Fire::Burst { pause_ms, .. } => Span::from_ms(pause_ms),
            _ => Span::from_secs(pull_s),
        };
        let posture = tactic.posture(weapon, contender.character());
        Self {
            finger: TriggerFinger::default(),
            cycle,
            click: Span::from_hz(CLICKS_HZ[0].lerp(CLICKS_HZ[1], contender.hand.skill)),
            care: pull_s / (pull_s + HALF_CARE_S),
            best_spread_deg: Gun::default().spread_deg(weapon, Instant::ZERO, posture),
            is_firing: false,
            ready_since: None,
            steady_since: None,
        }
    }

    pub fn shots(&self) -> u64 {
        self.finger.shots
    }

    pub fn is_about_to_fire(&self, view: &View) -> bool {
        let is_loaded = view.me.as_ref().is_some_and(|me| me.ammo.reloading.is_none());
        is_loaded && self.has_rested(view, self.cycle - STOPPING)
    }

    /// Call it in every frame. `off_by` is `None` until the hand has found the target.
    pub fn pull(&mut self, view: &View, me: &Me, off_by: Option<f32>, range_m: f32) -> bool {
        let weapon = view.weapon();
        let mode = weapon.fire_mode(me.body.motion.posture().aimed());
        // A pull ends a reload shell by shell, and the shot is then weighed as any other.
        let interrupts = me.ammo.reloading.is_some() && weapon.ammo.shell_ms.is_some() && off_by.is_some();
        let off_by = off_by.filter(|_| me.ready && range_m <= weapon.reach_m() + LUNGE_M);
        let wanted = match (off_by, mode) {
            (None, _) => false,
            // Letting go would lose the charge or the spin.
            (Some(_), Fire::Charge { .. } | Fire::SpinUp { .. }) => true,
            (Some(off_by), _) => self.is_worth_it(view, me, off_by, range_m),
        };
        if wanted || off_by.is_none() {
            (self.ready_since, self.steady_since) = (None, None);
        }
        self.is_firing = wanted && matches!(mode, Fire::Auto { .. }) && self.care < 0.5;
        self.finger.pull(view, interrupts || (wanted && (mode.repeats() || self.has_rested(view, self.click))))
    }

    fn has_rested(&self, view: &View, span: Span) -> bool {
        self.finger.last_shot.is_none_or(|last| view.time - last >= span)
    }

    fn is_worth_it(&mut self, view: &View, me: &Me, off_by: f32, range_m: f32) -> bool {
        let (weapon, is_due) = (view.weapon(), self.has_rested(view, self.cycle));
        let waited = |since: &mut Option<Instant>, waits: bool| {
            *since = since.or(Some(view.time)).filter(|_| waits);
            since.map_or(Span::ZERO, |since| view.time - since)
        };
        let slack = if self.is_firing { PERSISTENCE } else { 1.0 };
        let [now, best] = [me.spread_deg, self.best_spread_deg].map(|spread_deg| hit_share(spread_deg, 0.0, range_m));
        let is_overdue = waited(&mut self.ready_since, is_due) > Span::from_ms(weapon.ads.time_ms) + LONGEST_WAIT;
        let is_steady = now * slack >= best * self.care || is_overdue;

        let impatience = 1.0 + waited(&mut self.steady_since, is_due && is_steady).secs_f32() / IMPATIENCE_S;
        let pattern_m = if weapon.damage.pellets > 1 { me.spread_deg.to_radians() * range_m } else { 0.0 };
        let tolerance =
            TOLERANCE[0].lerp(TOLERANCE[1], self.care) + (pattern_m + splash_m(weapon)) / 2.0 / BODY_RADIUS_M;
        is_steady && off_by <= tolerance * impatience * slack
    }
}
