//! A peeker strafes past a corner that a holder watches. Who sees whom first, and who lands first?

use std::ops::Range;

use glam::Vec3;
use hitlab_sim::assets::map::{Block, Surface};
use hitlab_sim::assets::pipeline::ClientPolling;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::bots::{AimPoint, Marksman, Pilot};
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::body::{PlayerId, SHOOTER, VICTIM, WorldState};
use hitlab_sim::game::input::Input;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::sight;
use hitlab_sim::game::view::View;
use hitlab_sim::sim::{Observer, Sim, SimEvent};
use hitlab_sim::time::{Instant, Span, ms};

use super::outage::{OUTAGE, Outages};
use super::spot::{self, Dash};
use super::staging::{self, PATIENCE, StartCue};
use crate::harness::{
    About, Amount, Axis, AxisValues, Cell, Experiment, Headline, Measured, Metric, NETCODE_AXES, Trial,
};

pub const PEEKER: PlayerId = SHOOTER;
pub const HOLDER: PlayerId = VICTIM;
/// From first sight to the trigger. Within a trial both players take as long, so it drops out of every difference.
/// It varies between trials, because a whole number of frames would round one player up and the other down.
const REACTION_MS: (f32, f32) = (150.0, 250.0);
/// No peek is over sooner, so outages are counted in this much of each.
const RUN_UP: Span = ms(500);
const WALL_THICKNESS_M: f32 = 0.02;
const DISTANCES: [&str; 2] = ["peeker_distance_m", "holder_distance_m"];

pub struct Peek;

static ABOUT: About = About {
    name: "peek",
    title: "Peeker's advantage",
    question: "When one player swings a corner that another holds, who sees whom first, and by how much?",
    common: NETCODE_AXES,
    axes: &[
        Axis {
            key: "peeker_rtt_ms",
            flag: "peeker-rtt",
            label: "Peeker's ping",
            unit: "ms",
            help: "The ping of the peeker, who sits in the shooter's seat",
            takes: AxisValues::Numbers { least: 0.0, most: 10000.0, default: |cell| cell.round_trip_ms(0) },
        },
        Axis {
            key: "holder_rtt_ms",
            flag: "holder-rtt",
            label: "Holder's ping",
            unit: "ms",
            help: "The ping of the holder, who sits in the victim's seat",
            takes: AxisValues::Numbers { least: 0.0, most: 10000.0, default: |cell| cell.round_trip_ms(1) },
        },
        Axis {
            key: "peeker_distance_m",
            flag: "peeker-distance",
            label: "Peeker from the corner",
            unit: "m",
            help: "How far behind the corner the peeker runs",
            takes: AxisValues::Numbers { least: 1.0, most: 40.0, default: |cell| spot::unless_chosen(cell, 5.0) },
        },
        Axis {
            key: "holder_distance_m",
            flag: "holder-distance",
            label: "Holder from the corner",
            unit: "m",
            help: "How far in front of the corner the holder stands",
            takes: AxisValues::Numbers { least: 1.0, most: 40.0, default: |cell| spot::unless_chosen(cell, 5.0) },
        },
        Axis {
            key: "sight",
            flag: "sight",
            label: "Sight",
            unit: "",
            help: "What must be seen, from the eye: any part of the body, or the center of the head",
            takes: AxisValues::Words(&["any", "head"]),
        },
    ],
    usual: &[("rtt_ms", "0,35,60,100,150,200"), ("tick_hz", "20,64,128")],
    amount: Amount::Trials(40),
    seconds_each: 2.5,
    metrics: &[
        Metric::mean("advantage_ms", "Peeker's advantage", "ms").signed().lower_is_better(),
        Metric::mean("margin_ms", "Reaction margin", "ms").signed().lower_is_better(),
        Metric::mean("riot_advantage_ms", "Riot's first-sight formula", "ms").reference_for("advantage_ms"),
        Metric::mean("riot_margin_ms", "Riot's reaction formula", "ms").reference_for("margin_ms"),
        Metric::mean("advantage_uplink_ms", "Peeker's uplink", "ms").part_of("advantage_ms"),
        Metric::mean("advantage_buffer_ms", "Tick and input buffer", "ms").part_of("advantage_ms"),
        Metric::mean("advantage_downlink_ms", "Holder's downlink", "ms").part_of("advantage_ms"),
        Metric::mean("advantage_interpolation_ms", "Interpolation", "ms").part_of("advantage_ms"),
        Metric::mean("advantage_display_ms", "Display latency", "ms").signed().part_of("advantage_ms"),
        Metric::mean("advantage_geometry_ms", "Geometry and frames", "ms").signed().part_of("advantage_ms"),
        Metric::mean("margin_round_trip_ms", "Holder's ping", "ms").part_of("margin_ms"),
        Metric::mean("margin_buffer_ms", "Tick and input buffer", "ms").part_of("margin_ms"),
        Metric::mean("margin_interpolation_ms", "Interpolation", "ms").part_of("margin_ms"),
        Metric::mean("margin_display_ms", "Display latency", "ms").signed().part_of("margin_ms"),
        Metric::mean("margin_geometry_ms", "Geometry and frames", "ms").signed().part_of("margin_ms"),
        Metric::sum("unfinished", "Trials that the link never let finish").lower_is_better().detail(),
        OUTAGE,
    ],
    plots: &[
        Headline::Lines { metric: "advantage_ms", along: "rtt_ms" },
        Headline::Lines { metric: "margin_ms", along: "rtt_ms" },
        Headline::Stack { metric: "advantage_ms" },
        Headline::Stack { metric: "margin_ms" },
    ],
    real_time: false,
};

impl Experiment for Peek {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn as_played(&self, mut cell: Cell) -> Cell {
        for (seat, key) in ["peeker_rtt_ms", "holder_rtt_ms"].into_iter().enumerate() {
            let wanted = cell.number(key);
            // Left alone, an uneven or recorded link stays as it is.
            if !wanted.is_nan() && wanted != cell.round_trip_ms(seat) {
                cell.setup.scenario.seats_mut()[seat].link.set_round_trip_ms(wanted as f32);
                cell.stop_recording(seat);
            }
        }
        cell
    }

    fn refusal(&self, cell: &Cell) -> Option<String> {
        spot::refusal(cell, PEEKER.index(), &DISTANCES)
    }

    fn plays_at_spots(&self) -> bool {
        true
    }

    fn run(&self, trial: &Trial) -> Measured {
        let (mut sim, swing) = stage(trial);
        let (mut watcher, mut outages) = (PeekWatcher::new(trial.cell), Outages::default());
        let (limit, is_recorded) = (staging::watched_for(&swing) + PATIENCE, staging::is_recorded(trial.cell));
        staging::run_until(&mut sim, &mut (&mut watcher, &mut outages), limit, |sim, (watcher, outages)| {
            watcher.sides.iter().all(|side| side.landed.is_some())
                || (is_recorded && outages.has_outlasted(swing.start, sim.now()))
        });
        let mut measured = Measured::over(sim.now().secs());
        let finished = watcher.report(sim.setup(), &mut measured).is_some();
        measured.set("unfinished", u8::from(!finished));
        outages.report(swing.start..swing.start + RUN_UP, sim.now(), &mut measured);
        measured
    }

    fn watch(&self, trial: &Trial) -> Option<(Sim, Span)> {
        let (sim, swing) = stage(trial);
        Some((sim, staging::watched_for(&swing)))
    }
}

/// Returns the time of the peeker's run.
pub fn stage(trial: &Trial) -> (Sim, Range<Instant>) {
    let mut cell = staging::steady(Peek.as_played(trial.cell.clone()));
    let spot = spot::chosen(&cell.setup).cloned();
    let dash = match &spot {
        Some(spot) => {
            let (dash, holder) = (Dash::of_peeker(spot), spot.holder.into());
            spot::place(&mut cell.setup, [[dash.from, holder], [holder, dash.to]]);
            dash
        }
        None => build_a_corner(&mut cell, trial.seed),
    };
    let begins = begins(&cell, trial);
    let [mut peeker, mut holder] = [PEEKER, HOLDER].map(|player| Sentry::new(&cell, player, trial.seed));
    let mut cue = StartCue::at(begins);
    let held_at = spot.map(|spot| Vec3::from(spot.holder) + Vec3::Y * cell.setup.character_of(HOLDER.index()).eye_m);
    let peeker = move |view: &View| {
        let walk = if cue.is_given(view) { dash.input(view).walk } else { glam::Vec2::ZERO };
        let input = peeker.input(view);
        // At a spot the holder may be far above or to one side, so the peeker has its crosshair there already.
        let ready = held_at.filter(|_| input.look == Angles::ZERO);
        let look = ready.map_or(input.look, |eye| view.camera.aim.turn_to(Angles::of(eye - view.camera.eye)));
        Input { walk, look, ..input }
    };
    let running = Span::from_secs(dash.length_m() / cell.setup.character.movement.run_mps);
    let sim = staging::start(&cell, trial, [Box::new(peeker), Box::new(move |view: &View| holder.input(view))]);
    (sim, begins..begins + running)
}

fn build_a_corner(cell: &mut Cell, seed: Seed) -> Dash {
    let [behind, ahead] = DISTANCES.map(|key| cell.number(key) as f32);
    // Far enough back that no part of either shows, with room to reach full speed.
    let start = Vec3::new(-(2.0 + 0.7 * behind / ahead + stagger_m(&cell.setup, seed)), 0.0, behind);
    let wall = Block { center: [-25.0, 3.0, 0.0], size: [50.0, 6.0, WALL_THICKNESS_M], surface: Surface::Wall };
    cell.setup.map = staging::arena("Corner", start, Vec3::NEG_Z * ahead, &[wall]);
    Dash { from: start, to: start.with_x(6.0) }
}

/// A client that reads its socket in frames can draw at the same fractions of a tick for good. The run then differs by up
/// to a frame between trials, or the holder's first sight would always be rounded the same way.
fn stagger_m(setup: &Setup, seed: Seed) -> f32 {
    let frame_m = setup.character_of(PEEKER.index()).movement.run_mps / setup.scenario.victim.fps;
    let is_locked = setup.scenario.netcode.pipeline.client_reads == ClientPolling::EachFrame;
    if is_locked { frame_m * seed.named("stagger").stream().unit() } else { 0.0 }
}

/// When the peeker pushes the stick.
pub fn begins(cell: &Cell, trial: &Trial) -> Instant {
    staging::ready_at(cell, trial) + Span::from_ms(trial.seed.named("phase").stream().between(0.0, 560.0))
}

/// What of the enemy must show for it to count as seen.
#[derive(Clone, Copy)]
enum SightRule {
    AnyPart,
    HeadCenter,
}

impl SightRule {
    fn of(cell: &Cell) -> Self {
        if cell.word("sight") == "head" { Self::HeadCenter } else { Self::AnyPart }
    }

    fn shows_enemy(self, view: &View) -> bool {
        view.targets().any(|body| match self {
            Self::AnyPart => sight::reaches(&view.rules.world, &view.doors, view.camera.eye, &body.shapes),
            Self::HeadCenter => view.can_see(view.aim_point(body, Zone::Head)),
        })
    }
}

/// Fires once, a reaction time after the light of the first frame that shows the enemy.
struct Sentry {
    sight: SightRule,
    delay: Span,
    fires_at: Option<Instant>,
    marksman: Marksman,
}

impl Sentry {
    fn new(cell: &Cell, player: PlayerId, seed: Seed) -> Self {
        let marksman = Marksman::new(AimPoint::Center, seed).limited_to(1);
        let reaction_ms = seed.named("reaction").stream().between(REACTION_MS.0, REACTION_MS.1);
        let delay = Span::from_ms(reaction_ms) + cell.setup.scenario.light_delay(player.index());
        Self { sight: SightRule::of(cell), delay, fires_at: None, marksman }
    }

    fn input(&mut self, view: &View) -> Input {
        self.fires_at = self.fires_at.or_else(|| self.sight.shows_enemy(view).then_some(view.time + self.delay));
        if self.fires_at.is_some_and(|at| view.time >= at) { self.marksman.input(view) } else { Input::default() }
    }
}

pub struct PeekWatcher {
    sight: SightRule,
    sides: [PeekSide; 2],
    /// Of the peeker's run.
    heading: Vec3,
    /// The peeker's place along its run at each server tick.
    track: Vec<(Instant, f32)>,
}

#[derive(Default)]
struct PeekSide {
    sighting: Option<FirstSight>,
    /// When its shot's verdict fell.
    landed: Option<Instant>,
    /// The delays of the packets that went up and down since the peeker set off, and their counts.
    delays: [(Span, i64); 2],
}

/// The first frame that showed the other player.
#[derive(Clone, Copy)]
struct FirstSight {
    at: Instant,
    drawn_time: Instant,
    /// Along the peeker's run.
    eye_along: f32,
}

impl Observer for PeekWatcher {
    fn frame(&mut self, now: Instant, player: PlayerId, view: &View) {
        let side = &mut self.sides[player.index()];
        if side.sighting.is_none() && self.sight.shows_enemy(view) {
            side.sighting =
                Some(FirstSight { at: now, drawn_time: view.drawn_time, eye_along: view.camera.eye.dot(self.heading) });
        }
    }

    fn tick(&mut self, state: &WorldState) {
        let Some(peeker) = state.body(PEEKER) else { return };
        let along = peeker.motion.position.dot(self.heading);
        if self.track.first().is_some_and(|(_, first)| *first == along) {
            self.track.clear();
            self.sides.iter_mut().for_each(|side| side.delays = Default::default());
        }
        self.track.push((state.time, along));
    }

    fn event(&mut self, _: Instant, event: SimEvent) {
        match event {
            SimEvent::Judged(judged) => _ = self.sides[judged.id.player.index()].landed.get_or_insert(judged.ended_at),
            SimEvent::Sent(sent) => {
                if let (Some(delay), (total, count)) =
                    (sent.delay, &mut self.sides[sent.player.index()].delays[sent.direction as usize])
                {
                    (*total, *count) = (*total + delay, *count + 1);
                }
            }
            SimEvent::Seen(_) | SimEvent::Answered(_) | SimEvent::Kill(_) | SimEvent::Blast(_) => {}
        }
    }
}

impl PeekWatcher {
    pub fn new(cell: &Cell) -> Self {
        let heading = spot::chosen(&cell.setup).map_or(Vec3::X, |spot| Dash::of_peeker(spot).heading());
        Self { sight: SightRule::of(cell), sides: Default::default(), heading, track: Vec::new() }
    }

    /// The starts of the peeker's and the holder's first frames with the other in sight, and the server time at which
    /// the peeker was where it first saw from.
    pub fn sightings(&self) -> Option<([Instant; 2], Instant)> {
        let (peeked, held) = (self.sides[PEEKER.index()].sighting?, self.sides[HOLDER.index()].sighting?);
        Some(([peeked.at, held.at], self.server_reached(peeked.eye_along)?))
    }

    /// The server time at which the peeker's body came to `x`.
    fn server_reached(&self, x: f32) -> Option<Instant> {
        let [(from, before), (to, after)] = *self.track.array_windows().find(|[_, (_, after)]| *after >= x)?;
        Some(from + (to - from).scaled(((x - before) / (after - before)).clamp(0.0, 1.0)))
    }

    fn report(&self, setup: &Setup, measured: &mut Measured) -> Option<()> {
        let (peeker, holder) = (&self.sides[PEEKER.index()], &self.sides[HOLDER.index()]);
        let (peeked, held) = (peeker.sighting?, holder.sighting?);
        let [peeker_up, _] = peeker.delays.map(|(total, count)| total / count.max(1));
        let [holder_up, holder_down] = holder.delays.map(|(total, count)| total / count.max(1));
        let (netcode, [peeker_seat, holder_seat]) = (&setup.scenario.netcode, setup.scenario.seats());

        let display = setup.scenario.light_delay(HOLDER.index()) - setup.scenario.light_delay(PEEKER.index());
        let (advantage, margin) = (held.at - peeked.at + display, holder.landed? - peeker.landed?);
        let buffer = self.server_reached(peeked.eye_along)? - peeked.at - peeker_up;
        let interpolation = held.at - held.drawn_time - holder_down;
        let shared = buffer + interpolation + display;
        let (peeker_frame, holder_frame) = (Span::from_hz(peeker_seat.fps), Span::from_hz(holder_seat.fps));
        for (key, span) in [
            ("advantage_ms", advantage),
            ("advantage_uplink_ms", peeker_up),
            ("advantage_buffer_ms", buffer),
            ("advantage_downlink_ms", holder_down),
            ("advantage_interpolation_ms", interpolation),
            ("advantage_display_ms", display),
            ("advantage_geometry_ms", advantage - peeker_up - holder_down - shared),
            ("margin_ms", margin),
            ("margin_round_trip_ms", holder_up + holder_down),
            ("margin_buffer_ms", buffer),
            ("margin_interpolation_ms", interpolation),
            ("margin_display_ms", display),
            ("margin_geometry_ms", margin - holder_up - holder_down - shared),
            ("riot_advantage_ms", peeker_frame + peeker_up + netcode.tick() + holder_down + netcode.interpolation()),
            ("riot_margin_ms", holder_up + holder_down + netcode.tick() * 2 + holder_frame * 3),
        ] {
            measured.set(key, span.ms());
        }
        Some(())
    }
}
