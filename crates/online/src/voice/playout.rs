//! One speaker's jitter buffer: packets in any order go in, and steady sound comes out. Times are in samples played.

use std::collections::{BTreeMap, VecDeque};

use super::codec::{self, FrameDecoder, FrameSource};
use super::delay::{Lateness, MeanTransit};
use super::packet::VoicePacket;
use super::stretch::stretch;
use super::{FRAME, samples_in};

const FRAME_TIME: i64 = FRAME as i64;
/// A spurt's end may still be playing as the next begins.
const MOST_SPURTS: usize = 3;
/// A spurt is forgotten once it has had no packet for this long.
const FORGOTTEN_AFTER: i64 = samples_in(1500);
/// Frames are kept from this many before the one that plays to this many after.
const WINDOW: i64 = 100;
/// After this many frames past the newest that came, the speaker is taken to have stopped.
const MOST_GUESSED: i64 = 6;
/// The delay may be this much under its goal, or this much over, before it is changed.
const TOO_SHORT: i64 = samples_in(3);
const TOO_LONG: i64 = samples_in(12);
/// Speech that has waited this much too long is skipped.
const STALE: i64 = samples_in(500);

/// A speaker is read at four times the rate of speech at most, with this much allowed at once.
const PACKET_COST: i64 = FRAME_TIME / 4;
const LONGEST_BURST: i64 = 200 * PACKET_COST;

/// What became of one speaker's frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VoiceTally {
    /// From their own packet, or from their repeat in the next.
    pub whole: u64,
    /// From Opus's forward error correction.
    pub rebuilt: u64,
    /// Made up by Opus, or left silent.
    pub concealed: u64,
}

impl VoiceTally {
    /// `None` before any speech.
    pub fn concealed_share(self) -> Option<f64> {
        let all = self.whole + self.rebuilt + self.concealed;
        (all > 0).then(|| self.concealed as f64 / all as f64)
    }
}

#[derive(Default)]
pub struct Playout {
    spurts: VecDeque<Spurt>,
    lateness: Lateness,
    /// When the packets so far will have been paid for.
    paid_at: i64,
    pub tally: VoiceTally,
}

struct Spurt {
    id: u16,
    decoder: FrameDecoder,
    /// Those that have played stay for a while, so that their repeats are known as such.
    frames: BTreeMap<i64, Vec<u8>>,
    transits: MeanTransit,
    heard_at: i64,
    /// The frame to play next, once it has begun.
    next: Option<i64>,
    last: Option<i64>,
    /// Frames that were concealed past the newest. They count only if the speech turns out to have gone on.
    guessed: u64,
    ready: VecDeque<f32>,
    is_sounding: bool,
}

impl Playout {
    pub fn receive(&mut self, now: i64, packet: &VoicePacket) {
        if packet.frames().next().is_none() || self.paid_at - now > LONGEST_BURST {
            return;
        }
        self.paid_at = self.paid_at.max(now) + PACKET_COST;
        let number = i64::from(packet.number);
        self.spurts.retain(|spurt| spurt.id != packet.spurt || (number - spurt.place()).abs() < WINDOW);
        let known = self.spurts.iter().position(|spurt| spurt.id == packet.spurt);
        let index = known.unwrap_or_else(|| {
            self.spurts.drain(..self.spurts.len().saturating_sub(MOST_SPURTS - 1));
            self.spurts.push_back(Spurt::new(packet.spurt));
            self.spurts.len() - 1
        });
        let spurt = &mut self.spurts[index];
        spurt.heard_at = now;
        spurt.last = spurt.last.or(packet.is_last.then_some(number));
        self.tally.concealed += std::mem::take(&mut spurt.guessed);
        // The frame before the first that is heard may have been said before the listener came, and is not late.
        let is_first = spurt.frames.is_empty();
        for (own, frame) in packet.frames() {
            if spurt.frames.insert(own, frame.to_vec()).is_none() {
                self.lateness.learn(&mut spurt.transits, now - if is_first { number } else { own } * FRAME_TIME);
            }
        }
    }

    /// Adds the sound from `now` on.
    pub fn add_to(&mut self, now: i64, gain: f32, samples: &mut [f32]) {
        self.spurts.retain(|spurt| now - spurt.heard_at < FORGOTTEN_AFTER);
        for spurt in &mut self.spurts {
            let start = self.lateness.start_of(spurt.transits);
            while spurt.ready.len() < samples.len() {
                let sound = spurt.play(now + spurt.ready.len() as i64 - start, &mut self.tally);
                spurt.ready.extend(sound);
            }
            let length = samples.len();
            samples.iter_mut().zip(spurt.ready.drain(..length)).for_each(|(sum, sample)| *sum += gain * sample);
        }
    }

    pub fn is_speaking(&self) -> bool {
        self.spurts.iter().any(|spurt| spurt.is_sounding)
    }

    /// Drops what waits, and keeps what was learned of the link.
    pub fn hush(&mut self) {
        self.spurts.clear();
        self.paid_at = 0;
    }
}

impl Spurt {
    fn new(id: u16) -> Self {
        Self {
            id,
            decoder: FrameDecoder::new(),
            frames: BTreeMap::new(),
            transits: MeanTransit::default(),
            heard_at: 0,
            next: None,
            last: None,
            guessed: 0,
            ready: VecDeque::new(),
            is_sounding: false,
        }
    }

    /// The frame that plays next, or would if it began now.
    fn place(&self) -> i64 {
        self.next.or(self.frames.keys().next().copied()).expect("a spurt is made for a frame")
    }

    /// The next stretch of sound, never empty. `due` is the time in the spurt that should be playing.
    fn play(&mut self, due: i64, tally: &mut VoiceTally) -> Vec<f32> {
        let mut number = self.place();
        if due - number * FRAME_TIME > STALE {
            tally.concealed += self.frames.range(number..due / FRAME_TIME).count() as u64;
            number = due / FRAME_TIME;
        }
        let early_by = number * FRAME_TIME - due;
        let is_waiting = self.next.is_none() && early_by > 0;
        if is_waiting || self.last.is_some_and(|last| number > last) {
            self.is_sounding = false;
            return vec![0.0; if is_waiting { early_by.min(FRAME_TIME / 4) as usize } else { FRAME }];
        }
        let newest = self.frames.keys().next_back().copied().unwrap_or(number - WINDOW);
        // A missing frame that is not due yet is waited for.
        let waits = early_by >= FRAME_TIME && !self.frames.contains_key(&number);
        self.next = Some(number + i64::from(!waits));
        self.frames.retain(|kept, _| *kept > number - WINDOW);
        self.is_sounding = number - newest <= MOST_GUESSED;

        let following = self.frames.get(&(number + 1)).filter(|next| !waits && codec::repeats_the_last(next));
        let (source, count) = match (self.frames.get(&number), following) {
            (Some(own), _) => (FrameSource::Own(own), &mut tally.whole),
            (None, Some(next)) => (FrameSource::Next(next), &mut tally.rebuilt),
            (None, None) if number > newest => (FrameSource::Nothing, &mut self.guessed),
            (None, None) => (FrameSource::Nothing, &mut tally.concealed),
        };
        let decoded = if self.is_sounding { self.decoder.decode(source) } else { Some(vec![0.0; FRAME]) };
        let Some(mut sound) = decoded else {
            tally.concealed += 1;
            return vec![0.0; FRAME];
        };
        *count += 1;
        if !waits && !(-TOO_LONG..=TOO_SHORT).contains(&early_by) {
            stretch(&mut sound, early_by, !(-3 * FRAME_TIME..FRAME_TIME / 2).contains(&early_by));
        }
        sound
    }
}
