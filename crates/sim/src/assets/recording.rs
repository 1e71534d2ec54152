//! A real connection's pings over time, which a link can replay.

use std::fmt::Write;

use crate::quantile::quantile;
use crate::time::{Span, ms};

/// Eight weeks of one ping a second.
pub const MAX_SAMPLES: usize = 5_000_000;
/// Anything slower is a column of something else, or in another unit.
pub const MAX_ROUND_TRIP: Span = ms(600_000);
/// Probes further apart than this have a damaged time.
pub const MAX_DAYS: i64 = 1000;
/// The time between probes when a file does not say, which is `ping`'s own default.
pub const USUAL_INTERVAL: Span = ms(1000);
const HEADINGS: &str = "sent_ms,rtt_ms\n";

/// One probe of the connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LatencySample {
    /// When it was sent, counted from the first.
    pub at: Span,
    /// `None` if it was lost.
    pub round_trip: Option<Span>,
}

/// Samples at increasing times from 0, at least one of which was answered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recording {
    samples: Vec<LatencySample>,
    duration: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Summary {
    pub replies: usize,
    pub lost: usize,
    pub min_ms: f64,
    pub median_ms: f64,
    pub p95_ms: f64,
    pub max_ms: f64,
    pub duration_s: f64,
}

/// Why some samples make no recording.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BadSamples {
    #[error("no round trips found; expected `ping` output, a PingPlotter export or a table with a latency column")]
    Empty,
    #[error("no reply came: all {lost} probes were lost, so there is no round trip to replay")]
    NoReply { lost: usize },
    #[error("a round trip of {ms} ms is not between 0 and {} ms; check the column and its unit", MAX_ROUND_TRIP.ms())]
    Implausible { ms: f64 },
    #[error("the recording has more than {MAX_SAMPLES} probes, counting the gaps in its sequence numbers")]
    TooLong,
    #[error("the samples' times must increase")]
    OutOfOrder,
    #[error("its probes lie more than {MAX_DAYS} days apart; look for a damaged time")]
    TooFarApart,
    #[error("line {line} of the stored recording is damaged")]
    Damaged { line: usize },
}

impl Recording {
    /// Times are shifted so that the first is 0.
    pub fn new(mut samples: Vec<LatencySample>) -> Result<Self, BadSamples> {
        let start = samples.first().ok_or(BadSamples::Empty)?.at;
        samples.iter_mut().for_each(|sample| sample.at -= start);
        if samples.len() > MAX_SAMPLES {
            return Err(BadSamples::TooLong);
        }
        if samples.iter().all(|sample| sample.round_trip.is_none()) {
            return Err(BadSamples::NoReply { lost: samples.len() });
        }
        samples.iter().filter_map(|sample| sample.round_trip).try_for_each(|trip| plausible(trip).map(drop))?;
        let mut gaps: Vec<Span> = samples.windows(2).map(|pair| pair[1].at - pair[0].at).collect();
        gaps.sort_unstable();
        if gaps.first().is_some_and(|&gap| gap <= Span::ZERO) {
            return Err(BadSamples::OutOfOrder);
        }
        let last = samples.last().map_or(Span::ZERO, |sample| sample.at);
        if last > ms(86_400_000) * MAX_DAYS {
            return Err(BadSamples::TooFarApart);
        }
        Ok(Self { duration: last + quantile(&gaps, 50).map_or(USUAL_INTERVAL, |gap| gap.upper), samples })
    }

    pub fn samples(&self) -> &[LatencySample] {
        &self.samples
    }

    /// The length of one loop: to the last sample, and one usual gap more.
    pub fn duration(&self) -> Span {
        self.duration
    }

    pub fn summary(&self) -> Summary {
        let mut trips: Vec<Span> = self.samples.iter().filter_map(|sample| sample.round_trip).collect();
        trips.sort_unstable();
        let replies = trips.len();
        let [median, p95] = [50, 95].map(|percent| quantile(&trips, percent).expect("a recording has a reply"));
        Summary {
            replies,
            lost: self.samples.len() - replies,
            min_ms: trips[0].ms(),
            median_ms: ((median.lower + median.upper) / 2).ms(),
            p95_ms: p95.lower.ms(),
            max_ms: trips[replies - 1].ms(),
            duration_s: self.duration.secs(),
        }
    }

    /// Reads what [`Self::to_text`] wrote, and nothing else. Users' own files go through the importer.
    pub fn from_text(text: &str) -> Result<Self, BadSamples> {
        let span = |cell: &str| cell.parse().ok().filter(|ms: &f64| ms.abs() < 1e12).map(Span::from_ms);
        let sample = |line: &str| {
            let (at, trip) = line.split_once(',')?;
            Some(LatencySample { at: span(at)?, round_trip: if trip == "lost" { None } else { Some(span(trip)?) } })
        };
        let rows = text.strip_prefix(HEADINGS).ok_or(BadSamples::Damaged { line: 1 })?;
        let samples = (2..).zip(rows.lines()).map(|(line, row)| sample(row).ok_or(BadSamples::Damaged { line }));
        Self::new(samples.take(MAX_SAMPLES + 1).collect::<Result<_, _>>()?)
    }

    /// A plain table, as clips and runs store it.
    pub fn to_text(&self) -> String {
        self.samples.iter().fold(String::from(HEADINGS), |mut text, sample| {
            // Writing to a `String` cannot fail.
            let _ = match sample.round_trip {
                Some(trip) => writeln!(text, "{},{}", sample.at.ms(), trip.ms()),
                None => writeln!(text, "{},lost", sample.at.ms()),
            };
            text
        })
    }
}

/// A round trip that a real connection could have.
pub fn plausible(round_trip: Span) -> Result<Span, BadSamples> {
    if (Span::ZERO..=MAX_ROUND_TRIP).contains(&round_trip) {
        Ok(round_trip)
    } else {
        Err(BadSamples::Implausible { ms: round_trip.ms() })
    }
}
