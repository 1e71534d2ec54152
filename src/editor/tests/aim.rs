use eframe::egui::{Key, Modifiers, vec2};
use hitlab_aim::settings::curves::CurveKind;
use hitlab_aim::settings::{AimProfile, Curve};
use hitlab_schema::{Asset, Reflect};
use hitlab_sim::game::random::Seed;

use super::desk::Desk;
use crate::editor::aim::curve::apply;
use crate::editor::shell::Editor;
use crate::editor::ui::HandleEdit;
use crate::editor::workspace::{Command, Tab};

fn workspace() -> Desk<Editor> {
    let mut desk = Desk::editor();
    desk.emit(Command::GoTo(Tab::Aim));
    desk
}

fn edited(desk: &mut Desk<Editor>) -> AimProfile {
    AimProfile::clone(desk.state.session.libraries.profiles.value())
}

#[test]
fn no_gesture_on_a_curve_makes_a_profile_invalid() {
    let mut random = Seed(2).stream();
    for (name, _) in AimProfile::BUILT_IN {
        let mut profile = AimProfile::built_in(name).unwrap();
        for _ in 0..200 {
            let kind = CurveKind::ALL[random.below(3)];
            let end = if kind == CurveKind::ByDistance { 120.0 } else { 1.0 };
            let (index, at) =
                (random.below(7), [end * random.between(-0.1, 1.1), random.between(-0.1, 1.1)].map(f64::from));
            let edits = [HandleEdit::Move { index, to: at }, HandleEdit::Add { at }, HandleEdit::Remove { index }];
            apply(kind, &mut profile, edits[random.below(3)], end);
            assert_eq!(profile.problems().first(), None, "{name}");
        }
    }
}

#[test]
fn dragging_a_power_curve_sets_its_exponent() {
    let mut profile = AimProfile::default();
    apply(CurveKind::Response, &mut profile, HandleEdit::Move { index: 2, to: [0.5, 0.125] }, 1.0);
    assert_eq!(profile.response.curve, Curve::Power { exponent: 3.0 });
}

#[test]
fn a_drag_is_measured_against_the_saved_profile_and_undone_in_one_step() {
    let mut desk = workspace();
    let before = edited(&mut desk);
    desk.finish_jobs();
    assert!(desk.shows(", same") && !desk.shows(", worse"));

    desk.drag("Point 2", vec2(-200.0, -200.0));
    desk.click("Rotational enabled");
    desk.finish_jobs();
    assert!(desk.shows(", worse"));
    desk.key(Modifiers::COMMAND, Key::Z);
    assert!(edited(&mut desk).rotational.enabled && edited(&mut desk).response != before.response);
    desk.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(edited(&mut desk), before);
}

#[test]
fn blind_trials_run_to_a_result_beside_the_thumbs() {
    let mut desk = workspace();
    desk.emit(Command::ShowPane("Blind"));
    desk.set("Pairs", "2");
    assert!(desk.shows("2 pairs find only very large differences"));
    desk.click("Start blind trials");
    assert!(desk.shows("Blind trial 1 of 4") && !desk.shows("Playing edited"));
    desk.wait(4.0 * 6.5);
    assert!(desk.shows("The thumb, on the same trials") && desk.shows("2 trials with each profile"));
    // The button is under the results, below the edge of a small window.
    desk.resize(eframe::egui::vec2(1280.0, 1400.0));
    desk.click("Play 6 more pairs");
    assert!(desk.shows("Blind trial 5 of 16"));
}

#[test]
fn pasted_points_become_a_ghost_or_replace_the_curve_in_one_undo_step() {
    let mut desk = workspace();
    let before = edited(&mut desk);
    for choice in ["Show as a ghost", "Replace the curve"] {
        assert_eq!(edited(&mut desk), before);
        desk.click("Import");
        desk.click("Pasted points");
        desk.enter("(0, 0) (0.5, 0.1) (1, 1)");
        desk.assert_tidy("Importing a curve");
        desk.click(choice);
    }
    assert_eq!(edited(&mut desk).response.at(0.5), 0.1);
    desk.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(edited(&mut desk), before);
    desk.click("Draw other profiles behind this one");
    assert!(desk.shows("pasted"));
}
