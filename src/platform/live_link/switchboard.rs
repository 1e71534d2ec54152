//! What the threads of a live link share: the log, the edits on offer, and each game's state.

use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use hitlab_online::live_link::{LinkReply, LinkToken};

use super::journal::LinkJournal;

const MOST_NEWS: usize = 32;
/// Errors that a game has not been sent yet. Later ones are dropped.
const MOST_UNSENT: usize = 16;

#[derive(Clone, Default)]
pub struct LinkStatus {
    pub games: BTreeMap<SocketAddr, LinkedGame>,
    /// Whole shots and clients' halves.
    pub shots: u64,
    /// All that were logged.
    pub lines: u64,
    pub bad_lines: u64,
    /// The latest events, each with a number that rises.
    pub news: VecDeque<(u64, String)>,
    /// Why the log takes no more.
    pub failure: Option<String>,
}

#[derive(Clone, Default)]
pub struct LinkedGame {
    pub title: Option<String>,
    pub wants_replies: bool,
    /// After its first.
    pub lines: u64,
    unsent: Vec<String>,
    is_done: bool,
}

/// An edit line's `edit` and `file`.
type EditKey = (&'static str, String);

#[derive(Default)]
struct LinkState {
    status: LinkStatus,
    /// Each asset's newest line, with the count of offers at that time.
    edits: BTreeMap<EditKey, (u64, Arc<str>)>,
    offers: u64,
    is_stopping: bool,
}

/// What one game has been sent.
#[derive(Default)]
pub struct SentSoFar {
    offers: u64,
    lines: u64,
}

pub struct Switchboard {
    pub token: Option<LinkToken>,
    /// Apart from the state, so that nobody waits for the disk to read that.
    journal: Mutex<LinkJournal>,
    state: Mutex<LinkState>,
    changed: Condvar,
    wake: Box<dyn Fn() + Send + Sync>,
}

impl LinkStatus {
    fn tell(&mut self, words: String) {
        // A game that is refused tries again and again.
        if self.news.back().is_none_or(|(_, last)| *last != words) {
            self.news.push_back((self.news.back().map_or(1, |(number, _)| number + 1), words));
            self.news.drain(..self.news.len().saturating_sub(MOST_NEWS));
        }
    }
}

impl LinkedGame {
    pub fn name(&self, from: SocketAddr) -> String {
        self.title.as_ref().map_or_else(|| from.to_string(), |title| format!("{title} at {from}"))
    }
}

impl Switchboard {
    pub fn new(journal: LinkJournal, token: Option<LinkToken>, wake: Box<dyn Fn() + Send + Sync>) -> Self {
        Self { token, journal: Mutex::new(journal), state: Mutex::default(), changed: Condvar::new(), wake }
    }

    pub fn journal(&self) -> MutexGuard<'_, LinkJournal> {
        self.journal.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn state(&self) -> MutexGuard<'_, LinkState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut LinkStatus)) {
        change(&mut self.state().status);
        self.changed.notify_all();
        (self.wake)();
    }

    pub fn status(&self) -> LinkStatus {
        self.state().status.clone()
    }

    pub fn stop(&self) {
        self.state().is_stopping = true;
    }

    pub fn is_stopping(&self) -> bool {
        self.state().is_stopping
    }

    pub fn offer(&self, key: EditKey, line: String) {
        let mut state = self.state();
        if state.edits.get(&key).is_none_or(|(_, last)| **last != line) {
            state.offers += 1;
            let offers = state.offers;
            state.edits.insert(key, (offers, line.into()));
            self.changed.notify_all();
        }
    }

    pub fn tell(&self, words: String) {
        self.change(|status| status.tell(words));
    }

    pub fn fail(&self, cause: &str) {
        self.change(|status| status.failure = Some(cause.to_owned()));
    }

    pub fn admit(&self, from: SocketAddr, title: Option<&str>, wants_replies: bool) {
        let unsent = vec![LinkReply::Welcome.line()];
        let game = LinkedGame { title: title.map(str::to_owned), wants_replies, unsent, ..LinkedGame::default() };
        self.change(|status| {
            let edits = if game.wants_replies { ", and takes edits" } else { "" };
            status.tell(format!("{} connected{edits}.", game.name(from)));
            status.games.insert(from, game);
        });
    }

    /// A game's first `dealt_with` lines are done with, and that has added these to the log.
    pub fn count(&self, from: SocketAddr, dealt_with: u64, lines: usize, shots: usize) {
        self.change(|status| {
            (status.lines, status.shots) = (status.lines + lines as u64, status.shots + shots as u64);
            status.games.entry(from).and_modify(|game| game.lines = dealt_with);
        });
    }

    pub fn reject(&self, from: SocketAddr, line: u64, cause: &str, tells_user: bool) {
        self.change(|status| {
            status.bad_lines += 1;
            let game = status.games.get_mut(&from).expect("it was admitted");
            if game.unsent.len() < MOST_UNSENT {
                game.unsent.push(LinkReply::BadLine { line, cause }.line());
            }
            let name = game.name(from);
            if tells_user {
                status.tell(format!("Line {line} from {name} was left out: {cause}."));
            }
        });
    }

    /// Nothing more is read from this game.
    pub fn finish(&self, from: SocketAddr) {
        self.change(|status| _ = status.games.entry(from).and_modify(|game| game.is_done = true));
    }

    pub fn is_finished(&self, from: SocketAddr) -> bool {
        self.state().status.games.get(&from).is_none_or(|game| game.is_done)
    }

    pub fn dismiss(&self, from: SocketAddr) {
        self.change(|status| {
            let game = status.games.remove(&from).expect("it was admitted");
            status.tell(format!("{} left after {} lines.", game.name(from), game.lines));
        });
    }

    /// Waits for lines that a game has not been sent. `None` once there will be no more.
    pub fn next_replies(&self, to: SocketAddr, sent: &mut SentSoFar) -> Option<String> {
        let mut guard = self.state();
        loop {
            let state = &mut *guard;
            let game = state.status.games.get_mut(&to)?;
            let mut text: String = game.unsent.drain(..).collect();
            text.extend(state.edits.values().filter(|(offer, _)| *offer > sent.offers).map(|(_, line)| &**line));
            text.extend((game.lines > sent.lines).then(|| LinkReply::Received(game.lines).line()));
            *sent = SentSoFar { offers: state.offers, lines: game.lines };
            if !text.is_empty() || game.is_done {
                return Some(text).filter(|text| !text.is_empty());
            }
            guard = self.changed.wait(guard).unwrap_or_else(PoisonError::into_inner);
        }
    }
}
