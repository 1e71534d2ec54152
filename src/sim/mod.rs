//! One virtual clock over a host, its clients and their links.

mod observer;

pub use observer::{Direction, Event, Observer, Sent};
