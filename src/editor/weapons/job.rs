//! The job "Balance weapons": change a gun, read what that does, and save it.

use hitlab_sim::assets::weapon::Weapon;

use super::WeaponsPane;
use crate::editor::documents::Library;
use crate::editor::workspace::{Context, EditStage, EditWatch, JobStep};

pub struct BalanceJob(EditWatch<Weapon>);

impl BalanceJob {
    pub fn begin(weapons: &Library<Weapon>, cx: &mut Context) -> Self {
        [WeaponsPane::Viewport, WeaponsPane::TimeToKill, WeaponsPane::Table]
            .into_iter()
            .for_each(|it| cx.show_pane(it));
        Self(EditWatch::of(weapons))
    }

    pub fn step(&mut self, weapons: &Library<Weapon>) -> JobStep {
        let name = &weapons.value().name;
        match self.0.stage(weapons) {
            EditStage::Untouched => JobStep::at(
                [0, 2],
                WeaponsPane::Properties,
                &["Fire mode", "Rate"],
                format!(
                    "Drag the marked rate of fire. {name}'s time to kill follows, in the plot and among all weapons."
                ),
            ),
            EditStage::Edited => JobStep::at(
                [1, 2],
                WeaponsPane::Changes,
                &["Save all"],
                "Changes lists each edit and what it does to a kill. Edit more if you like, then press Save all.",
            ),
            EditStage::Saved(file) => JobStep::finished(2, file, "Export writes patch notes, a report or a table."),
        }
    }
}
