//! A studio's weapon table, in and back out.

mod entries;
mod falloff;
mod formats;
mod guessing;
mod merging;
mod shipped_stats;
mod workbooks;

use hitlab_import::weapon_table::{
    Binding, FolderWeapons, GuessedMapping, Resolutions, Sheet, SyncHistory, TableError, TableExport, TableImport,
    TableMapping,
};
use hitlab_schema::Asset;
use hitlab_sim::assets::weapon::Weapon;

const TABLE: &str = "\
Weapon,Class,Fire Mode,Fire Interval,Damage,Headshot Damage,Mag Size,Reload (s),Falloff Start (cm),Falloff End (cm),Min Damage,Price,Notes
Ranger,Rifle,Full Auto,0.1,32.5,65,30,2.4,2500,5000,24,2900,\"Steady, all-round\"
Wasp,SMG,Full Auto,0.075,21,31.5,25,1.9,1000,2500,12,1600,
Judge,Pistol,Semi-Auto,0.4,55,137.5,6,2.8,,,,800,\"Says \"\"hi\"\"\"
";

/// A weapon from the fields of its file.
fn weapon(fields: &str) -> Weapon {
    Weapon::from_text(&format!("Weapon({fields})")).unwrap()
}

/// A table and the folder that it is synced with, both in memory.
#[derive(Default)]
struct Studio {
    table: Vec<u8>,
    folder: FolderWeapons,
    mapping: TableMapping,
    history: SyncHistory,
    resolutions: Resolutions,
}

impl Studio {
    fn of(table: impl AsRef<[u8]>) -> Self {
        Self { table: table.as_ref().to_vec(), ..Self::default() }
    }

    #[track_caller]
    fn imported(table: impl AsRef<[u8]>) -> Self {
        let mut studio = Self::of(table);
        assert_eq!(errors(&studio.import()), [""; 0]);
        studio
    }

    fn guess(&self) -> Result<(Sheet, GuessedMapping), TableError> {
        let sheet = Sheet::read(&self.table, &self.mapping)?;
        let guess = GuessedMapping::new(&sheet, &self.mapping);
        Ok((sheet, guess))
    }

    /// As the command does, it writes nothing while a conflict is open.
    fn try_import(&mut self) -> Result<TableImport, TableError> {
        let (sheet, guess) = self.guess()?;
        let binding = Binding::new(&sheet, &guess.mapping)?;
        let import = binding.import(&self.folder, self.history.base("table", &binding).as_ref(), &self.resolutions)?;
        if import.conflicts.iter().all(|conflict| conflict.taken.is_some()) {
            for imported in import.weapons() {
                match self.folder.weapons.iter_mut().find(|(file, _)| *file == imported.file) {
                    Some((_, weapon)) => *weapon = imported.weapon.clone(),
                    None => self.folder.weapons.push((imported.file.clone(), imported.weapon.clone())),
                }
            }
            self.history.record_import(import.synced.clone().named("table".to_owned()));
            (self.mapping, self.history) = (guess.settled(), SyncHistory::from_text(&self.history.to_text()).unwrap());
        }
        Ok(import)
    }

    #[track_caller]
    fn import(&mut self) -> TableImport {
        self.try_import().unwrap()
    }

    #[track_caller]
    fn export(&mut self) -> TableExport {
        let (sheet, guess) = self.guess().unwrap();
        let binding = Binding::new(&sheet, &guess.mapping).unwrap();
        let base = self.history.base("table", &binding).unwrap();
        let export = binding.export(&self.folder, &base, &self.resolutions, sheet.format()).unwrap();
        if export.conflicts.iter().all(|conflict| conflict.taken.is_some()) {
            self.table.clone_from(&export.bytes);
            self.history.record_export(export.synced.clone(), None);
        }
        export
    }

    fn text(&self) -> &str {
        str::from_utf8(&self.table).unwrap()
    }

    #[track_caller]
    fn edit_table(&mut self, old: &str, new: &str) {
        assert_eq!(self.text().matches(old).count(), 1, "{old} in {}", self.text());
        self.table = self.text().replace(old, new).into_bytes();
    }

    #[track_caller]
    fn gun(&mut self, file: &str) -> &mut Weapon {
        &mut self.folder.weapons.iter_mut().find(|(own, _)| own == file).unwrap().1
    }

    #[track_caller]
    fn set(&mut self, file: &str, path: &str, value: &str) {
        self.gun(file).set(path, value).unwrap();
    }

    /// Fields as RON, set apart by spaces.
    #[track_caller]
    fn get(&mut self, file: &str, paths: &str) -> String {
        let gun = self.gun(file);
        paths.split(' ').map(|path| gun.get(path).unwrap().to_string()).collect::<Vec<_>>().join(" ")
    }
}

fn errors(import: &TableImport) -> Vec<String> {
    import.rows.iter().filter_map(|row| Some(format!("{}: {}", row.place, row.error()?))).collect()
}

fn texts(items: &[impl ToString]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}
