//! A histogram's buckets, such as `30-60 ms` and `150+`, in the ping's column.

use std::collections::BTreeMap;

use super::rows::PlayerRow;
use crate::pings::columns::{self, PingColumn};
use crate::pings::error::excerpt;
use crate::pings::grid::GridRow;
use crate::pings::number::TimeUnit;

/// A bucket's players are spread over pings this far apart, which is the step of a rewind cap.
const SLICE_MS: f64 = 5.0;
const MOST_SLICES: usize = 40;
/// A long table gets fewer slices in each row.
const MOST_SLICES_IN_ALL: usize = 100_000;

struct PingRange<'a> {
    low: u32,
    /// `None` for `150+`.
    high: Option<u32>,
    unit: &'a str,
}

impl<'a> PingRange<'a> {
    fn read(cell: &'a str) -> Option<Self> {
        let (ends, after) = cell.split_at(cell.rfind(|c: char| c.is_ascii_digit())? + 1);
        let unit = Some(after.trim_matches([' ', '+'])).filter(|it| it.is_empty() || TimeUnit::named(it).is_some())?;
        let whole = |end: &str| end.trim().strip_suffix(unit).unwrap_or(end).trim().parse::<u32>().ok();
        if let Some(low) = ends.strip_prefix(['>', '≥']).or(after.contains('+').then_some(ends)) {
            return Some(Self { low: whole(low.trim_start_matches('='))?, high: None, unit });
        }
        let (low, high) = ends.split_once(['-', '–']).or_else(|| ends.split_once(" to "))?;
        let (low, high) = (whole(low)?, whole(high)?);
        (low < high).then_some(Self { low, high: Some(high), unit })
    }
}

/// Writes each bucket as its upper end. Returns, by line, its lower end as a share of that.
pub fn to_upper_ends(
    all: &[PingColumn],
    rows: &mut [GridRow],
    wanted: Option<&str>,
    notes: &mut Vec<String>,
) -> BTreeMap<usize, f64> {
    let has_ranges = |column: &&PingColumn| rows.iter().any(|row| PingRange::read(row.cell(column.index)).is_some());
    let column = match wanted {
        Some(wanted) => columns::picked(all, wanted).ok(),
        None => all.iter().filter(|column| column.name.is_round_trip()).find(has_ranges),
    };
    let mut starts = BTreeMap::new();
    let Some(column) = column else { return starts };
    let mut open_ended = None;
    for row in rows {
        let Some(PingRange { low, high, unit }) = PingRange::read(row.cell(column.index)) else { continue };
        starts.insert(row.line, high.map_or(1.0, |high| f64::from(low) / f64::from(high)));
        let end = format!("{} {unit}", high.unwrap_or(low)).trim_end().to_owned();
        let written = std::mem::replace(&mut row.cells[column.index], end);
        open_ended = high.is_none().then_some(written).or(open_ended);
    }
    if !starts.is_empty() {
        notes.push(format!(
            "The players of each range in column `{}` are spread evenly over it.",
            excerpt(&column.label)
        ));
    }
    notes.extend(open_ended.map(|written| {
        format!("`{}` has no upper end, so its players count at its lower one. Give it one.", excerpt(&written))
    }));
    starts
}

/// Each bucket as several rows of one ping, so that a cap can fall inside it.
pub fn spread(rows: Vec<PlayerRow>) -> Vec<PlayerRow> {
    let most = (MOST_SLICES_IN_ALL / rows.len().max(1)).clamp(1, MOST_SLICES) as f64;
    let slices = |row: PlayerRow| {
        let count = (row.range_ms / SLICE_MS).round().clamp(1.0, most);
        (0..count as u32).rev().map(move |slice| PlayerRow {
            weight: row.weight / count,
            rtt_ms: row.rtt_ms - row.range_ms * (f64::from(slice) + 0.5) / count,
            range_ms: 0.0,
            ..row.clone()
        })
    };
    rows.into_iter().flat_map(slices).collect()
}
