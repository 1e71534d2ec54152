//! A time to rewind to, and the reasons why a history may not have it.

/// A blend between two recorded ticks, as a client draws between two snapshots.
///
/// Below an `alpha` of 1 the bodies, parts and layers are those of `from`; from 1 on, those of `to`. A part that is in
/// both ticks is blended. It holds still if it is in only one, or if its body teleported or was missing in between.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Moment {
    /// The earlier tick.
    pub from: u32,
    /// The later tick. It need not be the next one.
    pub to: u32,
    /// 0 at `from` and 1 at `to`. Past 1 it extrapolates.
    pub alpha: f32,
}

impl Moment {
    /// The largest `alpha` that a history accepts.
    pub(crate) const MAX_ALPHA: f32 = 65536.0;

    /// `alpha` of the way from one tick to another.
    pub const fn new(from: u32, to: u32, alpha: f32) -> Self {
        Self { from, to, alpha }
    }

    /// Exactly one tick.
    pub const fn tick(tick: u32) -> Self {
        Self::new(tick, tick, 0.0)
    }
}

/// Why a history has no such moment. It is not a miss: nothing was tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OutOfHistory {
    /// Nothing has been recorded.
    #[error("the history is empty")]
    Empty,
    /// The tick is no longer kept.
    #[error("tick {tick} is older than the history, which starts at tick {oldest}")]
    TooOld { tick: u32, oldest: u32 },
    /// The tick has not been recorded yet.
    #[error("tick {tick} is newer than the history, which ends at tick {newest}")]
    TooNew { tick: u32, newest: u32 },
    /// Ticks before and after it were recorded, but not this one.
    #[error("tick {tick} was never recorded")]
    Skipped { tick: u32 },
    /// `from` is after `to`, or `alpha` is NaN, negative or above 65,536.
    #[error("a moment needs its ticks in order and an alpha between 0 and {}", Moment::MAX_ALPHA)]
    Malformed,
}
