//! The files that ship with Hitlab, and the field reference.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use hitlab_schema::{Asset, Field, Kind, Value};
use hitlab_sim::assets::weapon::Weapon;

use crate::platform::disk;
use crate::platform::disk::AssetKind;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn every_file_in_a_built_in_folder_is_built_in_and_valid() {
    for kind in AssetKind::ALL.into_iter().filter(|kind| !kind.folder.is_empty()) {
        let files = disk::list_files(&Path::new(ROOT).join(kind.folder)).unwrap();
        let mut on_disk: Vec<&str> = files.iter().map(|path| path.file_stem().unwrap().to_str().unwrap()).collect();
        let mut listed: Vec<&str> = kind.built_in.iter().map(|(name, _)| *name).collect();
        on_disk.sort_unstable();
        listed.sort_unstable();
        assert_eq!(listed, on_disk, "{}", kind.folder);
        for (name, text) in kind.built_in {
            (kind.check)(text).unwrap_or_else(|error| panic!("{}", error.in_file(name)));
        }
        (kind.check)("()").unwrap_or_else(|error| panic!("a {} of defaults: {error}", kind.name));
    }
}

#[test]
fn files_of_format_1_still_open() {
    let load =
        |name| disk::load_file::<Weapon>(&Path::new(ROOT).join("tests/it/documents/formats").join(name)).unwrap();
    assert_eq!(load("utf16-1.ron").name, "Fusil à pompe");
    let weapon = load("spellings-1.ron");
    let paths = ["name", "fire.rpm", "fire.pause_ms", "damage.legs", "damage.falloff.0.damage", "ammo.magazine"];
    let expected = [r#""The \"Classic\"""#, "600", "1000", "0.5", "25", "Some(30)"];
    assert_eq!(paths.map(|path| weapon.get(path).unwrap().to_string()), expected);
}

#[test]
fn the_field_reference_is_true() {
    let mut reference = Reference { page: INTRODUCTION.to_owned(), ..Reference::default() };
    for kind in AssetKind::ALL {
        reference.anchor(kind.schema, kind.name);
    }
    let contents = AssetKind::ALL.map(|kind| format!("[{}](#{})", kind.name, kind.name.to_lowercase()));
    writeln!(reference.page, "\n{}", contents.join(" · ")).unwrap();
    for kind in AssetKind::ALL {
        reference.file(kind);
    }
    let path = Path::new(ROOT).join("docs/reference/fields.md");
    if std::env::var_os("HITLAB_WRITE_DOCS").is_some() {
        fs::write(&path, &reference.page).unwrap();
    }
    let is_current = fs::read_to_string(path).unwrap().replace("\r\n", "\n") == reference.page;
    assert!(
        is_current,
        "docs/reference/fields.md is out of date: run `HITLAB_WRITE_DOCS=1 cargo test field_reference`"
    );
}

const INTRODUCTION: &str = "# Field reference

Every field of every kind of RON file. A field that is left out takes its default. Ranges include both ends, and hold for
each number of a tuple or a list. [Files](files.md) covers the syntax.

This page is generated from the schemas: `HITLAB_WRITE_DOCS=1 cargo test field_reference`.
";

#[derive(Default)]
struct Reference {
    page: String,
    /// Each type that has a heading: its name and help, which tell namesakes apart, and the heading.
    headings: Vec<((&'static str, &'static str), String)>,
    waiting: std::collections::VecDeque<(Kind, String)>,
    owner: &'static str,
}

fn identity(kind: Kind) -> (&'static str, &'static str) {
    match kind {
        Kind::Record(record) => (record.name, record.help),
        Kind::Choice(choice) => (choice.name, choice.help),
        _ => unreachable!("only records and choices have headings"),
    }
}

fn cell(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").replace('|', "\\|")
}

impl Reference {
    fn anchor(&mut self, kind: Kind, heading: &str) {
        self.headings.push((identity(kind), heading.to_owned()));
    }

    fn file(&mut self, kind: AssetKind) {
        self.owner = kind.name;
        let names: Vec<String> = kind.built_in.iter().map(|(name, _)| format!("`{name}`")).collect();
        let built_in = format!("\n\nBuilt in, from `{}/`: {}.", kind.folder, names.join(", "));
        let built_in = if names.is_empty() { String::new() } else { built_in };
        self.section(kind.schema, &format!("## {}", kind.name), &built_in);
        while let Some((kind, heading)) = self.waiting.pop_front() {
            self.section(kind, &format!("### {heading}"), "");
        }
    }

    fn section(&mut self, kind: Kind, heading: &str, more: &str) {
        let mut rows = Vec::new();
        match kind {
            Kind::Record(record) => {
                rows.extend(record.fields.iter().map(|field| self.row(&format!("`{}`", field.name), field)))
            }
            Kind::Choice(choice) => {
                for variant in choice.variants {
                    let content = variant.wrapped().map(|field| self.type_name(field.kind)).unwrap_or_default();
                    let range = variant.wrapped().and_then(Field::range_text).unwrap_or_default();
                    rows.push(format!("| **`{}`** | {content} | | {range} | {} |", variant.name, cell(variant.help)));
                    let named = variant.fields.iter().filter(|field| !field.name.is_empty());
                    rows.extend(named.map(|field| self.row(&format!("&emsp;`{}`", field.name), field)));
                }
            }
            _ => {}
        }
        let first = if matches!(kind, Kind::Choice(_)) { "One of" } else { "Field" };
        let header = format!("| {first} | Type | Default | Range | Meaning |\n|---|---|---|---|---|");
        write!(self.page, "\n{heading}\n\n{}{more}\n\n{header}\n{}\n", cell(identity(kind).1), rows.join("\n"))
            .unwrap();
    }

    fn row(&mut self, name: &str, field: &Field) -> String {
        let default = match ((field.default)(), field.kind) {
            (Value::Record(record, values), kind) => {
                let usual = kind.blank(None);
                let own =
                    record.fields.iter().zip(&values).zip(usual.children()).filter(|((_, own), usual)| own != usual);
                let own: Vec<String> = own.map(|((field, value), _)| format!("{}: {value}", field.name)).collect();
                format!("({})", own.join(", "))
            }
            (value, _) => value.to_string(),
        };
        let (kind, range) = (self.type_name(field.kind), field.range_text().unwrap_or_default());
        format!("| {name} | {kind} | `{}` | {range} | {} |", cell(&default), cell(field.help))
    }

    fn type_name(&mut self, kind: Kind) -> String {
        match kind {
            Kind::Bool => "true or false".to_owned(),
            Kind::F32 | Kind::F64 => "number".to_owned(),
            Kind::Integer { .. } => "whole number".to_owned(),
            Kind::Text => "text".to_owned(),
            Kind::Optional(inner) => format!("{} or `None`", self.type_name(*inner)),
            Kind::List(item) => format!("list of {}", self.type_name(*item)),
            Kind::Tuple(item, count) => format!("{count} × {}", self.type_name(*item)),
            Kind::Record(_) | Kind::Choice(_) => {
                let name = identity(kind).0;
                if self.headings.iter().all(|(known, _)| *known != identity(kind)) {
                    let heading = format!("{}: {name}", self.owner);
                    self.anchor(kind, &heading);
                    self.waiting.push_back((kind, heading));
                }
                let (_, heading) = self.headings.iter().find(|(known, _)| *known == identity(kind)).unwrap();
                format!("[{name}](#{})", heading.to_lowercase().replace(": ", "-"))
            }
        }
    }
}
