//! One value of an axis.

use std::fmt;

use serde_json::{Value as Json, json};

#[derive(Clone, Debug, PartialEq)]
pub enum AxisLevel {
    Number(f64),
    Word(String),
    /// The setting took no part, as a round trip takes none where a recording plays.
    Absent,
}

impl AxisLevel {
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn json(&self) -> Json {
        match self {
            Self::Number(number) => json_number(*number),
            Self::Word(word) => word.parse::<bool>().map_or_else(|_| word.as_str().into(), Into::into),
            Self::Absent => Json::Null,
        }
    }
}

impl fmt::Display for AxisLevel {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(out),
            Self::Word(word) => word.fmt(out),
            Self::Absent => "none".fmt(out),
        }
    }
}

/// A whole number is written without a fraction.
pub fn json_number(number: f64) -> Json {
    if number.fract() == 0.0 && number.abs() < 1e15 { json!(number as i64) } else { json!(number) }
}

/// The number as it was typed: 0.7, not 0.699999988.
pub fn typed(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(f64::NAN)
}
