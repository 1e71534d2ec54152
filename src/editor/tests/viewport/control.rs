//! Taking control, with mouse and keys, a gamepad or the on-screen stick.

use eframe::egui::{self, CursorGrab, Event, Key, Modifiers, PointerButton, Ui, ViewportCommand};
use glam::{Vec2, vec2};
use hitlab_sim::assets::matches::Mode;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::input::Input;
use hitlab_sim::game::matches::{Grenade, InventoryRequest};

use super::stage;
use crate::editor::tests::desk::Desk;
use crate::editor::ui;
use crate::editor::viewport::{self, Controller};
use crate::platform::gamepad::{Feed, Gamepads, PadButton, PadState};

struct Seat {
    controller: Controller,
    feed: Feed,
    /// One for each frame of play.
    inputs: Vec<Input>,
    /// The keys that reached the rest of the editor.
    shortcuts: Vec<Key>,
    clicks: u32,
    dead_zone: Option<f32>,
}

fn draw(seat: &mut Seat, ui: &mut Ui) {
    seat.inputs.extend(seat.controller.poll(ui.ctx()));
    seat.shortcuts.extend(Key::ALL.iter().filter(|key| ui.input(|input| input.key_pressed(**key))));
    if ui::button(ui, "Play").clicked() {
        seat.controller.grab(ui.ctx());
    }
    seat.clicks += u32::from(ui::button(ui, "Other").clicked());
    viewport::device_picker(ui, &mut seat.controller);
    viewport::on_screen_stick(ui, &mut seat.controller, 120.0);
    seat.dead_zone = viewport::drift_meter(ui, &mut seat.controller).or(seat.dead_zone);
}

fn desk() -> Desk<Seat> {
    let (gamepads, feed) = Gamepads::fed(|| ());
    let controller = Controller::with_gamepads(gamepads);
    Desk::showing(
        Seat { controller, feed, inputs: Vec::new(), shortcuts: Vec::new(), clicks: 0, dead_zone: None },
        draw,
    )
}

fn playing() -> Desk<Seat> {
    let mut desk = desk();
    desk.click("Play");
    desk
}

fn down(key: Key, physical_key: Key) -> Event {
    Event::Key { key, physical_key: Some(physical_key), pressed: true, repeat: false, modifiers: Modifiers::NONE }
}

fn tilted(right: Vec2) -> PadState {
    PadState { right, ..PadState::default() }
}

fn last(desk: &Desk<Seat>) -> Input {
    *desk.state.inputs.last().unwrap()
}

#[test]
fn the_mouse_turns_by_its_counts_and_gets_no_assist() {
    let mut desk = playing();
    desk.state.controller.sensitivity = 0.25;
    desk.send([Event::MouseMoved(egui::vec2(40.0, 8.0)), Event::MouseMoved(egui::vec2(4.0, 0.0))]);
    let turn = desk.state.inputs.iter().fold(Angles::ZERO, |turn, input| turn + input.look);
    assert_eq!(turn, Angles::new(11.0, -2.0));
    assert!(desk.state.inputs.iter().all(|input| input.stick.is_none() && !input.fire));
}

#[test]
fn a_motion_that_an_x_server_sends_twice_turns_once() {
    for (echoed, yaw) in [(true, 7.0), (false, 14.0)] {
        let mut desk = playing();
        (desk.state.controller.sensitivity, desk.state.controller.motion_is_echoed) = (1.0, echoed);
        desk.send([]);
        desk.send([1.0, 1.0, 1.0, 1.0, 5.0, 5.0].map(|x| Event::MouseMoved(egui::vec2(x, 0.0))));
        assert_eq!(desk.state.inputs.iter().map(|input| input.look.yaw).sum::<f32>(), yaw);
    }
}

#[test]
fn while_playing_neither_shortcuts_nor_clicks_reach_the_editor() {
    let mut desk = playing();
    [Key::Space, Key::Comma, Key::Tab, Key::F1, Key::F8, Key::F11]
        .into_iter()
        .for_each(|key| desk.key(Modifiers::NONE, key));
    [Key::S, Key::Q, Key::P, Key::Z].into_iter().for_each(|key| desk.key(Modifiers::COMMAND, key));
    desk.click("Other");
    assert_eq!((&desk.state.shortcuts[..], desk.state.clicks), (&[][..], 0));
    assert!(desk.state.inputs.iter().any(|input| input.jump) && desk.state.inputs.iter().any(|input| input.fire));
}

#[test]
fn escape_gives_back_the_pointer_and_the_keys_and_leaves_none_held() {
    let mut desk = playing();
    desk.send([down(Key::W, Key::W)]);
    desk.key(Modifiers::NONE, Key::Escape);
    assert_eq!(desk.window_commands.last(), Some(&ViewportCommand::CursorGrab(CursorGrab::None)));
    desk.key(Modifiers::NONE, Key::Space);
    assert_eq!(desk.state.shortcuts, [Key::Space]);
    desk.click("Play");
    assert_eq!(last(&desk), Input::default());
}

#[test]
fn losing_the_window_ends_play() {
    let mut desk = playing();
    let mut input = egui::RawInput::default();
    input.viewports.entry(egui::ViewportId::ROOT).or_default().focused = Some(false);
    desk.frame(input);
    assert!(!desk.state.controller.is_playing());
}

#[test]
fn keys_go_by_their_place_and_a_diagonal_is_no_faster() {
    let mut desk = playing();
    desk.send([down(Key::Z, Key::W), down(Key::D, Key::D)]);
    assert!(last(&desk).walk.abs_diff_eq(Vec2::ONE.normalize(), 1e-6));
}

#[test]
fn a_click_shorter_than_a_frame_still_fires() {
    let mut desk = playing();
    let (pos, button, modifiers) = (egui::Pos2::ZERO, PointerButton::Primary, Modifiers::NONE);
    let events = [true, false].map(|pressed| Event::PointerButton { pos, button, pressed, modifiers }).into();
    desk.frame(egui::RawInput { events, ..Default::default() });
    desk.send([]);
    assert_eq!(desk.state.inputs.iter().filter(|input| input.fire).count(), 1);
}

#[test]
fn ads_slows_the_mouse_by_its_zoom() {
    let mut view = stage::duel("sniper-rifle", 20.0);
    let turn = Input { look: Angles::new(8.0, 0.0), ..Input::default() };
    assert_eq!(viewport::zoomed(turn, &view), turn);
    view.me.as_mut().unwrap().body.motion.ads = 1.0;
    let ads = &view.weapon().ads;
    assert!(ads.zoom > 2.0);
    assert!((viewport::zoomed(turn, &view).look.yaw - 8.0 * ads.sensitivity / ads.zoom).abs() < 1e-5);
}

#[test]
fn the_on_screen_stick_starts_play_and_springs_back() {
    let mut desk = desk();
    desk.drag("On-screen stick", egui::vec2(0.0, -200.0));
    assert!(desk.state.inputs.iter().any(|input| input.stick == Some(Vec2::Y)));
    assert_eq!(last(&desk).stick, Some(Vec2::ZERO));
    assert!(!desk.state.controller.is_grabbed());

    desk.send([down(Key::ArrowLeft, Key::ArrowLeft)]);
    assert!((0.3..0.6).contains(&-last(&desk).stick.unwrap().x));
    desk.wait(1.0);
    assert_eq!(last(&desk).stick, Some(Vec2::NEG_X));
}

#[test]
fn a_pad_starts_play_when_pushed_and_its_look_stick_arrives_raw() {
    let mut desk = desk();
    let id = desk.state.feed.plug("Worn pad");
    desk.state.feed.report(id, tilted(vec2(0.15, 0.0)));
    desk.send([]);
    assert!(desk.shows("Worn pad") && desk.state.inputs.is_empty());

    desk.state.feed.report(id, tilted(Vec2::X));
    desk.send([]);
    desk.state.feed.report(id, PadState { left: vec2(0.1, 0.0), ..tilted(vec2(0.03, -0.01)) });
    desk.send([]);
    assert_eq!((last(&desk).stick, last(&desk).walk), (Some(vec2(0.03, -0.01)), Vec2::ZERO));

    desk.state.feed.unplug(id);
    desk.send([]);
    assert_eq!(last(&desk).stick, Some(Vec2::ZERO));
}

#[test]
fn only_the_picked_pad_is_heard() {
    let mut desk = desk();
    for (name, x) in [("First", 0.1), ("Second", 0.2)] {
        let id = desk.state.feed.plug(name);
        desk.state.feed.report(id, tilted(Vec2::X * x));
    }
    desk.send([]);
    assert_eq!(desk.state.controller.stick().x, 0.1);
    desk.click("Input device");
    desk.click("Second");
    assert_eq!(desk.state.controller.stick().x, 0.2);
}

#[test]
fn measured_drift_becomes_a_dead_zone() {
    let mut desk = desk();
    let id = desk.state.feed.plug("Worn pad");
    desk.state.feed.report(id, tilted(vec2(0.07, 0.0)));
    desk.send([]);
    desk.click("Measure drift");
    desk.wait(3.2);
    desk.click("Use a dead zone of 11 %");
    assert_eq!(desk.state.dead_zone, Some(0.11));
}

#[test]
fn a_held_throw_key_throws_once_and_two_throws_in_a_frame_are_both_asked() {
    let mut desk = playing();
    desk.frame(egui::RawInput { events: vec![down(Key::G, Key::G), down(Key::T, Key::T)], ..Default::default() });
    desk.send([down(Key::G, Key::G), down(Key::E, Key::E), down(Key::ShiftLeft, Key::ShiftLeft)]);
    let asked: Vec<_> = desk.state.inputs.iter().filter_map(|input| input.request).collect();
    assert_eq!(asked, [Grenade::Frag, Grenade::Flashbang].map(InventoryRequest::Throw));
    assert!(last(&desk).interact && last(&desk).sprint);
}

#[test]
fn inverting_turns_the_mouse_and_the_stick_over_each_on_its_own() {
    for (mouse, stick) in [(true, false), (false, true)] {
        let mut desk = playing();
        (desk.state.controller.invert_mouse, desk.state.controller.invert_stick) = (mouse, stick);
        let id = desk.state.feed.plug("Pad");
        desk.state.feed.report(id, tilted(Vec2::Y));
        desk.send([Event::MouseMoved(egui::vec2(0.0, -10.0))]);
        assert_eq!(desk.state.inputs.iter().map(|input| input.look.pitch).sum::<f32>() < 0.0, mouse);
        assert_eq!(last(&desk).stick.unwrap().y < 0.0, stick);
    }
}

#[test]
fn a_pads_sprint_lasts_until_the_stick_is_let_go_and_its_swap_skips_an_empty_slot() {
    let (mut desk, mut view) = (playing(), stage::match_view(Mode::TeamDeathmatch, 2));
    view.me.as_mut().unwrap().body.slot = view.rules.armory.shop.find("knife").unwrap();
    desk.state.controller.follow(&view);
    let (id, ahead) = (desk.state.feed.plug("Pad"), PadState { left: Vec2::Y, ..PadState::default() });
    let mut pressed = ahead;
    [PadButton::LeftStick, PadButton::RightShoulder].into_iter().for_each(|button| pressed.buttons.set(button, true));
    for (state, sprints) in [(pressed, true), (ahead, true), (PadState::default(), false), (ahead, false)] {
        desk.state.feed.report(id, state);
        desk.send([]);
        assert_eq!(last(&desk).sprint, sprints);
    }
    assert_eq!(desk.state.inputs.iter().filter_map(|input| input.slot).collect::<Vec<_>>(), [1]);
}
