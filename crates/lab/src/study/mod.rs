//! Studies: testers play two aim profiles or two weapons blind, and their results are pooled.
//!
//! A [`StudyFile`] goes to each tester. A [`Sitting`] leads one through it and fills a [`StudyResult`]. A [`StudyPool`]
//! makes a [`StudyReport`] of those.

mod file;
mod pool;
mod report;
mod result;
mod sitting;
mod trial;

pub use file::{ROUNDS, StudyFile, StudyPair, StudySide, StudySubject};
pub use pool::{OtherStudy, StudyPool};
pub use report::{FEWEST_TESTERS, StudyFigure, StudyReport, StudyVerdict};
pub use result::{COLLECTED, LONGEST_COMMENT, Preferred, StudyResult, StudyRound, TesterDevice};
pub use sitting::{Sitting, SittingStep};
pub use trial::StudyTrial;
