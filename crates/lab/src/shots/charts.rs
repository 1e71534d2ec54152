//! A review as charts. A point's `row` is the index of a shot that it stands for.

use hitlab_sim::assets::zone::Zone;
use hitlab_sim::quantile::{median, percentile};

use super::retrial::{PoseFault, RetrialOutcome};
use super::review::Review;
use crate::harness::report::capitalized;
use crate::harness::{Chart, ChartForm, ChartPoint, ChartScale, ChartSeries};

const MOST_BARS: usize = 24;
const AGE_BANDS: f64 = 6.0;
const MOST_POINTS: usize = 1200;

impl Review {
    /// Those that one row, or the whole log, has something for. The first is the headline.
    pub fn charts(&self, row: Option<usize>) -> Vec<Chart> {
        let shots = self.shots_of(row);
        let (scale, bars) = if row.is_none() && (2..=MOST_BARS).contains(&self.rows.len()) {
            let categories = self.rows.iter().map(|row| row.label.clone()).collect();
            (ChartScale { categories, ..scale("Row", "") }, self.rows.iter().map(|row| row.shots.clone()).collect())
        } else {
            self.by_age(&shots)
        };
        [self.causes(scale, &bars), self.offsets(&shots), self.zones(&shots)].into_iter().flatten().collect()
    }

    /// Bands of age with round edges. A shot with no age has a band of its own, at the end.
    fn by_age(&self, shots: &[usize]) -> (ChartScale, Vec<Vec<usize>>) {
        let ages = || shots.iter().filter_map(|index| self.retrials[*index].age_ms);
        let [least, most] = [0, 99].map(|percent| percentile(ages(), percent).unwrap_or(0.0).clamp(0.0, 1e6));
        let widths = (0..6).flat_map(|power| [10.0, 20.0, 50.0].map(|width| width * 10_f64.powi(power)));
        let width = widths.into_iter().find(|width| width * AGE_BANDS > most - least).unwrap_or(most);
        // An empty band on each side keeps a lone bar from filling the plot.
        let [first, last] = [((least / width).floor() - 1.0).max(0.0), (most / width).floor() + 1.0];
        let count = if ages().next().is_some() { (last - first) as usize + 1 } else { 0 };
        let mut categories: Vec<String> =
            (0..count).map(|band| format!("{}+", (first + band as f64) * width)).collect();
        let mut bars = vec![Vec::new(); count + 1];
        for index in shots {
            let band = self.retrials[*index].age_ms.map(|age| ((age / width - first) as usize).min(count - 1));
            bars[band.unwrap_or(count)].push(*index);
        }
        categories.extend((!bars[count].is_empty()).then(|| "none".to_owned()));
        (ChartScale { categories, ..scale("Shot's age", "ms") }, bars)
    }

    fn causes(&self, x: ChartScale, bars: &[Vec<usize>]) -> Option<Chart> {
        let bar = |fault: PoseFault, place: usize, shots: &[usize]| {
            let mut lost = shots.iter().filter(|index| self.retrials[**index].outcome() == RetrialOutcome::Lost(fault));
            let first = *lost.next()?;
            Some(point([place as f64, 1.0 + lost.count() as f64], first))
        };
        let traces = PoseFault::ALL.map(|fault| {
            let points = bars.iter().enumerate().filter_map(|(place, shots)| bar(fault, place, shots));
            trace(fault.label(), fault as usize, points.collect())
        });
        chart(
            "Lost hits by cause",
            x,
            ChartScale { reaches: vec![0.0], ..scale("Lost hits", "") },
            ChartForm::Bars,
            traces,
        )
    }

    fn offsets(&self, shots: &[usize]) -> Option<Chart> {
        let measured = |index: &usize| {
            let retrial = &self.retrials[*index];
            Some((retrial.fault, point([retrial.age_ms?, retrial.offset_ms?], *index)))
        };
        let points: Vec<_> = shots.iter().filter_map(measured).collect();
        let shown = points.iter().step_by(points.len().div_ceil(MOST_POINTS).max(1));
        let of = |fault| shown.clone().filter(|(own, _)| *own == fault).map(|(_, point)| point.clone()).collect();
        let faulty = PoseFault::ALL.map(|fault| trace(fault.label(), fault as usize, of(Some(fault))));
        let traces = [trace("Same pose", PoseFault::Graze as usize, of(None))].into_iter().chain(faulty);
        let oldest = points.iter().map(|(_, point)| point.at[0]).fold(0.0, f64::max);
        let x = ChartScale { reaches: vec![0.0, oldest * 1.15], ..scale("Shot's age", "ms") };
        let y = ChartScale { reaches: vec![-10.0, 10.0], ..scale("Tested later than seen", "ms") };
        chart("Time offset of each shot", x, y, ChartForm::Points, traces)
    }

    fn zones(&self, shots: &[usize]) -> Option<Chart> {
        let errors = |zone| {
            let error_mm = move |index: &usize| {
                Some((*index, f64::from(super::error_in(&self.log.shots[*index], zone)?) * 1000.0))
            };
            shots.iter().filter_map(error_mm).collect::<Vec<_>>()
        };
        let usual = |(place, zone): (usize, Zone)| {
            let errors = errors(zone);
            let sizes = || errors.iter().map(|(_, error_mm)| *error_mm);
            let (worst, _) = errors.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
            let interval = Some([percentile(sizes(), 10)?, percentile(sizes(), 90)?]);
            Some(ChartPoint { interval, ..point([place as f64, median(sizes())?], *worst) })
        };
        let points = Zone::ALL.into_iter().enumerate().filter_map(usual).collect();
        let x = ChartScale { categories: Zone::ALL.map(|zone| capitalized(zone.name())).into(), ..scale("Zone", "") };
        let y = ChartScale { reaches: vec![0.0, 10.0], ..scale("Drawn to tested", "mm") };
        chart("Pose error: median and middle 80%", x, y, ChartForm::Points, [trace("Median", 7, points)])
    }
}

fn scale(label: &str, unit: &'static str) -> ChartScale {
    ChartScale { label: label.to_owned(), unit, ..ChartScale::default() }
}

fn point(at: [f64; 2], shot: usize) -> ChartPoint {
    ChartPoint { at, row: shot, ..ChartPoint::default() }
}

fn trace(name: &str, style: usize, points: Vec<ChartPoint>) -> ChartSeries {
    ChartSeries { name: name.to_owned(), style, dashed: false, points }
}

fn chart(
    title: &str,
    x: ChartScale,
    y: ChartScale,
    form: ChartForm,
    traces: impl IntoIterator<Item = ChartSeries>,
) -> Option<Chart> {
    let traces: Vec<ChartSeries> = traces.into_iter().filter(|trace| !trace.points.is_empty()).collect();
    (!traces.is_empty()).then(|| Chart { title: title.to_owned(), x, y, form, traces, groups: Vec::new() })
}
