//! The settings that differ between two runs.

use hitlab_schema::{Reflect, Value, join_path};
use hitlab_sim::assets::setup::Setup;

use super::cell::Cell;
use super::common::{COMMON, Common};
use super::population::LoadedGroup;
use super::run::Run;
use super::swept::{describe_axis, level_of};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    /// An axis's key or a field's path.
    pub key: String,
    pub label: String,
    pub unit: &'static str,
    pub a: String,
    pub b: String,
}

/// A key with its two values.
type Differing = (String, [String; 2]);

/// `rows` are a matched pair, so the axes that rows are matched on do not show.
pub fn differing(runs: [&Run; 2], rows: [usize; 2]) -> Vec<Setting> {
    let about = runs[0].about();
    let [Ok(a), Ok(b)] = [0, 1].map(|side| runs[side].sweep.cell(rows[side])) else { return Vec::new() };
    let mut found: Vec<Differing> = Vec::new();
    if !about.common.is_empty() {
        for ((prefix, a), (_, b)) in parts(&a.setup).into_iter().zip(parts(&b.setup)) {
            walk(prefix, [&a, &b], &mut found);
        }
        found.extend(recordings([&a.setup, &b.setup]));
        let groups = [0, 1].map(|side| runs[side].sweep.groups(rows[side]));
        if groups.iter().any(|groups| !groups.is_empty()) {
            // The cells have only the first group's connection.
            let is_connection = |path: &str| path.starts_with("shooter.link") || path == "shooter's recording";
            let is_for_both = |(path, values): &Differing, all: &[Differing]| {
                all.contains(&(path.replacen("shooter", "victim", 1), values.clone()))
            };
            let all = found.clone();
            found.retain(|entry| !is_connection(&entry.0) || is_for_both(entry, &all));
            found.extend(populations(groups));
        }
        COMMON.iter().rev().for_each(|common| gather(common, [&a, &b], &mut found));
    }
    let own = a.own.iter().zip(&b.own).map(|((key, a), (_, b))| ((*key).to_owned(), [a.to_string(), b.to_string()]));
    found.extend(own);
    let described = found.into_iter().map(|(key, values)| (describe_axis(about, &a.setup, &key), key, values));
    let of_run = [
        ("seed", "Seed", runs.map(|run| run.sweep.plan().seed.to_string())),
        (about.amount.noun(), "Amount", runs.map(|run| run.sweep.plan().amount.to_string())),
        ("version", "Hitlab version", runs.map(|run| run.version.clone())),
    ];
    let of_run = of_run.into_iter().map(|(key, label, values)| ((label.to_owned(), ""), key.to_owned(), values));
    let settings = described.chain(of_run).map(|((label, unit), key, [a, b])| Setting { key, label, unit, a, b });
    settings.filter(|setting| setting.a != setting.b).collect()
}

fn parts(setup: &Setup) -> [(&'static str, Value); 9] {
    [
        ("", setup.scenario.to_value()),
        ("weapon", setup.weapon.to_value()),
        ("sidearm", setup.sidearm.to_value()),
        ("character", setup.character.to_value()),
        ("profile", setup.profile.to_value()),
        ("red.weapon", setup.seats[1].weapon.to_value()),
        ("red.profile", setup.seats[1].profile.to_value()),
        ("blue.character", setup.seats[0].character.to_value()),
        ("map", setup.map.to_value()),
    ]
}

fn walk(path: &str, [a, b]: [&Value; 2], found: &mut Vec<Differing>) {
    let same_shape = match (a, b) {
        (Value::Variant(_, a, _), Value::Variant(_, b, _)) => a == b,
        _ => !a.children().is_empty() && a.children().len() == b.children().len(),
    };
    if a != b && !same_shape {
        found.push((path.to_owned(), [a, b].map(brief)));
    } else if a != b {
        for (index, (in_a, in_b)) in a.children().iter().zip(b.children()).enumerate() {
            let name = a.fields().get(index).map_or(index.to_string(), |field| field.name.to_owned());
            walk(&join_path(path, if a.is_wrapper() { "" } else { &name }), [in_a, in_b], found);
        }
    }
}

fn brief(value: &Value) -> String {
    const LONGEST: usize = 60;
    match (value, level_of(value).to_string()) {
        (Value::Optional(Some(inner)), _) => brief(inner),
        (Value::List(items), text) if text.len() > LONGEST => format!("{} items", items.len()),
        (Value::Record(..), text) if text.len() > LONGEST => value.at("name").map_or(text, brief),
        (_, text) => text,
    }
}

/// Two recordings can differ and have one name.
fn recordings(setups: [&Setup; 2]) -> impl Iterator<Item = Differing> {
    ["shooter", "victim"].into_iter().enumerate().filter_map(move |(seat, name)| {
        let [a, b] = setups.map(|setup| setup.recordings[seat].as_deref());
        let summaries = [a?, b?].map(|recording| recording.summary());
        let values =
            summaries.map(|of| format!("{} replies, {} lost, median {} ms", of.replies, of.lost, of.median_ms));
        Some((format!("{name}'s recording"), values))
    })
}

/// Each group, by its name.
fn populations(sides: [&[LoadedGroup]; 2]) -> Vec<Differing> {
    let mut found: Vec<Differing> = Vec::new();
    for LoadedGroup { name, .. } in sides.into_iter().flatten() {
        let told = |group: &LoadedGroup| format!("{:.1}% at {}", 100.0 * group.share, group.connection());
        let named = |groups: &[LoadedGroup]| groups.iter().filter(|it| it.name == *name).map(told).collect::<Vec<_>>();
        let values = sides.map(named).map(|all| if all.is_empty() { "none".to_owned() } else { all.join("; ") });
        let entry = (format!("group {name}"), values);
        found.extend((!found.contains(&entry)).then_some(entry));
    }
    found
}

/// Replaces the fields that one common axis accounts for with that axis.
fn gather(common: &Common, cells: [&Cell; 2], found: &mut Vec<Differing>) {
    let is_its = |(path, _): &Differing| common.paths.contains(&path.as_str());
    let its: Vec<&Differing> = found.iter().filter(|entry| is_its(entry)).collect();
    if its.first().is_some_and(|first| its.len() == common.paths.len() && its.iter().all(|other| other.1 == first.1)) {
        found.retain(|entry| !is_its(entry));
        found.insert(0, (common.axis.key.to_owned(), cells.map(|cell| common.read(cell).to_string())));
    }
}
