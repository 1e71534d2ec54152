//! The server tests the pose that the shooter drew.

use glam::Vec3;
use hitlab_schema::Asset;
use hitlab_sim::assets::character::Hitbox;
use hitlab_sim::assets::map::Door;
use hitlab_sim::assets::netcode::{PastCap, Policy};
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::bots::{AimPoint, Antic};
use hitlab_sim::game::body::{SHOOTER, VICTIM};
use hitlab_sim::game::shot::End;
use hitlab_sim::game::view::Posed;
use hitlab_sim::judge::record::Compensation;
use hitlab_sim::judge::{Cause, what_if};
use hitlab_sim::time::{Span, ms};

use super::story::{Story, marksman, mover, setup, still, with_round_trip};

#[test]
fn edge_shots_are_tested_against_the_drawn_shapes_at_any_tick_and_snapshot_rate() {
    for (tick, snapshots) in [("20", "20"), ("64", "64"), ("128", "128"), ("66.67", "20")] {
        let setup = setup(&[("tick_hz", tick), ("snapshot_hz", snapshots), ("character.movement.run_mps", "6")]);
        Story::new(&setup, marksman(AimPoint::Edge, 60), mover(Antic::None))
            .run(8000)
            .assert_screen_and_server_agree(15);
    }
}

#[test]
fn a_crouching_jumping_or_spinning_head_is_hit_in_the_head() {
    for antic in [Antic::Crouch, Antic::Jump, Antic::Spin] {
        let mut story = Story::new(&with_round_trip(120.0, &[]), marksman(AimPoint::Center, 50), mover(antic));
        story.run(7000).assert_screen_and_server_agree(50);
        assert!(story.shots().iter().all(|shot| shot.verdict() == Some(Zone::Head)), "{antic:?}");
    }
}

#[test]
fn every_history_strategy_agrees_with_the_screen_on_a_bad_link() {
    for strategy in ["Poses", "Animation", "Swept"] {
        let bad = ["up", "down"]
            .map(|way| [(format!("link.{way}.jitter_ms"), "20"), (format!("link.{way}.loss_percent"), "10")]);
        let mut setup = setup(&[("strategy", strategy), ("max_rewind_ms", "1000")]);
        bad.iter().flatten().for_each(|(path, text)| setup.set(path, text).unwrap());
        Story::new(&setup, marksman(AimPoint::Edge, 60), mover(Antic::Spin))
            .run(9000)
            .assert_screen_and_server_agree(15);
    }
}

#[test]
fn melee_pellets_bursts_and_projectiles_are_all_rewound() {
    for text in [
        "Weapon(delivery: Melee(reach_m: 14), fire: Semi(rpm: 300))",
        "Weapon(damage: (pellets: 9), spread: (base_deg: 1), fire: Semi(rpm: 300))",
        "Weapon(fire: Burst(rpm: 900, shots: 3, pause_ms: 200))",
        "Weapon(delivery: Projectile(speed_mps: 300, compensation_ms: 200), fire: Auto(rpm: 300))",
    ] {
        let mut setup = with_round_trip(100.0, &[]);
        setup.weapon = Weapon::from_text(text).unwrap();
        Story::new(&setup, marksman(AimPoint::Center, 15), mover(Antic::None))
            .run(6000)
            .assert_screen_and_server_agree(12);
    }
}

#[test]
fn no_hit_is_predicted_after_a_projectiles_compensation_has_ended() {
    let mut setup = with_round_trip(100.0, &[]);
    setup.weapon = Weapon::from_text("Weapon(delivery: Projectile(speed_mps: 40, compensation_ms: 100))").unwrap();
    let mut story = Story::new(&setup, marksman(AimPoint::Center, 5), still());
    story.run(8000);
    assert_eq!(story.hits(), 5);
    assert!(story.shots().iter().all(|shot| shot.seen_zone().is_none()));
}

#[test]
fn a_door_is_where_the_shooter_saw_it() {
    let mut setup = with_round_trip(140.0, &[]);
    setup.map.doors =
        vec![Door { center: [-1.5, 1.5, -6.0], size: [1.0, 3.0, 0.1], travel: [3.0, 0.0, 0.0], period_s: 1.3 }];
    let mut story = Story::new(&setup, marksman(AimPoint::Center, 60), still());
    story.run(8000).assert_screen_and_server_agree(20);
    let blocked =
        story.shots().into_iter().filter(|shot| shot.judged.as_ref().unwrap().outcome.paths[0].end == End::Door);
    assert!(blocked.count() >= 5);
}

#[test]
fn a_respawn_is_never_blended_and_the_new_life_takes_no_old_damage() {
    let settings = [("play.lethal", "true"), ("play.respawn_s", "0"), ("weapon.fire.rpm", "1800")];
    let mut story = Story::new(&with_round_trip(150.0, &settings), marksman(AimPoint::Center, 150), mover(Antic::None));
    let mut last = None;
    story.watch(ms(7000), SHOOTER, |_, view| {
        let Some(body) = view.body(VICTIM) else { return };
        let (key, position) = (body.state.key, body.state.motion.position);
        if let Some((_, before)) = last.replace((key, position)).filter(|(before, _)| *before == key) {
            assert!(position.distance(before) < 0.1, "one life moved {before} to {position} in a frame");
        }
    });
    assert!(story.log.kills.len() >= 5);
    assert_eq!(story.causes(), [Cause::TargetDead]);
    for life in 0..5 {
        let counted =
            story.shots().iter().filter(|shot| shot.verdict().is_some() && shot.target().unwrap().life == life).count();
        assert_eq!(counted, 5, "150 HP takes five hits of 30, each aimed at that life");
    }
}

#[test]
fn a_shot_is_judged_against_the_shapes_of_its_own_time() {
    let mut story = Story::new(&with_round_trip(150.0, &[]), marksman(AimPoint::Center, 30), mover(Antic::None));
    // The head goes while shots at it are on their way; later shots aim at the ball that replaces it.
    story.run(2520).edit(|setup| setup.character.shapes = vec![Hitbox::default()]);
    story.run(3000).assert_screen_and_server_agree(30);
    let zones: Vec<_> = story.shots().iter().map(|shot| shot.verdict().unwrap()).collect();
    assert!(zones.contains(&Zone::Head) && zones.ends_with(&[Zone::Chest]));
}

#[test]
fn past_the_cap_a_shot_is_clamped_explained_and_hits_under_what_if() {
    let mut story = Story::new(&with_round_trip(250.0, &[]), marksman(AimPoint::Center, 20), mover(Antic::None));
    story.run(4500);
    assert_eq!(story.causes(), [Cause::RewindCapped]);
    let shots = story.shots();
    let lost = shots.iter().find(|shot| shot.cause().is_some()).unwrap();
    let (judged, age) = (lost.judged.as_ref().unwrap(), lost.age().unwrap());
    assert!(
        lost.sentence().starts_with("Rewind needed 281 ms and the cap is 200 ms; the head had moved"),
        "{}",
        lost.sentence()
    );
    assert!((judged.judged_at - judged.outcome.time - ms(200)).abs() < Span::from_ms(0.01));
    assert_eq!(age.downlink + age.interpolation + age.frame + age.uplink + age.server_wait, age.total);
    assert!((age.uplink - ms(125)).abs() < ms(1) && (age.downlink - ms(125)).abs() < ms(1));

    let again = |compensation| what_if(judged, &story.log.worlds, story.sim.rules(), compensation);
    assert_eq!(&again(judged.compensation), judged);
    assert_eq!(again(Compensation { cap: ms(300), ..judged.compensation }).verdict(), Some(Zone::Head));
    let unrewound = again(Compensation { past_cap: PastCap::NoRewind, ..judged.compensation });
    assert_eq!(
        unrewound.outcome.bodies,
        again(Compensation { policy: Policy::None, ..judged.compensation }).outcome.bodies
    );
    assert_eq!(unrewound.outcome.bodies, judged.live);
}

#[test]
fn each_lesser_policy_is_off_by_what_it_leaves_out() {
    let worst_shift = |policy| {
        let mut story = Story::new(
            &with_round_trip(100.0, &[("rewind", policy)]),
            marksman(AimPoint::Center, 40),
            mover(Antic::None),
        );
        let head = |posed: &Posed| Vec3::from(posed.shapes[0].center());
        let shifts = story
            .run(6000)
            .shots()
            .into_iter()
            .map(|shot| head(shot.drawn().unwrap()).distance(head(shot.tested().unwrap())));
        shifts.fold(0.0, f32::max)
    };
    let (speed, tick_s) = (5.4, 1.0 / 64.0);
    assert!(worst_shift("view-time") < 0.001);
    assert!(worst_shift("ping") < 0.005);
    assert!((0.3..0.55).contains(&(worst_shift("nearest-tick") / (speed * tick_s))));
    assert!((0.9..1.05).contains(&(worst_shift("none") / (speed * (0.1 + 2.0 * tick_s)))));
}
