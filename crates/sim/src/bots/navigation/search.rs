//! A short way through the graph, by A*.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;

use super::ground::Passage;
use super::terrain::Terrain;

/// Overrating what is left gives a way at most this much longer than the best, for far less work.
const HASTE: f32 = 1.3;
/// The detour that is worth taking around a point that could not be reached before.
const SHUN_M: f32 = 10.0;
/// And around a whole ledge.
const SHUN_LEDGE_M: f32 = 100.0;

/// A point of a way, and what it takes to get there from the one before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waypoint {
    pub to: Vec3,
    pub passage: Passage,
}

#[derive(Clone, Copy)]
struct Visit {
    cost_m: f32,
    from: Option<(u32, Passage)>,
    closed: bool,
}

/// If `goal` cannot be reached, the way leads as near to it as one can come.
pub fn search(
    Terrain { graph, in_play, alike_m, .. }: &Terrain,
    start: u32,
    goal: u32,
    shunned: &[Vec3],
) -> Vec<Waypoint> {
    let feet = |place: u32| graph.places[place as usize].feet;
    let end = feet(goal);
    let left_m = |place: u32| feet(place).distance(end);
    let mut visits = vec![Visit { cost_m: f32::INFINITY, from: None, closed: false }; graph.places.len()];
    visits[start as usize].cost_m = 0.0;
    // The bits of positive floats sort as the floats do, and one number is quicker to rank than two.
    let entry = |cost_m: f32, place: u32| Reverse(u64::from(cost_m.to_bits()) << 32 | u64::from(place));
    let mut open = BinaryHeap::with_capacity(256);
    open.push(entry(0.0, start));
    let mut nearest = (left_m(start), start);
    while let Some(here) = open.pop().filter(|_| nearest.1 != goal).map(|Reverse(entry)| entry as u32) {
        if std::mem::replace(&mut visits[here as usize].closed, true) {
            continue;
        }
        let (from, so_far_m, rest_m) = (feet(here), visits[here as usize].cost_m, left_m(here));
        if rest_m < nearest.0 {
            nearest = (rest_m, here);
        }
        for &(next, passage) in &graph.places[here as usize].exits {
            if visits[next as usize].closed || in_play[here as usize] && !in_play[next as usize] {
                continue;
            }
            let is_alike = |point: &Vec3| passage != Passage::Walk && point.distance(feet(next)) < *alike_m;
            let shun_m = if shunned.iter().any(is_alike) {
                SHUN_LEDGE_M
            } else if shunned.contains(&feet(next)) {
                SHUN_M
            } else {
                0.0
            };
            let cost_m = so_far_m + effort_m(from.distance(feet(next)), passage) + shun_m;
            let visit = &mut visits[next as usize];
            if cost_m < visit.cost_m {
                (visit.cost_m, visit.from) = (cost_m, Some((here, passage)));
                open.push(entry(cost_m + HASTE * left_m(next), next));
            }
        }
    }
    let came_by = |place: u32| visits[place as usize].from;
    let mut legs: Vec<Waypoint> = std::iter::successors(Some(nearest.1), |place| Some(came_by(*place)?.0))
        .map(|place| Waypoint {
            to: feet(place),
            passage: came_by(place).map_or(Passage::Walk, |(_, passage)| passage),
        })
        .collect();
    legs.reverse();
    legs
}

/// The length of the walk that takes as long.
fn effort_m(length_m: f32, passage: Passage) -> f32 {
    match passage {
        Passage::Walk => length_m,
        Passage::Drop => length_m + 0.5,
        Passage::Crouch => length_m * 2.5,
        Passage::Climb => length_m + 5.0,
    }
}
