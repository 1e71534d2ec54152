//! `hitlab check`: reads files as the editor and the benchmarks would, and says what is wrong with each.

use std::fs;
use std::path::{Path, PathBuf};

use hitlab_import::curves::import as curve_import;
use hitlab_import::level::stranded;
use hitlab_import::model::MODEL_EXTENSIONS;
use hitlab_import::motion::MotionRecording;
use hitlab_import::pings::{self, RecordingAnswers};
use hitlab_import::shot_log;
use hitlab_import::shot_log::ShotLog;
use hitlab_import::sorting::{DataKind, possible_kinds};
use hitlab_import::weapon_table::{FolderWeapons, GuessedMapping, Resolutions, Sheet, TableMapping, is_workbook};
use hitlab_lab::RunFile;
use hitlab_lab::harness::Run;
use hitlab_online::hub::HubInvite;
use hitlab_online::transport::Invite;
use hitlab_schema::Asset;
use hitlab_schema::document::{DocumentError, named_kind, suggestion};
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::link::Link;
use hitlab_sim::assets::map::Map;
use hitlab_sim::assets::matches::Shop;
use hitlab_sim::assets::population::Population;
use hitlab_sim::assets::scenario::Scenario;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::replay::file as clip_file;
use serde::Serialize;

use super::output::{CommandResult, Failure, note, print_json, print_table};
use crate::platform::disk::{self, AssetKind, DiskError};
use crate::platform::setup::{self, LoadError};
use crate::platform::weapon_tables::TableSource;
use crate::platform::{models, populations, runs};

/// Titles and headings are within this many lines.
const HEADING_LINES: usize = 3;

#[derive(clap::Args)]
pub struct Check {
    /// Assets, clips, logs, tables, curves, models or invites. A folder stands for every .ron file under it.
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Print one JSON document instead of a table.
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct CheckResult {
    path: String,
    /// `None` if the file could not be read, or names no known kind.
    kind: Option<&'static str>,
    ok: bool,
    errors: Vec<String>,
    /// These do not fail the check.
    remarks: Vec<String>,
}

/// The kind of a file, and its errors, one to a line.
type CheckedFile = (Option<&'static str>, Result<(), String>);

impl Check {
    pub fn run(self) -> CommandResult {
        let mut verdicts = Vec::new();
        self.files.iter().for_each(|path| visit(path, &mut verdicts));
        verdicts.iter().flat_map(|verdict| verdict.errors.iter().chain(&verdict.remarks)).for_each(note);
        let bad = verdicts.iter().filter(|verdict| !verdict.ok).count();
        let printed = if self.json {
            print_json(&serde_json::json!({ "ok": bad == 0, "files": verdicts }))
        } else {
            print_table(&["file", "kind", "result"], &verdicts.iter().map(CheckResult::row).collect::<Vec<_>>())
        };
        // A closed pipe must not turn a failed check into a success.
        match (bad, verdicts.len()) {
            (0, _) => printed,
            (1, all) => Err(Failure::failed(format!("1 of {all} checked has errors"))),
            (bad, all) => Err(Failure::failed(format!("{bad} of {all} checked have errors"))),
        }
    }
}

impl CheckResult {
    fn new(path: &Path, (kind, result): CheckedFile) -> Self {
        let errors = result.as_ref().err().into_iter().flat_map(|errors| errors.lines()).map(str::to_owned).collect();
        Self { path: path.display().to_string(), kind, ok: result.is_ok(), errors, remarks: remarks(path, kind) }
    }

    fn row(&self) -> Vec<String> {
        vec![
            self.path.clone(),
            self.kind.unwrap_or("unknown").to_owned(),
            if self.ok { "ok" } else { "errors" }.to_owned(),
        ]
    }
}

fn visit(path: &Path, verdicts: &mut Vec<CheckResult>) {
    if !path.is_dir() {
        return verdicts.push(CheckResult::new(path, examine(path)));
    }
    let before = verdicts.len();
    visit_folder(path, verdicts);
    if verdicts.len() == before {
        verdicts.push(CheckResult::new(
            path,
            (None, Err(format!("{}: there is no .ron file in this folder", path.display()))),
        ));
    }
}

/// Hidden folders are skipped, and so are links to folders, which could form a loop.
fn visit_folder(folder: &Path, verdicts: &mut Vec<CheckResult>) {
    match disk::list_files(folder) {
        Ok(files) => verdicts.extend(files.iter().map(|path| CheckResult::new(path, examine(path)))),
        Err(error) => verdicts.push(CheckResult::new(folder, (None, Err(error.to_string())))),
    }
    let mut folders: Vec<PathBuf> = (fs::read_dir(folder).into_iter().flatten().flatten())
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
        .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
        .map(|entry| entry.path())
        .collect();
    folders.sort();
    folders.iter().for_each(|inner| visit_folder(inner, verdicts));
}

fn examine(path: &Path) -> CheckedFile {
    let has_extension = |wanted: &str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
    if MODEL_EXTENSIONS.iter().any(|extension| has_extension(extension)) {
        return (Some("Model"), models::load_model(path).map(drop).map_err(|error| error.to_string()));
    }
    let bytes = match disk::read_bytes(path) {
        Ok(bytes) => bytes,
        Err(error) => return (None, Err(error.to_string())),
    };
    if bytes.starts_with(clip_file::MAGIC) || has_extension(clip_file::EXTENSION) {
        return (
            Some("Clip"),
            clip_file::read(&bytes).map(drop).map_err(|error| format!("{}: {error}", path.display())),
        );
    }
    if is_workbook(&bytes) {
        return (Some("Weapon table"), examine_table(path));
    }
    let text = match disk::as_text(path, &bytes) {
        Ok(decoded) => decoded.text,
        Err(error) => return (None, Err(error.to_string())),
    };
    let (is_ron, named) = (has_extension("ron"), named_kind(&text));
    match AssetKind::identify(&text, path) {
        None if named == Some(RunFile::KIND) => (
            Some(RunFile::KIND),
            Run::from_text(&text).map(drop).map_err(|error| error.in_file(path.display()).to_string()),
        ),
        Some(kind) if is_ron || named.is_some() => (Some(kind.name), examine_asset(kind, &text, path)),
        None if is_ron => {
            (None, Err(unknown_kind(named.unwrap_or_default(), &text).in_file(path.display()).to_string()))
        }
        _ if shot_log::is_one(path, &text) => (
            Some("Shot log"),
            ShotLog::read(&[(&path.to_string_lossy(), &text)]).map(drop).map_err(|error| error.to_string()),
        ),
        _ if Sheet::is_of_weapons(&text) => (Some("Weapon table"), examine_table(path)),
        _ => examine_data(path, &text, has_extension),
    }
}

/// A table or a text with no mark of its kind. Its headings say what it is, as when it is dropped on the editor.
fn examine_data(path: &Path, text: &str, has_extension: impl Fn(&str) -> bool) -> CheckedFile {
    let in_file = |error: &dyn std::fmt::Display| format!("{}: {error}", path.display());
    let head = text.lines().take(HEADING_LINES).collect::<String>().to_lowercase();
    let kinds = possible_kinds(text.as_bytes());
    let recording = pings::read(text, &RecordingAnswers::default()).map(drop);
    if head.contains("hitlab://") && head.contains("/hub/") {
        (Some("Hub invite"), text.parse::<HubInvite>().map(drop).map_err(|error| in_file(&error)))
    } else if head.contains("hitlab://") {
        (Some("Invite"), text.parse::<Invite>().map(drop).map_err(|error| in_file(&error)))
    } else if head.contains("gyro_") {
        (Some("Recorded motion"), MotionRecording::read(text).map(drop).map_err(|error| in_file(&error)))
    } else if runs::read_measurements(path, &Setup::standard()).is_ok() {
        (Some("Measurements"), Ok(()))
    } else if kinds == [DataKind::PlayerTable] {
        let import = pings::population::read("", text.as_bytes(), &Default::default());
        (Some("Table of players"), import.map(drop).map_err(|error| in_file(&error)))
    } else if ["tres", "asset"].into_iter().any(&has_extension)
        || kinds == [DataKind::AimCurve]
        || recording.is_err() && (has_extension("json") || kinds.first() == Some(&DataKind::AimCurve))
    {
        (Some("Curve"), curve_import::read(text).map(drop).map_err(|error| in_file(&error)))
    } else {
        let flag = |key: &str| format!("`trace --{}`", key.replace('_', "-"));
        (Some("Recording"), recording.map_err(|error| error.in_file(path.display()).with_advice(flag)))
    }
}

/// The error names each column and row that would not be imported.
fn examine_table(path: &Path) -> Result<(), String> {
    let source = TableSource::read(path, &TableMapping::default()).map_err(|error| error.to_string())?;
    let guess = GuessedMapping::new(&source.sheet, &TableMapping::default());
    let doubts = guess.doubts.iter().filter(|doubt| doubt.blocks);
    let mut errors: Vec<String> =
        doubts.map(|it| format!("{}: `{}`: {}", source.name(), source.sheet.name_of(it.column), it.cause)).collect();
    if errors.is_empty() {
        let binding = source.bind(&guess.mapping).map_err(|error| error.to_string())?;
        let import = binding.import(&FolderWeapons::default(), None, &Resolutions::default());
        let rows = import.map_err(|cause| source.refusal(cause).to_string())?.rows;
        errors.extend(rows.iter().filter_map(|row| Some(source.about(row, row.error()?))));
    }
    if errors.is_empty() { Ok(()) } else { Err(errors.join("\n")) }
}

/// What is allowed in a file, but seldom meant.
fn remarks(path: &Path, kind: Option<&str>) -> Vec<String> {
    let weapon = (kind == Some(Weapon::KIND)).then(|| disk::load_file::<Weapon>(path).ok()).flatten();
    let map = (kind == Some(Map::KIND)).then(|| setup::load_typed::<Map>(path).ok()).flatten();
    let rise = weapon.and_then(|weapon| weapon.damage.rise()).map(|rise| rise.to_string());
    let remarks = rise.into_iter().chain(map.as_ref().and_then(stranded));
    remarks.map(|remark| format!("{}: {remark}", path.display())).collect()
}

fn unknown_kind(name: &str, text: &str) -> DocumentError {
    let hint = suggestion(name, AssetKind::ALL.iter().map(|kind| kind.name).chain([RunFile::KIND]));
    DocumentError::at(text, name, format!("unknown kind of file{hint}"))
}

/// A scenario, a map, a link, a population or a shop is good only if the files that it names are.
fn examine_asset(kind: AssetKind, text: &str, path: &Path) -> Result<(), String> {
    let in_file = |error: DocumentError| error.in_file(path.display()).to_string();
    (kind.check)(text).map_err(in_file)?;
    let folder = path.parent().unwrap_or(path);
    let named = match kind.name {
        Scenario::KIND => setup::resolve(Scenario::from_text(text).map_err(in_file)?, folder).map(drop),
        Map::KIND => setup::link(&mut Map::from_text(text).map_err(in_file)?, folder),
        Link::KIND => {
            let mut scenario = Scenario::default();
            scenario.shooter.link = Link::from_text(text).map_err(in_file)?;
            setup::resolve(scenario, folder).map(drop)
        }
        Population::KIND => populations::resolve(Population::from_text(text).map_err(in_file)?, folder).map(drop),
        Character::KIND => setup::link(&mut Character::from_text(text).map_err(in_file)?, folder),
        Weapon::KIND => setup::link(&mut disk::read_in::<Weapon>(text, folder, &[]).asset.map_err(in_file)?, folder),
        Shop::KIND => (Shop::from_text(text).map_err(in_file)?.offers.iter())
            .try_for_each(|offer| Ok(disk::load_beside::<Weapon>(folder, &offer.weapon).map(drop)?)),
        _ => Ok(()),
    };
    named.map_err(|error| match &error {
        LoadError::Unplayable { map, .. } => in_file(DocumentError::at(text, &format!("\"{map}\""), error.to_string())),
        LoadError::Disk(DiskError::Unknown { name, .. }) => {
            in_file(DocumentError::at(text, &format!("\"{name}\""), error.to_string()))
        }
        _ => format!("{error}\n{}", in_file(DocumentError::at_start("a file that this one names has errors"))),
    })
}
