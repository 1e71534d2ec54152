//! What a room records of a game, and sends from that on request: the server's half of a shot, and the views of a kill.

use std::collections::VecDeque;
use std::sync::Arc;

use hitlab_sim::game::body::{PlayerId, WorldState};
use hitlab_sim::game::effect::Kill;
use hitlab_sim::game::shot::ShotId;
use hitlab_sim::judge::record::ShotRecord;
use hitlab_sim::replay::{DEFAULT_WINDOW, Events, LONGEST_WINDOW, ServerRecorder, file};
use hitlab_sim::server::{Server, ServerReport};
use hitlab_sim::time::Instant;

use crate::seat_recording;
use crate::seat_recording::{SeatRecording, TAIL};
use crate::talk::Tell;

pub struct Archive {
    recorder: ServerRecorder,
    /// Only the server's halves.
    events: Events,
    /// Each party to each recent kill, who may ask for its kill cam once.
    offers: VecDeque<ClipOffer>,
    tells: VecDeque<(PlayerId, Tell)>,
}

struct ClipOffer {
    kill: Kill,
    to: PlayerId,
    other: PlayerId,
    was_asked: bool,
    owes_truth: bool,
    /// The other party is a guest, who has been asked for their screen and has not sent it.
    awaits_screen: bool,
    /// The other party is a bot of this room, or is gone.
    owes_screen: bool,
}

impl Default for Archive {
    fn default() -> Self {
        let recorder = ServerRecorder::new(DEFAULT_WINDOW);
        Self { recorder, events: Events::default(), offers: VecDeque::new(), tells: VecDeque::new() }
    }
}

impl Archive {
    pub fn shot(&self, id: ShotId) -> Option<&Arc<ShotRecord>> {
        self.events.shot(id)
    }

    pub fn ticks(&self) -> &VecDeque<WorldState> {
        self.recorder.ticks()
    }

    pub(super) fn record(&mut self, now: Instant, server: &Server, report: ServerReport) {
        let rules = server.rules();
        match report {
            ServerReport::Tick(state) => {
                self.recorder.tick(rules, &state);
                if rules.match_rules.is_some() {
                    self.recorder.board(now, server.board());
                }
                self.events.forget_before(now - LONGEST_WINDOW);
                while self.offers.pop_front_if(|offer| now - offer.kill.time > DEFAULT_WINDOW).is_some() {}
            }
            ServerReport::Judged(judged) => {
                self.recorder.judged(now, rules, &judged);
                self.events.shot_mut(judged.id).judged.replace(*judged);
            }
            ServerReport::Blast(_) => {}
            ServerReport::Kill(kill) => {
                self.recorder.kill(now, kill);
                self.offers.extend([(kill.victim, kill.killer), (kill.killer, kill.victim)].map(|(to, other)| {
                    ClipOffer {
                        kill,
                        to,
                        other,
                        was_asked: false,
                        owes_truth: false,
                        awaits_screen: false,
                        owes_screen: false,
                    }
                }));
            }
        }
    }

    /// A seat has a new client, whose shots are numbered from the start again.
    pub(super) fn forget(&mut self, player: PlayerId) {
        self.events.shots.retain(|shot| shot.id.player != player);
        self.offers.retain(|offer| offer.to != player);
        self.tells.retain(|(to, _)| *to != player);
    }

    pub(super) fn want_judgment(&mut self, game: u8, id: ShotId) {
        if let Some(shot) = self.events.shot(id) {
            self.tells.push_back((id.player, Tell::Judgment { game, record: file::write_shot(shot) }));
        }
    }

    pub(super) fn want_kill_cam(&mut self, to: PlayerId, kill: Kill, is_guest: impl Fn(PlayerId) -> bool) {
        let offer = self.offers.iter_mut().find(|offer| (offer.kill, offer.to) == (kill, to));
        let Some(offer) = offer.filter(|offer| !offer.was_asked) else { return };
        (offer.was_asked, offer.owes_truth) = (true, true);
        offer.awaits_screen = offer.other != to && is_guest(offer.other);
        offer.owes_screen = !offer.awaits_screen;
        if offer.awaits_screen {
            self.tells.push_back((offer.other, Tell::WantsScreen(kill)));
        }
    }

    /// The clip is passed on unread.
    pub(super) fn pass_screen(&mut self, from: PlayerId, kill: Kill, clip: Vec<u8>) {
        if let Some(offer) =
            self.offers.iter_mut().find(|offer| offer.awaits_screen && (offer.kill, offer.other) == (kill, from))
        {
            offer.awaits_screen = false;
            self.tells.push_back((offer.to, Tell::Screen(kill, clip)));
        }
    }

    /// Sends what this machine recorded of each kill that has played out.
    pub(super) fn send_kill_cams<'a>(&mut self, now: Instant, film_of: impl Fn(PlayerId) -> Option<&'a SeatRecording>) {
        for offer in self.offers.iter_mut().filter(|offer| now >= offer.kill.time + TAIL) {
            let kill = offer.kill;
            if std::mem::take(&mut offer.owes_screen) {
                let clip = film_of(offer.other).map(|film| film.excerpt(kill));
                self.tells.push_back((offer.to, Tell::Screen(kill, clip.unwrap_or_default())));
            }
            if std::mem::take(&mut offer.owes_truth) {
                let clip = seat_recording::excerpt(self.recorder.track(), &self.events, self.recorder.ticks(), kill);
                self.tells.push_back((offer.to, Tell::Truth(kill, clip)));
            }
        }
    }

    pub(super) fn poll_tell(&mut self) -> Option<(PlayerId, Tell)> {
        self.tells.pop_front()
    }
}
