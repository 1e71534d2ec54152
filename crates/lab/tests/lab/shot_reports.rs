//! What is made of a judged shot log: kill cams, bug reports and comparisons.

use glam::{DVec3, Vec3};
use hitlab_import::shot_log::ShotLog;
use hitlab_lab::harness::{GateFailure, Verdict};
use hitlab_lab::shots::{BodyRole, LevelFit, LogComparison, LoggedScreen, PoseFault, Review, ShotPlayback};
use hitlab_schema::Asset;
use hitlab_sim::assets::map::Map;
use hitlab_sim::game::world::World;
use serde_json::{Value, json};

use crate::shot_faults::{Planted, Sampled, logged};

fn review(text: &str) -> Review {
    Review::of(ShotLog::read(&[("log", text)]).unwrap())
}

/// The made-up engine's target from 0 to 4 s, as `Red`, moved aside by `aside_m`.
fn poses(aside_m: f64) -> String {
    let pose = |step: u32| {
        let time_ms = f64::from(step) * 50.0;
        let mut body = Sampled::at(time_ms);
        body.shift.z = aside_m;
        format!("\n{}", json!({"body": "Red", "time_ms": time_ms, "pose": body.shapes()}))
    };
    (0..80).map(pose).collect()
}

/// With each shot aimed at the drawn head.
fn aimed(planted: Planted, seed: u64) -> Review {
    let aim = |line: &str| {
        let mut shot: Value = serde_json::from_str(line).unwrap();
        if let Some(head) = shot.pointer("/drawn/0/sphere/center").cloned() {
            shot["direction"] = json!(serde_json::from_value::<DVec3>(head).unwrap() - DVec3::Y * 1.6);
        }
        format!("{shot}\n")
    };
    review(&logged(planted, true, seed).lines().map(aim).collect::<String>())
}

#[test]
fn a_kill_cam_shows_the_drawn_pose_on_the_shooter_s_screen_and_a_later_one_on_the_server() {
    // The game restarted, so the same times come twice.
    let log = review(&(logged(&|_, _, _| (), true, 3) + &poses(9.0) + &poses(0.0))).log;
    let (shot, playback) = (&log.shots[2], ShotPlayback::of(&log, &log.shots[2]).unwrap());
    let off_m = |screen| {
        let [(BodyRole::Target, pose)] = &playback.bodies(screen, 0.0)[..] else { panic!("only the target has poses") };
        pose.hitboxes[0].shape.farthest_shift(&shot.drawn[0].shape)
    };
    assert!(off_m(LoggedScreen::Shooter) < 0.002 && !playback.is_recorded(LoggedScreen::Shooter));
    assert!((f64::from(off_m(LoggedScreen::Server)) - 0.004 * shot.age_ms().unwrap()).abs() < 0.03);
    assert_eq!((playback.span_ms, playback.camera(-500.0)[0]), ([-1297.0, 1000.0], Vec3::Y * 1.6));
    assert!(ShotPlayback::of(&log, &log.shots[100]).is_none());
}

#[test]
fn a_log_is_turned_to_fit_its_level() {
    let log = review(&logged(&|_, _, _| (), true, 3)).log;
    let fit = |wall_z: i32| {
        let map = Map::from_text(&format!("Map(blocks: [(center: (0, 2, {wall_z}), size: (40, 4, 1))])")).unwrap();
        let fit = LevelFit::of(&log, &World::new(&map));
        ((fit.turn * DVec3::Z).z.round(), fit.share)
    };
    assert_eq!([fit(7), fit(-7)], [(1.0, 1.0), (-1.0, 1.0)]);
}

#[test]
fn a_bug_report_opens_again_with_the_same_sentence_poses_and_kill_cam() {
    let text = logged(&|it, _, _| it.shift.x = 0.1, true, 3) + &poses(0.0);
    let header = json!({"units": 0.9, "handedness": "left", "title": "<b>_4_</b>"});
    let whole = review(&format!("{header}\n{}", text.split_once('\n').unwrap().1));
    let [page, picture, log] = whole.bug_report(2, None);
    let (again, shot) = (review(&log), &whole.log.shots[2]);
    let sentence = whole.retrials[2].sentence(shot);
    assert!(
        page.contains(&sentence) && page.contains(r"\<b\>\_4\_") && picture.matches("<polygon").count() == 12,
        "{page}"
    );
    assert_eq!(
        (again.whole.fault, again.retrials[0].sentence(&again.log.shots[0])),
        (Some(PoseFault::PositionOffset), sentence)
    );
    assert!(shot.tested.iter().zip(&again.log.shots[0].tested).all(|(a, b)| a.shape.farthest_shift(&b.shape) < 1e-5));
    assert!(ShotPlayback::of(&again.log, &again.log.shots[0]).is_some());
}

#[test]
fn the_gate_fails_a_worse_log_and_one_that_it_cannot_judge_and_passes_noise() {
    let capped = |seed| aimed(&|it, _, age| it.delay((age - 180.0).max(0.0)), seed);
    let (clean, before) = (aimed(&|_, _, _| (), 1), capped(1));
    assert!(matches!(LogComparison::of(&clean, &before).failures[..], [GateFailure::Worse(_)]));
    let mended = LogComparison::of(&before, &clean);
    assert!(mended.failures.is_empty() && mended.changes[0].verdict == Verdict::Better, "{mended:?}");
    assert!((2..12).all(|seed| LogComparison::of(&before, &capped(seed)).failures.is_empty()));

    let mut few = clean.log.clone();
    few.shots.truncate(3);
    assert!(matches!(LogComparison::of(&clean, &Review::of(few)).failures[..], [GateFailure::Untested(_)]));
    let halves = review(r#"{"id": 1, "tested": []}"#);
    assert!(matches!(LogComparison::of(&clean, &halves).failures[..], [GateFailure::LacksResults(_)]));
}
