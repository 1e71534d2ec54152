//! What a weapon does, in numbers. Every figure comes from firing it with the `game::gun` code that plays it.
//!
//! These functions take a weapon with its attachments applied, except for the table, which applies them.

mod balance;
mod baseline;
mod dummy;
mod fields;
mod firing;
mod grid;
mod kill;
mod practical;
mod spray;
mod table;

pub(crate) use balance::earlier_versions;
pub use balance::{Changed, Moved, Patch, Victim};
pub use baseline::{Baseline, BaselineWeapon};
pub use dummy::Dummy;
pub use fields::{FieldChange, field_changes};
pub use firing::{Firing, Shot};
pub use grid::{CellBlock, GridColumn};
pub use kill::{Breakpoint, KillTarget, KillTime, KillTimer, breakpoints, plotted_range_m, shot_damage};
pub use practical::{Practical, PracticalKill, ShooterSkill};
pub use spray::{Spray, spread_over_time};
pub use table::{COLUMNS, StatCell, StatTable, TableColumn};
