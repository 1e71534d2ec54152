//! How a flawed engine judges. The history stays correct: a flawed pose is
//! made beside it, and only for a scenario that asks for one.

use hitlab_rewind::geometry::Shape;

use super::past::Past;
use crate::assets::flaws::{Flaw, Flaws};
use crate::game::body::{Blend, BodyMotion, BodyState, PlayerId, WorldState};
use crate::game::rules::Rules;
use crate::game::view::Posed;
use crate::game::volley::Drawn;
use crate::game::{skeleton, smoothing};
use crate::time::{Fraction, Instant, Span};

/// How the past that is tested differs from the past that was sent.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Distortion {
    pub animation_offset: Span,
    pub live_limbs: bool,
    pub snapped: bool,
    /// Rounds positions as the clients do, which undoes that flaw.
    pub coarse: bool,
    /// Smooths positions as the clients do.
    pub smoothed: bool,
}

impl Distortion {
    pub fn of(flaws: &Flaws) -> Self {
        Self {
            animation_offset: Span::from_ms(flaws.animation_offset_ms),
            live_limbs: flaws.limbs_not_rewound,
            snapped: flaws.shots_snap_to_ticks,
            coarse: false,
            smoothed: false,
        }
    }

    pub fn moment(&self, blend: Blend, past: &Past, now: Instant) -> Blend {
        let between = past.time_of(blend).filter(|_| self.snapped).and_then(|time| past.blend_at(time, now, false));
        between.map_or(blend, |ticks| Blend::at(if ticks.alpha == Fraction::ZERO { ticks.from } else { ticks.to }))
    }

    /// `None` where the history's own poses are the ones to test.
    pub fn scene(&self, blend: Blend, now: Instant, shooter: PlayerId, past: &Past, rules: &Rules) -> Option<Drawn> {
        if self.animation_offset == Span::ZERO && !self.live_limbs && !self.coarse && !self.smoothed {
            return None;
        }
        let (from, to, live) = (past.state(blend.from)?, past.state(blend.to)?, past.live(now)?);
        let (alpha, time) = (blend.alpha.get(), past.time_of(blend)?);
        let shown = if alpha < 1.0 { from } else { to };
        let posed = |body: &BodyState| {
            let at = |state: &WorldState| Some(self.pose(living(state, body)?, state.time, live, rules));
            let mut shapes: Vec<Shape> = match (at(from), at(to)) {
                (Some(start), Some(end)) => {
                    start.iter().zip(&end).map(|(start, end)| start.blend(end, alpha)).collect()
                }
                (start, end) => start.or(end).expect("the body lives in the state that is shown"),
            };
            if self.smoothed {
                let shift =
                    smoothing::shift(past.snapshots(), body.key, time, rules.netcode.pipeline.smoothing_reach());
                smoothing::move_by(&mut shapes, shift);
            }
            Posed { key: body.key, shapes: shapes.into() }
        };
        let bodies = shown.bodies.iter().filter(|body| body.alive && body.key.player != shooter).map(posed).collect();
        let doors = rules.world.doors(from.time).zip(rules.world.doors(to.time));
        let doors = doors.map(|(start, end)| start.shape().blend(&end.shape(), alpha)).collect();
        Some(Drawn { bodies, doors, time })
    }

    fn pose(&self, body: &BodyState, time: Instant, live: &WorldState, rules: &Rules) -> Vec<Shape> {
        let position = body.motion.position;
        let position = if self.coarse { rules.netcode.flaws.coarse(position) } else { position };
        let present = living(live, body).filter(|_| self.live_limbs);
        let (motion, time) = present.map_or((body.motion, time), |present| (present.motion, live.time));
        skeleton::pose(
            rules.character(body.key.player),
            &BodyMotion { position, ..motion },
            time + self.animation_offset,
        )
        .collect()
    }
}

fn living<'a>(state: &'a WorldState, body: &BodyState) -> Option<&'a BodyState> {
    state.body(body.key.player).filter(|found| found.key == body.key && found.alive)
}

impl Flaw {
    /// What the engine did wrong, as the start of a sentence.
    pub fn reason(self) -> &'static str {
        match self {
            Self::AnimationOffset => "The server's animation was out of phase with the client's",
            Self::LimbsNotRewound => "The server rewound the body's place but not its pose",
            Self::ClockBias => "The shooter's clock is biased, so the server rewound to the wrong moment",
            Self::NaiveClock => {
                "The shooter's clock followed one stray ping, so the server rewound to the wrong moment"
            }
            Self::CoarsePositions => "The client drew a rounded position and the server tested the true one",
            Self::SnappedToTick => "The shot was moved to the next whole tick",
            Self::HeldInBuffer => "The shot waited in the input buffer until it was too old",
            Self::LatestPing => "The server rewound by one stray ping in place of the average",
            Self::PredictedOthers => "The client guessed where the target would be, and the target did otherwise",
            Self::SmoothedOthers => "The client drew the target on a smoothed path and the server tested the true one",
        }
    }
}
