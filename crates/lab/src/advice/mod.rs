//! Which tick rate, interpolation and rewind cap to ship, for a population and what must hold for it.
//!
//! Every figure comes from playing the netcode benchmarks. Nothing here knows how much rewind a shot needs, so the
//! advice holds for any engine stage, policy or flaw that a scenario has.

mod cap;
mod curve;
mod findings;
mod json;
mod load;
mod page;
mod plays;
mod request;
mod search;
mod tried;

pub use page::{AdviceFigure, AdvicePage};
pub use request::{AdviceError, AdviceRequest, NetcodeChoice, Requirements};
pub use search::advise;
pub use tried::{Advice, ChoiceRole, Shortfall, TriedChoice};
