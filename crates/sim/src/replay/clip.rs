//! A stretch of play with whichever views were recorded. It holds all that it needs to be played.

use std::sync::Arc;

use super::blend::from_eyes_of;
use super::events::Events;
use super::evidence::{Evidence, needed_ticks};
use super::track::Track;
use crate::assets::scenario::Scenario;
use crate::game::body::{PlayerId, SHOOTER, VICTIM, WorldState};
use crate::game::effect::{EffectKind, Kill};
use crate::game::random::Seed;
use crate::game::rules::Rules;
use crate::game::shot::ShotId;
use crate::game::view::View;
use crate::judge::record::ShotRecord;
use crate::time::{Instant, Span};

#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    pub title: String,
    /// In order of time.
    pub notes: Vec<Note>,
    /// True times, which are the server's clock.
    pub start: Instant,
    pub end: Instant,
    /// Whose views play as the killer's and the victim's. Without a kill, the shooter and the target.
    pub killer: PlayerId,
    pub victim: PlayerId,
    /// The kill that the clip was made for.
    pub kill: Option<Kill>,
    /// The shot that the clip is about.
    pub focus: Option<ShotId>,
    /// The players' machines and connections, for reference. Playback reads only the rules in each frame.
    pub scenario: Option<Scenario>,
    /// With the scenario, it repeats a duel of bots that nobody edited or joined.
    pub seed: Option<Seed>,
    /// At least one.
    pub tracks: Vec<Track>,
    pub events: Events,
    /// The server's exact ticks around its judgments.
    pub ticks: Vec<WorldState>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub at: Instant,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Killer,
    Victim,
    Server,
}

/// Where the picture of a role comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureSource {
    /// Its own recording.
    Recorded,
    /// The recording of another player, or of the server, seen from the killer's eyes.
    Borrowed(Option<PlayerId>),
}

impl Role {
    pub const ALL: [Self; 3] = [Self::Killer, Self::Victim, Self::Server];

    /// The name used on the command line and in JSON.
    pub fn name(self) -> &'static str {
        ["killer", "victim", "server"][self as usize]
    }
}

impl Clip {
    /// Cuts the time from `start` to `end` out of recordings. `None` if nothing was recorded then.
    pub fn cut<'a>(
        tracks: impl IntoIterator<Item = &'a Track>,
        events: &Events,
        ticks: impl IntoIterator<Item = &'a WorldState>,
        (start, end): (Instant, Instant),
    ) -> Option<Self> {
        let tracks = tracks.into_iter().map(|track| track.between(start, end));
        let tracks: Vec<Track> = tracks.filter(|track| track.extent().is_some()).collect();
        let extents = || tracks.iter().filter_map(Track::extent);
        let start = start.max(extents().map(|(first, _)| first).min()?);
        let end = end.min(extents().map(|(_, last)| last).max()?);
        let events = events.between(start, end);
        let needed: Vec<_> = events.shots.iter().filter_map(|shot| needed_ticks(shot)).collect();
        let ticks = ticks.into_iter().filter(|tick| needed.iter().any(|range| range.contains(&tick.time)));
        (start < end).then(|| Self {
            title: format!("Last {:.0} s", (end - start).secs().max(1.0)),
            notes: Vec::new(),
            start,
            end,
            killer: SHOOTER,
            victim: VICTIM,
            kill: None,
            focus: None,
            scenario: None,
            seed: None,
            ticks: ticks.cloned().collect(),
            tracks,
            events,
        })
    }

    /// The clip that a client makes alone, about the last kill that it was told of.
    pub fn of_client(track: &Track, events: &Events) -> Option<Self> {
        let mut clip = Self::cut([track], events, [], track.extent()?)?;
        let shown = track.effects.iter().filter(|(seen, _)| *seen >= clip.start);
        let kills =
            shown.filter_map(|(_, effect)| if let EffectKind::Kill(kill) = effect.kind { Some(kill) } else { None });
        clip.events.kills = kills.collect();
        Some(match clip.events.kills.back().copied() {
            Some(kill) => clip.about(kill),
            None => clip,
        })
    }

    pub fn about(self, kill: Kill) -> Self {
        Self {
            title: format!("{} killed {}", self.name(kill.killer), self.name(kill.victim)),
            killer: kill.killer,
            victim: kill.victim,
            kill: Some(kill),
            focus: kill.is_by_shot().then_some(ShotId { player: kill.killer, number: kill.shot }),
            ..self
        }
    }

    /// Makes `shot` the one that the clip is about, and its shooter and target the two players shown.
    pub fn focused_on(self, shot: &ShotRecord) -> Self {
        let killer = shot.id.player;
        let other = if killer == self.killer { self.victim } else { self.killer };
        let victim = shot.target().map_or(other, |body| body.player);
        let kill = self.kill.filter(|kill| (kill.killer, kill.victim) == (killer, victim));
        Self { killer, victim, kill, focus: Some(shot.id), ..self }
    }

    /// Drops all that lies outside a range. `None` if nothing would be left.
    pub fn trimmed(&self, start: Instant, end: Instant) -> Option<Self> {
        let cut = Self::cut(&self.tracks, &self.events, &self.ticks, (start.max(self.start), end.min(self.end)))?;
        Some(Self {
            title: self.title.clone(),
            notes: self.notes.iter().filter(|note| (cut.start..=cut.end).contains(&note.at)).cloned().collect(),
            killer: self.killer,
            victim: self.victim,
            kill: self.kill.filter(|kill| cut.events.kills.contains(kill)),
            focus: self.focus.filter(|id| cut.events.shot(*id).is_some()),
            scenario: self.scenario.clone(),
            seed: self.seed,
            ..cut
        })
    }

    /// A player's name in the match, or else the seat's.
    pub fn name(&self, player: PlayerId) -> String {
        let mut boards = self.tracks.iter().flat_map(|track| track.boards.iter().rev());
        boards.find_map(|(_, board)| board.standing(player)).map_or_else(|| player.name(), |own| own.name.clone())
    }

    /// Without the screens, shots and packets of anyone but the killer and the victim.
    pub fn narrowed(mut self) -> Self {
        let pair = [self.killer, self.victim];
        self.tracks.retain(|track| track.viewer.is_none_or(|viewer| pair.contains(&viewer)));
        self.events.shots.retain(|shot| pair.contains(&shot.id.player));
        self.events.round_trips.retain(|trip| pair.contains(&trip.player));
        self.events.losses.retain(|loss| pair.contains(&loss.player));
        self
    }

    pub fn duration(&self) -> Span {
        self.end - self.start
    }

    /// Everyone who appears in any view, in order.
    pub fn players(&self) -> Vec<PlayerId> {
        let samples = self.tracks.iter().flat_map(|track| &track.samples);
        let mut players: Vec<PlayerId> = samples.flat_map(|sample| &sample.bodies).map(|(player, _)| *player).collect();
        players.sort();
        players.dedup();
        players
    }

    /// `None` for the server.
    pub fn viewer(&self, role: Role) -> Option<PlayerId> {
        [Some(self.killer), Some(self.victim), None][role as usize]
    }

    pub fn track(&self, viewer: Option<PlayerId>) -> Option<&Track> {
        self.tracks.iter().find(|track| track.viewer == viewer)
    }

    /// `None` if the role cannot be shown. Only the killer's view is ever borrowed.
    pub fn source(&self, role: Role) -> Option<PictureSource> {
        match self.track(self.viewer(role)) {
            Some(_) => Some(PictureSource::Recorded),
            None if role == Role::Killer => {
                Some(PictureSource::Borrowed(self.track(Some(self.victim)).or(self.tracks.first())?.viewer))
            }
            None => None,
        }
    }

    /// What a role saw at a true time.
    pub fn view(&self, role: Role, at: Instant) -> Option<View> {
        let at = at.clamp(self.start, self.end);
        match self.source(role)? {
            PictureSource::Recorded => self.track(self.viewer(role))?.view(at),
            PictureSource::Borrowed(viewer) => Some(from_eyes_of(self.track(viewer)?.view(at)?, self.killer)),
        }
    }

    pub fn focused_shot(&self) -> Option<&Arc<ShotRecord>> {
        self.events.shot(self.focus?)
    }

    /// The rules that a shot was fired under, or else the clip's last.
    pub fn rules(&self, shot: Option<&ShotRecord>) -> Option<&Arc<Rules>> {
        let revision = shot.and_then(ShotRecord::claim).map(|claim| claim.revision);
        let exact = self.tracks.iter().flat_map(|track| &track.exact).map(|frame| &frame.sample);
        let mut samples = exact.chain(self.tracks.iter().flat_map(|track| &track.samples));
        let fired_under = revision.and_then(|revision| samples.find(|sample| sample.rules.revision == revision));
        Some(&fired_under.or(self.tracks.first()?.samples.back())?.rules)
    }

    pub fn evidence(&self, shot: &Arc<ShotRecord>) -> Option<Evidence> {
        Some(Evidence::new(Arc::clone(shot), Arc::clone(self.rules(Some(shot))?), &self.ticks))
    }
}

impl PictureSource {
    /// What a viewer must be told of a picture that nobody saw.
    pub fn caveat(self) -> Option<String> {
        let Self::Borrowed(viewer) = self else { return None };
        let owner = viewer.map_or("The server".to_owned(), PlayerId::name);
        Some(format!("{owner}'s recording, from the killer's eyes. The killer's own screen was not recorded."))
    }
}
