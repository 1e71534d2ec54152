//! What the process knows while it runs a command: which files it has read, and that names were typed by a user.
//!
//! Reads are noted where they happen, so no command can forget an input, not even one that another input names. The
//! editor never calls [`begin_command`]: it opens and closes files all day, and names the inputs of each write itself.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

struct RunningCommand {
    read: BTreeSet<PathBuf>,
    /// The files that the user has been told a name stands for.
    announced: BTreeSet<PathBuf>,
    tell: fn(&str),
}

static COMMAND: OnceLock<Mutex<RunningCommand>> = OnceLock::new();

/// From now on each file that is read is an input, and a project's file wins over the built-in of the same name.
pub fn begin_command(tell: fn(&str)) {
    COMMAND.get_or_init(|| Mutex::new(RunningCommand { read: BTreeSet::new(), announced: BTreeSet::new(), tell }));
}

fn running() -> Option<MutexGuard<'static, RunningCommand>> {
    COMMAND.get().map(|command| command.lock().unwrap_or_else(PoisonError::into_inner))
}

pub(super) fn is_running() -> bool {
    COMMAND.get().is_some()
}

pub(super) fn note_read(path: &Path) {
    if let Some(mut command) = running() {
        command.read.insert(path.to_owned());
    }
}

pub(super) fn inputs() -> Vec<PathBuf> {
    running().map_or_else(Vec::new, |command| command.read.iter().cloned().collect())
}

/// Says which file a name stands for, once.
pub(super) fn announce(name: &Path, file: &Path) {
    if let Some(mut command) = running()
        && command.announced.insert(file.to_owned())
    {
        (command.tell)(&format!("Reading {} for `{}`", file.display(), name.display()));
    }
}
