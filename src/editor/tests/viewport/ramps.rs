//! What is drawn of the map is what stops a shot.

use std::sync::Arc;

use eframe::egui_wgpu::RenderState;
use glam::{Vec3, vec2, vec3};
use hitlab_render::{Lens, Picture, Renderer};
use hitlab_sim::assets::map::{Map, Ramp, Side, Surface};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::rules::Rules;
use hitlab_sim::game::view::{Camera, View};

use crate::editor::shell::screenshot::headless_gpu;

const SIDE: u32 = 128;

#[test]
#[ignore = "needs a graphics adapter"]
fn a_ramp_covers_the_pixels_through_which_it_stops_a_line() {
    let RenderState { device, queue, .. } = headless_gpu().unwrap();
    let mut renderer = Renderer::new(&device, &queue);
    let eye = vec3(5.0, 3.0, 7.0);
    let camera = Camera { eye, aim: Angles::of(Vec3::Y - eye), roll_deg: 0.0, fov_deg: 70.0 };
    let mut draw = |ramps| {
        let view = View::empty(Arc::new(Rules::new(
            &Setup { map: Map { blocks: Vec::new(), ramps, ..Map::default() }, ..Setup::standard() },
            Seed(9),
        )));
        let mut canvas = renderer.canvas([SIDE; 2]);
        renderer.enqueue(&mut canvas, &Picture::from(&view, camera));
        renderer.submit();
        (renderer.read(&canvas).unwrap(), view.rules)
    };
    let ((sky, _), lens) = (draw(Vec::new()), Lens::new(&camera, 1.0));
    for rises in [Side::North, Side::East, Side::South, Side::West] {
        let (pixels, rules) =
            draw(vec![Ramp { center: [0.0, 1.0, 0.0], size: [3.0, 2.0, 4.0], rises, surface: Surface::Deck }]);
        let (mut solid, mut wrong) = (0, 0);
        for (index, (pixel, sky)) in (0..).zip(pixels.chunks(4).zip(sky.chunks(4))) {
            let at = (vec2((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32 * 2.0 - 1.0;
            let direction = lens.rotation * (at * lens.slope * vec2(1.0, -1.0)).extend(-1.0);
            let stops = !rules.world.is_clear(eye, eye + direction * 30.0, &[]);
            solid += u32::from(stops);
            wrong += u32::from(stops != (pixel != sky));
        }
        // Anti-aliasing tints the pixels along the outline.
        assert!(solid > 1000 && wrong < solid / 12, "{rises:?}: {wrong} of {solid}");
    }
}
