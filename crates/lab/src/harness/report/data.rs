//! A run's rows with every axis and every result, as JSON and as CSV.

use hitlab_import::weapon_table::inert;
use serde_json::{Map, Value as Json, json};

use crate::harness::{COMMON, Run};

pub fn json(run: &Run) -> Json {
    json!({ "bench": run.about().name, "seed": run.sweep.plan().seed, "rows": rows(run) })
}

fn rows(run: &Run) -> Vec<Map<String, Json>> {
    let (sweep, about) = (&run.sweep, run.about());
    let common = COMMON.iter().map(|common| &common.axis).filter(|_| !about.common.is_empty());
    let declared = common.chain(about.axes).map(|axis| axis.key);
    let keys: Vec<&str> = declared.chain(sweep.axes().iter().map(|axis| axis.key.as_str())).collect();
    let row = |index: usize| {
        sweep.labels(index, keys.iter().copied()).into_iter().chain(run.rows[index].tally.json(about)).collect()
    };
    (0..run.rows.len()).map(row).collect()
}

/// The columns are JSON's keys, with an interval as `_low` and `_high`, and a named count as `key.name`.
pub fn csv(run: &Run) -> String {
    let rows = rows(run);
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
