//! Models to maps.

use glam::{Mat3, Quat, Vec3};
use hitlab_import::level::{ImportedLevel, LevelAnswers, LevelError, follow, import, read_rays, stranded};
use hitlab_schema::Asset;
use hitlab_sim::assets::bundle::Bundled;
use hitlab_sim::assets::map::Map;
use hitlab_sim::bots::navigation::landmarks;
use hitlab_sim::game::world::{Slab, World};
use hitlab_sim::model::{MeshSurface, Model, ModelMesh, ModelNode, Transform};

struct Studio(Model);

impl Studio {
    /// A floor of 16 by 16 m.
    fn floor(name: &str) -> Self {
        Self(Model { to_meters: Mat3::IDENTITY, ..Model::default() }).block(name, [-8.0, -1.0, -8.0], [8.0, 0.0, 8.0])
    }

    fn block(mut self, name: &str, min: [f32; 3], max: [f32; 3]) -> Self {
        let positions =
            Slab { min: min.into(), max: max.into() }.triangles().as_flattened().iter().map(Vec3::to_array).collect();
        let triangles = (0..12).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
        self.0.nodes.push(ModelNode { name: name.to_owned(), mesh: Some(self.0.meshes.len()), ..ModelNode::default() });
        self.0.meshes.push(ModelMesh {
            surfaces: vec![MeshSurface { positions, triangles, ..MeshSurface::default() }],
            ..ModelMesh::default()
        });
        self
    }

    /// 2 m wide, with its front this far north.
    fn wall(self, name: &str, north_m: f32) -> Self {
        self.block(name, [-1.0, 0.0, -north_m - 0.2], [1.0, 3.0, -north_m])
    }

    fn empty(mut self, name: &str, position: [f32; 3], yaw_deg: f32) -> Self {
        let rest = Transform {
            translation: position.into(),
            rotation: Quat::from_rotation_y(-yaw_deg.to_radians()),
            scale: Vec3::ONE,
        };
        self.0.nodes.push(ModelNode { name: name.to_owned(), rest, ..ModelNode::default() });
        self
    }

    fn changed(mut self, change: Mat3) -> Self {
        self.0.to_meters = change;
        self
    }

    fn answered(&self, answers: LevelAnswers) -> Result<ImportedLevel, LevelError> {
        import(&self.0, "Studio", "studio.glb", answers)
    }

    fn map(&self) -> Map {
        self.answered(LevelAnswers::default()).unwrap().map
    }

    fn refusal(&self) -> LevelError {
        self.answered(LevelAnswers::default()).unwrap_err()
    }
}

fn north_m(map: &Map) -> Option<f32> {
    World::new(map).first_hit(Vec3::Y, Vec3::NEG_Z, 50.0).map(|(meters, _)| meters.round())
}

#[test]
fn collision_names_say_what_is_solid() {
    for (floor, near, far, solid_m) in [
        ("Floor", "Wall", "Other", 2.0),
        ("Floor", "Wall", "UCX_Wall", 4.0),
        ("Floor", "Wall", "UBX_Wall_01", 4.0),
        ("Floor", "Wall_01", "UCX_Wall_01_00", 4.0),
        ("Floor", "Wall_02", "UCX_Wall_01", 2.0),
        ("Floor", "Wall", "Wall-colonly.001", 4.0),
        ("Floor-col", "Bush", "Wall-col", 4.0),
        ("Floor", "Wall", "Crate-col", 2.0),
        ("Floor", "Helper-noimp", "Wall", 4.0),
        ("Floor", "Wall_LOD1", "Wall_LOD0", 4.0),
        ("Floor", "SpawnRoom", "Wall", 2.0),
    ] {
        assert_eq!(
            north_m(&Studio::floor(floor).wall(near, 2.0).wall(far, 4.0).map()),
            Some(solid_m),
            "{floor}, {near}, {far}"
        );
    }
}

#[test]
fn a_small_cube_marks_a_site_and_a_wide_platform_is_one() {
    let studio = Studio::floor("Floor").block("Site_A", [4.8, 0.0, 4.8], [5.2, 0.4, 5.2]).block(
        "Site_B",
        [-7.0, 0.0, -7.0],
        [-3.0, 0.2, -3.0],
    );
    let imported = import(&studio.0, "yard", "yard.obj", LevelAnswers::default()).unwrap();
    let heights: Vec<f32> = imported.map.sites.iter().map(|site| (site.center[1] * 10.0).round()).collect();
    assert_eq!((imported.triangles, heights), (24, vec![0.0, 2.0]));
}

#[test]
fn named_nodes_give_spawns_flags_and_sites_and_stand_on_the_floor() {
    let map = Studio::floor("Floor")
        .empty("PlayerStart2", [3.0, 0.9, 0.0], 90.0)
        .block("spawn.001", [-3.2, 0.0, -0.2], [-2.8, 1.8, 0.2])
        .empty("Spawn_Red", [0.0, 0.0, -6.0], 0.0)
        .empty("flag_blue", [0.0, 0.0, 6.0], 0.0)
        .empty("BombSite_B", [5.0, 0.0, 5.0], 0.0)
        .empty("BombSite_A", [-5.0, 0.0, 5.0], 0.0)
        .empty("weapon_spawn", [1.0, 0.0, 1.0], 0.0)
        .map();
    let spawns: Vec<_> = map.spawns.iter().map(|spawn| (spawn.position, spawn.yaw_deg)).collect();
    assert_eq!(spawns, [([-3.0, 0.0, 0.0], 0.0), ([3.0, 0.0, 0.0], 90.0)]);
    assert_eq!((map.bases[0].flag, map.bases[1].spawns[0].position), ([0.0, 0.0, 6.0], [0.0, 0.0, -6.0]));
    assert_eq!(map.sites.iter().map(|site| site.center[0]).collect::<Vec<_>>(), [-5.0, 5.0]);
    assert!(World::new(&map).is_clear(Vec3::Y, Vec3::new(-6.0, 1.0, 0.0), &[]), "a marker's mesh is not solid");
    let refusal = Studio::floor("Floor").empty("Spawn", [40.0, 0.0, 0.0], 0.0).refusal();
    assert!(matches!(refusal, LevelError::Stranded { name, .. } if name == "Spawn"));
}

#[test]
fn unnamed_places_are_far_apart_and_neither_on_the_roof_nor_inside_a_building() {
    let roofed = Studio::floor("Floor").block("Roof", [-10.0, 4.0, -10.0], [10.0, 4.2, 10.0]);
    let built_over = Studio::floor("Floor").block("Hall", [-8.0, -0.5, -8.0], [8.0, 3.0, 2.0]).block(
        "Spire",
        [-8.0, 3.0, -8.0],
        [8.0, 9.0, 1.9],
    );
    let map = roofed.map();
    assert!(
        landmarks(&map).all(|point| point.y == 0.0)
            && (map.spawns.len(), map.bases.len(), map.sites.len()) == (16, 2, 2)
    );
    let apart_m = |a: usize, b: usize| Vec3::from(map.spawns[a].position).distance(map.spawns[b].position.into());
    assert!(apart_m(0, 1) > 18.0 && (0..16).all(|a| (0..a).all(|b| apart_m(a, b) > 3.0)));
    assert!(landmarks(&built_over.map()).all(|point| point.z > 2.0 || point.y > 8.0));
}

#[test]
fn a_closed_room_with_two_sided_faces_is_played_in_and_not_on() {
    let mut room = Studio::floor("Floor")
        .block("Roof", [-8.0, 4.0, -8.0], [8.0, 4.2, 8.0])
        .block("North", [-8.0, 0.0, -8.0], [8.0, 4.0, -7.8])
        .block("South", [-8.0, 0.0, 7.8], [8.0, 4.0, 8.0])
        .block("West", [-8.0, 0.0, -8.0], [-7.8, 4.0, 8.0])
        .block("East", [7.8, 0.0, -8.0], [8.0, 4.0, 8.0]);
    for surface in room.0.meshes.iter_mut().flat_map(|mesh| &mut mesh.surfaces) {
        let backs: Vec<_> = surface.triangles.iter().map(|[a, b, c]| [*c, *b, *a]).collect();
        surface.triangles.extend(backs);
    }
    let map = room.map();
    assert!(landmarks(&map).all(|point| point.y == 0.0), "{:?}", map.spawns);
    assert_eq!(stranded(&map), None);
}

#[test]
fn only_a_flight_of_high_stairs_raises_the_step_height() {
    for (steps, stairs_m) in [(1_u8, 0.0), (4, 0.45)] {
        let step = |studio: Studio, step: f32| studio.block("Step", [-2.0, 0.0, -7.0], [2.0, 0.4 * step, -0.5 * step]);
        assert_eq!(
            (1..=steps).map(f32::from).fold(Studio::floor("Floor"), step).map().model.unwrap().stairs_m,
            stairs_m
        );
    }
}

#[test]
fn a_model_in_doubt_is_asked_about_and_one_with_no_floor_is_refused() {
    let yard = || Studio::floor("Floor").wall("Wall", 2.0);
    let [large, small] = [100.0, 0.01].map(|scale| yard().changed(Mat3::IDENTITY * scale));
    assert!(matches!(large.refusal(), LevelError::Scale { suggested: 0.01, .. }));
    assert!(matches!(small.refusal(), LevelError::Scale { suggested: 100.0, .. }));
    assert_eq!(north_m(&large.answered(LevelAnswers { scale: Some(0.01), z_up: None }).unwrap().map), Some(2.0));
    let lying = yard().changed(Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::NEG_Y));
    assert!(matches!(lying.refusal(), LevelError::OnItsSide { .. }));
    assert_eq!(north_m(&lying.answered(LevelAnswers { scale: None, z_up: Some(true) }).unwrap().map), Some(2.0));
    assert!(matches!(
        yard().changed(Mat3::from_rotation_z(1.0)).answered(LevelAnswers { scale: Some(0.2), z_up: None }),
        Err(LevelError::NoFloor { .. })
    ));
    assert_eq!(Studio::floor("Floor-noimp").refusal(), LevelError::Empty);
}

#[test]
fn a_map_follows_a_new_export_and_keeps_the_spawns_that_were_moved_by_hand() {
    let export = |meters: f32| Studio::floor("Floor").wall("Wall", meters).empty("Spawn", [meters, 0.0, 0.0], 0.0);
    let saved = Map::from_text(&export(2.0).map().to_text()).unwrap();
    assert!(saved.lacks_its_level());
    let (mut untouched, mut edited) = (saved.clone(), saved);
    edited.spawns[0].position[0] = 7.0;
    for (map, spawn_x) in [(&mut untouched, 4.0), (&mut edited, 7.0)] {
        follow(map, &export(4.0).0).unwrap();
        assert_eq!((north_m(map), map.spawns[0].position[0]), (Some(4.0), spawn_x));
    }
    for (scale, is_stale) in [(1.0, false), (2.0, true)] {
        let mut retyped = Map::from_text(&edited.to_text()).unwrap();
        retyped.model.as_mut().unwrap().scale = scale;
        retyped.relink(edited.clone());
        assert_eq!(retyped.lacks_its_level(), is_stale);
    }
}

#[test]
fn a_lone_spawn_is_the_first_of_many_and_the_import_says_what_it_placed() {
    let studio =
        Studio::floor("Floor").empty("PlayerStart", [1.0, 0.9, 2.0], 90.0).empty("Flag_Blue", [5.0, 0.0, 5.0], 0.0);
    let ImportedLevel { map, defaults, .. } = studio.answered(LevelAnswers::default()).unwrap();
    assert_eq!((map.spawns.len(), map.spawns[0].position, map.spawns[0].yaw_deg), (16, [1.0, 0.0, 2.0], 90.0));
    for words in ["no bomb sites", "only one spawn", "only one flag"] {
        assert!(defaults.iter().any(|line| line.contains(words)), "{defaults:?}");
    }
    let mut reopened = Map::from_text(&map.to_text()).unwrap();
    follow(&mut reopened, &studio.0).unwrap();
    assert_eq!(reopened.spawns, map.spawns);
}

#[test]
fn no_spawn_is_left_inside_a_solid_unsaid() {
    let built_over = || Studio::floor("Floor").block("Hall", [-8.0, 0.0, -8.0], [8.0, 4.0, -3.0]);
    let refusal = built_over().empty("Spawn", [0.0, 0.9, -5.0], 0.0).refusal();
    assert!(matches!(refusal, LevelError::Stranded { name, .. } if name == "Spawn"));
    let under_a_sky = Studio::floor("Floor").block("Sky", [-35.0, -2.0, -9.0], [35.0, 9.0, 9.0]);
    assert_eq!(stranded(&under_a_sky.empty("Spawn", [0.0; 3], 0.0).map()), None);

    let mut untouched = Studio::floor("Floor").map();
    let mut edited = untouched.clone();
    edited.spawns.truncate(2);
    (edited.spawns[0].position, edited.spawns[1].position, edited.bases) =
        ([0.0, 1.0, 5.0], [0.0, 0.0, -5.0], Vec::new());
    for map in [&mut untouched, &mut edited] {
        follow(map, &built_over().0).unwrap();
    }
    assert!(landmarks(&untouched).all(|point| point.z > -3.0));
    assert_eq!(stranded(&edited).as_deref(), Some("A player cannot stand at spawn 2"));
}

#[test]
fn rays_are_read_as_a_script_or_a_spreadsheet_writes_them() {
    let ray = [Vec3::new(0.5, 1.0, -2.0), Vec3::new(3.0, 4.0, 0.00001)];
    for text in ["0.5,1,-2,3,4,1e-05", "x,y,z,x,y,z\r\n0.5, 1, -2, 3, 4, 0.00001\r\n\r\n", "0,5;1;-2;3;4;0,00001\n"] {
        assert_eq!(read_rays(text).unwrap(), [ray], "{text}");
    }
    assert_eq!(
        read_rays("1,2,3,4,5,6\n1,2,3").unwrap_err().to_string(),
        "line 2 has 3 numbers; a ray has six: x,y,z,x,y,z"
    );
    assert!(read_rays("1,2,3,4,5,nan").unwrap_err().to_string().starts_with("line 1: \"nan\""));
}
