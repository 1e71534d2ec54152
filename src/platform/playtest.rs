//! Writes a playtest to a folder as it is played: a shot log, each player's pings, their figures, and a population.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use hitlab_import::pings::population::{self, PopulationOptions};
use hitlab_import::shot_log::ShotLog;
use hitlab_import::weapon_table::file_name;
use hitlab_lab::harness::report::{ShotLabels, played_shot_line};
use hitlab_online::playtest::{
    PlaytestEntry, PlaytestEvent, PlaytestShot, PlaytestSink, PlaytestTally, PlaytesterFigures,
};
use hitlab_online::transport::NetPath;
use hitlab_schema::Asset;
use hitlab_sim::assets::recording::LatencySample;

use super::disk::{DiskDoor, DiskError, GrowingFile, OutputKind};
use super::log::OrLog;

pub const POPULATION_FILE: &str = "population.ron";
/// Entries that may wait for the disk.
const QUEUE: usize = 4096;
const SUM_UP_EVERY: Duration = Duration::from_secs(5);
const LOOK_EVERY: Duration = Duration::from_millis(100);
/// After this a log goes on in a new file, so that each can be read whole.
const LONGEST_LOG: u64 = 200 << 20;
/// About a day of probes, well within what a recording may hold.
const LONGEST_RECORDING: u64 = 32 << 20;

/// Dropping it finishes the files.
pub struct PlaytestRecorder {
    folder: PathBuf,
    shared: Arc<RecorderState>,
    thread: Option<JoinHandle<()>>,
}

#[derive(Default)]
struct RecorderState {
    tally: Mutex<PlaytestTally>,
    failure: Mutex<Option<DiskError>>,
    is_stopping: AtomicBool,
}

struct PlaytestFiles {
    folder: PathBuf,
    /// It has claimed nothing, so that a copy can claim any file again.
    door: DiskDoor,
    log: GrowingFile,
    logs: usize,
    recordings: BTreeMap<usize, GrowingFile>,
}

impl PlaytestRecorder {
    /// Each recording gets a new folder inside `place`, so that none replaces anything. The sink is for the room.
    pub fn start(place: &Path, door: DiskDoor) -> Result<(Self, PlaytestSink), DiskError> {
        let folders = (1..).map(|number| place.join(format!("session-{number}")));
        let folder = { folders }.find(|folder| folder.symlink_metadata().is_err()).expect("the numbers never end");
        let log = door.clone().claim(&log_file(&folder, 1), OutputKind::Work)?.grow()?;
        let mut files = PlaytestFiles { folder: folder.clone(), door, log, logs: 1, recordings: BTreeMap::new() };
        let ((sink, entries), shared) = (mpsc::sync_channel(QUEUE), Arc::new(RecorderState::default()));
        let state = Arc::clone(&shared);
        let write = move || *locked(&state.failure) = files.write_all(&entries, &state).err();
        let thread = std::thread::Builder::new().name("playtest".into()).spawn(write);
        Ok((Self { thread: Some(thread.map_err(DiskError::of("write", &folder))?), folder, shared }, sink))
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn tally(&self) -> PlaytestTally {
        locked(&self.shared.tally).clone()
    }

    /// Why the recording has ended by itself, once.
    pub fn take_failure(&self) -> Option<DiskError> {
        locked(&self.shared.failure).take()
    }

    /// Writes what waits, and the figures once more.
    pub fn finish(&mut self) {
        self.shared.is_stopping.store(true, Relaxed);
        self.thread
            .take()
            .map(|thread| thread.join().map_err(|_| "the playtest's files were left unfinished").or_log());
    }
}

impl Drop for PlaytestRecorder {
    fn drop(&mut self) {
        self.finish();
    }
}

fn locked<T>(value: &Mutex<T>) -> MutexGuard<'_, T> {
    value.lock().unwrap_or_else(PoisonError::into_inner)
}

fn log_file(folder: &Path, number: usize) -> PathBuf {
    folder.join(if number == 1 { "shots.jsonl".to_owned() } else { format!("shots-{number}.jsonl") })
}

impl PlaytestFiles {
    fn write_all(&mut self, entries: &Receiver<PlaytestEntry>, state: &RecorderState) -> Result<(), DiskError> {
        let mut summed_up = Instant::now();
        while !state.is_stopping.load(Relaxed) {
            match entries.recv_timeout(LOOK_EVERY) {
                Ok(entry) => self.write(&entry, state)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            if summed_up.elapsed() >= SUM_UP_EVERY {
                summed_up = Instant::now();
                self.sum_up(state)?;
            }
        }
        entries.try_iter().take(QUEUE).try_for_each(|entry| self.write(&entry, state))?;
        self.sum_up(state)
    }

    fn write(&mut self, entry: &PlaytestEntry, state: &RecorderState) -> Result<(), DiskError> {
        let label = entry.player.label();
        match &entry.event {
            PlaytestEvent::Shot(shot) => match log_line(&label, shot) {
                Some(line) => self.add_shot(&line)?,
                None => return Ok(()),
            },
            // The host's own player has no connection to replay.
            PlaytestEvent::Probe(_) if entry.player.path == NetPath::Host => {}
            PlaytestEvent::Probe(sample) => self.add_probe(entry.player.number, &label, *sample)?,
        }
        locked(&state.tally).add(entry);
        Ok(())
    }

    fn add_shot(&mut self, line: &str) -> Result<(), DiskError> {
        if self.log.length() >= LONGEST_LOG {
            self.logs += 1;
            self.log = self.door.clone().claim(&log_file(&self.folder, self.logs), OutputKind::Work)?.grow()?;
        }
        self.log.add(line.as_bytes()).map_err(DiskError::of("write", &log_file(&self.folder, self.logs)))
    }

    fn add_probe(&mut self, number: usize, label: &str, sample: LatencySample) -> Result<(), DiskError> {
        let path = self.folder.join("pings").join(file_name(label) + ".csv");
        let file = match self.recordings.entry(number) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(self.door.clone().claim(&path, OutputKind::Work)?.grow()?),
        };
        let headings = if file.length() == 0 { "sent_ms,rtt_ms\n" } else { "" };
        let reply = sample.round_trip.map_or("lost".to_owned(), |reply| format!("{:.2}", reply.ms()));
        let line = format!("{headings}{:.2},{reply}\n", sample.at.ms());
        if file.length() < LONGEST_RECORDING {
            file.add(line.as_bytes()).map_err(DiskError::of("write", &path))
        } else {
            Ok(())
        }
    }

    fn sum_up(&self, state: &RecorderState) -> Result<(), DiskError> {
        let (tally, table) = (locked(&state.tally).clone(), self.folder.join("players.csv"));
        let figures = players_table(&tally).map_err(DiskError::of("write", &table))?;
        // A spreadsheet may hold the table open, which must not end the recording.
        self.door.clone().edit(&table).and_then(|claim| claim.save(figures)).or_log();
        let connection = |it: &PlaytesterFigures| {
            Some(format!("{},{:.1},{:.2}%\n", it.ping_ms()?, it.jitter_ms()?, 100.0 * it.loss()?))
        };
        let rows: String =
            tally.players().filter(|it| it.player.path != NetPath::Host).filter_map(connection).collect();
        if rows.is_empty() {
            return Ok(());
        }
        let (path, table) = (self.folder.join(POPULATION_FILE), format!("ping (ms),jitter (ms),loss\n{rows}"));
        let import = population::read("Playtest", table.as_bytes(), &PopulationOptions::default());
        let import = import.map_err(|cause| DiskError::of("write", &path)(io::Error::other(cause.to_string())))?;
        self.door.clone().edit(&path)?.save(import.population.to_text())
    }
}

/// `None` for a half that no honest client sends. One line that cannot be read would spoil the whole log.
fn log_line(player: &str, PlaytestShot { record, rules, game, motion }: &PlaytestShot) -> Option<String> {
    let labels = ShotLabels { row: player.into(), trial: *game, velocity: motion.map(|it| it.velocity.into()) };
    let line = played_shot_line(labels, record, rules)? + "\n";
    ShotLog::read(&[("", &line)]).is_ok().then_some(line)
}

fn players_table(tally: &PlaytestTally) -> io::Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    let headings =
        ["player", "path", "ping_ms", "jitter_ms", "loss_percent", "shots", "seen_hits", "confirmed", "lost"];
    table.write_record(headings)?;
    for it in tally.players() {
        let number = |value: Option<f64>, decimals| value.map_or(String::new(), |value| format!("{value:.decimals$}"));
        table.write_record([
            it.player.label(),
            it.player.path.name().to_owned(),
            number(it.ping_ms(), 0),
            number(it.jitter_ms(), 1),
            number(it.loss().map(|share| 100.0 * share), 2),
            it.shots.to_string(),
            it.seen_hits.to_string(),
            it.confirmed().to_string(),
            it.causes(|cause| cause.name().to_owned()),
        ])?;
    }
    table.into_inner().map_err(csv::IntoInnerError::into_error)
}
