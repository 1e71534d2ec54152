//! Sorts players into a few bands of ping. The bands are finest among the slowest players, who decide the rewind cap.

use hitlab_sim::assets::population::{MAX_GROUPS, PlayerGroup};

use super::rows::PlayerRow;

/// A band no wider than this, or than a tenth of its lowest ping, is left whole.
const NARROW_MS: f64 = 10.0;
/// The slowest players count as if at least this share were slower still, so that one outlier takes only one band.
const LEAST_TAIL: f64 = 0.01;
/// A connection with this much jitter or loss is kept apart, since a mean would hide it.
const UNSTEADY: (f64, f64) = (15.0, 2.0);

/// The rows that may share a group.
fn kind(row: &PlayerRow) -> (&str, bool) {
    (&row.label, row.jitter_ms >= Some(UNSTEADY.0) || row.loss_percent >= Some(UNSTEADY.1))
}

/// The groups that labels add do not count towards `most`, or a dozen regions would each play at one mean ping.
pub fn groups(mut rows: Vec<PlayerRow>, most: usize) -> Vec<PlayerGroup> {
    let total: f64 = rows.iter().map(|row| row.weight).sum();
    rows.sort_by(|a, b| a.rtt_ms.total_cmp(&b.rtt_ms));
    let mut slower = 0.0;
    let mut ranked: Vec<RankedRow> = Vec::new();
    for row in rows.iter().rev() {
        slower += row.weight / total;
        ranked.push(RankedRow { row, importance: row.weight / total / slower.max(LEAST_TAIL) });
    }
    ranked.reverse();
    let kind = |ranked: &RankedRow| (kind(ranked.row).0.to_owned(), kind(ranked.row).1 && most > 1);
    ranked.sort_by_cached_key(kind);

    let mut bands: Vec<&[RankedRow]> = ranked.chunk_by(|a, b| kind(a) == kind(b)).collect();
    let has_kind = |is_unsteady: &bool| bands.iter().any(|band| kind(&band[0]).1 == *is_unsteady);
    let added_by_labels = bands.len() - [false, true].into_iter().filter(has_kind).count();
    while bands.len() < (most + added_by_labels).min(MAX_GROUPS) {
        let cuts = bands.iter().enumerate().filter_map(|(index, band)| Some((index, best_cut(band)?)));
        let Some((index, (at, _))) = cuts.max_by(|(_, (_, a)), (_, (_, b))| a.total_cmp(b)) else { break };
        let (low, high) = bands[index].split_at(at);
        bands.splice(index..=index, [low, high]);
    }
    bands.iter().map(|band| group(band, total, kind(&band[0]).1)).collect()
}

struct RankedRow<'a> {
    row: &'a PlayerRow,
    importance: f64,
}

/// Where to cut a band, and by how much that lowers the squared distances from the bands' means.
fn best_cut(band: &[RankedRow]) -> Option<(usize, f64)> {
    let (low, high) = (band.first()?.row.rtt_ms, band.last()?.row.rtt_ms);
    if high - low <= NARROW_MS.max(low / 10.0) {
        return None;
    }
    let add =
        |(mass, moment): (f64, f64), it: &RankedRow| (mass + it.importance, moment + it.importance * it.row.rtt_ms);
    let (mass, moment) = band.iter().fold((0.0, 0.0), add);
    let mut below = (0.0, 0.0);
    let cuts = band.array_windows().zip(1..).filter_map(|([before, after], at)| {
        below = add(below, before);
        let gap = (moment - below.1) / (mass - below.0) - below.1 / below.0;
        let gain = below.0 * (mass - below.0) / mass * gap * gap;
        (before.row.rtt_ms.round() < after.row.rtt_ms.round() && gain.is_finite()).then_some((at, gain))
    });
    cuts.max_by(|(_, a), (_, b)| a.total_cmp(b))
}

fn group(band: &[RankedRow], total: f64, is_unsteady: bool) -> PlayerGroup {
    let rows = || band.iter().map(|ranked| ranked.row);
    let mean = |value: fn(&PlayerRow) -> Option<f64>, steps: f64| {
        let known = rows().filter_map(|row| Some((value(row)? * row.weight, row.weight)));
        let (sum, weight) = known.reduce(|all, one| (all.0 + one.0, all.1 + one.1))?;
        Some(((sum / weight * steps).round() / steps) as f32)
    };
    let [low, high] = [&band[0], &band[band.len() - 1]].map(|end| end.row.rtt_ms.round());
    let pings = if low == high { format!("{low} ms") } else { format!("{low} to {high} ms") };
    let words = [band[0].row.label.as_str(), &pings, if is_unsteady { "unsteady" } else { "" }];
    let percent = 100.0 * rows().map(|row| row.weight).sum::<f64>() / total;
    PlayerGroup {
        name: words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(", "),
        weight: format!("{percent:.3e}").parse().expect("a number reads as it was written"),
        rtt_ms: mean(|row| Some(row.rtt_ms), 10.0),
        jitter_ms: mean(|row| row.jitter_ms, 10.0),
        loss_percent: mean(|row| row.loss_percent, 100.0),
        ..PlayerGroup::default()
    }
}
