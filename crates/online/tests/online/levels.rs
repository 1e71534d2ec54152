//! A host's level and seats reach its guests.

use glam::Vec3;
use hitlab_sim::assets::bundle::{Blob, Linked};
use hitlab_sim::assets::level::LevelMesh;
use hitlab_sim::assets::map::LevelModel;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::time::ms;

use super::wires::{Wires, bystander, link, marksman, slowed};

/// The range, with a roof of many small triangles high above it.
pub fn roofed(triangles: u32) -> Setup {
    let corner = |number: u32| Vec3::new((number % 300) as f32 * 0.1, 20.0, (number / 300 + number % 2) as f32 * 0.1);
    let vertices: Vec<Vec3> = (0..3 * triangles).map(corner).collect();
    let indices: Vec<[u32; 3]> = (0..triangles).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect();
    let file = Linked::new("roof.glb", Blob::new(LevelMesh::encode(&vertices, &indices))).unwrap();
    let mut setup = slowed(Setup::standard());
    setup.map.model = Some(LevelModel { file: file.into(), ..LevelModel::default() });
    setup
}

#[test]
fn a_level_crosses_a_lossy_link_once_and_not_at_all_to_a_guest_who_has_it() {
    let mut setup = roofed(7000);
    setup.set("victim.character", "heavy").unwrap();
    let size = setup.linked_files()[0].bytes().len() as u64;
    let (mut wires, mut ann, mut bo) = (Wires::private(&setup), marksman("Ann"), bystander("Bo"));
    ann.link = link(60.0, 3.0);
    bo.files.extend(setup.linked_files());
    let [ann, bo] = [ann, bo].map(|visitor| wires.join(visitor));
    assert!(size > 300_000 && wires.guest(bo).net().down.bytes < size / 10);

    setup.set("weapon.damage.base", "60").unwrap();
    wires.room.edit(&setup);
    let mut rushes = Vec::new();
    wires.run_until(ms(20_000), |wires| {
        rushes.extend(wires.guest(ann).take_rushes());
        !rushes.is_empty()
    });
    assert!((size..2 * size).contains(&wires.guest(ann).net().down.bytes));
    let rules = wires.room.table().server().rules().clone();
    assert!([ann, bo].into_iter().all(|who| wires.guest(who).view().unwrap().rules == rules));
    assert_eq!(wires.guest(bo).view().unwrap().character().name, "Heavy");
    let kill_cam = rushes.remove(0).develop();
    assert_eq!(kill_cam.tracks.len(), 3);
    assert!(kill_cam.tracks.iter().all(|track| track.view(kill_cam.end).unwrap().rules.map == setup.map));
}
