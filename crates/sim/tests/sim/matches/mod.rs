//! Matches: whole ones between bots, and each rule staged on a bare yard.

mod clips;
mod grenades;
mod inventory;
mod refusals;
mod rounds;
mod seats;
mod stage;
mod whole;
