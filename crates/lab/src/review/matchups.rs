//! Each gun's standing against all others, and the single matchups that moved.

use super::pass::{BalanceReview, ReviewedGun};
use super::patch_notes::name_with_tag;
use crate::harness::Estimate;
use crate::harness::report::escaped;

pub(super) fn distance_headings(review: &BalanceReview) -> String {
    review.pass.plan.distances_m.iter().map(|distance_m| format!("<th>At {distance_m} m")).collect()
}

/// The strongest gun first.
pub(super) fn standings(review: &BalanceReview) -> String {
    let mut rows: Vec<_> = review.guns.iter().map(|gun| (gun, review.standing(gun))).collect();
    rows.retain(|(_, [_, after])| after.is_some());
    if rows.is_empty() {
        return String::new();
    }
    rows.sort_by(|(_, [_, a]), (_, [_, b])| {
        b.map(|b| b.value).partial_cmp(&a.map(|a| a.value)).expect("they are shares")
    });
    let row = |(gun, rates): &(&ReviewedGun, [Option<Estimate>; 2])| {
        let flag = match [0, 1].map(|side| gun.rows[side].and_then(|row| review.matrices[side].flag(row))) {
            [before, Some(after)] if before == Some(after) => format!("Still {}", after.words()),
            [_, Some(after)] => format!("<b>Now {}</b>", after.words()),
            [Some(before), None] => format!("No longer {}", before.words()),
            [None, None] => String::new(),
        };
        let [before, after] = rates.map(|rate| rate.map_or("–".to_owned(), percent));
        format!(
            "<tr><td>{}<td class=\"number note\">{before}<td class=number>{after}<td class=wide>{}<td>{flag}\n",
            name_with_tag(review, gun),
            dumbbell(*rates)
        )
    };
    let left_out =
        if rows.len() < review.pass.sides[1].len() { " Unchanged weapons did not fight each other." } else { "" };
    let has_same_guns = review.patch.added.is_empty() && review.patch.removed.is_empty();
    let opponents = if has_same_guns { "" } else { ", against the weapons that were there both before and after" };
    format!(
        "<h2>Win rate against all others</h2>\n<p class=note>Over all distances{opponents}. The ring is before, and the dot is after, \
         with its interval.{left_out}</p>\n<div class=scroll><table>\n<tr><th>Weapon<th class=number>Before\
         <th class=number>After<th><div class=scale><span>0%</span><span>50%</span><span>100%</span></div><th>\n\
         {}</table></div>\n",
        rows.iter().map(row).collect::<String>()
    )
}

fn percent(rate: Estimate) -> String {
    format!("{}%", (rate.value * 100.0).round())
}

/// A track from 0 to 100% with both rates on it.
fn dumbbell([before, after]: [Option<Estimate>; 2]) -> String {
    let mark = |class: &str, [from, to]: [f64; 2]| {
        let (left, width) = (from.min(to) * 100.0, (to - from).abs() * 100.0);
        format!("<i class={class} style=\"left:{left:.1}%;width:{width:.1}%\"></i>")
    };
    let marks = [
        after.and_then(|after| after.ci95).map(|interval| mark("band", interval)),
        before.zip(after).map(|(before, after)| mark("way", [before.value, after.value])),
        before.map(|before| mark("ring", [before.value; 2])),
        after.map(|after| mark("dot", [after.value; 2])),
    ];
    format!("<div class=track>{}</div>", marks.into_iter().flatten().collect::<String>())
}

/// A table for each changed gun. A pair of two changed guns stands under both.
pub(super) fn moved(review: &BalanceReview) -> String {
    let changed: Vec<&ReviewedGun> = review.guns.iter().filter(|gun| gun.change().is_some()).collect();
    if changed.is_empty() || review.guns.len() < 2 {
        return String::new();
    }
    let distances = || 0..review.pass.plan.distances_m.len();
    let table = |gun: &ReviewedGun| {
        let size = |other: &ReviewedGun| -> f64 {
            let moved = distances().filter(|at| review.gained(gun, other, *at).is_some());
            let rates = moved.map(|at| review.win_rates(gun, other, at));
            rates.filter_map(|[before, after]| Some((after?.value - before?.value).abs())).sum()
        };
        let mut others: Vec<_> = review.guns.iter().map(|other| (other, size(other))).collect();
        others.retain(|(_, size)| *size > 0.0);
        others.sort_by(|a, b| b.1.total_cmp(&a.1));
        let row = |(other, _): &(&ReviewedGun, f64)| {
            let cells = distances().map(|at| cell(review, gun, other, at));
            format!("<tr><td>{}{}\n", escaped(&other.name), cells.collect::<String>())
        };
        let (name, rows) = (escaped(&gun.name), others.iter().map(row).collect::<String>());
        if rows.is_empty() {
            return format!("<p>No matchup of <b>{name}</b> moved by more than chance explains.</p>\n");
        }
        let headings = distance_headings(review);
        format!("<div class=scroll><table class=even>\n<tr><th><b>{name}</b> against{headings}\n{rows}</table></div>\n")
    };
    format!(
        "<h2>Matchups that moved</h2>\n<p class=note>The changed weapon's win rate before and after, with its intervals under it. \
         Gray figures did not move by more than chance explains. <span class=tag>Flips</span> marks a matchup that \
         clearly has another winner.</p>\n{}",
        changed.into_iter().map(table).collect::<String>()
    )
}

fn cell(review: &BalanceReview, gun: &ReviewedGun, other: &ReviewedGun, distance: usize) -> String {
    let (rates, gained) = (review.win_rates(gun, other, distance), review.gained(gun, other, distance));
    let [Some(before), Some(after)] = rates else { return "<td class=note>–".to_owned() };
    let tone = gained.map_or("note", |gained| if gained { "up" } else { "down" });
    let flips = review.flipped(gun, other, distance).is_some();
    let interval = |rate: Estimate| {
        rate.ci95.map_or("–".to_owned(), |[low, high]| format!("{:.0}–{:.0}", low * 100.0, high * 100.0))
    };
    format!(
        "<td class={tone}>{} → {}{}<small class=under>{} → {}</small>",
        percent(before),
        percent(after),
        if flips { " <span class=tag>Flips</span>" } else { "" },
        interval(before),
        interval(after)
    )
}
