//! From a model, its clips and what a character file says of them, to the rig that the simulation takes.

mod ground;
mod joints;
mod own_animation;
mod retarget;
mod stature;
mod take;

use glam::{Quat, Vec3};
use ground::Grounding;
use hitlab_sim::assets::character::Skeleton;
use hitlab_sim::assets::rig::{
    BakedRig, ClipSlot, Joint, PackedRotation, RigJoint, RigSource, RiggedModel, StanceClips,
};
use hitlab_sim::game::body::BodyMotion;
use hitlab_sim::game::skeleton::WRIST_SHARE;
use hitlab_sim::model::Model;
use joints::RigLayout;
use own_animation::OwnAnimation;
use retarget::ClipSource;
pub use stature::Stature;
use take::ClipTake;

use super::clip_names::{ClipFile, NamedClip, guess_clips, named_clips};
use super::error::CharacterError;
use super::humanoid::Humanoid;
use super::measure::MeasuredMesh;
use super::roles::{named_roles, node_labels};

/// Joints past this many that clips move, such as a face's, turn with their parents.
const MOST_TRACKS: usize = 160;
/// A joint that never turns further than this from its parent needs no track.
const STILL_RAD: f32 = 0.02;

/// The model without its clips and the meshes that are `hidden`.
pub fn shown_model(model: &Model, hidden: &[String]) -> Result<Model, CharacterError> {
    let Model { nodes, meshes, skins, materials, images, clips: _, to_meters } = model;
    let (mut nodes, labels) = (nodes.clone(), node_labels(model));
    // A mesh that a new export has dropped needs no hiding.
    for (node, _) in nodes.iter_mut().zip(&labels).filter(|(_, label)| hidden.contains(label)) {
        node.mesh = None;
    }
    let (meshes, skins, materials, images) = (meshes.clone(), skins.clone(), materials.clone(), images.clone());
    let shown = Model { nodes, meshes, skins, materials, images, clips: Vec::new(), to_meters: *to_meters };
    if shown.triangle_count() == 0 { Err(CharacterError::NoMesh) } else { Ok(shown) }
}

/// A model with its roles, ready to take clips.
pub struct RigBaker<'a> {
    body: Humanoid<'a>,
    layout: RigLayout,
    pub stature: Stature,
    clips: Vec<NamedClip<'a>>,
    /// For each file.
    sources: Vec<ClipSource<'a>>,
}

impl<'a> RigBaker<'a> {
    /// `files` are the model and then its clip files, and `shown` is the first as [`shown_model`] gives it.
    pub fn new(source: &RigSource, shown: &'a Model, files: &[ClipFile<'a>]) -> Result<Self, CharacterError> {
        let labels = node_labels(shown);
        let mut body = Humanoid::new(shown, named_roles(&labels, &source.roles)?)?;
        let stature = stature::stand_on_floor(&mut body, source.height_m)?;
        joints::curl_fingers(&mut body);
        let layout = RigLayout::new(&body, &labels);
        let match_to_rig = |file: &ClipFile<'a>| {
            ClipSource::new(file.model, &body, &layout, &source.roles)
                .map_err(|cause| CharacterError::Clips { file: file.stem.to_owned(), cause: Box::new(cause) })
        };
        let sources = files.iter().map(match_to_rig).collect::<Result<_, _>>()?;
        Ok(Self { body, layout, stature, clips: named_clips(files), sources })
    }

    pub fn bones(&self) -> Skeleton {
        own_animation::measure_bones(&self.body)
    }

    fn sample(&self, clip: &NamedClip) -> ClipTake {
        self.sources[clip.file].sample(clip.clip, &self.layout)
    }

    /// The clip for each stance by its name, and whether the arms must be raised to the weapon.
    pub fn guess_clips(&self) -> (StanceClips, bool) {
        let guessed = guess_clips(&self.clips, |clip| self.sample(clip).steps()).map(|at| Some(&self.clips[at?]));
        let mut usual = [ClipSlot::Stand, ClipSlot::RunForward].into_iter().filter_map(|slot| guessed[slot as usize]);
        let has_own_hold = guessed[ClipSlot::Stand as usize].is_some()
            && usual.all(|clip| self.sample(clip).frames.iter().all(|frame| frame.has_arms_raised()));
        (StanceClips::new(guessed.map(|clip| clip.map_or(String::new(), |clip| clip.label.clone()))), !has_own_hold)
    }

    /// `name` is empty for Hitlab's own animation.
    fn take(&self, slot: ClipSlot, name: &str, own: &OwnAnimation, holds: bool) -> Result<ClipTake, CharacterError> {
        let mut take = match self.clips.iter().find(|clip| clip.label == name) {
            _ if name.is_empty() => own.take(slot),
            Some(clip) => self.sample(clip),
            None => {
                let (field, labels) = (format!("rig.clips.{}", StanceClips::key(slot)), self.clips.iter());
                return Err(CharacterError::unknown(field, name, "clip", labels.map(|clip| clip.label.as_str())));
            }
        };
        if slot == ClipSlot::Death {
            take.center(take.frames[0].pelvis);
            return Ok(take);
        }
        take.loop_in_place();
        match slot {
            ClipSlot::Jump => take.hold_peak(1.0),
            ClipSlot::Slide => take.hold_peak(-1.0),
            _ => {}
        }
        take.center(take.frames.iter().map(|frame| frame.pelvis).sum::<Vec3>() / take.frames.len() as f32);
        if holds && !name.is_empty() {
            let hold = own.frame(&own.motion(slot), 0.0);
            take.frames.iter_mut().for_each(|frame| frame.hold_weapon(&hold, &self.layout.joints));
        }
        Ok(take)
    }

    pub fn bake(&self, source: &RigSource) -> Result<(BakedRig, RiggedModel), CharacterError> {
        let (own, names) = (OwnAnimation::new(&self.body, &self.layout.joints), source.clips.names());
        let take = |slot: ClipSlot| self.take(slot, &names[slot as usize], &own, source.holds_weapon);
        let mut takes = ClipSlot::ALL.into_iter().map(take).collect::<Result<Vec<_>, _>>()?;
        for [forward, others @ ..] in ClipSlot::GAITS {
            let lead = takes[forward as usize].clone();
            others.iter().for_each(|slot| takes[*slot as usize].keep_step_with(&lead));
        }
        for frame in takes.iter_mut().flat_map(|take| &mut take.frames) {
            // A role that the model lacks must not bend what hangs from it.
            for (index, joint) in self.layout.joints[..Joint::COUNT].iter().enumerate() {
                if let Some(parent) = joint.parent.filter(|_| joint.name.is_empty()) {
                    frame.rotations[index] = frame.rotations[parent];
                }
            }
        }
        let joints = self.with_tracks(&takes, source.holds_weapon);
        let mesh = RiggedModel { model: self.body.model.clone(), mounts: self.layout.mounts.clone() };
        let grounding = Grounding {
            joints: &joints,
            outlines: &self.outlines(&mesh),
            leg_m: self.body.leg_length(),
            standing_m: self.body.place(Joint::Pelvis).y,
        };
        let clips = ClipSlot::ALL.into_iter().zip(&takes).map(|(slot, take)| grounding.bake(slot, take)).collect();
        let palm = Vec3::NEG_Y * self.bones().forearm_m * (1.0 - WRIST_SHARE);
        let tracks = joints.iter().filter(|joint| joint.track.is_some()).count();
        Ok((BakedRig { joints, tracks, clips, ads: ads_turns(&own, source.holds_weapon), palm }, mesh))
    }

    /// The joints, with a track for each that some take turns from its parent.
    fn with_tracks(&self, takes: &[ClipTake], holds_weapon: bool) -> Vec<RigJoint> {
        let (mut joints, mut free) = (self.layout.joints.clone(), Joint::COUNT..MOST_TRACKS);
        for (index, joint) in joints.iter_mut().enumerate().skip(Joint::COUNT) {
            let is_held = holds_weapon && Joint::ARMS.as_flattened().contains(&joint.role);
            let Some(parent) = joint.parent.filter(|_| self.layout.moves_mesh[index] && !is_held) else { continue };
            let mut frames = takes.iter().flat_map(|take| &take.frames);
            if frames.any(|frame| frame.rotations[index].angle_between(frame.rotations[parent]) > STILL_RAD) {
                joint.track = free.next();
            }
        }
        joints
    }

    /// For each role, the outermost of its vertices in each of 26 directions. A cape or a bag does not stand on the floor.
    fn outlines(&self, mesh: &RiggedModel) -> [Vec<Vec3>; Joint::COUNT] {
        let frames = self.layout.frames.as_slice();
        let measured = MeasuredMesh::new(mesh, |joint| self.layout.joints[joint].role);
        let mut clouds: [Vec<Vec3>; Joint::COUNT] = Default::default();
        let to_role: Vec<_> = frames[..Joint::COUNT].iter().map(|frame| frame.inverse()).collect();
        let has_skin = measured.vertices.iter().any(|vertex| vertex.is_skinned);
        for (vertex, point) in measured.vertices.iter().zip(measured.posed(frames)) {
            if vertex.is_skinned || !has_skin || Joint::LEGS.as_flattened().contains(&vertex.role) {
                clouds[vertex.role as usize].push(to_role[vertex.role as usize].transform_point3(point));
            }
        }
        let directions = (0..27).map(|at| Vec3::new((at % 3) as f32, (at / 3 % 3) as f32, (at / 9) as f32) - 1.0);
        clouds.map(|cloud| {
            let outermost = |direction: Vec3| super::roles::greatest(&cloud, |point| point.dot(direction)).copied();
            directions.clone().filter(|direction| *direction != Vec3::ZERO).filter_map(outermost).collect()
        })
    }
}

/// Arms that a clip has raised stay as its animator left them.
fn ads_turns(own: &OwnAnimation, holds_weapon: bool) -> [PackedRotation; Joint::COUNT] {
    let hip = own.motion(ClipSlot::Stand);
    let [lowered, raised] =
        [hip, BodyMotion { ads: f32::from(holds_weapon), ..hip }].map(|motion| own.frame(&motion, 0.0));
    std::array::from_fn(|role| {
        let turn: Quat = raised.rotations[role] * lowered.rotations[role].inverse();
        PackedRotation::new(if turn.w < 0.0 { -turn } else { turn })
    })
}
