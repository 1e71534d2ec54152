//! The plot of advice: each group's hits that register, by rewind cap.

use super::cap::{CapTrials, STEP_MS, cap_above, rate_metric};
use super::plays::{GroupPlays, TrialBatch};
use super::request::AdviceError;
use super::tried::{ChoiceRole, TriedChoice};
use crate::harness::{Chart, ChartPoint, ChartScale, ChartSeries, EVERYONE, MOST_GROUPS_IN_A_PLOT, group_style};

const EVEN_STEPS: u8 = 9;
/// With more groups than this, their steps run together into one slope.
const MOST_DRAWN_SHARPLY: usize = 4;
/// Grey, in every palette.
const GUIDE_STYLE: usize = 7;

pub fn curve(plays: &mut GroupPlays, lead: &TriedChoice) -> Result<Chart, AdviceError> {
    let (request, cap_ms) = (plays.request, lead.choice.max_rewind_ms);
    let trials = CapTrials::new(plays, lead.choice, TrialBatch { shots: lead.batch.shots.div_ceil(4), ..lead.batch })?;
    let needs: Vec<f32> = trials.uncapped.iter().filter_map(|play| play.need_ms(90)).map(cap_above).collect();
    let end = needs.iter().fold(cap_ms, |end, need| end.max(*need)) * 1.2;
    let mut caps: Vec<f32> = (0..=EVEN_STEPS).map(|step| end * f32::from(step) / f32::from(EVEN_STEPS)).collect();
    let steep = needs.iter().filter(|_| needs.len() <= MOST_DRAWN_SHARPLY);
    caps.extend(steep.flat_map(|need| [need - 20.0, *need]).chain([cap_ms]));
    caps.iter_mut().for_each(|cap| *cap = cap_above(f64::from(*cap - STEP_MS / 2.0)));
    caps.sort_by(f32::total_cmp);
    caps.dedup();

    let names = std::iter::once(EVERYONE).chain(request.population.groups.iter().map(|group| group.name.as_str()));
    let series =
        |(style, name): (usize, &str)| ChartSeries { name: name.to_owned(), style, dashed: false, points: Vec::new() };
    let mut title = "Hits that register by rewind cap".to_owned();
    let mut traces: Vec<ChartSeries> = names.enumerate().map(series).collect();
    for cap in caps {
        let row = trials.at(plays, cap)?;
        for (trace, row) in traces.iter_mut().zip(std::iter::once(&row).chain(&row.groups)) {
            trace
                .points
                .extend(row.estimate(rate_metric()).map(|rate| ChartPoint::of(cap.into(), rate_metric(), rate)));
        }
    }
    if traces.len() > MOST_GROUPS_IN_A_PLOT + 1 {
        let need = |trace: &ChartSeries| trials.uncapped[trace.style - 1].need_ms(90).unwrap_or(f64::MAX);
        traces[1..].sort_by(|a, b| need(b).total_cmp(&need(a)));
        traces.truncate(MOST_GROUPS_IN_A_PLOT + 1);
        traces.sort_by_key(|trace| trace.style);
        title += ", with the slowest groups";
    }
    if needs.len() > MOST_DRAWN_SHARPLY {
        // So many bands would hide each other and the lines.
        traces[1..].iter_mut().flat_map(|trace| &mut trace.points).for_each(|point| point.interval = None);
    }
    traces.iter_mut().for_each(|trace| trace.style = group_style(trace.style));
    let heights = traces.iter().flat_map(|trace| &trace.points).map(|point| point.at[1]);
    let (lowest, wanted, cap) =
        (heights.fold(100.0, f64::min), 100.0 * request.requirements.min_rate, f64::from(cap_ms));
    let right = traces[0].points.last().map_or(cap, |point| point.at[0]);
    let role = if lead.role == ChoiceRole::Recommended { "Recommended" } else { "Closest" };
    traces.push(guide("Required rate".to_owned(), [[0.0, wanted], [right, wanted]]));
    traces.push(guide(format!("{role} cap"), [[cap, if lowest > 70.0 { lowest } else { 0.0 }], [cap, 100.0]]));
    let x = ChartScale { label: "Rewind cap".to_owned(), unit: "ms", reaches: vec![0.0], ..ChartScale::default() };
    Ok(Chart::of_traces(title, x, rate_metric(), traces))
}

fn guide(name: String, ends: [[f64; 2]; 2]) -> ChartSeries {
    let points = ends.map(|at| ChartPoint { at, ..ChartPoint::default() }).into();
    ChartSeries { name, style: GUIDE_STYLE, dashed: true, points }
}
