//! One virtual clock over a host, its clients and their links.

pub mod clips;
mod observer;

pub use observer::{Direction, Event, Observer, Sent};
