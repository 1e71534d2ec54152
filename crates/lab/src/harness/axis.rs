//! An experiment's own axes, and the values that any axis takes.

use hitlab_schema::document::suggestion;
use hitlab_sim::assets::scenario::Scenario;
use hitlab_sim::assets::setup::Setup;

use super::cell::Cell;
use super::level::AxisLevel;

/// The common axes that a benchmark of server, clients and links heeds.
pub const NETCODE_AXES: &[&str] = &[
    "rtt_ms",
    "jitter_ms",
    "loss_percent",
    "link",
    "trace",
    "population",
    "tick_hz",
    "snapshot_hz",
    "interp",
    "fps",
    "max_rewind_ms",
    "rewind",
    "weapon",
    "character",
];

#[derive(Clone, Copy)]
pub struct Axis {
    /// Its name in JSON and in run files.
    pub key: &'static str,
    /// Without the dashes.
    pub flag: &'static str,
    pub label: &'static str,
    pub unit: &'static str,
    pub help: &'static str,
    pub takes: AxisValues,
}

#[derive(Clone, Copy)]
pub enum AxisValues {
    /// The first is the default.
    Words(&'static [&'static str]),
    /// The default may read the setup, and the axes declared before this one. It is NaN where there is none.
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
    /// Names of files, whose text the plan carries. Common axes take these, and those of one seat.
    Files(AxisFileKind),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AxisFileKind {
    Link,
    Population,
    Recording,
    Weapon,
    Character,
    Profile,
}

/// The value of the recording axis that replays nothing, and of the population axis that plays none.
pub const NO_RECORDING: &str = "none";

impl Axis {
    /// The seat that it is about, if its key starts with `a_` or `b_`.
    pub(super) fn seat(&self) -> Option<usize> {
        ["a_", "b_"].iter().position(|side| self.key.starts_with(side))
    }

    pub fn default_in(&self, cell: &Cell) -> AxisLevel {
        let own = self.seat().map(|seat| cell.setup.scenario.seat(seat)).and_then(|seat| match self.takes {
            AxisValues::Files(AxisFileKind::Weapon) => seat.weapon.clone(),
            AxisValues::Files(AxisFileKind::Character) => seat.character.clone(),
            AxisValues::Files(AxisFileKind::Profile) => seat.profile.clone(),
            _ => None,
        });
        own.map_or_else(|| self.takes.default_in(cell), AxisLevel::Word)
    }
}

impl AxisValues {
    /// The error is a cause for users.
    pub fn parse(self, text: &str) -> Result<AxisLevel, String> {
        match self {
            Self::Words(words) => match words.iter().find(|word| word.eq_ignore_ascii_case(text)) {
                Some(word) => Ok(AxisLevel::Word((*word).to_owned())),
                None => Err(format!("unknown value `{text}`{}", suggestion(text, words.iter().copied()))),
            },
            Self::Numbers { least, most, .. } => match text.parse::<f64>() {
                Ok(number) if (least..=most).contains(&number) => Ok(AxisLevel::Number(number + 0.0)),
                _ => Err(format!("`{text}` is not a number from {least} to {most}")),
            },
            Self::Whole { least, most, .. } => match text.parse::<u32>() {
                Ok(number) if (least..=most).contains(&number) => Ok(AxisLevel::Number(number.into())),
                _ => Err(format!("`{text}` is not a whole number from {least} to {most}")),
            },
            Self::Files(_) => Ok(AxisLevel::Word(text.to_owned())),
        }
    }

    pub fn default_in(self, cell: &Cell) -> AxisLevel {
        match self {
            Self::Words(words) => AxisLevel::Word(words.first().copied().unwrap_or_default().to_owned()),
            Self::Numbers { default, .. } => {
                Some(default(cell)).filter(|number| !number.is_nan()).map_or(AxisLevel::Absent, AxisLevel::Number)
            }
            Self::Whole { default, .. } => AxisLevel::Number(default.into()),
            Self::Files(kind) => AxisLevel::Word(kind.name_in(&cell.setup).to_owned()),
        }
    }
}

impl AxisFileKind {
    /// Whether `value` stands for no file at all.
    pub fn is_none(self, value: &str) -> bool {
        matches!(self, Self::Recording | Self::Population) && value == NO_RECORDING
    }

    /// What the setup calls its file of this kind.
    fn name_in(self, setup: &Setup) -> &str {
        let Scenario { shooter, weapon, character, profile, .. } = &setup.scenario;
        match self {
            Self::Link => &shooter.link.name,
            Self::Population => NO_RECORDING,
            Self::Recording => shooter.link.recording.as_deref().unwrap_or(NO_RECORDING),
            Self::Weapon => weapon,
            Self::Character => character,
            Self::Profile => profile,
        }
    }
}

/// The values of a comma list. Commas within brackets or quotes belong to a value, as in `Auto(rpm: 600),Semi(rpm: 300)`.
pub fn split_list(list: &str) -> Vec<String> {
    let (mut depth, mut quoted, mut escaped) = (0u32, false, false);
    let ends_value = |letter: char| {
        match letter {
            _ if std::mem::take(&mut escaped) => {}
            '\\' if quoted => escaped = true,
            '"' => quoted = !quoted,
            '(' | '[' if !quoted => depth += 1,
            ')' | ']' if !quoted => depth = depth.saturating_sub(1),
            ',' => return depth == 0 && !quoted,
            _ => {}
        }
        false
    };
    list.split(ends_value).map(str::trim).filter(|value| !value.is_empty()).map(str::to_owned).collect()
}
