//! A run's rows with every axis and every result, as JSON and as CSV.

use hitlab_import::weapon_table::inert;
use serde_json::{Map, Value as Json, json};

use crate::harness::{COMMON, POPULATION, Run};

pub fn json(run: &Run) -> Json {
    let sweep = &run.sweep;
    let row = |index: usize| {
        let mut row = labels(run, index);
        row.extend(run.rows[index].json(run.about()));
        if sweep.has_population() {
            row.insert("groups".to_owned(), group_rows(run, index).map(Json::Object).collect());
        }
        row
    };
    let rows: Vec<_> = (0..run.rows.len()).map(row).collect();
    let mut document = json!({ "bench": run.about().name, "seed": sweep.plan().seed, "rows": rows });
    if let Some(axis) = sweep.plan().axes.iter().find(|axis| axis.key == POPULATION) {
        document[POPULATION] = if let [only] = &axis.values[..] { json!(only) } else { json!(axis.values) };
    }
    document
}

/// Only a run that was given a population has that key.
fn labels(run: &Run, row: usize) -> Map<String, Json> {
    let about = run.about();
    let common = COMMON.iter().map(|common| &common.axis).filter(|_| !about.common.is_empty());
    let declared = common.chain(about.axes).map(|axis| axis.key).filter(|key| *key != POPULATION);
    run.sweep.labels(row, declared.chain(run.sweep.axes().iter().map(|axis| axis.key.as_str())))
}

fn group_rows(run: &Run, row: usize) -> impl Iterator<Item = Map<String, Json>> {
    let groups = run.sweep.groups(row).iter().zip(&run.rows[row].groups);
    groups.map(|(group, results)| group.labels().into_iter().chain(results.json(run.about())).collect())
}

/// With a population, each row is followed by one for each `group`.
fn flat_rows(run: &Run) -> Vec<Map<String, Json>> {
    let line = |(row, group): (usize, Option<usize>)| {
        let (mut line, whole) = (labels(run, row), &*run.rows[row]);
        if run.sweep.has_population() {
            let of = group.map(|group| &run.sweep.groups(row)[group]);
            line.insert("group".to_owned(), json!(of.map(|group| &group.name)));
            line.insert("share".to_owned(), json!(of.map_or(1.0, |group| group.share)));
            line.extend(of.and_then(|group| group.labels().remove_entry("rtt_ms")));
        }
        line.extend(group.map_or(whole, |group| &whole.groups[group]).json(run.about()));
        line
    };
    run.lines().map(line).collect()
}

/// The columns are JSON's keys, with an interval as `_low` and `_high`, and a named count as `key.name`.
pub fn csv(run: &Run) -> String {
    let rows = flat_rows(run);
    let mut header: Vec<String> = Vec::new();
    let mut pointers: Vec<String> = Vec::new();
    for (key, first) in rows.first().into_iter().flatten() {
        let inner: Vec<(String, String)> = if key.ends_with("_ci95") {
            vec![("_low".into(), "/0".into()), ("_high".into(), "/1".into())]
        } else if first.is_object() {
            let names = rows.iter().filter_map(|row| row[key].as_object()).flat_map(Map::keys);
            let names: std::collections::BTreeSet<&String> = names.collect();
            names.into_iter().map(|name| (format!(".{name}"), format!("/{name}"))).collect()
        } else {
            vec![Default::default()]
        };
        for (suffix, step) in inner {
            header.push(inert(&format!("{key}{suffix}")));
            pointers.push(format!("/{key}{step}"));
        }
    }
    let cells = |row: Map<String, Json>| {
        let row = Json::Object(row);
        let cell = |(pointer, name): (&String, &String)| match row.pointer(pointer) {
            Some(Json::String(text)) => inert(text),
            None if !name.contains("_ci95") => "0".to_owned(),
            None | Some(Json::Null) => String::new(),
            Some(value) => value.to_string(),
        };
        pointers.iter().zip(&header).map(cell).collect::<Vec<String>>()
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    for record in std::iter::once(header.clone()).chain(rows.into_iter().map(cells)) {
        // Writing to memory cannot fail.
        let _ = writer.write_record(record);
    }
    String::from_utf8_lossy(&writer.into_inner().expect("memory can be written to")).into_owned()
}
