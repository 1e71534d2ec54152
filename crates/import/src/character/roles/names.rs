//! What a joint's name says it is, in the habits of Unreal, Mixamo, Rigify, Unity, Biped and others.

use crate::character::words::{any_among, bare, is_among, words};

/// Controls, targets and the like, which are named after the joints that they steer.
const HELPERS: &str = "ik fk ctrl ctl control pole target twist roll end leaf nub tip top effector mch org vis tweak \
    socket slot helper dummy corrective share scale attach prop weapon";
/// Words that rigs put after the one that matters.
const FILLERS: &str = "joint jnt bone bn bind skin def deform bend stretch base sk j x c m";

/// A word for a joint. Some, such as `Leg` and `Shoulder`, mean different joints in different rigs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoneWord {
    Hip,
    Spine,
    Neck,
    Head,
    Collar,
    Shoulder,
    UpperArm,
    Forearm,
    Hand,
    Thigh,
    Leg,
    Shin,
    Foot,
    Toes,
}

/// How a name may end. The first match counts.
const ENDINGS: [(BoneWord, &str); 14] = [
    (BoneWord::Forearm, "forearm lowerarm lowarm loarm armlower armlow elbow radius"),
    (BoneWord::UpperArm, "arm armupper armup humerus"),
    (BoneWord::Collar, "clavicle clav collar"),
    (BoneWord::Shoulder, "shoulder shldr"),
    (BoneWord::Hand, "hand wrist"),
    (BoneWord::Thigh, "thigh upleg upperleg legupper legup femur"),
    (BoneWord::Shin, "shin calf lowerleg lowleg loleg leglower leglow knee tibia"),
    (BoneWord::Leg, "leg"),
    (BoneWord::Foot, "foot ankle"),
    (BoneWord::Toes, "toe toes ball"),
    (BoneWord::Hip, "hip hips pelvis"),
    (BoneWord::Spine, "spine chest torso abdomen waist"),
    (BoneWord::Neck, "neck necklower"),
    (BoneWord::Head, "head"),
];

#[derive(Clone, Copy, Debug, Default)]
pub struct BoneName {
    pub word: Option<BoneWord>,
    /// 0 for left and 1 for right.
    pub side: Option<usize>,
    pub is_helper: bool,
}

impl BoneName {
    pub fn read(name: &str) -> Self {
        let mut words = words(bare(name));
        let side_of = |word: &String| {
            let [left, right] = [("l lf lt lft", "left"), ("r rt rgt", "right")]
                .map(|(short, long)| is_among(word, short) || word.starts_with(long));
            (left || right).then_some(usize::from(right))
        };
        let (side, is_helper) = (words.iter().find_map(side_of), any_among(&words, HELPERS));
        words.retain(|word| !word.starts_with(char::is_numeric) && !is_among(word, "l lf lt lft left r rt rgt right"));
        while words.pop_if(|word| is_among(word, FILLERS)).is_some() {}
        let joined = words.concat();
        let ends = |(_, endings): &&(BoneWord, &str)| endings.split(' ').any(|ending| joined.ends_with(ending));
        Self { word: ENDINGS.iter().find(ends).map(|(word, _)| *word), side, is_helper }
    }
}

/// Whether it is a joint of a finger other than the thumb, which Biped calls finger 0.
pub fn is_finger(name: &str) -> bool {
    let words = words(bare(name));
    let is_biped_thumb = words.windows(2).any(|pair| pair[0] == "finger" && pair[1].starts_with('0'));
    any_among(&words, "index middle mid ring pinky little finger fingers")
        && !any_among(&words, "thumb metacarpal carpal palm")
        && !is_biped_thumb
}
