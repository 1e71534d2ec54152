//! An import that has been worked out and not yet written.

use std::path::PathBuf;

use hitlab_import::weapon_table::{GuessedMapping, MergeSide, Resolutions, SyncHistory, TableImport, TableMapping};
use hitlab_lab::weapon::field_changes;
use hitlab_schema::document;

use super::folder::WeaponFolder;
use super::source::{ExchangeError, PreviewList, TableSource};
use crate::platform::disk::{DiskDoor, DiskError, OutputKind};

/// What a new file starts from, so that it spells out its rate and damage even where they are the defaults.
const NEW_WEAPON: &str = "Weapon(\n    format: 1,\n    name: \"\",\n    fire: Auto(rpm: 600),\n    damage: (\n        base: 30,\n    ),\n)\n";

pub struct ImportPlan {
    pub import: TableImport,
    /// Whether the mapping's falloff shape matters.
    pub has_pairs: bool,
    /// The files that it would change or replace. The user is asked about these first.
    pub endangered: Vec<PathBuf>,
    mapping: TableMapping,
    history: SyncHistory,
}

impl ImportPlan {
    /// What happens to the weapons that are already there.
    pub fn preview(&self) -> Vec<PreviewList> {
        let fields = self.import.weapons().filter_map(|it| Some((it, it.before.as_ref()?))).flat_map(|(it, before)| {
            let changes = field_changes(before, &it.weapon).into_iter();
            changes.map(|field| format!("{}: {}: {}", it.weapon.name, field.label, field.change()))
        });
        let kept = self.import.kept.iter().map(|cell| cell.staying(MergeSide::Files));
        let renamed = self.import.renamed().map(|[before, after]| format!("{before} is now {after}"));
        vec![
            ("Renamed in the table; each keeps its file", renamed.collect()),
            ("Changes from the table", fields.collect()),
            ("Edits that stay, and are not yet exported", kept.collect()),
            ("No longer in the table; their files stay", self.import.dropped.clone()),
        ]
    }
}

impl WeaponFolder {
    /// With `discard_edits`, each filled cell takes the place of what its weapon has.
    pub fn plan_import(
        &self,
        source: &TableSource,
        guess: &GuessedMapping,
        resolutions: &Resolutions,
        discard_edits: bool,
    ) -> Result<ImportPlan, ExchangeError> {
        let (binding, mut history) = (source.bind(&guess.mapping)?, self.history()?);
        let table = source.path.as_ref().map(|path| self.key(path, source.sheet.name())).unwrap_or_default();
        let base = history.base(&table, &binding).filter(|_| !discard_edits);
        let import = binding.import(&self.files, base.as_ref(), resolutions).map_err(|cause| source.refusal(cause))?;
        history.record_import(import.synced.clone().named(table));

        let (saved, mapping) = (self.mapping()?, guess.settled());
        let changed = import.weapons().filter(|it| it.before.as_ref() != Some(&it.weapon));
        let mut endangered: Vec<PathBuf> = changed.map(|it| self.file(&it.file)).collect();
        endangered.extend(saved.columns.iter().any(|it| !mapping.columns.contains(it)).then(|| self.mapping_path()));
        // A newer state of the same table takes the place of its copy unasked.
        let is_same_table = self.layout(&saved).is_ok_and(|copy| copy.sheet.headings == source.sheet.headings);
        endangered.extend(self.copies().filter(|_| !is_same_table));
        endangered.retain(|file| file.symlink_metadata().is_ok());
        Ok(ImportPlan { import, has_pairs: binding.has_pairs(), endangered, mapping, history })
    }

    /// Writes the rows that are weapons. A file that is already there keeps its comments and its other fields.
    pub fn import(&self, door: &mut DiskDoor, plan: &ImportPlan, source: &TableSource) -> Result<(), DiskError> {
        assert!(plan.import.conflicts.iter().all(|it| it.taken.is_some()), "a conflict is settled before writing");
        // All are claimed first, so that a read-only file stops the import before it has changed any.
        let mut claims = Vec::new();
        for imported in plan.import.weapons().filter(|it| it.before.as_ref() != Some(&it.weapon)) {
            let file = self.file(&imported.file);
            let claim = if imported.before.is_some() { door.edit(&file) } else { door.claim(&file, OutputKind::Work) };
            claims.push((claim?, imported));
        }
        let (mapping, history) = (door.edit(&self.mapping_path())?, door.edit(&self.history_path())?);
        for (claim, imported) in claims {
            match imported.before {
                Some(_) => claim.save_asset(&imported.weapon)?,
                None => claim.save(document::patch(NEW_WEAPON, &imported.weapon)?)?,
            }
        }
        history.save(plan.history.to_text())?;
        mapping.save_asset(&plan.mapping)?;
        self.keep_copy(door, source.sheet.format(), &source.bytes)
    }
}
