//! Plays through rodio and records through cpal, on the system's default devices.

use std::sync::mpsc::{Sender, SyncSender, channel, sync_channel};
use std::time::Duration;

use rodio::conversions::SampleRateConverter;
use rodio::cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use rodio::cpal::{self, FromSample, SampleFormat, SizedSample};
use rodio::{ChannelCount, DeviceSinkBuilder, SampleRate};

use super::{Intake, MicrophoneFault, SAMPLE_RATE, Silence, Tap};

const BLOCK_PAIRS: usize = 128;
/// A device that is unplugged just stops asking for samples. A sleeping Bluetooth one takes seconds to start.
const PATIENCE: Duration = Duration::from_secs(5);
/// The microphone's samples go on in pieces of 10 ms, and this many of the device's own blocks may wait.
const PIECE: usize = SAMPLE_RATE as usize / 100;
const MOST_BLOCKS: usize = 32;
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

pub fn record(intake: Intake) -> Result<(), MicrophoneFault> {
    let fault = |cause: &dyn std::fmt::Display| MicrophoneFault(cause.to_string());
    let device = cpal::default_host().default_input_device().ok_or_else(|| fault(&"none was found"))?;
    let offered = device.default_input_config().map_err(|error| fault(&error))?;
    let rate = SampleRate::new(offered.sample_rate()).ok_or_else(|| fault(&"it has no sample rate"))?;
    let (sender, blocks) = sync_channel(MOST_BLOCKS);
    let stream = match offered.sample_format() {
        SampleFormat::F32 => open_input::<f32>(&device, &offered.config(), sender),
        SampleFormat::I32 => open_input::<i32>(&device, &offered.config(), sender),
        SampleFormat::I16 => open_input::<i16>(&device, &offered.config(), sender),
        SampleFormat::U8 => open_input::<u8>(&device, &offered.config(), sender),
        other => return Err(fault(&format!("its samples are {other}, which Hitlab does not read"))),
    };
    let stream = stream.map_err(|error| fault(&error))?;
    stream.play().map_err(|error| fault(&error))?;
    let heard = std::iter::from_fn(|| blocks.recv_timeout(PATIENCE).ok()).flatten();
    let mut samples = SampleRateConverter::new(heard, rate, RATE, ChannelCount::MIN);
    loop {
        let piece: Vec<f32> = (0..PIECE).map_while(|_| samples.next()).collect();
        if piece.len() < PIECE {
            return Err(fault(&"the device stopped"));
        } else if !intake.take(&piece) {
            return Ok(());
        }
    }
}

/// Sends the mean of the channels.
fn open_input<T: SizedSample>(
    device: &cpal::Device,
    config: &cpal::StreamConfig,
    blocks: SyncSender<Vec<f32>>,
) -> Result<cpal::Stream, cpal::BuildStreamError>
where
    f32: FromSample<T>,
{
    let channels = usize::from(config.channels.max(1));
    let send = move |block: &[T], _: &cpal::InputCallbackInfo| {
        let mean =
            |all: &[T]| all.iter().map(|one| <f32 as FromSample<T>>::from_sample_(*one)).sum::<f32>() / channels as f32;
        drop(blocks.try_send(block.chunks(channels).map(mean).collect()));
    };
    device.build_input_stream(config, send, |error| tracing::warn!(%error, "the microphone failed"), Some(PATIENCE))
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
