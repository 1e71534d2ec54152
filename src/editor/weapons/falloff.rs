//! The draggable points of the damage curve: base damage first, then the falloff's own.

use hitlab_lab::weapon::KillTarget;
use hitlab_sim::assets::weapon::{Damage, Falloff, Point, Rounding, Step};
use hitlab_sim::game::gun;

use crate::editor::ui::{HandleEdit, Handles};

/// Points stay at least this far apart, so that no drag can unsort them.
const GAP_M: f64 = 0.1;

/// What the plot shows for each HP in the file, through the zone, armor and pellets.
pub fn scale(damage: &Damage, target: KillTarget) -> f64 {
    let unit = Damage { base: 1.0, rounding: Rounding::Exact, falloff: Falloff::Flat, ..*damage };
    gun::pellet_damage(&unit, 0.0, target.zone, target.armored, 1.0) * f64::from(damage.pellets)
}

pub fn handles(damage: &Damage, scale: f64) -> Handles {
    let handles = |corners: Vec<[f64; 2]>| {
        Handles::new([[0.0, damage.base]].into_iter().chain(corners).map(|[range_m, hp]| [range_m, hp * scale]))
    };
    match damage.falloff {
        Falloff::Exponential { keeps, every_m } => handles(vec![[every_m, damage.base * keeps]]).fixed_count(),
        _ => handles(damage.falloff.corners()),
    }
}

/// A point added to flat damage makes it linear, and removing the last makes it flat again.
pub fn apply(damage: &mut Damage, edit: HandleEdit, scale: f64) {
    let in_file = |[range_m, hp]: [f64; 2]| [rounded(range_m.max(GAP_M), 10.0), rounded((hp / scale).max(0.0), 10.0)];
    let mut corners = damage.falloff.corners();
    match (edit, &mut damage.falloff) {
        (HandleEdit::Move { index: 0, to }, _) => return damage.base = in_file(to)[1],
        (HandleEdit::Move { to, .. }, Falloff::Exponential { keeps, every_m }) => {
            *every_m = in_file(to)[0];
            *keeps = rounded((to[1] / scale / damage.base.max(f64::MIN_POSITIVE)).clamp(0.0, 1.0), 1000.0);
            return;
        }
        (HandleEdit::Move { index, to }, _) if index <= corners.len() => {
            let [range_m, hp] = in_file(to);
            let low = index.checked_sub(2).map_or(0.0, |before| corners[before][0] + GAP_M);
            let high = corners.get(index).map_or(f64::MAX, |after| after[0] - GAP_M);
            let range_m = if low <= high { rounded(range_m.clamp(low, high), 1000.0) } else { corners[index - 1][0] };
            corners[index - 1] = [range_m, hp];
        }
        (HandleEdit::Add { at }, _) if corners.iter().all(|corner| corner[0] != in_file(at)[0]) => {
            corners.insert(corners.partition_point(|corner| corner[0] < in_file(at)[0]), in_file(at));
        }
        (HandleEdit::Remove { index }, _) if (1..=corners.len()).contains(&index) => {
            corners.remove(index - 1);
        }
        _ => return,
    }
    damage.falloff = match damage.falloff {
        _ if corners.is_empty() => Falloff::Flat,
        Falloff::Steps(_) => {
            Falloff::Steps(corners.into_iter().map(|[from_m, damage]| Step { from_m, damage }).collect())
        }
        _ => Falloff::Linear(corners.into_iter().map(|[at_m, damage]| Point { at_m, damage }).collect()),
    };
}

fn rounded(value: f64, steps_in_one: f64) -> f64 {
    (value * steps_in_one).round() / steps_in_one
}
