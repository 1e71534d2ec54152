//! Reads /dev/input directly, which needs no system library.

use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use evdev::{Device, KeyCode};

use super::{AxisRange, Decoder, Feed, PadId};

const SCAN_EVERY: Duration = Duration::from_millis(700);
const READ_EVERY: Duration = Duration::from_millis(1);

struct Open {
    path: PathBuf,
    device: Device,
    decoder: Decoder,
    id: PadId,
}

/// A device file, and when it last changed. A new pad's file appears a moment before the right to read it does.
type DeviceFile = (PathBuf, [i64; 2]);

pub fn run(mut feed: Feed) {
    let (mut pads, mut known) = (Vec::<Open>::new(), Vec::new());
    while feed.is_heard() {
        let nodes = nodes();
        for (path, _) in nodes.iter().filter(|node| !known.contains(*node)) {
            if pads.iter().all(|pad| pad.path != *path) {
                pads.extend(Open::new(path, &mut feed));
            }
        }
        known = nodes;
        let scanned = Instant::now();
        while scanned.elapsed() < SCAN_EVERY {
            pads.retain_mut(|pad| pad.read(&feed));
            std::thread::sleep(if pads.is_empty() { SCAN_EVERY } else { READ_EVERY });
        }
    }
}

fn nodes() -> Vec<DeviceFile> {
    let entries = std::fs::read_dir("/dev/input").into_iter().flatten().flatten();
    let events = entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"event"));
    events
        .filter_map(|entry| entry.metadata().ok().map(|file| (entry.path(), [file.ctime(), file.ctime_nsec()])))
        .collect()
}

impl Open {
    /// `None` for anything but a readable gamepad. Keyboards and mice are closed again unread.
    fn new(path: &Path, feed: &mut Feed) -> Option<Self> {
        let device = Device::open(path).ok()?;
        device.supported_keys().filter(|keys| keys.contains(KeyCode::BTN_SOUTH))?;
        device.set_nonblocking(true).ok()?;
        let axes = device.get_absinfo().ok()?;
        let decoder = Decoder::new(axes.map(|(code, axis)| AxisRange {
            code: code.0,
            min: axis.minimum(),
            max: axis.maximum(),
            value: axis.value(),
        }))?;
        let id = feed.plug(device.name().unwrap_or("Gamepad"));
        feed.report(id, decoder.state());
        Some(Self { path: path.to_owned(), device, decoder, id })
    }

    /// Returns false once the pad is gone.
    fn read(&mut self, feed: &Feed) -> bool {
        match self.device.fetch_events() {
            Ok(events) => {
                let states =
                    events.filter_map(|event| self.decoder.event(event.event_type().0, event.code(), event.value()));
                states.for_each(|state| feed.report(self.id, state));
                true
            }
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => true,
            Err(_) => {
                feed.unplug(self.id);
                false
            }
        }
    }
}
