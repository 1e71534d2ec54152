//! Bindings and the other preferences, from the dialog to the disk and back.

use eframe::egui::{Key, Modifiers};
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::body::SHOOTER;

use super::stage::{duel, show};
use crate::editor::shell::{Editor, Settings};
use crate::editor::tests::desk::Desk;
use crate::editor::viewport::{Bindings, Control, Controller, InputDevice, SceneView, Switch, Viewport};
use crate::editor::workspace::Command;
use crate::platform::gamepad::PadButton;

fn load(text: &str) -> Result<Settings, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("settings.json"), text).unwrap();
    Settings::load(folder.path())
}

fn rebind(desk: &mut Desk<Editor>, cell: &str, key: Key) -> Bindings {
    desk.click(cell);
    desk.key(Modifiers::NONE, key);
    desk.state.session.preferences.bindings
}

#[test]
fn preferences_set_in_the_dialog_are_in_force_after_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let mut desk = Desk::editor_in(folder.path());
    desk.emit(Command::ShowPreferences);
    let bindings = rebind(&mut desk, "Forward: key", Key::C);
    assert!(desk.shows("C was taken from “Crouch”"));
    assert_eq!(rebind(&mut desk, "Forward: key", Key::Escape), bindings);
    assert_eq!(rebind(&mut desk, "Forward: key", Key::F1), bindings);
    assert_eq!(rebind(&mut desk, "Left: key", Key::Delete).switches(Control::Left).count(), 0);
    desk.click("Invert the mouse");
    desk.click("Use my own field of view");
    desk.set("Volume", "25");
    desk.click("Interface scale");
    desk.click("90%");
    drop(desk);

    let mut desk = Desk::editor_in(folder.path());
    let (kept, context) = (desk.state.session.preferences, desk.context.clone());
    assert_eq!(
        (kept.invert_mouse, kept.fov_deg, kept.volume_percent, context.zoom_factor()),
        (true, Some(90.0), 25.0, 0.9)
    );
    desk.state.session.game.take_control(SHOOTER, &context);
    desk.send([eframe::egui::Event::Key {
        key: Key::C,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    }]);
    let input = desk.state.session.game.input().unwrap();
    assert!(input.walk.y == 1.0 && !input.crouch);
}

#[test]
fn no_switch_works_two_controls_by_default_and_every_one_survives_the_file() {
    let mut bindings = Bindings::default();
    for control in Control::ALL {
        assert!(bindings.switches(control).all(|switch| bindings.control_of(switch) == Some(control)), "{control:?}");
    }
    for switch in Key::ALL.iter().map(|key| Switch::Key(*key)).filter(|switch| !switch.is_reserved()) {
        bindings.bind(Control::Jump, 0, switch);
        let read: Bindings = serde_json::from_str(&serde_json::to_string(&bindings).unwrap()).unwrap();
        assert!(Control::ALL.into_iter().all(|it| read.switches(it).eq(bindings.switches(it))), "{switch:?}");
    }
}

#[test]
fn stored_bindings_of_format_1_read_and_a_bad_one_is_named() {
    let read = load(include_str!("../../../../tests/it/editor/formats/preferences-1.json")).unwrap().preferences;
    assert_eq!((read.invert_stick, read.fov_deg, read.volume_percent), (true, Some(103.0), 40.0));
    assert_eq!(
        read.bindings.places(Control::Jump, InputDevice::Desk),
        [Some(Switch::WheelDown), Some(Switch::Key(Key::Space))]
    );
    assert_eq!(read.bindings.control_of(Switch::Pad(PadButton::RightStick)), Some(Control::Slide));
    assert_eq!(read.bindings.control_of(Switch::Key(Key::W)), Some(Control::Forward));
    for (names, cause) in
        [(r#""Spcae""#, "not a key"), (r#""Escape""#, "keeps for itself"), (r#""J", "K", "L""#, "takes two")]
    {
        let error = load(&format!(r#"{{"preferences": {{"bindings": {{"jump": [{names}]}}}}}}"#)).unwrap_err();
        assert!(["settings.json", "bindings.jump", cause].iter().all(|part| error.contains(part)), "{error}");
    }
}

#[test]
fn the_users_field_of_view_reaches_the_edge_of_the_screen() {
    let (view, hands) = (duel("carbine", 10.0), Controller::default());
    let (shown, _) = show(&mut Viewport::default(), SceneView::new(&view).played(&hands, Some(110.0)), [960.0, 540.0]);
    let edge = shown.project(view.camera.eye + Angles::new(55.0, 0.0).direction()).unwrap();
    assert!((edge.x - 960.0).abs() < 0.1);
}
