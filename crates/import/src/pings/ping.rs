//! The output of `ping` on Linux, macOS, BSD, BusyBox and Windows, and of tools that print a line for each probe as it does.

use std::collections::BTreeMap;

use hitlab_sim::assets::recording::plausible;

use super::error::excerpt;
use super::line::PingLine;
use super::timeline::{PingProbe, Probes, Unwrapper};
use super::{RecordingCause, RecordingError, hosts};

const SEQUENCE_MODULUS: i64 = 1 << 16;

/// `None` if the text is not `ping` output.
pub(super) fn read(text: &str, host: Option<&str>, notes: &mut Vec<String>) -> Option<Result<Probes, RecordingError>> {
    let mut lines: Vec<PingLine> =
        (1..).zip(text.lines()).filter_map(|(number, text)| PingLine::new(number, text)).collect();
    let has = |test: fn(&PingLine) -> bool| lines.iter().any(test);
    let has_probes = has(|line| line.round_trip.is_some() || line.sequence.is_some());
    if !(has_probes || has(|line| !line.target().is_empty()) && has(|line| line.fails || line.text.contains('%'))) {
        return None;
    }
    // A file that was still being written may stop in the middle of a reply.
    let is_reply = |line: &PingLine| line.has_ttl || line.text.contains("bytes");
    lines.pop_if(|line| line.round_trip.is_none() && !text.ends_with('\n') && is_reply(line));
    notes.push("Read as `ping` output.".into());
    Some(probes(lines, host, notes))
}

fn probes(mut lines: Vec<PingLine>, host: Option<&str>, notes: &mut Vec<String>) -> Result<Probes, RecordingError> {
    hosts::keep_lines(&mut lines, host, notes)?;
    for line in &lines {
        match line.round_trip {
            Some(round_trip) => plausible(round_trip).map(drop).map_err(RecordingCause::from),
            None if line.has_ttl => Err(RecordingCause::ReplyWithoutTime),
            None => Ok(()),
        }
        .map_err(|cause| cause.at(line.number, 1))?;
    }
    let is_unnumbered = |line: &PingLine| line.round_trip.is_some() || line.opens_windows_run();
    if lines.iter().any(|line| line.sequence.is_some()) || !lines.iter().any(is_unnumbered) {
        match lines.iter().find(|line| line.round_trip.is_some() && line.sequence.is_none()) {
            Some(line) => Err(RecordingCause::ReplyWithoutNumber.at(line.number, 1)),
            None => numbered_probes(&lines),
        }
    } else {
        Ok(unnumbered_probes(&lines, notes))
    }
}

/// Unix numbers its probes, and is silent about most of those that are lost. Runs in one file follow each other.
fn numbered_probes(lines: &[PingLine]) -> Result<Probes, RecordingError> {
    let mut probes = Probes { list: Vec::new(), interval: None };
    let (mut clock, mut next_free) = (None, 0);
    for run in lines.chunk_by(stays_in_run()) {
        let mut unwrapper = Unwrapper::new(SEQUENCE_MODULUS);
        let written = || run.iter().filter_map(|line| Some((line, line.sequence?)));
        let totals = run.last().and_then(|line| Some((line.number, line.unix_totals()?)));
        let first = run[0].first_sequence().filter(|_| written().next().is_some() || totals.is_some());
        let first = first.map(|first| if written().take(8).any(|(_, seq)| seq == 0) { 0 } else { first });
        let start = probes.list.len();
        let mut push =
            |sequence: i64, probe: PingProbe| probes.list.push(PingProbe { sequence: Some(sequence), ..probe });
        if let Some(first) = first {
            push(unwrapper.place(first), PingProbe::default());
        }
        for (line, sequence) in written() {
            push(unwrapper.place(sequence), line.probe(&mut clock));
        }
        if let Some((line, totals)) = totals {
            let (listed, sent) = (run.iter().filter(|line| line.round_trip.is_some()).count() as i64, totals.sent);
            if let Some(first) = first {
                if listed < totals.received {
                    return Err(RecordingCause::RepliesLeftOut { counted: totals.received, listed }.at(line, 1));
                }
                push(first + sent - 1, PingProbe::default());
            }
            probes.interval = totals.elapsed.filter(|_| sent > 1).map(|time| time / (sent - 1)).or(probes.interval);
        }
        let shift = next_free - probes.list[start..].iter().filter_map(|probe| probe.sequence).min().unwrap_or(0);
        for sequence in probes.list[start..].iter_mut().filter_map(|probe| probe.sequence.as_mut()) {
            *sequence += shift;
            next_free = next_free.max(*sequence + 1);
        }
    }
    Ok(probes)
}

/// A run ends at its totals or the next one's opening. With those filtered out, its first number coming again shows it.
fn stays_in_run() -> impl FnMut(&PingLine, &PingLine) -> bool {
    let mut first_answered = None;
    move |before, line| {
        first_answered = first_answered.or(before.round_trip.and(before.sequence).filter(|&first| first <= 1));
        let is_far_on =
            |first: i64| before.sequence.is_some_and(|last| (first + 2..SEQUENCE_MODULUS / 2).contains(&last));
        let restarts = line.sequence == first_answered && first_answered.is_some_and(is_far_on);
        let ends =
            line.first_sequence().is_some() || before.unix_totals().is_some() || restarts && !line.text.contains("DUP");
        first_answered = first_answered.filter(|_| !ends);
        !ends
    }
}

/// Windows prints one line for each probe: a reply, or a sentence that says what went wrong.
fn unnumbered_probes(lines: &[PingLine], notes: &mut Vec<String>) -> Probes {
    let (mut list, mut clock, mut assumed) = (Vec::new(), None, BTreeMap::<&str, usize>::new());
    for run in lines.chunk_by(|_, line| !line.opens_windows_run()) {
        let doubtful = unknown_failures(run);
        for line in run {
            let is_doubtful = doubtful.binary_search(&line.number).is_ok();
            if is_doubtful {
                *assumed.entry(line.text).or_default() += 1;
            }
            if is_doubtful || line.fails || line.round_trip.is_some() {
                list.push(PingProbe { sequence: Some(list.len() as i64), ..line.probe(&mut clock) });
            }
        }
    }
    let assumed = assumed.into_iter().take(8);
    notes.extend(assumed.map(|(text, count)| format!("Lines taken for a lost probe: {count} of `{}`", excerpt(text))));
    if list.iter().all(|probe| probe.sent.is_none()) && list.iter().any(|probe| probe.round_trip.is_none()) {
        notes.push("The file does not say how long a lost probe was waited for, so it counts as one interval.".into());
    }
    Probes { list, interval: None }
}

/// The lines of a run that stand in place of a probe, in words that are not known. English ones are all known.
fn unknown_failures(run: &[PingLine]) -> Vec<usize> {
    let is_probe = |line: &PingLine| line.fails || line.round_trip.is_some();
    let Some(start) = run.iter().position(|line| is_probe(line) || line.opens_windows_run()) else { return Vec::new() };
    let totals = run.iter().enumerate().rev().find_map(|(at, line)| Some((at, line.windows_totals()?)));
    let last_probe = run.iter().rposition(is_probe).unwrap_or(start);
    let is_english = run.iter().any(|line| line.text.starts_with("Reply from "));
    let is_stamped = run[last_probe].stamp.is_some();
    let is_doubtful = |line: &PingLine| !is_probe(line) && line.may_fail() && line.stamp.is_some() == is_stamped;
    let (end, most) = match totals.filter(|(at, _)| *at > last_probe) {
        Some((at, totals)) => (at, (totals.sent as usize).saturating_sub(run.iter().filter(|it| is_probe(it)).count())),
        // What follows the last probe is the shell's, unless it comes straight after it.
        None => {
            let tail = run[last_probe..].windows(2);
            let tail = tail.take_while(|pair| is_doubtful(&pair[1]) && pair[1].number == pair[0].number + 1);
            (last_probe + 1 + tail.count(), if is_english { 0 } else { usize::MAX })
        }
    };
    run[start..end].iter().filter(|line| is_doubtful(line)).map(|line| line.number).take(most).collect()
}
