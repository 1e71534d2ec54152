//! Views and shots made by hand, so that a test knows where everything is.

use std::sync::Arc;

use eframe::egui::{self, Pos2, Rect};
use glam::Vec3;
use hitlab_schema::Asset;
use hitlab_sim::assets::matches::Mode;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::body::{Blend, BodyKey, BodyMotion, BodyState, PlayerId, SHOOTER, VICTIM, Vitals};
use hitlab_sim::game::gun::{Gun, Sway};
use hitlab_sim::game::matches::{Board, Flow, Item, Kit, Phase, Standing, Team};
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::rules::Rules;
use hitlab_sim::game::shot::{Claim, End, Outcome, Path, ShotId};
use hitlab_sim::game::view::{BodyView, Me, Posed, View};
use hitlab_sim::judge::record::{Compensation, Judged, Seen, ShotRecord};
use hitlab_sim::time::{Instant, Span, ms};

use crate::editor::ui::theme;
use crate::editor::viewport::{SceneView, ShownViewport, Viewport};

pub fn standing(player: PlayerId, position: Vec3, yaw: f32) -> BodyState {
    let motion = BodyMotion { position, look: Angles::new(yaw, 0.0), grounded: true, ..BodyMotion::default() };
    BodyState { key: BodyKey { player, life: 0 }, motion, slot: 0, alive: true }
}

/// The shooter's view from the firing line, with the victim straight ahead.
pub fn duel(weapon: &str, distance_m: f32) -> View {
    let mut rules = Rules::new(&Setup::standard(), Seed(1));
    rules.primaries.fill(Weapon::built_in(weapon).unwrap().fitted());
    let rules = Arc::new(rules);
    let time = Instant::ZERO + ms(10_000);
    let me = Me {
        body: standing(SHOOTER, Vec3::ZERO, 0.0),
        vitals: Vitals::full(&rules.characters[0]),
        ammo: Gun::drawn(&rules.primaries[0], Instant::ZERO).ammo(&rules.primaries[0], time),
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

/// The first player's view of a live match, far above the map. Teams alternate, and everyone else stands in a row ahead.
pub fn match_view(mode: Mode, players: u8) -> View {
    let (rules, mut view) = (Arc::new(Rules::new(&Setup::of_mode(mode), Seed(1))), duel("carbine", 10.0));
    let place = |number: u8| Vec3::new(f32::from(number) * 2.0 - 3.0, 50.0, -10.0);
    let body = |number| BodyView::posed(&rules, standing(PlayerId(number), place(number), 180.0), view.time);
    view.bodies = (1..players).map(body).collect();
    view.camera.eye.y += 50.0;
    let issued = Kit::issued(&rules.armory.shop).weapons.map(|it| it.map(|weapon| Item { weapon, ..Item::default() }));
    let standings = (0..players).map(|number| {
        let (player, team) = (PlayerId(number), mode.has_teams().then_some(Team::ALL[usize::from(number % 2)]));
        let mut standing = Standing { player, team, name: format!("P{number}"), alive: true, ..Standing::default() };
        standing.inventory.weapons = issued;
        Some(standing)
    });
    let flow = Flow { phase: Phase::Live, round: 1, until: view.time + ms(61_500), ..Flow::default() };
    view.rules = rules;
    view.follow_board(&Arc::new(Board { flow, standings: standings.collect(), props: Vec::new() }));
    view
}

pub fn change_board(view: &mut View, change: impl FnOnce(&mut Board)) {
    let mut board = Board::clone(&view.match_view.as_ref().unwrap().board);
    change(&mut board);
    view.follow_board(&Arc::new(board));
}

/// One frame of a viewport in a pane of this size, and what it painted.
pub fn show(viewport: &mut Viewport, scene: SceneView, size: [f32; 2]) -> (ShownViewport, Vec<egui::Shape>) {
    let context = egui::Context::default();
    theme::install(&context);
    context.set_missing_glyph_policy(egui::epaint::text::MissingGlyphPolicy::Panic);
    let input =
        egui::RawInput { screen_rect: Some(Rect::from_min_size(Pos2::ZERO, size.into())), ..Default::default() };
    let mut shown = None;
    let mut output = context.run_ui(input, |ui| shown = Some(viewport.show(ui, None, scene.clone())));
    let shapes = output.shapes.drain(..).map(|clipped| clipped.shape).collect();
    output.drop_without_applying_deltas();
    (shown.unwrap(), shapes)
}

/// Each text that was painted, and where.
pub fn placed_texts(viewport: &mut Viewport, scene: SceneView, size: [f32; 2]) -> Vec<(String, Rect)> {
    let texts = show(viewport, scene, size).1.into_iter().filter_map(|shape| match shape {
        egui::Shape::Text(text) => Some((text.galley.text().to_owned(), text.visual_bounding_rect())),
        _ => None,
    });
    texts.collect()
}

pub fn texts(scene: SceneView) -> Vec<String> {
    placed_texts(&mut Viewport::default(), scene, [960.0, 540.0]).into_iter().map(|(text, _)| text).collect()
}
