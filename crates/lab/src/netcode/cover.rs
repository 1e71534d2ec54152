//! A victim runs behind a wall under fire. How often, how late and how deep is it hit after it got there?

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;
use hitlab_rewind::geometry::Shape;
use hitlab_sim::assets::map::{Block, Surface};
use hitlab_sim::bots::{AimPoint, Marksman, Pilot};
use hitlab_sim::game::body::{BodyMotion, PlayerId, SHOOTER, VICTIM, WorldState};
use hitlab_sim::game::effect::EffectKind;
use hitlab_sim::game::input::Input;
use hitlab_sim::game::rules::Rules;
use hitlab_sim::game::view::View;
use hitlab_sim::game::{sight, skeleton};
use hitlab_sim::judge::Ledger;
use hitlab_sim::sim::{Observer, Sim};
use hitlab_sim::time::{Instant, Span, ms};

use super::outage::{OUTAGE, Outages};
use super::spot::{self, Dash};
use super::staging::{self, DISTANCE, PATIENCE, StartCue};
use crate::harness::{About, Amount, Cell, Experiment, Headline, Measured, Metric, NETCODE_AXES, Trial, typed};

/// The wall covers from x = 0 to here, which no rewind cap lets a runner pass.
const WALL_END_M: f32 = 80.0;
/// Past this, no part of a body shows.
const HIDDEN_M: f32 = 1.5;
/// About how long after its cue the victim is seen to run, on a usual link.
const SEEN_AFTER: Span = ms(200);
/// How long a trial is worth watching after the victim is hidden.
const AFTERMATH: Span = ms(1500);
/// How finely the last instant in the open is searched for.
const RESOLUTION: Span = Span::from_nanos(500_000);

/// The keys of the results that are measured twice.
const ON_SERVER: [&str; 6] = ["behind_cover", "unfair_rate", "late_ms", "late_ms_max", "depth_m", "depth_m_max"];
const ON_SCREEN: [&str; 6] = [
    "screen_behind_cover",
    "screen_unfair_rate",
    "screen_late_ms",
    "screen_late_ms_max",
    "screen_depth_m",
    "screen_depth_m_max",
];

pub struct Cover;

static ABOUT: About = About {
    name: "cover",
    title: "Shot behind cover",
    question: "What does a rewind cap trade: the shooter's lost hits against the victim's hits behind cover?",
    common: NETCODE_AXES,
    axes: &[staging::distance_axis(2.0, |cell| {
        spot::unless_chosen(cell, typed(staging::range_m(&cell.setup).max(2.0)))
    })],
    usual: &[("max_rewind_ms", "0,50,100,150,200,250,300,400"), ("rtt_ms", "60,150,250"), ("jitter_ms", "15")],
    amount: Amount::Trials(60),
    seconds_each: 2.5,
    metrics: &[
        Metric::sum("hits", "Hits"),
        Metric::sum("behind_cover", "Behind cover").lower_is_better(),
        Metric::rate("unfair_rate", "Unfair hits").lower_is_better(),
        Metric::rate("lost_rate", "Lost hits").lower_is_better(),
        OUTAGE,
        Metric::max("late_ms_max", "Latest hit", "ms").lower_is_better(),
        Metric::max("depth_m_max", "Deepest hit", "m").lower_is_better().decimals(2),
        Metric::mean("late_ms", "Mean lateness", "ms").lower_is_better().detail(),
        Metric::mean("depth_m", "Mean depth", "m").lower_is_better().detail().decimals(2),
        Metric::max("speed_mps", "Victim's speed", "m/s").detail(),
        Metric::sum("screen_behind_cover", "Behind cover on the victim's screen").lower_is_better().detail(),
        Metric::rate("screen_unfair_rate", "Unfair hits on the victim's screen").lower_is_better().detail(),
        Metric::mean("screen_late_ms", "Mean lateness on the victim's screen", "ms").lower_is_better().detail(),
        Metric::mean("screen_depth_m", "Mean depth on the victim's screen", "m").lower_is_better().detail().decimals(2),
        Metric::max("screen_late_ms_max", "Latest on the victim's screen", "ms").lower_is_better().detail(),
        Metric::max("screen_depth_m_max", "Deepest on the victim's screen", "m").lower_is_better().detail().decimals(2),
        Metric::counts("causes", "Causes of lost hits").usually(staging::USUAL_CAUSES).detail(),
    ],
    plots: &[
        Headline::Tradeoff { x: "unfair_rate", y: "lost_rate", along: "max_rewind_ms" },
        Headline::Lines { metric: "depth_m_max", along: "max_rewind_ms" },
    ],
    real_time: false,
};

impl Experiment for Cover {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn refusal(&self, cell: &Cell) -> Option<String> {
        spot::refusal(cell, VICTIM.index(), &[DISTANCE]).or_else(|| staging::too_many_in_the_air(cell))
    }

    fn shared_defaults(&self) -> &'static [&'static str] {
        &[DISTANCE]
    }

    fn plays_at_spots(&self) -> bool {
        true
    }

    fn run(&self, trial: &Trial) -> Measured {
        let (mut sim, dash, hidden) = stage(trial);
        let (mut ledger, mut tracks) = (Ledger::new(1 << 14), Tracks::default());
        let (mut watchers, mut outages) = ((&mut ledger, &mut tracks), Outages::default());
        let mut observer = (&mut watchers, &mut outages);
        let (limit, is_recorded) = (dash.end - Instant::ZERO + AFTERMATH + PATIENCE, staging::is_recorded(trial.cell));
        staging::run_until(&mut sim, &mut observer, limit, |sim, ((ledger, _), outages)| {
            let drawn = sim.view(SHOOTER).and_then(|view| view.body(VICTIM));
            let is_over = drawn.is_some_and(|victim| hidden.is_passed_by(victim.state.motion.position));
            (is_over && staging::is_settled(ledger)) || (is_recorded && outages.has_outlasted(dash.end, sim.now()))
        });
        // The victim has yet to hear of the last hit.
        sim.run_for(
            sim.net(VICTIM).round_trip + sim.rules().netcode.interpolation() + Span::from_secs(0.1),
            &mut observer,
        );

        let mut measured = Measured::over(sim.now().secs());
        score(&ledger, &tracks, sim.rules(), &mut measured);
        outages.report(dash, sim.now(), &mut measured);
        if trial.keeps_shots {
            measured.shots = ledger.into_records();
        }
        measured
    }

    fn watch(&self, trial: &Trial) -> Option<(Sim, Span)> {
        let (sim, dash, _) = stage(trial);
        Some((sim, dash.end - Instant::ZERO + AFTERMATH))
    }
}

/// Returns the time of the victim's run to cover, and the part of that run after which nothing of it shows.
fn stage(trial: &Trial) -> (Sim, Range<Instant>, Dash) {
    let mut cell = staging::steady(trial.cell.clone());
    cell.setup.weapon.penetration.thickness_m = 0.0;
    let mut random = trial.seed.named("run").stream();
    let (whole, hidden, open_m) = if let Some(spot) = spot::chosen(&cell.setup).cloned() {
        let (whole, holder) = (spot::retreat(&cell.setup, &spot), spot.holder.into());
        spot::place(&mut cell.setup, [[holder, whole.from], [whole.from, holder]]);
        let hidden = Dash { to: Vec3::from(spot.peeker_from).move_towards(whole.from, 0.1), ..whole };
        (whole, hidden, hidden.length_m())
    } else {
        let range_m = cell.number(DISTANCE) as f32;
        let (center, size) = ([WALL_END_M / 2.0, 3.0, 1.0 - range_m], [WALL_END_M, 6.0, 0.3]);
        let from = Vec3::new(-random.between(2.5, 3.5), 0.0, -range_m);
        cell.setup.map = staging::arena("Cover", Vec3::ZERO, from, &[Block { center, size, surface: Surface::Wall }]);
        (Dash { from, to: from.with_x(WALL_END_M - 10.0) }, Dash { from, to: from.with_x(HIDDEN_M) }, -from.x)
    };

    let begins = staging::ready_at(&cell, trial) + Span::from_ms(random.between(0.0, 560.0));
    let mut cue = StartCue::at(begins);
    let victim = move |view: &View| {
        if cue.is_given(view) { whole.input(view) } else { Input::default() }
    };
    // It opens fire when it sees the run begin, so every trial offers about as many shots.
    let mut marksman = Marksman::new(AimPoint::Exposed, trial.seed);
    let run_mps = cell.setup.character_of(1).movement.run_mps;
    let (is_recorded, mut last_drawn) = (staging::is_recorded(&cell), None);
    let in_the_open = begins + SEEN_AFTER..begins + SEEN_AFTER + Span::from_secs(open_m / run_mps);
    let shooter = move |view: &View| {
        let is_running =
            view.targets().any(|body| whole.along(body.state.motion.position) > whole.along(whole.from) + 0.3);
        // A frozen screen never shows the run begin or end. The shooter fires at it for as long as the run lasts.
        let is_frozen = is_recorded && last_drawn.replace(view.drawn_time) == Some(view.drawn_time);
        let fires = if is_frozen { in_the_open.contains(&view.time) } else { is_running };
        if fires { marksman.input(view) } else { Input::default() }
    };
    let running = Span::from_secs(hidden.length_m() / run_mps);
    (staging::start(&cell, trial, [Box::new(shooter), Box::new(victim)]), begins..begins + running, hidden)
}

fn score(ledger: &Ledger, tracks: &Tracks, rules: &Arc<Rules>, measured: &mut Measured) {
    let records = ledger.records();
    let hits: Vec<_> = records
        .iter()
        .filter_map(|record| record.judged.as_ref())
        .filter(|judged| judged.verdict().is_some())
        .collect();
    let on_server: Vec<_> =
        hits.iter().filter_map(|hit| tracks.server.cover_at(hit.ended_at, hit.claim.origin, rules)).collect();
    let on_screen: Vec<_> =
        tracks.hurts.iter().filter_map(|(at, from)| tracks.screen.cover_at(*at, *from, rules)).collect();
    let seen_hits = records.iter().filter(|record| record.seen_zone().is_some()).count() as u32;
    let mut lost = 0;
    for cause in records.iter().filter_map(|record| record.cause()) {
        measured.count("causes", cause.name(), 1);
        lost += 1;
    }
    let speed = tracks.server.0.iter().map(|(_, motion)| motion.velocity.length()).fold(0.0, f32::max);
    measured.set("hits", hits.len() as u32).ratio("lost_rate", lost, seen_hits);
    if records.is_empty() {
        // With no shot fired, that none hit behind cover says nothing.
        return;
    }
    measured.set("speed_mps", speed);
    for (covered, [count, rate, late, latest, depth, deepest]) in [(on_server, ON_SERVER), (on_screen, ON_SCREEN)] {
        let unfair = covered.len() as u32;
        let lates = covered.iter().map(|covered| covered.late.ms());
        let depths = covered.iter().map(|covered| covered.depth_m);
        measured
            .set(count, unfair)
            .ratio(rate, unfair, seen_hits.max(unfair))
            .ratio(late, lates.clone().sum::<f64>(), unfair)
            .set(latest, lates.fold(0.0, f64::max))
            .ratio(depth, depths.clone().sum::<f32>(), unfair)
            .set(deepest, depths.fold(0.0, f32::max));
    }
}

/// The victim's path as the server and as its own screen had it, and when that screen showed each hit.
#[derive(Default)]
struct Tracks {
    server: VictimTrack,
    screen: VictimTrack,
    hurts: Vec<(Instant, Vec3)>,
}

#[derive(Default)]
struct VictimTrack(Vec<(Instant, BodyMotion)>);

/// How long a body had been hidden, and how far it had gone in that time.
struct Covered {
    late: Span,
    depth_m: f32,
}

impl Observer for Tracks {
    fn frame(&mut self, now: Instant, player: PlayerId, view: &View) {
        let Some(me) = view.me.as_ref().filter(|_| player == VICTIM) else { return };
        self.screen.0.push((now, me.body.motion));
        let hurts = view
            .effects
            .fresh()
            .filter_map(|effect| if let EffectKind::Hurt { from } = effect.kind { Some((now, from)) } else { None });
        self.hurts.extend(hurts);
    }

    fn tick(&mut self, state: &WorldState) {
        self.server.0.extend(state.body(VICTIM).map(|victim| (state.time, victim.motion)));
    }
}

impl VictimTrack {
    /// The root, and the shapes blended as a rewind would blend them.
    fn at(&self, time: Instant, rules: &Rules) -> Option<(Vec3, Vec<Shape>)> {
        let after = self.0.partition_point(|(at, _)| *at < time).max(1);
        let ((start, from), (end, to)) = (self.0.get(after - 1)?, self.0.get(after)?);
        let alpha = (time - *start).ratio(*end - *start) as f32;
        let character = rules.character(VICTIM);
        let shapes = skeleton::pose(character, from, *start).zip(skeleton::pose(character, to, *end));
        Some((from.position.lerp(to.position, alpha), shapes.map(|(from, to)| from.blend(&to, alpha)).collect()))
    }

    /// `None` if the body could be reached from `origin` at `time`.
    fn cover_at(&self, time: Instant, origin: Vec3, rules: &Rules) -> Option<Covered> {
        let is_hidden =
            |time| self.at(time, rules).is_some_and(|(_, shapes)| !sight::reaches(&rules.world, &[], origin, &shapes));
        let (mut since, first) = (is_hidden(time).then_some(time)?, self.0.first()?.0);
        // Long strides first: no limb swings out and back within one.
        for stride in [RESOLUTION * 16, RESOLUTION] {
            while since - stride > first && is_hidden(since - stride) {
                since = since - stride;
            }
        }
        Some(Covered { late: time - since, depth_m: self.at(time, rules)?.0.distance(self.at(since, rules)?.0) })
    }
}
