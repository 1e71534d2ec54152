//! Everything that the Weapons workspace exports, and which writer each goes to.

use std::error::Error;
use std::path::Path;

use hitlab_lab::review::BalancePass;
use hitlab_lab::weapon::StatTable;
use hitlab_sim::assets::weapon::Weapon;

use super::baselines::BaselineChoice;
use super::changes::Changes;
use super::exporter::TableExporter;
use super::matchups::Matchups;
use super::report::ReportWriter;
use super::sheet_export::SheetExporter;
use super::study::Study;
use super::weapon_set::WeaponSet;
use crate::editor::documents::{Libraries, Library};
use crate::editor::live_game::LiveGame;
use crate::editor::workspace::Context;

#[derive(Clone, Copy)]
pub enum WeaponsExport {
    OwnLayout,
    Csv,
    Json,
    PatchNotes,
    Report,
}

pub const EXPORTS: [(WeaponsExport, &str); 5] = [
    (WeaponsExport::OwnLayout, "Export in the imported table's layout…"),
    (WeaponsExport::Csv, "Export the weapon table as CSV…"),
    (WeaponsExport::Json, "Export the weapon table as JSON…"),
    (WeaponsExport::PatchNotes, "Export patch notes…"),
    (WeaponsExport::Report, "Export the balance report…"),
];

/// What an export is made from.
pub struct ExportSources<'a> {
    pub set: &'a WeaponSet,
    pub baselines: &'a BaselineChoice,
    pub changes: &'a mut Changes,
    pub matchups: &'a Matchups,
    pub study: &'a Study,
    pub libraries: &'a Libraries,
    pub game: &'a LiveGame,
}

#[derive(Default)]
pub struct WeaponsExporters {
    table: TableExporter,
    sheet: SheetExporter,
    report: ReportWriter,
}

impl WeaponsExporters {
    pub fn update(&mut self, library: &mut Library<Weapon>, cx: &mut Context) {
        self.table.update(library, cx);
        self.report.update(library, cx);
        self.sheet.update(library, cx);
    }

    pub fn begin(
        &mut self,
        export: WeaponsExport,
        from: ExportSources,
        cx: &mut Context,
    ) -> Result<(), Box<dyn Error>> {
        const TITLE: &str = "Export the weapon table";
        let ExportSources { set, baselines, changes, matchups, study, libraries, game } = from;
        let library = &libraries.weapons;
        let (victim, target) = (study.conditions.victim(), study.conditions.target);
        let table = || {
            let fired: Vec<_> =
                set.weapons(library).into_iter().map(|(it, weapon)| (it.name(), victim.fired(weapon))).collect();
            StatTable::of(fired.iter().map(|(file, weapon)| (*file, weapon)), victim.posture(), target)
        };
        let (title, name, bytes) = match export {
            WeaponsExport::Csv => (TITLE, "weapons.csv", table().to_csv()?),
            WeaponsExport::Json => (TITLE, "weapons.json", serde_json::to_vec_pretty(&table().to_json())?),
            WeaponsExport::PatchNotes => {
                let notes = changes.patch(baselines.sides(set, library), victim).notes();
                ("Export patch notes", "patch-notes.md", notes.into_bytes())
            }
            WeaponsExport::Report => {
                let (plan, book) = matchups.plan(set, baselines, libraries, game)?;
                let baseline = baselines.path().map_or("the files were opened", |_| baselines.name()).to_owned();
                let pass = BalancePass { baseline, sides: baselines.sides(set, library), victim, plan };
                return Ok(self.report.begin(pass, book, library)?);
            }
            WeaponsExport::OwnLayout => return Ok(self.sheet.begin(library, cx)?),
        };
        self.table.begin(title, Path::new(name), bytes);
        Ok(())
    }
}
