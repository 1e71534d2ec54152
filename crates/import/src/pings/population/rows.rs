//! Reads each row of a table as one connection, and how many players it stands for.

use std::collections::BTreeMap;

use hitlab_sim::time::{Span, ms};

use super::options::{LossUnit, PopulationError, PopulationOptions};
use crate::pings::columns::{self, Content, PingColumn};
use crate::pings::error::excerpt;
use crate::pings::grid::GridRow;
use crate::pings::number::{TimeUnit, means_lost};
use crate::pings::table::PingTable;
use crate::table::Number;

/// Nobody plays at more. Such a value is a logger's mark for "no reply", as 9999 is.
const SLOWEST: Span = ms(5000);
/// The words of a heading that says how many a row stands for.
const AMOUNTS: &[&str] = &[
    "players",
    "users",
    "count",
    "weight",
    "share",
    "percent",
    "pct",
    "samples",
    "sessions",
    "frequency",
    "n",
    "anzahl",
];
const AROUND_AMOUNTS: &[&str] = &["player", "user", "sample", "session", "number", "num", "of", "total"];
const PLAYERS: &[&str] = &["player", "user", "account", "client", "userid", "playerid", "username", "uid", "steam"];
const LOSSES: &[&str] = &["loss", "packetloss", "paketverlust"];

#[derive(Clone)]
pub struct PlayerRow {
    /// Its value in the column to group by.
    pub label: String,
    pub weight: f64,
    pub rtt_ms: f64,
    /// How far below `rtt_ms` its players reach, if it is a histogram's bucket.
    pub range_ms: f64,
    pub jitter_ms: Option<f64>,
    pub loss_percent: Option<f64>,
}

/// `trip` is the ping's column, and `starts` has the lower end of each line's bucket, as a share of its ping.
/// A workbook holds a cell that shows `1%` as 0.01, whatever its heading says.
pub fn read(
    table: &PingTable,
    (trip, starts): (usize, &BTreeMap<usize, f64>),
    options: &PopulationOptions,
    is_workbook: bool,
    notes: &mut Vec<String>,
) -> Result<Vec<PlayerRow>, PopulationError> {
    let trips = table.round_trips(&table.columns[trip], notes)?;
    let trips: Vec<Option<Span>> = trips.into_iter().map(|trip| trip.filter(|trip| *trip <= SLOWEST)).collect();
    let unusable = trips.iter().filter(|trip| trip.is_none()).count();
    if unusable > 0 {
        notes.push(format!("Rows left out, with no ping or one over {} ms: {unusable}.", SLOWEST.ms()));
    }
    let mut reader = ColumnReader { table, trip, notes };
    let label = options.group_by.as_deref().map(|wanted| reader.named(wanted)).transpose()?;
    let weights = reader.weights(options, &trips)?;
    let (jitters, losses) = (reader.jitters()?, reader.losses(options.loss_unit, is_workbook)?);
    let player = |(index, row): (usize, &GridRow)| {
        Some(PlayerRow {
            label: label.map_or("", |column| row.cell(column.index)).to_owned(),
            weight: Some(weights[index]).filter(|weight| *weight > 0.0)?,
            rtt_ms: trips[index]?.ms(),
            range_ms: trips[index]?.ms() * starts.get(&row.line).map_or(0.0, |start| 1.0 - start),
            jitter_ms: jitters.as_ref().and_then(|all| all[index]),
            loss_percent: losses.as_ref().and_then(|all| all[index]),
        })
    };
    let players: Vec<PlayerRow> = table.rows.iter().enumerate().filter_map(player).collect();
    if players.is_empty() { Err(PopulationError::NoPlayers) } else { Ok(players) }
}

/// A number for each row, if its cell has one.
type ColumnValues = Vec<Option<f64>>;

struct ColumnReader<'a> {
    table: &'a PingTable<'a>,
    trip: usize,
    notes: &'a mut Vec<String>,
}

impl<'a> ColumnReader<'a> {
    fn named(&self, wanted: &str) -> Result<&'a PingColumn, PopulationError> {
        columns::picked(&self.table.columns, wanted).map_err(|_| PopulationError::UnknownColumn {
            wanted: excerpt(wanted),
            known: self.table.columns.iter().map(|column| excerpt(&column.label)).collect(),
        })
    }

    /// The one column with values whose heading fits. Of several, none is read.
    fn only(&mut self, what: &str, fits: impl Fn(&PingColumn) -> bool) -> Option<&'a PingColumn> {
        let has_values = |column: &&PingColumn| column.index != self.trip && column.content != Content::Losses;
        let found: Vec<&PingColumn> = self.table.columns.iter().filter(has_values).filter(|it| fits(it)).collect();
        if found.len() > 1 {
            let labels: Vec<String> = found.iter().map(|column| format!("`{}`", excerpt(&column.label))).collect();
            self.notes.push(format!("The {what} is not read: it could be any of {}.", labels.join(", ")));
        }
        found.first().copied().filter(|_| found.len() == 1)
    }

    /// `scale` gives what a number is multiplied by, from what stands after it in its cell.
    fn values(
        &self,
        column: &PingColumn,
        (most, expected): (f64, &'static str),
        scale: impl Fn(&str) -> Option<f64>,
    ) -> Result<ColumnValues, PopulationError> {
        let mark = self.table.decimal_mark(column)?;
        let value = |row: &GridRow| {
            let cell = row.cell(column.index);
            let number = Number::with_suffix(cell).and_then(|(it, after)| Some(it.value(mark)? * scale(after.trim())?));
            match number.filter(|number| (0.0..=most).contains(number)) {
                None if !means_lost(cell) => Err(self.table.odd_cell(row, column, expected).into()),
                number => Ok(number),
            }
        };
        self.table.rows.iter().map(value).collect()
    }

    fn weights(&mut self, options: &PopulationOptions, trips: &[Option<Span>]) -> Result<Vec<f64>, PopulationError> {
        let is_player = |column: &&PingColumn| {
            column.name.has(PLAYERS) && column.name.has_only(&[PLAYERS, &["id", "name"]].concat())
        };
        let is_amount =
            |column: &PingColumn| column.name.has(AMOUNTS) && column.name.has_only(&[AMOUNTS, AROUND_AMOUNTS].concat());
        let player = self.table.columns.iter().filter(is_player).min_by_key(|column| !column.name.has(&["id"]));
        let amount = match &options.weight {
            Some(wanted) => Some(self.named(wanted)?),
            // Beside a player's name, `samples` or `sessions` is no number of players.
            None => self.only("weight", |it| is_amount(it) && (player.is_none() || it.name.has(&["weight"]))),
        };
        if let Some(column) = amount {
            self.notes.push(format!("Each row is weighted by column `{}`.", excerpt(&column.label)));
            let values = self.values(column, (1e15, "a weight"), |after| matches!(after, "" | "%").then_some(1.0))?;
            let weight = |((value, trip), row): ((Option<f64>, &Option<Span>), &GridRow)| {
                value
                    .or(trip.is_none().then_some(0.0))
                    .ok_or_else(|| self.table.odd_cell(row, column, "a weight").into())
            };
            return values.into_iter().zip(trips).zip(&self.table.rows).map(weight).collect();
        }
        let names = || self.table.rows.iter().map(|row| player.map_or("", |column| row.cell(column.index)));
        let mut samples: BTreeMap<&str, f64> = BTreeMap::new();
        for (name, _) in names().zip(trips).filter(|(name, trip)| !name.is_empty() && trip.is_some()) {
            *samples.entry(name).or_default() += 1.0;
        }
        self.notes.push(match player.filter(|_| samples.values().any(|count| *count > 1.0)) {
            Some(column) => {
                format!("Each of the {} players in column `{}` weighs the same.", samples.len(), excerpt(&column.label))
            }
            None => "Each row weighs the same.".to_owned(),
        });
        Ok(names().map(|name| samples.get(name).map_or(1.0, |count| 1.0 / count)).collect())
    }

    fn jitters(&mut self) -> Result<Option<ColumnValues>, PopulationError> {
        let Some(column) = self.only("jitter", |column| column.name.has(&["jitter"])) else {
            self.notes.push("No jitter is read, so the groups have none.".to_owned());
            return Ok(None);
        };
        let stated = self.table.columns[self.trip].name.unit();
        let unit = column.name.unit().or(stated).unwrap_or(TimeUnit::Millis);
        self.notes.push(format!("Jitter is from column `{}`, in {}, each way.", excerpt(&column.label), unit.symbol()));
        let in_ms = |after: &str| Some(if after.is_empty() { unit } else { TimeUnit::named(after)? }.span(1.0).ms());
        self.values(column, (1000.0, "a jitter of 0 to 1000 ms"), in_ms).map(Some)
    }

    fn losses(&mut self, given: Option<LossUnit>, is_workbook: bool) -> Result<Option<ColumnValues>, PopulationError> {
        let Some(column) = self.only("loss", |column| column.name.has(LOSSES) && !column.name.has(&["count"])) else {
            self.notes.push("No loss is read, so the groups have none.".to_owned());
            return Ok(None);
        };
        let (label, expected) = (excerpt(&column.label), (100.0, "a loss of 0 to 100%"));
        let scaled = |by: f64| move |after: &str| if after == "%" { Some(1.0) } else { after.is_empty().then_some(by) };
        let as_percent = self.values(column, expected, scaled(1.0))?;
        let most = as_percent.iter().flatten().copied().fold(0.0, f64::max);
        let has_sign = self.table.rows.iter().any(|row| row.cell(column.index).ends_with('%'));
        let is_headed = column.label.contains('%') || column.name.has(&["percent", "pct", "percentage", "prozent"]);
        let is_percent = most == 0.0 || most > 1.0 || has_sign || is_headed && !is_workbook;
        let is_share = column.name.has(&["share", "ratio", "fraction"]);
        let (values, words) = match given.or(is_percent.then_some(LossUnit::Percent)) {
            Some(LossUnit::Percent) => (as_percent, "in percent"),
            None if !is_share => {
                self.notes.push(format!(
                    "Column `{label}` is not read, so the groups have no loss: its {most} could be a share or a \
                     percentage. Give the loss unit."
                ));
                return Ok(None);
            }
            _ => (self.values(column, expected, scaled(100.0))?, "as a share from 0 to 1"),
        };
        self.notes.push(format!("Loss is from column `{label}`, {words}, each way."));
        Ok(Some(values))
    }
}
