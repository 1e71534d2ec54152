//! A studio's own character: from its model to a character file, and from that file to a rig and measured hitboxes.

mod bake;
mod clip_names;
mod error;
mod export;
mod fit;
mod humanoid;
mod measure;
mod roles;
pub(crate) mod words;

use bake::{RigBaker, shown_model};
pub use clip_names::ClipFile;
pub use error::CharacterError;
pub use export::{HitboxFormat, export_hitboxes};
pub use fit::fit_hitboxes;
use hitlab_schema::{Asset, Reflect};
use hitlab_sim::assets::bundle::Linked;
use hitlab_sim::assets::character::{Character, Skeleton};
use hitlab_sim::assets::rig::{Joint, JointRoles, ModelLinks, RigSource};
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::held_pose::HeldPose;
use hitlab_sim::game::skeleton;
use hitlab_sim::model::Model;
use hitlab_sim::time::Instant;
use humanoid::Humanoid;
pub use measure::{CoverageMeter, CoverageReport, CoverageRow, Mismatch, RayTally, ShotOnMesh, WorstFrame};
use roles::RoleNodes;
pub use roles::node_labels;

pub struct ImportedCharacter {
    /// Its rig is baked.
    pub character: Character,
    /// What was assumed and not read.
    pub notes: Vec<String>,
}

/// What a character file may call each clip. `files` are the model and then its clip files.
pub fn clip_labels(files: &[ClipFile]) -> Vec<String> {
    clip_names::named_clips(files).into_iter().map(|clip| clip.label).collect()
}

/// Bakes what `source` describes. `files` are its model and then its clip files.
pub fn bake_rig(source: &RigSource, files: &[ClipFile]) -> Result<ModelLinks, CharacterError> {
    let shown = shown_model(files[0].model, &source.hidden)?;
    linked(&RigBaker::new(source, &shown, files)?, source)
}

fn linked(baker: &RigBaker, source: &RigSource) -> Result<ModelLinks, CharacterError> {
    let ((rig, mesh), path) = (baker.bake(source)?, source.model.path());
    Ok(ModelLinks {
        rig: Linked::new(path, rig.to_blob()).map_err(CharacterError::Unusable)?,
        mesh: Linked::new(path, mesh.to_blob()).map_err(CharacterError::Unusable)?,
    })
}

/// Whether each hitbox that names a joint of the model has it.
pub fn check_bones(character: &Character) -> Result<(), CharacterError> {
    let Some(rig) = character.baked_rig() else { return Ok(()) };
    let mut bones = character.shapes.iter().enumerate().filter_map(|(at, hitbox)| Some((at, hitbox.bone.as_ref()?)));
    bones.find(|(_, name)| rig.find(name).is_none()).map_or(Ok(()), |(index, name)| {
        let known = rig.joints.iter().map(|joint| joint.name.as_str());
        Err(CharacterError::unknown(format!("shapes.{index}.bone"), name, "joint", known))
    })
}

/// [`describe_rig`], with hitboxes fitted to the mesh and the eyes put in the head.
pub fn import_character(source: RigSource, files: &[ClipFile]) -> Result<ImportedCharacter, CharacterError> {
    let ImportedCharacter { mut character, notes } = describe_rig(source, files)?;
    let meter = CoverageMeter::new(&character, character.rigged_model().expect("it has just been baked"));
    character.shapes = fit_hitboxes(&character, &meter);
    size_to_body(&mut character, meter.height_m());
    match character.problems().first() {
        Some(problem) => Err(CharacterError::Unusable(problem.to_string())),
        None => Ok(ImportedCharacter { character, notes }),
    }
}

/// Gives a character new hitboxes. If its model has changed in size, its eye heights and collision box follow too.
pub fn refit(character: &Character, meter: &CoverageMeter) -> Character {
    /// A designer may put the eyes this share of the body's height away from the middle of the head.
    const EYE_LEEWAY: f32 = 0.08;
    let fitted = Character { shapes: fit_hitboxes(character, meter), ..character.clone() };
    let mut sized = fitted.clone();
    size_to_body(&mut sized, meter.height_m());
    if (sized.eye_m - fitted.eye_m).abs() > EYE_LEEWAY * meter.height_m() { sized } else { fitted }
}

/// Finds the roles and assigns the clips. Of `source`, only the paths and the height are read. All else is the soldier's.
pub fn describe_rig(mut source: RigSource, files: &[ClipFile]) -> Result<ImportedCharacter, CharacterError> {
    let model = files[0].model;
    if model.triangle_count() == 0 {
        return Err(CharacterError::NoMesh);
    }
    let (mut nodes, labels) = (roles::find_roles(model)?, node_labels(model));
    let is_mirrored = Humanoid::new(model, nodes).is_ok_and(|body| body.has_toes_behind());
    if is_mirrored {
        nodes = Joint::ALL.map(|joint| nodes[joint.mirrored().unwrap_or(joint) as usize]);
    }
    source.roles = JointRoles::new(nodes.map(|node| node.map_or(String::new(), |node| labels[node].clone())));
    source.hidden = props(model, &nodes).into_iter().map(|node| labels[node].clone()).collect();
    let shown = shown_model(model, &source.hidden)?;
    let baker = RigBaker::new(&source, &shown, files)?;
    (source.clips, source.holds_weapon) = baker.guess_clips();
    source.model = linked(&baker, &source)?;

    let mut notes: Vec<String> = baker.stature.note().filter(|_| source.height_m.is_none()).into_iter().collect();
    if is_mirrored {
        notes.push("its toes show that the model is mirrored, so the joints named left are its right side".to_owned());
    }
    if !source.hidden.is_empty() {
        notes.push(format!("hidden as props, cloth, collision or lower detail: {}", source.hidden.join(", ")));
    }
    notes.push("health, shield and speeds are the built-in soldier's".to_owned());
    let soldier = Character::built_in("soldier").expect("it is built in");
    let (name, skeleton) = (files[0].stem.to_owned(), within_ranges(baker.bones()));
    Ok(ImportedCharacter { character: Character { name, skeleton, rig: Some(source), ..soldier }, notes })
}

/// The meshes that are no part of the body: what a skinned character holds, a cape, collision shapes, and lower levels of detail.
fn props(model: &Model, roles: &RoleNodes) -> Vec<usize> {
    let mut in_hand: Vec<bool> = Vec::new();
    for (index, node) in model.nodes.iter().enumerate() {
        let is_hand = [Joint::LeftHand, Joint::RightHand].iter().any(|hand| roles[*hand as usize] == Some(index));
        in_hand.push(is_hand || node.parent.is_some_and(|parent| in_hand[parent]));
    }
    let has_skin = model.nodes.iter().any(|node| node.mesh.is_some() && node.skin.is_some());
    let is_prop = |index: &usize| {
        let (node, words) = (&model.nodes[*index], words::words(&model.nodes[*index].name));
        let is_coarse =
            words.windows(2).any(|pair| pair[0] == "lod" && pair[1].parse().is_ok_and(|level: u32| level > 0));
        let is_collision = words.first().is_some_and(|word| words::is_among(word, "ucx ubx usp ucp"));
        // It would draw the chest's hitbox to itself, down to the ankles.
        let is_cape = words.last().is_some_and(|word| words::is_among(word, "cape cloak"))
            && model.nodes.iter().filter(|other| other.mesh.is_some()).count() > 1;
        node.mesh.is_some()
            && (is_coarse || is_collision || is_cape || has_skin && node.skin.is_none() && in_hand[*index])
    };
    (0..model.nodes.len()).filter(is_prop).collect()
}

fn centimeters(meters: f32) -> f32 {
    (meters * 100.0).round() / 100.0
}

/// Puts the eyes in the head, and gives the collision box the body's height.
fn size_to_body(character: &mut Character, height_m: f32) {
    let [eye_m, crouched_m] = [HeldPose::Stand, HeldPose::Crouch].map(|stance| {
        let motion = stance.motion(character, 0.0);
        let mut shapes = skeleton::pose(character, &motion, Instant::ZERO);
        shapes.nth(character.shape_of(Zone::Head)).map_or(height_m, |head| head.center()[1]).clamp(0.1, 5.0)
    });
    (character.eye_m, character.crouched_eye_m) = (centimeters(eye_m), centimeters(crouched_m.min(eye_m)));
    character.movement.height_m = centimeters(height_m).clamp(0.2, 6.0);
}

fn within_ranges(bones: Skeleton) -> Skeleton {
    let mut lengths = bones.to_value();
    for (field, length) in lengths.fields().iter().zip(lengths.children_mut()) {
        let ((least, most), meters) =
            (field.range.expect("a length has one"), f32::from_value(length).expect("it is one"));
        *length = centimeters(meters).clamp(least as f32, most as f32).to_value();
    }
    Skeleton::from_value(&lengths).expect("only its numbers have changed")
}
