//! The log file, which takes every `tracing` event and every panic. It has a size limit, and holds no invite or key.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::layer::SubscriberExt;

use super::disk::{self, DiskError};

/// A full log takes the place of the one before it, so there are never more than two.
const MAX_BYTES: usize = 1 << 20;
const MAX_EVENT_CHARS: usize = 8 << 10;
/// A word this long with a capital in it is taken for a key, or for most of one.
const SHORTEST_KEY: usize = 32;
/// The network's libraries name keys and addresses, and a stranger's packets could fill the log with their warnings.
const LEFT_OUT: [&str; 5] = ["iroh", "noq", "netwatch", "n0_", "rustls"];

pub fn path(data_folder: &Path) -> PathBuf {
    data_folder.join("hitlab.log")
}

/// Logs the rest of this process. The file is not touched until there is something to write.
pub fn start(data_folder: &Path) {
    tracing::subscriber::set_global_default(subscriber(data_folder)).expect("the log is started once");
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        tracing::error!("Hitlab {} {panic}\n{}", env!("CARGO_PKG_VERSION"), std::backtrace::Backtrace::force_capture());
        usual(panic);
    }));
}

pub fn subscriber(data_folder: &Path) -> impl tracing::Subscriber + Send + Sync + use<> {
    let path = path(data_folder);
    let file = tracing_subscriber::fmt()
        .with_ansi(false)
        .log_internal_errors(false)
        .with_writer(move || LogFile(path.clone()))
        .finish();
    file.with(filter_fn(|metadata| !LEFT_OUT.iter().any(|name| metadata.target().starts_with(name))))
}

/// Empty if nothing has been logged.
#[cfg(any(feature = "editor", test))]
pub fn read(data_folder: &Path) -> Result<String, DiskError> {
    disk::read_text(path(data_folder)).or_else(|error| if error.is_missing() { Ok(String::new()) } else { Err(error) })
}

/// For a failure that the work can go on without, and that the user could do nothing about.
pub trait OrLog<T> {
    fn or_log(self) -> Option<T>;
}

impl<T, E: Display> OrLog<T> for Result<T, E> {
    #[track_caller]
    fn or_log(self) -> Option<T> {
        let place = std::panic::Location::caller();
        self.inspect_err(|error| tracing::warn!("{error} ({place})")).ok()
    }
}

/// It is opened anew for each event, so that several processes can share it.
struct LogFile(PathBuf);

impl LogFile {
    fn add(&self, event: &str) -> Result<(), DiskError> {
        let event: String = without_secrets(event.trim_end()).chars().take(MAX_EVENT_CHARS).collect();
        disk::append_within(&self.0, &(event + "\n"), MAX_BYTES)
    }
}

impl Write for LogFile {
    /// The subscriber hands over one whole event at a time.
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        self.add(&String::from_utf8_lossy(event)).map(|()| event.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Hitlab's own types never print a key, but an error may quote what a user pasted.
fn without_secrets(text: &str) -> String {
    let is_spelled = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_');
    let is_key = |word: &str| word.len() >= SHORTEST_KEY && word.contains(|letter: char| letter.is_ascii_uppercase());
    let hidden = |word: &str| match word.split_once("hitlab://") {
        Some((before, invite)) => format!("{before}(an invite){}", &invite[invite.trim_end().len()..]),
        None => {
            let parts = word.split_inclusive(|letter| !is_spelled(letter));
            let parts = parts.map(|part| part.split_at(part.trim_end_matches(|letter| !is_spelled(letter)).len()));
            parts.flat_map(|(part, end)| [if is_key(part) { "(a key)" } else { part }, end]).collect()
        }
    };
    text.split_inclusive(char::is_whitespace).map(hidden).collect()
}
