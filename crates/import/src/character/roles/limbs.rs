//! Arms and legs from the shape of the tree alone, for a rig whose names say too little.

use glam::Vec3;

use super::tree::{BoneTree, greatest};

/// The three long joints of each limb, such as hip, knee and ankle: left and then right.
pub type LimbPair = [[usize; 3]; 2];

/// The arms and the legs. Some files have Z up, and do not say so.
pub fn find_limbs(tree: &BoneTree) -> Option<(LimbPair, LimbPair)> {
    let middle = |[left, right]: &LimbPair| tree.places[left[0]].midpoint(tree.places[right[0]]);
    [Vec3::Y, Vec3::Z].into_iter().find_map(|up| {
        limbs_along(tree, up).filter(|(arms, legs)| (middle(arms) - middle(legs)).normalize_or_zero().dot(up) > 0.7)
    })
}

/// The legs end lowest, and the arms reach furthest to the sides.
fn limbs_along(tree: &BoneTree, up: Vec3) -> Option<(LimbPair, LimbPair)> {
    let moves_mesh = tree.bones.iter().any(|bone| tree.own_weights[*bone] > 0.0);
    let bones: Vec<usize> = tree.bones.iter().copied().filter(|at| !moves_mesh || tree.weights[*at] > 0.0).collect();
    let height = |bone: usize| tree.places[bone].dot(up);
    let heights = || bones.iter().map(|bone| height(*bone));
    let stature = heights().fold(f32::MIN, f32::max) - heights().fold(f32::MAX, f32::min);

    // A root on the floor is as low as a foot, but hangs from nothing higher.
    let drop = |bone: usize, top: usize| height(top) - height(bone);
    let hangs = |bone: &usize| tree.ancestors(*bone).any(|top| drop(*bone, top) > 0.2 * stature);
    let foot = greatest(bones.iter().copied().filter(hangs), |bone| -height(*bone))?;
    let is_other_leg = |bone: &usize| {
        tree.fork(*bone, foot).is_some_and(|fork| {
            [*bone, foot].iter().all(|end| drop(*end, fork) > 0.15 * stature && tree.chain(fork, *end).len() >= 3)
        })
    };
    let other_foot = greatest(bones.iter().copied().filter(is_other_leg), |bone| -height(*bone))?;
    let (legs, feet) = (pair(tree, [foot, other_foot])?, [foot, other_foot]);

    let across = (tree.places[legs[1][0]] - tree.places[legs[0][0]]).reject_from(up).try_normalize()?;
    let above: Vec<usize> = bones.into_iter().filter(|at| legs.iter().all(|leg| !tree.is_below(*at, leg[0]))).collect();
    let hand = |sign: f32| greatest(above.iter().copied(), |bone| sign * tree.places[*bone].dot(across));
    let arms = pair(tree, [hand(-1.0)?, hand(1.0)?])?;

    let toes: Vec3 = [0, 1].iter().map(|at| tree.places[feet[*at]] - tree.places[legs[*at][2]]).sum();
    let is_left_first = match tree.names[legs[0][0]].side {
        Some(side) => side == 0,
        // Toes point forward. With none, the model faces +Z, as glTF asks.
        None => up.cross(across).dot(toes.reject_from(up).normalize_or(Vec3::Z - Vec3::Y)) > 0.0,
    };
    Some(if is_left_first { (arms, legs) } else { ([arms[1], arms[0]], [legs[1], legs[0]]) })
}

/// On the way to each end, the two bones in a row whose shorter is longest.
fn pair(tree: &BoneTree, ends: [usize; 2]) -> Option<LimbPair> {
    let fork = tree.fork(ends[0], ends[1])?;
    let limb = |end: usize| {
        let chain = tree.chain(fork, end);
        let threes = chain.windows(3).map(|three| [three[0], three[1], three[2]]);
        greatest(threes, |[start, middle, end]| tree.distance(*start, *middle).min(tree.distance(*middle, *end)))
    };
    Some([limb(ends[0])?, limb(ends[1])?])
}
