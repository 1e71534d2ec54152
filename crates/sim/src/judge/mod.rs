//! What a shot hit under a rewind policy and a cap, and why. It knows nothing of packets or of applying damage,
//! so the server, the inspector's "what if" and the benchmarks all call the same functions.

mod explain;
mod flaws;
mod judging;
mod ledger;
mod past;
pub mod record;
mod retrial;

pub use explain::{Age, Cause, Finding};
pub use judging::Judging;
pub use ledger::Ledger;
pub use past::{Past, RewoundState, Rig};
pub use retrial::{blame, what_if};
