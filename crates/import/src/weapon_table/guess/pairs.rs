//! The shapes in which tables list several ranges, each with its damage.

use std::collections::BTreeMap;

use super::heading::{Heading, HeadingRange, KnownHeading};
use crate::weapon_table::mapping::FalloffShape;
use crate::weapon_table::slot::FieldSlot;

/// A column, its field, and the range in its heading.
pub(super) type ColumnGuess = (usize, &'static FieldSlot, Option<f64>);

/// The columns of a falloff, and its shape. Without a shape, some range or damage is missing.
type PairGuesses = (Vec<ColumnGuess>, Option<FalloffShape>);

/// `Damage 0-30 m`, `Damage 30-50 m` and so on. Bands are steps, and single ranges are points on a line.
pub(super) fn ranges_in_headings(headings: &[(Heading, Option<KnownHeading>)]) -> Option<PairGuesses> {
    let damages = headings.iter().enumerate().filter_map(|(at, (heading, known))| {
        known.filter(|(slot, _)| slot.path == "damage.base").map(|(_, rank)| (rank, at, heading.range))
    });
    let best = damages.clone().filter(|(.., range)| range.is_some()).map(|(rank, ..)| rank).min()?;
    let has_base = damages.clone().any(|(.., range)| range.is_none());
    let mut ranged: Vec<_> =
        damages.filter(|(rank, ..)| *rank == best).filter_map(|(_, at, range)| Some((at, range?))).collect();
    ranged.sort_by(|a, b| a.1.from_m.total_cmp(&b.1.from_m));
    let shape =
        if ranged.iter().any(|(_, range)| range.is_band) { FalloffShape::StepsFrom } else { FalloffShape::Line };
    let guess = |(pair, (at, range)): (usize, &(usize, HeadingRange))| {
        let path = if pair == 1 && !has_base { "damage.base".to_owned() } else { format!("falloff.{pair}.damage") };
        Some((*at, FieldSlot::at(&path)?, Some(range.from_m)))
    };
    Some(((1..).zip(&ranged).map(guess).collect::<Option<_>>()?, Some(shape)))
}

/// `Dmg Near` and `Range Near`, or `Damage 1` and `Range 1`. A last damage with no range is the last of some steps.
pub(super) fn ranges_in_columns(headings: &[(Heading, Option<KnownHeading>)]) -> Option<PairGuesses> {
    let mut pairs: BTreeMap<usize, [Option<usize>; 2]> = BTreeMap::new();
    for (at, (heading, _)) in headings.iter().enumerate().filter(|(_, (_, known))| known.is_none()) {
        if let Some((order, is_damage)) = heading.pair() {
            pairs.entry(order).or_default()[usize::from(is_damage)].get_or_insert(at);
        }
    }
    let has_base = headings.iter().any(|(_, known)| known.is_some_and(|(slot, _)| slot.path == "damage.base"));
    let pairs: Vec<[Option<usize>; 2]> = pairs.into_values().collect();
    pairs.iter().find(|[_, damage]| damage.is_some())?;
    let is_whole = |pairs: &[[Option<usize>; 2]]| {
        let has_damage = |at: usize, damage: &Option<usize>| damage.is_some() || (at == 0 && has_base);
        pairs
            .iter()
            .enumerate()
            .all(|(at, [range, damage])| has_damage(at, damage) && (range.is_some() || (at == 0 && !has_base)))
    };
    let shape = match &pairs[..] {
        [[None, _]] => None,
        _ if is_whole(&pairs) => Some(FalloffShape::Line),
        [[Some(_), first], ..] if first.is_some() != has_base && is_whole(&pairs[..pairs.len() - 1]) => {
            pairs[pairs.len() - 1][1].map(|_| FalloffShape::Steps)
        }
        _ => None,
    };
    let mut guesses = Vec::new();
    for (pair, [range, damage]) in (1..).zip(pairs) {
        let own = if pair == 1 && !has_base { "damage.base".to_owned() } else { format!("falloff.{pair}.damage") };
        for (at, path) in [(damage, own), (range, format!("falloff.{pair}.range_m"))] {
            guesses.extend(at.zip(FieldSlot::at(&path)).map(|(at, slot)| (at, slot, None)));
        }
    }
    Some((guesses, shape))
}
