//! What a shot shows at once, and what waits for the server.

use glam::{Vec3, vec3};
use hitlab_render::{Decals, DrawList, HeldWeapon, Picture, color};
use hitlab_sim::assets::hud::{Feedback, Timing};
use hitlab_sim::assets::matches::Mode;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::body::{PlayerId, SHOOTER};
use hitlab_sim::game::effect::{EffectKind, MarkerState};
use hitlab_sim::game::view::View;
use hitlab_sim::time::ms;

use super::stage::{duel, match_view};

fn drawn(view: &View, feedback: Feedback) -> DrawList {
    Picture { feedback, ..Picture::own(view) }.draw_list(1.5)
}

#[test]
fn the_newest_fifty_holes_outlast_their_effects_and_a_step_back_takes_the_later_ones() {
    let (mut view, mut decals) = (duel("carbine", 10.0), Decals::default());
    for hole in 0..60_u8 {
        view.time += ms(200);
        view.effects.begin_frame(view.time);
        let point = vec3(f32::from(hole) / 100.0, 0.0, -2.0);
        view.effects.add(view.time, EffectKind::Impact { point, normal: Vec3::Y, flesh: false });
        (0..2).for_each(|_| decals.follow(&view, Feedback::default().decals as usize));
    }
    assert_eq!((decals.iter().count(), decals.iter().next().unwrap().point.x), (50, 0.1));
    view.time += ms(-1000);
    decals.follow(&view, 50);
    assert_eq!(decals.iter().count(), 45);
}

#[test]
fn the_slide_and_a_casing_move_with_the_shot_and_then_rest() {
    let (mut view, bare) =
        (duel("burst-pistol", 10.0), Feedback { muzzle_flash: false, casings: false, ..Feedback::default() });
    let still = drawn(&view, bare);
    view.effects.add(view.time, EffectKind::Muzzle { player: SHOOTER });
    view.time += ms(20);
    assert!(drawn(&view, bare) != still);
    view.time += ms(200);
    assert!(drawn(&view, bare) == still && drawn(&view, Feedback::default()) != still);
    view.time += ms(500);
    assert!(drawn(&view, Feedback::default()) == still);
}

#[test]
fn confirmed_blood_waits_for_a_hit_and_never_comes_for_a_retraction() {
    let confirmed = Feedback { blood: Timing::Confirmed, ..Feedback::default() };
    for (verdict, bleeds) in [(MarkerState::Confirmed, true), (MarkerState::Retracted, false)] {
        let mut view = duel("carbine", 10.0);
        let still = drawn(&view, confirmed);
        let marker = |state| EffectKind::Marker { shot: 4, zone: Zone::Chest, state, damage: 30.0 };
        view.effects.add(view.time, EffectKind::Impact { point: vec3(0.0, 1.3, -9.8), normal: Vec3::Z, flesh: true });
        view.effects.add(view.time, marker(MarkerState::Predicted));
        assert!(drawn(&view, confirmed) == still && drawn(&view, Feedback::default()) != still);
        view.time += ms(100);
        view.effects.add(view.time, marker(verdict));
        assert_eq!(drawn(&view, confirmed) != still, bleeds);
    }
}

#[test]
fn the_weapon_lowers_only_where_its_barrel_would_be_inside_something() {
    let mut view = duel("carbine", 10.0);
    view.camera.aim = Angles::new(0.0, -89.0);
    for (eye_m, lowers) in [(1.66, false), (0.5, true)] {
        view.camera.eye.y = eye_m;
        let held = HeldWeapon::of(&view, 1.5, 1.0).unwrap();
        let drop = (held.rotation * Vec3::NEG_Z).y - (held.clear_of_walls().rotation * Vec3::NEG_Z).y;
        assert_eq!(drop > 0.2, lowers);
    }
}

#[test]
fn teammates_wear_one_color_and_a_watched_player_is_not_drawn_around_the_camera() {
    let mut view = match_view(Mode::TeamDeathmatch, 4);
    let [me, enemy, mate] = [0, 1, 2].map(|number| color::worn(&view, PlayerId(number)));
    assert!(me == mate && me != enemy);
    view.match_view.as_mut().unwrap().spectating = Some(PlayerId(2));
    assert_eq!(Picture::own(&view).figures().map(|body| body.state.key.player.0).collect::<Vec<_>>(), [1, 3]);
}
