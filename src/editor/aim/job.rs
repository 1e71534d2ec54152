//! The job "Tune aim assist": change an assist, read its result, and save the profile.

use hitlab_aim::settings::AimProfile;

use super::AimPane;
use crate::editor::documents::Library;
use crate::editor::workspace::{Context, EditStage, EditWatch, JobStep, StepControl};

pub struct AimJob(EditWatch<AimProfile>);

impl AimJob {
    /// The workspace measures the selected profile as soon as it is shown.
    pub fn begin(profiles: &Library<AimProfile>, cx: &mut Context) -> Self {
        [AimPane::Viewport, AimPane::Result].into_iter().for_each(|pane| cx.show_pane(pane));
        Self(EditWatch::of(profiles))
    }

    pub fn step(&mut self, profiles: &Library<AimProfile>) -> JobStep {
        match self.0.stage(profiles) {
            EditStage::Untouched if profiles.value().rotational.enabled => JobStep::at(
                [0, 2],
                AimPane::Stages,
                &["Rotational", "Inner"],
                "Drag the marked number: how much of a target's motion the crosshair follows. Result is measured again as you drag.",
            ),
            EditStage::Untouched => JobStep::at(
                [0, 2],
                AimPane::Stages,
                &["Rotational enabled"],
                "Switch on rotational aim assist, and Result shows what it is worth.",
            ),
            EditStage::Edited => JobStep::new(
                [1, 2],
                StepControl::Save("Save the profile"),
                "Result holds your edit against the profile as it was. Change any other stage, and save when you like it.",
            ),
            EditStage::Saved(file) => JobStep::finished(2, file, "Export, above the curve, writes it for your engine."),
        }
    }
}
