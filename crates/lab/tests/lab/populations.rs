//! Benchmarks on weighted groups of connections.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use hitlab_lab::harness::{
    AxisFile, Comparison, Experiment, LoadedPopulation, Multiples, NamedRun, POPULATION, Plan, PlannedAxis, Run, Sweep,
    SweepError, Verdict, report,
};
use hitlab_lab::{netcode, registry};
use hitlab_schema::Asset;
use hitlab_sim::assets::link::Link;
use hitlab_sim::assets::population::Population;
use hitlab_sim::assets::recording::Recording;
use hitlab_sim::assets::setup::Setup;

use super::coin::{Coin, DELAY, HEADS, run_on};

/// Its links are built-in. A recording is given as its round trips, a second apart.
pub fn population(groups: &str) -> LoadedPopulation {
    let file = Population::from_text(&format!("Population(groups: [{groups}])")).unwrap();
    let Ok(loaded) = LoadedPopulation::new(file, |_, group| {
        let link =
            group.applied_to(group.link.as_deref().map_or_else(Link::default, |name| Link::built_in(name).unwrap()));
        let recording = link.recording.as_ref().map(|trips| {
            let rows = trips.split(' ').enumerate().map(|(second, trip)| format!("{second}000,{trip}\n"));
            Arc::new(Recording::from_text(&format!("sent_ms,rtt_ms\n{}", rows.collect::<String>())).unwrap())
        });
        Ok::<_, Infallible>((link, recording))
    });
    loaded
}

fn plan(experiment: &dyn Experiment, amount: u64, groups: &str, axes: &[(&str, &str)]) -> Plan {
    let axes = [(POPULATION, "players")].iter().chain(axes).map(|(key, list)| PlannedAxis::new(key, list)).collect();
    let files = vec![AxisFile::new(POPULATION, "players", population(groups).to_bundle())];
    Plan { amount, axes, files, ..Plan::new(experiment.about(), &Setup::standard()) }
}

fn played(experiment: &'static dyn Experiment, plan: Plan) -> Run {
    run_on(1, Sweep::of(experiment, plan).unwrap(), &AtomicBool::new(false), |_| ())
}

fn hitreg(shots: u64, groups: &str) -> Run {
    let hitreg = registry::find("hitreg").unwrap();
    played(hitreg, plan(hitreg, shots, groups, &[]))
}

const NEAR_AND_FAR: &str = r#"(name: "Near", weight: 3, rtt_ms: 40), (name: "Far", weight: 1, rtt_ms: 250)"#;

#[test]
fn every_netcode_benchmark_gives_the_weighted_results_of_its_groups_run_alone() {
    let groups = [r#"(weight: 3, rtt_ms: 40)"#, r#"(weight: 1, link: "mobile", rtt_ms: 250)"#];
    for experiment in netcode::EXPERIMENTS {
        let (about, amount) = (experiment.about(), if experiment.about().name == "hitreg" { 30 } else { 3 });
        let whole = played(*experiment, plan(*experiment, amount, &groups.join(","), &[])).rows.remove(0);
        let alone = groups.map(|group| {
            let mut setup = Setup::standard();
            population(group).groups[0].seat(&mut setup);
            played(*experiment, Plan { amount, ..Plan::new(about, &setup) }).rows.remove(0)
        });
        assert!(whole.groups.iter().eq(alone.iter().map(|row| &**row)), "{}", about.name);
        for metric in about.metrics.iter().filter(|metric| metric.has_interval() || metric.key == "shots") {
            if let [Some(near), Some(far)] = alone.each_ref().map(|row| row.estimate(metric)) {
                let gap = whole.estimate(metric).unwrap().value - (0.75 * near.value + 0.25 * far.value);
                assert!(gap.abs() < 1e-9, "{} {}", about.name, metric.key);
            }
        }
    }
}

#[test]
fn the_interval_covers_the_truth_in_at_least_93_of_100_seeds() {
    let groups = "(weight: 70, rtt_ms: 40), (weight: 20, rtt_ms: 180, loss_percent: 50), (weight: 10, rtt_ms: 300, loss_percent: 95)";
    let truths = [(HEADS, 0.6 * (0.7 + 0.2 * 0.5 + 0.1 * 0.05)), (DELAY, 0.7 * 40.0 + 0.2 * 180.0 + 0.1 * 300.0)];
    let (plan, mut covered) = (plan(&Coin, 250, groups, &[("chance", "0.6")]), [0; 2]);
    for seed in 0..1000 {
        let row = played(&Coin, Plan { seed, ..plan.clone() }).rows.remove(0);
        for (count, (metric, truth)) in covered.iter_mut().zip(truths) {
            let [low, high] = row.estimate(&metric).unwrap().ci95.unwrap();
            *count += u32::from((low..=high).contains(&truth));
        }
    }
    assert!(covered.iter().all(|count| (930..=985).contains(count)), "{covered:?}");
}

#[test]
#[ignore = "plays 300,000 shots"]
fn the_interval_of_real_shots_covers_the_truth_in_at_least_93_of_100_seeds() {
    let (hitreg, groups) = (
        registry::find("hitreg").unwrap(),
        r#"(weight: 3, link: "busy-wifi"), (weight: 1, rtt_ms: 170, jitter_ms: 15)"#,
    );
    let (plan, rate) = (plan(hitreg, 150, groups, &[("aim", "edge")]), hitreg.about().metric("rate").unwrap());
    let rates: Vec<_> =
        (0..1000).map(|seed| played(hitreg, Plan { seed, ..plan.clone() }).rows[0].estimate(rate).unwrap()).collect();
    let truth = rates.iter().map(|rate| rate.value).sum::<f64>() / 1000.0;
    let covered =
        rates.iter().filter(|rate| rate.ci95.is_some_and(|[low, high]| (low..=high).contains(&truth))).count();
    println!("{covered} of 1000 intervals cover {truth}");
    assert!(covered >= 930);
}

#[test]
fn a_saved_run_carries_its_population_and_repeats() {
    let run = hitreg(
        20,
        r#"(name: "Near", weight: 3, rtt_ms: 40), (weight: 0, rtt_ms: 1), (weight: 1, recording: "90 lost 95")"#,
    );
    let saved = Run::from_text(&run.to_text()).unwrap();
    assert_eq!(saved.rows, run.rows);
    assert!(played(saved.sweep.experiment(), saved.sweep.plan().clone()).rows[0].repeats(&saved.rows[0]));

    let json = report::json(&saved);
    let (row, groups) = (&json["rows"][0], json["rows"][0]["groups"].as_array().unwrap());
    assert!(
        json["population"] == "players"
            && row["population"] == "players"
            && row["rtt_ms"].is_null()
            && row["shots"] == 20
    );
    let names: Vec<_> = groups.iter().map(|it| (it["name"].as_str().unwrap(), it["share"].as_f64().unwrap())).collect();
    assert_eq!(names, [("Near", 0.75), ("Group 3", 0.25)]);
    assert_eq!(report::csv(&saved).lines().count(), 4);
    assert_eq!(saved.sweep.name_of_trial(0, 10), "Hit registration, Group 3");
}

#[test]
fn more_far_players_compare_as_worse_and_the_group_is_named() {
    let (a, b) = (hitreg(100, NEAR_AND_FAR), hitreg(100, &NEAR_AND_FAR.replace("weight: 1", "weight: 9")));
    let comparison = Comparison::of(&a, &b).unwrap();
    assert!(comparison.changes.iter().any(|change| change.metric.key == "rate" && change.verdict == Verdict::Worse));
    let far = comparison.settings.iter().find(|setting| setting.key == "group Far").unwrap();
    assert_eq!([far.a.as_str(), &far.b], ["25.0% at 250 ms", "75.0% at 250 ms"]);
    assert_eq!(Comparison::of(&a, &a).unwrap().summary(), "Every result is the same.");

    let plots = Multiples::headlines(&[NamedRun { run: &a, name: "" }], "");
    assert_eq!(plots[0].panels[0].x.categories, ["Everyone", "Near", "Far"]);
}

#[test]
fn ten_groups_are_drawn_in_two_panels() {
    let groups: Vec<String> = (1..=10).map(|group| format!("(rtt_ms: {group}0)")).collect();
    let run = played(&Coin, plan(&Coin, 5, &groups.join(","), &[("chance", "0.4,0.6")]));
    let plot = Multiples::by_group(&[NamedRun { run: &run, name: "" }], &DELAY, "").unwrap();
    let panels: Vec<_> =
        plot.panels.iter().map(|it| (it.title.as_str(), it.traces[0].name.as_str(), it.traces.len())).collect();
    assert_eq!(panels, [("Groups 1 to 5", "Everyone", 6), ("Groups 6 to 10", "Everyone", 6)]);
    assert_eq!(plot.panels[1].traces.iter().map(|trace| trace.style % 8).collect::<Vec<_>>(), [0, 6, 7, 1, 2, 3]);
}

#[test]
fn a_group_that_cannot_play_leaves_the_whole_with_no_rate() {
    let row = report::json(&hitreg(2, "(weight: 99, rtt_ms: 40), (weight: 1, rtt_ms: 40, loss_percent: 100)"))["rows"]
        [0]
    .take();
    assert!(row["rate"].is_null() && row["groups"][0]["rate"] == 1.0 && row["groups"][1]["rate"].is_null());
}

#[test]
fn other_axes_refine_a_population_but_none_replaces_it() {
    let sweep = |axes: &[(&str, &str)]| Sweep::of(&Coin, plan(&Coin, 10, NEAR_AND_FAR, axes));
    let seats = sweep(&[("loss_percent", "5"), ("rtt_ms", "100")]).unwrap().cell_of_group(0, 1).unwrap().setup.scenario;
    assert_eq!(
        seats.seats().map(|seat| (seat.link.round_trip_ms(), seat.link.up.loss_percent)),
        [(250.0, 5.0), (100.0, 5.0)]
    );
    assert!(matches!(sweep(&[("trace", "none")]), Err(SweepError::Axis { key, .. }) if key == "trace"));
}

#[test]
fn a_group_needs_exactly_one_ping() {
    for (groups, cause) in [
        ("(weight: 1)", "it has no connection"),
        (r#"(rtt_ms: 5, recording: "a.txt")"#, "remove one of the two"),
        ("(weight: 0, rtt_ms: 5)", "a weight above 0"),
        ("(weight: -1, rtt_ms: 5)", "must be between 0"),
        ("", "a weight above 0"),
    ] {
        let error = Population::from_text(&format!("Population(groups: [{groups}])")).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
