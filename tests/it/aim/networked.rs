//! The fast path against the real server and clients, and what a client lets the chain see.

use std::sync::Arc;

use hitlab_aim::settings::{AimProfile, AssistChoice};
use hitlab_lab::aim::{AimStage, AimTrial, Drill, Score, Shooter, Task, TrialScore, trial_seed};
use hitlab_sim::assets::map::Block;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::bots::Pilot;
use hitlab_sim::client::aiming;
use hitlab_sim::game::body::{PlayerId, SHOOTER};
use hitlab_sim::game::effect::{EffectKind, MarkerState};
use hitlab_sim::game::input::Input;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::view::View;
use hitlab_sim::sim::{Observer, Sim};
use hitlab_sim::time::{Instant, ms};

use super::hands::thumb;

/// The server time at which the target sets off. By then both have joined and drawn their weapons.
const START: Instant = Instant::from_nanos(2_000_000_000);

/// The shooter begins when their screen shows [`START`].
fn simulate(setup: &Setup, task: Task, distance_m: f32, shooter: &Shooter, seed: Seed) -> Sim {
    let mut hand = shooter.hand(&Drill::new(setup, task, distance_m), seed);
    let mut setup = task.arrange(setup, distance_m);
    setup.map.spawns[0].yaw_deg = task.start_yaw_deg(seed);
    setup.profile = AimProfile::clone(&shooter.profile);

    let [footwork, path] = [0, 1].map(|spawn| task.script(spawn, seed));
    let shooter = move |view: &View| match view.drawn_time >= START {
        true => footwork.guide(&hand.input(view), view.drawn_time - START),
        false => Input::default(),
    };
    let target = move |view: &View| if view.time >= START { path.at(view.time - START) } else { Input::default() };
    Sim::with_pilots(&setup, seed, [Box::new(shooter), Box::new(target)])
}

struct Scorer {
    task: Task,
    score: Option<Score>,
    retracted: usize,
}

impl Observer for Scorer {
    fn frame(&mut self, _: Instant, player: PlayerId, view: &View) {
        if player == SHOOTER && view.drawn_time >= START {
            self.score.get_or_insert_with(|| Score::new(self.task, view)).watch(view);
            let retracted = |kind| matches!(kind, EffectKind::Marker { state: MarkerState::Retracted, .. });
            self.retracted += view.effects.fresh().filter(|effect| retracted(effect.kind)).count();
        }
    }
}

#[test]
fn the_fast_path_gives_the_figures_of_the_full_simulation() {
    const TRIALS: usize = 40;
    let setup = Setup::standard();
    for (task, assist) in [
        (Task::Strafe, AssistChoice::Off),
        (Task::Strafe, AssistChoice::Full),
        (Task::Flick, AssistChoice::Full),
        (Task::Jump, AssistChoice::Full),
        (Task::Spray, AssistChoice::Full),
    ] {
        let (shooter, distance_m) = (thumb(assist), task.usual_distance_m());
        let drill = Drill::new(&setup, task, distance_m);
        let both = |trial| {
            let seed = trial_seed(Seed(3), trial);
            let mut scorer = Scorer { task, score: None, retracted: 0 };
            let mut sim = simulate(&setup, task, distance_m, &shooter, seed);
            sim.run_until(START + task.duration() + ms(300), &mut scorer);
            assert_eq!(scorer.retracted, 0, "the server confirms every hit, bent or not");
            [shooter.play(&Arc::new(AimStage::new(&drill, seed))), scorer.score.unwrap().outcome()]
        };
        let outcomes: Vec<[TrialScore; 2]> = (0..TRIALS).map(both).collect();
        let agree = |name: &str, within: f64, of: fn(&TrialScore) -> f64| {
            let [fast, full] =
                [0, 1].map(|path| outcomes.iter().map(|both| of(&both[path])).sum::<f64>() / TRIALS as f64);
            assert!(
                (fast / full - 1.0).abs() <= within,
                "{task:?}, {assist:?}: {name} is {fast} without packets and {full} with"
            );
        };
        agree("tracking", 0.1, |outcome| outcome.tracking);
        agree("acquisition", 0.1, |outcome| outcome.acquire.unwrap_or(outcome.length).ms());
        agree("shots", 0.03, |outcome| outcome.shots.into());
        agree("hits", 0.1, |outcome| outcome.hits.into());
        agree("the stick's turn", 0.03, |outcome| outcome.stick_deg);
    }
}

#[test]
fn only_living_bodies_that_the_client_can_see_are_assisted() {
    let behind = |wall_height_m: f32| {
        let mut drill = Drill::new(&Setup::standard(), Task::Flick, 20.0);
        let rules = Arc::make_mut(&mut drill.rules);
        rules.map.blocks.push(Block {
            center: [0.0, 0.0, -19.0],
            size: [4.0, 2.0 * wall_height_m, 0.2],
            ..Block::default()
        });
        rules.world = hitlab_sim::game::world::World::new(&rules.map);
        AimTrial::new(Arc::new(AimStage::new(&drill, Seed(1))), thumb(AssistChoice::Full).profile)
            .drawn()
            .view()
            .clone()
    };
    let targets = |view: &View| aiming::targets(view).collect::<Vec<_>>();
    let (mut open, peeking) = (behind(0.1), targets(&behind(1.4)));
    assert!(targets(&open)[0].hips[1] < 1.0);
    assert_eq!(peeking[0].hips, targets(&open)[0].head, "only the head that shows is assisted");
    assert_eq!(targets(&behind(3.0)), []);
    open.bodies[0].state.alive = false;
    assert_eq!(targets(&open), []);
}
