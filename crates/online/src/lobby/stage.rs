//! From gathering to a match and back.

use hitlab_sim::time::{Instant, Span, ms};

use super::{HostChoices, Lobby, LobbyPhase};

const READY_CHECK: Span = ms(20_000);
const COUNTDOWN: Span = ms(3000);

impl HostChoices {
    pub(super) fn first_stage(&self) -> LobbyPhase {
        if self.mode.is_some() { LobbyPhase::Gathering } else { LobbyPhase::FreePlay }
    }
}

impl Lobby {
    /// Another mode or map ends a match, and everyone is asked again whether they are ready.
    pub fn set_plan(&mut self, plan: HostChoices) {
        let old = std::mem::replace(&mut self.roster.plan, plan);
        let new = &self.roster.plan;
        if (&old.mode, &old.map) != (&new.mode, &new.map) {
            self.gather(format!("The host picked {} on {}", new.mode.as_deref().unwrap_or("Free play"), new.map));
        }
    }

    pub fn call_ready_check(&mut self, now: Instant) {
        if self.roster.stage == LobbyPhase::Gathering {
            self.gather("The host asks who is ready".to_owned());
            (self.roster.stage, self.deadline) = (LobbyPhase::ReadyCheck { left_s: 0 }, now + READY_CHECK);
            self.advance(now);
        }
    }

    /// Whether or not everyone is ready.
    pub fn start_match(&mut self) {
        if !matches!(self.roster.stage, LobbyPhase::FreePlay | LobbyPhase::Playing) {
            self.roster.stage = LobbyPhase::Playing;
            self.announce("The match began".to_owned());
        }
    }

    pub fn end_match(&mut self, reason: String) {
        if self.roster.stage == LobbyPhase::Playing {
            self.gather(reason);
        }
    }

    pub fn advance(&mut self, now: Instant) {
        self.give_up_places(now);
        let waited_for: Vec<_> =
            self.roster.present().filter(|member| !member.is_ready).map(|member| member.name.as_str()).collect();
        let all_ready = waited_for.is_empty() && self.roster.present().next().is_some();
        let left_s = (self.deadline - now).secs().ceil() as u8;
        match self.roster.stage {
            LobbyPhase::Playing if self.roster.members.is_empty() => {
                self.gather("The match ended: everyone left".to_owned())
            }
            LobbyPhase::Gathering | LobbyPhase::ReadyCheck { .. } if all_ready => {
                (self.roster.stage, self.deadline) =
                    (LobbyPhase::Countdown { left_s: COUNTDOWN.secs() as u8 }, now + COUNTDOWN);
            }
            LobbyPhase::ReadyCheck { .. } if left_s == 0 => {
                self.announce(format!("The ready check ended. Not ready: {}", waited_for.join(", ")));
                self.roster.stage = LobbyPhase::Gathering;
            }
            LobbyPhase::ReadyCheck { .. } => self.roster.stage = LobbyPhase::ReadyCheck { left_s },
            LobbyPhase::Countdown { .. } if !all_ready => self.roster.stage = LobbyPhase::Gathering,
            LobbyPhase::Countdown { .. } if left_s == 0 => self.start_match(),
            LobbyPhase::Countdown { .. } => self.roster.stage = LobbyPhase::Countdown { left_s },
            LobbyPhase::FreePlay | LobbyPhase::Gathering | LobbyPhase::Playing => {}
        }
    }

    fn gather(&mut self, reason: String) {
        self.roster.stage = self.roster.plan.first_stage();
        self.roster.members.iter_mut().for_each(|member| member.is_ready = false);
        self.announce(reason);
    }
}
