//! One gun against another: fights between two simulated players on the real server and clients, the matrix of many
//! guns, and the search for an edit that meets a goal.
//!
//! Fights come in pairs that share a seed and swap the seats. Every random stream, link and spawn belongs to a seat, so
//! whatever favors a seat favors each side once.

mod ballistics;
mod book;
mod bot;
mod contender;
mod crossover;
mod experiment;
mod fight;
mod matrix;
mod record;
mod solve;
mod tactic;
mod venue;

pub use book::FightBook;
pub use contender::Contender;
pub use crossover::{Crossover, crossovers};
pub(crate) use experiment::MatchupExperiment;
pub use fight::{FightResult, FightSide, Matchup};
pub use matrix::{GunFlag, Matrix, MatrixPlan, MovedMatchup};
pub use record::{MatchupRecord, WIN_RATE};
pub use solve::{BalanceGoal, BalanceProposal, SolveError, SolveVerdict, adjustable_fields};
pub use tactic::Tactic;
pub use venue::{FightTerms, Opening, Venue};
