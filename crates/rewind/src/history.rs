//! The ring of recorded ticks: how long it is, what goes in, and which moments it can give back.

use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

use fearless_simd::Level;

use super::frame::RecordedTick;
use super::pose_store::PoseRange;
use super::scene::{BlendedScene, Poser, ScratchLease};
use super::swept::SweptBounds;
use super::world::StaticWorld;
use super::{Animation, Body, Moment, OutOfHistory, Part, ReadyMade, RecordError, Rewound, Strategy, bytes_of, scene};
use crate::geometry::Bounds;

/// How many ticks a history keeps, counting back from the newest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capacity(u32);

impl Capacity {
    /// This many ticks, and at least one.
    pub const fn ticks(ticks: u32) -> Self {
        Self(if ticks == 0 { 1 } else { ticks })
    }

    /// Enough for any view up to `max_rewind` old, drawn from snapshots up to `widest_pair` ticks apart. If clients
    /// extrapolate, add the ticks that they may run past their newest snapshot to `widest_pair`.
    ///
    /// ```
    /// use hitlab_rewind::Capacity;
    /// use std::time::Duration;
    ///
    /// // 200 ms are 13 ticks at 64 Hz. The pair reaches 4 further, and the newest tick counts too.
    /// let capacity = Capacity::covering(Duration::from_millis(200), Duration::from_secs(1) / 64, 4);
    /// assert_eq!(capacity, Capacity::ticks(18));
    /// ```
    pub fn covering(max_rewind: Duration, tick_interval: Duration, widest_pair: u32) -> Self {
        let cap = u32::try_from(max_rewind.as_nanos().div_ceil(tick_interval.as_nanos().max(1))).unwrap_or(u32::MAX);
        Self(cap.saturating_add(widest_pair).saturating_add(1))
    }

    /// The number of ticks.
    pub const fn get(self) -> u32 {
        self.0
    }
}

/// A frame, and the states of its bodies where the strategy keeps them.
#[derive(Clone)]
struct TickSlot<S> {
    frame: RecordedTick,
    states: Vec<S>,
}

/// The last ticks of every body. See the [module](super) for an example.
///
/// Recording allocates until the history has filled and when a tick is larger than those before it, and not otherwise.
pub struct History<A: Animation = ReadyMade> {
    animation: A,
    strategy: Strategy,
    capacity: Capacity,
    /// Oldest first.
    slots: VecDeque<TickSlot<A::State>>,
    /// Slots that have left the history, kept for their buffers.
    spare: Vec<TickSlot<A::State>>,
    swept: SweptBounds,
    world: StaticWorld,
    parts: Vec<Part>,
    level: Level,
}

impl History {
    /// A history that is handed whole poses, through [`History::record_poses`].
    pub fn of_poses(capacity: Capacity) -> Self {
        Self::new(ReadyMade, Strategy::StoredPoses, capacity)
    }

    /// Records every body there is at `tick`, each with its parts in world space. Otherwise as [`History::record`].
    pub fn record_poses<P: AsRef<[Part]>>(
        &mut self,
        tick: u32,
        bodies: impl IntoIterator<Item = Body<P>>,
    ) -> Result<(), RecordError> {
        self.record_with(tick, |_, slot| {
            bodies.into_iter().try_for_each(|body| slot.frame.add_posed(body.head(), body.state.as_ref()))
        })
    }
}

impl<A: Animation> History<A> {
    /// An empty history that gets its poses from `animation`.
    pub fn new(animation: A, strategy: Strategy, capacity: Capacity) -> Self {
        if strategy != Strategy::StoredPoses {
            ScratchLease::prepare();
        }
        Self {
            animation,
            strategy,
            capacity,
            slots: VecDeque::new(),
            spare: Vec::new(),
            swept: SweptBounds::default(),
            world: StaticWorld::default(),
            parts: Vec::new(),
            level: Level::new(),
        }
    }

    /// Keeps to the instructions that every processor of this kind has, so that tests and benchmarks can compare.
    #[doc(hidden)]
    #[must_use]
    pub fn with_baseline_instructions(self) -> Self {
        Self { level: Level::baseline(), ..self }
    }

    /// Records every body there is at `tick`, and forgets the ticks that are now past the capacity.
    ///
    /// A body that is left out is gone from this tick on. Ticks may be skipped, as by a client that records snapshots.
    pub fn record(&mut self, tick: u32, bodies: impl IntoIterator<Item = Body<A::State>>) -> Result<(), RecordError> {
        self.record_with(tick, |history, slot| {
            for body in bodies {
                if history.strategy == Strategy::StoredPoses {
                    history.parts.clear();
                    history.animation.pose(&body.state, &mut history.parts);
                    slot.frame.add_posed(body.head(), &history.parts)?;
                } else {
                    let bounds = history.animation.bounds(&body.state);
                    bounds.validate().map_err(|cause| RecordError::Bounds { body: body.id, cause })?;
                    slot.frame.add(body.head(), PoseRange::default(), bounds.into());
                    slot.states.push(body.state);
                }
            }
            Ok(())
        })
    }

    fn record_with(
        &mut self,
        tick: u32,
        fill: impl FnOnce(&mut Self, &mut TickSlot<A::State>) -> Result<(), RecordError>,
    ) -> Result<(), RecordError> {
        if let Some(newest) = self.newest().filter(|&newest| newest >= tick) {
            return Err(RecordError::NotNewer { tick, newest });
        }
        let mut slot =
            self.spare.pop().unwrap_or_else(|| TickSlot { frame: RecordedTick::default(), states: Vec::new() });
        slot.frame.begin(tick);
        slot.states.clear();
        let swept = self.strategy == Strategy::SweptBounds;
        let filled = fill(self, &mut slot);
        if let Err(error) = filled.and_then(|()| slot.frame.finish(self.slots.back().map(|slot| &slot.frame), !swept)) {
            self.spare.push(slot);
            return Err(error);
        }
        while self.oldest().is_some_and(|oldest| tick - oldest >= self.capacity.0) {
            self.spare.extend(self.slots.pop_front());
        }
        self.slots.push_back(slot);
        if swept {
            self.swept.update(self.slots.iter().map(|slot| &slot.frame));
        }
        Ok(())
    }

    /// Forgets `tick` and all after it, so that a client can record them again after a correction. 0 forgets all.
    pub fn forget_from(&mut self, tick: u32) {
        while self.newest().is_some_and(|newest| newest >= tick) {
            self.spare.extend(self.slots.pop_back());
        }
    }

    /// Replaces the static world: shapes that are the same at every moment. Hits on them name
    /// [`BodyId::WORLD`](crate::BodyId::WORLD).
    pub fn set_world(&mut self, parts: impl IntoIterator<Item = Part>) -> Result<(), RecordError> {
        self.world = StaticWorld::new(parts.into_iter().collect())?;
        Ok(())
    }

    /// The world as it was at `moment`, ready for queries. This only looks two ticks up.
    ///
    /// ```
    /// use hitlab_rewind::{Capacity, History, Moment, OutOfHistory, Part};
    ///
    /// let mut history = History::of_poses(Capacity::ticks(4));
    /// for tick in 0..10 {
    ///     history.record_poses::<&[Part]>(tick, [])?;
    /// }
    /// assert!(history.at(Moment::new(6, 9, 0.5)).is_ok());
    /// assert_eq!(history.at(Moment::tick(5)).err(), Some(OutOfHistory::TooOld { tick: 5, oldest: 6 }));
    /// # Ok::<(), hitlab_rewind::RecordError>(())
    /// ```
    #[inline]
    pub fn at(&self, moment: Moment) -> Result<Rewound<'_>, OutOfHistory> {
        if moment.from > moment.to || !(0.0..=Moment::MAX_ALPHA).contains(&moment.alpha) {
            return Err(OutOfHistory::Malformed);
        }
        let (from, to) = (self.frame_of(moment.from)?, self.frame_of(moment.to)?);
        let (base, other) = if moment.alpha < 1.0 { (from, to) } else { (to, from) };
        Ok(Rewound::new(BlendedScene {
            base: base.1,
            other: other.1,
            slots: [base.0, other.0],
            alpha: if moment.from == moment.to { 0.0 } else { moment.alpha },
            poser: (self.strategy != Strategy::StoredPoses).then_some(self),
            swept: (self.strategy == Strategy::SweptBounds).then_some(&self.swept),
            world: &self.world,
            level: self.level,
        }))
    }

    /// The frame of a tick, and its slot. Unless ticks were skipped, that is a matter of counting.
    #[inline]
    fn frame_of(&self, tick: u32) -> Result<(usize, &RecordedTick), OutOfHistory> {
        let guess = tick.wrapping_sub(self.oldest().unwrap_or(0)) as usize;
        match self.slots.get(guess) {
            Some(slot) if slot.frame.tick == tick => Ok((guess, &slot.frame)),
            _ => self.search(tick).map(|slot| (slot, &self.slots[slot].frame)),
        }
    }

    #[cold]
    fn search(&self, tick: u32) -> Result<usize, OutOfHistory> {
        let (oldest, newest) = self.oldest().zip(self.newest()).ok_or(OutOfHistory::Empty)?;
        if tick < oldest {
            return Err(OutOfHistory::TooOld { tick, oldest });
        }
        if tick > newest {
            return Err(OutOfHistory::TooNew { tick, newest });
        }
        self.slots.binary_search_by_key(&tick, |slot| slot.frame.tick).map_err(|_| OutOfHistory::Skipped { tick })
    }

    /// The oldest tick that is kept.
    pub fn oldest(&self) -> Option<u32> {
        self.slots.front().map(|slot| slot.frame.tick)
    }

    /// The last tick recorded.
    pub fn newest(&self) -> Option<u32> {
        self.slots.back().map(|slot| slot.frame.tick)
    }

    /// What the history keeps.
    pub fn strategy(&self) -> Strategy {
        self.strategy
    }

    /// The animation that the history was made with.
    pub fn animation(&self) -> &A {
        &self.animation
    }

    /// The memory held, without any that the animation or its states point to.
    pub fn bytes(&self) -> usize {
        let slots = self.slots.iter().chain(&self.spare).map(|slot| slot.frame.bytes() + bytes_of(&slot.states));
        let ring = self.slots.capacity() * size_of::<TickSlot<A::State>>() + bytes_of(&self.spare);
        size_of::<Self>()
            + ring
            + slots.sum::<usize>()
            + self.swept.bytes()
            + self.world.bytes()
            + bytes_of(&self.parts)
    }
}

impl<A: Animation> Poser for History<A> {
    fn pose(&self, slot: usize, body: usize, parts: &mut Vec<Part>) {
        let TickSlot { frame, states } = &self.slots[slot];
        parts.clear();
        self.animation.pose(&states[body], parts);
        if cfg!(debug_assertions) {
            let posed = Bounds::around(parts.iter().map(|part| part.shape).filter(|shape| shape.validate().is_ok()));
            let (given, rounding) = (Bounds::from(frame.bounds[body]), scene::slack(frame.bounds[body].extent()));
            assert!(
                posed.is_empty() || given.grown(rounding).contains(&posed),
                "Animation::bounds gave {given:?} for a pose in {posed:?}"
            );
        }
    }
}

impl<A: Animation> fmt::Debug for History<A> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("History")
            .field("strategy", &self.strategy)
            .field("capacity", &self.capacity)
            .field("oldest", &self.oldest())
            .field("newest", &self.newest())
            .finish_non_exhaustive()
    }
}
