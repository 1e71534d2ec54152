//! The simulated link does what it is set to, and nothing else.

use std::sync::Arc;

use hitlab_sim::assets::link::Leg;
use hitlab_sim::assets::recording::{LatencySample, Recording};
use hitlab_sim::game::body::SHOOTER;
use hitlab_sim::net::link::Pipe;
use hitlab_sim::time::{Instant, Span, ms};

use super::story::{SEED, Story, still, with_round_trip};

/// The fate of a packet sent every 10 ms.
fn delays(mut pipe: Pipe, packets: i64) -> Vec<Option<Span>> {
    (0..packets).map(|index| pipe.admit(Instant::ZERO + ms(10) * index, 1)).collect()
}

#[test]
fn a_round_trip_takes_what_was_asked_to_the_microsecond() {
    for asked in [0, 40, 150] {
        let setup = with_round_trip(asked as f32, &[("shooter.clock_drift_ppm", "0")]);
        let measured = Story::new(&setup, still(), still()).run(2000).sim.net(SHOOTER).round_trip;
        assert!((measured - ms(asked)).abs() < Span::from_nanos(1000), "{measured:?} for {asked} ms");
    }
}

#[test]
fn loss_has_the_rate_and_the_burst_length_asked_for() {
    for (burst_packets, mean_run) in [(1.0, 1.0 / 0.9), (5.0, 5.0)] {
        let fates = delays(Pipe::new(Leg { loss_percent: 10.0, burst_packets, ..Leg::default() }, None, SEED), 100_000);
        let lost = fates.iter().filter(|fate| fate.is_none()).count() as f64;
        let runs = fates.windows(2).filter(|pair| pair[0].is_some() && pair[1].is_none()).count() as f64;
        assert!(
            (lost / 10_000.0 - 1.0).abs() < 0.06 && (lost / runs / mean_run - 1.0).abs() < 0.06,
            "{lost} in {runs} runs"
        );
    }
    assert!(
        delays(Pipe::new(Leg { loss_percent: 100.0, ..Leg::default() }, None, SEED), 100).iter().all(Option::is_none)
    );
}

#[test]
fn jitter_is_normal_and_does_not_depend_on_the_loss_rate() {
    let leg = Leg { latency_ms: 100.0, jitter_ms: 10.0, ..Leg::default() };
    let clean = delays(Pipe::new(leg, None, SEED), 20_000);
    let variance = clean.iter().map(|delay| (delay.unwrap().ms() - 100.0).powi(2)).sum::<f64>() / 20_000.0;
    assert!((variance.sqrt() - 10.0).abs() < 0.2);
    let lossy = delays(Pipe::new(Leg { loss_percent: 30.0, ..leg }, None, SEED), 20_000);
    assert!(lossy.iter().zip(&clean).all(|(lossy, clean)| lossy.is_none() || lossy == clean));
}

#[test]
fn packets_are_duplicated_and_reordered_and_survive_a_change_of_settings() {
    let mut pipe = Pipe::new(Leg { duplicate_percent: 20.0, reorder_percent: 20.0, ..Leg::default() }, None, SEED);
    for index in 0..=255 {
        let now = Instant::ZERO + ms(10) * i64::from(index);
        let delay = pipe.admit(now, 1).unwrap();
        pipe.carry(now + delay, vec![index]);
    }
    pipe.configure(Leg { loss_percent: 100.0, ..Leg::default() }, None);
    let mut arrived: Vec<u8> = std::iter::from_fn(|| pipe.take(Instant::NEVER)).flatten().collect();
    assert!((285..330).contains(&arrived.len()) && !arrived.is_sorted());
    arrived.sort_unstable();
    arrived.dedup();
    assert_eq!(arrived.len(), 256);
}

#[test]
fn a_recording_is_followed_in_straight_lines_and_loops() {
    let sample = |at, round_trip: Option<i64>| LatencySample { at: ms(at), round_trip: round_trip.map(ms) };
    let recording =
        Recording::new(vec![sample(0, Some(20)), sample(20, Some(60)), sample(40, None), sample(60, Some(100))]);
    let fates = delays(Pipe::new(Leg::default(), Some(Arc::new(recording.unwrap())), SEED), 10);
    let one_way = [Some(10), Some(20), Some(30), Some(30), None, None, Some(50), Some(30), Some(10), Some(20)];
    assert_eq!(fates, one_way.map(|delay| delay.map(ms)));
}
