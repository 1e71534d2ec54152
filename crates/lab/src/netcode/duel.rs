//! Two equal bots on unequal connections fight to the first death.

use glam::Vec3;
use hitlab_sim::assets::link::Link;
use hitlab_sim::bots::{Duelist, Pilot, with_hand};
use hitlab_sim::game::body::{PlayerId, SHOOTER, VICTIM};
use hitlab_sim::sim::{Observer, Sim, SimEvent};
use hitlab_sim::time::{Instant, Span, ms};

use super::outage::{OUTAGE, Outages};
use super::spot;
use super::staging::{self, DISTANCE, PATIENCE};
use crate::harness::{
    About, Amount, Axis, AxisValues, Cell, Experiment, Headline, Measured, Metric, NETCODE_AXES, Trial, typed,
};

const RANGE_M: f32 = 12.0;
/// A wider strafe would take them behind the corner, or off the floor.
const HALF_LANE_AT_A_SPOT_M: f32 = 0.2;
/// Few fights are decided sooner.
const OPENING: Span = ms(500);

pub struct Duel;

static ABOUT: About = About {
    name: "duel",
    title: "Duel",
    question: "How often does the better connection win a fight between equals, and how often do both die?",
    common: NETCODE_AXES,
    axes: &[
        Axis {
            key: "gap_ms",
            flag: "gap",
            label: "Latency gap",
            unit: "ms",
            help: "Ping added to the second player's link",
            takes: AxisValues::Numbers { least: 0.0, most: 2000.0, default: |_| 0.0 },
        },
        Axis {
            key: "first_player",
            flag: "first-player",
            label: "First player",
            unit: "",
            help: "Whether the first player is a client like the second, or the host, who has no latency",
            takes: AxisValues::Words(&["client", "host"]),
        },
        staging::distance_axis(1.0, |cell| {
            spot::unless_chosen(cell, typed(staging::range_m(&cell.setup).clamp(4.0, RANGE_M)))
        }),
    ],
    usual: &[("gap_ms", "0,50,100,200"), ("first_player", "client,host"), ("netcode.dead_shots_count", "false,true")],
    amount: Amount::Trials(200),
    seconds_each: 3.0,
    metrics: &[
        Metric::rate("win_rate", "First player's wins").needing_an_event(),
        Metric::rate("trade_rate", "Both die"),
        Metric::mean("duration_ms", "Length of a fight", "ms").decimals(0),
        Metric::sum("unfinished", "Fights that nobody won").detail(),
        OUTAGE,
    ],
    plots: &[
        Headline::Lines { metric: "win_rate", along: "gap_ms" },
        Headline::Lines { metric: "trade_rate", along: "gap_ms" },
    ],
    real_time: false,
};

impl Experiment for Duel {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn as_played(&self, mut cell: Cell) -> Cell {
        let gap_ms = cell.number("gap_ms") as f32;
        cell.setup.scenario.victim.link.each_direction(|leg| leg.latency_ms += gap_ms / 2.0);
        if cell.word("first_player") == "host" {
            cell.stop_recording(0);
        }
        cell
    }

    fn refusal(&self, cell: &Cell) -> Option<String> {
        if cell.number("gap_ms") > 0.0 && cell.recording(1).is_some() {
            return Some("the second player's link replays a recording, to which no gap can be added".to_owned());
        }
        spot::refusal(cell, SHOOTER.index(), &[DISTANCE]).or_else(|| staging::too_many_in_the_air(cell))
    }

    fn shared_defaults(&self) -> &'static [&'static str] {
        &[DISTANCE]
    }

    fn plays_at_spots(&self) -> bool {
        true
    }

    fn run(&self, trial: &Trial) -> Measured {
        let (mut sim, signal) = stage(trial);
        let is_dead = |sim: &Sim, player: PlayerId| sim.world().body(player).is_some_and(|body| !body.alive);
        let (mut first_death, mut outages) = (FirstDeath(None), Outages::default());
        staging::run_until(&mut sim, &mut (&mut first_death, &mut outages), PATIENCE, |_, (first, _)| {
            first.0.is_some()
        });
        // The loser fires until the news reaches it, and those shots have yet to arrive.
        let slowest = sim.net(SHOOTER).round_trip.max(sim.net(VICTIM).round_trip);
        sim.run_for(slowest + sim.rules().netcode.interpolation() + Span::from_secs(0.3), &mut outages);

        let (lost, won) = (is_dead(&sim, SHOOTER), is_dead(&sim, VICTIM));
        let mut measured = Measured::over(sim.now().secs());
        measured
            .ratio("win_rate", u8::from(won && !lost), u8::from(won != lost))
            .ratio("trade_rate", u8::from(won && lost), u8::from(won || lost))
            .set("unfinished", u8::from(!won && !lost));
        // Every fight weighs the same, however long an outage made it last.
        outages.report(signal..signal + OPENING, sim.now(), &mut measured);
        if let Some(death) = first_death.0 {
            measured.set("duration_ms", (death - signal).ms());
        }
        measured
    }

    fn watch(&self, trial: &Trial) -> Option<(Sim, Span)> {
        let (sim, signal) = stage(trial);
        Some((sim, signal - Instant::ZERO + Span::from_secs(6)))
    }
}

/// Returns the time of the signal to fight.
fn stage(trial: &Trial) -> (Sim, Instant) {
    let mut cell = Duel.as_played(trial.cell.clone());
    let (range_m, has_host) = (cell.number(DISTANCE) as f32, cell.word("first_player") == "host");
    let setup = &mut cell.setup;
    let ends = spot::chosen(setup).map(|spot| [spot.peeker_to, spot.holder].map(Vec3::from));
    match ends {
        Some([peeker, holder]) => spot::place(setup, [[peeker, holder], [holder, peeker]]),
        None => setup.map = staging::arena("Duel", Vec3::ZERO, Vec3::NEG_Z * range_m, &[]),
    }
    (setup.scenario.play.lethal, setup.scenario.play.respawn_s, setup.scenario.play.heal_on_kill) = (true, 60.0, false);
    if has_host {
        setup.scenario.shooter.link = Link::default();
        setup.scenario.shooter.link.set_round_trip_ms(0.0);
    }
    let draw_ms = |seat| cell.setup.weapon_of(seat).fitted().handling.draw_ms;
    // Both have drawn their weapons and found each other by then.
    let signal = staging::ready_at(&cell, trial) + Span::from_ms(draw_ms(0).max(draw_ms(1)));
    let pilot = |index: usize| -> Box<dyn Pilot> {
        let display = cell.setup.scenario.light_delay(index);
        let seed = trial.seed.named("duelist").nth(index as u64);
        let duelist = Duelist::new(seed, display).starting(signal);
        with_hand(
            if ends.is_some() { duelist.within(HALF_LANE_AT_A_SPOT_M) } else { duelist },
            &cell.setup,
            index,
            seed,
        )
    };
    (staging::start(&cell, trial, [pilot(0), pilot(1)]), signal)
}

struct FirstDeath(Option<Instant>);

impl Observer for FirstDeath {
    fn event(&mut self, now: Instant, event: SimEvent) {
        if let SimEvent::Kill(_) = event {
            self.0.get_or_insert(now);
        }
    }
}
