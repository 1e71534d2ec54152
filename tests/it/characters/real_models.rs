//! Other people's models, held to the poses that other programs computed for them.

use glam::Vec3;
use serde_json::Value;

use super::shared_model;
use crate::program::{hitlab, hitlab_json};

fn point(value: &Value) -> Vec3 {
    serde_json::from_value(value.clone()).unwrap()
}

#[test]
#[ignore = "reads ../shared/models"]
fn every_reference_pose_is_met_within_a_thousandth_of_the_models_size() {
    let cases: Vec<Value> = serde_json::from_slice(&std::fs::read(shared_model("poses.json")).unwrap()).unwrap();
    assert_eq!(cases.len(), 16);
    for case in cases {
        let (file, time) = (shared_model(case["file"].as_str().unwrap()), case["time_s"].to_string());
        let clip = case["clip"].as_str().map_or(vec![], |clip| vec!["--clip", clip, "--time", &time]);
        let ours = hitlab_json(&[&["model", "pose", &file], &clip[..]].concat());
        let size = (point(&case["bounds"][1]) - point(&case["bounds"][0])).max_element();
        let joints = case["joints"].as_object().unwrap().iter().map(|(name, place)| (place, &ours["joints"][name]));
        let places = joints.chain([0, 1].map(|end| (&case["bounds"][end], &ours["bounds"][end])));
        let worst = places.map(|(right, ours)| point(right).distance(point(ours))).fold(0.0, f32::max) / size;
        println!("{} {clip:?}: {worst:.6}", case["file"]);
        assert!(worst < 1e-3, "{file} {clip:?}: off by {worst} of its size");
    }
}

fn obj_points(path: &str) -> Vec<Vec3> {
    let numbers = |line: &str| line.split_whitespace().map(|word| word.parse().unwrap()).collect::<Vec<f32>>();
    let text = std::fs::read_to_string(path).unwrap();
    text.lines().filter_map(|line| line.strip_prefix("v ")).map(|line| Vec3::from_slice(&numbers(line))).collect()
}

#[test]
#[ignore = "reads ../shared/models"]
fn the_fbx_character_matches_the_frames_that_maya_saved() {
    let (folder, file) = (tempfile::tempdir().unwrap(), shared_model("fbx/maya_kenney_character_7700_binary.fbx"));
    let info = hitlab_json(&["model", "info", &file]);
    let clip = info["clips"][0]["name"].as_str().unwrap();
    for frame in [4, 9] {
        let (obj, time) = (folder.path().join(format!("{frame}.obj")), (f64::from(frame) / 24.0).to_string());
        hitlab_json(&["model", "pose", &file, "--clip", clip, "--time", &time, "--obj", obj.to_str().unwrap()]);
        let ours = obj_points(obj.to_str().unwrap());
        let right = obj_points(&shared_model(&format!("fbx/maya_kenney_character_{frame}.obj")));
        let gap = |from: &[Vec3], to: &[Vec3]| {
            let nearest = |point: &Vec3| to.iter().map(|other| point.distance(*other)).fold(f32::MAX, f32::min);
            from.iter().map(nearest).fold(0.0, f32::max)
        };
        let height = right.iter().map(|point| point.y).fold(0.0, f32::max);
        let worst = gap(&ours, &right).max(gap(&right, &ours)) / height;
        println!("frame {frame}: {worst:.6}");
        assert!(worst < 1e-3, "frame {frame} is off by {worst} of its height");
    }
}

#[test]
#[ignore = "reads ../shared/models"]
fn the_formats_own_samples_open_and_draco_is_named() {
    for (name, triangles) in [
        ("BoxInterleaved/BoxInterleaved.glb", 12),
        ("TriangleWithoutIndices/TriangleWithoutIndices.gltf", 1),
        ("MeshPrimitiveModes/MeshPrimitiveModes.gltf", 16),
        ("../level/zdm2.glb", 58_772),
    ] {
        assert_eq!(hitlab_json(&["model", "info", &shared_model(&format!("khronos/{name}"))])["triangles"], triangles);
    }
    let ran = hitlab(&["model", "info", &shared_model("khronos/RiggedSimple/draco/RiggedSimple.gltf")]);
    assert!(ran.code == Some(1) && ran.stderr.contains("Draco"), "{}", ran.stderr);
}
