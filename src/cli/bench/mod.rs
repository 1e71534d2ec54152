//! `hitlab bench`, and the commands that build on its benchmarks: `compare`, `calibrate` and `waterfall`.

mod arguments;
mod calibrate;
mod compare;
mod compare_logs;
mod exports;
mod measure;
mod one_cell;
mod waterfall;

pub use arguments::BenchCommand;
pub use calibrate::CalibrateCommand;
pub use compare::CompareCommand;
pub use waterfall::WaterfallCommand;
