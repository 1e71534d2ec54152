//! An aim profile's curves, to and from the files that engines and spreadsheets keep them in.

pub mod export;
pub mod import;
