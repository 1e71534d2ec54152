//! Hitboxes fitted to a skinned mesh.
//!
//! Each part of the body gets a first guess from its vertices. Then each hitbox in turn is moved and sized to agree best
//! with the mesh's outline, in many poses and from many sides, given all the others.

mod search;
mod views;

use glam::{Affine3A, Vec3};
use hitlab_sim::assets::character::{Character, Hitbox, Joint, Solid};
use hitlab_sim::assets::rig::{JointRoles, JointSet};
use hitlab_sim::game::held_pose::HeldPose;
use hitlab_sim::game::skeleton;
use hitlab_sim::time::Instant;
use rayon::prelude::*;
use views::FitViews;

use super::measure::CoverageMeter;
use super::roles::greatest;

/// Each hitbox costs the server time in every pose.
const MOST_HITBOXES: usize = 24;
/// A hitbox that the body can do without must gain this share of the mesh's rays to be kept.
const WORTH_KEEPING: f32 = 0.002;
/// Two sides whose extents differ by less than this share of their size get mirrored hitboxes.
const ALIKE: f32 = 0.15;
/// A zone's first hitbox is the one that bots aim at.
#[rustfmt::skip]
const PARTS: [Joint; 13] = [
    Joint::Head, Joint::Chest, Joint::UpperChest, Joint::Neck, Joint::Spine, Joint::Pelvis, Joint::LeftShoulder,
    Joint::LeftUpperArm, Joint::LeftForearm, Joint::LeftHand, Joint::LeftThigh, Joint::LeftShin, Joint::LeftFoot,
];

/// One hitbox, or a pair that mirror each other.
#[derive(Clone)]
struct FittedPart {
    joint: Joint,
    is_pair: bool,
    is_centered: bool,
    solid: Solid,
    /// The vertices that it stands for, in its joint's frame.
    cloud: Vec<Vec3>,
}

impl FittedPart {
    fn sides(&self, solid: Solid) -> impl Iterator<Item = (Joint, Solid)> + use<> {
        let twin = self.joint.mirrored().filter(|_| self.is_pair).map(|joint| (joint, solid.mirrored()));
        [(self.joint, solid)].into_iter().chain(twin)
    }

    fn lay(&self, views: &mut FitViews, change: i8) {
        self.sides(self.solid).for_each(|(joint, solid)| views.lay(joint, solid, change));
    }

    /// Takes the best that any of the `starts` leads to. It must not be laid.
    fn improve(&mut self, starts: &[Solid], views: &FitViews, height_m: f32) {
        let own = |joint| {
            Joint::ALL.into_iter().filter(|role| part_of(*role) == joint).fold(JointSet::default(), JointSet::with)
        };
        let gains: Vec<_> =
            self.sides(self.solid).map(|(joint, solid)| views.gains(joint, solid, Some(own(joint)))).collect();
        let score = |solid| self.sides(solid).zip(&gains).map(|((_, solid), gains)| gains.of(solid)).sum();
        let found: Vec<_> =
            starts.par_iter().map(|start| search::improved(*start, self.is_centered, height_m, score)).collect();
        self.solid = greatest(found, |(_, score)| *score).expect("there is a start").0;
    }

    /// What each of its hitboxes adds to those that are laid.
    fn worth(&self, views: &FitViews) -> f32 {
        let gains: Vec<f32> =
            self.sides(self.solid).map(|(joint, solid)| views.gains(joint, solid, None).of(solid)).collect();
        gains.iter().sum::<f32>() / gains.len() as f32
    }

    fn guesses(&self) -> [Solid; 3] {
        let [mut low, mut high] = search::extent(&self.cloud);
        if self.is_centered {
            (low.x, high.x) = (-(high.x - low.x) / 2.0, (high.x - low.x) / 2.0);
        }
        search::guesses([low, high])
    }

    /// Two in its place, for the two halves of its longest side.
    fn halves(&self) -> Option<[Self; 2]> {
        let [low, high] = search::extent(&self.cloud);
        let axis = (high - low).with_x(if self.is_centered { 0.0 } else { high.x - low.x }).max_position();
        let (upper, lower): (Vec<_>, Vec<_>) =
            self.cloud.iter().partition(|point| point[axis] > low.midpoint(high)[axis]);
        (upper.len().min(lower.len()) >= 4).then(|| {
            [upper, lower].map(|cloud| {
                let half = Self { cloud, ..self.clone() };
                Self { solid: half.guesses()[0], ..half }
            })
        })
    }
}

/// Toes go with the foot.
fn part_of(role: Joint) -> Joint {
    role.parent().filter(|_| matches!(role, Joint::LeftToes | Joint::RightToes)).unwrap_or(role)
}

fn first_guesses(character: &Character, meter: &CoverageMeter) -> Vec<FittedPart> {
    let joints = skeleton::joints(character, &HeldPose::Stand.motion(character, 0.0), Instant::ZERO);
    let to_joint: Vec<Affine3A> = joints[..Joint::COUNT].iter().map(|frame| Affine3A::from(*frame).inverse()).collect();
    let (mesh, mut clouds) = (meter.mesh(), <[Vec<Vec3>; Joint::COUNT]>::default());
    let posed = mesh.posed(&joints);
    for (corners, role) in mesh.triangles.iter().zip(&mesh.roles) {
        let part = part_of(*role) as usize;
        clouds[part].extend(corners.map(|corner| to_joint[part].transform_point3(posed[corner as usize])));
    }
    let extent = |joint: Joint| {
        Some(&clouds[joint as usize]).filter(|cloud| !cloud.is_empty()).map(|cloud| search::extent(cloud))
    };
    let mirrors = |one: Joint, other: Joint| {
        extent(one).zip(extent(other)).is_some_and(|([low, high], [other_low, other_high])| {
            let gap = (low - other_low.with_x(-other_high.x)).abs().max((high - other_high.with_x(-other_low.x)).abs());
            gap.max_element() < ALIKE * (high - low).max_element()
        })
    };
    let mut parts = Vec::new();
    for joint in PARTS {
        let twin = joint.mirrored();
        let (is_pair, is_centered) =
            (twin.is_some_and(|twin| mirrors(joint, twin)), twin.is_none() && mirrors(joint, joint));
        for joint in [joint].into_iter().chain(twin.filter(|_| !is_pair)).filter(|joint| extent(*joint).is_some()) {
            let cloud = clouds[joint as usize].clone();
            let part = FittedPart { joint, is_pair, is_centered, solid: Solid::default(), cloud };
            parts.push(FittedPart { solid: part.guesses()[0], ..part });
        }
    }
    parts
}

/// The character's own hitboxes play no part.
pub fn fit_hitboxes(character: &Character, meter: &CoverageMeter) -> Vec<Hitbox> {
    let (mut views, mut parts) = (FitViews::new(character, meter), first_guesses(character, meter));
    let (height_m, worth_keeping) = (meter.height_m(), WORTH_KEEPING * views.area());
    parts.iter().for_each(|part| part.lay(&mut views, 1));
    let round = |parts: &mut [FittedPart], views: &mut FitViews, guesses: bool| {
        for part in parts {
            part.lay(views, -1);
            let starts = if guesses { part.guesses().to_vec() } else { vec![part.solid] };
            part.improve(&starts, views, height_m);
            part.lay(views, 1);
        }
    };
    round(&mut parts, &mut views, true);
    round(&mut parts, &mut views, false);

    for index in (0..parts.len()).rev() {
        let (part, zone) = (&parts[index], parts[index].joint.zone());
        if part.joint.is_optional() && parts.iter().filter(|other| other.joint.zone() == zone).count() > 2 {
            part.lay(&mut views, -1);
            if part.worth(&views) < worth_keeping { drop(parts.remove(index)) } else { part.lay(&mut views, 1) }
        }
    }
    split_where_it_pays(&mut parts, &mut views, height_m, worth_keeping);
    round(&mut parts, &mut views, false);
    hitboxes(&parts)
}

/// A thigh tapers and a head has a jaw. Each large part is tried as two hitboxes, and those that gain most stay so.
fn split_where_it_pays(parts: &mut Vec<FittedPart>, views: &mut FitViews, height_m: f32, worth_keeping: f32) {
    let mut splits = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        part.lay(views, -1);
        let whole = part.worth(views);
        if let Some([mut one, mut other]) = part.halves().filter(|_| whole > 10.0 * worth_keeping) {
            other.lay(views, 1);
            one.improve(&[one.solid], views, height_m);
            other.lay(views, -1);
            let first = one.worth(views);
            one.lay(views, 1);
            other.improve(&[other.solid], views, height_m);
            let gain = first + other.worth(views) - whole;
            one.lay(views, -1);
            splits.push((gain, index, [one, other]));
        }
        part.lay(views, 1);
    }
    splits.sort_by(|one, other| other.0.total_cmp(&one.0));
    for (_, index, [one, other]) in splits.into_iter().filter(|(gain, ..)| *gain > worth_keeping) {
        if parts.iter().chain([&other]).map(|part| 1 + usize::from(part.is_pair)).sum::<usize>() <= MOST_HITBOXES {
            parts[index].lay(views, -1);
            [&one, &other].iter().for_each(|half| half.lay(views, 1));
            parts[index] = one;
            parts.push(other);
        }
    }
}

/// The spine first, and then limb by limb.
fn hitboxes(parts: &[FittedPart]) -> Vec<Hitbox> {
    let mut all: Vec<(Joint, Solid)> = parts.iter().flat_map(|part| part.sides(search::tidied(part.solid))).collect();
    all.sort_by_key(|(joint, _)| {
        (joint.mirrored().map(|_| *joint as usize), PARTS.iter().position(|part| part == joint))
    });
    let hitbox = |(index, &(joint, shape)): (usize, &(Joint, Solid))| {
        let name = JointRoles::key(joint).replace('_', " ");
        let name = if all[..index].iter().any(|(other, _)| *other == joint) { format!("{name} 2") } else { name };
        Hitbox { name, joint, zone: joint.zone(), shape, ..Hitbox::default() }
    };
    all.iter().enumerate().map(hitbox).collect()
}
