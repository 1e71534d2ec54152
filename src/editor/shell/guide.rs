//! The job that the user has begun from the start page.

use crate::editor::aim::AimJob;
use crate::editor::bench::{CompareJob, NetcodeJob};
use crate::editor::replay::KillJob;
use crate::editor::ui::Beacon;
use crate::editor::weapons::BalanceJob;
use crate::editor::workspace::{GuidedJob, JobStep, StepControl, Tab};

pub enum JobState {
    Aim(Box<AimJob>),
    Balance(Box<BalanceJob>),
    Kill(KillJob),
    Compare(CompareJob),
    Netcode(Box<NetcodeJob>),
    BringGame,
}

pub struct BegunJob {
    pub job: GuidedJob,
    pub tab: Tab,
    pub state: JobState,
    pub step: JobStep,
    /// For how many more frames the step's control is brought into view.
    pub revealing: u8,
    /// That control was nowhere on screen in the last frame.
    pub is_lost: bool,
}

impl BegunJob {
    pub fn new(job: GuidedJob, tab: Tab, state: JobState) -> Self {
        Self { job, tab, state, step: JobStep::new([0, 0], StepControl::Wait, ""), revealing: 0, is_lost: false }
    }

    /// What to mark while `shown` is in front.
    pub fn beacon(&self, shown: Tab) -> Option<Beacon> {
        let StepControl::InPane(_, path) = self.step.control else { return None };
        (shown == self.tab).then_some(Beacon { path, reveals: self.revealing > 0 })
    }
}
