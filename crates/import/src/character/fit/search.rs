//! First guesses at a hitbox from the vertices that it should hold, and the small moves that improve one.

use glam::Vec3;
use hitlab_sim::assets::character::Solid;

/// The character file's own limits.
const LEAST_SIZE_M: f32 = 0.005;
const MOST_M: f32 = 3.0;
/// The steps that are tried, as shares of the body's height.
const STEPS: [f32; 3] = [0.009, 0.004, 0.0015];
const MOST_SWEEPS: usize = 4;

/// The least and the greatest corner of all but the outermost points.
pub fn extent(points: &[Vec3]) -> [Vec3; 2] {
    let along = [0, 1, 2].map(|axis| {
        let mut all: Vec<f32> = points.iter().map(|point| point[axis]).collect();
        all.sort_by(f32::total_cmp);
        [all[all.len() / 50], all[all.len() - 1 - all.len() / 50]]
    });
    [0, 1].map(|end| along.map(|ends| ends[end]).into())
}

/// A capsule along the longest axis, one along the next, and a box.
pub fn guesses([low, high]: [Vec3; 2]) -> [Solid; 3] {
    let (center, half) = (low.midpoint(high), ((high - low) / 2.0).max(Vec3::splat(LEAST_SIZE_M)));
    let mut axes = [0, 1, 2];
    axes.sort_by(|one, other| half[*other].total_cmp(&half[*one]));
    let capsule = |axis: usize| {
        let radius = ((half.element_sum() - half[axis]) / 2.0).min(half[axis]) * 0.9;
        let reach = Vec3::AXES[axis] * (half[axis] - radius * 0.8);
        Solid::Capsule { a: (center + reach).into(), b: (center - reach).into(), radius }
    };
    [capsule(axes[0]), capsule(axes[1]), Solid::Box { center: center.into(), half: (half * 0.85).into() }]
        .map(within_limits)
}

fn numbers(solid: Solid) -> [f32; 7] {
    let join = |[x, y, z]: [f32; 3], [u, v, w]: [f32; 3], radius| [x, y, z, u, v, w, radius];
    match solid {
        Solid::Sphere { center, radius } => join(center, center, radius),
        Solid::Capsule { a, b, radius } => join(a, b, radius),
        Solid::Box { center, half } => join(center, half, 0.0),
    }
}

fn with_numbers(like: Solid, [x, y, z, u, v, w, radius]: [f32; 7]) -> Solid {
    let (place, size) = (|at: f32| at.clamp(-MOST_M, MOST_M), |at: f32| at.clamp(LEAST_SIZE_M, MOST_M));
    match like {
        Solid::Box { .. } => Solid::Box { center: [x, y, z].map(place), half: [u, v, w].map(size) },
        _ => Solid::Capsule { a: [x, y, z].map(place), b: [u, v, w].map(place), radius: size(radius) },
    }
}

fn within_limits(solid: Solid) -> Solid {
    with_numbers(solid, numbers(solid))
}

/// To the millimeter, for a file that people read. A capsule of no length becomes a sphere.
pub fn tidied(solid: Solid) -> Solid {
    match with_numbers(solid, numbers(solid).map(|number| (number * 1000.0).round() / 1000.0 + 0.0)) {
        Solid::Capsule { a, b, radius } if a == b => Solid::Sphere { center: a, radius },
        other => other,
    }
}

/// Changes to [`numbers`]. A shape that is `centered` stays its own mirror image.
#[rustfmt::skip]
fn moves(solid: Solid, centered: bool) -> Vec<[i8; 7]> {
    let single = |at: usize| std::array::from_fn(|lane| i8::from(lane == at));
    match solid {
        Solid::Box { .. } => {
            let faces = [[0, 1, 0, 0, 1, 0, 0], [0, -1, 0, 0, 1, 0, 0], [0, 0, 1, 0, 0, 1, 0], [0, 0, -1, 0, 0, 1, 0]];
            faces.into_iter().chain([3].into_iter().chain((!centered).then_some(0)).map(single)).collect()
        }
        Solid::Capsule { a, .. } if centered && a[0] != 0.0 => {
            vec![single(6), [1, 0, 0, -1, 0, 0, 0], [0, 1, 0, 0, 1, 0, 0], [0, 0, 1, 0, 0, 1, 0], [-1, 0, 0, 1, 0, 0, 1]]
        }
        _ => (0..7).rev().filter(|at| !centered || ![0, 3].contains(at)).map(single).collect(),
    }
}

/// The best shape that small moves lead to, with its score.
pub fn improved(mut solid: Solid, centered: bool, height_m: f32, score: impl Fn(Solid) -> f32) -> (Solid, f32) {
    let (mut best, moves) = (score(solid), moves(solid, centered));
    for step in STEPS.map(|share| share * height_m) {
        for _ in 0..MOST_SWEEPS {
            let before = best;
            for change in &moves {
                for step in [step, -step] {
                    let now = numbers(solid);
                    let moved = with_numbers(solid, std::array::from_fn(|at| now[at] + f32::from(change[at]) * step));
                    let tried = score(moved);
                    if tried > best {
                        (solid, best) = (moved, tried);
                        break;
                    }
                }
            }
            if best == before {
                break;
            }
        }
    }
    (solid, best)
}
