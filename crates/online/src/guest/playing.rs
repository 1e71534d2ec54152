//! A guest's part in one game: its client, its recording, and the kill cams that it is collecting or owes.

use std::collections::VecDeque;

use hitlab_sim::assets::bundle::Cache;
use hitlab_sim::game::effect::Kill;
use hitlab_sim::node::Seated;
use hitlab_sim::replay::{Clip, file};
use hitlab_sim::time::{Instant, Span, ms};

use super::Details;
use crate::playtest::own_half;
use crate::seat_recording::{Rushes, SeatRecording, ShotCounts, TAIL};
use crate::talk::{Ask, GameSeat};

/// After this long a kill cam is made of what has come.
const PATIENCE: Span = ms(4000);
/// Of each kind of kill cam that waits.
const MOST_WAITING: usize = 8;

pub struct GuestGame {
    pub seat: GameSeat,
    pub node: Seated,
    pub film: SeatRecording,
    collecting: VecDeque<Collecting>,
    /// Kills that the other party wants this screen's view of.
    owed: VecDeque<Kill>,
    pub finished: VecDeque<Rushes>,
}

struct Collecting {
    kill: Kill,
    own: Option<Clip>,
    /// The other party's view, and the server's.
    sent: [Option<Vec<u8>>; 2],
}

impl GuestGame {
    pub fn new(seat: GameSeat, node: Seated) -> Self {
        let film = SeatRecording::new(seat.player);
        Self { seat, node, film, collecting: VecDeque::new(), owed: VecDeque::new(), finished: VecDeque::new() }
    }

    /// Runs a frame if one is due, and returns what it has to ask of the room.
    pub fn advance(&mut self, now: Instant, tally: &mut ShotCounts, details: Details, is_recorded: bool) -> Vec<Ask> {
        let (drew, GameSeat { game, player }, mut asks) = (self.node.advance(now), self.seat, Vec::new());
        self.film.take_reports(&mut self.node.client, tally, |shot, is_new_half| {
            if let Some(seen) = shot.seen.as_ref().filter(|_| is_recorded && is_new_half) {
                asks.push(Ask::OwnHalf { game, record: own_half(seen) });
            }
            let is_disputed = shot.seen_zone().is_some() != shot.verdict().is_some();
            let is_wanted = details == Details::All || (details == Details::Disputed && is_disputed);
            if is_wanted && shot.seen.is_some() && shot.answer.is_some() {
                asks.push(Ask::Judgment { game, shot: shot.id.number });
            }
        });
        let Some(time) = self.node.client.view().map(|view| view.time).filter(|_| drew) else { return asks };
        for kill in self.film.take_frame(&self.node.client) {
            if details != Details::None && [kill.killer, kill.victim].contains(&player) {
                keep(&mut self.collecting, Collecting { kill, own: None, sent: [None, None] });
                asks.push(Ask::KillCam(kill));
            }
        }
        while let Some(kill) = self.owed.pop_front_if(|kill| time >= kill.time + TAIL) {
            asks.push(Ask::Screen(kill, self.film.excerpt(kill)));
        }
        self.finish_kill_cams(time);
        asks
    }

    pub fn owe(&mut self, kill: Kill) {
        keep(&mut self.owed, kill);
    }

    /// `part` is 0 for the other party's view and 1 for the server's.
    pub fn collect(&mut self, kill: Kill, part: usize, clip: Vec<u8>) {
        if let Some(collecting) = self.collecting.iter_mut().find(|collecting| collecting.kill == kill) {
            collecting.sent[part] = Some(clip);
        }
    }

    pub fn add_judgment(&mut self, record: &[u8]) {
        if let Some(shot) = file::read_shot(record).ok().filter(|shot| self.film.events.shot(shot.id).is_some()) {
            self.film.events.shot_mut(shot.id).judged = shot.judged;
        }
    }

    fn finish_kill_cams(&mut self, time: Instant) {
        for collecting in self.collecting.iter_mut().filter(|it| it.own.is_none() && time >= it.kill.time + TAIL) {
            collecting.own = self.film.around(collecting.kill);
        }
        let is_done = |it: &mut Collecting| {
            (it.own.is_some() && it.sent.iter().all(Option::is_some)) || time >= it.kill.time + TAIL + PATIENCE
        };
        while let Some(Collecting { kill, own, sent }) = self.collecting.pop_front_if(is_done) {
            if let Some(own) = own {
                keep(
                    &mut self.finished,
                    Rushes { kill, own, sent: sent.map(Option::unwrap_or_default), files: Cache::default() },
                );
            }
        }
    }
}

fn keep<T>(queue: &mut VecDeque<T>, item: T) {
    if queue.len() == MOST_WAITING {
        queue.pop_front();
    }
    queue.push_back(item);
}
