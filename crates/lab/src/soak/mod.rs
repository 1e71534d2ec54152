//! A seed draws a scenario and a storm of faults. The storm is played, then a calm, while a watch checks what
//! must always hold.

mod content;
mod draws;
mod storm;
mod watch;

pub use content::SoakContent;
use hitlab_sim::game::input::Input;
use hitlab_sim::game::random::Seed;
use hitlab_sim::sim::Sim;
use hitlab_sim::time::{Instant, Span, ms};
use storm::Storm;
pub use watch::{Invariant, InvariantWatch, SoakFindings, Violation};

/// A longer soak is cut into episodes of this length, each with the next seed.
pub const EPISODE: Span = ms(90_000);
/// The end of each episode, with no new fault.
pub const CALM: Span = ms(15_000);
/// The end of the calm, in which every player lets go of the controls.
const REST: Span = ms(6000);
const STEP: Span = ms(25);

pub struct Episode {
    pub sim: Sim,
    pub watch: InvariantWatch,
    storm: Storm,
    end: Instant,
}

/// The seed and the length of each episode of a soak. None is shorter than two calms.
pub fn episodes(first_seed: u64, length: Span) -> impl Iterator<Item = (u64, Span)> + Send {
    (0..length.ratio(EPISODE).ceil() as i64)
        .map(move |index| (first_seed.wrapping_add(index as u64), (length - EPISODE * index).clamp(CALM * 2, EPISODE)))
}

impl Episode {
    pub fn new(seed: u64, length: Span, content: &SoakContent) -> Self {
        let end = Instant::ZERO + length;
        let storm = Storm::new(Seed(seed), content, end - CALM);
        Self { sim: Sim::new(storm.setup(), Seed(seed)), watch: InvariantWatch::new(storm.setup()), storm, end }
    }

    pub fn run(self) -> SoakFindings {
        self.run_with(|sim, watch| sim.run_for(STEP, watch))
    }

    /// `step` moves the simulation on a little. Tests plant faults in it, to show that the watch sees them.
    pub fn run_with(mut self, mut step: impl FnMut(&mut Sim, &mut InvariantWatch)) -> SoakFindings {
        while self.sim.now() < self.end {
            self.storm.blow(&mut self.sim, &mut self.watch);
            let rests = self.sim.now() >= self.end - REST;
            if rests {
                self.sim.players().into_iter().for_each(|player| self.sim.control(player, Some(Input::default())));
            }
            step(&mut self.sim, &mut self.watch);
            self.watch.audit(&self.sim);
            if self.sim.now() >= self.end - REST / 2 {
                self.watch.compare(&self.sim);
            }
        }
        SoakFindings {
            simulated: self.sim.now() - Instant::ZERO,
            faults: self.storm.faults,
            ..self.watch.conclude(&self.sim)
        }
    }
}
