//! A game over a real socket, as the editor holds it. The guest, and a host's room, run on threads of their own; each
//! frame copies from them what the panes read.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use hitlab_online::lobby::{LobbyRequest, Member, PlayerName, Roster};
use hitlab_online::playtest::RECORDED;
use hitlab_online::transport::{Invite, PlayerKey};
use hitlab_online::voice::VoiceChat;
use hitlab_online::{Ending, Guest, HostOrder, Presence, Room};
use hitlab_rewind::geometry::Shape;
use hitlab_sim::assets::matches::MAX_PLAYERS;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::body::PlayerId;
use hitlab_sim::game::body::{SHOOTER, VICTIM};
use hitlab_sim::game::input::Input;
use hitlab_sim::game::matches::{Board, Standing};
use hitlab_sim::game::rules::Rules;
use hitlab_sim::game::view::{BodyView, View};
use hitlab_sim::judge::record::{Refusal, ShotRecord};
use hitlab_sim::node;
use hitlab_sim::replay::{Clip, Events, Evidence};
use hitlab_sim::time::{Instant, Span, ms};

use super::inspection::Inspection;
use super::network::NetHistory;
use super::route::OnlineRoute;
use crate::editor::ui::Tone;
use crate::platform::playtest::PlaytestRecorder;
use crate::platform::udp::RunningEndpoint;

const REVISIONS_KEPT: usize = 64;
/// A drag makes a revision in every frame, and is reported once.
const EDITS_APART: Span = ms(4000);

pub struct Online {
    /// `None` unless this machine hosts. It is dropped first, so that the others hear why the game ends.
    pub(super) room: Option<RunningEndpoint<Room>>,
    pub(super) guest: RunningEndpoint<Guest>,
    pub(super) route: OnlineRoute,
    pub(super) recorder: Option<PlaytestRecorder>,
    adds_link: bool,
    was_reminded: bool,
    presence: Presence,
    next_news: Option<u32>,
    pub(super) game: Remote,
}

/// What has been copied of one game.
#[derive(Default)]
pub(super) struct Remote {
    pub number: u32,
    pub player: Option<PlayerId>,
    pub view: Option<View>,
    pub events: Events,
    pub network: NetHistory,
    pub inspection: Inspection,
    revisions: VecDeque<Arc<Rules>>,
    edited_at: Option<Instant>,
}

impl Online {
    pub(super) fn new(room: Option<RunningEndpoint<Room>>, guest: RunningEndpoint<Guest>, route: OnlineRoute) -> Self {
        Self {
            room,
            guest,
            route,
            recorder: None,
            adds_link: false,
            was_reminded: false,
            presence: Presence::Connecting,
            next_news: None,
            game: Remote::default(),
        }
    }

    /// For a new guest.
    pub(super) fn start_over(&mut self, setup: &Setup) {
        (self.presence, self.game) = (Presence::Connecting, Remote::default());
        self.set_link(setup, self.adds_link);
    }

    pub fn is_host(&self) -> bool {
        self.room.is_some()
    }

    /// A game of the hub has none.
    pub fn invite(&self) -> Option<&Invite> {
        self.route.invite()
    }

    pub fn presence(&self) -> &Presence {
        &self.presence
    }

    /// The lobby, and the user in it.
    pub fn lobby(&self) -> Option<(&Arc<Roster>, &Member)> {
        let Presence::Present { me, roster } = &self.presence else { return None };
        Some((roster, roster.member(*me)?))
    }

    /// The host's, as they reached this machine.
    pub fn rules(&self) -> Option<&Arc<Rules>> {
        self.game.revisions.back()
    }

    pub fn request(&self, request: LobbyRequest) {
        self.guest.with(|guest| guest.request(request));
    }

    /// A guest has no room to give orders to.
    pub fn order(&self, order: HostOrder) {
        self.room.iter().for_each(|room| room.with(|room| room.order(order)));
    }

    pub fn shares_models(&self) -> bool {
        self.room.as_ref().is_some_and(|room| room.with(|room| room.shares_models()))
    }

    pub fn adds_link(&self) -> bool {
        self.adds_link
    }

    /// Whether the first seat's simulated link sits on top of the socket.
    pub fn set_link(&mut self, setup: &Setup, adds_link: bool) {
        self.adds_link = adds_link;
        let link = adds_link.then_some(&setup.scenario.shooter.link);
        self.guest.with(|guest| guest.set_link(link, setup.recordings[0].as_ref()));
    }

    /// True once, for a guest, who is to be told that their edits are not in play.
    pub(super) fn needs_reminding(&mut self) -> bool {
        !self.is_host() && !std::mem::replace(&mut self.was_reminded, true)
    }

    pub(super) fn apply(&mut self, setup: &Setup) {
        self.guest.with(|guest| guest.supply(setup.linked_files()));
        self.room.iter().for_each(|room| room.with(|room| room.edit(setup)));
        self.guest.with(|guest| guest.set_preferences(node::preferences(setup, 0)));
        self.set_link(setup, self.adds_link);
    }

    /// Returns the names of the people in the lobby, or `None` while the user is not in it.
    pub(super) fn carry_voice(&self, chat: &VoiceChat) -> Option<BTreeMap<PlayerKey, PlayerName>> {
        let (roster, _) = self.lobby()?;
        self.guest.with(|guest| guest.carry_voice(chat));
        Some(roster.members.iter().map(|member| (member.key, member.name.clone())).collect())
    }

    pub(super) fn control(&self, input: Option<Input>) {
        self.guest.with(|guest| guest.control(input));
    }

    pub(super) fn now(&self) -> Instant {
        self.game.view.as_ref().map_or(Instant::ZERO, |view| view.time)
    }

    /// The host is told of everyone, and a guest only of itself.
    pub(super) fn refusals(&self) -> Vec<(PlayerId, [u32; Refusal::ALL.len()])> {
        let Some(room) = &self.room else {
            let own = self.game.network.latest().map(|reading| reading.stats.refusals);
            return self.game.player.zip(own).into_iter().collect();
        };
        room.with(|room| {
            room.roster().players().map(|player| (player, room.table().server().stats(player).refusals)).collect()
        })
    }

    /// The server's own world for the host. A guest has only what it draws.
    pub(super) fn world(&self) -> Option<View> {
        let Some(room) = &self.room else {
            let own = self.game.view.as_ref()?;
            let mut view = View { me: None, ..own.clone() };
            view.bodies.extend(own.me.iter().map(|me| BodyView::posed(&own.rules, me.body, own.time)));
            return Some(view);
        };
        let (rules, world, board) = room.with(|room| {
            let server = room.table().server();
            Some((Arc::clone(server.rules()), server.world()?.clone(), Arc::clone(server.board())))
        })?;
        let mut view = View::of_world(rules, &world);
        view.follow_board(&self.names().unwrap_or(board));
        Some(view)
    }

    pub(super) fn history_bounds(&self) -> Vec<Shape> {
        self.room.iter().flat_map(|room| room.with(|room| room.table().server().history_bounds())).collect()
    }

    pub(super) fn clip_recent(&self) -> Option<Clip> {
        self.guest.with(|guest| guest.film()?.recent()).map(|clip| self.named(clip))
    }

    /// Returns the kill cams that have been completed.
    pub(super) fn refresh(&mut self, notices: &mut Vec<(Tone, String)>) -> Vec<Clip> {
        let game = &mut self.game;
        let (presence, stats, rushes) = self.guest.with(|guest| {
            if guest.games() != game.number {
                *game = Remote { number: guest.games(), ..Remote::default() };
            }
            (game.player, game.view) = (guest.player(), guest.view().cloned());
            game.events = guest.film().map(|film| film.events().clone()).unwrap_or_default();
            (guest.presence().clone(), guest.net(), guest.take_rushes())
        });
        if let OnlineRoute::Hosting { invite, .. } | OnlineRoute::Joined { invite, .. } = &mut self.route {
            invite.key = match &self.room {
                Some(room) => room.with(|room| room.invite_key().cloned()),
                None => self.guest.with(|guest| guest.invite_key().cloned()),
            };
        }
        let has_crashed = self.guest.has_crashed() || self.room.as_ref().is_some_and(RunningEndpoint::has_crashed);
        self.hear(if has_crashed { Presence::Ended(Ending::Crashed) } else { presence }, notices);
        if let Some(view) = &self.game.view {
            self.game.network.sample(view.time, stats);
        }
        notices.extend(self.game.follow_rules().filter(|_| !self.is_host()).map(|edit| (Tone::Info, edit)));
        if let Some((names, view)) = self.names().zip(self.game.view.as_mut()) {
            view.follow_board(&names);
        }
        self.follow_shots(false);
        rushes.into_iter().map(|rushes| self.named(rushes.develop())).collect()
    }

    pub(super) fn pin(&mut self, shot: Option<&Arc<ShotRecord>>) {
        self.game.inspection.pinned = shot.is_some();
        match shot {
            Some(shot) => self.inspect(shot),
            None => self.follow_shots(true),
        }
    }

    fn hear(&mut self, presence: Presence, notices: &mut Vec<(Tone, String)>) {
        match &presence {
            Presence::Present { roster, .. } => {
                let unheard =
                    roster.news.iter().filter(|(number, _)| self.next_news.is_some_and(|next| *number >= next));
                notices.extend(unheard.map(|(_, line)| (Tone::Info, line.clone())));
                if roster.is_recorded && !self.is_host() && !self.lobby().is_some_and(|(last, _)| last.is_recorded) {
                    notices.push((Tone::Warning, RECORDED.to_owned()));
                }
                let failure = self.recorder.as_ref().and_then(PlaytestRecorder::take_failure);
                notices
                    .extend(failure.map(|error| (Tone::Error, format!("The playtest is no longer recorded. {error}"))));
                self.next_news = roster.news.last().map(|(number, _)| number.saturating_add(1));
            }
            Presence::Ended(ending) if self.lobby().is_some() => notices.push((Tone::Warning, ending.to_string())),
            Presence::Ended(_) | Presence::Connecting => {}
        }
        self.presence = presence;
    }

    fn follow_shots(&mut self, eager: bool) {
        let (now, Remote { inspection, events, .. }) = (self.now(), &mut self.game);
        let next = inspection.next(now, eager, events);
        // The server's half comes a round trip after it is asked for.
        let shown = inspection.evidence.as_ref().map(|evidence| &evidence.shot).filter(|shot| shot.judged.is_none());
        let completed = shown.and_then(|shot| events.shot(shot.id)).filter(|shot| shot.judged.is_some());
        if let Some(shot) = next.or(completed).cloned() {
            self.inspect(&shot);
        }
    }

    fn inspect(&mut self, shot: &Arc<ShotRecord>) {
        if shot.judged.is_none() {
            self.guest.with(|guest| guest.request_judgment(shot.id.number));
        }
        let revision = shot.claim().map(|claim| claim.revision);
        let rules = self.game.revisions.iter().rfind(|rules| Some(rules.revision) == revision).or(self.rules());
        let evidence = |rules: &Arc<Rules>| match &self.room {
            Some(room) => {
                room.with(|room| Evidence::new(Arc::clone(shot), Arc::clone(rules), room.table().archive().ticks()))
            }
            None => Evidence::new(Arc::clone(shot), Arc::clone(rules), []),
        };
        self.game.inspection.evidence = rules.map(evidence);
    }

    /// Free play has no board of its own to give the players' names.
    fn names(&self) -> Option<Arc<Board>> {
        let (roster, _) = self.lobby().filter(|_| self.rules().is_some_and(|rules| rules.match_rules.is_none()))?;
        let named =
            |player| Some(Standing { player, name: roster.name_of(player)?.to_string(), ..Standing::default() });
        Some(Arc::new(Board {
            standings: (0..MAX_PLAYERS as u8).map(PlayerId).map(named).collect(),
            ..Board::default()
        }))
    }

    fn named(&self, mut clip: Clip) -> Clip {
        if let Some(names) = self.names() {
            clip.tracks.iter_mut().for_each(|track| track.boards = [(clip.start, Arc::clone(&names))].into());
        }
        match clip.kill {
            Some(kill) => clip.about(kill),
            None => clip,
        }
    }
}

impl Remote {
    /// Says what was edited, unless that was only just said.
    fn follow_rules(&mut self) -> Option<String> {
        let view = self.view.as_ref()?;
        let (new, old) = (&view.rules, self.revisions.back().cloned());
        if old.as_ref().is_some_and(|old| old.revision == new.revision) {
            return None;
        }
        self.revisions.drain(..self.revisions.len().saturating_sub(REVISIONS_KEPT - 1));
        self.revisions.push_back(Arc::clone(new));
        let old = old?;
        let pairs = [SHOOTER, VICTIM].map(|player| new.weapons(player).zip(old.weapons(player)));
        let edited = pairs.into_iter().flatten().find(|(new, old)| new != old).map(|(weapon, _)| weapon);
        let is_news = self.edited_at.replace(view.time).is_none_or(|last| view.time - last >= EDITS_APART);
        is_news.then(|| match edited {
            Some(weapon) => format!("The host changed a weapon: {}", weapon.name),
            None => "The host changed the rules".to_owned(),
        })
    }
}
