//! Hitlab's end of the live link: a port, a thread for each game, and one log of all that they send.

mod connection;
mod journal;
mod switchboard;

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use hitlab_aim::settings::AimProfile;
use hitlab_import::plain_json::to_json;
use hitlab_online::live_link::{LinkRefusal, LinkReply, LinkToken, MOST_GAMES};
use hitlab_schema::Asset;
use hitlab_sim::assets::bundle::AnyLinked;
use hitlab_sim::assets::weapon::Weapon;
pub use journal::LinkJournal;
pub use switchboard::LinkStatus;
use switchboard::Switchboard;

use super::disk::{self, DiskDoor, DiskError, OutputKind};
use super::log::OrLog;

const ACCEPT_EVERY: Duration = Duration::from_millis(10);
const LONGEST_TOKEN_FILE: usize = 1 << 20;

/// An asset whose edits go to games.
pub trait Tunable: Asset {
    /// The value of an edit line's `edit`.
    const WORD: &'static str;

    /// The same asset with what it takes from other files written into it, since a game is sent only the one.
    fn whole(&self) -> Self {
        self.clone()
    }

    /// Those other files, for an asset whose own file is in `folder`.
    fn parts(&self, _folder: &Path) -> Vec<PathBuf> {
        Vec::new()
    }
}

impl Tunable for Weapon {
    const WORD: &'static str = "weapon";

    fn whole(&self) -> Self {
        self.inlined()
    }

    fn parts(&self, folder: &Path) -> Vec<PathBuf> {
        self.attachments.iter().filter_map(|part| disk::attachment_path(folder, part.file.as_ref()?.name())).collect()
    }
}

impl Tunable for AimProfile {
    const WORD: &'static str = "profile";
}

#[derive(Debug, thiserror::Error)]
pub enum ListenError {
    #[error("other machines can reach {0}, so it needs a token; add --token-file FILE")]
    NeedsToken(SocketAddr),
    #[error("cannot listen on {address}: {}", disk::plainly(cause))]
    Socket { address: SocketAddr, cause: io::Error },
}

/// A port that is open, and whose connections wait.
pub struct LinkPort {
    listener: TcpListener,
    address: SocketAddr,
    token: Option<LinkToken>,
}

/// Dropping it logs what has arrived, and closes the port.
pub struct LiveLink {
    address: SocketAddr,
    board: Arc<Switchboard>,
    accepting: Option<JoinHandle<()>>,
}

/// The token in a file. A missing file is made, for its owner's eyes only.
pub fn token_in(path: &Path, door: &mut DiskDoor) -> Result<LinkToken, DiskError> {
    if !path.exists() {
        door.claim(path, OutputKind::Invite)?.save(format!("{}\n", LinkToken::random().reveal()))?;
    }
    LinkToken::read(&disk::read_decoded(path, LONGEST_TOKEN_FILE)?.text)
        .map_err(|cause| DiskError::of("use", path)(io::Error::other(cause)))
}

impl LinkPort {
    pub fn open(address: SocketAddr, token: Option<LinkToken>) -> Result<Self, ListenError> {
        if token.is_none() && !address.ip().is_loopback() {
            return Err(ListenError::NeedsToken(address));
        }
        let open = || {
            let listener = TcpListener::bind(address)?;
            listener.set_nonblocking(true)?;
            Ok(Self { address: listener.local_addr()?, listener, token })
        };
        open().map_err(|cause| ListenError::Socket { address, cause })
    }

    /// Starts to take games. `wake` is called, from any thread, when the status has changed.
    pub fn serve(self, journal: LinkJournal, wake: impl Fn() + Send + Sync + 'static) -> LiveLink {
        let board = Arc::new(Switchboard::new(journal, self.token, Box::new(wake)));
        let accepting = thread::spawn({
            let board = Arc::clone(&board);
            move || accept(&self.listener, &board)
        });
        LiveLink { address: self.address, board, accepting: Some(accepting) }
    }
}

fn accept(listener: &TcpListener, board: &Switchboard) {
    thread::scope(|scope| {
        let mut games: Vec<thread::ScopedJoinHandle<()>> = Vec::new();
        loop {
            let Ok((stream, from)) = listener.accept() else {
                if board.is_stopping() {
                    break;
                }
                thread::sleep(ACCEPT_EVERY);
                continue;
            };
            games.retain(|game| !game.is_finished());
            if games.len() < MOST_GAMES {
                let serve = move || connection::serve(&stream, from, board);
                games.extend(thread::Builder::new().spawn_scoped(scope, serve).or_log());
            } else {
                connection::refuse(&stream, from, &LinkRefusal::Full, board);
            }
        }
    });
}

impl LiveLink {
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Sends this state of an asset to every game, now and as each connects.
    pub fn offer<A: Tunable>(&self, file: &str, asset: &A) {
        let asset = asset.whole();
        let edit = LinkReply::Edit { kind: A::WORD, file, ron: asset.to_text(), values: to_json(&asset.to_value()) };
        self.board.offer((A::WORD, file.to_owned()), edit.line());
    }

    pub fn status(&self) -> LinkStatus {
        self.board.status()
    }

    /// Takes no more games, logs what has arrived, and returns the last status.
    pub fn close(mut self) -> LinkStatus {
        self.stop();
        self.status()
    }

    fn stop(&mut self) {
        self.board.stop();
        if self.accepting.take().is_some_and(|accepting| accepting.join().is_err()) {
            tracing::error!("the live link stopped on an internal error");
        }
    }
}

impl Drop for LiveLink {
    fn drop(&mut self) {
        self.stop();
    }
}
