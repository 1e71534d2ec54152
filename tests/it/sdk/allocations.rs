//! Through C, no frame allocates: not the first, not one with more bodies than ever before, and not one that fails.

#![allow(unsafe_code, reason = "the interface takes raw pointers")]

use std::mem::MaybeUninit;

use hitlab_c::*;

use crate::rewind::allocations::allocations_in;

const BODIES: usize = 80;
const HITBOXES: usize = 19;

#[track_caller]
fn got<T>(call: impl FnOnce(Option<&mut MaybeUninit<T>>) -> HitlabStatus) -> T {
    let mut out = MaybeUninit::uninit();
    assert_eq!(call(Some(&mut out)), HitlabStatus::Ok);
    unsafe { out.assume_init() }
}

#[test]
fn no_frame_allocates() {
    let (at, ok) = (|x, y, z| HitlabVec3 { x, y, z }, |status| assert_eq!(status, HitlabStatus::Ok));
    let mut made = None;
    let loading = allocations_in(|| unsafe {
        let netcode = got(|out| hitlab_netcode_built_in(c"default".as_ptr(), out));
        made = Some((
            Box::from_raw(got(|out| hitlab_profile_built_in(c"default".as_ptr(), out))),
            [c"carbine", c"rocket-launcher"]
                .map(|name| Box::from_raw(got(|out| hitlab_weapon_built_in(name.as_ptr(), out)))),
            Box::from_raw(got(|out| hitlab_aim_new(out))),
            Box::from_raw(got(|out| hitlab_gun_new(1, out))),
            Box::from_raw(got(|out| hitlab_history_new(Some(&netcode), BODIES, HITBOXES, out))),
        ));
    });
    let (profile, [carbine, launcher], mut aim, mut gun, mut history) = made.unwrap();
    let (weapon, launcher, posture) = (Some(&*carbine), Some(&*launcher), HitlabPosture::default());
    let hitbox = |index: usize| HitlabHitbox {
        id: (index % HITBOXES) as u32,
        kind: (index % 3) as u32,
        a: at(0.0, 0.0, -2.0 - (index / HITBOXES) as f32),
        b: at(0.2, 0.2, 0.2),
        radius: 0.2,
        rotation: [0.0, 0.0, 0.0, 1.0],
        ..Default::default()
    };
    let hitboxes: Vec<HitlabHitbox> = (0..BODIES * HITBOXES).map(hitbox).collect();
    let targets = [HitlabTarget { id: 1, hips: at(0.0, -1.0, -9.0), head: at(0.0, 0.0, -9.0), radius_m: 0.3 };
        HITLAB_MAX_TARGETS];
    let (mut hits, mut pose) = ([HitlabHit::default(); BODIES], [HitlabHitbox::default(); HITBOXES]);
    let (mut shots, mut most_hits) = (0, 0);

    let playing = allocations_in(|| unsafe {
        for tick in 0..400_usize {
            let (now_ms, count, forward) = (tick as f64 * 15.625, 1 + tick * 7 % BODIES, at(0.0, 0.0, -1.0));
            let frame = HitlabAimFrame { dt_s: 0.016, forward, ads: (tick / 50 % 2) as f32, ..Default::default() };
            let (first, seen) = (targets.as_ptr(), tick.min(HITLAB_MAX_TARGETS));
            let turn =
                got(|out| hitlab_aim_step(Some(&mut aim), Some(&profile), weapon, Some(&frame), first, seen, out));

            let shot = got(|out| hitlab_gun_poll(Some(&mut gun), weapon, now_ms, true, posture, out));
            shots += u32::from(shot.fired);
            let direction = got(|out| hitlab_shot_direction(Some(&shot), turn.bend, 0, out));
            if got(|out| hitlab_gun_status(Some(&gun), weapon, now_ms, posture, out)).magazine == 0 {
                ok(hitlab_gun_reload(Some(&mut gun), weapon, now_ms));
            }
            ok(hitlab_gun_flinch(Some(&mut gun), weapon, now_ms, launcher, 1, shot.seed));
            let damage = got(|out| hitlab_weapon_damage(weapon, 30.0, 0, true, 1.0, out));
            ok(hitlab_weapon_hurt(weapon, damage, Some(&mut HitlabVitals::default())));
            let mut rocket = got(|out| hitlab_projectile_launch(launcher, forward, direction, out));
            ok(hitlab_projectile_step(launcher, Some(&mut rocket), 0.01));

            let bodies: [HitlabBody; BODIES] = std::array::from_fn(|index| HitlabBody {
                id: (index * (1 + tick / 90)) as u64,
                hitboxes: &hitboxes[index * HITBOXES],
                hitbox_count: HITBOXES.min(1 + tick / 10 + index % 3),
                layers: 0,
                teleported: tick % 11 == 0,
            });
            ok(hitlab_history_record(Some(&mut history), tick as u32, bodies.as_ptr(), count));
            let moment = got(|out| hitlab_history_moment(Some(&history), now_ms - 70.0, out));
            let ray =
                HitlabRay { direction: forward, length_m: 500.0, radius_m: (tick % 2) as f32, ..Default::default() };
            got(|out| hitlab_history_cast(Some(&history), moment, Some(&ray), 3, out));
            let room = hits.as_mut_ptr();
            let found = got(|out| {
                hitlab_history_cast_all(Some(&mut history), moment, Some(&ray), HITLAB_NO_BODY, room, BODIES, out)
            });
            most_hits = most_hits.max(found);
            got(|out| hitlab_history_overlap(Some(&mut history), moment, forward, 500.0, room, BODIES, out));
            got(|out| hitlab_history_pose(Some(&mut history), moment, 0, pose.as_mut_ptr(), HITBOXES, out));

            assert_ne!(hitlab_history_record(Some(&mut history), 0, bodies.as_ptr(), count), HitlabStatus::Ok);
            assert_ne!(hitlab_gun_pull(Some(&mut gun), f64::NAN), HitlabStatus::Ok);
        }
    });
    assert!(loading > 0 && shots > 30 && most_hits == BODIES, "{loading} {shots} {most_hits}");
    assert_eq!(playing, 0);
}
