//! A diagnosis and a single shot, in plain sentences.

use hitlab_import::shot_log::LoggedShot;

use super::diagnosis::{Diagnosis, NO_REWIND_MS, Offset};
use super::retrial::{PoseFault, Retrial, RetrialOutcome, is_same_body};

const NO_MOTION: &str = "the log does not show how the target moved. Log its `velocity`, or fire three times a \
                         second or more at a target that runs steadily";

impl Diagnosis {
    pub fn title(&self) -> String {
        match (self.fault, self.offset) {
            (None, _) if self.error_m_max.is_none() => "No shot has both poses".to_owned(),
            (None, _) => "The server tests what the shooter saw".to_owned(),
            (Some(PoseFault::TimeOffset), Some(offset)) if offset.varies() => "A time offset that varies".to_owned(),
            (Some(PoseFault::TimeOffset), Some(offset)) => format!("A time offset of {:+.0} ms", offset.median_ms),
            (Some(PoseFault::Cap), _) => format!("The rewind cap of {:.0} ms", self.cap_ms.unwrap_or_default()),
            (Some(PoseFault::PoseMismatch), _) => "A pose mismatch".to_owned(),
            (Some(_), _) => "The poses differ, for a reason that the log does not show".to_owned(),
        }
    }

    /// The evidence, and where to look in the engine.
    pub fn explanation(&self) -> String {
        // A fault in a twentieth of the shots is more than a few that were misread.
        let lesser =
            self.faults.iter().filter(|(fault, count)| Some(**fault) != self.fault && 20 * **count >= self.shots);
        let lesser: Vec<String> =
            lesser.map(|(fault, count)| format!("{} in {count}", fault.label().to_lowercase())).collect();
        if lesser.is_empty() {
            self.evidence()
        } else {
            format!("{} Also found: {}.", self.evidence(), lesser.join(", "))
        }
    }

    fn evidence(&self) -> String {
        let count = self.fault.and_then(|fault| self.faults.get(&fault)).copied().unwrap_or(0);
        let share = format!("In {count} of {} shots", self.shots);
        match (self.fault, self.offset) {
            (None, _) if self.error_m_max.is_none() => "Log the target's hitboxes as drawn and as tested.".to_owned(),
            (None, _) => "In every shot that has both, the drawn and the tested pose are within 2 mm.".to_owned(),
            (Some(PoseFault::TimeOffset), Some(offset)) => format!("{share} {}", self.time_offset(offset)),
            (Some(PoseFault::Cap), _) => {
                let source =
                    if self.cap_is_inferred { " The cap is read from how the offset grows with age." } else { "" };
                format!(
                    "{share} the shot was older than the cap, so the server tested a later pose than the one seen. A cap \
                     of {:.0} ms would reach 95% of them.{source}",
                    self.age_ms_p95.unwrap_or_default().ceil()
                )
            }
            (Some(PoseFault::PoseMismatch), _) => format!(
                "{share} the shapes differ in a way that no shift along the target's path explains. Look at the \
                 server's animation, at what is rewound, and at whether both sides have the same shapes."
            ),
            (Some(_), _) => format!("{share} the poses differ, but {NO_MOTION}."),
        }
    }

    fn time_offset(&self, offset: Offset) -> String {
        let [low, high] = offset.range_ms.map(|end| end.round() + 0.0);
        let seen = format!("the server tested the target {}", later(offset.median_ms));
        let measured = format!("(80% of {} measured shots: {low:+} to {high:+} ms)", offset.shots);
        match offset.rewound_ms {
            Some(rewound_ms)
                if rewound_ms.abs() < NO_REWIND_MS
                    && offset.median_ms > 2.0 * rewound_ms.abs()
                    && self.cap_ms.is_none() =>
            {
                format!("{seen} {measured}. That is about the shots' whole age, as if the server did not rewind.")
            }
            _ if offset.varies() => format!(
                "the tested pose lies earlier or later on the target's path {measured}. Look for a rewind by ping, a clock \
                 that follows each ping, shots snapped to ticks, or positions that the client rounds or predicts."
            ),
            Some(rewound_ms) if self.cap_ms.is_none() && offset.median_ms > 0.0 => format!(
                "{seen} {measured}. Look at the clock that stamps shots and at the interpolation delay. A cap of \
                 {rewound_ms:.0} ms would look the same: state the cap to tell them apart."
            ),
            _ => format!("{seen} {measured}. Look at the clock that stamps shots and at the interpolation delay."),
        }
    }
}

impl Offset {
    /// Whether it scatters by more than its size.
    fn varies(self) -> bool {
        self.range_ms[1] - self.range_ms[0] > self.median_ms.abs()
    }
}

impl Retrial {
    pub fn label(&self) -> String {
        match self.outcome() {
            RetrialOutcome::Confirmed(zone) => format!("Hit: {}", zone.name()),
            RetrialOutcome::Lost(fault) => fault.label().to_owned(),
            RetrialOutcome::Phantom(zone) => format!("Phantom hit: {}", zone.name()),
            RetrialOutcome::Missed => "Miss".to_owned(),
        }
    }

    pub fn sentence(&self, shot: &LoggedShot) -> String {
        let what = match (self.seen, self.verdict) {
            (Some(seen), Some(zone)) if seen != zone => {
                format!(
                    "The shooter saw a hit on the {}, but the server's pose puts it on the {}.",
                    seen.name(),
                    zone.name()
                )
            }
            (Some(_), Some(zone)) => format!("The shot hits the {} in both poses.", zone.name()),
            (Some(seen), None) => format!("The shooter saw a hit on the {}, but it did not register.", seen.name()),
            (None, Some(zone)) => format!("A miss on screen hits the {} on the server.", zone.name()),
            (None, None) => "The shot misses on both sides.".to_owned(),
        };
        self.why(shot).map_or(what.clone(), |why| format!("{what} {why}"))
    }

    fn why(&self, shot: &LoggedShot) -> Option<String> {
        let grazed =
            matches!(self.outcome(), RetrialOutcome::Lost(_) | RetrialOutcome::Phantom(_)).then_some(PoseFault::Graze);
        let off = format!("up to {:.1} cm", self.error_m.unwrap_or_default() * 100.0);
        Some(match (self.fault.or(grazed)?, self.offset_ms) {
            (fault, _) if self.fault_is_assumed => format!(
                "The poses differ by {off}. The target was not moving steadily, so the cause is taken from the other \
                 shots: a {}.",
                fault.label().to_lowercase()
            ),
            (PoseFault::TimeOffset, offset_ms) => {
                format!("The server tested the target {}, which moved it {off}.", later(offset_ms.unwrap_or_default()))
            }
            (PoseFault::Cap, _) => format!(
                "Rewind needed {:.0} ms and the cap is {:.0} ms; the target had moved {off}.",
                self.age_ms.unwrap_or_default(),
                self.cap_ms.unwrap_or_default()
            ),
            (PoseFault::PoseMismatch, _) if !is_same_body(shot) => {
                format!(
                    "The two sides list other hitboxes: {} drawn and {} tested.",
                    shot.drawn.len(),
                    shot.tested.len()
                )
            }
            (PoseFault::PoseMismatch, _) => {
                format!("The poses differ by {off}, and no shift along the target's path explains it.")
            }
            (PoseFault::NotJudged, _) => "The log has no tested pose, so the server never judged it.".to_owned(),
            (PoseFault::Unclear, _) => format!("The poses differ by {off}, but {NO_MOTION}."),
            (PoseFault::Graze, _) => "The poses are within 2 mm, and the ray passes between them.".to_owned(),
        })
    }

    /// What the log itself says, if the geometry does not bear it out.
    pub fn dispute(&self, shot: &LoggedShot) -> Option<String> {
        let sides = [("on screen", shot.seen, self.seen), ("on the server", shot.verdict, self.verdict)];
        sides.into_iter().find_map(|(side, stated, found)| match (stated?, found) {
            (None, Some(_)) => Some(format!(
                "The log says a miss {side}, but the ray meets that pose. A wall, a death or a refusal would do that."
            )),
            (Some(_), None) => Some(format!(
                "The log says a hit {side}, but the ray misses that pose. A blast, a thick ray or a missing hitbox would do that."
            )),
            _ => None,
        })
    }
}

fn later(offset_ms: f64) -> String {
    format!(
        "{:.0} ms {} on its path than the shooter saw it",
        offset_ms.abs(),
        if offset_ms < 0.0 { "earlier" } else { "later" }
    )
}
