//! Tells from its contents what a table or a text could be. Where it could be several things, all are given.

use crate::curves;
use crate::pings::{self, RecordingAnswers};
use crate::text::{self, NotText};
use crate::weapon_table::{OpenWorkbook, Sheet, is_workbook};

/// Of a text, this much is looked at.
const HEAD_BYTES: usize = 256 << 10;
/// Titles and headings are within this many lines.
const HEADING_LINES: usize = 3;
const PING_WORDS: &[&str] = &["ping", "rtt", "latency", "latenz", "roundtrip"];
const PLAYER_WORDS: &[&str] = &[
    "player", "players", "playerid", "user", "users", "userid", "account", "count", "share", "weight", "sessions",
    "region", "country", "platform",
];
const CLOCK_WORDS: &[&str] = &["time", "timestamp", "t", "date", "zeit", "elapsed", "seq", "sequence", "bytes"];
const CURVE_WORDS: &[&str] = &["curve", "response", "input", "output", "deflection", "stick", "strength"];
/// What only an engine's or Hitlab's own curve file holds.
const CURVE_MARKS: &[&str] = &["\":", "[gd_", "m_Curve:", "Keys=(("];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataKind {
    WeaponTable,
    AimCurve,
    PlayerTable,
    PingRecording,
}

/// What these bytes could be: one kind if that is clear, and none if they are neither text nor a workbook.
pub fn possible_kinds(bytes: &[u8]) -> Vec<DataKind> {
    if is_workbook(bytes) {
        return of_workbook(bytes);
    }
    let text = text::preview(&bytes[..bytes.len().min(HEAD_BYTES)]);
    if text::decode(bytes).is_err_and(|error| matches!(error, NotText::Binary)) {
        return Vec::new();
    }
    // The last line of a head is cut short.
    of_text(text.rsplit_once('\n').filter(|_| bytes.len() > HEAD_BYTES).map_or(text.as_str(), |(whole, _)| whole))
}

fn of_workbook(bytes: &[u8]) -> Vec<DataKind> {
    // Its importer says what is wrong with it.
    let Ok(mut book) = OpenWorkbook::new(bytes) else { return vec![DataKind::WeaponTable] };
    let mut has_pings = false;
    for name in book.names(false) {
        let Ok(sheet) = book.sheet_as_csv(&name) else { continue };
        if Sheet::is_of_weapons(&sheet) {
            return vec![DataKind::WeaponTable];
        }
        has_pings |= is_headed(&sheet, PING_WORDS);
    }
    if has_pings { vec![DataKind::PlayerTable] } else { vec![DataKind::WeaponTable, DataKind::PlayerTable] }
}

fn of_text(text: &str) -> Vec<DataKind> {
    use DataKind::{AimCurve, PingRecording, PlayerTable, WeaponTable};
    if Sheet::is_of_weapons(text) {
        return vec![WeaponTable];
    }
    let (is_curve, names_a_ping) = (curves::import::read(text).is_ok(), is_headed(text, PING_WORDS));
    let is_marked = CURVE_MARKS.iter().any(|mark| text.contains(mark));
    if is_curve && (is_marked || is_headed(text, CURVE_WORDS) && !names_a_ping) {
        return vec![AimCurve];
    }
    let recording = pings::read(text, &RecordingAnswers::default());
    let is_recording = recording.as_ref().err().is_none_or(|error| error.question().is_some());
    match (is_headed(text, PLAYER_WORDS), is_headed(text, CLOCK_WORDS)) {
        (true, false) if names_a_ping => vec![PlayerTable],
        (false, true) if names_a_ping || is_recording && !is_curve => vec![PingRecording],
        _ if is_curve && !names_a_ping && is_recording => vec![AimCurve, PingRecording, PlayerTable],
        _ if is_curve && !names_a_ping => vec![AimCurve],
        _ if names_a_ping || is_recording => vec![PingRecording, PlayerTable],
        _ => vec![WeaponTable, AimCurve, PlayerTable, PingRecording],
    }
}

fn is_headed(text: &str, known: &[&str]) -> bool {
    let lines = text.split(['\n', '\r']).filter(|line| line.contains(char::is_alphanumeric)).take(HEADING_LINES);
    let mut words = lines.flat_map(|line| line.split(|letter: char| !letter.is_alphabetic()));
    words.any(|word| known.iter().any(|known| word.eq_ignore_ascii_case(known)))
}
