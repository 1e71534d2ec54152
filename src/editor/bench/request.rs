//! What a pane or a menu entry asks of the Bench workspace.

use super::exports::RunFormat;
use super::library::RunId;
use super::questions::BenchQuestion;

pub enum PaneRequest {
    Run,
    Cancel,
    Ask(&'static BenchQuestion),
    AddRecording,
    /// Look into a row of a run.
    Pick(RunId, usize),
    Rerun(RunId),
    /// Put a run's settings in the form.
    Reuse(RunId),
    Export(RunFormat),
    Compared,
}
