//! The HUD's widgets, on the range and in a match.

use std::sync::Arc;

use eframe::egui::{Rect, Shape};
use glam::Vec3;
use hitlab_schema::Asset;
use hitlab_sim::assets::hud::Hud;
use hitlab_sim::assets::matches::Mode;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::body::{PlayerId, SHOOTER, VICTIM};
use hitlab_sim::game::effect::{EffectKind, Kill, MarkerState};
use hitlab_sim::game::matches::{Bomb, Decision, Party, Phase, Reason, Stretch, Team};
use hitlab_sim::game::view::View;
use hitlab_sim::time::ms;

use super::stage::{change_board, duel, match_view, placed_texts, shot, show, texts};
use crate::editor::viewport::{SceneView, Viewport};

const PANE: [f32; 2] = [960.0, 540.0];

fn kill(view: &mut View, killer: PlayerId, victim: PlayerId) {
    let kill = Kill { killer, victim, shot: 1, slot: 0, zone: Zone::Chest, time: view.time };
    view.effects.add(view.time, EffectKind::Kill(kill));
}

fn says(viewport: &mut Viewport, view: &View, words: &str) -> bool {
    placed_texts(viewport, SceneView::new(view), PANE).iter().any(|(text, _)| text.contains(words))
}

fn has(view: &View, word: &str) -> bool {
    texts(SceneView::new(view)).iter().any(|text| text == word)
}

#[test]
fn a_kill_keeps_its_weapons_name_when_the_weapon_changes() {
    let (mut view, mut viewport) = (duel("carbine", 10.0), Viewport::default());
    kill(&mut view, SHOOTER, VICTIM);
    assert!(says(&mut viewport, &view, "BlueCarbineRed"));
    Arc::make_mut(&mut view.rules).primaries[0] = Weapon::built_in("revolver").unwrap();
    view.time += ms(100);
    assert!(says(&mut viewport, &view, "BlueCarbineRed"));
    view.time += ms(4000);
    assert!(!says(&mut viewport, &view, "Red"));
}

#[test]
fn quick_kills_make_a_multi_kill_which_a_pause_or_a_death_ends() {
    for (pause_ms, dies, doubled) in [(3900, false, true), (4100, false, false), (500, true, false)] {
        let (mut view, mut viewport) = (match_view(Mode::FreeForAll, 4), Viewport::default());
        kill(&mut view, SHOOTER, VICTIM);
        if dies {
            kill(&mut view, PlayerId(3), SHOOTER);
        }
        view.time += ms(pause_ms);
        kill(&mut view, SHOOTER, PlayerId(2));
        assert_eq!(says(&mut viewport, &view, "Double kill"), doubled, "after {pause_ms} ms");
    }
}

#[test]
fn the_legend_never_covers_a_name_tag() {
    let view = duel("carbine", 10.0);
    let record = shot(&view, 0.2, 0.4);
    for size in [[180.0, 130.0], [220.0, 210.0], [280.0, 160.0], [300.0, 240.0], [470.0, 250.0], [200.0, 400.0]] {
        let texts = placed_texts(&mut Viewport::default(), SceneView::new(&view).orbit(true).shot(Some(&record)), size);
        let (tags, legend): (Vec<_>, Vec<_>) = texts.iter().partition(|(text, _)| text == "Blue" || text == "Red");
        let legend = legend.into_iter().filter(|(text, _)| !text.is_empty() && text != "No graphics adapter");
        let legend = legend.fold(Rect::NOTHING, |all, (_, rect)| all.union(*rect));
        assert!(tags.len() == 2 && legend.is_positive(), "{size:?}");
        assert!(tags.iter().all(|(_, tag)| !tag.intersects(legend)) && !tags[0].1.intersects(tags[1].1), "{size:?}");
    }
}

#[test]
fn the_range_shows_the_inset_health_and_ammunition_and_nothing_else() {
    let shown = ["No graphics adapter", "10 m · 2×", " 50", "100", "30", "Carbine"];
    assert_eq!(texts(SceneView::new(&duel("carbine", 10.0))), shown);
}

#[test]
fn confirmed_markers_show_nothing_until_the_server_finds_a_hit() {
    let (mut view, settings) = (duel("carbine", 10.0), Hud::built_in("confirmed").unwrap());
    let count =
        |view: &View, settings| show(&mut Viewport::default(), SceneView::new(view).settings(settings), PANE).1.len();
    let (default, quiet) = (Hud::default(), count(&view, &settings));
    for (state, shows) in
        [(MarkerState::Predicted, false), (MarkerState::Retracted, false), (MarkerState::Killed, true)]
    {
        view.effects.add(view.time, EffectKind::Marker { shot: 1, zone: Zone::Chest, state, damage: 30.0 });
        assert!(count(&view, &default) > quiet);
        assert_eq!(count(&view, &settings) > quiet, shows, "{state:?}");
    }
}

#[test]
fn the_compass_has_the_direction_ahead_in_its_middle() {
    let mut view = match_view(Mode::TeamDeathmatch, 2);
    for (eighth, name) in (0_u8..).zip(["N", "NE", "E", "SE", "S", "SW", "W", "NW"]) {
        view.camera.aim.yaw = f32::from(eighth) * 45.0;
        let texts = placed_texts(&mut Viewport::default(), SceneView::new(&view), PANE);
        assert!(texts.iter().any(|(text, at)| text == name && (at.center().x - PANE[0] / 2.0).abs() < 2.0), "{name}");
    }
}

#[test]
fn the_minimaps_cone_is_narrower_in_ads_and_only_allies_have_one() {
    let widths = |view: &View| -> Vec<f32> {
        let shapes = show(&mut Viewport::default(), SceneView::new(view), PANE).1;
        shapes
            .iter()
            .filter(|shape| matches!(shape, Shape::Mesh(_)))
            .map(|cone| cone.visual_bounding_rect().width())
            .collect()
    };
    let mut view = match_view(Mode::TeamDeathmatch, 4);
    view.me.as_mut().unwrap().body.slot = view.rules.armory.shop.find("sniper-rifle").unwrap();
    let from_the_hip = widths(&view);
    view.me.as_mut().unwrap().body.motion.ads = 1.0;
    assert_eq!(from_the_hip.len(), 2);
    assert!(widths(&view)[1] < from_the_hip[1] / 2.0);
}

#[test]
fn a_match_shows_its_timer_who_leads_and_only_teammates_names() {
    let mut view = match_view(Mode::TeamDeathmatch, 4);
    assert!(has(&view, "1:02") && has(&view, "Tied") && has(&view, "P2") && !has(&view, "P1"));
    for (points, lead) in [([7, 3], "Winning"), ([3, 7], "Losing")] {
        change_board(&mut view, |board| board.flow.points = points);
        assert!(has(&view, lead) && has(&view, "7") && has(&view, "3"));
    }
}

#[test]
fn the_dead_are_told_whom_they_watch_and_when_they_are_back() {
    let mut view = match_view(Mode::CaptureTheFlag, 4);
    let back = view.time + ms(2500);
    view.me.as_mut().unwrap().body.alive = false;
    change_board(&mut view, |board| {
        let own = board.standings[0].as_mut().unwrap();
        (own.alive, own.respawns_at) = (false, Some(back));
    });
    assert!(has(&view, "Eliminated · Back in 3 s"));
    view.match_view.as_mut().unwrap().spectating = Some(PlayerId(2));
    assert!(has(&view, "Watching P2 · Back in 3 s"));
}

#[test]
fn every_mode_and_phase_draws_in_any_pane_and_the_scoreboard_always_has_the_player() {
    let phases = [Phase::WarmUp, Phase::PreRound, Phase::Live, Phase::RoundEnd, Phase::MatchEnd];
    let panes = [[1.0, 1.0], [300.0, 150.0], [420.0, 240.0], [1920.0, 1080.0]];
    for (mode, size) in Mode::ALL.into_iter().zip(panes) {
        for phase in phases {
            let mut view = match_view(mode, 32);
            let now = view.time;
            change_board(&mut view, |board| {
                board.flow.phase = phase;
                board.flow.result = Some(Decision { winner: Some(Party::Team(Team::Red)), reason: Reason::Defused });
                board.flow.bomb = Some(Bomb { site: 0, position: Vec3::Y * 51.66, explodes_at: now });
                board.standings.iter_mut().flatten().for_each(|it| it.kills = it.player.0.into());
                board.standings[0].as_mut().unwrap().working = Some(Stretch::starting(now, 0.0));
            });
            let (_, shapes) = show(&mut Viewport::default(), SceneView::new(&view), size);
            assert!(shapes.iter().all(|shape| !shape.visual_bounding_rect().any_nan()), "{mode:?} in {phase:?}");
            let named =
                |name: &str| shapes.iter().any(|it| matches!(it, Shape::Text(text) if text.galley.text() == name));
            assert_eq!(named("P0"), phase == Phase::MatchEnd, "{mode:?} in {phase:?}");
        }
    }
}

#[test]
fn a_hud_file_of_format_1_still_reads() {
    let hud = Hud::from_text(include_str!("../../../../tests/it/editor/formats/hud-1.ron")).unwrap();
    assert_eq!((hud.feedback.decals, hud.minimap.rotates, hud.kill_feed.lines, hud.show.stance), (20, false, 6, false));
}
