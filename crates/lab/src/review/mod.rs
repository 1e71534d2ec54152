//! A balance pass as one page for a design review: the patch notes in words, time to kill before and after, and the
//! matchups that moved.

mod kill_plot;
mod matchups;
mod page;
mod pass;
mod patch_notes;

pub use page::html;
pub use pass::{BalancePass, BalanceReview};
