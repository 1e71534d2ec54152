//! From probes as a file lists them to samples in the order they were sent: duplicates out, gaps in, a time for each.

use hitlab_sim::assets::recording::{BadSamples, LatencySample, MAX_SAMPLES, USUAL_INTERVAL};
use hitlab_sim::time::Span;

use super::error::RecordingCause;

#[derive(Clone, Copy, Default)]
pub(super) struct PingProbe {
    /// Its place in the sending order, never wrapping.
    pub sequence: Option<i64>,
    pub sent: Option<Span>,
    pub round_trip: Option<Span>,
}

pub(super) struct Probes {
    pub list: Vec<PingProbe>,
    /// The time between probes, if the file states it.
    pub interval: Option<Span>,
}

/// Undoes the wrapping of sequence numbers.
pub(super) struct Unwrapper {
    modulus: i64,
    highest: Option<i64>,
}

impl Unwrapper {
    pub fn new(modulus: i64) -> Self {
        Self { modulus, highest: None }
    }

    /// A number a little behind the highest is a late reply; any other is ahead of it.
    pub fn place(&mut self, written: i64) -> i64 {
        let highest = self.highest.unwrap_or(written);
        let behind = (highest - written).rem_euclid(self.modulus);
        let late = behind < self.modulus / 4 && (written <= highest || highest - behind >= -self.modulus / 64);
        let placed = highest - behind + if late { 0 } else { self.modulus };
        self.highest = Some(highest.max(placed));
        placed
    }
}

/// A table's sequence numbers as places in the sending order. They may wrap, start again or count in steps.
pub(super) fn counted(mut numbers: Vec<i64>, notes: &mut Vec<String>) -> Vec<i64> {
    // A counter wraps at a power of two, and shows it by a fall from near the top to near zero.
    let modulus = (numbers.iter().max().map_or(0, |&highest| highest as u64) + 1).next_power_of_two().max(256) as i64;
    if numbers.windows(2).any(|pair| pair[0] - pair[1] > modulus * 7 / 8) {
        let mut unwrapper = Unwrapper::new(modulus);
        return numbers.into_iter().map(|number| unwrapper.place(number)).collect();
    }
    let Some(&first) = numbers.first() else { return numbers };
    let step = numbers.windows(2).map(|pair| pair[1] - pair[0]).min().filter(|&step| step > 1 && numbers.len() >= 6);
    if let Some(step) = step.filter(|step| numbers.iter().all(|number| (number - first) % step == 0)) {
        notes.push(format!("Sequence numbers are taken to count in steps of {step}."));
        return numbers.into_iter().map(|number| number / step).collect();
    }
    let (mut shift, mut last) = (0, first);
    for at in 0..numbers.len() {
        if numbers[at] == first && last >= first + 2 && numbers.get(at + 1) == Some(&(first + 1)) {
            shift += last + 1 - first;
        }
        last = numbers[at];
        numbers[at] += shift;
    }
    numbers
}

pub(super) fn samples(probes: Probes, notes: &mut Vec<String>) -> Result<Vec<LatencySample>, RecordingCause> {
    let Probes { mut list, interval } = probes;
    let replies = |list: &[PingProbe]| list.iter().filter(|probe| probe.round_trip.is_some()).count();
    let listed = replies(&list);
    if list.iter().all(|probe| probe.sequence.is_some()) {
        list = in_sequence(list)?;
    } else if list.iter().all(|probe| probe.sent.is_some()) {
        in_time(&mut list);
    }
    if let duplicates @ 1.. = listed - replies(&list) {
        notes.push(format!("Duplicate replies left out: {duplicates}."));
    }
    let times = times(&list, interval, notes);
    Ok(list.iter().zip(times).map(|(probe, at)| LatencySample { at, round_trip: probe.round_trip }).collect())
}

/// One probe for each number from the lowest to the highest: its first reply, or else a loss.
fn in_sequence(list: Vec<PingProbe>) -> Result<Vec<PingProbe>, RecordingCause> {
    let numbers = || list.iter().filter_map(|probe| probe.sequence);
    let (lowest, highest) = numbers().min().zip(numbers().max()).ok_or(BadSamples::Empty)?;
    let count =
        usize::try_from(highest - lowest + 1).ok().filter(|&count| count <= MAX_SAMPLES).ok_or(BadSamples::TooLong)?;
    let mut ordered = vec![PingProbe::default(); count];
    for (probe, number) in list.iter().zip(numbers()) {
        let slot = &mut ordered[(number - lowest) as usize];
        if slot.round_trip.is_none() {
            *slot = *probe;
        }
    }
    Ok(ordered)
}

/// Sorts by time. A row that repeats another is a duplicate, unless the clock is too coarse to tell probes apart.
fn in_time(list: &mut Vec<PingProbe>) {
    if list.first().map(|probe| probe.sent) > list.last().map(|probe| probe.sent) {
        list.reverse();
    }
    list.sort_by_key(|probe| probe.sent);
    let whole_seconds = list.iter().filter_map(|probe| probe.sent).all(|sent| sent.nanos() % 1_000_000_000 == 0);
    let ties = list.windows(2).filter(|pair| pair[0].sent == pair[1].sent).count();
    if !whole_seconds && ties * 3 <= list.len() {
        list.dedup_by_key(|probe| (probe.sent, probe.round_trip));
    }
}

/// Each probe's own time where it has one that moves forward, and evenly spaced times between and beyond those.
fn times(list: &[PingProbe], interval: Option<Span>, notes: &mut Vec<String>) -> Vec<Span> {
    let mut known: Vec<(i64, Span)> = Vec::new();
    for (index, sent) in (0..).zip(list).filter_map(|(index, probe)| Some((index, probe.sent?))) {
        if known.last().is_none_or(|&(last, then)| (sent - then).nanos() >= index - last) {
            known.push((index, sent));
        }
    }
    let pace = |(first, start): (i64, Span), (last, end): (i64, Span)| (end - start) / (last - first);
    let usual = match known[..] {
        [first, .., last] => pace(first, last),
        _ => interval.filter(|&interval| interval > Span::ZERO).unwrap_or_else(|| {
            notes.push("The file does not say when its probes were sent, so they are taken as one a second.".into());
            USUAL_INTERVAL
        }),
    };
    let mut next = 0;
    let time = |index: i64| {
        next += usize::from(known.get(next).is_some_and(|&(at, _)| at <= index));
        match (next.checked_sub(1).map(|before| known[before]), known.get(next).copied()) {
            (Some(before), Some(after)) => before.1 + pace(before, after) * (index - before.0),
            (Some((at, time)), None) | (None, Some((at, time))) => time + usual * (index - at),
            (None, None) => usual * index,
        }
    };
    (0..list.len() as i64).map(time).collect()
}
