//! The engine presets against published measurements, and the waterfall against the benchmarks.

use std::sync::atomic::AtomicBool;

use hitlab_lab::harness::{Plan, PlannedAxis, Runner, Sweep};
use hitlab_lab::netcode::waterfall::{self, Waterfall};
use hitlab_lab::registry;
use hitlab_schema::Asset;
use hitlab_sim::assets::scenario::Scenario;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::time::Span;

pub const THEIR_PEEK: &[(&str, &str)] =
    &[("sight", "head"), ("peeker_distance_m", "1.5"), ("holder_distance_m", "8.5")];

pub fn plan(bench: &str, preset: &str, amount: u64, axes: &[(&str, &str)]) -> Plan {
    let setup = Setup { scenario: Scenario::built_in(preset).unwrap(), ..Setup::standard() };
    let axes = axes.iter().map(|(key, list)| PlannedAxis::new(key, list)).collect();
    Plan { amount, axes, ..Plan::new(registry::find(bench).unwrap().about(), &setup) }
}

/// One for each cell.
pub fn results(plan: Plan, key: &str) -> Vec<f64> {
    let sweep = Sweep::new(plan).unwrap();
    let runner =
        Runner { threads: None, keeps_shots: false, cancel: &AtomicBool::new(false), stopwatch: &|| Span::ZERO };
    let rows = runner.run(&sweep, |_| ()).unwrap();
    rows.iter().map(|row| row.estimate(sweep.about().metric(key).unwrap()).unwrap().value).collect()
}

pub fn mean_error(ours: &[f64], theirs: &[f64]) -> f64 {
    assert_eq!(ours.len(), theirs.len());
    ours.iter().zip(theirs).map(|(ours, theirs)| (ours - theirs).abs()).sum::<f64>() / ours.len() as f64
}

fn stage_ms(waterfall: &Waterfall, key: &str) -> Vec<f64> {
    waterfall.steps().filter(|(_, step)| step.stage.key == key).map(|(_, step)| step.ms()).collect()
}

#[test]
fn unreal_is_near_hitreg_lab_s_published_cells_and_rewinds() {
    let pings = ("rtt_ms", "0,50,100,150");
    let peeks =
        results(plan("peek", "unreal", 8, &[THEIR_PEEK, &[("tick_hz", "20,60"), pings]].concat()), "advantage_ms");
    assert!(mean_error(&peeks, &[175.0, 254.0, 283.0, 365.0, 76.0, 136.0, 189.0, 247.0]) < 15.0, "{peeks:?}");
    let rewinds = results(plan("hitreg", "unreal", 50, &[("aim", "chest"), ("distance_m", "10"), pings]), "rewind_ms");
    assert!(mean_error(&rewinds, &[54.0, 99.0, 158.0, 195.0]) < 10.0, "{rewinds:?}");
}

#[test]
fn by_the_head_alone_nearness_to_the_corner_gives_nothing_away() {
    let axes = [("peeker_distance_m", "1.5"), ("holder_distance_m", "8.5"), ("sight", "any,head")];
    let [any, head] = results(plan("peek", "default", 8, &axes), "advantage_geometry_ms")[..] else { panic!() };
    assert!(any < -40.0 && head.abs() < 8.0, "{any} and {head}");
}

#[test]
fn frames_in_step_with_the_ticks_do_not_round_a_delay_to_whole_frames() {
    let axes = [THEIR_PEEK, &[("pipeline.interp_ms", "0,8")]].concat();
    let [without, with] = results(plan("peek", "unreal", 30, &axes), "advantage_ms")[..] else { panic!() };
    assert!((with - without - 8.0).abs() < 4.0, "{without} and {with}");
}

#[test]
fn a_chest_is_easier_to_hit_without_rewind_than_a_head() {
    let axes = [("rewind", "none"), ("rtt_ms", "0"), ("aim", "center,chest")];
    let [head, chest] = results(plan("hitreg", "default", 100, &axes), "rate")[..] else { panic!() };
    assert!(chest > head + 0.1, "{head} and {chest}");
}

#[test]
fn a_render_queue_costs_the_player_with_fewer_frames() {
    let axes = [("victim.fps", "36"), ("pipeline.render_queue", "0,2")];
    let [without, with] = results(plan("peek", "default", 8, &axes), "margin_ms")[..] else { panic!() };
    assert!((with - without - (2000.0 / 36.0 - 2000.0 / 144.0)).abs() < 1.0, "{without} and {with}");
}

#[test]
fn a_waterfall_comes_to_what_the_benchmark_measured() {
    let rough = [("jitter_ms", "10"), ("loss_percent", "15"), ("victim.fps", "50"), ("pipeline.smoothing_ms", "60")];
    for preset in ["default", "unreal", "unity", "godot", "source"] {
        for axes in [&[][..], &rough] {
            let [shot, peek] = waterfall::measure(plan("peek", preset, 1, axes)).unwrap();
            let advantage = results(plan("peek", preset, 1, axes), "advantage_ms")[0];
            assert!((peek.totals[0].ms() - advantage).abs() < 0.01, "{preset}: {advantage} {peek:?}");
            assert!((shot.steps().map(|(_, step)| step.ms()).sum::<f64>() - shot.totals[0].ms()).abs() < 1e-6);
            let is_signed = |key| !axes.is_empty() || key == "geometry";
            let steps = shot.steps().chain(peek.steps());
            assert!(
                steps.into_iter().all(|(_, step)| step.ms() >= 0.0 || is_signed(step.stage.key)),
                "{shot:?} {peek:?}"
            );
        }
    }
}

#[test]
fn a_waterfall_finds_each_planted_stage_in_its_own_row() {
    let axes = [
        ("shooter.link.up.latency_ms", "41"),
        ("shooter.link.down.latency_ms", "23"),
        ("shooter.display_latency_ms", "17"),
        ("fps", "100"),
        ("pipeline.server_frame_ms", "5"),
        ("pipeline.replication_ticks", "0.64"),
        ("pipeline.smoothing_ms", "24"),
        ("pipeline.render_queue", "3"),
    ];
    let [shot, _] = waterfall::measure(plan("peek", "default", 1, &axes)).unwrap();
    let planted = [
        ("uplink", 41.0),
        ("downlink", 23.0),
        ("display", 17.0),
        ("server_frame", 5.0),
        ("replication", 10.0),
        ("smoothing", 12.0),
        ("render_queue", 30.0),
        ("send", 0.0),
        ("server_socket", 0.0),
        ("client_socket", 0.0),
    ];
    for (key, wanted) in planted {
        let found = stage_ms(&shot, key);
        assert!(!found.is_empty() && found.iter().all(|found| (found - wanted).abs() < 0.01), "{key}: {found:?}");
    }
    let buffered = stage_ms(&shot, "snapshot")[0] + stage_ms(&shot, "interpolation")[0];
    assert!((buffered - 31.25).abs() < 0.1, "{buffered}");
}

#[test]
fn a_dead_link_has_no_waterfall() {
    let error = waterfall::measure(plan("peek", "default", 1, &[("loss_percent", "100")])).unwrap_err();
    assert_eq!(error.to_string(), "the connection never let the shot finish");
}
