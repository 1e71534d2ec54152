//! What it costs to seek in a clip, beside posing the same bodies once, and to save and open one.

use std::hint::black_box;
use std::sync::Arc;

use criterion::{Criterion, criterion_group, criterion_main};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::view::View;
use hitlab_sim::replay::{Clip, DEFAULT_WINDOW, LONGEST_WINDOW, Role, file};
use hitlab_sim::sim::Sim;
use hitlab_sim::sim::clips::Clips;
use hitlab_sim::time::{Span, ms};

/// Nobody dies, so both players move and fire throughout.
fn firefight(length: Span) -> Clip {
    let mut setup = Setup::standard();
    setup.scenario.play.lethal = false;
    let mut clips = Clips::with_window(&setup, length);
    Sim::new(&setup, Seed(1)).run_for(length + ms(1000), &mut clips);
    clips.clip_recent().expect("the duel was recorded")
}

fn replay(criterion: &mut Criterion) {
    let clips = [DEFAULT_WINDOW, LONGEST_WINDOW].map(firefight);
    let (rules, tick) = (clips[0].rules(None).expect("a clip has rules"), &clips[0].ticks[0]);
    criterion.bench_function("baseline: pose one tick", |bencher| {
        bencher.iter(|| View::of_world(Arc::clone(rules), black_box(tick)));
    });
    for clip in &clips {
        let mut random = Seed(2).stream();
        criterion.bench_function(&format!("seek three views, {:.0} s clip", clip.duration().secs()), |bencher| {
            bencher.iter(|| {
                let at = clip.start + clip.duration().scaled(random.unit());
                Role::ALL.map(|role| clip.view(role, at))
            });
        });
    }
    let saved = file::write(&clips[0]);
    criterion.bench_function(&format!("save 8 s, {} kB", saved.len() / 1000), |bencher| {
        bencher.iter(|| file::write(&clips[0]))
    });
    criterion.bench_function("open 8 s", |bencher| bencher.iter(|| file::read(black_box(&saved))));
}

criterion_group!(benches, replay);
criterion_main!(benches);
