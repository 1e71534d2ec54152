//! One task for a person to play, on the real server and client with no ping. Reloads, projectiles and the gun's motion
//! are therefore the game's own.

use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::body::{PlayerId, SHOOTER};
use hitlab_sim::game::input::Input;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::view::View;
use hitlab_sim::sim::{Observer, Sim};
use hitlab_sim::time::{Instant, Span, ms};

use super::file::StudySubject;
use crate::aim::{Score, Script, Task, TrialScore};

/// By then everyone has joined.
const JOINING: Span = ms(1500);
/// The tester's client draws this often, so that the frame on a display is never old.
const TESTER_FPS: f32 = 360.0;
const TARGET_FPS: f32 = 60.0;
/// Longer than any task.
const STAY_DEAD_S: f32 = 60.0;

pub struct StudyTrial {
    sim: Sim,
    subject: StudySubject,
    /// The tester's footwork, and then each target's.
    scripts: Vec<Script>,
    started: Instant,
    scorer: TrialScorer,
}

struct TrialScorer {
    task: Task,
    score: Option<Score>,
}

impl Observer for TrialScorer {
    fn frame(&mut self, _: Instant, player: PlayerId, view: &View) {
        if player == SHOOTER {
            self.score.get_or_insert_with(|| Score::new(self.task, view).by_the_server()).watch(view);
        }
    }
}

impl StudyTrial {
    pub(super) fn new(game: &Setup, subject: StudySubject, task: Task, distance_m: f32, seed: Seed) -> Self {
        let mut setup = task.arrange(game, distance_m);
        if subject == StudySubject::Weapons {
            // A task takes the spread, the recoil and the reloads out of a weapon, and they are what is compared.
            setup.weapon = game.weapon.clone();
        }
        setup.map.spawns[0].yaw_deg = task.start_yaw_deg(seed);
        setup.each_link(|link| (link.up.latency_ms, link.down.latency_ms) = (0.0, 0.0));
        let scenario = &mut setup.scenario;
        (scenario.shooter.fps, scenario.victim.fps, scenario.play.respawn_s) = (TESTER_FPS, TARGET_FPS, STAY_DEAD_S);

        let scripts: Vec<Script> = (0..setup.map.spawns.len()).map(|spawn| task.script(spawn, seed)).collect();
        let mut sim = Sim::new(&setup, seed);
        while sim.players().len() < scripts.len() && sim.join().is_some() {}
        sim.players().into_iter().for_each(|player| sim.control(player, Some(Input::default())));
        sim.run_for(JOINING + Span::from_ms(setup.weapon.handling.draw_ms), &mut ());
        Self { started: sim.now(), sim, subject, scripts, scorer: TrialScorer { task, score: None } }
    }

    pub fn task(&self) -> Task {
        self.scorer.task
    }

    pub fn view(&self) -> &View {
        self.sim.view(SHOOTER).expect("a client with no ping has joined before the trial starts")
    }

    /// The tester aims, fires and reloads, and the task does the walking.
    pub fn step(&mut self, dt: Span, mut hands: Input) {
        if self.subject == StudySubject::AimProfiles {
            // A mouse would go around the profile.
            (hands.look, hands.stick) = (Default::default(), Some(hands.stick.unwrap_or_default()));
        }
        let elapsed = self.sim.now() - self.started;
        for (player, script) in self.sim.players().into_iter().zip(&self.scripts) {
            let own = || Input { reload: hands.reload, ..script.guide(&hands, elapsed) };
            self.sim.control(player, Some(if player == SHOOTER { own() } else { script.at(elapsed) }));
        }
        self.sim.run_for(dt, &mut self.scorer);
    }

    /// `None` until it is over.
    pub fn outcome(&self) -> Option<TrialScore> {
        self.scorer.score.as_ref().filter(|score| score.is_over()).map(Score::outcome)
    }
}
