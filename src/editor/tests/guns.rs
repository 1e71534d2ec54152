//! A weapon's own model: how it is read, held and placed by hand.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use eframe::egui::{Key, Modifiers, vec2};
use glam::{Mat3, Quat, Vec3, vec3};
use hitlab_import::gun::{NoGun, bake_gun};
use hitlab_render::{HeldWeapon, Picture};
use hitlab_schema::Asset;
use hitlab_sim::assets::bundle::Linked;
use hitlab_sim::assets::weapon::{Attachment, GunPart, Optic, Weapon};
use hitlab_sim::model::{MeshSurface, Model, ModelMesh, ModelNode, Transform};

use super::desk::Desk;
use super::viewport::stage::duel;
use crate::editor::shell::Editor;
use crate::editor::workspace::{Command, Tab};
use crate::platform::disk;
use crate::platform::setup::load_linked;

/// A barrel 0.5 m long that points along −Z, over a grip at its rear.
const CORNERS: [[f32; 3]; 6] =
    [[0.0, 0.05, -0.4], [0.02, 0.08, 0.1], [-0.02, 0.02, 0.1], [0.0, 0.02, 0.0], [0.0, 0.02, 0.06], [0.0, -0.1, 0.04]];

/// `empties` are nodes with no mesh, by name and place.
fn gun(to_meters: Mat3, empties: &[(&str, Vec3)]) -> Model {
    let surface =
        MeshSurface { positions: CORNERS.to_vec(), triangles: vec![[0, 1, 2], [3, 4, 5]], ..Default::default() };
    let empty = |&(name, translation): &(&str, Vec3)| ModelNode {
        name: name.to_owned(),
        parent: Some(0),
        rest: Transform { translation, ..Transform::default() },
        ..ModelNode::default()
    };
    let body = ModelNode { name: "Pump gun".to_owned(), mesh: Some(0), ..ModelNode::default() };
    let meshes = vec![ModelMesh { name: String::new(), surfaces: vec![surface] }];
    Model {
        nodes: [body].into_iter().chain(empties.iter().map(empty)).collect(),
        meshes,
        to_meters,
        ..Model::default()
    }
}

#[test]
fn a_gun_with_no_sockets_is_turned_forward_whichever_way_it_was_made() {
    for quarter in 0..4_u8 {
        let turned = Mat3::from_quat(Quat::from_rotation_y(FRAC_PI_2 * f32::from(quarter)));
        let baked = bake_gun(gun(turned, &[]), None).unwrap();
        assert!(baked.sockets.muzzle.abs_diff_eq(CORNERS[0].into(), 1e-5), "{quarter}: {:?}", baked.sockets);
        assert!(baked.sockets.sight.y > 0.08 && (baked.sockets.grip.z - 0.04).abs() < 1e-5);
    }
    assert!(bake_gun(gun(Mat3::IDENTITY * 100.0, &[]), None).unwrap().length_m < 1.0);
    assert_eq!(bake_gun(Model::default(), None), Err(NoGun));
}

#[test]
fn sockets_and_moving_parts_are_read_from_the_nodes() {
    let places = [vec3(0.0, -0.01, 0.03), vec3(0.0, 0.05, -0.41), vec3(0.01, 0.1, 0.02), vec3(0.0, -0.03, -0.1)];
    let mut empties = vec![("FrontSight", Vec3::ONE), ("b_slide", Vec3::ZERO), ("mag_release", Vec3::ONE)];
    empties.extend(["SOCKET_Grip", "MuzzleFlash", "rig:Sight", "Mag"].into_iter().zip(places));
    let baked = bake_gun(gun(Mat3::IDENTITY, &empties), None).unwrap();
    assert_eq!(baked.sockets.all(), places);
    let on = |part: GunPart| (0..8).filter(|node| baked.model.mounts[*node].joint == part as usize).collect::<Vec<_>>();
    assert_eq!([on(GunPart::Slide), on(GunPart::Magazine)], [[2], [7]]);
}

#[test]
fn aiming_lowers_the_model_under_its_sight_or_centers_the_optic_above_it() {
    let sight = vec3(0.01, 0.2, 0.02);
    let baked = bake_gun(gun(Mat3::IDENTITY, &[("sight", sight), ("grip", Vec3::ZERO)]), None).unwrap();
    let mut weapon = Weapon::default();
    weapon.model.file = Some(Linked::new("gun.glb", baked.to_blob()).unwrap());
    let scope = Attachment { optic: Some(Optic::default()), ..Attachment::default() };
    for (attachments, raised) in [(Vec::new(), Vec3::ZERO), (vec![scope], vec3(0.0, 0.035, -0.03))] {
        let mut view = duel("carbine", 10.0);
        let plain = Picture::own(&view).draw_list(1.5);
        Arc::make_mut(&mut view.rules).primaries[0] = Weapon { attachments, ..weapon.clone() }.fitted();
        assert_ne!(Picture::own(&view).draw_list(1.5), plain);
        view.me.as_mut().unwrap().body.motion.ads = 1.0;
        let held = HeldWeapon::of(&view, 1.5, 1.0).unwrap();
        assert!((held.grip + held.rotation * (sight + raised)).x.abs() < 1e-5);
        assert_eq!(held.socket().truncate().length() < 1e-5, raised != Vec3::ZERO);
        let heights = CORNERS.map(|corner| held.on_screen(corner.into()).y);
        let highest = heights.into_iter().fold(f32::MIN, f32::max);
        assert!(highest < -1.0 / 3.0, "{heights:?}");
    }
}

#[test]
fn a_model_dropped_on_the_weapons_is_held_and_its_sockets_are_placed_and_saved() {
    let project = tempfile::tempdir().unwrap();
    let (folder, mut desk) = (project.path(), Desk::editor_in(project.path()));
    let corners = CORNERS.map(|[x, y, z]| format!("v {x} {y} {z}\n")).concat();
    disk::save_own(folder.join("gun.obj"), corners + "f 1 2 3\nf 4 5 6\n").unwrap();
    for command in [Command::TogglePause, Command::GoTo(Tab::Weapons), Command::Open(folder.join("gun.obj"))] {
        desk.emit(command);
    }
    desk.finish_jobs();
    let sight = |desk: &Desk<Editor>| desk.state.session.game.setup().weapon.model.gun().unwrap().sockets.sight;
    let (before, place) = (sight(&desk), desk.place("Sight handle").center());
    desk.drag("Sight handle", vec2(-20.0, -15.0));
    assert!((desk.place("Sight handle").center() - place - vec2(-20.0, -15.0)).length() < 3.0);
    assert!(sight(&desk).y > before.y && sight(&desk).x == before.x);

    desk.key(Modifiers::COMMAND, Key::S);
    desk.enter("own");
    let saved: Weapon = load_linked(folder, "weapons/own.ron").unwrap();
    assert!(saved.to_text().contains("\"../gun.obj\"") && saved.model.gun().unwrap().sockets.sight == sight(&desk));
}
