//! What the user says about a table of players, and why one is refused.

use hitlab_sim::assets::population::MAX_GROUPS;

use crate::pings::{RecordingAnswers, RecordingError};
use crate::text::NotText;
use crate::weapon_table::TableError;

#[derive(Clone, Debug, PartialEq)]
pub struct PopulationOptions {
    /// The ping's column and unit, and the decimal mark.
    pub answers: RecordingAnswers,
    pub sheet: Option<String>,
    /// The column that says how many players a row stands for.
    pub weight: Option<String>,
    /// The column, such as a region, whose values never share a group.
    pub group_by: Option<String>,
    pub loss_unit: Option<LossUnit>,
    /// Groups are split by ping until there are this many, or all are narrow. Those that `group_by` adds come on top.
    pub most_groups: usize,
}

impl PopulationOptions {
    pub const USUAL_GROUPS: usize = 10;
}

impl Default for PopulationOptions {
    fn default() -> Self {
        let (answers, sheet, weight, group_by, loss_unit) = Default::default();
        Self { answers, sheet, weight, group_by, loss_unit, most_groups: Self::USUAL_GROUPS }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LossUnit {
    Percent,
    /// From 0 to 1.
    Share,
}

#[derive(Debug, thiserror::Error)]
pub enum PopulationError {
    #[error(transparent)]
    Table(#[from] RecordingError),
    #[error(transparent)]
    NotText(#[from] NotText),
    #[error(transparent)]
    Workbook(#[from] TableError),
    #[error("the workbook's sheets are {0:?}")]
    WhichSheet(Vec<String>),
    #[error("there is no column `{wanted}`; the columns are {known:?}")]
    UnknownColumn { wanted: String, known: Vec<String> },
    #[error("no row has both a ping and a weight above 0")]
    NoPlayers,
    #[error("the column to group by makes {0} groups, and the limit is {MAX_GROUPS}")]
    TooManyGroups(usize),
}

impl PopulationError {
    /// The message, and how to answer its question. `means` words the flag or the field for a question's key.
    pub fn explained(self, file: impl std::fmt::Display, means: impl Fn(&str) -> String) -> String {
        match self {
            Self::Table(error) => error.in_file(file).with_advice(means),
            Self::WhichSheet(_) => format!("{file}: {self}; pick one with {}", means("sheet")),
            _ => format!("{file}: {self}"),
        }
    }
}
