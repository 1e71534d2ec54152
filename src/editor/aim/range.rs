//! The workspace's own range: one trial after another in real time, played by the thumb or by the user.

use std::sync::Arc;

use hitlab_aim::settings::AimProfile;
use hitlab_lab::aim::{AimStage, AimTrial, Drill, Task, trial_seed};
use hitlab_sim::bots::hand::Hand;
use hitlab_sim::game::input::Input;
use hitlab_sim::game::view::View;
use hitlab_sim::time::{Span, ms};

use super::blind::{BlindResult, BlindRun};
use super::card::{CardQuestion, SEED};
use super::conditions::AimConditions;
use super::traces::Traces;

/// A still look at the next blind trial, before its clock starts.
const GET_READY: Span = ms(1200);

pub struct AimRange {
    drill: Arc<Drill>,
    conditions: AimConditions,
    number: usize,
    trial: AimTrial,
    thumb: Hand,
    /// Real time that the thumb's fixed frames have not used yet.
    owed: Span,
    user_plays: bool,
    blind: Option<BlindRun>,
    waiting: Span,
    /// Until it is taken.
    pub last_blind: Option<BlindResult>,
}

impl AimRange {
    pub fn new(question: &CardQuestion) -> Self {
        let (trial, thumb) = cast(question, 0);
        Self {
            drill: question.drill.clone(),
            conditions: question.conditions,
            number: 0,
            trial,
            thumb,
            owed: Span::ZERO,
            user_plays: false,
            blind: None,
            waiting: Span::ZERO,
            last_blind: None,
        }
    }

    pub fn view(&self) -> &View {
        self.trial.view()
    }

    pub fn task(&self) -> Task {
        self.drill.task
    }

    /// The trials that are done and their number, while blind trials run.
    pub fn blind_progress(&self) -> Option<[usize; 2]> {
        self.blind.as_ref().map(BlindRun::progress)
    }

    pub fn is_getting_ready(&self) -> bool {
        self.blind.is_some() && self.waiting > Span::ZERO
    }

    pub fn start_blind(&mut self, run: BlindRun) {
        self.blind = Some(run);
        self.next_blind_trial();
    }

    /// Keeps the result of the pairs that are complete.
    pub fn end_blind(&mut self) {
        if let Some(result) = self.blind.take().and_then(BlindRun::into_result) {
            self.last_blind = Some(result);
        }
    }

    fn next_blind_trial(&mut self) {
        match self.blind.as_ref().and_then(BlindRun::next_trial) {
            Some(trial) => (self.trial, self.waiting) = (trial, GET_READY),
            None => self.end_blind(),
        }
    }

    /// The user's `input` takes over from the thumb while there is any. Blind trials wait for it, and leave no traces.
    pub fn advance(
        &mut self,
        dt: Span,
        input: Option<Input>,
        question: &CardQuestion,
        profile: &Arc<AimProfile>,
        traces: &mut Traces,
    ) {
        if self.blind.is_some() {
            return input.into_iter().for_each(|input| self.advance_blind(dt, &input));
        }
        let changed = !Arc::ptr_eq(&self.drill, &question.drill) || self.conditions != question.conditions;
        let handed_back = std::mem::replace(&mut self.user_plays, input.is_some()) && input.is_none();
        if changed || handed_back || self.trial.is_over() {
            (self.drill, self.conditions, self.number) = (question.drill.clone(), question.conditions, self.number + 1);
            (self.trial, self.thumb) = cast(question, self.number);
        }
        self.trial.set_profile(profile.clone());
        self.thumb.learn(profile.clone());
        if let Some(input) = input {
            self.trial.step(dt, &mut |_: &View| input);
            return traces.record(dt, self.trial.view().aim);
        }
        self.owed += dt;
        while self.owed >= self.drill.frame {
            self.owed -= self.drill.frame;
            self.trial.step(self.drill.frame, &mut self.thumb);
            traces.record(self.drill.frame, self.trial.view().aim);
        }
    }

    fn advance_blind(&mut self, dt: Span, input: &Input) {
        if self.waiting > Span::ZERO {
            self.waiting -= dt;
            return;
        }
        self.trial.step(dt, &mut |_: &View| *input);
        if let Some(run) = self.blind.as_mut().filter(|_| self.trial.is_over()) {
            run.record(self.trial.outcome());
            self.next_blind_trial();
        }
    }
}

/// The card's own trial of this number, and its thumb.
fn cast(question: &CardQuestion, number: usize) -> (AimTrial, Hand) {
    let seed = trial_seed(SEED, number);
    let trial = AimTrial::new(Arc::new(AimStage::new(&question.drill, seed)), question.edited.clone()).drawn();
    (trial, question.conditions.thumb(question.edited.clone()).hand(&question.drill, seed))
}
