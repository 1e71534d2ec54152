//! An aim profile's curves, to and from the files that engines and spreadsheets keep them in.

pub mod export;
pub mod import;
mod numbers;

pub use numbers::is_setting;
