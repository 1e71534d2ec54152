//! What a study found. The tester is the unit: each gives one value to every figure, however much they played.

use serde_json::{Value as Json, json};

use super::file::{StudySide, StudySubject};
use super::result::{StudyResult, StudyRound, TesterDevice};
use crate::aim::TrialScore;
use crate::aim::experiments::{self, ACQUIRE, HIT_RATE, KILL, TRACKING};
use crate::harness::{Combine, Difference, Estimate, Metric, SHARE, TrialSample, Verdict, counted, judge};

/// Five who all agree do so by chance once in 16 studies.
pub const FEWEST_TESTERS: usize = 6;
const EVEN: f64 = 0.5;

/// Each as `bench aim` measures it, with its key in a report.
const FIGURES: [(Metric, &str); 4] =
    [(HIT_RATE, "hit_rate"), (TRACKING, "tracking"), (ACQUIRE, "acquire_ms"), (KILL, "ttk_ms")];

#[derive(Clone, Debug)]
pub struct StudyReport {
    pub study: String,
    pub title: String,
    pub compares: StudySubject,
    pub names: [String; 2],
    /// Each tester's share of choices for A. No preference counts half.
    pub shares: Vec<f64>,
    /// The mean of those.
    pub preference: Option<Estimate>,
    pub verdict: StudyVerdict,
    /// The share of choices for whichever was played second.
    pub second: Option<Estimate>,
    /// The preference in the rounds that had A first, and in those that had it second.
    pub by_order: [Option<Estimate>; 2],
    pub figures: Vec<StudyFigure>,
    /// How many testers mostly used each.
    pub devices: Vec<(TesterDevice, usize)>,
    pub comments: Vec<String>,
    /// Each result that does not count, and why.
    pub left_out: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StudyVerdict {
    Prefers(StudySide),
    NoClearPreference,
    NotEnoughTesters,
}

/// How testers did with A and with B.
#[derive(Clone, Copy, Debug)]
pub struct StudyFigure {
    pub metric: Metric,
    /// `None` if no tester has a value for both.
    pub difference: Option<Difference>,
    /// Of B against A.
    pub verdict: Verdict,
}

impl StudyVerdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Prefers(StudySide::A) => "prefers_a",
            Self::Prefers(StudySide::B) => "prefers_b",
            Self::NoClearPreference => "no_clear_preference",
            Self::NotEnoughTesters => "not_enough_testers",
        }
    }
}

impl StudyReport {
    /// `any` is a result of the study, finished or not. `testers` are finished.
    pub(super) fn of(any: &StudyResult, testers: &[&StudyResult], left_out: Vec<String>) -> Self {
        let each = |value: &dyn Fn(&StudyRound) -> Option<f64>| -> Vec<f64> {
            testers.iter().filter_map(|tester| mean(tester.rounds.iter().filter_map(value))).collect()
        };
        let shares = each(&|round| Some(round.for_a()));
        let preference = Estimate::of_shares(&shares);
        let verdict = match lean(preference) {
            _ if testers.len() < FEWEST_TESTERS => StudyVerdict::NotEnoughTesters,
            Some(above) => StudyVerdict::Prefers(if above { StudySide::A } else { StudySide::B }),
            None => StudyVerdict::NoClearPreference,
        };
        let when_first = |side| Estimate::of_shares(&each(&|round| (round.first == side).then(|| round.for_a())));
        let users = |device| (device, testers.iter().filter(|tester| usual_device(tester) == Some(device)).count());
        Self {
            study: any.study.clone(),
            title: any.title.clone(),
            compares: any.compares,
            names: any.names.clone(),
            second: Estimate::of_shares(&each(&|round| Some(round.for_second()))),
            by_order: [StudySide::A, StudySide::B].map(when_first),
            figures: figures(testers),
            devices: TesterDevice::ALL.map(users).into_iter().filter(|(_, users)| *users > 0).collect(),
            comments: testers.iter().map(|tester| tester.comment.clone()).filter(|it| !it.is_empty()).collect(),
            shares,
            preference,
            verdict,
            left_out,
        }
    }

    /// How many testers chose A more often, how many B, and how many neither.
    pub fn camps(&self) -> [usize; 3] {
        let count = |is_in: fn(f64) -> bool| self.shares.iter().filter(|share| is_in(**share)).count();
        [count(|share| share > EVEN), count(|share| share < EVEN), count(|share| share == EVEN)]
    }

    /// Such as `B (Carbine)`.
    pub fn label(&self, side: StudySide) -> String {
        format!("{side:?} ({})", self.names[side as usize])
    }

    pub fn headline(&self) -> String {
        match self.verdict {
            StudyVerdict::Prefers(side) => format!("Testers prefer {}", self.label(side)),
            StudyVerdict::NoClearPreference => "No clear preference".to_owned(),
            StudyVerdict::NotEnoughTesters => {
                format!("Not enough testers: {} of the {FEWEST_TESTERS} that a verdict needs", self.shares.len())
            }
        }
    }

    pub fn preference_text(&self) -> String {
        let [a, b, neither] = self.camps();
        let for_b =
            |it: Estimate| Estimate { value: 1.0 - it.value, ci95: it.ci95.map(|[low, high]| [1.0 - high, 1.0 - low]) };
        let (side, share) = match self.preference.filter(|it| it.value < EVEN) {
            Some(behind) => ("B", share_text(Some(for_b(behind)))),
            None => ("A", share_text(self.preference)),
        };
        format!(
            "{side}'s share of the choices is {share}. Testers who leaned to A: {a}; to B: {b}; to neither: {neither}."
        )
    }

    pub fn order_text(&self) -> String {
        let finding = match lean(self.second) {
            Some(true) => "Testers favor whatever comes second",
            Some(false) => "Testers favor whatever comes first",
            None if self.shares.len() < FEWEST_TESTERS => "There are too few testers to tell an effect of order",
            None => "No effect of order was found",
        };
        let [first, second] = self.by_order.map(|share| share.map_or("none".to_owned(), |it| percent(it.value)));
        format!(
            "{finding}: the second got {} of the choices. A got {first} when it was first and {second} when it was \
             second. Each tester had both orders equally often, so order cancels out of the preference.",
            share_text(self.second)
        )
    }

    pub fn testers_text(&self) -> String {
        let devices: Vec<_> =
            self.devices.iter().map(|(device, users)| format!("{users} on {}", device.name())).collect();
        let testers = counted(self.shares.len() as f64, "testers");
        if devices.is_empty() { testers } else { format!("{testers}: {}", devices.join(", ")) }
    }

    pub fn json(&self) -> Json {
        let value = |estimate: Option<Estimate>| estimate.map(|it| it.value);
        let interval = |estimate: Option<Estimate>| estimate.and_then(|it| it.ci95);
        let figure = |figure: &StudyFigure| {
            json!({
                "key": figure.metric.key,
                "a": figure.difference.map(|it| it.a),
                "b": figure.difference.map(|it| it.b),
                "change_ci95": figure.difference.and_then(|it| it.ci95),
                "verdict": figure.verdict.name(),
            })
        };
        let devices = self.devices.iter().map(|(device, users)| (device.name().to_owned(), json!(users)));
        let [for_a, for_b, for_neither] = self.camps();
        json!({
            "study": self.study,
            "title": self.title,
            "a": self.names[0],
            "b": self.names[1],
            "testers": self.shares.len(),
            "preference": value(self.preference),
            "preference_ci95": interval(self.preference),
            "verdict": self.verdict.name(),
            "leaned": { "a": for_a, "b": for_b, "neither": for_neither },
            "order": {
                "second_preferred": value(self.second),
                "second_preferred_ci95": interval(self.second),
                "effect": lean(self.second).map(|above| if above { "second" } else { "first" }),
                "preference_a_first": value(self.by_order[0]),
                "preference_a_second": value(self.by_order[1]),
            },
            "figures": self.figures.iter().map(figure).collect::<Vec<_>>(),
            "devices": Json::Object(devices.collect()),
            "comments": self.comments,
            "left_out": self.left_out,
        })
    }
}

impl StudyFigure {
    pub const HEADINGS: [&'static str; 5] = ["Figure", "A", "B", "B − A (95%)", "Verdict"];

    /// A text for each of [`Self::HEADINGS`].
    pub fn cells(&self) -> [String; 5] {
        let metric = &self.metric;
        let (unit, change_unit) = if metric.unit == SHARE { ("%", " pts") } else { (" ms", " ms") };
        let signed = |change: f64| format!("{:+.*}", metric.decimals, change * metric.scale());
        let [a, b, change] = self.difference.map_or_else(Default::default, |it| {
            let ends = it.ci95.map(|[low, high]| format!(" ({} to {})", signed(low), signed(high)));
            let [a, b] = [it.a, it.b].map(|value| metric.figure(value) + unit);
            [a, b, signed(it.change()) + change_unit + &ends.unwrap_or_default()]
        });
        let verdict = match self.verdict {
            Verdict::Better => "B is better",
            Verdict::Worse => "A is better",
            other => other.name(),
        };
        [metric.label.to_owned(), a, b, change, verdict.to_owned()]
    }
}

/// Such as `64% (51% to 75%)`.
fn share_text(share: Option<Estimate>) -> String {
    match share {
        Some(Estimate { value, ci95: Some([low, high]) }) => {
            format!("{} ({} to {})", percent(value), percent(low), percent(high))
        }
        Some(Estimate { value, ci95: None }) => percent(value),
        None => "unknown".to_owned(),
    }
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// Whether the whole interval is above a half, if it is all to one side.
fn lean(share: Option<Estimate>) -> Option<bool> {
    let [low, high] = share?.ci95?;
    (low > EVEN || high < EVEN).then_some(low > EVEN)
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

fn usual_device(tester: &StudyResult) -> Option<TesterDevice> {
    let rounds_with = |device: &TesterDevice| tester.rounds.iter().filter(|round| round.device == *device).count();
    TesterDevice::ALL.into_iter().max_by_key(rounds_with)
}

/// For each of [`FIGURES`], the tester's value with A and with B: the mean over the tasks that gave both.
fn values_of(tester: &StudyResult) -> [Option<[f64; 2]>; FIGURES.len()] {
    let tally = |task: usize, side: usize| {
        experiments::tally(&tester.rounds.iter().map(|it| it.scores[task][side].into()).collect::<Vec<TrialScore>>())
    };
    let tallies: Vec<_> = (0..tester.tasks.len()).map(|task| [tally(task, 0), tally(task, 1)]).collect();
    FIGURES.map(|(metric, _)| {
        let both: Vec<[f64; 2]> = tallies
            .iter()
            .filter_map(|[a, b]| Some([a.estimate(&metric)?.value, b.estimate(&metric)?.value]))
            .collect();
        Some([mean(both.iter().map(|pair| pair[0]))?, mean(both.iter().map(|pair| pair[1]))?])
    })
}

fn figures(testers: &[&StudyResult]) -> Vec<StudyFigure> {
    let values: Vec<_> = testers.iter().map(|tester| values_of(tester)).collect();
    let compare = |(index, (measured, key)): (usize, (Metric, &'static str))| {
        let metric = Metric { key, combine: Combine::Mean, ..measured };
        let [a, b] = [0, 1].map(|side| -> Vec<TrialSample> {
            values.iter().filter_map(|tester| Some(TrialSample { total: tester[index]?[side], weight: 1.0 })).collect()
        });
        let tested = |difference: Difference| match a.len() < FEWEST_TESTERS {
            true => Difference { p: None, ci95: None, ..difference },
            false => difference,
        };
        let difference = Difference::between(&metric, &a, &b, true).map(tested);
        StudyFigure { metric, difference, verdict: Verdict::Untested }
    };
    let mut figures: Vec<StudyFigure> = FIGURES.into_iter().enumerate().map(compare).collect();
    let differences: Vec<_> = figures.iter().filter_map(|it| Some((it.metric, it.difference?))).collect();
    for (figure, (_, verdict)) in figures.iter_mut().filter(|it| it.difference.is_some()).zip(judge(&differences)) {
        figure.verdict = verdict;
    }
    figures
}
