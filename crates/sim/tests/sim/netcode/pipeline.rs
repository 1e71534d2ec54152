//! Each stage of an engine holds real packets and inputs, and none breaks prediction or lag compensation.

use hitlab_schema::Asset;
use hitlab_sim::assets::flaws::Flaw;
use hitlab_sim::assets::scenario::Scenario;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::bots::{AimPoint, Antic, Marksman, Mover, Pilot};
use hitlab_sim::game::body::{SHOOTER, VICTIM};
use hitlab_sim::game::input::Input;
use hitlab_sim::game::view::View;
use hitlab_sim::judge::Cause;
use hitlab_sim::time::{Instant, Span, ms};

use super::story::{SEED, Story, marksman, mover, setup, still};

const EVERY_STAGE: &[(&str, &str)] = &[
    ("pipeline.input", "EachTick"),
    ("pipeline.send_hz", "20"),
    ("pipeline.combining", "MovesAndShots"),
    ("pipeline.server_reads", "EachTick"),
    ("pipeline.input_buffer_ms", "12"),
    ("pipeline.server_fires", "OnItsTick"),
    ("pipeline.server_frame_ms", "6"),
    ("pipeline.replication_ticks", "1"),
    ("pipeline.client_reads", "EachFrame"),
    ("pipeline.interp_ms", "15"),
    ("max_rewind_ms", "600"),
];

/// Strafes, and shoots at the outline.
fn running_marksman() -> Box<dyn Pilot> {
    let mut legs = Mover::new(Antic::None, SEED.nth(1));
    let mut gun = Marksman::new(AimPoint::Edge, SEED).starting(Instant::ZERO + ms(1500));
    Box::new(move |view: &View| Input { walk: legs.input(view).walk, ..gun.input(view) })
}

#[track_caller]
fn assert_sound(mut story: Story) {
    story.run(1500);
    let faults = |story: &Story| {
        [SHOOTER, VICTIM]
            .map(|player| story.sim.net(player))
            .map(|net| (net.corrections, net.starved, net.extrapolated))
    };
    let before = faults(&story);
    story.run(4000).assert_screen_and_server_agree(8);
    assert_eq!(faults(&story), before);
}

fn mean_rewind_ms(settings: &[(&str, &str)]) -> f64 {
    let mut story = Story::new(&setup(settings), marksman(AimPoint::Center, 20), still());
    let shots = story.run(4500).shots();
    assert_eq!(shots.len(), 20);
    shots.iter().map(|shot| shot.judged.as_ref().unwrap().needed.ms()).sum::<f64>() / 20.0
}

#[test]
fn every_engine_preset_registers_what_was_seen_and_needs_no_correction() {
    for name in ["unreal", "unity", "godot", "source"] {
        let (mut setup, engine) = (setup(&[]), Scenario::built_in(name).unwrap());
        setup.scenario = Scenario { play: setup.scenario.play.clone(), ..engine };
        setup.set("rewind", "Exact").unwrap();
        assert_sound(Story::new(&setup, running_marksman(), mover(Antic::Jump)));
    }
}

#[test]
fn all_stages_at_once_are_sound_at_any_tick_and_frame_rate() {
    for (tick, fps) in [("20", "144"), ("60", "60"), ("128", "45")] {
        let rates = [("tick_hz", tick), ("shooter.fps", fps), ("victim.fps", fps), ("interp", "3")];
        assert_sound(Story::new(&setup(&[EVERY_STAGE, &rates].concat()), running_marksman(), mover(Antic::Jump)));
    }
}

#[test]
fn each_wait_on_a_shot_s_way_adds_to_the_rewind_that_it_needs() {
    const TICK_MS: f64 = 15.625;
    let without = mean_rewind_ms(&[]);
    let cases = [
        (&[("pipeline.server_frame_ms", "6")][..], 6.0_f64, 0.1),
        (&[("pipeline.server_frame_ms", "100")], TICK_MS, 0.1),
        (&[("pipeline.replication_ticks", "1.5")], 1.5 * TICK_MS, 0.1),
        (&[("pipeline.interp_ms", "25")], 25.0, 0.1),
        (&[("pipeline.smoothing_ms", "50")], 25.0, 0.1),
        (&[("pipeline.server_reads", "EachTick")], TICK_MS / 2.0, 2.0),
        (&[("pipeline.client_reads", "EachFrame")], 1000.0 / 144.0 / 2.0, 1.0),
        (
            &[("pipeline.server_fires", "OnItsTick"), ("pipeline.input_buffer_ms", "20")],
            20.0 + 6.9 + TICK_MS / 2.0,
            4.0,
        ),
        (&[("pipeline.send_hz", "20"), ("pipeline.render_queue", "3")], 0.0, 0.1),
    ];
    for (settings, more_ms, within_ms) in cases {
        let added = mean_rewind_ms(settings) - without;
        assert!((added - more_ms).abs() <= within_ms, "{settings:?} added {added} ms");
    }
    let combined = mean_rewind_ms(&[("pipeline.send_hz", "20"), ("pipeline.combining", "MovesAndShots")]) - without;
    assert!((15.0..35.0).contains(&combined), "{combined}");
}

#[test]
fn a_send_rate_combines_moves_into_fewer_packets() {
    let settings = [("pipeline.send_hz", "30"), ("shooter.fps", "60"), ("tick_hz", "128")];
    let mut story = Story::new(&setup(&settings), mover(Antic::Jump), still());
    let before = story.run(1500).sim.net(SHOOTER);
    let after = story.run(2000).sim.net(SHOOTER);
    assert_eq!((after.up.packets - before.up.packets, after.starved - before.starved), (60, 0));
}

#[test]
fn a_tap_between_two_ticks_fires_once_in_a_frame_that_steps_a_tick() {
    let mut setup = setup(&[("pipeline.input", "EachTick"), ("tick_hz", "10")]);
    setup.weapon = Weapon::from_text("Weapon(fire: Semi(rpm: 1200))").unwrap();
    let mut story = Story::new(&setup, still(), still());
    story.run(2000);
    for _ in 0..5 {
        story.sim.control(SHOOTER, Some(Input { fire: true, ..Input::default() }));
        story.sim.control(SHOOTER, Some(Input::default()));
        story.run(330);
    }
    let fired: Vec<Instant> = story.run(500).shots().iter().map(|shot| shot.claim().unwrap().sent_at).collect();
    assert_eq!(fired.len(), 5);
    let off_the_tick = |gap: Span| (gap.ms() - (gap.ms() / 100.0).round() * 100.0).abs();
    assert!(fired.array_windows().all(|[first, next]| off_the_tick(*next - *first) < 7.5), "{fired:?}");
}

#[test]
fn smoothing_rounds_turns_and_is_named_when_that_loses_a_hit() {
    let setup = setup(&[("pipeline.smoothing_ms", "150"), ("max_rewind_ms", "500")]);
    let mut story = Story::new(&setup, marksman(AimPoint::Edge, 100), mover(Antic::None));
    story.run(13_000);
    assert_eq!(story.causes(), [Cause::Flaw(Flaw::SmoothedOthers)]);
    let errors: Vec<f32> = story.shots().iter().map(|shot| shot.error_m().unwrap()).collect();
    // At a steady speed the mean of a path is its middle. Turning at 50 m/s², it is off by 50 × 0.075² / 6 m.
    assert!(errors.iter().filter(|error| **error < 0.002).count() > 10);
    assert!((0.03..0.055).contains(&errors.into_iter().fold(0.0, f32::max)));
}
