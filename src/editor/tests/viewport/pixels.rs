//! What really reaches the screen.

use eframe::egui_wgpu::RenderState;
use glam::{Vec3, vec3};
use hitlab_render::{Lens, Picture, Renderer, color};
use hitlab_rewind::geometry::Ray;
use hitlab_schema::Asset;
use hitlab_sim::assets::weapon::{Silhouette, Weapon};
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::view::Camera;

use super::stage::{duel, shot};
use crate::editor::shell::screenshot::headless_gpu;
use crate::editor::viewport::{Offscreen, SceneView, shot_marks};

/// Its rows are no multiple of the copy alignment.
const SIZE: [u32; 2] = [330, 200];
const ASPECT: f32 = SIZE[0] as f32 / SIZE[1] as f32;

fn renderer() -> Renderer {
    let RenderState { device, queue, .. } = headless_gpu().unwrap();
    Renderer::new(&device, &queue)
}

fn pixels(renderer: &mut Renderer, picture: &Picture) -> Vec<[u8; 4]> {
    let mut canvas = renderer.canvas(SIZE);
    renderer.enqueue(&mut canvas, picture);
    renderer.submit();
    renderer.read(&canvas).unwrap().as_chunks().0.to_vec()
}

fn looking(eye: Vec3, at: Vec3) -> Camera {
    Camera { eye, aim: Angles::of(at - eye), roll_deg: 0.0, fov_deg: 70.0 }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_figure_covers_the_pixels_through_which_it_can_be_hit() {
    let (mut renderer, mut view) = (renderer(), duel("knife", 3.0));
    view.me = None;
    // From below and against the sky, so that its shadow is out of sight.
    let camera = looking(vec3(0.4, 0.05, -1.0), vec3(0.0, 1.5, -3.0));
    let with = pixels(&mut renderer, &Picture::from(&view, camera));
    let victim = view.bodies.pop().unwrap();
    let without = pixels(&mut renderer, &Picture::from(&view, camera));
    let lens = Lens::new(&camera, ASPECT);
    let (mut hittable, mut unseen, mut false_cover) = (0, 0, 0);
    for (index, (with, without)) in (0..SIZE[0] * SIZE[1] * 3 / 4).zip(with.iter().zip(&without)) {
        let at = (glam::uvec2(index % SIZE[0], index / SIZE[0]).as_vec2() + 0.5) / glam::UVec2::from(SIZE).as_vec2()
            * 2.0
            - 1.0;
        let direction = lens.rotation * (at * lens.slope * glam::vec2(1.0, -1.0)).extend(-1.0);
        let ray = Ray::new(lens.eye.into(), direction.normalize().into(), 50.0).unwrap();
        let gap_m = victim.shapes.iter().map(|shape| shape.gap_to_ray(&ray)).fold(f32::MAX, f32::min);
        hittable += u32::from(gap_m == 0.0);
        unseen += u32::from(gap_m == 0.0 && with == without);
        false_cover += u32::from(gap_m > 0.01 && with != without);
    }
    // The mannequin rounds off its boxes' corners. It may leave as much air as an imported character's hitboxes.
    assert!(
        hittable > 2000 && unseen * 100 < hittable * 9 && false_cover * 100 < hittable,
        "{hittable} {unseen} {false_cover}"
    );
}

#[test]
#[ignore = "needs a graphics adapter"]
fn all_three_ghosts_show_when_they_coincide_and_through_a_wall() {
    let (mut renderer, view) = (renderer(), duel("carbine", 10.0));
    for eye in [vec3(2.0, 1.6, -6.0), vec3(-17.0, 1.6, -10.0)] {
        let mut picture = Picture::from(&view, looking(eye, vec3(0.0, 1.0, -10.0)));
        picture.marks = shot_marks(&shot(&view, 0.0, 0.0), eye);
        picture.marks.truncate(3);
        let pixels = pixels(&mut renderer, &picture);
        for meaning in [color::SAW, color::TESTED, color::TRUTH] {
            let near = |pixel: &&[u8; 4]| pixel.iter().zip(meaning.0).all(|(got, wanted)| got.abs_diff(wanted) < 24);
            assert!(pixels.iter().filter(near).count() > 25, "{meaning:?} from {eye}");
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn in_ads_a_gun_with_iron_sights_shows_in_the_lower_third_alone() {
    let mut renderer = renderer();
    for (name, _) in Weapon::BUILT_IN {
        let mut view = duel(name, 10.0);
        view.me.as_mut().unwrap().body.motion.ads = 1.0;
        if view.weapon().model.optic.is_none() && view.weapon().model.silhouette != Silhouette::Knife {
            let [with, without] =
                [false, true].map(|is_detail| pixels(&mut renderer, &Picture { is_detail, ..Picture::own(&view) }));
            let third = (SIZE[1] * 2 / 3 * SIZE[0]) as usize;
            assert!(with[..third] == without[..third] && with[third..] != without[third..], "{name}");
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_figure_and_a_block_throw_shadows() {
    let (mut renderer, view) = (renderer(), duel("carbine", 12.4));
    let mut lightness = |spot: Vec3| {
        let pixels = pixels(&mut renderer, &Picture::from(&view, looking(spot + vec3(1.0, 2.0, -1.0), spot)));
        f32::from(pixels[(SIZE[1] / 2 * SIZE[0] + SIZE[0] / 2) as usize][1])
    };
    let sunlit = lightness(vec3(-2.5, 0.0, -12.5));
    assert!(lightness(vec3(1.22, 0.0, -13.08)) < sunlit * 0.8);
    assert!(lightness(vec3(-8.5, 0.0, -10.7)) < sunlit * 0.8);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn an_unchanged_picture_is_not_drawn_again() {
    let (mut renderer, mut view) = (renderer(), duel("carbine", 10.0));
    let mut canvas = renderer.canvas(SIZE);
    assert_eq!([(); 2].map(|()| renderer.enqueue(&mut canvas, &Picture::own(&view))), [true, false]);
    std::sync::Arc::make_mut(&mut view.rules).map.blocks.clear();
    assert!(renderer.enqueue(&mut canvas, &Picture::own(&view)));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn pictures_of_different_maps_submitted_together_are_each_as_if_drawn_alone() {
    let (mut renderer, mut bare) = (renderer(), duel("carbine", 5.0));
    std::sync::Arc::make_mut(&mut bare.rules).map.blocks.truncate(1);
    let views = [duel("carbine", 10.0), bare, duel("smg", 3.0)];
    // More than one submission holds.
    let mut canvases: Vec<_> = (0..17).map(|_| renderer.canvas(SIZE)).collect();
    for (canvas, view) in canvases.iter_mut().zip(views.iter().cycle()) {
        renderer.enqueue(canvas, &Picture::own(view));
    }
    renderer.submit();
    let alone = views.each_ref().map(|view| pixels(&mut renderer, &Picture::own(view)).into_flattened());
    assert!(alone[0] != alone[1] && alone[0] != alone[2]);
    assert!(canvases.iter().zip(alone.iter().cycle()).all(|(canvas, alone)| renderer.read(canvas).unwrap() == *alone));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn another_thread_can_draw_a_screen_with_its_hud() {
    let gpu = headless_gpu().unwrap();
    let draw = move || {
        let (mut offscreen, view) = (Offscreen::new(&gpu, SIZE), duel("carbine", 10.0));
        [true, false, true].map(|hud| offscreen.rgba(SceneView::new(&view).hud(hud)).unwrap())
    };
    let [first, bare, again] = std::thread::spawn(draw).join().unwrap();
    assert_eq!(first.len() as u32, SIZE[0] * SIZE[1] * 4);
    assert!(first == again && first != bare);
}
