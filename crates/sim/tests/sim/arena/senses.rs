//! A match bot knows no more than its screen shows, and takes time to act on it.

use std::sync::Arc;

use glam::Vec3;
use hitlab_sim::bots::{Fighter, Pilot};
use hitlab_sim::game::body::{BodyKey, BodyMotion, BodyState, SHOOTER, VICTIM, Vitals};
use hitlab_sim::game::gun::{Gun, Sway};
use hitlab_sim::game::input::Input;
use hitlab_sim::game::matches::MatchView;
use hitlab_sim::game::rules::Rules;
use hitlab_sim::game::view::{BodyView, Me, View};
use hitlab_sim::time::{Instant, Span, ms};

use super::{SEED, block, setup, yard};

/// Two seconds of a bot's input, 10 ms apart, while it is held facing north with a wall ahead and to its right.
fn inputs(enemy: Option<Vec3>, flash: f32, display_latency: Span) -> Vec<Input> {
    let rules = Arc::new(Rules::new(&setup(yard(&[block([4.0, 1.5, -8.0], [4.0, 3.0, 0.5])], &[])), SEED));
    let standing = |player, position| {
        let motion = BodyMotion { position, grounded: true, ..BodyMotion::default() };
        BodyState { key: BodyKey { player, life: 0 }, motion, slot: 0, alive: true }
    };
    let me = Me {
        body: standing(SHOOTER, Vec3::ZERO),
        vitals: Vitals::full(&rules.characters[0]),
        ammo: Gun::drawn(&rules.primaries[0], Instant::ZERO).ammo(&rules.primaries[0], Instant::ZERO),
        spread_deg: 0.0,
        sway: Sway::default(),
        ready: true,
    };
    let bodies = Vec::from_iter(enemy.map(|feet| BodyView::posed(&rules, standing(VICTIM, feet), Instant::ZERO)));
    let match_view = Some(MatchView { flash, ..MatchView::default() });
    let mut view = View { me: Some(me), bodies, match_view, ..View::empty(rules) };
    let mut fighter = Fighter::new(SEED, display_latency);
    let frame = |_| {
        view.time += ms(10);
        fighter.input(&view)
    };
    (0..200).map(frame).collect()
}

const AHEAD: Vec3 = Vec3::new(0.0, 0.0, -10.0);

#[test]
fn an_enemy_behind_a_wall_behind_its_back_or_behind_a_flash_changes_nothing_that_it_does() {
    let alone = inputs(None, 0.0, Span::ZERO);
    assert!(inputs(Some(AHEAD + Vec3::X * 5.0), 0.0, Span::ZERO) == alone);
    assert!(inputs(Some(-AHEAD), 0.0, Span::ZERO) == alone);
    assert!(inputs(Some(AHEAD), 1.0, Span::ZERO) == alone);
    assert!(inputs(Some(AHEAD), 0.0, Span::ZERO) != alone);
}

#[test]
fn it_fires_only_after_a_reaction_time_that_its_display_adds_to() {
    for latency_ms in [0, 200] {
        let first_ms =
            inputs(Some(AHEAD), 0.0, ms(latency_ms)).iter().position(|input| input.fire).unwrap() as i64 * 10;
        assert!((240..1200).contains(&(first_ms - latency_ms)), "{first_ms} ms");
    }
}
