//! What a pane or a menu entry asks of the Bench workspace.

use hitlab_lab::advice::NetcodeChoice;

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
    /// Bring the panes of advice to the front.
    ShowAdvice,
    Advise,
    CancelAdvice,
    /// Give the selected scenario these settings.
    Apply(NetcodeChoice),
    ExportAdvice,
    EditPopulation,
    ImportPlayers,
    AddRecordedGroup,
    /// Put the selected population on an axis.
    SweepPopulation,
    Calibrate,
}
