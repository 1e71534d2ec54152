//! One axis of a plan, with its values read, and how each changes a setup.

use std::sync::Arc;

use hitlab_aim::settings::AimProfile;
use hitlab_schema::{Asset, Value};
use hitlab_sim::assets::bundle::{Bundle, BundleError, MAIN, Payload};
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::link::Link;
use hitlab_sim::assets::recording::Recording;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::weapon::Weapon;

use super::axis::{AxisFileKind, AxisValues, NO_RECORDING};
use super::common::{COMMON, Common};
use super::experiment::About;
use super::level::AxisLevel;
use super::metric::heading;
use super::plan::{AxisFile, PlannedAxis};
use super::population::{LoadedGroup, LoadedPopulation};

pub struct SweptAxis {
    pub key: String,
    pub label: String,
    pub unit: &'static str,
    pub levels: Vec<AxisLevel>,
    /// Each level in short, without its unit: a file goes by the last part of its path.
    pub names: Vec<String>,
    effect: AxisEffect,
}

enum AxisEffect {
    /// The experiment reads it.
    Own,
    Fields(&'static Common),
    /// With the one seat that gets them, if not both do.
    Files(Vec<LoadedAxisFile>, Option<usize>),
    /// The key is the field's path.
    Field(Vec<String>),
}

enum LoadedAxisFile {
    Link(Box<Link>, Option<Arc<Recording>>),
    Population(Option<LoadedPopulation>),
    Recording(Option<Arc<Recording>>),
    Weapon(Box<Weapon>),
    Character(Box<Character>),
    Profile(Box<AimProfile>),
}

impl SweptAxis {
    /// The error is a cause for users.
    pub fn new(about: &About, planned: &PlannedAxis, base: &Setup, files: &[AxisFile]) -> Result<Self, String> {
        let PlannedAxis { key, values } = planned;
        if values.is_empty() {
            return Err("it has no value".to_owned());
        }
        let (levels, effect): (Vec<AxisLevel>, _) = match about.axis(key) {
            None => {
                refuse_file_names(key)?;
                (values.iter().map(|text| field_level(base, key, text)).collect(), AxisEffect::Field(values.clone()))
            }
            Some(axis) => {
                let effect = match (axis.takes, Common::named(key)) {
                    (AxisValues::Files(kind), _) => {
                        let load = |name: &String| LoadedAxisFile::find(kind, key, name, files);
                        AxisEffect::Files(values.iter().map(load).collect::<Result<_, _>>()?, axis.seat())
                    }
                    (_, Some(common)) if about.axes.iter().all(|own| own.key != key) => AxisEffect::Fields(common),
                    _ => AxisEffect::Own,
                };
                (values.iter().map(|text| axis.takes.parse(text)).collect::<Result<_, _>>()?, effect)
            }
        };
        let (label, unit) = describe_axis(about, base, key);
        let names = names(&levels, matches!(effect, AxisEffect::Files(..)));
        Ok(Self { key: key.clone(), label, unit, levels, names, effect })
    }

    /// Whole files go in first and single fields last, so that the finer setting wins.
    pub(super) fn order(&self) -> usize {
        let common = COMMON.iter().position(|common| common.axis.key == self.key);
        common.unwrap_or(COMMON.len() + usize::from(!matches!(self.effect, AxisEffect::Files(..))))
    }

    /// Empty unless that value is a population.
    pub(super) fn groups(&self, position: usize) -> &[LoadedGroup] {
        match &self.effect {
            AxisEffect::Files(files, _) if let LoadedAxisFile::Population(Some(loaded)) = &files[position] => {
                &loaded.groups
            }
            _ => &[],
        }
    }

    /// `group` says which of a population's groups plays.
    pub(super) fn apply(&self, position: usize, group: usize, setup: &mut Setup) -> Result<(), String> {
        match &self.effect {
            AxisEffect::Own => {}
            AxisEffect::Fields(common) => {
                let level = &self.levels[position];
                let text = level.number().map_or(level.to_string(), |number| (number * common.share).to_string());
                let settings: Vec<(&str, &str)> = common.paths.iter().map(|path| (*path, text.as_str())).collect();
                setup.scenario.set_all(&settings).map_err(|error| error.to_string())?;
                if self.key == "rtt_ms" {
                    // A recording would replace the round trip that was asked for.
                    setup.recordings = [None, None];
                    setup.each_link(|link| link.recording = None);
                }
            }
            AxisEffect::Files(files, None) => files[position].apply(self.levels[position].to_string(), group, setup),
            AxisEffect::Files(files, Some(seat)) => {
                files[position].give(self.levels[position].to_string(), *seat, setup)
            }
            AxisEffect::Field(texts) => setup.set(&self.key, &texts[position]).map_err(|error| error.to_string())?,
        }
        Ok(())
    }

    pub fn is_numeric(&self) -> bool {
        self.levels.iter().all(|level| level.number().is_some())
    }

    pub fn heading(&self) -> String {
        heading(&self.label, self.unit)
    }

    /// One value so that it makes sense alone, such as `Rewind cap 100 ms` or `exact`.
    pub fn phrase(&self, position: usize) -> String {
        let name = &self.names[position];
        if name == NO_RECORDING && matches!(self.key.as_str(), "trace" | "population") {
            return format!("No {}", self.label.to_lowercase());
        }
        let speaks_for_itself =
            self.levels[position].number().is_none() && !matches!(self.effect, AxisEffect::Field(_));
        if speaks_for_itself { name.clone() } else { format!("{} {}", self.label, self.quantity(position)) }
    }

    pub fn quantity(&self, position: usize) -> String {
        let gap = if matches!(self.unit, "" | "%" | "°") { "" } else { " " };
        let unit = if self.levels[position].number().is_some() { [gap, self.unit].concat() } else { String::new() };
        format!("{}{unit}", self.names[position])
    }
}

/// The label and unit of an axis or a field. A field's label names its parents, since many are just "Latency".
pub fn describe_axis(about: &About, setup: &Setup, key: &str) -> (String, &'static str) {
    if let Some(axis) = about.axis(key) {
        return (axis.label.to_owned(), axis.unit);
    }
    let Some(field) = setup.field(key) else { return (key.to_owned(), "") };
    let parents = key.match_indices('.').map(|(end, _)| &key[..end]);
    let labels = parents.filter_map(|parent| setup.field(parent)).map(|field| field.label).chain([field.label]);
    let mut labels: Vec<&str> = labels.filter(|label| !matches!(*label, "Netcode" | "Link" | "Weapon" | "")).collect();
    labels.dedup();
    let words =
        labels.iter().enumerate().map(|(at, label)| if at == 0 { (*label).into() } else { label.to_lowercase() });
    let label = words.collect::<Vec<String>>().join(" ");
    (if label.is_empty() { key.to_owned() } else { label }, field.unit)
}

pub(super) fn level_of(value: &Value) -> AxisLevel {
    match value {
        Value::Text(text) => AxisLevel::Word(text.clone()),
        _ => value.as_f64().map_or_else(|| AxisLevel::Word(value.to_string()), AxisLevel::Number),
    }
}

/// The value as the field would hold it, so that `1e2` and `100` are one level. A bad one is reported with its cell.
fn field_level(base: &Setup, path: &str, text: &str) -> AxisLevel {
    let mut setup = base.clone();
    let held = setup.set(path, text).ok().and_then(|()| setup.get(path)).filter(|value| value.fields().is_empty());
    let as_typed =
        || text.parse().ok().filter(|x: &f64| x.is_finite()).map_or(AxisLevel::Word(text.into()), AxisLevel::Number);
    held.as_ref().map_or_else(as_typed, level_of)
}

/// These fields only say where a part of the setup came from, so setting one would change nothing.
fn refuse_file_names(path: &str) -> Result<(), String> {
    let instead = match path.strip_prefix("scenario.").unwrap_or(path) {
        name @ ("weapon" | "character" | "profile") => format!("use the `{name}` axis"),
        "map" | "sidearm" => "name it in a scenario file".to_owned(),
        seat if let Some(("shooter" | "victim", name @ ("weapon" | "character" | "profile"))) =
            seat.split_once('.') =>
        {
            format!("use the `{name}` axis")
        }
        _ if matches!(
            path.rsplit('.').next(),
            Some("recording" | "column" | "host" | "decimal" | "unit" | "time_unit")
        ) =>
        {
            "use the `trace` axis".to_owned()
        }
        _ => return Ok(()),
    };
    Err(format!("this field names a file; {instead}"))
}

fn names(levels: &[AxisLevel], are_files: bool) -> Vec<String> {
    let whole: Vec<String> = levels.iter().map(AxisLevel::to_string).collect();
    let last = |path: &String| path.rsplit(['/', '\\']).next().unwrap_or(path).trim_end_matches(".ron").to_owned();
    let distinct = |names: &[String]| names.iter().collect::<std::collections::BTreeSet<_>>().len();
    let short: Vec<String> = whole.iter().map(last).collect();
    if are_files && distinct(&short) == distinct(&whole) { short } else { whole }
}

impl LoadedAxisFile {
    fn find(kind: AxisFileKind, key: &str, name: &str, files: &[AxisFile]) -> Result<Self, String> {
        match files.iter().find(|file| file.axis == key && file.name == name) {
            Some(file) => Self::read(kind, &file.contents).map_err(|error| format!("{name}: {error}")),
            None if kind == AxisFileKind::Recording && name == NO_RECORDING => Ok(Self::Recording(None)),
            None if kind.is_none(name) => Ok(Self::Population(None)),
            None => Err(format!("the plan holds no file named `{name}`")),
        }
    }

    fn read(kind: AxisFileKind, contents: &Bundle) -> Result<Self, BundleError> {
        let recording = contents.find_payload(MAIN)?;
        Ok(match kind {
            AxisFileKind::Link => Self::Link(Box::new(contents.get(MAIN)?), recording),
            AxisFileKind::Population => Self::Population(Some(LoadedPopulation::from_bundle(contents)?)),
            AxisFileKind::Recording if recording.is_some() => Self::Recording(recording),
            AxisFileKind::Recording => return Err(BundleError::Missing { kind: Recording::KIND, name: MAIN.into() }),
            AxisFileKind::Weapon => Self::Weapon(Box::new(contents.get(MAIN)?)),
            AxisFileKind::Character => Self::Character(Box::new(contents.get(MAIN)?)),
            AxisFileKind::Profile => Self::Profile(Box::new(contents.get(MAIN)?)),
        })
    }

    /// Gives it to one seat. A field's path then leads where it does in any benchmark: to the first seat's weapon and
    /// aim profile, and to the second's character.
    fn give(&self, name: String, seat: usize, setup: &mut Setup) {
        let (named, own) = (&mut setup.scenario.seats_mut()[seat], &mut setup.seats[seat]);
        match self {
            Self::Weapon(weapon) => (named.weapon, own.weapon) = (Some(name), Some(Weapon::clone(weapon))),
            Self::Character(body) => (named.character, own.character) = (Some(name), Some(Character::clone(body))),
            Self::Profile(profile) => (named.profile, own.profile) = (Some(name), Some(AimProfile::clone(profile))),
            Self::Link(..) | Self::Population(_) | Self::Recording(_) => unreachable!("no axis gives one side a link"),
        }
        *setup = setup.clone().focused_on_the_shot();
    }

    fn apply(&self, name: String, group: usize, setup: &mut Setup) {
        let scenario = &mut setup.scenario;
        match self {
            Self::Link(link, recording) => {
                (scenario.shooter.link, setup.recordings[0]) = (Link::clone(link), recording.clone())
            }
            Self::Population(loaded) => loaded.iter().for_each(|loaded| loaded.groups[group].seat(setup)),
            Self::Recording(recording) => {
                (scenario.shooter.link.recording, setup.recordings[0]) =
                    (recording.as_ref().map(|_| name), recording.clone());
            }
            Self::Weapon(weapon) => (scenario.weapon, setup.weapon) = (name, Weapon::clone(weapon)),
            Self::Character(character) => (scenario.character, setup.character) = (name, Character::clone(character)),
            Self::Profile(profile) => (scenario.profile, setup.profile) = (name, AimProfile::clone(profile)),
        }
    }
}
