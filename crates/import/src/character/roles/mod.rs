//! Which of a model's joints has which humanoid role: by name where the names say, and by the hierarchy where not.

mod limbs;
mod names;
mod tree;

use hitlab_sim::assets::rig::{Joint, JointRoles};
use hitlab_sim::model::{MAX_JOINTS, Model};
use limbs::LimbPair;
use names::BoneWord;
pub use names::is_finger;
use tree::BoneTree;
pub use tree::{greatest, node_weights};

use super::error::CharacterError;
use super::words::bare;

/// A node for each `Joint as usize`. Only an optional role may have none.
pub type RoleNodes = [Option<usize>; Joint::COUNT];

/// What a character file calls a node: its name, or `#` and its number if that is empty or an earlier node's.
pub fn node_labels(model: &Model) -> Vec<String> {
    let mut taken = std::collections::BTreeSet::new();
    let mut labels = vec![String::new(); model.nodes.len()];
    // A mesh is often named after the joint that it hangs from, and the joint keeps the name.
    let (joints, others): (Vec<_>, Vec<_>) = model.nodes.iter().enumerate().partition(|(_, node)| node.is_joint);
    for (index, node) in joints.into_iter().chain(others) {
        let is_own = !node.name.is_empty() && taken.insert(&node.name);
        labels[index] = if is_own { node.name.clone() } else { format!("{}#{index}", node.name) };
    }
    labels
}

/// The nodes that a character file names. A namespace may have come or gone since.
pub fn named_roles(labels: &[String], roles: &JointRoles) -> Result<RoleNodes, CharacterError> {
    let mut nodes = [None; Joint::COUNT];
    for (joint, name) in Joint::ALL.into_iter().zip(roles.names()) {
        let field = format!("rig.roles.{}", JointRoles::key(joint));
        if name.is_empty() && joint.is_optional() {
            continue;
        }
        let exact = labels.iter().position(|label| *label == name);
        let Some(node) = exact.or_else(|| labels.iter().position(|label| bare(label) == bare(&name))) else {
            return Err(CharacterError::unknown(field, &name, "joint", labels.iter().map(String::as_str)));
        };
        if let Some(other) = nodes.iter().position(|taken| *taken == Some(node)) {
            let cause = format!("is {name:?}, which is {} too", JointRoles::key(Joint::ALL[other]));
            return Err(CharacterError::Field { field, cause });
        }
        nodes[joint as usize] = Some(node);
    }
    Ok(nodes)
}

pub fn find_roles(model: &Model) -> Result<RoleNodes, CharacterError> {
    let lacks = |what: &str| CharacterError::NotHumanoid(format!("no {what} can be found among its joints"));
    let tree = BoneTree::new(model);
    if tree.bones.len() > MAX_JOINTS || tree.depths.iter().any(|depth| *depth > MAX_JOINTS / 8) {
        return Err(CharacterError::NotHumanoid("it has far more nodes than a skeleton does".into()));
    } else if tree.bones.len() < 14 {
        return Err(CharacterError::NotHumanoid(format!(
            "it has {} joints, and arms, legs and a head need at least 14",
            model.joints().count()
        )));
    }
    let (arms, legs) = match named_limbs(&tree) {
        (Some(arms), Some(legs)) => (arms, legs),
        (arms, legs) => {
            let (found_arms, found_legs) = limbs::find_limbs(&tree).ok_or_else(|| lacks("two arms and two legs"))?;
            (arms.unwrap_or(found_arms), legs.unwrap_or(found_legs))
        }
    };
    let pelvis = find_pelvis(&tree, &legs).ok_or_else(|| lacks("pelvis"))?;
    let (back, neck, head) = find_back(&tree, pelvis, &arms).ok_or_else(|| lacks("head"))?;

    let mut nodes = [None; Joint::COUNT];
    // No node takes two roles.
    let mut give = |joint: Joint, node: Option<usize>| nodes[joint as usize] = node.filter(|_| !nodes.contains(&node));
    give(Joint::Pelvis, Some(pelvis));
    give(Joint::Head, Some(head));
    for side in 0..2 {
        let roles = Joint::ARMS[side][1..].iter().zip(arms[side]).chain(Joint::LEGS[side].iter().zip(legs[side]));
        roles.for_each(|(joint, node)| give(*joint, Some(node)));
    }
    give(Joint::Neck, neck);
    give(Joint::Chest, back.get(back.len() / 2).copied());
    give(Joint::Spine, back.first().copied());
    give(Joint::UpperChest, back.last().copied());
    for (side, leg) in legs.into_iter().enumerate() {
        give(Joint::ARMS[side][0], find_collar(&tree, &arms, side));
        give(Joint::LEGS[side][3], find_toes(&tree, leg));
    }
    match Joint::ALL.into_iter().find(|joint| nodes[*joint as usize].is_none() && !joint.is_optional()) {
        Some(joint) => Err(lacks(&JointRoles::key(joint).replace('_', " "))),
        None => Ok(nodes),
    }
}

fn named(tree: &BoneTree, word: BoneWord, side: Option<usize>) -> Option<usize> {
    tree.best(|bone| tree.names[bone].word == Some(word) && tree.names[bone].side == side)
}

fn named_limbs(tree: &BoneTree) -> (Option<LimbPair>, Option<LimbPair>) {
    let arm = |side| {
        let find = |word| named(tree, word, Some(side));
        let upper = find(BoneWord::UpperArm).or_else(|| find(BoneWord::Shoulder))?;
        Some([upper, find(BoneWord::Forearm)?, find(BoneWord::Hand)?])
    };
    let leg = |side| {
        let find = |word| named(tree, word, Some(side));
        let [thigh, shin] = match [BoneWord::Thigh, BoneWord::Leg, BoneWord::Shin].map(find) {
            // A joint named for the knee may only help it bend, beside the shin.
            [Some(thigh), Some(leg), _] if tree.is_below(leg, thigh) => [thigh, leg],
            [Some(thigh), _, Some(shin)] | [None, Some(thigh), Some(shin)] | [Some(thigh), Some(shin), None] => {
                [thigh, shin]
            }
            [None, leg, shin] => [find(BoneWord::Hip)?, shin.or(leg)?],
            [Some(_), None, None] => return None,
        };
        Some([thigh, shin, find(BoneWord::Foot)?])
    };
    (arm(0).zip(arm(1)).map(Into::into), leg(0).zip(leg(1)).map(Into::into))
}

fn find_pelvis(tree: &BoneTree, [left, right]: &LimbPair) -> Option<usize> {
    let between = tree.places[left[0]].midpoint(tree.places[right[0]]);
    let away = |bone: &usize| tree.places[*bone].distance(between);
    let is_near = |bone: &usize| away(bone) < 0.75 * tree.distance(left[0], left[2]);
    let fork = tree.fork(left[0], right[0]).filter(|fork| tree.bones.contains(fork) && is_near(fork));
    let central = tree.bones.iter().copied().filter(|bone| tree.names[*bone].side.is_none());
    named(tree, BoneWord::Hip, None).filter(is_near).or(fork).or_else(|| greatest(central, |bone| -away(bone)))
}

/// The joints of the back from below, the neck, and the head.
fn find_back(tree: &BoneTree, pelvis: usize, [left, right]: &LimbPair) -> Option<(Vec<usize>, Option<usize>, usize)> {
    let shoulders = tree.places[left[0]].midpoint(tree.places[right[0]]) - tree.places[pelvis];
    // 0 at the pelvis, and 1 between the shoulders.
    let level = |bone: &usize| (tree.places[*bone] - tree.places[pelvis]).dot(shoulders) / shoulders.length_squared();
    let is_central = |bone: &usize| {
        tree.names[*bone].side.is_none() && !tree.is_below(*bone, left[0]) && !tree.is_below(*bone, right[0])
    };
    let central = || tree.bones.iter().copied().filter(is_central);
    let head = named(tree, BoneWord::Head, None).or_else(|| {
        let top = greatest(central().filter(|bone| tree.is_below(*bone, pelvis)), level)?;
        let chain: Vec<usize> = tree.chain(pelvis, top).into_iter().filter(|bone| level(bone) > 0.95).collect();
        // Past the neck, the head moves much of the mesh, and a joint that only marks its top moves little.
        let most = chain.iter().map(|bone| tree.own_weights[*bone]).fold(0.0, f32::max);
        let heavy = chain.iter().take(3).rfind(|bone| tree.own_weights[**bone] > 0.2 * most);
        heavy.or(chain.get(1)).or(chain.first()).copied()
    })?;
    let mut back = tree.chain(pelvis, head);
    if back.pop().is_none() {
        // Some rigs hang every deforming joint from a control, and not from the next one down.
        back = central().filter(|bone| tree.names[*bone].word == Some(BoneWord::Spine) && *bone != pelvis).collect();
        back.sort_by(|one, other| level(one).total_cmp(&level(other)));
    }
    let above_the_arms = || back.iter().copied().find(|bone| level(bone) > 0.95 && !tree.is_below(left[0], *bone));
    let neck = named(tree, BoneWord::Neck, None).or_else(above_the_arms);
    back.truncate(back.iter().position(|bone| Some(*bone) == neck).unwrap_or(back.len()));
    Some((back, neck, head))
}

fn find_collar(tree: &BoneTree, arms: &LimbPair, side: usize) -> Option<usize> {
    let upper_arm = arms[side][0];
    let by_name = [BoneWord::Collar, BoneWord::Shoulder].into_iter().find_map(|word| named(tree, word, Some(side)));
    let above = || tree.chain(tree.fork(arms[0][0], arms[1][0])?, upper_arm).first().copied();
    by_name.filter(|bone| !tree.is_below(*bone, upper_arm)).or_else(above)
}

fn find_toes(tree: &BoneTree, [_, shin, foot]: [usize; 3]) -> Option<usize> {
    let is_ahead =
        |bone: usize| tree.is_below(bone, foot) && tree.distance(bone, foot) > 0.1 * tree.distance(shin, foot);
    tree.best(|bone| tree.names[bone].word == Some(BoneWord::Toes) && is_ahead(bone)).or_else(|| tree.best(is_ahead))
}
