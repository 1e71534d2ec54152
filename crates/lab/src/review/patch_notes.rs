//! What was done to each gun, and what came of it, in words.

use hitlab_sim::assets::weapon::{Attachment, Weapon};
use hitlab_sim::assets::zone::Zone;

use super::kill_plot::kill_plot;
use super::pass::{BalanceReview, ReviewedGun};
use crate::harness::report::{capitalized, escaped};
use crate::weapon::{FieldChange, KillTimer, Moved, field_changes};

/// Longer lists are folded.
const SHORT_LIST: usize = 6;
/// More opponents than this are counted in a sentence, not named.
const MOST_NAMED: usize = 3;

/// The gun's name and, unless the pass left it alone, the way in which its kills and its matchups went.
pub(super) fn name_with_tag(review: &BalanceReview, gun: &ReviewedGun) -> String {
    let distances = 0..review.pass.plan.distances_m.len();
    let fights = review.guns.iter().filter(|other| other.is_untouched());
    let fights = fights.flat_map(|other| distances.clone().filter_map(move |at| review.gained(gun, other, at)));
    let gains: Vec<bool> = gun.breakpoints.iter().map(Moved::is_buff).chain(fights).collect();
    let (class, word) = match (&gun.weapons, gains.contains(&true), gains.contains(&false)) {
        _ if gun.is_untouched() => return escaped(&gun.name),
        ([None, _], ..) => ("", "New"),
        ([_, None], ..) => ("", "Removed"),
        (_, true, false) => ("up", "Buff"),
        (_, false, true) => ("down", "Nerf"),
        (_, true, true) => ("", "Mixed"),
        (_, false, false) => ("", "Adjusted"),
    };
    format!("<b>{}</b> <span class=\"tag {class}\">{word}</span>", escaped(&gun.name))
}

/// A line for each gun that the pass touched.
pub(super) fn headlines(review: &BalanceReview) -> String {
    let line = |gun| format!("<dt>{}<dd>{}\n", name_with_tag(review, gun), outcome(review, gun));
    let lines: String = review.guns.iter().filter(|gun| !gun.is_untouched()).map(line).collect();
    if lines.is_empty() { lines } else { format!("<dl class=headlines>\n{lines}</dl>\n") }
}

fn outcome(review: &BalanceReview, gun: &ReviewedGun) -> String {
    let fights = match review.standing(gun).map(|rate| rate.map(|rate| (rate.value * 100.0).round())) {
        [Some(before), Some(after)] if before == after => format!("Still wins {after}% of its fights. "),
        [Some(before), Some(after)] => {
            format!("Wins {after}% of its fights, {} from {before}%. ", if after > before { "up" } else { "down" })
        }
        [None, Some(after)] => format!("Wins {after}% of its fights. "),
        [Some(before), None] => format!("Won {before}% of its fights. "),
        [None, None] => String::new(),
    };
    fights + &gun.change().map(|change| kill_in_words(review, gun, change)).unwrap_or_default() + &flips(review, gun)
}

/// The matchups that clearly have another winner.
fn flips(review: &BalanceReview, gun: &ReviewedGun) -> String {
    let sentence = |(verb, wins): (&str, bool)| {
        let against = |other: &ReviewedGun| {
            let distances = review.pass.plan.distances_m.iter().enumerate();
            let flipped = distances.filter(|(at, _)| review.flipped(gun, other, *at) == Some(wins));
            let places: Vec<String> = flipped.map(|(_, distance_m)| distance_m.to_string()).collect();
            (!places.is_empty()).then(|| format!("{} at {}&nbsp;m", escaped(&other.name), places.join(" and ")))
        };
        let others: Vec<String> = review.guns.iter().filter_map(against).collect();
        match others.len() {
            0 => String::new(),
            1..=MOST_NAMED => format!(" Now {verb} {}.", others.join(", ")),
            count => format!(" Now {verb} {count} more weapons at some distance."),
        }
    };
    [("beats", true), ("loses to", false)].map(sentence).concat()
}

/// The kill to the chest, at the distance where it moved most.
fn kill_in_words(review: &BalanceReview, gun: &ReviewedGun, change: [&Weapon; 2]) -> String {
    let victim = review.pass.victim;
    let fired = change.map(|weapon| victim.fired(weapon));
    let at = |distance_m: &f32| {
        let target = victim.target(Zone::Chest, (*distance_m).into());
        let [before, after] =
            fired.each_ref().map(|weapon| KillTimer::new(weapon, victim.posture()).kill(target).ttk_ms);
        Some((*distance_m, after?.round() - before?.round())).filter(|(_, more_ms)| *more_ms != 0.0)
    };
    let changes = review.pass.plan.distances_m.iter().rev().filter_map(at);
    match changes.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())) {
        Some((distance_m, more_ms)) => {
            format!("Kills {} ms {} at {distance_m} m.", more_ms.abs(), if more_ms > 0.0 { "later" } else { "sooner" })
        }
        None if gun.breakpoints.is_empty() => "Its time to kill is the same when every shot hits.".to_owned(),
        None => "Its time to kill moves at some ranges or zones.".to_owned(),
    }
}

pub(super) fn section(review: &BalanceReview) -> String {
    let card = |gun: &ReviewedGun| {
        let change = gun.change()?;
        let fired = change.map(|weapon| review.pass.victim.fired(weapon));
        // What a reader sees before the fold: the ranges that are fought at, and of those the chest.
        let farthest_m = review.pass.plan.distances_m.iter().copied().fold(0.0, f32::max);
        let mut kills: Vec<&Moved> = gun.breakpoints.iter().collect();
        kills.sort_by_key(|moved| (moved.from_m > f64::from(farthest_m), !moved.zones.contains(&Zone::Chest)));
        let kills = kills.into_iter().map(|moved| {
            let tone = if moved.is_buff() { "up" } else { "down" };
            let unit = if moved.shots[0] == moved.shots[1] || moved.shots[1].is_none() { "" } else { " shots" };
            let detail = moved.detail();
            format!(
                "{}: <b class={tone}>{}{unit}</b><small>{detail}</small>",
                capitalized(&moved.place()),
                moved.change()
            )
        });
        Some(format!(
            "<article>\n<h3>{}</h3>\n<div>{}{}</div>\n{}</article>\n",
            name_with_tag(review, gun),
            list("Changes", edits(change, &fired)),
            list("Kills that change", kills.collect()),
            kill_plot(&fired, review.pass.victim)
        ))
    };
    let cards: String = review.guns.iter().filter_map(card).collect();
    if cards.is_empty() { cards } else { format!("<h2>Patch notes</h2>\n{cards}") }
}

fn list(title: &str, items: Vec<String>) -> String {
    let listed =
        |items: &[String]| format!("<ul>\n{}</ul>\n", items.iter().map(|it| format!("<li>{it}\n")).collect::<String>());
    match items.len() {
        0 => String::new(),
        count if count <= SHORT_LIST + 2 => format!("<h4>{title}</h4>\n{}", listed(&items)),
        count => format!(
            "<h4>{title}</h4>\n{}<details><summary>{} more</summary>\n{}</details>\n",
            listed(&items[..SHORT_LIST]),
            count - SHORT_LIST,
            listed(&items[SHORT_LIST..])
        ),
    }
}

/// An attachment's work shows in the fields of the gun as it is `fired`, since those are what players feel.
fn edits([before, after]: [&Weapon; 2], fired: &[Weapon; 2]) -> Vec<String> {
    let mut lines = attachment_edits(before, after);
    // The points of a falloff, and the kicks of a pattern, are one change each.
    let (mut falloff, mut pattern) = (Some(falloff_edit(fired)), Some("The recoil pattern changed".to_owned()));
    for field in field_changes(&fired[0], &fired[1]) {
        lines.extend(match field.path.as_str() {
            path if path.starts_with("damage.falloff") => falloff.take(),
            path if path.starts_with("recoil.pattern") => pattern.take(),
            _ => Some(field_edit(&field)),
        });
    }
    lines
}

fn field_edit(field: &FieldChange) -> String {
    let share = field.share().map(|share| format!("<small> ({:+.0}%)</small>", share * 100.0).replace('-', "−"));
    format!("{}{}", escaped(&field.sentence()), share.unwrap_or_default())
}

fn falloff_edit(fired: &[Weapon; 2]) -> String {
    let [before, after] = fired.each_ref().map(|weapon| weapon.damage.falloff.in_words());
    // Where the shape stays, the points say it all.
    let points = ["in a line to ", "in steps to "].into_iter().find_map(|shape| {
        Some(format!(
            "Damage by range: {}<small> (was {})</small>",
            after.strip_prefix(shape)?,
            before.strip_prefix(shape)?
        ))
    });
    let words = points.unwrap_or_else(|| format!("Falloff: {after}<small> (was {before})</small>"));
    words.replace(" m", "&nbsp;m")
}

fn attachment_edits(before: &Weapon, after: &Weapon) -> Vec<String> {
    let edit = |part: &Attachment| {
        let what = match before.attachments.iter().find(|old| old.name == part.name) {
            Some(old) if old == part => return None,
            Some(old) if old.fitted == part.fitted => "changed",
            Some(_) if !part.fitted => "taken off",
            None if !part.fitted => "added, and not fitted",
            _ => "fitted",
        };
        Some(format!("Attachment “{}” {what}", escaped(&part.name)))
    };
    let gone = before.attachments.iter().filter(|old| after.attachments.iter().all(|part| part.name != old.name));
    let gone = gone.map(|old| format!("Attachment “{}” removed", escaped(&old.name)));
    after.attachments.iter().filter_map(edit).chain(gone).collect()
}
