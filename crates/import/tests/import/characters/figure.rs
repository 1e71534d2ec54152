//! A small skinned humanoid of tubes, written as glTF in any of the ways that rigs differ.

use base64::Engine;
use glam::{Affine3A, Mat4, Quat, Vec3};
use serde_json::{Value, json};

/// The pelvis, the back, the neck and the head; then an arm from the collarbone and a leg to the toes, where `*` is
/// the side. Last come the two sides.
pub const UNREAL: &str =
    "pelvis,spine_01,neck_01,head,clavicle_*,upperarm_*,lowerarm_*,hand_*,thigh_*,calf_*,foot_*,ball_*,l,r";

/// For each joint: its parent, where it is and where its tube ends, and the tube's radius. It faces +Z, with left at +X.
#[rustfmt::skip]
const BONES: [(usize, [f32; 3], [f32; 3], f32); 12] = [
    (0, [0.0, 0.95, 0.0], [0.0, 1.1, 0.0], 0.15), (0, [0.0, 1.1, 0.0], [0.0, 1.48, 0.0], 0.16),
    (1, [0.0, 1.48, 0.0], [0.0, 1.58, 0.0], 0.05), (2, [0.0, 1.58, 0.0], [0.0, 1.8, 0.0], 0.1),
    (1, [0.03, 1.43, 0.0], [0.2, 1.43, 0.0], 0.05), (4, [0.2, 1.43, 0.0], [0.48, 1.43, 0.0], 0.05),
    (5, [0.48, 1.43, 0.0], [0.74, 1.43, 0.0], 0.04), (6, [0.74, 1.43, 0.0], [0.86, 1.43, 0.0], 0.04),
    (0, [0.1, 0.92, 0.0], [0.1, 0.5, 0.0], 0.08), (8, [0.1, 0.5, 0.0], [0.1, 0.08, 0.0], 0.06),
    (9, [0.1, 0.08, 0.0], [0.1, 0.04, 0.12], 0.04), (10, [0.1, 0.04, 0.12], [0.1, 0.04, 0.2], 0.04),
];
const AROUND: usize = 8;

#[derive(Clone, Copy)]
pub struct Figure {
    pub names: &'static str,
    /// From the figure's own meters and axes to the file's.
    pub space: Affine3A,
    /// How far the arms hang below a T.
    pub droop_rad: f32,
    /// Gives each bone other axes.
    pub twist: f32,
    /// In each, the legs swing as in a run, and the body travels 3 m.
    pub clips: &'static [&'static str],
}

pub const PLAIN: Figure = Figure { names: UNREAL, space: Affine3A::IDENTITY, droop_rad: 0.0, twist: 0.0, clips: &[] };

#[derive(Default)]
struct Numbers {
    bytes: Vec<u8>,
    accessors: Vec<Value>,
}

impl Numbers {
    fn add<const LANES: usize>(&mut self, shape: &str, items: &[[f32; LANES]], are_whole: bool) -> usize {
        let kind = if are_whole { 5123 } else { 5126 };
        self.accessors.push(
            json!({"bufferView": 0, "byteOffset": self.bytes.len(), "count": items.len(), "componentType": kind, "type": shape}),
        );
        for number in items.as_flattened() {
            self.bytes.extend(if are_whole {
                (*number as u16).to_le_bytes().to_vec()
            } else {
                number.to_le_bytes().to_vec()
            });
        }
        self.accessors.len() - 1
    }
}

impl Figure {
    /// The joints in order: the four on the spine, the left arm and leg, and then the right.
    pub fn joint_names(&self) -> Vec<String> {
        let names: Vec<&str> = self.names.split(',').collect();
        (0..20)
            .map(|at| if at < 12 { names[at].replace('*', names[12]) } else { names[at - 8].replace('*', names[13]) })
            .collect()
    }

    pub fn gltf(&self) -> String {
        let (mut nodes, mut frames, mut corners, mut carriers) = (Vec::new(), Vec::<Affine3A>::new(), vec![], vec![]);
        for (index, name) in self.joint_names().into_iter().enumerate() {
            let (bone, side) = if index < 12 { (index, 1.0) } else { (index - 8, -1.0) };
            let (parent, from, to, radius) = BONES[bone];
            let parent = if index >= 12 && parent >= 4 { parent + 8 } else { parent };
            let [from, to] = [from, to].map(|point| {
                let (shoulder, droop) =
                    (Vec3::from(BONES[5].1), if (5..8).contains(&bone) { self.droop_rad } else { 0.0 });
                (shoulder + Quat::from_rotation_z(-droop) * (Vec3::from(point) - shoulder)) * Vec3::new(side, 1.0, 1.0)
            });
            let axes = Quat::from_scaled_axis(Vec3::new(1.0, index as f32, -2.0) * self.twist);
            frames.push(self.space * Affine3A::from_rotation_translation(axes, from));
            let local = if index == 0 { frames[0] } else { frames[parent].inverse() * frames[index] };
            let (scale, rotation, translation) = local.to_scale_rotation_translation();
            nodes.push(
                json!({"name": name, "scale": scale, "rotation": rotation, "translation": translation, "children": []}),
            );
            if index > 0 {
                nodes[parent]["children"].as_array_mut().unwrap().push(index.into());
            }
            let turn = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize());
            let rim = |at: usize| {
                turn * Quat::from_rotation_y(std::f32::consts::TAU * at as f32 / AROUND as f32) * Vec3::X * radius
            };
            for (a, b) in (0..AROUND).map(|at| (rim(at), rim(at + 1))) {
                let triangles = [
                    from + a,
                    from + b,
                    to + b,
                    from + a,
                    to + b,
                    to + a,
                    from,
                    from + b,
                    from + a,
                    to,
                    to + a,
                    to + b,
                ];
                corners.extend(triangles.map(|point| self.space.transform_point3(point).to_array()));
                carriers.extend([[index as f32, 0.0, 0.0, 0.0]; 12]);
            }
        }
        let mut numbers = Numbers::default();
        let attributes = json!({
            "POSITION": numbers.add("VEC3", &corners, false),
            "JOINTS_0": numbers.add("VEC4", &carriers, true),
            "WEIGHTS_0": numbers.add("VEC4", &vec![[1.0, 0.0, 0.0, 0.0]; corners.len()], false),
        });
        let binds: Vec<_> = frames.iter().map(|frame| Mat4::from(frame.inverse()).to_cols_array()).collect();
        let skin =
            json!({"joints": (0..20).collect::<Vec<_>>(), "inverseBindMatrices": numbers.add("MAT4", &binds, false)});
        let run = self.run(&frames, &mut numbers);
        nodes.push(json!({"name": "Body", "mesh": 0, "skin": 0}));
        let clips: Vec<_> =
            self.clips.iter().map(|name| json!({"name": name, "channels": run.0, "samplers": run.1})).collect();
        let (length, data) = (numbers.bytes.len(), base64::engine::general_purpose::STANDARD.encode(&numbers.bytes));
        let document = json!({
            "asset": {"version": "2.0"}, "nodes": nodes, "skins": [skin], "animations": clips,
            "meshes": [{"primitives": [{"attributes": attributes}]}], "accessors": numbers.accessors,
            "bufferViews": [{"buffer": 0, "byteLength": length}],
            "buffers": [{"byteLength": length, "uri": format!("data:application/octet-stream;base64,{data}")}],
        });
        format!("{document:#}")
    }

    /// The channels and samplers of one stride in 0.8 s. At a quarter of it the left thigh is 0.6 rad ahead.
    fn run(&self, frames: &[Affine3A], numbers: &mut Numbers) -> (Vec<Value>, Vec<Value>) {
        let times = numbers.add("SCALAR", &[[0.0], [0.2], [0.4], [0.6], [0.8]], false);
        let mut swing = |thigh: usize, sign: f32| {
            let keys = [0.0, -0.6, 0.0, 0.6, 0.0].map(|angle: f32| {
                let swung = self.space * Affine3A::from_rotation_x(sign * angle) * self.space.inverse() * frames[thigh];
                (frames[0].inverse() * swung).to_scale_rotation_translation().1.to_array()
            });
            (thigh, "rotation", numbers.add("VEC4", &keys, false))
        };
        let swings = [swing(8, 1.0), swing(16, -1.0)];
        let travel =
            [0.0, 0.75, 1.5, 2.25, 3.0].map(|z| self.space.transform_point3(Vec3::new(0.0, 0.95, z)).to_array());
        let tracks = swings.into_iter().chain([(0, "translation", numbers.add("VEC3", &travel, false))]).enumerate();
        let entries = tracks.map(|(index, (node, path, values))| {
            (
                json!({"sampler": index, "target": {"node": node, "path": path}}),
                json!({"input": times, "output": values}),
            )
        });
        entries.unzip()
    }
}
