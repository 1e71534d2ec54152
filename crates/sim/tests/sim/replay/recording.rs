//! A recording plays back what was displayed, within its bounds and its budget.

use std::sync::Arc;

use glam::Vec3;
use hitlab_rewind::geometry::Ray;
use hitlab_schema::Asset;
use hitlab_sim::assets::scenario::Bot;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::game::angles::degrees_between;
use hitlab_sim::game::body::{BodyKey, BodyMotion, BodyState, PlayerId, SHOOTER, VICTIM, WorldState};
use hitlab_sim::game::effect::EffectKind;
use hitlab_sim::game::rules::Rules;
use hitlab_sim::replay::{Events, PictureSource, Recorder, Role, file};
use hitlab_sim::sim::Observer;

use super::*;

/// Every frame that the clients drew.
#[derive(Default)]
struct Frames(Vec<(Instant, PlayerId, View)>);

impl Observer for Frames {
    fn frame(&mut self, now: Instant, player: PlayerId, view: &View) {
        self.0.push((now, player, view.clone()));
    }
}

fn watched(length: Span) -> (Clip, Frames) {
    let setup = duel_at(100.0);
    let (mut clips, mut frames) = (Clips::new(&setup), Frames::default());
    Sim::new(&setup, Seed(2)).run_for(length, &mut (&mut clips, &mut frames));
    let clip = file::read(&file::write(&clips.clip_recent().unwrap())).unwrap();
    frames.0.retain(|(at, ..)| (clip.start..=clip.end).contains(at));
    (clip, frames)
}

fn furthest_shift(one: &View, other: &View) -> f32 {
    let bodies = one.bodies.iter().zip(&other.bodies);
    bodies.flat_map(|(a, b)| a.shapes.iter().zip(&b.shapes)).map(|(a, b)| a.farthest_shift(b)).fold(0.0, f32::max)
}

/// A server's view of players who walk along lines of their own.
fn crowd(rules: &Arc<Rules>, at: Instant, bodies: impl Iterator<Item = (u8, u32)>) -> View {
    let body = |(player, life): (u8, u32)| BodyState {
        key: BodyKey { player: PlayerId(player), life },
        motion: BodyMotion {
            position: Vec3::new(f32::from(player), 0.0, at.secs() as f32 + 50.0 * life as f32),
            ..BodyMotion::default()
        },
        slot: 0,
        alive: true,
    };
    View::of_world(
        Arc::clone(rules),
        &WorldState { time: at, bodies: bodies.map(body).collect(), ..WorldState::default() },
    )
}

fn recorded(length_ms: i64, bodies: impl Fn(i64) -> Vec<(u8, u32)>) -> Clip {
    let rules = Arc::new(Rules::new(&Setup::standard(), Seed(1)));
    let mut recorder = Recorder::new(None, DEFAULT_WINDOW);
    for time in (0..=length_ms).step_by(10) {
        let at = Instant::ZERO + ms(time);
        recorder.record(at, &crowd(&rules, at, bodies(time).into_iter()));
    }
    let clip = Clip::cut([recorder.track()], &Events::default(), [], recorder.track().extent().unwrap()).unwrap();
    file::read(&file::write(&clip)).unwrap()
}

#[test]
fn the_frame_of_every_shot_plays_back_bit_for_bit() {
    let (clip, frames) = watched(ms(4000));
    let fired = |view: &View| view.effects.fresh().any(|effect| matches!(effect.kind, EffectKind::Muzzle { .. }));
    let shots: Vec<_> = frames.0.iter().filter(|(.., view)| fired(view)).collect();
    assert!(shots.len() >= 4, "{}", shots.len());
    for (at, player, shown) in shots {
        let played = clip.track(Some(*player)).unwrap().view(*at).unwrap();
        assert_eq!((played.camera, &played.me, &played.bodies), (shown.camera, &shown.me, &shown.bodies));
        assert_eq!((played.time, played.blend, &played.doors), (shown.time, shown.blend, &shown.doors));
        assert!(played.effects.iter().eq(shown.effects.iter()));
    }
}

#[test]
fn a_sampled_frame_is_true_to_a_millimeter_and_those_between_stay_close() {
    let (clip, frames) = watched(ms(4000));
    let (mut sampled, mut shifts) = (0, Vec::new());
    for (at, player, shown) in &frames.0 {
        let track = clip.track(Some(*player)).unwrap();
        if let Some(sample) = track.samples.iter().find(|sample| (sample.at - *at).abs().ms() < 0.1) {
            let played = track.view(sample.at).unwrap();
            assert!(played.camera.eye.distance(shown.camera.eye) < 0.001);
            assert!(degrees_between(played.camera.aim.direction(), shown.camera.aim.direction()) < 0.01);
            for (played, shown) in played.bodies.iter().zip(&shown.bodies) {
                assert!(played.state.motion.position.distance(shown.state.motion.position) < 0.001);
            }
            sampled += 1;
        }
        shifts.push(furthest_shift(&track.view(*at).unwrap(), shown));
    }
    let expected = 2.0 * 30.0 * clip.duration().secs();
    assert!((f64::from(sampled) - expected).abs() < 6.0, "{sampled} samples, not {expected}");
    shifts.sort_by(f32::total_cmp);
    let (median, p95) = [50, 95].map(|percent| hitlab_sim::quantile::quantile(&shifts, percent).unwrap().upper).into();
    assert!(median < 0.01 && p95 < 0.03, "the furthest point of a body is off by {median} m, and at times {p95} m");
}

#[test]
fn the_kill_cam_of_a_tracking_kill_has_the_crosshair_on_the_victim() {
    let mut setup = duel_at(150.0);
    (setup.scenario.shooter.bot, setup.scenario.victim.bot) = (Bot::Marksman, Bot::Strafe);
    setup.weapon = setup.weapon.steadied();
    let clip = file::read(&file::write(&kill_in(&setup, 1))).unwrap();
    let view = clip.view(Role::Killer, clip.climax().unwrap()).unwrap();
    let crosshair = Ray::new(view.camera.eye.into(), view.camera.aim.direction().into(), 100.0).unwrap();
    assert!(view.body(VICTIM).unwrap().shapes.iter().any(|shape| shape.cast_ray(&crosshair).is_some()));
    assert!(clip.error_deg(Role::Victim).unwrap() > 0.3, "the victim was not moving, so this shows nothing");
}

#[test]
fn a_frame_does_not_depend_on_the_way_to_it() {
    let look = |at| Role::ALL.map(|role| picture(KILL.view(role, at).unwrap()));
    let forward: Vec<_> = times_in(&KILL, 40).map(|at| (at, look(at))).collect();
    for index in (0..forward.len()).map(|step| step * 17 % forward.len()).rev() {
        assert_eq!(look(forward[index].0), forward[index].1);
    }
}

#[test]
fn each_of_many_players_keeps_a_track_of_their_own() {
    let clip = recorded(2000, |time| {
        (0..12).filter(|player| *player != 5 || time < 1000).map(|player| (player * 20, 0)).collect()
    });
    assert_eq!(clip.players().len(), 12);
    for (time, count) in [(515, 12), (1515, 11)] {
        let view = clip.view(Role::Server, Instant::ZERO + ms(time)).unwrap();
        assert_eq!(view.bodies.len(), count);
        for body in view.bodies.iter().map(|body| body.state) {
            let expected = Vec3::new(f32::from(body.key.player.0), 0.0, time as f32 / 1000.0);
            assert!(body.motion.position.distance(expected) < 0.001);
        }
    }
}

#[test]
fn no_pose_lies_between_a_death_and_the_respawn() {
    let clip = recorded(2000, |time| vec![(0, u32::from(time >= 1000))]);
    for at in times_in(&clip, 999) {
        let z = clip.view(Role::Server, at).unwrap().bodies[0].state.motion.position.z;
        assert!(!(2.0..50.0).contains(&z), "{z}");
    }
}

#[test]
fn a_recorder_holds_its_window_and_no_more() {
    let clip = recorded(30_000, |_| vec![(0, 0)]);
    assert!((clip.duration() - DEFAULT_WINDOW).abs() < ms(40));
    assert!(clip.tracks[0].samples.len() <= 242);
}

#[test]
fn motion_costs_at_most_335_bytes_a_second_for_each_moving_player() {
    for (victim, jitter_ms) in
        [(Bot::Duelist, 0.0), (Bot::Duelist, 20.0), (Bot::Jump, 0.0), (Bot::Spin, 0.0), (Bot::Crouch, 0.0)]
    {
        let mut setup = duel_at(150.0);
        setup.each_link(|link| (link.up.jitter_ms, link.down.jitter_ms) = (jitter_ms, jitter_ms));
        (setup.scenario.victim.bot, setup.scenario.play.lethal) = (victim, false);
        let clip = played(&setup, ms(9000)).clip_recent().unwrap();
        for track in &clip.tracks {
            let rate = file::motion_bytes(track) as f64 / clip.duration().secs() / 2.0;
            println!("{victim:?}, jitter {jitter_ms} ms, {:?}: {rate:.0} bytes", track.viewer);
            assert!(rate <= 335.0);
        }
    }
}

#[test]
fn an_edit_inside_a_clip_plays_from_the_frame_that_it_reached() {
    let mut setup = duel_at(60.0);
    let (mut sim, mut clips) = (Sim::new(&setup, Seed(1)), Clips::new(&setup));
    sim.run_for(ms(2000), &mut clips);
    let shapes = setup.character.shapes.len();
    setup.weapon = Weapon::built_in("pump-shotgun").unwrap();
    setup.character.shapes.truncate(shapes - 3);
    sim.apply(&setup);
    sim.run_for(ms(2000), &mut clips);
    let clip = file::read(&file::write(&clips.clip_recent().unwrap())).unwrap();
    for role in Role::ALL {
        let views: Vec<View> = times_in(&clip, 300).map(|at| clip.view(role, at).unwrap()).collect();
        assert!(
            views
                .iter()
                .all(|view| view.bodies.iter().all(|body| body.shapes.len() == view.character_of(body).shapes.len()))
        );
        assert_eq!((views[0].weapon().name.as_str(), views[0].bodies[0].shapes.len()), ("Carbine", shapes));
        assert_eq!((&views[300].weapon().name, views[300].bodies[0].shapes.len()), (&setup.weapon.name, shapes - 3));
    }
}

#[test]
fn a_lone_victim_sees_its_own_recording_from_the_killers_eyes_and_is_told_so() {
    let clips = first_kill(&duel_at(150.0), Seed(1), DEFAULT_WINDOW).unwrap();
    let clip = file::read(&file::write(&clips.clip_alone(KILL.victim).unwrap())).unwrap();
    assert_eq!((clip.killer, clip.tracks.len()), (KILL.killer, 1));
    assert_eq!(
        Role::ALL.map(|role| clip.source(role)),
        [Some(PictureSource::Borrowed(Some(KILL.victim))), Some(PictureSource::Recorded), None]
    );
    assert!(clip.source(Role::Killer).unwrap().caveat().unwrap().contains("from the killer's eyes"));

    let at = clip.climax().unwrap() - ms(300);
    let (borrowed, own) = (clip.view(Role::Killer, at).unwrap(), clip.view(Role::Victim, at).unwrap());
    assert_eq!(borrowed.camera.eye, own.rules.eye_of(&own.body(clip.killer).unwrap().state));
    assert_eq!(borrowed.body(clip.victim).unwrap().state, own.me.unwrap().body);
    assert_eq!(clip.error_deg(Role::Killer), None, "nothing in it says what the killer saw");
}

#[test]
fn a_trimmed_clip_plays_the_same_frames_and_drops_the_rest() {
    let (start, end) = (KILL.climax().unwrap() - ms(450), KILL.end - ms(100));
    let trimmed = KILL.trimmed(start, end).unwrap();
    assert_eq!((trimmed.start, trimmed.end, trimmed.kill), (start, end, KILL.kill));
    assert!(file::write(&trimmed).len() < file::write(&KILL).len());
    for (at, role) in times_in(&trimmed, 30).flat_map(|at| Role::ALL.map(|role| (at, role))) {
        assert_eq!(picture(trimmed.view(role, at).unwrap()), picture(KILL.view(role, at).unwrap()));
    }
    let before = KILL.trimmed(KILL.start, KILL.start + ms(100)).unwrap();
    assert_eq!((before.kill, before.focus), (None, None));
}

#[test]
fn every_kill_becomes_a_clip_with_its_links_round_trips_and_losses() {
    let mut setup = duel_at(80.0);
    setup.scenario.shooter.link.up.loss_percent = 5.0;
    let mut clips = played(&setup, ms(20_000));
    let kills: Vec<_> =
        clips.events().kills.iter().filter(|kill| clips.now() - kill.time > ms(700)).map(|kill| Some(*kill)).collect();
    let finished = clips.take_finished();
    assert!(kills.len() >= 2);
    assert_eq!(finished.iter().map(|clip| clip.kill).take(kills.len()).collect::<Vec<_>>(), kills);
    let events = &finished[1].events;
    assert!(events.round_trips.len() > 50 && events.round_trips.iter().all(|trip| trip.took == ms(80)));
    assert!(!events.losses.is_empty() && events.losses.iter().all(|loss| loss.player == SHOOTER && loss.uplink));
}
