//! Reads /dev/input directly, which needs no system library.

use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use evdev::{Device, PropType};

use super::{AxisRange, Decoder, Feed, MotionDecoder, PadDevice, PadGuid, PadId};

const SCAN_EVERY: Duration = Duration::from_millis(700);
const READ_EVERY: Duration = Duration::from_millis(1);

struct Open {
    path: PathBuf,
    device: Device,
    reads: OpenedAs,
}

enum OpenedAs {
    Pad(Decoder, PadId),
    /// With the pad that they are in, once it is found.
    Sensors(MotionDecoder, Option<PadId>),
}

/// A device file, and when it last changed. A new pad's file appears a moment before the right to read it does.
type DeviceFile = (PathBuf, [i64; 2]);

pub fn run(mut feed: Feed) {
    let (mut devices, mut known) = (Vec::<Open>::new(), Vec::new());
    while feed.is_heard() {
        let nodes = nodes();
        for (path, _) in nodes.iter().filter(|node| !known.contains(*node)) {
            if devices.iter().all(|open| open.path != *path) {
                devices.extend(Open::new(path, &mut feed));
            }
        }
        known = nodes;
        for index in 0..devices.len() {
            let found = devices.iter().find_map(|other| other.pad_with(&devices[index].device));
            if let OpenedAs::Sensors(_, pad) = &mut devices[index].reads {
                *pad = found;
            }
        }
        let scanned = Instant::now();
        while scanned.elapsed() < SCAN_EVERY {
            devices.retain_mut(|open| open.read(&feed));
            let has_pad = devices.iter().any(|open| matches!(open.reads, OpenedAs::Pad(..)));
            std::thread::sleep(if has_pad { READ_EVERY } else { SCAN_EVERY });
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
    /// `None` for anything but a readable gamepad or gyro. Keyboards and mice are closed again unread.
    fn new(path: &Path, feed: &mut Feed) -> Option<Self> {
        let device = Device::open(path).ok()?;
        device.set_nonblocking(true).ok()?;
        let range = |(code, axis): (evdev::AbsoluteAxisCode, evdev::AbsInfo)| AxisRange {
            code: code.0,
            min: axis.minimum(),
            max: axis.maximum(),
            value: axis.value(),
            resolution: axis.resolution(),
        };
        let (axes, ids): (Vec<_>, _) = (device.get_absinfo().ok()?.map(range).collect(), device.input_id());
        let reads = if device.properties().contains(PropType::ACCELEROMETER) {
            OpenedAs::Sensors(MotionDecoder::new(ids.vendor(), &axes)?, None)
        } else {
            let decoder = Decoder::new(device.supported_keys()?.iter().map(|key| key.0), axes)?;
            let name = device.name().unwrap_or("Gamepad");
            let guid = PadGuid::of([ids.bus_type().0, ids.vendor(), ids.product(), ids.version()], name);
            let id = feed.plug(PadDevice::decoded(name, guid, &decoder));
            feed.report(id, decoder.raw());
            OpenedAs::Pad(decoder, id)
        };
        Some(Self { path: path.to_owned(), device, reads })
    }

    /// A driver gives a pad and its sensors the same ids and the same serial number.
    fn pad_with(&self, sensors: &Device) -> Option<PadId> {
        let OpenedAs::Pad(_, id) = self.reads else { return None };
        let model = |device: &Device| (device.input_id().vendor(), device.input_id().product());
        (model(&self.device) == model(sensors) && self.device.unique_name() == sensors.unique_name()).then_some(id)
    }

    /// Returns false once the device is gone.
    fn read(&mut self, feed: &Feed) -> bool {
        let events = match self.device.fetch_events() {
            Ok(events) => events,
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => return true,
            Err(_) => {
                match self.reads {
                    OpenedAs::Pad(_, id) => feed.unplug(id),
                    OpenedAs::Sensors(_, pad) => pad.into_iter().for_each(|id| feed.sense(id, None)),
                }
                return false;
            }
        };
        for (kind, code, value) in events.map(|event| (event.event_type().0, event.code(), event.value())) {
            match &mut self.reads {
                OpenedAs::Pad(decoder, id) => {
                    decoder.event(kind, code, value).into_iter().for_each(|raw| feed.report(*id, raw));
                }
                OpenedAs::Sensors(decoder, pad) => {
                    if let Some((motion, id)) = decoder.event(kind, code, value).zip(*pad) {
                        feed.sense(id, Some(motion));
                    }
                }
            }
        }
        true
    }
}
