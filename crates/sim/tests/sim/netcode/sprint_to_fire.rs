//! A gun takes time to come up from a sprint.

use glam::Vec2;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::body::SHOOTER;
use hitlab_sim::game::input::{Input, MoveCommand};
use hitlab_sim::game::view::View;
use hitlab_sim::judge::record::Refusal;
use hitlab_sim::time::{Instant, ms};

use super::story::{Story, still, with_round_trip};

const PULL_MS: i64 = 2000;

/// Runs for half a second, and then holds the trigger.
fn rush(sprint: bool, sprint_to_fire_ms: &str, tick_hz: &str) -> Story {
    let settings = [("weapon.handling.sprint_to_fire_ms", sprint_to_fire_ms), ("netcode.tick_hz", tick_hz)];
    let pilot = move |view: &View| Input {
        walk: if view.time >= Instant::ZERO + ms(PULL_MS - 500) { Vec2::Y } else { Vec2::ZERO },
        fire: view.time >= Instant::ZERO + ms(PULL_MS),
        sprint,
        ..Input::default()
    };
    Story::new(&with_round_trip(60.0, &settings), Box::new(pilot), still())
}

#[test]
fn the_first_shot_waits_only_after_a_sprint_and_the_server_takes_it() {
    for (tick_hz, tick_ms) in [("20", 50.0), ("128", 8.0)] {
        for (sprint, field, expected_ms) in [(true, "300", 300.0), (false, "300", 0.0), (true, "0", 0.0)] {
            let mut story = rush(sprint, field, tick_hz);
            let waited_ms = story.run(3000).shots()[0].claim().unwrap().fired_at.ms() - PULL_MS as f64;
            assert!((-10.0..tick_ms + 20.0).contains(&(waited_ms - expected_ms)), "{waited_ms} ms at {tick_hz} Hz");
            assert_eq!(story.sim.net(SHOOTER).refusals.iter().sum::<u32>(), 0);
        }
    }
}

#[test]
fn a_client_that_fires_while_it_sprints_is_refused() {
    let sprinting = Input { walk: Vec2::Y, sprint: true, ..Input::default() };
    let mut story = rush(false, "300", "64");
    story.forge_packets(move |packet| {
        packet.commands.iter_mut().for_each(|sent| *sent = MoveCommand::new(&sprinting, Angles::ZERO, sent.slot()));
    });
    assert!(story.run(3000).sim.net(SHOOTER).refusals[Refusal::Rate as usize] > 5);
}
