//! What one client records alone, and how the recordings of three machines become one kill cam.

use std::sync::Arc;

use hitlab_sim::assets::bundle::Cache;
use hitlab_sim::client::{Client, ClientReport};
use hitlab_sim::game::body::{PlayerId, WorldState};
use hitlab_sim::game::effect::{EffectKind, Kill};
use hitlab_sim::game::shot::ShotId;
use hitlab_sim::judge::record::ShotRecord;
use hitlab_sim::replay::{Clip, DEFAULT_WINDOW, Events, LONGEST_WINDOW, Recorder, Track, file, fired_at};
use hitlab_sim::time::{Instant, Span, ms};

/// How long a kill cam runs before its kill, and after it.
const LEAD: Span = ms(3000);
pub const TAIL: Span = ms(600);
/// A shot's record holds whole poses, so only the last few of a fight travel.
const SHOTS_SENT: usize = 6;
/// The frame or tick that belongs to a shot is at most this much older than it.
const SHOT_FRAME: Span = ms(60);

/// Its times are the client's estimate of the server's clock.
pub struct SeatRecording {
    recorder: Recorder,
    pub(super) events: Events,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ShotCounts {
    pub shots: u64,
    /// Shots that have a verdict.
    pub answered: u64,
    pub seen_hits: u64,
    /// Hits on screen that hit on the server too.
    pub confirmed: u64,
}

/// A kill as it was recorded here, and the other views as they came. Reading those takes time that a client's thread
/// does not have.
pub struct Rushes {
    pub kill: Kill,
    pub(super) own: Clip,
    /// The other party's and the server's, each empty if it never came.
    pub(super) sent: [Vec<u8>; 2],
    /// The large files that those name.
    pub(super) files: Cache,
}

impl SeatRecording {
    pub(super) fn new(player: PlayerId) -> Self {
        Self { recorder: Recorder::new(Some(player), DEFAULT_WINDOW), events: Events::default() }
    }

    /// The last minute's own shots, and everyone's kills.
    pub fn events(&self) -> &Events {
        &self.events
    }

    pub fn recent(&self) -> Option<Clip> {
        Clip::of_client(self.recorder.track(), &self.events)
    }

    /// Takes the halves of shots that the client has to report, and gives each record that this adds to, with whether
    /// it was the client's own half that came.
    pub(super) fn take_reports(
        &mut self,
        client: &mut Client,
        tally: &mut ShotCounts,
        mut added: impl FnMut(&ShotRecord, bool),
    ) {
        while let Some(report) = client.poll_report() {
            let is_own_half = matches!(report, ClientReport::Seen(_));
            let shot = match report {
                ClientReport::Seen(seen) => {
                    tally.shots += 1;
                    tally.seen_hits += u64::from(seen.outcome.zone().is_some());
                    let shot = self.events.shot_mut(seen.id);
                    shot.seen = Some(*seen);
                    shot
                }
                ClientReport::Answered(answer) => {
                    tally.answered += 1;
                    let shot = self.events.shot_mut(answer.id);
                    shot.answer = Some(answer);
                    shot
                }
            };
            if shot.seen.is_some() && shot.answer.is_some() {
                tally.confirmed += u64::from(shot.seen_zone().is_some() && shot.verdict().is_some());
            }
            added(shot, is_own_half);
        }
    }

    /// Takes the client's last frame, and returns the kills that it was the first to show.
    pub(super) fn take_frame(&mut self, client: &Client) -> Vec<Kill> {
        let Some(view) = client.view().filter(|view| view.me.is_some()) else { return Vec::new() };
        self.recorder.record(view.time, view);
        self.events.forget_before(view.time - LONGEST_WINDOW);
        let shown = view.effects.fresh().map(|effect| effect.kind);
        let kills: Vec<Kill> =
            shown.filter_map(|kind| if let EffectKind::Kill(kill) = kind { Some(kill) } else { None }).collect();
        kills.iter().for_each(|kill| self.events.add_kill(*kill));
        kills
    }

    pub(super) fn around(&self, kill: Kill) -> Option<Clip> {
        Clip::cut([self.recorder.track()], &self.events, [], stretch(kill))
    }

    pub(super) fn excerpt(&self, kill: Kill) -> Vec<u8> {
        excerpt(self.recorder.track(), &self.events, [], kill)
    }
}

fn stretch(kill: Kill) -> (Instant, Instant) {
    (kill.time - LEAD, kill.time + TAIL)
}

/// One view of a kill as a clip that is small enough to send, or nothing if it was not recorded.
pub(super) fn excerpt<'a>(
    track: &'a Track,
    events: &Events,
    ticks: impl IntoIterator<Item = &'a WorldState>,
    kill: Kill,
) -> Vec<u8> {
    let killing = ShotId { player: kill.killer, number: kill.shot };
    let last_fired = events.shot(killing).map_or(kill.time, |shot| fired_at(shot));
    let of_fight =
        |shot: &&Arc<ShotRecord>| [kill.killer, kill.victim].contains(&shot.id.player) && fired_at(shot) <= last_fired;
    let others = events.shots.iter().rev().filter(of_fight).filter(|shot| shot.id != killing).take(SHOTS_SENT - 1);
    let mut shots: Vec<_> = others.chain(events.shot(killing)).cloned().collect();
    shots.sort_by_key(|shot| fired_at(shot));
    let moment = |shot: &Arc<ShotRecord>| {
        shot.judged.as_ref().filter(|_| track.viewer.is_none()).map_or(fired_at(shot), |judged| judged.judged_at)
    };
    let moments: Vec<Instant> = shots.iter().map(moment).collect();
    let (round_trips, losses) = (events.round_trips.clone(), events.losses.clone());
    let events = Events { shots: shots.into(), round_trips, losses, ..Events::default() };
    let Some(mut clip) = Clip::cut([track], &events, ticks, stretch(kill)) else { return Vec::new() };
    for track in &mut clip.tracks {
        track.exact.retain(|frame| moments.iter().any(|at| (*at - SHOT_FRAME..=*at).contains(&frame.sample.at)));
    }
    file::write_for_a_player(&clip)
}

impl Rushes {
    /// A view that is missing or damaged is left out. From each sender only what it can know is taken, so a player
    /// can fake their own screen and nothing else.
    pub fn develop(self) -> Clip {
        let Self { kill, own, sent: [screen, truth], files } = self;
        let other = [kill.killer, kill.victim].into_iter().find(|player| own.track(Some(*player)).is_none());
        let [screen, truth] = [screen, truth].map(|bytes| file::read_with(&bytes, &files).ok());
        let mut events = own.events.clone();
        for shot in screen.iter().flat_map(|clip| &clip.events.shots).filter(|shot| Some(shot.id.player) == other) {
            let merged = events.shot_mut(shot.id);
            (merged.seen, merged.answer) = (shot.seen.clone(), shot.answer);
        }
        if let Some(clip) = &screen {
            events.round_trips.extend(clip.events.round_trips.iter().filter(|trip| Some(trip.player) == other));
            events.losses.extend(clip.events.losses.iter().filter(|loss| Some(loss.player) == other));
        }
        events.round_trips.make_contiguous().sort_by_key(|trip| trip.at);
        events.losses.make_contiguous().sort_by_key(|loss| loss.at);
        for shot in truth.iter().flat_map(|clip| &clip.events.shots) {
            events.shot_mut(shot.id).judged.clone_from(&shot.judged);
        }
        events.shots.make_contiguous().sort_by_key(|shot| fired_at(shot));
        let theirs = screen.as_ref().zip(other).and_then(|(clip, other)| clip.track(Some(other)));
        let tracks = own.tracks.iter().chain(theirs).chain(truth.as_ref().and_then(|clip| clip.track(None)));
        let ticks = truth.iter().flat_map(|clip| &clip.ticks);
        Clip::cut(tracks, &events, ticks, stretch(kill)).unwrap_or(own).about(kill)
    }
}
