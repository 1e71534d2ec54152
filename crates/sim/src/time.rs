//! Integer time. Instants, spans, ticks and fractions of a tick are distinct types; none reads a clock.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use serde::{Deserialize, Serialize};

/// A signed length of time, in nanoseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span(i64);

/// A reading of one clock, in nanoseconds. Which clock is for the holder to say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Instant(i64);

/// The number of a server step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Tick(pub u32);

/// A position between two ticks, quantized so that both sides blend by the same number. Past 1 it extrapolates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Fraction(u32);

/// Shorthand for a whole number of milliseconds.
pub const fn ms(milliseconds: i64) -> Span {
    Span(milliseconds * 1_000_000)
}

impl Span {
    pub const ZERO: Self = Self(0);

    pub const fn from_nanos(nanos: i64) -> Self {
        Self(nanos)
    }

    pub fn from_ms(milliseconds: impl Into<f64>) -> Self {
        Self::nearest(milliseconds.into() * 1e6)
    }

    pub fn from_secs(seconds: impl Into<f64>) -> Self {
        Self::nearest(seconds.into() * 1e9)
    }

    /// The period of something that happens `hertz` times a second.
    pub fn from_hz(hertz: impl Into<f64>) -> Self {
        Self::nearest(1e9 / hertz.into())
    }

    fn nearest(nanos: f64) -> Self {
        Self((nanos + 0.5_f64.copysign(nanos)) as i64)
    }

    pub const fn nanos(self) -> i64 {
        self.0
    }

    pub fn ms(self) -> f64 {
        self.0 as f64 / 1e6
    }

    pub fn secs(self) -> f64 {
        self.0 as f64 / 1e9
    }

    pub fn secs_f32(self) -> f32 {
        self.secs() as f32
    }

    pub fn abs(self) -> Self {
        Self(self.0.saturating_abs())
    }

    pub fn scaled(self, factor: impl Into<f64>) -> Self {
        Self::nearest(self.0 as f64 * factor.into())
    }

    /// How many times `whole` fits in this span.
    pub fn ratio(self, whole: Self) -> f64 {
        self.0 as f64 / whole.0 as f64
    }
}

impl Instant {
    pub const ZERO: Self = Self(0);
    /// Later than anything that happens.
    pub const NEVER: Self = Self(i64::MAX);

    pub const fn from_nanos(nanos: i64) -> Self {
        Self(nanos)
    }

    pub const fn nanos(self) -> i64 {
        self.0
    }

    pub fn ms(self) -> f64 {
        Span(self.0).ms()
    }

    pub fn secs(self) -> f64 {
        Span(self.0).secs()
    }
}

impl Tick {
    pub fn next(self) -> Self {
        self.offset(1)
    }

    pub fn offset(self, ticks: i64) -> Self {
        Self(i64::from(self.0).saturating_add(ticks).clamp(0, i64::from(u32::MAX)) as u32)
    }

    pub fn since(self, earlier: Self) -> i64 {
        i64::from(self.0) - i64::from(earlier.0)
    }
}

impl Fraction {
    const STEPS: f64 = 65536.0;
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(65536);

    /// Negative values and NaN become 0.
    pub fn new(value: f64) -> Self {
        Self((value * Self::STEPS + 0.5) as u32)
    }

    pub fn get(self) -> f32 {
        (f64::from(self.0) / Self::STEPS) as f32
    }
}

// Arithmetic saturates, because times also arrive in packets and files.
macro_rules! operator {
    ($trait:ident, $method:ident, $saturating:ident: $left:ident, $right:ident => $output:ident) => {
        impl $trait<$right> for $left {
            type Output = $output;
            fn $method(self, other: $right) -> $output {
                $output(self.0.$saturating(other.0))
            }
        }
    };
}
operator!(Add, add, saturating_add: Span, Span => Span);
operator!(Sub, sub, saturating_sub: Span, Span => Span);
operator!(Add, add, saturating_add: Instant, Span => Instant);
operator!(Sub, sub, saturating_sub: Instant, Span => Instant);
operator!(Sub, sub, saturating_sub: Instant, Instant => Span);

impl AddAssign for Span {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Span {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl AddAssign<Span> for Instant {
    fn add_assign(&mut self, other: Span) {
        *self = *self + other;
    }
}

impl Neg for Span {
    type Output = Self;
    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

impl Mul<i64> for Span {
    type Output = Self;
    fn mul(self, times: i64) -> Self {
        Self(self.0.saturating_mul(times))
    }
}

impl Div<i64> for Span {
    type Output = Self;
    fn div(self, parts: i64) -> Self {
        Self(self.0 / parts)
    }
}
