//! One figure under two profiles: both values with their intervals, and whether the difference is real.

use eframe::egui::{Align, Color32, Painter, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use hitlab_lab::aim::{Task, experiments};
use hitlab_lab::harness::{
    Combine, Difference, Estimate, Metric, SHARE, Tally, Verdict, findable_errors, judge, student,
};

use super::colors::{EDITED, PINNED};
use crate::editor::ui::{color, font, paint_text, space};

#[derive(Debug, PartialEq)]
pub struct CardFigure {
    pub metric: Metric,
    pub short: &'static str,
    pub help: &'static str,
}

pub const TRACKING: CardFigure = CardFigure {
    metric: experiments::TRACKING,
    short: "On target",
    help: "The share of time that the crosshair is on the part being aimed at, after a trial's first second.",
};
pub const ACQUIRE: CardFigure = CardFigure {
    metric: experiments::ACQUIRE,
    short: "Acquire",
    help: "The median time until the crosshair first stays on the target for 100 ms.",
};
pub const HIT_RATE: CardFigure =
    CardFigure { metric: experiments::HIT_RATE, short: "Hit rate", help: "The share of shots that hit, in any zone." };
pub static FIGURES: [CardFigure; 6] = [
    TRACKING,
    ACQUIRE,
    HIT_RATE,
    CardFigure {
        metric: experiments::KILL,
        short: "Kill",
        help: "The median time from a trial's start until its damage is a kill. A trial with none counts as its whole length.",
    },
    CardFigure {
        metric: experiments::OVERSHOOT,
        short: "Overshoot",
        help: "How far the first turn goes past the target.",
    },
    CardFigure {
        metric: experiments::ACQUIRED,
        short: "Acquired",
        help: "The share of trials in which the target is ever acquired.",
    },
];

#[derive(Clone, Copy, Debug)]
pub struct FigureComparison {
    pub figure: &'static CardFigure,
    pub before: Option<Estimate>,
    pub after: Option<Estimate>,
    difference: Option<Difference>,
    verdict: Verdict,
    identical: bool,
    /// A trial that never gets there counts as this long, so a time this long is only a lower bound.
    trial_ms: f64,
}

impl FigureComparison {
    /// The two tallies are of the same trials, in the same order. It is untested until it is judged.
    pub fn new(figure: &'static CardFigure, task: Task, before: &Tally, after: &Tally) -> Self {
        let metric = &figure.metric;
        let samples = [before, after].map(|tally| tally.samples(metric.key));
        Self {
            figure,
            before: before.estimate(metric),
            after: after.estimate(metric),
            difference: Difference::between(metric, samples[0], samples[1], true),
            verdict: Verdict::Untested,
            identical: samples[0] == samples[1],
            trial_ms: task.duration().ms(),
        }
    }

    /// Tests all the figures that are shown together, so that the chance of a false alarm holds for the whole set.
    pub fn judge_together<'a>(shown: impl IntoIterator<Item = &'a mut Self>) {
        let (tested, differences): (Vec<&mut Self>, Vec<_>) = shown
            .into_iter()
            .filter_map(|comparison| {
                let difference = (comparison.figure.metric, comparison.difference?);
                Some((comparison, difference))
            })
            .unzip();
        for (comparison, (_, verdict)) in tested.into_iter().zip(judge(&differences)) {
            comparison.verdict = verdict;
        }
    }

    pub fn verdict(&self) -> (&'static str, Color32) {
        match self.verdict {
            Verdict::Better => ("better", color::GOOD),
            Verdict::Worse => ("worse", color::BAD),
            _ if self.identical => ("same", color::TEXT_WEAK),
            Verdict::Untested => ("untested", color::TEXT_WEAK),
            Verdict::Changed | Verdict::Noise | Verdict::Same => ("noise", color::TEXT_WEAK),
        }
    }

    /// What a judged set of figures comes to, in a few words.
    pub fn summary(figures: &[Self]) -> (String, Color32) {
        let count = |verdict| figures.iter().filter(|figure| figure.verdict == verdict).count();
        match (count(Verdict::Better), count(Verdict::Worse), figures.len()) {
            _ if figures.iter().all(|figure| figure.identical) => ("Same as pinned".to_owned(), color::TEXT),
            (0, 0, _) => ("No difference beyond noise".to_owned(), color::TEXT),
            (better, 0, all) => (format!("Better on {better} of {all} figures"), color::GOOD),
            (0, worse, all) => (format!("Worse on {worse} of {all} figures"), color::BAD),
            (better, worse, _) => (format!("Better on {better}, worse on {worse}"), color::WARN),
        }
    }

    /// The least change that `pairs` trials like these would show 4 times in 5. Unknown for a median, which is tested
    /// by rank, and while every pair has differed alike.
    pub fn findable(&self, pairs: usize) -> Option<String> {
        let [low, high] = self.difference?.ci95.filter(|[low, high]| high > low)?;
        let error = (high - low) / 2.0 / student::critical_95(pairs as f64 - 1.0);
        let least = error * findable_errors(pairs, FIGURES.len());
        let is_impossible = self.figure.metric.unit == SHARE && least > 1.0;
        Some(if is_impossible { "nothing".to_owned() } else { self.signed(least).replace('+', "±") })
    }

    fn value_text(&self, value: f64) -> String {
        match self.figure.metric {
            Metric { combine: Combine::Median, .. } if value >= self.trial_ms => {
                format!(">{} s", self.trial_ms / 1000.0)
            }
            metric @ Metric { unit: "ms", .. } => format!("{} ms", metric.figure(value)),
            metric => format!("{}{}", metric.figure(value), metric.unit),
        }
    }

    pub fn text(&self, estimate: Option<Estimate>) -> String {
        estimate.map_or("none".to_owned(), |estimate| self.value_text(estimate.value))
    }

    fn signed(&self, change: f64) -> String {
        let metric = &self.figure.metric;
        let unit = match metric.unit {
            SHARE => " pts",
            "ms" => " ms",
            unit => unit,
        };
        format!("{:+.*}{unit}", metric.decimals, change * metric.scale())
    }

    pub fn change_text(&self) -> String {
        self.difference.map(|difference| self.signed(difference.change())).unwrap_or_default()
    }

    pub fn explanation(&self, [before, after]: [&str; 2]) -> String {
        let side = |name: &str, estimate: Option<Estimate>| match estimate.and_then(|estimate| estimate.ci95) {
            Some([low, high]) => {
                format!("{name}: {} ({} to {})", self.text(estimate), self.value_text(low), self.value_text(high))
            }
            None => format!("{name}: {}", self.text(estimate)),
        };
        let test = match self.difference.map(|difference| (difference.ci95, difference.p)) {
            Some((Some([low, high]), _)) => format!(" ({} to {})", self.signed(low), self.signed(high)),
            Some((None, Some(p))) => format!(" (p = {p:.3}, by rank)"),
            _ => String::new(),
        };
        let (after, before, change) = (side(after, self.after), side(before, self.before), self.change_text());
        format!("{}\n\nWith 95% intervals:\n{after}\n{before}\nPaired difference: {change}{test}", self.figure.help)
    }

    pub fn show(&self, ui: &mut Ui, names: [&str; 2]) {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 62.0), Sense::hover());
        let (label, (verdict, ink), after) = (self.figure.metric.label, self.verdict(), self.text(self.after));
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{label}: {after}, {verdict}")));
        let painter = ui.painter();
        painter.rect_filled(rect, space::CARD_RADIUS, color::HEADER);
        let inside = rect.shrink2(vec2(space::GAP, 0.0));
        let line = |top: f32, height: f32| {
            Rect::from_x_y_ranges(inside.x_range(), rect.top() + top..=rect.top() + top + height)
        };

        paint_text(painter, line(5.0, 14.0), Align::Min, label, font::small(), color::TEXT_WEAK);
        paint_text(painter, line(5.0, 14.0), Align::Max, verdict, font::small(), ink);
        let (big, _) =
            paint_text(painter, line(19.0, 24.0), Align::Min, &after, font::large_figure(), color::TEXT_STRONG);
        if !self.identical {
            let beside = line(24.0, 16.0).with_min_x(big.right());
            paint_text(painter, beside, Align::Max, &self.change_text(), font::figure(), ink);
            let before = format!("vs {}", self.text(self.before));
            paint_text(painter, line(44.0, 14.0), Align::Max, &before, font::small_figure(), color::TEXT_WEAK);
        }
        self.intervals(painter, line(45.0, 12.0).with_max_x(inside.right() - 76.0));
        response.on_hover_ui(|ui| drop(ui.label(self.explanation(names))));
    }

    /// Both intervals on one scale that starts at zero.
    fn intervals(&self, painter: &Painter, rect: Rect) {
        let span = |estimate: Estimate| estimate.ci95.unwrap_or([estimate.value; 2]);
        let end =
            self.before.into_iter().chain(self.after).map(|estimate| 1.1 * span(estimate)[1]).fold(1e-9, f64::max);
        let x = |value: f64| rect.left() + rect.width() * (value / end).clamp(0.0, 1.0) as f32;
        for (estimate, y, ink) in [(self.after, rect.top() + 3.0, EDITED), (self.before, rect.bottom() - 3.0, PINNED)] {
            painter.hline(rect.x_range(), y, (1.0, color::HOVER));
            let Some(estimate) = estimate else { continue };
            let [low, high] = span(estimate);
            painter.hline(x(low)..=x(high), y, (4.0, ink.gamma_multiply(0.5)));
            painter.circle_filled(pos2(x(estimate.value), y), 2.5, ink);
        }
    }
}

#[cfg(test)]
mod tests {
    use hitlab_lab::aim::{Drill, Shooter, play_trials};
    use hitlab_sim::assets::setup::Setup;
    use hitlab_sim::bots::hand::{AimDevice, HandModel, Skill};
    use hitlab_sim::game::random::Seed;
    use hitlab_sim::time::Span;

    use super::*;

    #[test]
    fn another_seed_alone_seldom_shows_a_difference() {
        let (setup, task) = (Setup::standard(), Task::Strafe);
        let (drill, model) = (Drill::new(&setup, task, 20.0), HandModel::new(AimDevice::Thumb, Skill::Average));
        let thumb = [Shooter { profile: setup.profile.into(), model, input_lag: Span::ZERO }];
        let tally =
            |seed| experiments::tally(&play_trials(&drill, &thumb, (0..50).map(|trial| Seed(seed).nth(trial)))[0]);
        let tallies: Vec<Tally> = (0..29).map(tally).collect();
        let pairs: Vec<_> =
            (0..tallies.len()).flat_map(|after| (0..after).map(move |before| (before, after))).collect();
        let shows_one = |(before, after): &&(usize, usize)| {
            let mut card = FIGURES
                .each_ref()
                .map(|figure| FigureComparison::new(figure, task, &tallies[*before], &tallies[*after]));
            FigureComparison::judge_together(&mut card);
            assert!(card.iter().all(|comparison| comparison.verdict != Verdict::Untested));
            card.iter().any(|comparison| comparison.verdict.is_real())
        };
        let alarms = pairs.iter().filter(shows_one).count();
        println!("{alarms} of {} cards show a difference", pairs.len());
        assert!(alarms * 40 <= pairs.len());
    }
}
