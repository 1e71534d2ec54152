//! Studies: what a tester is given to play, and what the report makes of made-up results.

use hitlab_aim::settings::AimProfile;
use hitlab_lab::aim::{BlindScore, Task, TrialScore};
use hitlab_lab::harness::Verdict;
use hitlab_lab::study::{
    Preferred, Sitting, SittingStep, StudyFile, StudyPair, StudyPool, StudyReport, StudyResult, StudyRound, StudySide,
    StudyTrial, StudyVerdict, TesterDevice,
};
use hitlab_schema::{Asset, Reflect};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::bots::hand::{AimDevice, Hand, HandModel, Skill};
use hitlab_sim::bots::{AimPoint, Marksman, Pilot};
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::input::Input;
use hitlab_sim::game::random::{Random, Seed};
use hitlab_sim::game::view::View;
use hitlab_sim::time::{Instant, Span, ms};

fn of_weapons(names: [&str; 2], task: Task) -> StudyFile {
    let pair = StudyPair::Weapons(Box::new(names.map(|name| Weapon::built_in(name).unwrap())));
    StudyFile { rounds: 2, tasks: vec![task.name().to_owned()], ..StudyFile::of(&pair, &Setup::standard()) }
}

fn of_profiles() -> StudyFile {
    let pair = StudyPair::AimProfiles(Box::new(["off", "default"].map(|name| AimProfile::built_in(name).unwrap())));
    StudyFile { tasks: vec![Task::Strafe.name().to_owned()], ..StudyFile::of(&pair, &Setup::standard()) }
}

/// Stays on the first target whatever the recoil, and taps the trigger ten times a second.
fn steady_mouse() -> impl Pilot {
    let mut marksman = Marksman::new(AimPoint::Center, Seed(1));
    move |view: &View| Input {
        ads: true,
        fire: (view.time - Instant::ZERO).ms() % 100.0 < 80.0,
        ..marksman.input(view)
    }
}

fn play(mut trial: StudyTrial, mut hands: impl Pilot) -> TrialScore {
    loop {
        trial.step(ms(8), hands.input(trial.view()));
        if let Some(outcome) = trial.outcome() {
            return outcome;
        }
    }
}

/// A simulated thumb or a steady mouse plays every round.
fn sit(study: StudyFile, device: AimDevice) -> StudyResult {
    let (mut sitting, model) = (Sitting::new(study, 7), HandModel::new(AimDevice::Thumb, Skill::Average));
    while sitting.step() != SittingStep::Done {
        let seed = Seed(sitting.result().rounds.len() as u64);
        match sitting.next_trial() {
            Some(trial) if device == AimDevice::Mouse => sitting.record(play(trial, steady_mouse())),
            Some(trial) => {
                let thumb = Hand::new(model, Setup::standard().profile.into(), trial.task().brief(), Span::ZERO, seed);
                sitting.record(play(trial, thumb));
            }
            None => sitting.choose(Preferred::First, TesterDevice::Gamepad),
        }
    }
    StudyResult::from_text(&sitting.result().to_text()).unwrap()
}

fn total(result: &StudyResult, side: usize, of: fn(&BlindScore) -> f64) -> f64 {
    result.rounds.iter().map(|round| of(&round.scores[0][side])).sum()
}

#[test]
fn each_tester_has_an_order_of_their_own_with_each_side_first_as_often() {
    let study = of_profiles();
    let orders: Vec<Vec<StudySide>> = (0..400).map(|tester| study.order(&format!("{tester:016x}"))).collect();
    assert!(orders.iter().all(|order| order.iter().filter(|first| **first == StudySide::A).count() == 3));
    for round in 0..6 {
        let a_first = orders.iter().filter(|order| order[round] == StudySide::A).count();
        assert!((165..=235).contains(&a_first), "{a_first} of 400 have A first in round {round}");
    }
}

#[test]
fn scores_go_to_the_side_that_was_played_whichever_came_first() {
    let result = sit(of_weapons(["sniper-rifle", "smg"], Task::Spray), AimDevice::Mouse);
    assert_ne!(result.rounds[0].first, result.rounds[1].first);
    for [sniper, smg] in result.rounds.iter().map(|round| round.scores[0]) {
        assert!(sniper.shots < 8 && smg.shots > 20 && smg.kill_ms.is_some(), "{sniper:?} {smg:?}");
    }
    let result = sit(of_profiles(), AimDevice::Thumb);
    let [without, with] = [0, 1].map(|side| total(&result, side, |score| score.tracking));
    assert!(with > 1.2 * without, "on target {with} with assists, and {without} without");
}

#[test]
fn three_targets_can_be_killed_with_bullets_and_with_rockets() {
    let result = sit(of_weapons(["carbine", "rocket-launcher"], Task::Switch), AimDevice::Mouse);
    assert!(result.rounds.iter().all(|round| round.scores[0][0].kill_ms.is_some()));
    assert!(total(&result, 1, |score| score.hits.into()) >= 2.0);
}

#[test]
fn two_weapons_have_one_name_look_and_sound_and_keep_their_recoil_and_magazines() {
    let names = ["suppressed-rifle", "sniper-rifle"];
    let (study, real) = (of_weapons(names, Task::Flick), names.map(|name| Weapon::built_in(name).unwrap().fitted()));
    let mut sitting = Sitting::new(study.clone(), 1);
    let mut held = [0, 1].map(|_| {
        let weapon = sitting.next_trial().unwrap().view().weapon().clone();
        sitting.record(TrialScore::default());
        weapon
    });
    if study.order(&sitting.result().tester)[0] == StudySide::B {
        held.reverse();
    }
    let seen = |weapon: &Weapon| (weapon.name.clone(), weapon.model.clone(), weapon.handling.suppressed);
    let felt = |weapon: &Weapon| (weapon.recoil.clone(), weapon.ammo.magazine, weapon.feel.to_value());
    assert!(seen(&held[0]) == seen(&held[1]) && seen(&real[0]) != seen(&real[1]));
    assert_eq!(held.each_ref().map(felt), real.each_ref().map(felt));
}

#[test]
fn a_mouse_cannot_go_around_the_profiles() {
    let mut trial = Sitting::new(of_profiles(), 1).next_trial().unwrap();
    let before = trial.view().camera.aim.yaw;
    (0..10).for_each(|_| trial.step(ms(10), Input { look: Angles::new(3.0, 0.0), ..Input::default() }));
    assert!((trial.view().camera.aim.yaw - before).abs() < 0.5);
}

#[test]
fn a_study_keeps_its_id_through_its_file_and_loses_it_with_any_change() {
    let study = of_weapons(["carbine", "smg"], Task::Spray);
    assert_eq!(StudyFile::from_text(&study.to_text().replace('\n', "\r\n")).unwrap().id(), study.id());
    assert_ne!(of_weapons(["smg", "carbine"], Task::Spray).id(), study.id());
    assert_ne!(StudyFile { distance_m: Some(9.0), ..study.clone() }.id(), study.id());
    let mut other = Sitting::new(of_profiles(), 1);
    assert!(!other.resume(Sitting::new(study, 1).result().clone()));
}

/// A made-up tester. `for_a` and `for_second` are added to an even chance of choosing those.
fn made_up(blank: &StudyResult, [for_a, for_second]: [f32; 2], b_hits_more: f32, random: &mut Random) -> StudyResult {
    let skill = random.between(0.2, 0.7);
    let round = |first| {
        let leaning = if first == StudySide::B { for_a } else { -for_a };
        let preferred = if random.chance(0.5 + leaning + for_second) { Preferred::Second } else { Preferred::First };
        let score = |edge: f32| {
            let hits = (0..20).filter(|_| random.chance(skill + edge)).count() as u32;
            BlindScore { length_ms: 5000.0, shots: 20, hits, ..BlindScore::default() }
        };
        StudyRound {
            first,
            preferred,
            device: TesterDevice::Gamepad,
            scores: vec![[0.0, b_hits_more].map(score); blank.tasks.len()],
        }
    };
    let rounds =
        [StudySide::A, StudySide::B].into_iter().cycle().take(blank.planned_rounds as usize).map(round).collect();
    StudyResult { rounds, tester: format!("{:016x}", random.below(usize::MAX)), ..blank.clone() }
}

fn report(results: impl IntoIterator<Item = StudyResult>) -> StudyReport {
    let mut pool = StudyPool::default();
    results.into_iter().enumerate().for_each(|(index, result)| pool.add(format!("{index}.ron"), result).unwrap());
    pool.report().unwrap()
}

fn blank() -> StudyResult {
    Sitting::new(of_profiles(), 0).result().clone()
}

/// How many of 1,000 made-up studies `finds` holds for.
fn found(testers: usize, taste: fn(&mut Random) -> [f32; 2], finds: impl Fn(&StudyReport) -> bool) -> usize {
    // With no task there are no scores to compare, which is most of the work of a report.
    let blank = StudyResult { tasks: Vec::new(), ..blank() };
    let study = |number: &u64| {
        let mut random = Seed(21).nth(*number).stream();
        finds(&report((0..testers).map(|_| made_up(&blank, taste(&mut random), 0.0, &mut random))))
    };
    (0..1000).filter(study).count()
}

#[test]
fn a_planted_preference_is_found() {
    let planted = |testers, taste| found(testers, taste, |it| it.verdict == StudyVerdict::Prefers(StudySide::B));
    let (strong, mild) = (planted(12, |_| [-0.3, 0.0]), planted(30, |random| [random.between(-0.4, 0.1), 0.1]));
    println!("of 1,000 studies: {strong} find 80% with 12 testers, and {mild} find 65% with 30");
    assert!(strong >= 900 && mild >= 700);
}

#[test]
fn at_most_7_in_100_studies_find_a_preference_where_there_is_none() {
    type Taste = fn(&mut Random) -> [f32; 2];
    let tastes: [(&str, Taste); 5] = [
        ("nobody can tell", |_| [0.0, 0.0]),
        ("testers differ", |random| [random.between(-0.5, 0.5), 0.0]),
        ("each always picks one side", |random| [random.sign(), 0.0]),
        ("a few love A and the rest lean to B", |random| [if random.chance(0.2) { 0.5 } else { -0.125 }, 0.0]),
        ("the second is liked", |_| [0.0, 0.35]),
    ];
    for ((name, taste), testers) in tastes.into_iter().flat_map(|taste| [6, 12, 30].map(|testers| (taste, testers))) {
        let alarms = found(testers, taste, |report| matches!(report.verdict, StudyVerdict::Prefers(_)));
        println!("{name}, {testers} testers: {alarms} of 1,000");
        assert!(alarms <= 70);
    }
}

#[test]
fn a_liking_for_the_second_shows_as_an_effect_of_order_and_better_aim_as_a_figure() {
    let (blank, mut random) = (blank(), Seed(3).stream());
    let report = report((0..12).map(|_| made_up(&blank, [0.0, 0.5], 0.15, &mut random)));
    assert_eq!((report.verdict, report.preference.unwrap().value), (StudyVerdict::NoClearPreference, 0.5));
    assert_eq!(report.by_order.map(|share| share.unwrap().value), [0.0, 1.0]);
    assert!(report.order_text().starts_with("Testers favor whatever comes second"));
    let verdicts: Vec<Verdict> = report.figures.iter().map(|figure| figure.verdict).collect();
    assert_eq!(verdicts, [Verdict::Better, Verdict::Same, Verdict::Same, Verdict::Same]);
}

#[test]
fn many_rounds_or_files_of_few_testers_are_not_enough() {
    let (long, mut random) = (StudyResult { planned_rounds: 40, ..blank() }, Seed(4).stream());
    let six: Vec<StudyResult> = (0..6).map(|_| made_up(&long, [0.5, 0.0], 0.3, &mut random)).collect();
    let mut unfinished = six[5].clone();
    unfinished.rounds.pop();
    let few = report(six[..5].iter().cycle().take(20).cloned().chain([unfinished.clone()]));
    assert_eq!((few.shares.len(), few.verdict, few.left_out.len()), (5, StudyVerdict::NotEnoughTesters, 16));
    assert!(few.preference.unwrap().ci95.unwrap()[0] < 0.5 && few.figures[0].verdict == Verdict::Untested);
    let enough = report([unfinished].into_iter().chain(six));
    assert_eq!((enough.shares.len(), enough.verdict), (6, StudyVerdict::Prefers(StudySide::A)));
}

#[test]
fn a_result_of_another_study_is_refused() {
    let mut pool = StudyPool::default();
    pool.add("ours.ron".to_owned(), blank()).unwrap();
    let other = Sitting::new(of_weapons(["carbine", "smg"], Task::Strafe), 1).result().clone();
    let refusal = pool.add("theirs.ron".to_owned(), other).unwrap_err().to_string();
    assert!(refusal.starts_with("theirs.ron: this is a result of another study (Carbine against"), "{refusal}");
}
