//! What a soak throws at the netcode.

use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::link::{Leg, Link};
use hitlab_sim::assets::matches::{Mode, Times};
use hitlab_sim::assets::netcode::{Buffers, Netcode, PastCap, Policy, Storage};
use hitlab_sim::assets::pipeline::{ClientPolling, Combining, InputSampling, Pipeline, ServerPolling, ShotTiming};
use hitlab_sim::assets::scenario::Bot;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::game::random::{Random, Seed};
use hitlab_sim::sim::Sim;
use hitlab_sim::time::Instant;

use super::content::SoakContent;
use super::draws::{built_in, pick, spread_out};
use super::watch::InvariantWatch;

/// A match has more players and so takes longer to simulate.
const SHARE_OF_MATCHES: f32 = 0.2;
const MOST_PLAYERS: usize = 6;

#[derive(Clone, Copy)]
enum InjectedFault {
    LossBurst,
    Spikes,
    Outage,
    Reordering,
    Congestion,
    Drift,
    ClockJump,
    HostStall,
    ClientStall,
    Hitches,
    WeaponEdit,
    OtherWeapon,
    TickRate,
    Rewind,
    Join,
    Leave,
}

const FAULTS: [InjectedFault; 16] = {
    use InjectedFault::*;
    [
        LossBurst,
        Spikes,
        Outage,
        Reordering,
        Congestion,
        Drift,
        ClockJump,
        HostStall,
        ClientStall,
        Hitches,
        WeaponEdit,
        OtherWeapon,
        TickRate,
        Rewind,
        Join,
        Leave,
    ]
};

/// A fault that lasts a while, on one of the scenario's two seats.
struct Spell {
    until: Instant,
    seat: usize,
    up: Option<Leg>,
    down: Option<Leg>,
    fps: Option<f32>,
}

pub struct Storm {
    random: Random,
    /// For the engine's stages.
    engines: Random,
    /// With the edits so far, and no spell.
    setup: Setup,
    spells: Vec<Spell>,
    next_fault: Instant,
    calm_from: Instant,
    pub faults: u64,
}

impl Storm {
    pub fn new(episode: Seed, content: &SoakContent, calm_from: Instant) -> Self {
        let seed = episode.named("storm");
        let (mut random, mut engines) = (seed.stream(), seed.named("engines").stream());
        let mut setup = draw_setup(&mut random);
        setup.scenario.netcode.pipeline = draw_pipeline(&mut engines);
        content.cast(&mut setup, episode);
        Self { random, engines, setup, spells: Vec::new(), next_fault: Instant::ZERO, calm_from, faults: 0 }
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Ends the spells that are over, and starts a fault if one is due.
    pub fn blow(&mut self, sim: &mut Sim, watch: &mut InvariantWatch) {
        let now = sim.now();
        let mut changed = self.spells.extract_if(.., |spell| spell.until <= now).count() > 0;
        if (self.next_fault..self.calm_from).contains(&now) {
            self.next_fault = now + spread_out(&mut self.random, 0.03, 6.0);
            self.faults += 1;
            self.strike(sim, watch);
            changed = true;
        }
        if changed {
            let mut setup = self.setup.clone();
            for spell in &self.spells {
                let seat = &mut *setup.scenario.seats_mut()[spell.seat];
                seat.link.up = spell.up.unwrap_or(seat.link.up);
                seat.link.down = spell.down.unwrap_or(seat.link.down);
                seat.fps = spell.fps.unwrap_or(seat.fps);
            }
            watch.follow_edit(&setup);
            sim.apply(&setup);
        }
    }

    fn strike(&mut self, sim: &mut Sim, watch: &mut InvariantWatch) {
        let (random, players) = (&mut self.random, sim.players());
        let (player, seat) = (pick(random, &players), random.below(2));
        let until = (sim.now() + spread_out(random, 0.1, 12.0)).min(self.calm_from);
        let (span, usual) = (until - sim.now(), self.setup.scenario.seats()[seat].link.up);
        let mut trouble = |random: &mut Random, leg: Leg| {
            let (up, down) = pick(random, &[(Some(leg), None), (None, Some(leg)), (Some(leg), Some(leg))]);
            self.spells.push(Spell { until, seat, up, down, fps: None });
        };
        let (some, more) = (random.unit(), random.unit());
        match pick(random, &FAULTS) {
            InjectedFault::LossBurst => {
                trouble(random, Leg { loss_percent: 70.0 * some, burst_packets: 1.0 + 30.0 * more, ..usual })
            }
            InjectedFault::Spikes => {
                trouble(random, Leg { spikes_per_min: 120.0 * some, spike_ms: 1500.0 * more, ..usual })
            }
            InjectedFault::Outage => trouble(random, Leg { loss_percent: 100.0, ..usual }),
            InjectedFault::Reordering => trouble(
                random,
                Leg { reorder_percent: 50.0 * some, duplicate_percent: 50.0 * some, reorder_ms: 500.0 * more, ..usual },
            ),
            InjectedFault::Congestion => {
                trouble(random, Leg { latency_ms: 900.0 * some, jitter_ms: 150.0 * more, ..usual })
            }
            InjectedFault::Hitches => {
                self.spells.push(Spell { until, seat, up: None, down: None, fps: Some(4.0 + 16.0 * some) })
            }
            InjectedFault::Drift => self.setup.scenario.seats_mut()[seat].clock_drift_ppm = 2000.0 * (some - more),
            InjectedFault::ClockJump => sim.jump_clock(player, spread_out(random, 0.01, 3600.0)),
            InjectedFault::HostStall => sim.stall_host(span),
            InjectedFault::ClientStall => sim.stall_client(player, span),
            InjectedFault::WeaponEdit => {
                let weapon = self.setup.seats[seat].weapon.as_mut().unwrap_or(&mut self.setup.weapon);
                weapon.damage.base = f64::from(5.0 + 80.0 * some);
                weapon.ammo.magazine = Some(1 + (40.0 * more) as u32);
                weapon.fire = built_in::<Weapon>(random).fire;
            }
            InjectedFault::OtherWeapon => {
                *self.setup.seats[seat].weapon.as_mut().unwrap_or(&mut self.setup.weapon) = built_in(random)
            }
            InjectedFault::TickRate => {
                draw_rates(random, &mut self.setup.scenario.netcode);
                self.setup.scenario.netcode.pipeline = draw_pipeline(&mut self.engines);
            }
            InjectedFault::Rewind => draw_rewind(random, &mut self.setup.scenario.netcode),
            InjectedFault::Leave if players.len() > 1 => {
                sim.leave(player);
                watch.forget(player);
            }
            InjectedFault::Join | InjectedFault::Leave if players.len() < MOST_PLAYERS => _ = sim.join(),
            InjectedFault::Join | InjectedFault::Leave => {}
        }
    }
}

fn draw_setup(random: &mut Random) -> Setup {
    let mut setup =
        if random.chance(SHARE_OF_MATCHES) { Setup::of_mode(pick(random, &Mode::ALL)) } else { Setup::standard() };
    (setup.weapon, setup.character) = (built_in(random), built_in::<Character>(random));
    if let Some(match_rules) = &mut setup.scenario.match_rules {
        (match_rules.players, match_rules.score_limit, match_rules.rounds_to_win) = (4, 1 + random.below(6) as u32, 2);
        match_rules.times =
            Times { warm_up_s: 2.0, pre_round_s: 2.0, round_s: 30.0, round_end_s: 1.0, match_end_s: 2.0 };
    } else {
        setup.sidearm = random.chance(0.3).then(|| built_in(random));
        let bots = [Bot::Duelist, Bot::Duelist, Bot::Marksman, Bot::Jump, Bot::Spin];
        setup.scenario.victim.bot = pick(random, &bots);
    }
    setup.scenario.play.respawn_s = random.between(0.0, 2.0);
    draw_rates(random, &mut setup.scenario.netcode);
    draw_rewind(random, &mut setup.scenario.netcode);
    for seat in setup.scenario.seats_mut() {
        (seat.link, seat.fps) = (built_in::<Link>(random), pick(random, &[30.0, 60.0, 60.0, 144.0]));
    }
    setup
}

fn draw_rates(random: &mut Random, netcode: &mut Netcode) {
    netcode.tick_hz = pick(random, &[10.0, 20.0, 30.0, 60.0, 64.0, 128.0]);
    netcode.snapshot_hz = random.chance(0.3).then_some(20.0);
    (netcode.interp, netcode.input_buffer) = (random.between(0.0, 3.0), random.between(0.0, 3.0));
    netcode.buffers = pick(random, &[Buffers::Fixed, Buffers::Adaptive]);
}

/// Each stage is idle about half of the time.
fn draw_pipeline(random: &mut Random) -> Pipeline {
    let [input_buffer_ms, server_frame_ms, replication_ticks, interp_ms, smoothing_ms] =
        [60.0, 30.0, 2.0, 100.0, 150.0].map(|most: f32| random.between(-most, most).max(0.0));
    Pipeline {
        input: pick(random, &[InputSampling::EachFrame, InputSampling::EachTick]),
        send_hz: random.chance(0.5).then(|| pick(random, &[10.0, 30.0, 60.0])),
        combining: pick(random, &[Combining::Moves, Combining::MovesAndShots]),
        server_reads: pick(random, &[ServerPolling::OnArrival, ServerPolling::EachTick]),
        input_buffer_ms,
        server_fires: pick(random, &[ShotTiming::WhenRead, ShotTiming::OnItsTick]),
        server_frame_ms,
        replication_ticks,
        client_reads: pick(random, &[ClientPolling::OnArrival, ClientPolling::EachFrame]),
        interp_ms,
        smoothing_ms,
        render_queue: pick(random, &[0, 0, 1, 3]),
    }
}

fn draw_rewind(random: &mut Random, netcode: &mut Netcode) {
    netcode.rewind = if random.chance(0.5) { Policy::Exact } else { pick(random, &Policy::ALL) };
    netcode.max_rewind_ms = pick(random, &[0.0, 50.0, 200.0, 200.0, 500.0, 1000.0]);
    netcode.past_cap = pick(random, &[PastCap::Clamp, PastCap::NoRewind]);
    netcode.strategy = pick(random, &[Storage::Poses, Storage::Animation, Storage::Swept]);
    (netcode.protect_cover, netcode.dead_shots_count) = (random.chance(0.2), random.chance(0.3));
}
