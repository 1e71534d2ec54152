//! Models under the fuzzer. One that is read is then posed, and made into a rig if it is still a humanoid.

use hitlab_import::character::{ClipFile, describe_rig};
use hitlab_sim::assets::rig::{ModelLinks, RigSource};
use hitlab_sim::game::held_pose::HeldPose;
use hitlab_sim::game::skeleton;
use hitlab_sim::model::bounds_of;
use hitlab_sim::time::Instant;
use rand::RngExt;

use super::fuzzer::fuzz;
use super::mutation::{damage_bytes, damaged_text};
use crate::characters::figure::{Figure, PLAIN};

const OBJ: &str =
    "mtllib a.mtl\no wall\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 1\nvn 0 0 1\nusemtl a\nf 1/1/1 2/1/1 3/1/1 4/1/1\n";

fn read_and_use(bytes: &[u8]) -> bool {
    let Ok(reading) = hitlab_import::model::read(bytes, &mut |_| Ok(b"newmtl a\nKd 1 0 0\n".to_vec())) else {
        return false;
    };
    let model = &reading.model;
    for clip in model.clips.iter().take(2) {
        bounds_of(model.posed(&model.frames_at(clip, 0.3)));
    }
    let source = RigSource { model: ModelLinks::named("hero"), ..RigSource::default() };
    if let Ok(imported) = describe_rig(source, &[ClipFile { stem: "run", model }]) {
        let (character, motion) = (&imported.character, HeldPose::Run.motion(&imported.character, 0.0));
        assert!(skeleton::pose(character, &motion, Instant::ZERO).all(|shape| shape.validate().is_ok()));
    }
    true
}

#[test]
fn fuzz_gltf_and_obj() {
    let gltf = Figure { clips: &["Run"], ..PLAIN }.gltf();
    // Most of the file is its buffer, and most of what can go wrong is before it.
    let (document, buffer) = gltf.split_at(gltf.find("data:").unwrap());
    fuzz(300, |random| match random.random_range(0..8) {
        0 => read_and_use(&damaged_text(OBJ, random)),
        1 => read_and_use(&[document.as_bytes(), &damaged_text(buffer, random)].concat()),
        _ => read_and_use(&[&damaged_text(document, random), buffer.as_bytes()].concat()),
    });
}

#[test]
#[ignore = "reads ../shared/models"]
fn fuzz_glb_and_fbx() {
    let names = ["khronos/RiggedFigure/RiggedFigure.glb", "fbx/maya_kenney_character_7700_binary.fbx"];
    let samples = names.map(|name| std::fs::read(crate::characters::shared_model(name)).unwrap());
    fuzz(200, |random| {
        let mut bytes = samples[usize::from(random.random_ratio(1, 4))].clone();
        let length = bytes.len();
        damage_bytes(&mut bytes, random);
        bytes.resize(length, 0);
        read_and_use(&bytes)
    });
}
