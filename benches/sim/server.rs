//! The server's own time for a tick with 32 clients. A match is simulated, and the packets that reached its server
//! are then fed to another, alone and under the stopwatch.

use std::collections::VecDeque;

use hitlab_sim::assets::matches::{MAX_PLAYERS, Mode};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::body::PlayerId;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::rules::Rules;
use hitlab_sim::server::{Entrant, Server, ServerReport};
use hitlab_sim::sim::{Direction, Observer, SentPacket, Sim, SimEvent};
use hitlab_sim::time::{Instant, Span};

use super::{baseline_seconds, seconds};

const TICK_HZ: usize = 128;
/// Joining and buying come before this, and are not counted.
const FIRST_COUNTED: usize = 5 * TICK_HZ;
const TICKS: usize = 25 * TICK_HZ;

#[derive(Default)]
struct Tape {
    packets: Vec<(Instant, PlayerId, Vec<u8>)>,
    shots: usize,
    largest_down: usize,
}

impl Observer for Tape {
    fn event(&mut self, now: Instant, event: SimEvent) {
        match event {
            SimEvent::Sent(SentPacket { player, direction: Direction::Up, bytes, delay: Some(delay) }) => {
                self.packets.push((now + delay, player, bytes.to_vec()));
            }
            SimEvent::Sent(sent) => self.largest_down = self.largest_down.max(sent.bytes.len()),
            SimEvent::Judged(_) => self.shots += 1,
            _ => {}
        }
    }
}

pub fn measure() {
    let mut setup = Setup::of_mode(Mode::TeamDeathmatch);
    setup.scenario.netcode.tick_hz = TICK_HZ as f32;
    setup.scenario.victim.fps = 144.0;
    if let Some(match_rules) = &mut setup.scenario.match_rules {
        (match_rules.players, match_rules.score_limit) = (MAX_PLAYERS as u8, 10_000);
        (match_rules.times.warm_up_s, match_rules.times.pre_round_s) = (1.0, 2.0);
    }
    let (mut sim, mut tape) = (Sim::new(&setup, Seed(1)), Tape::default());
    let end_of = |tick: usize| Instant::ZERO + Span::from_hz(TICK_HZ as f32) * tick as i64;
    sim.run_until(end_of(TICKS), &mut tape);
    tape.packets.sort_by_key(|(at, player, _)| (*at, *player));

    let mut server = Server::new(Rules::clone(sim.rules()), Instant::ZERO);
    (0..MAX_PLAYERS).for_each(|_| _ = server.seat(Entrant::default()));
    let (mut packets, mut shots) = (VecDeque::from(tape.packets), 0);
    let tick = |tick| {
        seconds(|| {
            while let Some((at, player, bytes)) = packets.pop_front_if(|(at, ..)| *at <= end_of(tick)) {
                server.receive(at, player, &bytes);
            }
            server.advance(end_of(tick));
            while server.poll_send().is_some() {}
            shots += std::iter::from_fn(|| server.poll_report())
                .filter(|report| matches!(report, ServerReport::Judged(_)))
                .count();
        })
    };
    let times = (1..=TICKS).map(tick).collect::<Vec<_>>().split_off(FIRST_COUNTED);
    assert!(shots > 0 && shots == tape.shots && server.world() == Some(sim.world()), "the match went another way");
    let (mean, late) = (
        times.iter().sum::<f64>() / times.len() as f64,
        hitlab_sim::quantile::percentile(times, 99).expect("ticks were timed"),
    );
    println!(
        "server with {MAX_PLAYERS} clients at {TICK_HZ} Hz: {:.3} ms a tick, 99 in 100 under {:.3} ms ({shots} shots, largest packet {} bytes)",
        mean * 1e3,
        late * 1e3,
        tape.largest_down
    );
    println!("one tick costs {:.4} times the baseline", mean / baseline_seconds());
}
