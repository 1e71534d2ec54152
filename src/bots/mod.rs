//! Scripted players: a view and the map in, an input out.

pub mod hand;
