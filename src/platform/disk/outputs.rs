//! The kinds of file that Hitlab writes, and how an earlier one that holds nobody's work is told from any other file.
//!
//! The content alone decides, so a file is still known after a copy or a checkout. In doubt it is someone's work.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use hitlab_aim::settings::curves::CurveKind;
use hitlab_import::curves::export::CurveFormat;
use hitlab_import::curves::is_setting;
use hitlab_import::shot_log::LONGEST_LOG_LINE;
use hitlab_lab::harness::{About, COMMON, Run, VICTIM_RTT, report};
use hitlab_lab::registry;
use hitlab_lab::weapon::COLUMNS;
use hitlab_online::hub::HubInvite;
use hitlab_online::transport::{BadInvite, Invite};
use hitlab_schema::Kind;
use hitlab_sim::replay::file as clip_file;
use serde_json::Value;

use super::AssetKind;
use super::files::MAX_BYTES;

/// The signature and the header chunk, which every PNG file starts with.
const PNG_HEAD: usize = 33;
/// How each header in a log of the live link starts.
pub const LIVE_LOG_START: &str = r#"{"recorded_by":"hitlab listen","#;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputKind {
    /// What people go on to edit: an asset, a sheet, patch notes. An earlier one is never replaced unasked.
    Work,
    /// A benchmark's rows or a table of weapons' figures, as CSV.
    ResultsTable,
    Plot,
    Report,
    /// A PNG file that has been through [`marked_png`].
    Picture,
    ShotLog,
    /// What the live link has received. An earlier one is added to.
    LiveLog,
    Run,
    Clip,
    ClipJson,
    Curves(CurveFormat),
    Invite,
    HubInvite,
    /// An identity. An earlier one is never replaced.
    Secret,
    PosedObj,
    /// A file of the SDK, as this release has it.
    Sdk,
}

impl OutputKind {
    /// Whether `file` is missing, empty, or an earlier output of this kind that nobody has added to.
    pub fn may_replace(self, file: &Path) -> bool {
        let length = fs::metadata(file).ok().filter(fs::Metadata::is_file).map_or(0, |metadata| metadata.len());
        let bytes = |is_ours: &dyn Fn(&[u8]) -> bool| {
            length <= MAX_BYTES as u64 && fs::read(file).is_ok_and(|bytes| is_ours(&bytes))
        };
        // Version control may have changed the line ends.
        let text = |is_ours: &dyn Fn(&str) -> bool| {
            bytes(&|bytes| str::from_utf8(bytes).is_ok_and(|text| is_ours(&text.replace("\r\n", "\n"))))
        };
        length == 0
            || match self {
                Self::Work | Self::Secret => false,
                Self::ResultsTable => text(&is_results_table),
                Self::Plot => text(&report::is_svg),
                Self::Report => text(&report::is_html),
                Self::Picture => bytes(&is_marked_png),
                Self::ShotLog => File::open(file).is_ok_and(is_own_shot_log),
                Self::LiveLog => {
                    let mut start = [0; LIVE_LOG_START.len()];
                    let read = File::open(file).and_then(|mut file| file.read_exact(&mut start));
                    read.is_ok() && start == LIVE_LOG_START.as_bytes()
                }
                Self::Run => text(&is_bare_run),
                Self::Clip => bytes(&|bytes| clip_file::read(bytes).is_ok_and(|clip| clip.notes.is_empty())),
                Self::ClipJson => text(&is_clip_json),
                Self::Curves(format) => text(&|text| is_curve_export(format, text)),
                Self::PosedObj => text(&hitlab_import::model::is_posed_obj),
                Self::HubInvite => text(&|text| text.parse::<HubInvite>().is_ok()),
                Self::Sdk => text(&hitlab_sdk::is_shipped),
                Self::Invite => {
                    text(&|text| matches!(text.parse(), Ok(Invite { key: Some(_), .. }) | Err(BadInvite::Old)))
                }
            }
    }
}

/// A column or a line of someone's own makes it their sheet.
fn is_results_table(text: &str) -> bool {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let Ok(headings) = reader.headers().cloned() else { return false };
    let of_weapons = headings.get(0) == Some("name")
        && headings.iter().next_back() == Some("file")
        && headings.iter().all(|heading| COLUMNS.iter().any(|column| column.key == heading));
    let of_a_run = headings.iter().next_back() == Some("simulated_s")
        && registry::all().any(|bench| headings.iter().all(|heading| is_column_of(bench.about(), heading)));
    (of_weapons || of_a_run) && reader.records().all(|record| record.is_ok())
}

fn is_column_of(about: &About, heading: &str) -> bool {
    let key = heading.split(['.', '[']).next().unwrap_or(heading);
    let key = key.split("_ci95").next().unwrap_or(key);
    let is_field = |kind: &AssetKind| {
        let has_field =
            matches!(kind.schema, Kind::Record(record) if record.fields.iter().any(|field| field.name == key));
        has_field || kind.name.eq_ignore_ascii_case(key)
    };
    ["simulated_s", VICTIM_RTT, "group", "share"].contains(&key)
        || about.metric(key).is_some()
        || about.axes.iter().chain(COMMON.iter().map(|common| &common.axis)).any(|axis| axis.key == key)
        // An axis that sets a field is headed by that field's path.
        || heading.contains('.') && !heading.contains(' ')
        || AssetKind::ALL.iter().any(is_field)
}

fn is_own_shot_log(file: File) -> bool {
    let (mut reader, mut line) = (BufReader::new(file), Vec::new());
    loop {
        line.clear();
        match reader.by_ref().take(LONGEST_LOG_LINE as u64).read_until(b'\n', &mut line) {
            Ok(0) => return true,
            Ok(_) if line.starts_with(report::SHOT_LINE_START.as_bytes()) => {}
            _ => return false,
        }
    }
}

fn is_bare_run(text: &str) -> bool {
    hitlab_schema::document::named_kind(text) == Some("Run")
        && !has_comment(text)
        && Run::from_text(text).is_ok_and(|run| run.notes.trim().is_empty())
}

/// Outside a string, a slash in RON can only start a comment.
fn has_comment(ron: &str) -> bool {
    let (mut letters, mut in_string) = (ron.chars(), false);
    while let Some(letter) = letters.next() {
        match letter {
            '\\' if in_string => _ = letters.next(),
            '"' => in_string = !in_string,
            '/' if !in_string => return true,
            _ => {}
        }
    }
    false
}

fn is_clip_json(text: &str) -> bool {
    text.starts_with(r#"{"format":"#)
        && [r#","title":"#, r#","killer":"#, r#","round_trips":"#].iter().all(|key| text.contains(key))
        && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

/// An engine or a spreadsheet that has saved the file has laid it out in its own way.
fn is_curve_export(format: CurveFormat, text: &str) -> bool {
    let json = |is_ours: &dyn Fn(&Value) -> bool| {
        serde_json::from_str::<Value>(text).is_ok_and(|value| format!("{value:#}\n") == text && is_ours(&value))
    };
    let line_starts = |end: char| text.lines().map(move |line| line.split(end).next().unwrap_or(line));
    match format {
        CurveFormat::UnrealCsv => {
            line_starts(',').filter(|name| !is_setting(name)).eq(["Name"].into_iter().chain(CurveKind::NAMES))
        }
        CurveFormat::Godot => {
            text.starts_with("[gd_resource type=\"Curve\" format=3]\n")
                && (line_starts(' ').filter(|key| *key != "metadata/profile")).eq([
                    "[gd_resource",
                    "",
                    "[resource]",
                    "resource_name",
                    "_data",
                    "point_count",
                ])
                && CurveKind::NAMES.iter().any(|name| text.contains(&format!("resource_name = \"{name}")))
        }
        CurveFormat::Unity => json(&|value| {
            let names = value["curves"].as_array().into_iter().flatten().map(|curve| curve["name"].as_str());
            value.as_object().is_some_and(|keys| keys.keys().filter(|key| *key != "settings").count() == 2)
                && names.eq(CurveKind::NAMES.map(Some))
        }),
        CurveFormat::Json => json(&|value| {
            value["format"].is_u64() && CurveKind::NAMES.iter().all(|name| value["curves"][name].is_array())
        }),
    }
}

/// Adds a text chunk that names Hitlab and holds the checksum of the rest, so that an edited picture is no longer ours.
pub fn marked_png(png: &[u8]) -> Vec<u8> {
    let (head, rest) = png.split_at(PNG_HEAD);
    [head, &png_mark(rest), rest].concat()
}

fn png_mark(rest: &[u8]) -> Vec<u8> {
    let chunk = format!("tEXtSoftware\0Hitlab {:08x}", crc32fast::hash(rest)).into_bytes();
    [&(chunk.len() as u32 - 4).to_be_bytes()[..], &chunk, &crc32fast::hash(&chunk).to_be_bytes()].concat()
}

fn is_marked_png(png: &[u8]) -> bool {
    let parts = png.get(PNG_HEAD..).and_then(|body| body.split_at_checked(png_mark(&[]).len()));
    parts.is_some_and(|(mark, rest)| mark == png_mark(rest))
}
