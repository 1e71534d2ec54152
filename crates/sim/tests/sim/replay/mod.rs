//! Recording, playback, and what a saved clip gives back.

mod recording;
mod shots;

use std::sync::LazyLock;

use hitlab_schema::Asset;
use hitlab_sim::assets::scenario::Scenario;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::view::View;
use hitlab_sim::replay::file::{read, write};
use hitlab_sim::replay::{Clip, DEFAULT_WINDOW, Note, Role};
use hitlab_sim::sim::Sim;
use hitlab_sim::sim::clips::{Clips, first_kill};
use hitlab_sim::time::{Instant, Span, ms};

/// The first kill of the default duel at 150 ms.
static KILL: LazyLock<Clip> = LazyLock::new(|| kill_in(&duel_at(150.0), 1));
/// Five seconds of a marksman who needs more rewind than the cap.
static PAST_THE_CAP: LazyLock<Clip> = LazyLock::new(|| {
    let scenario = Scenario::from_text(Scenario::built_in_text("past-the-cap").unwrap()).unwrap();
    played(&Setup { scenario, ..Setup::standard() }, ms(5000)).clip_recent().unwrap()
});

fn duel_at(round_trip_ms: f32) -> Setup {
    let mut setup = Setup::standard();
    setup.each_link(|link| (link.up.latency_ms, link.down.latency_ms) = (round_trip_ms / 2.0, round_trip_ms / 2.0));
    setup
}

fn kill_in(setup: &Setup, seed: u64) -> Clip {
    first_kill(setup, Seed(seed), DEFAULT_WINDOW).unwrap().take_finished().remove(0)
}

fn played(setup: &Setup, length: Span) -> Clips {
    let mut clips = Clips::new(setup);
    Sim::new(setup, Seed(1)).run_for(length, &mut clips);
    clips
}

/// Times across a clip that fall on no recorded frame.
fn times_in(clip: &Clip, count: i64) -> impl DoubleEndedIterator<Item = Instant> {
    (0..=count).map(move |step| clip.start + clip.duration() * step / count)
}

/// All of a view that is drawn.
fn picture(view: View) -> impl PartialEq + std::fmt::Debug {
    (view.time, view.drawn_time, view.camera, view.me, view.bodies, view.doors, view.effects, view.rules)
}

#[test]
fn saving_and_opening_gives_the_same_clip_and_identical_frames() {
    let mut clip = KILL.clone();
    clip.notes.push(Note { at: clip.start + ms(200), text: "Ünïcode, \"quotes\"\nand two lines".to_owned() });
    let saved = write(&clip);
    let opened = read(&saved).unwrap();
    assert!(opened == clip);
    for (at, role) in times_in(&clip, 60).flat_map(|at| Role::ALL.map(|role| (at, role))) {
        assert_eq!(picture(opened.view(role, at).unwrap()), picture(clip.view(role, at).unwrap()));
    }
    assert!(write(&opened) == saved);
}
