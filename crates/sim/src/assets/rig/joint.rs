//! The joints that every humanoid has, by their roles.

use hitlab_schema::choice;
use serde::{Deserialize, Serialize};

use crate::assets::zone::Zone;

choice! {
    /// A joint, by its role in a humanoid.
    #[derive(Copy, Eq, Serialize, Deserialize)]
    pub enum Joint {
        /// Between the hips.
        Pelvis,
        /// The small of the back.
        Spine,
        /// The bottom of the rib cage.
        Chest,
        /// Between the shoulder blades.
        UpperChest,
        /// The base of the neck.
        Neck,
        /// The base of the skull.
        Head,
        /// The left collarbone.
        LeftShoulder,
        /// The left shoulder.
        LeftUpperArm,
        /// The left elbow.
        LeftForearm,
        /// The left wrist.
        LeftHand,
        /// The right collarbone.
        RightShoulder,
        /// The right shoulder.
        RightUpperArm,
        /// The right elbow.
        RightForearm,
        /// The right wrist.
        RightHand,
        /// The left hip.
        LeftThigh,
        /// The left knee.
        LeftShin,
        /// The left ankle.
        LeftFoot,
        /// The ball of the left foot.
        LeftToes,
        /// The right hip.
        RightThigh,
        /// The right knee.
        RightShin,
        /// The right ankle.
        RightFoot,
        /// The ball of the right foot.
        RightToes,
    }
}

impl Joint {
    pub const COUNT: usize = Self::RightToes as usize + 1;
    /// Each comes after its parent.
    #[rustfmt::skip]
    pub const ALL: [Self; Self::COUNT] = [
        Self::Pelvis, Self::Spine, Self::Chest, Self::UpperChest, Self::Neck, Self::Head,
        Self::LeftShoulder, Self::LeftUpperArm, Self::LeftForearm, Self::LeftHand,
        Self::RightShoulder, Self::RightUpperArm, Self::RightForearm, Self::RightHand,
        Self::LeftThigh, Self::LeftShin, Self::LeftFoot, Self::LeftToes,
        Self::RightThigh, Self::RightShin, Self::RightFoot, Self::RightToes,
    ];
    /// From the collarbone to the wrist, left and then right.
    pub const ARMS: [[Self; 4]; 2] = [
        [Self::LeftShoulder, Self::LeftUpperArm, Self::LeftForearm, Self::LeftHand],
        [Self::RightShoulder, Self::RightUpperArm, Self::RightForearm, Self::RightHand],
    ];
    /// From the hip to the toes, left and then right.
    pub const LEGS: [[Self; 4]; 2] = [
        [Self::LeftThigh, Self::LeftShin, Self::LeftFoot, Self::LeftToes],
        [Self::RightThigh, Self::RightShin, Self::RightFoot, Self::RightToes],
    ];

    pub const fn parent(self) -> Option<Self> {
        match self {
            Self::Pelvis => None,
            Self::LeftShoulder | Self::RightShoulder => Some(Self::UpperChest),
            Self::LeftThigh | Self::RightThigh => Some(Self::Pelvis),
            _ => Some(Self::ALL[self as usize - 1]),
        }
    }

    /// The same joint on the other side. `None` on the spine.
    pub fn mirrored(self) -> Option<Self> {
        [Self::ARMS, Self::LEGS]
            .into_iter()
            .flat_map(|[left, right]| left.into_iter().zip(right))
            .find_map(|(left, right)| (self == left).then_some(right).or((self == right).then_some(left)))
    }

    #[inline]
    pub fn zone(self) -> Zone {
        match self {
            Self::Head => Zone::Head,
            Self::Pelvis | Self::Spine => Zone::Stomach,
            Self::Chest | Self::UpperChest | Self::Neck | Self::LeftShoulder | Self::RightShoulder => Zone::Chest,
            Self::LeftUpperArm | Self::LeftForearm | Self::LeftHand => Zone::Arms,
            Self::RightUpperArm | Self::RightForearm | Self::RightHand => Zone::Arms,
            _ => Zone::Legs,
        }
    }

    /// Whether a rig may lack it.
    pub fn is_optional(self) -> bool {
        matches!(self, Self::Spine | Self::Chest | Self::UpperChest | Self::Neck)
            || matches!(self, Self::LeftShoulder | Self::RightShoulder | Self::LeftToes | Self::RightToes)
    }
}

/// A set of joints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct JointSet(u32);

impl JointSet {
    pub const ALL: Self = Self(u32::MAX);
    const CHAINS: [u32; Joint::COUNT] = {
        let (mut chains, mut index) = ([1; Joint::COUNT], 0);
        while index < Joint::COUNT {
            if let Some(parent) = Joint::ALL[index].parent() {
                chains[index] = chains[parent as usize] | 1 << index;
            }
            index += 1;
        }
        chains
    };

    #[inline]
    pub fn with(self, joint: Joint) -> Self {
        Self(self.0 | 1 << joint as usize)
    }

    /// With the joint and all that it hangs from.
    #[inline]
    pub fn with_chain(self, joint: Joint) -> Self {
        Self(self.0 | Self::CHAINS[joint as usize])
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub fn has(self, joint: Joint) -> bool {
        self.0 & 1 << joint as usize != 0
    }
}
