//! Scores a trial from the shooter's screen alone, so that it serves the fast path, the full simulation and a person.

use glam::Vec2;
use hitlab_rewind::geometry::Ray;
use hitlab_sim::bots::hand;
use hitlab_sim::game::body::VICTIM;
use hitlab_sim::game::body::Vitals;
use hitlab_sim::game::effect::{EffectKind, MarkerState};
use hitlab_sim::game::view::View;
use hitlab_sim::time::{Instant, Span, ms};

use super::task::Task;

/// The crosshair must stay this long to have acquired a target: sweeping across it is not enough.
const HOLD: Span = ms(100);
/// Tracking is counted from here, so that it is not the first turn that is measured.
const TRACKING_FROM: Span = ms(1000);
/// Overshoot is looked for this long after the crosshair first draws level with the target.
const OVERSHOOT_WINDOW: Span = ms(500);

/// What one trial came to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TrialScore {
    pub length: Span,
    /// When the first hold on the target began, if there was one.
    pub acquire: Option<Span>,
    /// The share of time that the crosshair was on the shape being aimed at.
    pub tracking: f64,
    /// How far the first turn went past the target's far edge.
    pub overshoot_deg: f64,
    pub shots: u32,
    /// Shots that hit in any zone.
    pub hits: u32,
    /// Shots that magnetism bent.
    pub bent: u32,
    /// When the damage came to a kill, or the last target died.
    pub kill: Option<Span>,
    /// All the turning by each source, whatever its direction.
    pub stick_deg: f64,
    pub slowdown_deg: f64,
    pub pull_deg: f64,
    pub snap_deg: f64,
}

#[derive(Clone, Debug)]
pub struct Score {
    task: Task,
    aimed_shape: usize,
    started: Instant,
    on_target_since: Option<Span>,
    on_target: Span,
    /// −1 when the first turn is to the left, and 1 when to the right.
    approach: f32,
    drew_level: Option<Span>,
    vitals: Vitals,
    /// The markers that count as hits.
    counted: &'static [MarkerState],
    outcome: TrialScore,
}

impl Score {
    /// `view` is the trial's first frame.
    pub fn new(task: Task, view: &View) -> Self {
        Self {
            task,
            aimed_shape: view.rules.character(VICTIM).shape_of(task.brief().zone),
            started: view.time,
            on_target_since: None,
            on_target: Span::ZERO,
            approach: nearest(task, view).map_or(1.0, |seen| seen.error.x.signum()),
            drew_level: None,
            vitals: Vitals::full(view.rules.character(VICTIM)),
            counted: &[MarkerState::Predicted],
            outcome: TrialScore::default(),
        }
    }

    /// Counts the hits that a server confirms. A client does not foresee those of every projectile.
    pub fn by_the_server(self) -> Self {
        Self { counted: &[MarkerState::Confirmed, MarkerState::Killed], ..self }
    }

    pub fn is_over(&self) -> bool {
        self.outcome.length >= self.task.duration() || (self.task.lethal() && self.outcome.kill.is_some())
    }

    pub fn outcome(&self) -> TrialScore {
        let counted = self.outcome.length - TRACKING_FROM;
        TrialScore { tracking: if counted > Span::ZERO { self.on_target.ratio(counted) } else { 0.0 }, ..self.outcome }
    }

    pub fn watch(&mut self, view: &View) {
        if self.is_over() {
            return;
        }
        let elapsed = view.time - self.started;
        let dt = elapsed - std::mem::replace(&mut self.outcome.length, elapsed);
        self.watch_crosshair(view, elapsed, dt);
        self.watch_first_turn(view, elapsed);
        self.watch_shots(view, elapsed);

        let degrees = |rate_dps: [f32; 2]| f64::from(Vec2::from(rate_dps).length() * dt.secs_f32());
        self.outcome.stick_deg += degrees(view.aim.stick_dps);
        self.outcome.slowdown_deg += degrees(view.aim.slowdown_dps);
        self.outcome.pull_deg += degrees(view.aim.pull_dps);
        self.outcome.snap_deg += degrees(view.aim.snap_dps);
    }

    fn watch_crosshair(&mut self, view: &View, elapsed: Span, dt: Span) {
        let ray = Ray::new(view.camera.eye.into(), view.camera.aim.direction().into(), 2000.0);
        let mut shapes = view.targets().filter_map(|body| body.shapes.get(self.aimed_shape));
        if !ray.is_ok_and(|ray| shapes.any(|shape| shape.cast_ray(&ray).is_some())) {
            self.on_target_since = None;
            return;
        }
        self.on_target += dt.min(elapsed - TRACKING_FROM).max(Span::ZERO);
        let since = *self.on_target_since.get_or_insert(elapsed);
        if elapsed - since >= HOLD {
            self.outcome.acquire.get_or_insert(since);
        }
    }

    fn watch_first_turn(&mut self, view: &View, elapsed: Span) {
        if self.drew_level.is_some_and(|level| elapsed - level > OVERSHOOT_WINDOW) {
            return;
        }
        let Some(seen) = nearest(self.task, view) else { return };
        let past_deg = -seen.error.x * self.approach;
        if past_deg >= -seen.radius_deg {
            self.drew_level.get_or_insert(elapsed);
            self.outcome.overshoot_deg = self.outcome.overshoot_deg.max((past_deg - seen.radius_deg).into());
        }
    }

    fn watch_shots(&mut self, view: &View, elapsed: Span) {
        let me = view.me.as_ref().map(|me| me.body.key.player);
        for effect in view.effects.fresh() {
            match effect.kind {
                EffectKind::Muzzle { player } if Some(player) == me => {
                    self.outcome.shots += 1;
                    self.outcome.bent += u32::from(view.aim.bend_deg != [0.0; 2]);
                }
                EffectKind::Marker { state, damage, .. } if self.counted.contains(&state) => {
                    self.outcome.hits += 1;
                    self.vitals.take(damage, view.weapon().damage.shield);
                }
                _ => {}
            }
        }
        if if self.task.lethal() { view.targets().next().is_none() } else { self.vitals.health <= 0.0 } {
            self.outcome.kill.get_or_insert(elapsed);
        }
    }
}

fn nearest(task: Task, view: &View) -> Option<hand::Sighting> {
    let sightings = view.targets().filter_map(|body| hand::sight(view, body, task.brief().zone));
    sightings.min_by(|a, b| a.error.length_squared().total_cmp(&b.error.length_squared()))
}
