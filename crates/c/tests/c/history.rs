//! The rewind history, held to a scenario's cap.

use hitlab_c::*;

use crate::calls::{at, got, made, message, ok, refusal};

/// Two heads in a row, 10 and 20 m away, that move 1 m to the right on each of 300 ticks of 10 ms.
fn recorded(netcode: &str) -> Box<HitlabHistory> {
    let text = format!("Scenario(netcode: (tick_hz: 100, max_rewind_ms: 200, {netcode}))");
    let netcode = got(|out| unsafe { hitlab_netcode_load(text.as_ptr().cast(), text.len(), out) });
    let mut history = made(|out| hitlab_history_new(Some(&netcode), 2, 1, out));
    for tick in 1..=300 {
        let heads =
            [-10.0, -20.0].map(|z| HitlabHitbox { a: at(tick as f32, 0.0, z), radius: 0.25, ..Default::default() });
        let bodies = [0, 1].map(|id| body(id as u64, &heads[id..=id]));
        ok(unsafe { hitlab_history_record(Some(&mut history), tick, bodies.as_ptr(), 2) });
    }
    history
}

fn body(id: u64, hitboxes: &[HitlabHitbox]) -> HitlabBody {
    HitlabBody { id, hitboxes: hitboxes.as_ptr(), hitbox_count: hitboxes.len(), layers: 0, teleported: false }
}

fn ray_from(x: f32) -> HitlabRay {
    HitlabRay { origin: at(x, 0.0, 0.0), direction: at(0.0, 0.0, -1.0), length_m: f32::INFINITY, ..Default::default() }
}

fn tested_x(history: &mut HitlabHistory, moment: HitlabMoment) -> f32 {
    let mut head = HitlabHitbox::default();
    assert_eq!(got(|out| unsafe { hitlab_history_pose(Some(history), moment, 0, &mut head, 1, out) }), 1);
    head.a.x
}

#[test]
fn a_shot_is_judged_at_its_moment_by_ray_ball_or_blast() {
    let mut history = recorded("");
    let moment = got(|out| hitlab_history_moment(Some(&history), 2905.0, out));
    assert_eq!(moment, HitlabMoment { from: 290, to: 291, alpha: 0.5 });
    let cast =
        |ray: HitlabRay, shooter| got(|out| hitlab_history_cast(Some(&history), moment, Some(&ray), shooter, out));
    let [first, second] = [HITLAB_NO_BODY, 0].map(|shooter| cast(ray_from(290.5), shooter));
    assert_eq!([(first.body, first.distance), (second.body, second.distance)], [(0, 9.75), (1, 19.75)]);
    let (beside, other_layer) = (ray_from(291.0), HitlabRay { layers: 2, ..ray_from(290.5) });
    assert_eq!(
        [beside, HitlabRay { radius_m: 0.5, ..beside }, other_layer].map(|ray| cast(ray, 9).hit),
        [false, true, false]
    );

    let (mut hits, ray) = ([HitlabHit::default(); 3], ray_from(290.5));
    let count = got(|out| unsafe {
        hitlab_history_cast_all(Some(&mut history), moment, Some(&ray), 9, hits.as_mut_ptr(), 3, out)
    });
    assert_eq!(hits[..count], [first, second]);
    let center = at(290.5, 0.0, -18.0);
    let count = got(|out| unsafe {
        hitlab_history_overlap(Some(&mut history), moment, center, 9.0, hits.as_mut_ptr(), 1, out)
    });
    assert_eq!((count, hits[0].body, hits[0].distance), (1, 1, 1.75));
}

#[test]
fn no_moment_that_a_client_names_reaches_past_the_cap() {
    let old = [(279, 280, 0.5), (0, 0, 0.0), (250, 300, 0.1)].map(|(from, to, alpha)| HitlabMoment { from, to, alpha });
    let (mut clamping, mut strict) = (recorded(""), recorded("past_cap: NoRewind"));
    assert_eq!(old.map(|moment| tested_x(&mut clamping, moment)), [280.0; 3]);
    assert_eq!(old.map(|moment| tested_x(&mut strict, moment)), [300.0; 3]);
    assert_eq!(tested_x(&mut strict, HitlabMoment { from: 270, to: 300, alpha: 0.5 }), 285.0);

    let (future, ray) = (HitlabMoment { from: 300, to: 301, alpha: 0.0 }, ray_from(0.0));
    assert_eq!(
        refusal(|out| hitlab_history_cast(Some(&strict), future, Some(&ray), 0, out)).0,
        HitlabStatus::OutOfHistory
    );
    assert_eq!(got(|out| hitlab_history_moment(Some(&strict), 1e9, out)).from, 300);
}

#[test]
fn a_refused_tick_leaves_the_history_as_it_was() {
    let mut history = recorded("");
    let [good, no_kind, no_size] =
        [(0, 1.0), (3, 1.0), (0, f32::NAN)].map(|(kind, radius)| HitlabHitbox { kind, radius, ..Default::default() });
    for (tick, hitboxes, cause) in [
        (301, &[good, good][..], "there are 2 hitboxes in one body, and room for 1"),
        (301, &[no_kind], "hitbox 0 has kind 3, which is no HitlabShapeKind"),
        (301, &[no_size], "part 0 of body 0: a size must be between 0 and 100000000"),
        (300, &[good], "tick 300 is not after the newest one, 300"),
    ] {
        assert_ne!(unsafe { hitlab_history_record(Some(&mut history), tick, &body(0, hitboxes), 1) }, HitlabStatus::Ok);
        assert_eq!(message(), cause);
    }
    assert_eq!(tested_x(&mut history, HitlabMoment { from: 300, to: 300, alpha: 0.0 }), 300.0);
    let netcode = HitlabNetcode { tick_hz: 1000.0, ..Default::default() };
    assert_eq!(refusal(|out| hitlab_history_new(Some(&netcode), 60_000, 200, out)).0, HitlabStatus::TooMany);
}
