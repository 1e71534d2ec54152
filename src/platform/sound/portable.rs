//! Plays through rodio, on the system's default device.

use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use rodio::{ChannelCount, DeviceSinkBuilder, SampleRate};

use super::{SAMPLE_RATE, Silence, Tap};

const BLOCK_PAIRS: usize = 128;
/// A device that is unplugged just stops asking for samples. A sleeping Bluetooth one takes seconds to start.
const PATIENCE: Duration = Duration::from_secs(5);
const STEREO: ChannelCount = ChannelCount::new(2).expect("two is not zero");
const RATE: SampleRate = SampleRate::new(SAMPLE_RATE).expect("the rate is not zero");

pub fn run(tap: Tap) -> Result<(), Silence> {
    let mut sink = DeviceSinkBuilder::open_default_sink().map_err(|error| Silence(error.to_string()))?;
    sink.log_on_drop(false);
    let (goes_on, news) = channel();
    sink.mixer().add(SoundStream { tap, block: [[0.0; 2]; BLOCK_PAIRS], played: 0, goes_on });
    while news.recv_timeout(PATIENCE).map_err(|_| Silence("the device stopped".to_owned()))? {}
    Ok(())
}

struct SoundStream {
    tap: Tap,
    block: [[f32; 2]; BLOCK_PAIRS],
    played: usize,
    /// After each block, whether another follows.
    goes_on: Sender<bool>,
}

impl Iterator for SoundStream {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.played == 0 {
            let goes_on = self.tap.fill(&mut self.block);
            if self.goes_on.send(goes_on).is_err() || !goes_on {
                return None;
            }
        }
        let sample = self.block.as_flattened()[self.played];
        self.played = (self.played + 1) % (2 * BLOCK_PAIRS);
        Some(sample)
    }
}

impl rodio::Source for SoundStream {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        STEREO
    }

    fn sample_rate(&self) -> SampleRate {
        RATE
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}
