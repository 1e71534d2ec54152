//! Reading and posing models.

use glam::Vec3;
use hitlab_import::model::{ModelError, ModelReading, read, write_obj};
use hitlab_sim::model::{Model, bounds_of};
use serde_json::{Value, json};

/// A triangle on a joint, which a clip of one second lifts by 2.
const NUMBERS: [f32; 29] = [
    0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 0., 0., 0., 1., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 2., 0.,
];

fn document() -> Value {
    let floats = |offset: usize, count: usize, shape: &str| json!({"bufferView": 0, "byteOffset": offset * 4, "count": count, "componentType": 5126, "type": shape});
    json!({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0, "skin": 0}, {"name": "tip"}, {"name": "base", "children": [1], "translation": [5, 0, 0]}],
        "skins": [{"joints": [1]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "WEIGHTS_0": 1, "JOINTS_0": 2}}]}],
        "animations": [{
            "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}],
            "samplers": [{"input": 3, "output": 4}],
        }],
        "accessors": [
            floats(0, 3, "VEC3"), floats(9, 3, "VEC4"), {"count": 3, "componentType": 5121, "type": "VEC4"},
            floats(21, 2, "SCALAR"), floats(23, 2, "VEC3"),
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 116}],
        "buffers": [{"uri": "my%20data.bin", "byteLength": 116}],
    })
}

fn read_text(text: &str) -> Result<ModelReading, ModelError> {
    read(text.as_bytes(), &mut |name| match name {
        "my data.bin" => Ok(NUMBERS.iter().flat_map(|number| number.to_le_bytes()).collect()),
        "paint.mtl" => Ok(b"newmtl red\nKd 1 0 0\nnewmtl brick\nmap_Kd C:\\art\\brick.png\n".to_vec()),
        "brick.png" => Ok(b"picture".to_vec()),
        _ => Err(format!("asked for {name}")),
    })
}

fn refusal(pointer: &str, value: Value) -> String {
    let mut changed = document();
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    changed.pointer_mut(parent).unwrap()[key] = value;
    read_text(&changed.to_string()).unwrap_err().to_string()
}

fn bounds_at(model: &Model, time_s: f32) -> [Vec3; 2] {
    bounds_of(model.posed(&model.frames_at(&model.clips[0], time_s))).unwrap()
}

#[test]
fn a_skinned_mesh_follows_its_clip_and_holds_the_last_key() {
    let model = read_text(&format!("\u{feff}{:#}", document())).unwrap().model;
    assert_eq!((model.clips[0].name.as_str(), model.clips[0].duration_s), ("animation_0", 1.0));
    assert_eq!(bounds_at(&model, 0.25), [Vec3::new(5.0, 0.5, 0.0), Vec3::new(6.0, 1.5, 0.0)]);
    assert_eq!(bounds_at(&model, 9.0)[0].y, 2.0);
}

#[test]
fn a_damaged_cyclic_huge_or_compressed_model_is_refused_by_its_cause() {
    for (pointer, value, words) in [
        ("/nodes/1/children", json!([2]), "cycle"),
        ("/nodes/0/children", json!([1]), "two parents"),
        ("/nodes/0/mesh", json!(7), "mesh that is not there"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(99), "accessor 99"),
        ("/accessors/0/count", json!(300), "runs past its data"),
        ("/accessors/0/count", json!(4_000_000_000_u64), "limit of 10000000 triangles"),
        ("/bufferViews/0/byteLength", json!(117), "cut short"),
        ("/skins/0/joints", json!([]), "joint that its skin lacks"),
        ("/nodes/2/scale", json!([1e30, 1, 1]), "absurdly large"),
        ("/extensionsRequired", json!(["KHR_draco_mesh_compression"]), "Draco"),
        ("/asset/version", json!("1.0"), "glTF 2.0"),
    ] {
        let message = refusal(pointer, value);
        assert!(message.contains(words), "{pointer}: {message}");
    }
    assert_eq!(read_text("Dear diary").unwrap_err(), ModelError::UnknownFormat);
    assert_eq!(read_text(" \n").unwrap_err(), ModelError::Empty);
}

#[test]
fn no_file_outside_the_models_folder_is_asked_for() {
    for uri in
        ["../a.bin", "x/../../a.bin", "%2e%2e%2fa.bin", "/a.bin", "C:\\a.bin", "\\\\host\\a", "http://localhost/a"]
    {
        assert!(refusal("/buffers/0/uri", json!(uri)).ends_with("not in the model's folder or below it"), "{uri}");
    }
    assert!(refusal("/buffers/0/uri", json!("./x/../y/a.bin")).ends_with("asked for y/a.bin"));
}

#[test]
fn an_obj_keeps_its_polygons_colors_and_textures() {
    let text = "mtllib paint.mtl\nv 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nusemtl red\nf 1 2 3 4\nusemtl brick\nf 1 2 3\n";
    let model = read_text(text).unwrap().model;
    assert_eq!(model.triangle_count(), 3);
    let paints: Vec<_> = model.materials.iter().map(|paint| (paint.color, paint.image)).collect();
    assert_eq!(paints, [([1.0, 0.0, 0.0, 1.0], None), ([1.0; 4], Some(0))]);

    let again = read_text(&write_obj(model.posed(&model.rest_frames()))).unwrap().model;
    assert_eq!(bounds_of(again.posed(&again.rest_frames())), Some([Vec3::ZERO, Vec3::new(2.0, 1.0, 0.0)]));
    let unpainted = read_text(&text.replace("paint.mtl", "lost.mtl")).unwrap();
    assert!(unpainted.notes[0].contains("lost.mtl") && unpainted.model.triangle_count() == 3);
}
