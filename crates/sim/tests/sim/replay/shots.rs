//! A clip keeps what it takes to explain each shot and to judge it again.

use hitlab_schema::Asset;
use hitlab_sim::assets::netcode::Policy;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::judge::Cause;
use hitlab_sim::judge::record::Compensation;
use hitlab_sim::replay::{Role, file};

use super::*;

#[test]
fn a_shot_lost_to_the_cap_hits_under_a_larger_one_after_saving() {
    let clip = file::read(&file::write(&PAST_THE_CAP)).unwrap();
    let shot = clip.focused_shot().unwrap();
    assert_eq!(shot.cause(), Some(Cause::RewindCapped));
    assert!(shot.sentence().contains("the cap is 200 ms"), "{}", shot.sentence());
    let (evidence, judged) = (clip.evidence(shot).unwrap(), shot.judged.as_ref().unwrap());
    let generous = Compensation { cap: judged.needed, ..judged.compensation };
    let again = evidence.what_if(generous).unwrap();
    assert_eq!((again.verdict(), again.error_m()), (shot.seen_zone(), Some(0.0)));
    assert!(evidence.what_if(Compensation { policy: Policy::None, ..generous }).unwrap().error_m() > Some(0.1));
}

#[test]
fn judged_again_under_its_own_settings_every_shot_meets_the_same_poses() {
    for (weapon, policy) in [("carbine", Policy::Ping), ("pump-shotgun", Policy::Exact), ("spin-up-lmg", Policy::Exact)]
    {
        let mut setup = duel_at(120.0);
        setup.scenario.play.respawn_s = 0.5;
        setup.each_link(|link| (link.up.jitter_ms, link.down.loss_percent) = (10.0, 5.0));
        (setup.weapon, setup.scenario.netcode.rewind) = (Weapon::built_in(weapon).unwrap(), policy);
        let whole = played(&setup, ms(6000)).clip_recent().unwrap();
        // Trimming must keep the ticks from before the new start that its shots were rewound to.
        let clip = file::read(&file::write(&whole.trimmed(whole.start + ms(1200), whole.end).unwrap())).unwrap();
        let judged: Vec<_> = clip.events.shots.iter().filter_map(|shot| Some((shot, shot.judged.as_ref()?))).collect();
        assert!(judged.len() >= 2, "{weapon}");
        for (shot, judged) in judged {
            let again = clip.evidence(shot).unwrap().what_if(judged.compensation).unwrap();
            assert_eq!(again.judged.as_ref().unwrap().outcome, judged.outcome, "{weapon}");
            assert_eq!(again.verdict(), shot.verdict(), "{weapon}");
        }
    }
}

#[test]
fn a_shot_reaches_the_server_and_then_the_victim_half_a_round_trip_later_each() {
    let shot = KILL.focused_shot().unwrap();
    let [fired, shown, judged] = Role::ALL.map(|role| KILL.moment_of(shot, role));
    assert_eq!(judged - fired, ms(75));
    assert!((ms(75)..ms(150)).contains(&(shown - judged)), "{:?}", shown - judged);
}
