//! A diagnosis and a single shot, in plain sentences.

use hitlab_import::shot_log::{LoggedShot, StatedHit};

use super::diagnosis::{Diagnosis, Offset};
use super::pose::{PoseChange, is_same_body};
use super::retrial::{PoseFault, Retrial, RetrialOutcome, is_disputed};
use super::timing::NO_REWIND_MS;

const NO_MOTION: &str = "the log does not show how the target moved. Log its `velocity`, or fire three times a \
                         second or more at a target that runs steadily";

impl Diagnosis {
    pub fn title(&self) -> String {
        match (self.fault, self.offset) {
            (None, _) if self.error_m_max.is_none() => "No shot has both poses".to_owned(),
            (None, _) => "The server tests what the shooter saw".to_owned(),
            (Some(PoseFault::TimeOffset), Some(offset)) if offset.grows => {
                "A time offset that grows with ping".to_owned()
            }
            (Some(PoseFault::PositionOffset), _) => format!("A fixed offset of {}", self.position()),
            (Some(PoseFault::Facing), _) => "The facing is not rewound".to_owned(),
            (Some(PoseFault::PoseMismatch), _) if self.is_stance => "The stance is not rewound".to_owned(),
            (Some(PoseFault::TimeOffset), Some(offset)) if offset.varies() => "A time offset that varies".to_owned(),
            (Some(PoseFault::TimeOffset), Some(offset)) => format!("A time offset of {:+.0} ms", offset.median_ms),
            (Some(PoseFault::Cap), _) => format!("The rewind cap of {:.0} ms", self.cap_ms().unwrap_or_default()),
            (Some(PoseFault::PoseMismatch), _) => "A pose mismatch".to_owned(),
            (Some(_), _) => "The poses differ, for a reason that the log does not show".to_owned(),
        }
    }

    /// The evidence, and where to look in the engine.
    pub fn explanation(&self) -> String {
        let main = match (self.fault, self.shots, self.error_m_max) {
            (Some(fault), ..) => &self.evidence(fault),
            (None, 0, _) => "No half has its partner. Give the client's and the server's logs together.",
            (None, _, None) => "Log the target's hitboxes as drawn and as tested.",
            (None, _, Some(_)) => "In every shot that has both, the drawn and the tested pose are within 2 mm.",
        };
        let lesser: Vec<String> =
            self.lesser().map(|fault| format!("{} in {}", fault.label().to_lowercase(), self.faults[&fault])).collect();
        if lesser.is_empty() { main.to_owned() } else { format!("{main} Also found: {}.", lesser.join(", ")) }
    }

    /// What a fault looks like in these shots, and where to look for it.
    pub fn evidence(&self, fault: PoseFault) -> String {
        let share = format!("In {} of {} shots", self.faults.get(&fault).copied().unwrap_or(0), self.shots);
        let offset = self.offset.filter(|_| self.lists(PoseFault::TimeOffset));
        let finding = match fault {
            PoseFault::TimeOffset => offset.map_or_else(
                || {
                    "the tested pose lies elsewhere on the target's path. Look at the clock that stamps shots."
                        .to_owned()
                },
                |offset| self.time_offset(offset) + &offset.stray_words(),
            ),
            PoseFault::Cap => self.cap(),
            PoseFault::PositionOffset => format!(
                "the tested pose lies {} from the drawn one, whichever way the target runs. Look for a hitbox root that \
                 is placed differently on the two sides, or a mesh that is drawn offset from its body.",
                self.position()
            ),
            PoseFault::Facing => format!(
                "the body is turned another way, usually by {:.0}°. Store its rotation in the lag compensation history \
                 beside its position, and restore both.",
                self.facing_deg.unwrap_or(0.0)
            ),
            PoseFault::PoseMismatch if self.is_stance => {
                "one side has the target crouched lower than the other. Store \
                its stance in the lag compensation history beside its position, and restore both."
                    .to_owned()
            }
            PoseFault::PoseMismatch => {
                "the hitboxes differ in a way that no shift along the target's path explains. Look \
                at the server's animation, at what is rewound, and at whether both sides have the same hitboxes."
                    .to_owned()
            }
            PoseFault::NotJudged => "the server has no pose. Look for shots that it lost or refused.".to_owned(),
            PoseFault::Unclear | PoseFault::Graze => format!("the poses differ, but {NO_MOTION}."),
        };
        format!("{share} {finding}")
    }

    /// Such as `10.0 cm along +X`.
    fn position(&self) -> String {
        let offset_m = self.position_m.unwrap_or([0.0; 3]);
        let largest = offset_m.iter().fold(0.0, |largest, part| part.abs().max(largest));
        let parts = offset_m.into_iter().zip(["X", "Y", "Z"]).filter(|(part, _)| part.abs() > 0.1 * largest);
        let part = |(meters, axis): (f64, &str)| {
            format!("{:.1} cm along {}{axis}", meters.abs() * 100.0, if meters < 0.0 { '−' } else { '+' })
        };
        parts.map(part).collect::<Vec<_>>().join(" and ")
    }

    fn cap(&self) -> String {
        let source = match (self.observed_cap_ms, self.stated_cap_ms) {
            (Some(observed), Some(stated)) if (observed - stated).abs() > 5.0 => format!(
                " The log states {stated:.0} ms, but offsets grow from an age of {observed:.0} ms: look at how long the \
                 history is, and for a second limit."
            ),
            (Some(_), None) => {
                " The cap is read from how the offset grows with age: look at the server's rewind limit, \
                 and at how long its history is."
                    .to_owned()
            }
            _ => " Look at the server's rewind limit, and at what uses it up: ping, interpolation and buffers."
                .to_owned(),
        };
        let reach = self
            .age_ms_p95
            .map_or(String::new(), |age_ms| format!(" A cap of {:.0} ms would reach 95% of them.", age_ms.ceil()));
        format!("the shot was older than the cap, so the server tested a later pose than the one seen.{reach}{source}")
    }

    fn time_offset(&self, offset: Offset) -> String {
        let [low, high] = offset.range_ms.map(|end| end.round() + 0.0);
        let seen = format!("the server tested the target {}", later(offset.median_ms));
        let measured = match offset.shots {
            1 => "(measured in one shot)".to_owned(),
            shots => format!("(80% of {shots} measured shots: {low:+} to {high:+} ms)"),
        };
        match offset.rewound_ms {
            Some(rewound_ms)
                if rewound_ms.abs() < NO_REWIND_MS
                    && offset.median_ms > 2.0 * rewound_ms.abs()
                    && self.cap_ms().is_none() =>
            {
                format!("{seen} {measured}. That is about the shots' whole age, as if the server did not rewind.")
            }
            _ if offset.grows => {
                let per_age = offset.per_age.unwrap_or(0.0);
                let advice = match per_age {
                    0.35..0.65 => "The server seems to rewind by half of the ping; a shot needs all of it",
                    ..0.0 => "The server rewinds by more than a shot's age: look for a ping that is counted twice",
                    _ => "Look at how much of the shooter's ping the server rewinds by",
                };
                format!("{seen} {measured}, and by {:.2} ms more for each ms of a shot's age. {advice}.", per_age.abs())
            }
            _ if offset.varies() => format!(
                "the tested pose lies earlier or later on the target's path {measured}. Look for a rewind by ping, a clock \
                 that follows each ping, shots snapped to ticks, or positions that the client rounds or predicts."
            ),
            Some(rewound_ms) if self.cap_ms().is_none() && offset.median_ms > 0.0 => format!(
                "{seen} {measured}. Look at the clock that stamps shots and at the interpolation delay. A cap of \
                 {rewound_ms:.0} ms would look the same: state the cap to tell them apart."
            ),
            _ => format!("{seen} {measured}. Look at the clock that stamps shots and at the interpolation delay."),
        }
    }
}

impl Offset {
    fn stray_words(self) -> String {
        self.strays.map_or(String::new(), |(count, usual_ms)| {
            format!(
                " In {count} of the measured shots it is about {usual_ms:+.0} ms instead, which is a second fault: look at \
                 what they share, such as a lost packet or a long frame."
            )
        })
    }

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
                format!(
                    "The server tested the target {}, which moved it {off}.",
                    later(offset_ms.unwrap_or(self.lag_ms))
                )
            }
            (PoseFault::PositionOffset, _) => format!(
                "The tested pose has a fixed offset of {:.1} cm.",
                self.position_m.map_or(0.0, |offset| offset.length() * 100.0)
            ),
            (PoseFault::Facing, _) => format!(
                "The tested body is turned by {:.0}°, which moved its edges {off}.",
                self.change.map_or(0.0, |change| change.turn.abs().to_degrees())
            ),
            (PoseFault::Cap, _) => format!(
                "Rewind needed {:.0} ms and the cap is {:.0} ms; the target had moved {off}.",
                self.age_ms.unwrap_or_default(),
                self.cap_ms().unwrap_or_default()
            ),
            (PoseFault::PoseMismatch, _) if !is_same_body(&shot.drawn, &shot.tested) => {
                format!("The two sides list other shapes: {} drawn and {} tested.", shot.drawn.len(), shot.tested.len())
            }
            (PoseFault::PoseMismatch, _) if let Some(change) = self.change.filter(PoseChange::changes_stance) => {
                format!(
                    "The tested body is in another stance, {:.0} cm {} than the one seen.",
                    change.taller_m.abs() * 100.0,
                    if change.taller_m < 0.0 { "lower" } else { "taller" }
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
        let sides = [
            ("on screen", shot.seen, &shot.drawn, self.seen),
            ("on the server", shot.verdict, &shot.tested, self.verdict),
        ];
        let (side, stated, _, found) =
            sides.into_iter().find(|(_, stated, parts, _)| is_disputed(shot, *stated, parts))?;
        Some(match (stated?, found) {
            (StatedHit::Miss, _) => format!(
                "The log says a miss {side}, but the ray meets that pose. A wall, a death or a refusal would do that."
            ),
            (_, None) => format!(
                "The log says a hit {side}, but the ray misses that pose. A blast, a thick ray or a missing hitbox would do that."
            ),
            (stated, Some(zone)) => format!(
                "The log says {} {side}, but the ray meets the {} first. A priority among hitboxes would do that.",
                stated.name(),
                zone.name()
            ),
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
