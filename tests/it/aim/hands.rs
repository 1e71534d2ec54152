use std::sync::Arc;

use hitlab_aim::settings::{AimProfile, AssistChoice};
use hitlab_lab::aim::experiments::{ACQUIRE, AIM, HIT_RATE, KILL, TRACKING, tally};
use hitlab_lab::aim::{ControlTrials, Drill, Shooter, Task, fitts, play_trials, trial_seed};
use hitlab_lab::harness::{Better, Difference, Metric, Tally};
use hitlab_schema::Asset;
use hitlab_sim::assets::matches::Mode;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::bots::hand::{AimDevice, HandModel, Skill};
use hitlab_sim::game::body::SHOOTER;
use hitlab_sim::game::random::Seed;
use hitlab_sim::time::{Span, ms};

pub fn thumb(assist: AssistChoice) -> Shooter {
    let profile = Arc::new(AimProfile::built_in("default").unwrap().keeping(assist));
    Shooter { profile, model: HandModel::new(AimDevice::Thumb, Skill::Average), input_lag: Span::ZERO }
}

fn unassisted(device: AimDevice, skill: Skill) -> Shooter {
    Shooter { model: HandModel::new(device, skill), ..thumb(AssistChoice::Off) }
}

fn throughput_bps(shooter: &Shooter) -> f64 {
    (0..3).map(|trial| fitts::point(shooter, Span::from_hz(144), Seed(trial)).throughput_bps).sum::<f64>() / 3.0
}

fn measure<const N: usize>(task: Task, trials: usize, shooters: [Shooter; N]) -> [Tally; N] {
    let drill = Drill::new(&Setup::standard(), task, task.usual_distance_m());
    let outcomes = play_trials(&drill, &shooters, (0..trials).map(|trial| trial_seed(Seed(1), trial)));
    std::array::from_fn(|index| tally(&outcomes[index]))
}

#[track_caller]
fn assert_improves(metric: &Metric, worse: &Tally, better: &Tally) {
    let difference = Difference::between(metric, worse.samples(metric.key), better.samples(metric.key), true).unwrap();
    let right_way = (difference.change() > 0.0) == (metric.better == Better::Higher);
    assert!(right_way && difference.p.unwrap() < 0.01, "{}: {difference:?}", metric.key);
}

#[test]
fn unassisted_hands_point_as_fast_as_people_are_reported_to() {
    let [thumb, mouse] = AimDevice::ALL.map(|device| throughput_bps(&unassisted(device, Skill::Average)));
    assert!((1.5..=2.4).contains(&thumb), "{thumb}");
    assert!((3.7..=4.8).contains(&mouse), "{mouse}");
}

#[test]
fn input_lag_makes_results_worse_and_experts_beat_novices() {
    let [novice, average, expert] =
        [Skill::Novice, Skill::Average, Skill::Expert].map(|skill| unassisted(AimDevice::Thumb, skill));
    let lagging = Shooter { input_lag: ms(100), ..average.clone() };
    let rates = [&novice, &lagging, &average, &expert].map(throughput_bps);
    assert!(rates[0].max(rates[1]) < rates[2] && rates[2] < rates[3], "{rates:?}");

    let [novice, lagging, average, expert] = measure(Task::Strafe, 60, [novice, lagging, average, expert]);
    for metric in [TRACKING, HIT_RATE] {
        assert_improves(&metric, &lagging, &average);
        assert_improves(&metric, &novice, &expert);
    }
}

#[test]
fn the_default_profile_acquires_sooner_and_tracks_better_beyond_the_paired_interval() {
    let [off, magnetism, full] =
        measure(Task::Strafe, 200, [AssistChoice::Off, AssistChoice::Magnetism, AssistChoice::Full].map(thumb));
    for metric in [&ACQUIRE, AIM.metric("acquire_ms_mean").unwrap(), &TRACKING, &HIT_RATE, &KILL] {
        assert_improves(metric, &off, &full);
    }
    assert_eq!(magnetism.samples(TRACKING.key), off.samples(TRACKING.key), "magnetism never moves the view");
    assert_improves(&HIT_RATE, &off, &magnetism);
}

#[test]
fn every_task_can_be_won_and_shows_each_assists_share() {
    for task in Task::ALL {
        let [off, full] =
            measure(task, 12, [AssistChoice::Off, AssistChoice::Full].map(thumb)).map(|tally| tally.json(&AIM));
        for key in ["acquired", "tracking", "hit_rate", "killed", "slowdown_share", "magnetism_share"] {
            assert!(full[key].as_f64().unwrap() > 0.0, "{task:?}: {key}");
        }
        assert_eq!(full["pull_share"].as_f64().unwrap() > 0.01, task != Task::Flick, "{task:?}");
        assert_eq!([&off["slowdown_share"], &off["pull_share"], &off["magnetism_share"]], [0.0; 3]);
    }
}

#[test]
fn a_steady_thumb_has_learned_any_response_and_is_as_quick_with_each() {
    let acquire_ms = |fields: &str| {
        let profile = AimProfile::from_text(&format!("AimProfile({fields})")).unwrap().keeping(AssistChoice::Off);
        let model =
            HandModel { noise: 0.0, placement: 0.0, tremor: 0.0, ..HandModel::new(AimDevice::Thumb, Skill::Average) };
        let [tally] = measure(Task::Flick, 8, [Shooter { profile: Arc::new(profile), model, input_lag: Span::ZERO }]);
        tally.estimate(&ACQUIRE).unwrap().value
    };
    let plain = acquire_ms("response: (curve: Linear)");
    for fields in [
        "response: (curve: Power(exponent: 3))",
        "response: (curve: ReverseS(amount: 0.8)), dead_zone: (shape: Axial, inner: 0.2)",
        "dead_zone: (shape: Hybrid, inner: 0.25), turn: (hip: (yaw_dps: 500), sights: (yaw_dps: 300))",
    ] {
        let ratio = acquire_ms(fields) / plain;
        assert!((0.75..1.3).contains(&ratio), "{fields}: {ratio}");
    }
}

#[test]
fn a_mouse_gets_no_assist() {
    let mouse = |assist| Shooter { model: HandModel::new(AimDevice::Mouse, Skill::Average), ..thumb(assist) };
    let [off, full] = measure(Task::Spray, 4, [AssistChoice::Off, AssistChoice::Full].map(mouse));
    assert_eq!(off, full);
}

#[test]
fn a_kept_control_gives_the_outcomes_of_a_fresh_comparison() {
    let (drill, seeds) =
        (Drill::new(&Setup::standard(), Task::ALL[0], 20.0), (0..4).map(|trial| trial_seed(Seed(1), trial)));
    let control = ControlTrials::new(&drill, &thumb(AssistChoice::Off), seeds.clone());
    let kept =
        [control.outcomes.clone(), control.play(&thumb(AssistChoice::Pull)), control.play(&thumb(AssistChoice::Full))];
    assert_eq!(
        play_trials(&drill, &[AssistChoice::Off, AssistChoice::Pull, AssistChoice::Full].map(thumb), seeds),
        kept
    );
}

#[test]
fn a_drill_is_played_with_the_selected_weapon_in_a_match_scenario_too() {
    let teams = Setup::of_mode(Mode::TeamDeathmatch);
    let [in_a_match, in_a_duel] = [&teams, &Setup::standard()].map(|setup| Drill::new(setup, Task::default(), 20.0));
    let weapon = |drill: &Drill| drill.rules.weapon(SHOOTER, 0).name.clone();
    assert_eq!([weapon(&in_a_match), weapon(&in_a_duel)], ["Carbine"; 2]);
}
