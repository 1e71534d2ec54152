//! A view's chunks (its motion, exact frames, effects and boards), and the server's exact ticks.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::boards::StoredBoards;
use super::chunks::{ChunkWriter, Tag};
use super::effects::StoredEffect;
use super::error::Corruption;
use super::rules::{RulesReader, RulesWriter};
use super::table;
use super::table::{Allowance, TrackRow};
use super::values::{Nanos, StoredShape, restore_shapes, store_shapes};
use crate::game::body::{PlayerId, WorldState};
use crate::game::effect::Effect;
use crate::replay::sample::{Precision, SCREEN_COLUMNS, ViewSample};
use crate::replay::track::{ExactFrame, Track};
use crate::time::{Instant, Tick};

pub const VIEW: &Tag = b"VIEW";
pub const EXACT: &Tag = b"EXCT";
pub const EFFECTS: &Tag = b"EFCT";
pub const BOARDS: &Tag = b"BORD";
pub const TICKS: &Tag = b"TICK";
/// The number of the frame's rules, then its screen.
const FRAME_COLUMNS: usize = 1 + SCREEN_COLUMNS;

#[derive(Serialize, Deserialize)]
pub struct StoredView {
    viewer: Option<u8>,
    table: Vec<u8>,
}

/// Belongs to the `VIEW` before it.
#[derive(Serialize, Deserialize)]
pub struct StoredExact {
    table: Vec<u8>,
    /// For each row, the shapes of each body and then of the doors.
    shapes: Vec<(Vec<Vec<StoredShape>>, Vec<StoredShape>)>,
}

/// Belongs to the `VIEW` before it. Each has its true time, then its time on the view's clock.
#[derive(Serialize, Deserialize)]
pub struct StoredEffects(Vec<(Nanos, Nanos, StoredEffect)>);

#[derive(Serialize, Deserialize)]
pub struct StoredTicks {
    table: Vec<u8>,
}

/// Writes the motion alone, and returns the size of its chunk.
pub fn write_motion(track: &Track, rules: &mut RulesWriter, file: &mut ChunkWriter) -> usize {
    let table = frame_table(track.samples.iter(), rules, file);
    file.chunk(VIEW, &StoredView { viewer: track.viewer.map(|player| player.0), table })
}

pub fn write(track: &Track, rules: &mut RulesWriter, file: &mut ChunkWriter) {
    write_motion(track, rules, file);
    let table = frame_table(track.exact.iter().map(|frame| &frame.sample), rules, file);
    let shapes = track
        .exact
        .iter()
        .map(|frame| (frame.shapes.iter().map(|body| store_shapes(body)).collect(), store_shapes(&frame.doors)));
    file.chunk(EXACT, &StoredExact { table, shapes: shapes.collect() });
    let effects = track.effects.iter().map(|&(seen, effect)| (seen.into(), effect.at.into(), effect.kind.into()));
    file.chunk(EFFECTS, &StoredEffects(effects.collect()));
    if !track.boards.is_empty() {
        file.chunk(BOARDS, &StoredBoards::of(track));
    }
}

fn frame_table<'a>(
    samples: impl Iterator<Item = &'a ViewSample>,
    rules: &mut RulesWriter,
    file: &mut ChunkWriter,
) -> Vec<u8> {
    let rows = samples.map(|sample| {
        let mut own = [rules.number(&sample.rules, file) as i64; FRAME_COLUMNS];
        own[1..].copy_from_slice(&sample.screen);
        TrackRow { time: sample.at.nanos() / sample.precision.time_step(), own, bodies: sample.bodies.clone() }
    });
    table::write(&rows.collect::<Vec<_>>())
}

fn read_frames(
    table: &[u8],
    precision: Precision,
    rules: &RulesReader,
    allowance: &mut Allowance,
) -> Result<VecDeque<ViewSample>, Corruption> {
    let sample = |TrackRow { time, own: [number, screen @ ..], bodies }: TrackRow<FRAME_COLUMNS>| {
        let at = Nanos::from(time.saturating_mul(precision.time_step())).into();
        Ok(ViewSample { at, precision, rules: rules.get(number as usize)?, screen, bodies })
    };
    table::read(table, allowance)?.into_iter().map(sample).collect()
}

impl StoredView {
    pub fn restore(&self, rules: &RulesReader, allowance: &mut Allowance) -> Result<Track, Corruption> {
        let samples = read_frames(&self.table, Precision::Rounded, rules, allowance)?;
        if samples.is_empty() {
            return Err(Corruption::Short);
        }
        Ok(Track { viewer: self.viewer.map(PlayerId), samples, ..Track::default() })
    }
}

impl StoredExact {
    pub fn restore(&self, track: &mut Track, rules: &RulesReader, allowance: &mut Allowance) -> Result<(), Corruption> {
        let samples = read_frames(&self.table, Precision::Exact, rules, allowance)?;
        if samples.len() != self.shapes.len() {
            return Err(Corruption::OutOfRange("the number of frames"));
        }
        let frames = samples.into_iter().zip(&self.shapes).map(|(sample, (bodies, doors))| {
            let others = sample.bodies.iter().filter(|(player, _)| Some(*player) != track.viewer).count();
            if bodies.len() != others {
                return Err(Corruption::OutOfRange("the number of bodies"));
            }
            let shapes = bodies.iter().map(|body| restore_shapes(body)).collect::<Result<_, _>>()?;
            Ok(Arc::new(ExactFrame { sample, shapes, doors: restore_shapes(doors)? }))
        });
        track.exact = frames.collect::<Result<_, _>>()?;
        Ok(())
    }
}

impl StoredEffects {
    pub fn restore(self, track: &mut Track) -> Result<(), Corruption> {
        let restore = |(seen, at, kind): (Nanos, Nanos, StoredEffect)| {
            (Instant::from(seen), Effect { at: at.into(), kind: kind.into() })
        };
        track.effects = self.0.into_iter().map(restore).collect();
        if track.effects.iter().is_sorted_by_key(|(seen, _)| *seen) { Ok(()) } else { Err(Corruption::OutOfOrder) }
    }
}

impl StoredTicks {
    pub fn of(worlds: &[WorldState]) -> Self {
        let row = |world: &WorldState| TrackRow {
            time: world.time.nanos(),
            own: [world.tick.0.into(), world.sent.into()],
            bodies: world.bodies.iter().map(|body| (body.key.player, Precision::Exact.pack_body(body))).collect(),
        };
        Self { table: table::write(&worlds.iter().map(row).collect::<Vec<_>>()) }
    }

    pub fn restore(&self, allowance: &mut Allowance) -> Result<Vec<WorldState>, Corruption> {
        let world = |TrackRow { time, own: [tick, sent], bodies }: TrackRow<2>| {
            let bodies = bodies.iter().map(|(player, row)| Precision::Exact.unpack_body(*player, row)).collect();
            WorldState { tick: Tick(tick as u32), time: Nanos::from(time).into(), sent: sent != 0, bodies }
        };
        let worlds: Vec<_> = table::read(&self.table, allowance)?.into_iter().map(world).collect();
        if worlds.is_sorted_by(|a, b| a.tick < b.tick) { Ok(worlds) } else { Err(Corruption::OutOfOrder) }
    }
}
