//! Cameras, the weapon in hand and the HUD, with no graphics adapter.

use std::time::Duration;

use eframe::egui::{self, Ui};
use glam::{Vec2, Vec3, vec3};
use hitlab_render::{HeldWeapon, Lens, Picture, color};
use hitlab_schema::Asset;
use hitlab_sim::assets::weapon::{Silhouette, Weapon};
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::body::{SHOOTER, VICTIM};
use hitlab_sim::game::effect::{EffectKind, Kill, MarkerState};
use hitlab_sim::game::view::{BodyView, Camera, View};
use hitlab_sim::time::ms;

use super::stage::{duel, shot, show, standing, texts};
use crate::editor::tests::desk::Desk;
use crate::editor::ui;
use crate::editor::viewport::{Inset, SceneView, Viewport};

#[test]
fn the_scene_and_the_panels_agree_on_the_three_meanings() {
    let panels = [ui::color::SAW, ui::color::TESTED, ui::color::TRUTH].map(|color| color.to_array());
    assert_eq!([color::SAW.0, color::TESTED.0, color::TRUTH.0], panels);
}

#[test]
fn the_field_of_view_is_horizontal_on_a_wide_screen_and_the_aim_is_its_middle() {
    let camera = Camera { aim: Angles::new(30.0, 0.0), roll_deg: 0.0, ..Camera::default() };
    let at = |yaw: f32| Lens::new(&camera, 16.0 / 9.0).project(camera.eye + Angles::new(yaw, 0.0).direction());
    assert!(at(30.0).unwrap().abs_diff_eq(Vec2::ZERO, 1e-5) && at(75.0).unwrap().abs_diff_eq(Vec2::X, 1e-5));
    assert_eq!(at(200.0), None);
}

#[test]
fn aiming_puts_every_weapons_optic_on_the_line_of_sight_and_its_iron_sights_under_it() {
    for (name, _) in Weapon::BUILT_IN {
        let mut view = duel(name, 10.0);
        assert!(HeldWeapon::of(&view, 1.5, 1.0).unwrap().socket().x > 0.1, "{name}");
        view.me.as_mut().unwrap().body.motion.ads = 1.0;
        std::sync::Arc::make_mut(&mut view.rules).primaries[0].model.sight_socket = [-0.03, 0.11, 0.02];
        let socket = HeldWeapon::of(&view, 1.5, 1.0).unwrap().socket();
        let is_blade = view.weapon().model.silhouette == Silhouette::Knife;
        let is_placed = if view.weapon().model.optic.is_some() { socket.y.abs() < 1e-6 } else { socket.y < 0.0 };
        assert!(is_blade || (socket.x.abs() < 1e-6 && is_placed && socket.z < 0.0), "{name}: {socket}");
    }
}

#[test]
fn an_inset_magnifies_a_far_target_in_sight_and_no_other() {
    let has_inset =
        |view: &View, inset| texts(SceneView::new(view).inset(inset)).iter().any(|text| text.contains(" m · "));
    let (near, mut far) = (duel("carbine", 2.0), duel("carbine", 15.0));
    assert!(
        has_inset(&far, Inset::FarTarget) && !has_inset(&far, Inset::Nothing) && !has_inset(&near, Inset::FarTarget)
    );
    // Under the floor.
    far.bodies = vec![BodyView::posed(&far.rules, standing(VICTIM, vec3(0.0, -4.0, -15.0), 0.0), far.time)];
    assert!(!has_inset(&far, Inset::FarTarget));
}

#[test]
fn the_crosshair_opens_to_where_the_widest_shot_would_land() {
    let mut view = duel("carbine", 10.0);
    view.me.as_mut().unwrap().spread_deg = 4.0;
    let (shown, shapes) = show(&mut Viewport::default(), SceneView::new(&view), [960.0, 540.0]);
    let edge = shown.project(view.camera.eye + Angles::new(4.0, 0.0).direction()).unwrap();
    assert!(
        shapes
            .iter()
            .any(|shape| matches!(shape, egui::Shape::LineSegment { points, .. } if points[0].distance(edge) < 0.01))
    );
}

#[test]
fn damage_is_shown_only_once_confirmed_and_a_retraction_says_so() {
    let mut view = duel("carbine", 10.0);
    let mut after = |state| {
        view.effects.add(view.time, EffectKind::Marker { shot: 3, zone: Zone::Head, state, damage: 47.0 });
        let texts = texts(SceneView::new(&view));
        ["47", "retracted"].map(|word| texts.iter().any(|text| text == word))
    };
    assert_eq!(after(MarkerState::Predicted), [false, false]);
    assert_eq!(after(MarkerState::Confirmed), [true, false]);
    assert_eq!(after(MarkerState::Retracted), [false, true]);
}

#[test]
fn the_legend_says_how_far_each_pose_is_from_what_the_shooter_saw() {
    let view = duel("carbine", 10.0);
    let mut record = shot(&view, 0.25, 1.5);
    let legend = texts(SceneView::new(&view).shot(Some(&record)));
    assert!(["25 cm off", "150 cm off"].iter().all(|figure| legend.iter().any(|text| text == figure)), "{legend:?}");
    record.judged = None;
    assert_eq!(texts(SceneView::new(&view).shot(Some(&record))).iter().filter(|text| *text == "no record").count(), 2);
}

#[test]
fn every_weapons_hud_draws_in_any_pane() {
    for (name, size) in Weapon::BUILT_IN
        .iter()
        .map(|(name, _)| name)
        .zip([[1.0, 1.0], [200.0, 120.0], [300.0, 900.0]].into_iter().cycle())
    {
        let mut view = duel(name, 10.0);
        let kill = Kill { killer: SHOOTER, victim: VICTIM, shot: 1, slot: 0, zone: Zone::Head, time: view.time };
        view.effects.add(view.time, EffectKind::Kill(kill));
        view.effects.add(view.time, EffectKind::Hurt { from: view.camera.eye });
        let (_, shapes) = show(&mut Viewport::default(), SceneView::new(&view).hint("Click to take control"), size);
        assert!(shapes.iter().all(|shape| !shape.visual_bounding_rect().any_nan()), "{name}");
    }
}

#[test]
fn the_orbit_starts_with_both_players_in_view_and_no_wall_before_them() {
    let places =
        [vec3(0.0, 0.0, -12.0), vec3(0.0, 0.0, -90.0), vec3(-12.0, 0.0, -12.0), vec3(14.0, 0.0, 8.0), Vec3::ZERO];
    for (place, size) in places.into_iter().flat_map(|place| [[900.0, 300.0], [300.0, 500.0]].map(|size| (place, size)))
    {
        let mut view = duel("carbine", 10.0);
        view.bodies = vec![BodyView::posed(&view.rules, standing(VICTIM, place, 0.0), view.time)];
        let (shown, _) = show(&mut Viewport::default(), SceneView::new(&view).orbit(true), size);
        for feet in [Vec3::ZERO, place] {
            let inside = |height: f32| shown.response.rect.contains(shown.project(feet + Vec3::Y * height).unwrap());
            assert!(inside(0.0) && inside(1.9), "{place} in {size:?}");
            assert!(view.rules.world.is_clear(shown.lens.eye, feet + Vec3::Y * 1.6, &[]), "{place} in {size:?}");
        }
    }
}

#[test]
fn dragging_takes_the_camera_and_a_button_gives_it_back() {
    fn draw((viewport, view, eye): &mut (Viewport, View, Vec3), ui: &mut Ui) {
        *eye = viewport.show(ui, None, SceneView::new(view).orbit(true)).lens.eye;
    }
    let mut desk = Desk::showing((Viewport::default(), duel("carbine", 10.0), Vec3::ZERO), draw);
    let framed = desk.state.2;
    assert!(!desk.shows("Reset the camera") && desk.repaint_in > Duration::from_secs(1));
    desk.drag("Blue's viewport", egui::vec2(120.0, 0.0));
    assert!(desk.state.2.distance(framed) > 2.0);
    desk.click("Reset the camera");
    assert_eq!(desk.state.2, framed);
}

#[test]
fn a_picture_changes_only_while_something_in_it_does() {
    let mut view = duel("carbine", 10.0);
    let still = Picture::own(&view).draw_list(1.5);
    view.effects.add(view.time, EffectKind::Tracer { player: SHOOTER, from: view.camera.eye, to: Vec3::NEG_Z * 9.0 });
    assert!(Picture::own(&view).draw_list(1.5) != still);
    view.time += ms(500);
    assert!(Picture::own(&view).draw_list(1.5) == still);
}

#[test]
fn a_figure_is_left_out_only_when_neither_it_nor_its_shadow_can_be_seen() {
    let is_drawn = |at: Vec3| {
        let mut view = duel("carbine", 10.0);
        (view.me, view.bodies[0].state.motion.position) = (None, at);
        let with = Picture::own(&view).draw_list(1.5);
        view.bodies.clear();
        with != Picture::own(&view).draw_list(1.5)
    };
    // The sun is on the left, so a shadow falls into view from there.
    assert!(is_drawn(vec3(0.0, 0.0, -20.0)) && is_drawn(vec3(-27.0, 0.0, -20.0)));
    assert!(!is_drawn(vec3(0.0, 0.0, 20.0)) && !is_drawn(vec3(40.0, 0.0, -20.0)));
}
