//! An experiment's own axes, and the values that any axis takes.

use std::fmt;

use super::experiment::Cell;
use crate::assets::document::suggestion;

/// The common axes that a benchmark of server, clients and links heeds.
pub const NETCODE_AXES: &[&str] = &[
    "rtt_ms",
    "jitter_ms",
    "loss_percent",
    "link",
    "trace",
    "tick_hz",
    "snapshot_hz",
    "interp",
    "fps",
    "max_rewind_ms",
    "rewind",
    "weapon",
    "character",
];

pub struct Axis {
    /// Its name in JSON and in run files.
    pub key: &'static str,
    /// Without the dashes.
    pub flag: &'static str,
    pub label: &'static str,
    pub unit: &'static str,
    pub help: &'static str,
    pub takes: Takes,
}

#[derive(Clone, Copy)]
pub enum Takes {
    /// The first is the default.
    Words(&'static [&'static str]),
    /// The default may read the setup, and the axes declared before this one.
    Numbers {
        least: f64,
        most: f64,
        default: fn(&Cell) -> f64,
    },
    Whole {
        least: u32,
        most: u32,
        default: u32,
    },
}

/// One value of an axis.
#[derive(Clone, Debug, PartialEq)]
pub enum Level {
    Number(f64),
    Word(String),
}

impl Level {
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(out),
            Self::Word(word) => word.fmt(out),
        }
    }
}

impl Takes {
    /// The error is a cause for users.
    pub fn parse(self, text: &str) -> Result<Level, String> {
        match self {
            Self::Words(words) => match words.iter().find(|word| word.eq_ignore_ascii_case(text)) {
                Some(word) => Ok(Level::Word((*word).to_owned())),
                None => Err(format!("unknown value `{text}`{}", suggestion(text, words.iter().copied()))),
            },
            Self::Numbers { least, most, .. } => match text.parse::<f64>() {
                Ok(number) if (least..=most).contains(&number) => Ok(Level::Number(number + 0.0)),
                _ => Err(format!("`{text}` is not a number from {least} to {most}")),
            },
            Self::Whole { least, most, .. } => match text.parse::<u32>() {
                Ok(number) if (least..=most).contains(&number) => Ok(Level::Number(number.into())),
                _ => Err(format!("`{text}` is not a whole number from {least} to {most}")),
            },
        }
    }

    pub fn default_in(self, cell: &Cell) -> Level {
        match self {
            Self::Words(words) => Level::Word(words.first().copied().unwrap_or_default().to_owned()),
            Self::Numbers { default, .. } => Level::Number(default(cell)),
            Self::Whole { default, .. } => Level::Number(default.into()),
        }
    }
}
