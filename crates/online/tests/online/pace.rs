//! How fast a connection is read and written.

use std::collections::VecDeque;

use hitlab_online::transport::{PathLoad, Throttle, TransferPace};
use hitlab_sim::time::{Instant, Span, ms};

const WRITE: usize = 2200;

/// Sends a file through a line with an endless queue. Returns how long that took, and how long each write queued.
fn transfer(bytes: usize, megabits: f64, ping: Span) -> (Span, Vec<Span>) {
    let (mut pace, mut load) = (TransferPace::default(), PathLoad { round_trip: ping, ..PathLoad::default() });
    let (mut now, mut line_free_at, mut receipts, mut waits) =
        (Instant::ZERO, Instant::ZERO, VecDeque::new(), Vec::new());
    for _ in 0..bytes / WRITE {
        while let Some((_, took)) = receipts.pop_front_if(|(at, _): &mut (Instant, Span)| *at <= now) {
            // As QUIC smooths it.
            load.round_trip += (took - load.round_trip) / 8;
        }
        now = pace.book(now, WRITE, load);
        let wait = (line_free_at - now).max(Span::ZERO);
        line_free_at = now + wait + Span::from_secs(WRITE as f64 * 8e-6 / megabits);
        receipts.push_back((now + wait + ping, wait + ping));
        load.bytes_sent += WRITE as u64;
        waits.push(wait);
    }
    waits.sort();
    (line_free_at - Instant::ZERO, waits)
}

#[test]
fn a_level_takes_most_of_the_line_and_keeps_its_queue_short() {
    for (megabits, ping_ms) in [(2.0, 50), (10.0, 20), (10.0, 50), (10.0, 120), (100.0, 50)] {
        let (took, waits) = transfer(5_000_000, megabits, ms(ping_ms));
        let (median, longest) = (waits[waits.len() / 2], waits[waits.len() - 1]);
        println!(
            "{megabits} Mbit/s, {ping_ms} ms: {:.1} s, {:.1} ms, {:.1} ms",
            took.secs(),
            median.ms(),
            longest.ms()
        );
        assert!(took.secs() < 2.5 + 1.75 * 40.0 / megabits && median < ms(5) && longest < ms(65));
    }
}

#[test]
fn a_throttle_lets_a_seconds_worth_through_at_once_and_then_the_steady_rate() {
    let mut throttle = Throttle::default();
    let mut allowed = |at| (0..1000).filter(|_| throttle.allows(Instant::ZERO + ms(at), ms(10))).count();
    assert_eq!([0, 100, 200, 60_000].map(&mut allowed), [100, 10, 10, 100]);
    assert_eq!(throttle.wait(Instant::ZERO + ms(60_000), ms(30)), ms(30));
}
