//! Rows in order of time, each with columns of its own and a row for every player who is in it.
//!
//! A reader takes missing columns as zero and passes over extra ones, so a later release can add some.

use super::columns::{BitReader, BitWriter};
use super::error::Corruption;
use crate::game::body::PlayerId;
use crate::replay::sample::{BODY_COLUMNS, BodyRows};

const MAX_ROWS: usize = 1 << 20;
const MAX_COLUMNS: usize = 255;

pub struct TrackRow<const OWN: usize> {
    pub time: i64,
    pub own: [i64; OWN],
    pub bodies: BodyRows,
}

/// How many more numbers the tables of one file may unpack to.
pub struct Allowance(usize);

impl Default for Allowance {
    fn default() -> Self {
        Self(1 << 24)
    }
}

impl Allowance {
    fn spend(&mut self, numbers: usize) -> Result<(), Corruption> {
        self.0 = self.0.checked_sub(numbers).ok_or(Corruption::OutOfRange("the amount of motion"))?;
        Ok(())
    }
}

pub fn write<const OWN: usize>(rows: &[TrackRow<OWN>]) -> Vec<u8> {
    let mut bits = BitWriter::default();
    let times: Vec<i64> = rows.iter().map(|row| row.time).collect();
    bits.number(rows.len());
    bits.column(&times, &[]);
    write_group(&mut bits, &rows.iter().map(|row| row.own).collect::<Vec<_>>(), &times);

    let mut players: Vec<PlayerId> = rows.iter().flat_map(|row| &row.bodies).map(|(player, _)| *player).collect();
    players.sort();
    players.dedup();
    bits.number(players.len());
    for player in players {
        let body = |row: &TrackRow<OWN>| row.bodies.iter().find(|(id, _)| *id == player).map(|(_, body)| *body);
        let (times_present, bodies): (Vec<i64>, Vec<_>) =
            rows.iter().filter_map(|row| Some((row.time, body(row)?))).unzip();
        bits.number(player.index());
        bits.column(&rows.iter().map(|row| body(row).is_some().into()).collect::<Vec<_>>(), &times);
        write_group(&mut bits, &bodies, &times_present);
    }
    bits.into_bytes()
}

fn write_group<const N: usize>(bits: &mut BitWriter, rows: &[[i64; N]], times: &[i64]) {
    let used = (0..N).rposition(|column| rows.iter().any(|row| row[column] != 0)).map_or(0, |last| last + 1);
    bits.number(used);
    for column in 0..used {
        bits.column(&rows.iter().map(|row| row[column]).collect::<Vec<_>>(), times);
    }
}

pub fn read<const OWN: usize>(bytes: &[u8], allowance: &mut Allowance) -> Result<Vec<TrackRow<OWN>>, Corruption> {
    let mut bits = BitReader::new(bytes);
    let count = bits.number(MAX_ROWS, "the number of rows")?;
    allowance.spend(count * 2 * BODY_COLUMNS)?;
    let times = bits.column(count, &[])?;
    if !times.is_sorted() {
        return Err(Corruption::OutOfOrder);
    }
    let own = read_group::<OWN>(&mut bits, &times, allowance)?;
    let mut rows: Vec<_> =
        times.iter().zip(own).map(|(&time, own)| TrackRow { time, own, bodies: BodyRows::new() }).collect();

    let mut previous = None;
    for _ in 0..bits.number(256, "the number of players")? {
        let player = PlayerId(bits.number(u8::MAX.into(), "a player's number")? as u8);
        if previous.replace(player) >= Some(player) {
            return Err(Corruption::OutOfOrder);
        }
        allowance.spend(count)?;
        let flags = bits.column(count, &times)?;
        let present: Vec<usize> = (0..count).filter(|row| flags[*row] != 0).collect();
        let times_present: Vec<i64> = present.iter().map(|row| times[*row]).collect();
        for (row, body) in present.iter().zip(read_group(&mut bits, &times_present, allowance)?) {
            rows[*row].bodies.push((player, body));
        }
    }
    Ok(rows)
}

fn read_group<const N: usize>(
    bits: &mut BitReader,
    times: &[i64],
    allowance: &mut Allowance,
) -> Result<Vec<[i64; N]>, Corruption> {
    let columns = bits.number(MAX_COLUMNS, "the number of columns")?;
    allowance.spend(times.len() * columns.max(N))?;
    let mut rows = vec![[0; N]; times.len()];
    for column in 0..columns {
        for (row, value) in rows.iter_mut().zip(bits.column(times.len(), times)?) {
            if let Some(cell) = row.get_mut(column) {
                *cell = value;
            }
        }
    }
    Ok(rows)
}
