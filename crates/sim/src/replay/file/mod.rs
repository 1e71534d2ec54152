//! The replay file. Every chunk has a stored type of its own, so the live types may change without breaking a file.
//!
//! `docs/internals/clip-file.md` gives the layout.

mod boards;
mod chunks;
mod columns;
mod effects;
mod error;
mod format_1;
mod limits;
mod rules;
mod shots;
mod table;
mod tracks;
mod values;

use std::sync::Arc;

use boards::StoredBoards;
use chunks::{ChunkWriter, FileChunk, Tag};
pub use chunks::{MAGIC, format_of};
use effects::StoredKill;
pub use error::{ClipError, Corruption};
use format_1::{StoredMatch, StoredRules};
use hitlab_schema::Asset;
pub use limits::{FORMAT, MAX_BYTES};
use rules::{RulesReader, RulesWriter};
use serde::{Deserialize, Serialize};
use shots::{StoredAnswer, StoredJudged, StoredSeen};
use table::Allowance;
use tracks::{StoredEffects, StoredExact, StoredTicks, StoredView};
use values::Nanos;

use super::clip::{Clip, Note};
use super::events::{Events, Loss, RoundTrip};
use super::track::Track;
use crate::assets::bundle::{Blob, Cache};
use crate::assets::scenario::Scenario;
use crate::game::body::{PlayerId, WorldState};
use crate::game::random::Seed;
use crate::judge::record::ShotRecord;
use crate::time::{Instant, Span, ms};

pub const EXTENSION: &str = "hitreplay";
const CLIP: &Tag = b"CLIP";
const SCENARIO: &Tag = b"SCEN";
const SEED: &Tag = b"SEED";
const NOTE: &Tag = b"NOTE";
const KILL: &Tag = b"KILL";
const NETWORK: &Tag = b"NETW";
const LONGEST_CLIP: Span = ms(3_600_000);

#[derive(Serialize, Deserialize)]
struct StoredClip {
    title: String,
    start: Nanos,
    end: Nanos,
    killer: u8,
    victim: u8,
    kill: Option<StoredKill>,
    focus: Option<(u8, u32)>,
}

/// Each entry starts with a time and a player.
#[derive(Serialize, Deserialize)]
struct StoredNetwork {
    round_trips: Vec<(Nanos, u8, Nanos)>,
    /// The flag is set for a packet on its way to the server.
    losses: Vec<(Nanos, u8, bool)>,
}

/// What has been read so far.
#[derive(Default)]
struct ClipParts {
    rules: RulesReader,
    /// The last `RULE` chunk of a format 1 file.
    format_1_rules: Option<StoredRules>,
    allowance: Allowance,
    clip: Option<StoredClip>,
    scenario: Option<Scenario>,
    seed: Option<Seed>,
    notes: Vec<Note>,
    tracks: Vec<Track>,
    events: Events,
    ticks: Vec<WorldState>,
}

pub fn write(clip: &Clip) -> Vec<u8> {
    write_by(RulesWriter::default(), clip)
}

/// Carries no large file. It is for a player of the same game, who has them all: see [`read_with`].
pub fn write_for_a_player(clip: &Clip) -> Vec<u8> {
    write_by(RulesWriter::naming_all_files(), clip)
}

fn write_by(mut rules: RulesWriter, clip: &Clip) -> Vec<u8> {
    let mut file = ChunkWriter::default();
    file.chunk(CLIP, &StoredClip::of(clip));
    for note in &clip.notes {
        file.chunk(NOTE, &(Nanos::from(note.at), &note.text));
    }
    if let Some(scenario) = &clip.scenario {
        let text = rules.blob(&Blob::new(scenario.to_text()), &mut file);
        file.chunk(SCENARIO, &text);
    }
    if let Some(Seed(seed)) = clip.seed {
        file.chunk(SEED, &seed);
    }
    clip.tracks.iter().for_each(|track| tracks::write(track, &mut rules, &mut file));
    file.chunk(tracks::TICKS, &StoredTicks::of(&clip.ticks));
    clip.events.shots.iter().for_each(|shot| shots::write(shot, &mut file));
    for kill in &clip.events.kills {
        file.chunk(KILL, &StoredKill::from(*kill));
    }
    file.chunk(NETWORK, &StoredNetwork::of(&clip.events));
    file.finish()
}

pub fn read(file: &[u8]) -> Result<Clip, ClipError> {
    read_with(file, &Cache::default())
}

/// Takes from `cache` the large files that the clip names and does not carry.
pub fn read_with(file: &[u8], cache: &Cache) -> Result<Clip, ClipError> {
    let mut parts = ClipParts { rules: RulesReader::new(cache.clone()), ..ClipParts::default() };
    chunks::read_each(file, |chunk| parts.add(chunk))?;
    let ClipParts { clip, scenario, seed, mut notes, tracks, events, ticks, .. } = parts;
    let stored = clip.ok_or(ClipError::Missing("CLIP chunk"))?;
    if tracks.is_empty() {
        return Err(ClipError::Missing("view"));
    }
    notes.sort_by_key(|note| note.at);
    Ok(Clip {
        title: stored.title,
        notes,
        start: stored.start.into(),
        end: stored.end.into(),
        killer: PlayerId(stored.killer),
        victim: PlayerId(stored.victim),
        kill: stored.kill.map(Into::into),
        focus: stored.focus.map(shots::shot_id),
        scenario,
        seed,
        tracks,
        events,
        ticks,
    })
}

/// One shot's record alone, for a machine that lacks a half of it.
pub fn write_shot(shot: &ShotRecord) -> Vec<u8> {
    let mut file = ChunkWriter::default();
    shots::write(shot, &mut file);
    file.finish()
}

pub fn read_shot(file: &[u8]) -> Result<ShotRecord, ClipError> {
    let mut parts = ClipParts::default();
    chunks::read_each(file, |chunk| parts.add(chunk))?;
    parts.events.shots.pop_front().map(Arc::unwrap_or_clone).ok_or(ClipError::Missing("shot"))
}

/// The size of a view's motion in a file: its camera, HUD and poses, without shots, events and assets.
pub fn motion_bytes(track: &Track) -> usize {
    tracks::write_motion(track, &mut RulesWriter::default(), &mut ChunkWriter::default())
}

impl ClipParts {
    fn add(&mut self, chunk: &FileChunk) -> Result<(), Corruption> {
        match &chunk.tag {
            CLIP => self.clip = Some(chunk.stored::<StoredClip>()?.checked()?),
            NOTE => self.notes.push(chunk.stored::<(Nanos, String)>().map(|(at, text)| Note { at: at.into(), text })?),
            SCENARIO => self.scenario = Some(self.rules.asset(chunk.stored()?)?),
            SEED => self.seed = Some(Seed(chunk.stored()?)),
            rules::BLOB => self.rules.add_blob(chunk.stored()?),
            rules::BUNDLE => self.rules.add(&chunk.stored()?)?,
            format_1::RULE => self.rules.add(&self.format_1_rules.insert(chunk.stored()?).migrated())?,
            format_1::MATCH => {
                let rules = self.format_1_rules.take().ok_or(Corruption::OutOfOrder)?;
                self.rules.replace_last(&chunk.stored::<StoredMatch>()?.migrated(&rules))?;
            }
            tracks::BOARDS => {
                chunk.stored::<StoredBoards>()?.restore(self.tracks.last_mut().ok_or(Corruption::OutOfOrder)?)?;
            }
            tracks::VIEW => {
                let track = chunk.stored::<StoredView>()?.restore(&self.rules, &mut self.allowance)?;
                if self.tracks.iter().any(|known| known.viewer == track.viewer) {
                    return Err(Corruption::OutOfRange("the number of one viewer's views"));
                }
                self.tracks.push(track);
            }
            tracks::EXACT => {
                let track = self.tracks.last_mut().ok_or(Corruption::OutOfOrder)?;
                chunk.stored::<StoredExact>()?.restore(track, &self.rules, &mut self.allowance)?;
            }
            tracks::EFFECTS => {
                chunk.stored::<StoredEffects>()?.restore(self.tracks.last_mut().ok_or(Corruption::OutOfOrder)?)?;
            }
            tracks::TICKS => self.ticks = chunk.stored::<StoredTicks>()?.restore(&mut self.allowance)?,
            shots::SEEN => {
                let seen = chunk.stored::<StoredSeen>()?.restore()?;
                self.events.shot_mut(seen.id).seen.replace(seen);
            }
            shots::JUDGED => {
                let judged = chunk.stored::<StoredJudged>()?.restore()?;
                self.events.shot_mut(judged.id).judged.replace(judged);
            }
            shots::FLAW => {
                let shots::StoredBlame { id, flaw } = chunk.stored()?;
                if let Some(judged) = &mut self.events.shot_mut(shots::shot_id(id)).judged {
                    judged.flaw = Some(flaw.into());
                }
            }
            shots::ANSWER => {
                let answer = chunk.stored::<StoredAnswer>()?.restore();
                self.events.shot_mut(answer.id).answer = Some(answer);
            }
            KILL => self.events.add_kill(chunk.stored::<StoredKill>()?.into()),
            NETWORK => chunk.stored::<StoredNetwork>()?.restore(&mut self.events),
            // A later release may add chunks that this one can do without.
            _ => {}
        }
        Ok(())
    }
}

impl StoredClip {
    fn of(clip: &Clip) -> Self {
        Self {
            title: clip.title.clone(),
            start: clip.start.into(),
            end: clip.end.into(),
            killer: clip.killer.0,
            victim: clip.victim.0,
            kill: clip.kill.map(Into::into),
            focus: clip.focus.map(|id| (id.player.0, id.number)),
        }
    }

    fn checked(self) -> Result<Self, Corruption> {
        let duration = Instant::from(self.end) - Instant::from(self.start);
        (duration > Span::ZERO && duration <= LONGEST_CLIP)
            .then_some(self)
            .ok_or(Corruption::OutOfRange("the duration"))
    }
}

impl StoredNetwork {
    fn of(events: &Events) -> Self {
        Self {
            round_trips: events
                .round_trips
                .iter()
                .map(|trip| (trip.at.into(), trip.player.0, trip.took.into()))
                .collect(),
            losses: events.losses.iter().map(|loss| (loss.at.into(), loss.player.0, loss.uplink)).collect(),
        }
    }

    fn restore(self, events: &mut Events) {
        let (trips, losses) = (self.round_trips.into_iter(), self.losses.into_iter());
        events.round_trips = trips
            .map(|(at, player, took)| RoundTrip { at: at.into(), player: PlayerId(player), took: took.into() })
            .collect();
        events.losses =
            losses.map(|(at, player, uplink)| Loss { at: at.into(), player: PlayerId(player), uplink }).collect();
    }
}
