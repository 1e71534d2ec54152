//! The Replay workspace, driven as a user would.

use std::sync::{Arc, LazyLock};

use eframe::egui::{Key, Modifiers, PointerButton, vec2};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::random::Seed;
use hitlab_sim::replay::{Clip, DEFAULT_WINDOW, file};
use hitlab_sim::sim::Sim;
use hitlab_sim::sim::clips::{Clips, first_kill};
use hitlab_sim::time::{Instant, ms};
use image::AnimationDecoder;
use image::codecs::gif::GifDecoder;

use super::desk::Desk;
use crate::editor::replay::ClipRender;
use crate::editor::shell::Editor;
use crate::editor::shell::screenshot::headless_gpu;
use crate::editor::workspace::{Command, Tab};
use crate::platform::setup;

/// The first kill of the default duel at 150 ms.
static KILL: LazyLock<Clip> = LazyLock::new(|| {
    let mut setup = Setup::standard();
    setup.each_link(|link| link.set_round_trip_ms(150.0));
    first_kill(&setup, Seed(1), DEFAULT_WINDOW).unwrap().take_finished().remove(0)
});
/// Five seconds of a marksman who needs more rewind than the cap.
static PAST_THE_CAP: LazyLock<Clip> = LazyLock::new(|| {
    let setup = setup::load("past-the-cap").unwrap();
    let mut clips = Clips::new(&setup);
    Sim::new(&setup, Seed(1)).run_for(ms(5000), &mut clips);
    clips.clip_recent().unwrap()
});

fn opened(mut desk: Desk<Editor>, clip: &Clip) -> Desk<Editor> {
    desk.emit(Command::TogglePause);
    desk.emit(Command::OpenClip(Arc::new(clip.clone())));
    desk
}

fn press(desk: &mut Desk<Editor>, keys: &[Key]) {
    keys.iter().for_each(|key| desk.key(Modifiers::NONE, *key));
}

#[track_caller]
fn assert_at(desk: &Desk<Editor>, clip: &Clip, at: Instant) {
    let time = format!("{:.3} s of", (at - clip.start).secs());
    assert!(desk.shows(&time), "the playhead is not at {time}");
}

#[test]
fn a_shot_lost_to_the_cap_is_explained_and_hits_under_what_if() {
    let mut desk = opened(Desk::editor(), &PAST_THE_CAP);
    let shot = PAST_THE_CAP.focused_shot().unwrap();
    assert!(desk.shows(&shot.sentence()) && desk.shows("cap 200 ms") && !desk.shows("confirmed the hit"));
    desk.click(&format!("Try a cap of {:.0} ms", shot.judged.as_ref().unwrap().needed.ms().ceil()));
    assert!(desk.shows(&format!("confirmed the hit on the {}", shot.seen_zone().unwrap().name())));
    assert!(desk.shows("Missed by: 0 cm") && !desk.shows("cap 200 ms"));
    desk.click("Back to the real settings");
    assert!(!desk.shows("confirmed the hit"));
    assert_eq!(desk.unnamed_controls(), []);
}

#[test]
fn the_keys_step_jump_play_and_reverse() {
    let clip = &*PAST_THE_CAP;
    let mut desk = opened(Desk::editor(), clip);
    let (first, track) = (clip.fired_at(&clip.events.shots[0]), &clip.tracks[0]);
    desk.drag_between(
        PointerButton::Primary,
        desk.place("Clip timeline").center(),
        desk.place("Clip timeline").left_center(),
    );
    assert_at(&desk, clip, clip.start);
    press(&mut desk, &[Key::N]);
    assert_at(&desk, clip, first);
    press(&mut desk, &[Key::Period, Key::Period, Key::Comma]);
    assert_at(&desk, clip, track.frame_after(first).unwrap());
    press(&mut desk, &[Key::CloseBracket, Key::CloseBracket, Key::Space]);
    desk.wait(1.5);
    assert_at(&desk, clip, clip.end);
    press(&mut desk, &[Key::R]);
    desk.wait(1.5);
    assert_at(&desk, clip, clip.start);
    assert!(desk.repaint_in.as_secs() > 1, "it has stopped, and must not repaint");
}

#[test]
fn a_clip_is_trimmed_noted_saved_reopened_and_exported() {
    let folder = tempfile::tempdir().unwrap();
    let (saved, exported) = (folder.path().join("kill.hitreplay"), folder.path().join("kill.json"));
    let mut desk = opened(Desk::editor_in(folder.path()), &KILL);
    press(&mut desk, &[Key::I, Key::T, Key::M]);
    desk.enter("He was behind the wall");
    desk.key(Modifiers::COMMAND, Key::S);
    desk.key(Modifiers::COMMAND, Key::A);
    desk.enter(saved.to_str().unwrap());
    desk.finish_jobs();
    let clip = file::read(&std::fs::read(&saved).unwrap()).unwrap();
    assert_eq!((clip.start, clip.notes[0].text.as_str()), (KILL.climax().unwrap(), "He was behind the wall"));

    desk.key(Modifiers::COMMAND, Key::Z);
    desk.key(Modifiers::COMMAND, Key::Z);
    assert!(desk.shows(&format!("of {:.3} s", KILL.duration().secs())) && !desk.shows("behind the wall"));

    let mut desk = Desk::editor_in(folder.path());
    desk.emit(Command::Open(saved));
    assert!(desk.shows("He was behind the wall"));
    desk.key(Modifiers::COMMAND, Key::E);
    assert!(desk.shows("Pictures need a graphics adapter"));
    desk.click("JSON");
    desk.key(Modifiers::NONE, Key::Enter);
    desk.key(Modifiers::NONE, Key::Enter);
    desk.finish_jobs();
    assert!(std::fs::read_to_string(exported).unwrap().contains("He was behind the wall"));
}

#[test]
fn a_clip_that_someone_else_has_saved_is_not_replaced_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let (mut desk, path) = (Desk::editor_in(folder.path()), folder.path().join("kill.hitreplay"));
    std::fs::write(&path, file::write(&KILL)).unwrap();
    desk.emit(Command::Open(path.clone()));
    press(&mut desk, &[Key::M]);
    desk.enter("Mine");
    let theirs = file::write(&Clip { title: "A colleague's title for it".into(), ..KILL.clone() });
    std::fs::write(&path, &theirs).unwrap();
    desk.key(Modifiers::COMMAND, Key::S);
    desk.finish_jobs();
    assert!(desk.shows("Another program has saved this clip") && std::fs::read(&path).unwrap() == theirs);
}

#[test]
fn a_save_that_fails_asks_again_with_its_cause_and_keeps_the_edit() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("taken"), "").unwrap();
    let mut desk = opened(Desk::editor_in(folder.path()), &KILL);
    press(&mut desk, &[Key::M]);
    desk.enter("Worth keeping");
    desk.key(Modifiers::COMMAND, Key::S);
    for (name, fails) in [("taken/kill.hitreplay", true), ("kill.hitreplay", false)] {
        desk.key(Modifiers::COMMAND, Key::A);
        desk.enter(folder.path().join(name).to_str().unwrap());
        desk.finish_jobs();
        assert_eq!(desk.shows("cannot save"), fails);
        assert_eq!(desk.state.unsaved_in(Tab::Replay).len(), usize::from(fails));
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_gif_and_png_frames_show_the_same_moving_pictures() {
    let folder = tempfile::tempdir().unwrap();
    let (gpu, start) = (headless_gpu().unwrap(), KILL.climax().unwrap() - ms(700));
    let film =
        ClipRender { range: (start, start + ms(250)), fps: 10, width: 640, ..ClipRender::of(KILL.clone().into()) };
    let go_on = |_| std::ops::ControlFlow::Continue(());
    let (gif, _) = film.gif(&gpu, &go_on).unwrap();
    film.save_frames(&gpu, &folder.path().join("kill.png"), &go_on).unwrap();

    let decoder = GifDecoder::new(std::io::Cursor::new(gif)).unwrap();
    let frames = decoder.into_frames().collect_frames().unwrap();
    assert_eq!((frames.len(), std::fs::read_dir(folder.path()).unwrap().count()), (3, 3));
    let apart =
        |a: &[u8], b: &[u8]| a.iter().zip(b).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64;
    let stills =
        [1, 2, 3].map(|number| image::open(folder.path().join(format!("kill-000{number}.png"))).unwrap().into_rgba8());
    for (frame, still) in frames.iter().zip(&stills) {
        assert_eq!(<[u32; 2]>::from(still.dimensions()), film.size());
        assert!(apart(frame.buffer(), still) < 4.0, "the palette is all that may differ");
    }
    assert_eq!(frames[0].delay().numer_denom_ms(), (100, 1));
    assert!(apart(&stills[0], &stills[2]) > 0.5, "nothing moved");
}

#[test]
fn aligned_by_the_shot_the_servers_screen_runs_one_uplink_ahead() {
    let mut desk = opened(Desk::editor(), &KILL);
    assert!(!desk.shows("+75 ms"));
    desk.click("By the shot");
    assert!(desk.shows("Server: Live poses +75 ms"));
    desk.drag("Clip timeline", vec2(30.0, 0.0));
    assert!(desk.shows("Server: Live poses +75 ms"));
}

#[test]
fn a_damaged_file_is_refused_with_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cut.hitreplay");
    std::fs::write(&path, &file::write(&KILL)[..999]).unwrap();
    let mut desk = Desk::editor();
    desk.emit(Command::Open(path));
    assert!(desk.shows("cut.hitreplay: this replay is cut short after 999 bytes"));
}

#[test]
fn an_unsaved_note_comes_back_after_a_crash_and_not_after_an_orderly_exit() {
    let folder = tempfile::tempdir().unwrap();
    let mut desk = opened(Desk::editor_in(folder.path()), &KILL);
    press(&mut desk, &[Key::M]);
    desk.enter("Nearly lost");
    desk.wait(2.2);
    let crash = std::panic::catch_unwind(std::panic::AssertUnwindSafe(move || {
        let _open = desk;
        std::panic::resume_unwind(Box::new(()));
    }));
    assert!(crash.is_err());
    for recovers in [true, false] {
        let mut desk = Desk::editor_in(folder.path());
        desk.palette("Go to Replay");
        assert_eq!(desk.shows("Nearly lost"), recovers);
    }
}
