//! The aim chain with targets and a weapon. Its bare turns are held to `hitlab aim turn` by the root's tests.

use hitlab_aim::{Chain, Frame, Profile, Target};
use hitlab_c::*;

use crate::calls::{at, got, made, refusal, weapon};

#[test]
fn the_assists_are_those_of_the_chain_and_a_weapon_limits_them() {
    let profile = made(|out| unsafe { hitlab_profile_built_in(c"default".as_ptr(), out) });
    let short = weapon("Weapon(assist: (range_m: 5, magnetism_deg: 0.25))");
    let (mut aim, mut armed) = (made(|out| hitlab_aim_new(out)), made(|out| hitlab_aim_new(out)));
    let (mut chain, settings) = (Chain::default(), Profile::built_in("default").unwrap());
    let stick = HitlabStick { x: 0.3, y: 0.0 };
    let frame = HitlabAimFrame { dt_s: 0.01, forward: at(0.0, 0.0, -1.0), stick, ..Default::default() };
    let mut own = Frame::new(0.01, [0.0; 3], [0.0, 0.0, -1.0]);
    own.stick = [0.3, 0.0];
    for x in (0..20).map(|step| step as f32 * 0.02) {
        let target = HitlabTarget { id: 7, hips: at(x, -0.7, -15.0), head: at(x, 0.0, -15.0), radius_m: 0.25 };
        let step = |aim: &mut HitlabAim, weapon| {
            got(|out| unsafe { hitlab_aim_step(Some(aim), Some(&profile), weapon, Some(&frame), &target, 1, out) })
        };
        let expected = chain.step(&settings, &own, &[Target::new(7, [x, -0.7, -15.0], [x, 0.0, -15.0], 0.25)]);
        let HitlabTurn { turn, bend, slowdown, target, .. } = step(&mut aim, None);
        assert_eq!(
            [[turn.yaw_deg, turn.pitch_deg], [bend.yaw_deg, bend.pitch_deg]],
            [expected.turn_deg, expected.bend_deg]
        );
        assert!(target == 7 && slowdown > 0.0);
        assert_eq!(step(&mut armed, Some(&*short)).slowdown, 0.0);
    }
    assert_eq!(
        got(|out| hitlab_profile_max_bend_deg(Some(&profile), Some(&short), out)),
        settings.max_bend_deg(Some(0.25))
    );

    let crowd = [HitlabTarget::default(); HITLAB_MAX_TARGETS + 1];
    let (first, count) = (crowd.as_ptr(), crowd.len());
    let refused = refusal(|out| unsafe {
        hitlab_aim_step(Some(&mut aim), Some(&profile), None, Some(&frame), first, count, out)
    });
    assert_eq!(refused, (HitlabStatus::TooMany, "there are 257 targets, and room for 256".to_owned()));
}
