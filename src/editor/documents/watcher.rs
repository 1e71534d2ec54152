//! A library's background thread. It polls files and folders for changes, and writes the recovery journal.
//!
//! Polling works on network drives and through every editor's way of saving, where change notifications do not.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use eframe::egui::Context;

use super::recovery::{Journal, Unsaved};
use crate::platform::disk;
use crate::platform::disk::FileStamp;
use crate::platform::log::OrLog;

const PERIOD: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct WatchList {
    pub files: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
    /// What the journal should hold, if that changed since it was written.
    pub unsaved: Option<Vec<Unsaved>>,
    /// Files that appeared, changed or went. Only the path is passed on: its content could be stale on arrival.
    pub touched: Vec<PathBuf>,
    pub journal_error: Option<String>,
    pub wake: Option<Context>,
}

pub struct FileWatcher {
    shared: Arc<Mutex<WatchList>>,
    stop: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl FileWatcher {
    pub fn start(journal: Option<Journal>) -> Self {
        let (shared, (stop, stopped)) = (Arc::<Mutex<WatchList>>::default(), mpsc::channel());
        let theirs = Arc::clone(&shared);
        let thread = thread::Builder::new().name("documents".into()).spawn(move || watch(&theirs, &stopped, journal));
        Self { shared, stop, thread: thread.ok() }
    }

    pub fn shared(&self) -> MutexGuard<'_, WatchList> {
        lock(&self.shared)
    }
}

impl Drop for FileWatcher {
    fn drop(&mut self) {
        // The thread writes the journal once more before it ends. If it is already gone, there is nothing to wait for.
        if let (Ok(()), Some(thread)) = (self.stop.send(()), self.thread.take()) {
            thread.join().map_err(|_| "the thread that watches files panicked").or_log();
        }
    }
}

fn lock(shared: &Mutex<WatchList>) -> MutexGuard<'_, WatchList> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn watch(shared: &Mutex<WatchList>, stopped: &Receiver<()>, mut journal: Option<Journal>) {
    let mut stamps = BTreeMap::new();
    let (mut unwritten, mut journal_failed) = (None::<Vec<Unsaved>>, false);
    loop {
        let stopping = stopped.recv_timeout(PERIOD) != Err(RecvTimeoutError::Timeout);
        let (files, folders, unsaved) = {
            let mut shared = lock(shared);
            (shared.files.clone(), shared.folders.clone(), shared.unsaved.take())
        };
        let unsaved = unsaved.or(unwritten.take());
        let error = journal.as_mut().zip(unsaved.as_ref()).and_then(|(journal, unsaved)| journal.write(unsaved).err());
        // It is tried again, since a full disk may have room by the time of a crash.
        unwritten = unsaved.filter(|_| error.is_some());
        if stopping {
            return;
        }
        let touched = poll(files, &folders, &mut stamps);
        let error = error.filter(|_| !std::mem::replace(&mut journal_failed, true));
        if !touched.is_empty() || error.is_some() {
            let mut shared = lock(shared);
            shared.touched.extend(touched);
            shared.touched.sort();
            shared.touched.dedup();
            shared.journal_error = error.map(|error| error.to_string()).or(shared.journal_error.take());
            let wake = shared.wake.clone();
            drop(shared);
            wake.inspect(|context| context.request_repaint());
        }
    }
}

/// The paths whose stamps differ from `known`, which is brought up to date.
fn poll(files: Vec<PathBuf>, folders: &[PathBuf], known: &mut BTreeMap<PathBuf, Option<FileStamp>>) -> Vec<PathBuf> {
    let listed = folders.iter().map(PathBuf::as_path).flat_map(|folder: &Path| disk::files_if_any(folder));
    let mut now: BTreeMap<_, _> = files.into_iter().chain(listed).map(|path| (path, None)).collect();
    now.iter_mut().for_each(|(path, stamp)| *stamp = FileStamp::of(path));
    let touched =
        now.iter().filter(|(path, stamp)| known.get(*path) != Some(stamp)).map(|(path, _)| path.clone()).collect();
    *known = now;
    touched
}
