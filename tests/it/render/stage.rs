//! Views and shots made by hand, so that a test knows where everything is.

use std::sync::Arc;

use glam::Vec3;
use hitlab::internal::assets::schema::Asset;
use hitlab::internal::assets::setup::Setup;
use hitlab::internal::assets::weapon::Weapon;
use hitlab::internal::game::angles::Angles;
use hitlab::internal::game::body::{Blend, BodyKey, BodyState, Motion, PlayerId, SHOOTER, VICTIM, Vitals};
use hitlab::internal::game::gun::{Gun, Sway};
use hitlab::internal::game::random::Seed;
use hitlab::internal::game::rules::Rules;
use hitlab::internal::game::shot::{Claim, End, Outcome, Path, ShotId};
use hitlab::internal::game::view::{BodyView, Me, Posed, View};
use hitlab::internal::judge::record::{Compensation, Judged, Seen, ShotRecord};
use hitlab::internal::time::{Instant, Span, ms};

pub fn standing(player: PlayerId, position: Vec3, yaw: f32) -> BodyState {
    let motion = Motion { position, look: Angles::new(yaw, 0.0), grounded: true, ..Motion::default() };
    BodyState { key: BodyKey { player, life: 0 }, motion, slot: 0, alive: true }
}

/// The shooter's view from the firing line, with the victim straight ahead.
pub fn duel(weapon: &str, distance_m: f32) -> View {
    let mut rules = Rules::new(&Setup::standard(), Seed(1));
    rules.weapon = Weapon::built_in(weapon).unwrap().fitted();
    let rules = Arc::new(rules);
    let time = Instant::ZERO + ms(10_000);
    let me = Me {
        body: standing(SHOOTER, Vec3::ZERO, 0.0),
        vitals: Vitals::full(&rules.character),
        ammo: Gun::drawn(&rules.weapon, Instant::ZERO).ammo(&rules.weapon, time),
        spread_deg: 1.0,
        sway: Sway::default(),
        ready: true,
    };
    let bodies = vec![BodyView::posed(&rules, standing(VICTIM, Vec3::NEG_Z * distance_m, 180.0), time)];
    let doors = rules.world.doors(time).map(|door| door.shape()).collect();
    View { time, drawn_time: time, me: Some(me), bodies, doors, ..View::empty(rules) }
}

/// A shot at the victim as drawn, who was tested and really stood this far to the right of that.
pub fn shot(view: &View, tested_m: f32, live_m: f32) -> ShotRecord {
    let victim = &view.bodies[0];
    let posed = |right_m: f32| {
        let shapes = victim.shapes.iter().map(|shape| shape.transformed([0.0, 0.0, 0.0, 1.0], [right_m, 0.0, 0.0]));
        vec![Posed { key: victim.state.key, shapes: shapes.collect() }]
    };
    let (from, to) = (view.camera.eye, victim.state.motion.position + Vec3::Y * 1.3);
    let paths = vec![Path { from, to, end: End::Body, normal: Vec3::Z }];
    let outcome = |right_m| Outcome { paths: paths.clone(), bodies: posed(right_m), ..Outcome::default() };
    let (id, claim) = (ShotId::default(), Claim { origin: from, ..Claim::default() });
    let judged = Judged {
        flaw: None,
        id,
        claim,
        arrived_at: view.time,
        judged_at: view.time,
        ended_at: view.time,
        round_trip: Span::ZERO,
        compensation: Compensation::of(&view.rules.netcode),
        needed: Span::ZERO,
        capped: false,
        blend: Blend::default(),
        void: None,
        outcome: outcome(tested_m),
        live: posed(live_m),
    };
    let seen = Seen { id, claim, outcome: outcome(0.0), downlink: Span::ZERO };
    ShotRecord { id, seen: Some(seen), judged: Some(judged), answer: None }
}
