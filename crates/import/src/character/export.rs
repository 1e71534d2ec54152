//! A character's hitboxes as files for an engine.
//!
//! Each is given in its bone's own space, as the model's file has that bone, and in the model's space at rest, in meters
//! with Y up. Godot keeps a glTF's bones as they are, so its scene uses the first. Unity and Unreal change a bone's axes
//! and scale on import, so theirs use the second, and attach each hitbox where it stands.

use std::fmt::Write;

use glam::{Affine3A, Quat, Vec3};
use hitlab_rewind::geometry::Shape;
use hitlab_sim::assets::character::{Character, Hitbox, Solid};
use hitlab_sim::assets::rig::JointRoles;
use hitlab_sim::game::held_pose::HeldPose;
use hitlab_sim::game::skeleton::{self, JointFrame};
use hitlab_sim::time::Instant;
use serde_json::{Value, json};

use super::humanoid::rotation_of;
use super::roles::node_labels;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HitboxFormat {
    Json,
    Godot,
    Unity,
    Unreal,
}

impl HitboxFormat {
    pub const ALL: [Self; 4] = [Self::Json, Self::Godot, Self::Unity, Self::Unreal];
    pub const NAMES: [&'static str; 4] = ["json", "godot", "unity", "unreal"];

    pub fn extension(self) -> &'static str {
        ["json", "tscn", "cs", "json"][self as usize]
    }
}

/// A shape as engines take it: a capsule runs along its own Y.
struct Collider {
    kind: &'static str,
    center: Vec3,
    rotation: Quat,
    radius: f32,
    /// A capsule's whole length, with its caps.
    height: f32,
    /// A box's whole size.
    size: Vec3,
}

impl Collider {
    /// `space` leads from the frame of the hitbox's joint, and may scale it.
    fn new(hitbox: &Hitbox, space: Affine3A) -> Self {
        let turned = JointFrame { origin: Vec3::ZERO, axes: glam::Mat3::IDENTITY }.turned_for(hitbox);
        let space = space * Affine3A::from(turned);
        let (scale, rotation) = (libm::cbrtf(space.matrix3.determinant().abs()), rotation_of(space.matrix3));
        let center = space.transform_point3(hitbox.shape.center().into());
        let none = Self { kind: "sphere", center, rotation, radius: 0.0, height: 0.0, size: Vec3::ZERO };
        match hitbox.shape {
            Solid::Sphere { radius, .. } => Self { radius: radius * scale, ..none },
            Solid::Capsule { a, b, radius } => {
                let along = space.transform_vector3(Vec3::from(a) - Vec3::from(b));
                let rotation = Quat::from_rotation_arc(Vec3::Y, along.normalize_or(Vec3::Y));
                Self {
                    kind: "capsule",
                    rotation,
                    radius: radius * scale,
                    height: along.length() + 2.0 * radius * scale,
                    ..none
                }
            }
            Solid::Box { half, .. } => Self { kind: "box", size: Vec3::from(half) * 2.0 * scale, ..none },
        }
    }

    /// As a shot log has it.
    fn shape(&self) -> Shape {
        let (center, radius) = (self.center.into(), self.radius);
        let reach = self.rotation * Vec3::Y * (self.height / 2.0 - radius);
        match self.kind {
            "sphere" => Shape::Sphere { center, radius },
            "capsule" => Shape::Capsule { a: (self.center + reach).into(), b: (self.center - reach).into(), radius },
            _ => Shape::Box { center, half: (self.size / 2.0).into(), rotation: self.rotation.into() },
        }
    }
}

struct ExportedHitbox<'a> {
    hitbox: &'a Hitbox,
    bone: String,
    on_bone: Collider,
    at_rest: Collider,
}

/// A built-in character's bones are its roles, and it rests standing.
fn exported(character: &Character) -> Vec<ExportedHitbox<'_>> {
    let standing = skeleton::joints(character, &HeldPose::Stand.motion(character, 180.0), Instant::ZERO);
    let rigged = character.baked_rig().zip(character.rigged_model());
    let rigged = rigged.map(|(rig, mesh)| (rig, mesh, node_labels(&mesh.model), mesh.model.rest_frames()));
    let export = |hitbox| {
        let joint = skeleton::carrier(character, hitbox);
        let on_node = rigged.as_ref().and_then(|(rig, mesh, labels, rest)| {
            // A role that the model lacks is at its parent.
            let mut chain = std::iter::successors(Some(joint), |at| rig.joints[*at].parent);
            let node = chain.find_map(|at| labels.iter().position(|label| *label == rig.joints[at].name))?;
            let to_bone = mesh.mounts[node].offset.inverse();
            Some((
                mesh.model.nodes[node].name.clone(),
                to_bone,
                Affine3A::from_mat3(mesh.model.to_meters) * rest[node] * to_bone,
            ))
        });
        let (bone, to_bone, to_rest) = on_node
            .unwrap_or_else(|| (JointRoles::key(hitbox.joint).to_owned(), Affine3A::IDENTITY, standing[joint].into()));
        ExportedHitbox {
            hitbox,
            bone,
            on_bone: Collider::new(hitbox, to_bone),
            at_rest: Collider::new(hitbox, to_rest),
        }
    };
    character.shapes.iter().map(export).collect()
}

pub fn export_hitboxes(character: &Character, format: HitboxFormat) -> String {
    let hitboxes = exported(character);
    match format {
        HitboxFormat::Json => format!("{:#}\n", plain_json(character, &hitboxes)),
        HitboxFormat::Unreal => format!("{:#}\n", unreal_table(&hitboxes)),
        HitboxFormat::Godot => godot_scene(&hitboxes).expect("a string takes any text"),
        HitboxFormat::Unity => unity_script(&hitboxes),
    }
}

/// As the shortest decimal that means the same `f32`.
fn exact(value: &impl serde::Serialize) -> Value {
    serde_json::to_string(value).and_then(|text| serde_json::from_str(&text)).expect("plain data is JSON")
}

fn plain_json(character: &Character, hitboxes: &[ExportedHitbox]) -> Value {
    let entry = |ExportedHitbox { hitbox, bone, on_bone, at_rest }: &ExportedHitbox| json!({"name": hitbox.name, "joint": bone, "zone": hitbox.zone, "on_joint": exact(&on_bone.shape()), "at_rest": exact(&at_rest.shape())});
    json!({"format": 1, "name": character.name, "hitboxes": hitboxes.iter().map(entry).collect::<Vec<_>>()})
}

/// Rows for a DataTable, in the skeletal mesh's space: centimeters, with Z up. A capsule runs along its own Z.
fn unreal_table(hitboxes: &[ExportedHitbox]) -> Value {
    let centimeters = |meters: f32| (f64::from(meters) * 1e5).round() / 1e3;
    let vector =
        |meters: Vec3| json!({"X": centimeters(meters.x), "Y": centimeters(meters.z), "Z": centimeters(meters.y)});
    let row = |(index, ExportedHitbox { hitbox, bone, at_rest, .. }): (usize, &ExportedHitbox)| {
        let [x, y, z, w] = at_rest.rotation.to_array();
        json!({
            "Name": format!("Hitbox{index}"), "Label": hitbox.name, "Bone": bone, "Zone": hitbox.zone, "Shape": at_rest.kind,
            "Center": vector(at_rest.center), "Rotation": {"X": exact(&-x), "Y": exact(&-z), "Z": exact(&-y), "W": exact(&w)},
            "Radius": centimeters(at_rest.radius), "HalfHeight": centimeters(at_rest.height / 2.0), "Extent": vector(at_rest.size / 2.0),
        })
    };
    hitboxes.iter().enumerate().map(row).collect()
}

/// In quotes, as Godot and C# both read it.
fn quoted(text: &str) -> String {
    let escape = |unit: u16| match char::from_u32(unit.into()) {
        Some(plain @ ' '..='~') if !matches!(plain, '"' | '\\') => plain.to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    format!("\"{}\"", text.encode_utf16().map(escape).collect::<String>())
}

/// A Godot 4 scene, to be made a child of the Skeleton3D.
fn godot_scene(hitboxes: &[ExportedHitbox]) -> Result<String, std::fmt::Error> {
    let (mut shapes, mut nodes) = (String::new(), String::new());
    for (index, ExportedHitbox { hitbox, bone, on_bone, .. }) in hitboxes.iter().enumerate() {
        let Collider { kind, center, rotation, radius, height, size } = on_bone;
        let (class, sizes) = match *kind {
            "sphere" => ("SphereShape3D", format!("radius = {radius}")),
            "capsule" => ("CapsuleShape3D", format!("radius = {radius}\nheight = {height}")),
            _ => ("BoxShape3D", format!("size = Vector3({}, {}, {})", size.x, size.y, size.z)),
        };
        writeln!(shapes, "[sub_resource type=\"{class}\" id=\"{index}\"]\n{sizes}\n")?;
        let rows = glam::Mat3::from_quat(*rotation).transpose().to_cols_array();
        let transform: Vec<String> = rows.iter().chain(&center.to_array()).map(f32::to_string).collect();
        // Godot allows neither character in a bone's name.
        let (bone, label, zone) = (quoted(&bone.replace([':', '/'], "_")), quoted(&hitbox.name), hitbox.zone.name());
        writeln!(
            nodes,
            "\n[node name=\"Hitbox{index}\" type=\"BoneAttachment3D\" parent=\".\"]\nbone_name = {bone}\n\
             use_external_skeleton = true\nexternal_skeleton = NodePath(\"../..\")\n\n\
             [node name=\"Area\" type=\"Area3D\" parent=\"Hitbox{index}\"]\nmetadata/label = {label}\nmetadata/zone = \"{zone}\"\n\n\
             [node name=\"Shape\" type=\"CollisionShape3D\" parent=\"Hitbox{index}/Area\"]\n\
             transform = Transform3D({})\nshape = SubResource(\"{index}\")",
            transform.join(", ")
        )?;
    }
    Ok(format!("[gd_scene format=3]\n\n{shapes}[node name=\"Hitboxes\" type=\"Node3D\"]\n{nodes}"))
}

/// A component for the model's root. Unity's importers mirror X.
fn unity_script(hitboxes: &[ExportedHitbox]) -> String {
    let line = |ExportedHitbox { hitbox, bone, at_rest, .. }: &ExportedHitbox| {
        let Collider { kind, center, rotation, radius, height, size } = at_rest;
        format!(
            "        Add({}, {}, \"{}\", \"{kind}\", new Vector3({}f, {}f, {}f), new Quaternion({}f, {}f, {}f, {}f), {radius}f, {height}f, new Vector3({}f, {}f, {}f));\n",
            quoted(&hitbox.name),
            quoted(bone),
            hitbox.zone.name(),
            -center.x,
            center.y,
            center.z,
            rotation.x,
            -rotation.y,
            -rotation.z,
            rotation.w,
            size.x,
            size.y,
            size.z,
        )
    };
    include_str!("HitlabHitboxes.cs").replace("        // hitboxes\n", &hitboxes.iter().map(line).collect::<String>())
}
