//! What a history keeps, refuses and forgets, as stories.

use std::cell::Cell;
use std::time::Duration;

use glam::Quat;
use hitlab_rewind::geometry::{Bounds, Invalid, Ray, Shape};
use hitlab_rewind::{Animation, Body, BodyId, Capacity, History, Moment, OutOfHistory, Part, RecordError, Strategy};

const RUNNER: BodyId = BodyId(1);

fn ball(id: u32, x: f32) -> Part {
    Part::new(id, Shape::Sphere { center: [x, 0.0, -20.0], radius: 0.25 }, 0)
}

fn shot_at(x: f32) -> Ray {
    Ray::new([x, 0.0, 0.0], [0.0, 0.0, -1.0], 100.0).unwrap()
}

/// A ball at the x that is its state. It counts how often it is posed.
#[derive(Default)]
struct Rolling(Cell<u32>);

impl Animation for Rolling {
    type State = f32;

    fn pose(&self, &x: &f32, parts: &mut Vec<Part>) {
        self.0.set(self.0.get() + 1);
        parts.push(ball(0, x));
    }

    fn bounds(&self, &x: &f32) -> Bounds {
        ball(0, x).shape.bounds()
    }
}

fn each_strategy(ticks: u32) -> impl Iterator<Item = History<Rolling>> {
    Strategy::ALL.iter().map(move |&strategy| History::new(Rolling::default(), strategy, Capacity::ticks(ticks)))
}

fn body_hit<A: Animation>(history: &History<A>, moment: Moment, x: f32) -> Option<BodyId> {
    history.at(moment).unwrap().cast_ray(&shot_at(x)).map(|hit| hit.body)
}

#[test]
fn no_pose_lies_between_the_two_ends_of_a_teleport() {
    for mut history in each_strategy(8) {
        for (tick, x) in (0..).zip([0.0, 1.0, 30.0, 31.0]) {
            history.record(tick, [Body::new(RUNNER, x).teleported(tick == 2)]).unwrap();
        }
        assert_eq!(body_hit(&history, Moment::new(0, 3, 0.5), 15.5), None);
        assert_eq!(body_hit(&history, Moment::new(0, 3, 0.5), 0.0), Some(RUNNER));
        assert_eq!(body_hit(&history, Moment::new(1, 2, 1.5), 30.0), Some(RUNNER));
        assert_eq!(body_hit(&history, Moment::new(2, 3, 0.5), 30.5), Some(RUNNER));
    }
}

#[test]
fn a_shot_at_an_old_life_names_the_old_life() {
    let respawned = BodyId(2);
    for mut history in each_strategy(8) {
        history.record(0, [Body::new(RUNNER, 0.0)]).unwrap();
        history.record(1, [Body::new(respawned, 0.0)]).unwrap();
        assert_eq!(body_hit(&history, Moment::new(0, 1, 0.99), 0.0), Some(RUNNER));
        assert_eq!(body_hit(&history, Moment::new(0, 1, 1.0), 0.0), Some(respawned));
    }
}

#[test]
fn a_shot_is_judged_against_the_parts_of_its_own_time() {
    let (shield, head, helmet) = (0, 1, 2);
    let mut history = History::of_poses(Capacity::ticks(8));
    history.record_poses(0, [Body::new(RUNNER, [ball(shield, 0.0), ball(head, 5.0)])]).unwrap();
    history.record_poses(1, [Body::new(RUNNER, [ball(head, 7.0), ball(helmet, 10.0)])]).unwrap();
    let part_hit = |alpha, x| history.at(Moment::new(0, 1, alpha)).unwrap().cast_ray(&shot_at(x)).map(|hit| hit.part);
    assert_eq!([0.0, 6.0, 10.0].map(|x| part_hit(0.5, x)), [Some(shield), Some(head), None]);
    assert_eq!([0.0, 7.0, 10.0].map(|x| part_hit(1.0, x)), [None, Some(head), Some(helmet)]);
}

#[test]
fn a_door_that_has_since_swung_shut_lets_the_shot_through() {
    let (door, doors) = (BodyId(9), 2);
    let panel = |degrees: f32| {
        let turn = Quat::from_rotation_y(degrees.to_radians()).into();
        [Part::new(0, Shape::cuboid([0.5, 0.0, 0.0], [0.5, 1.0, 0.03]).transformed(turn, [-0.8, 0.0, -10.0]), 0)]
    };
    let mut history = History::of_poses(Capacity::ticks(16));
    for tick in 0..10 {
        let bodies =
            [Body::new(door, panel(90.0 - 10.0 * tick as f32)).on_layers(doors), Body::new(RUNNER, [ball(0, 0.0)])];
        history.record_poses(tick, bodies).unwrap();
    }
    assert_eq!(body_hit(&history, Moment::new(2, 3, 0.5), 0.0), Some(RUNNER));
    assert_eq!(body_hit(&history, Moment::tick(9), 0.0), Some(door));
    let players_only = history.at(Moment::tick(9)).unwrap().layers(!doors);
    assert_eq!(players_only.cast_ray(&shot_at(0.0)).unwrap().body, RUNNER);
}

#[test]
fn a_time_outside_the_history_is_never_a_miss() {
    for mut history in each_strategy(4) {
        assert_eq!(history.at(Moment::tick(0)).err(), Some(OutOfHistory::Empty));
        for tick in [10, 11, 12, 14] {
            history.record(tick, [Body::new(RUNNER, 0.0)]).unwrap();
        }
        let why = |from, to, alpha| history.at(Moment::new(from, to, alpha)).err();
        assert_eq!(why(11, 14, 0.5), None);
        assert_eq!(why(10, 11, 1.0), Some(OutOfHistory::TooOld { tick: 10, oldest: 11 }));
        assert_eq!(why(14, u32::MAX, 0.0), Some(OutOfHistory::TooNew { tick: u32::MAX, newest: 14 }));
        assert_eq!(why(12, 13, 0.5), Some(OutOfHistory::Skipped { tick: 13 }));
        for malformed in [why(12, 11, 0.5), why(11, 12, f32::NAN), why(11, 12, -0.1), why(11, 12, f32::INFINITY)] {
            assert_eq!(malformed, Some(OutOfHistory::Malformed));
        }
    }
}

#[test]
fn a_history_sized_from_the_cap_holds_the_oldest_view_that_the_cap_allows() {
    for (hertz, cap_ms, widest_pair) in [(64, 200, 4), (20, 200, 1), (128, 140, 8), (60, 1000, 3), (30, 0, 2)] {
        let (interval, cap) = (Duration::from_secs(1) / hertz, Duration::from_millis(cap_ms));
        let mut history = History::of_poses(Capacity::covering(cap, interval, widest_pair));
        (0..=500).for_each(|tick| history.record_poses(tick, [Body::new(RUNNER, [ball(0, 0.0)])]).unwrap());
        let to = (500.0 - cap.div_duration_f64(interval)).floor() as u32;
        assert!(history.at(Moment::new(to - widest_pair, to, 1.0)).is_ok(), "{hertz} Hz");
        assert!(history.at(Moment::tick(to - widest_pair - 1)).is_err(), "{hertz} Hz");
    }
}

#[test]
fn a_tick_that_is_refused_leaves_the_history_as_it_was() {
    for mut history in each_strategy(2) {
        (0..2).for_each(|tick| history.record(tick, [Body::new(RUNNER, 0.0)]).unwrap());
        assert_eq!(history.record(1, []), Err(RecordError::NotNewer { tick: 1, newest: 1 }));
        assert_eq!(history.record(2, [Body::new(RUNNER, 0.0); 2]), Err(RecordError::IdTaken(RUNNER)));
        assert_eq!(history.record(2, [Body::new(BodyId::WORLD, 0.0)]), Err(RecordError::IdTaken(BodyId::WORLD)));
        assert!(history.record(2, [Body::new(RUNNER, f32::NAN)]).is_err());
        assert_eq!((history.oldest(), history.newest()), (Some(0), Some(1)));
        assert_eq!(body_hit(&history, Moment::new(0, 1, 0.5), 0.0), Some(RUNNER));
    }
}

#[test]
fn a_bad_number_anywhere_in_a_pose_is_refused_by_body_and_part() {
    let mut history = History::of_poses(Capacity::ticks(2));
    let upright = [0.0, 0.0, 0.0, 1.0];
    let spoiled = |bad: f32| {
        [
            (Shape::Sphere { center: [0.0, bad, 0.0], radius: 1.0 }, Invalid::Position),
            (Shape::Sphere { center: [0.0; 3], radius: bad }, Invalid::Size),
            (Shape::Sphere { center: [0.0; 3], radius: -1.0 }, Invalid::Size),
            (Shape::Capsule { a: [bad, 0.0, 0.0], b: [0.0; 3], radius: 1.0 }, Invalid::Position),
            (Shape::Capsule { a: [0.0; 3], b: [0.0, 0.0, bad], radius: 1.0 }, Invalid::Position),
            (Shape::Box { center: [bad; 3], half: [1.0; 3], rotation: upright }, Invalid::Position),
            (Shape::Box { center: [0.0; 3], half: [1.0, bad, 1.0], rotation: upright }, Invalid::Size),
            (Shape::Box { center: [0.0; 3], half: [1.0, 1.0, -1.0], rotation: upright }, Invalid::Size),
            (Shape::Box { center: [0.0; 3], half: [1.0; 3], rotation: [bad, 0.0, 0.0, 1.0] }, Invalid::Rotation),
            (Shape::Box { center: [0.0; 3], half: [1.0; 3], rotation: [0.0; 4] }, Invalid::Rotation),
        ]
    };
    for (shape, cause) in [f32::NAN, f32::INFINITY, -1e30].into_iter().flat_map(spoiled) {
        for part in 0..11 {
            let mut parts: Vec<Part> = (0..11).map(|id| ball(id, 0.0)).collect();
            parts[part as usize].shape = shape;
            assert_eq!(
                history.record_poses(0, [Body::new(RUNNER, &parts)]),
                Err(RecordError::Shape { body: RUNNER, part, cause })
            );
            assert_eq!(history.set_world(parts), Err(RecordError::Shape { body: BodyId::WORLD, part, cause }));
        }
    }
}

#[test]
fn a_query_with_a_bad_number_is_refused() {
    let mut history = History::of_poses(Capacity::ticks(2));
    history.record_poses(0, [Body::new(RUNNER, [ball(0, 0.0)])]).unwrap();
    let (rewound, mut hits) = (history.at(Moment::tick(0)).unwrap(), Vec::new());
    assert_eq!(rewound.cast_sphere(&shot_at(0.0), f32::NAN), Err(Invalid::Size));
    assert_eq!(rewound.cast_sphere_all(&shot_at(0.0), -1.0, &mut hits), Err(Invalid::Size));
    assert_eq!(rewound.overlap_sphere([f32::NAN; 3], 1.0, &mut hits), Err(Invalid::Position));
    assert_eq!(rewound.plane().cast_ray([0.0; 2], [f32::NAN, 1.0], 1.0), Err(Invalid::Direction));
    assert_eq!(rewound.plane().overlap_circle([0.0; 2], f32::NAN, &mut hits), Err(Invalid::Size));
}

#[test]
fn a_client_records_its_predicted_ticks_again_after_a_correction() {
    for mut history in each_strategy(32) {
        (0..20).for_each(|tick| history.record(tick, [Body::new(RUNNER, tick as f32)]).unwrap());
        history.forget_from(15);
        assert_eq!(history.at(Moment::tick(15)).err(), Some(OutOfHistory::TooNew { tick: 15, newest: 14 }));
        history.record(15, [Body::new(RUNNER, -40.0)]).unwrap();
        assert_eq!(body_hit(&history, Moment::new(14, 15, 0.5), -13.0), Some(RUNNER));
        assert_eq!(body_hit(&history, Moment::tick(15), 15.0), None);
    }
}

#[test]
fn each_strategy_poses_only_what_it_says() {
    let posed = each_strategy(16).map(|mut history| {
        for tick in 0..16 {
            history.record(tick, (0..50).map(|id| Body::new(BodyId(id), id as f32 * 20.0 + tick as f32))).unwrap();
        }
        let recording = history.animation().0.take();
        assert_eq!(body_hit(&history, Moment::new(2, 3, 0.5), 102.5), Some(BodyId(5)));
        let hitting = history.animation().0.take();
        // Where body 5 will be ten ticks later.
        assert_eq!(body_hit(&history, Moment::new(2, 3, 0.5), 112.5), None);
        [recording, hitting, history.animation().0.take()]
    });
    assert_eq!(posed.collect::<Vec<_>>(), [[800, 0, 0], [0, 2, 0], [0, 2, 2]]);
}

#[test]
fn swept_bounds_let_go_of_where_a_body_was_long_ago() {
    let mut history = History::new(Rolling::default(), Strategy::SweptBounds, Capacity::ticks(16));
    for tick in 0..200 {
        history.record(tick, [Body::new(RUNNER, tick as f32)]).unwrap();
        let bounds = history.at(Moment::tick(tick)).unwrap().bounds(RUNNER).unwrap();
        assert!((tick.min(15) as f32..=20.0).contains(&(bounds.max[0] - bounds.min[0])), "tick {tick}: {bounds:?}");
    }
}

#[test]
fn threads_share_one_history() {
    let mut history = History::of_poses(Capacity::ticks(2));
    history.record_poses(0, [Body::new(RUNNER, [ball(0, 0.0)])]).unwrap();
    let hit = std::thread::scope(|scope| scope.spawn(|| body_hit(&history, Moment::tick(0), 0.0)).join().unwrap());
    assert_eq!(hit, Some(RUNNER));
}
