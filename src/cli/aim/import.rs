//! `hitlab aim import`: a file's curves into a profile.

use std::path::PathBuf;

use hitlab_aim::settings::AimProfile;
use hitlab_aim::settings::curves::CurveKind;
use hitlab_import::curves::import;
use hitlab_import::curves::import::{FoundCurves, Traced};
use hitlab_schema::document::suggestion;
use serde_json::json;

use super::choices::one_of;
use super::profile_output::ProfileOutput;
use crate::cli::output::{CommandResult, Failure, note, print_json, print_table};
use crate::cli::overwrite::Overwrite;
use crate::platform::disk;

#[derive(clap::Args)]
pub struct AimImportCommand {
    /// A curve from Unreal, Unity or Godot, x, y points, or a profile's JSON.
    file: PathBuf,
    /// The profile that gives every other field: a built-in or a file.
    #[arg(long, value_name = "NAME", default_value = "default")]
    onto: PathBuf,
    /// The curve to replace [default: those that the file names, or else the response].
    #[arg(long, value_parser = one_of(CurveKind::NAMES, CurveKind::ALL))]
    curve: Option<CurveKind>,
    /// Which of the file's curves to take, if it has several.
    #[arg(long, value_name = "NAME")]
    row: Option<String>,
    /// The profile to write.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl AimImportCommand {
    pub fn run(self, as_json: bool) -> CommandResult {
        let refuse = |error| Failure::failed(format!("{}: {error}", self.file.display()));
        let mut profile: AimProfile = disk::load(&self.onto)?;
        let mut taken = Vec::new();
        match import::read(&disk::read_decoded(&self.file, import::MAX_BYTES)?.text).map_err(refuse)? {
            FoundCurves::Profile(whole) => match self.curve {
                Some(kind) => {
                    kind.copy(&whole, &mut profile);
                    taken.push(kind);
                }
                None => (profile, taken) = (*whole, CurveKind::ALL.to_vec()),
            },
            FoundCurves::Curves(curves) => {
                for (curve, kind) in self.choose(&curves)? {
                    curve.apply(kind, &mut profile).map_err(refuse)?.iter().for_each(note);
                    if self.curve.is_none() && curve.kind().is_none() {
                        note(format_args!(
                            "`{}` is taken as the response; --curve makes it another curve.",
                            curve.name
                        ));
                    }
                    taken.push(kind);
                }
                if curves.len() > taken.len() {
                    note(format_args!("Other curves in the file, left out: {}.", curves.len() - taken.len()));
                }
            }
        }
        ProfileOutput::claim(&self.onto, &self.out, self.overwrite)?.save(&profile)?;
        if as_json {
            let curves =
                taken.iter().map(|kind| json!({ "curve": kind.name(), "points": kind.points(&profile).len() }));
            return print_json(&json!({ "out": self.out.to_string_lossy(), "curves": curves.collect::<Vec<_>>() }));
        }
        let rows = taken.iter().map(|kind| vec![kind.name().to_owned(), kind.points(&profile).len().to_string()]);
        print_table(&["Curve", "Points"], &rows.collect::<Vec<_>>())
    }

    fn choose<'a>(&self, curves: &'a [Traced]) -> Result<Vec<(&'a Traced, CurveKind)>, Failure> {
        let (file, names) = (self.file.display(), || curves.iter().map(|curve| curve.name.as_str()));
        let alone = |curve: &'a Traced| Ok(vec![(curve, self.curve.or(curve.kind()).unwrap_or_default())]);
        let mut named: Vec<_> = curves.iter().filter_map(|curve| Some((curve, curve.kind()?))).collect();
        named.retain(|(_, kind)| self.curve.is_none_or(|wanted| wanted == *kind));
        match (&self.row, curves) {
            (Some(row), _) => match curves.iter().find(|curve| curve.name.eq_ignore_ascii_case(row)) {
                Some(curve) => alone(curve),
                None => Err(Failure::usage(format!("{file} has no curve `{row}`{}", suggestion(row, names())))),
            },
            (None, [only]) => alone(only),
            (None, _) if !named.is_empty() => Ok(named),
            (None, _) => {
                let names = names().collect::<Vec<_>>().join(", ");
                Err(Failure::failed(format!("{file} has several curves; pick one with --row: {names}")))
            }
        }
    }
}
