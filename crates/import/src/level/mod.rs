//! A model to a map: its solid triangles, and the places that it names or that are found for it.

mod error;
mod footing;
mod markers;
mod parts;
mod placement;
mod rays;
mod solid;

pub use error::LevelError;
pub use footing::{is_buried, stranded};
use glam::{Vec3, Vec3Swizzles};
use hitlab_sim::assets::bundle::{AnyLinked, Blob, ContentHash, Linked};
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::level::{BadLevel, LEVEL_REACH_M, LevelMesh};
use hitlab_sim::assets::level_links::LevelLinks;
use hitlab_sim::assets::map::{LevelModel, MAX_SPAWNS, Map, SITE_LETTERS, Site, Spawn};
use hitlab_sim::bots::navigation::{Graph, Ground, Passage, Terrain, landmarks};
use hitlab_sim::game::world::World;
use hitlab_sim::model::Model;
use markers::{MarkerKind, NamedMarker};
pub use parts::NodeRole;
use placement::{PlayArea, rounded};
pub use rays::{BadRay, read_rays};
use solid::Collision;
pub use solid::PlacedModel;

/// The step height that a level with high stairs is given. It is Unreal's default, and about Quake's.
const HIGH_STAIRS_M: f32 = 0.45;
/// Outside these, a model whose scale was not given is asked about.
const TALLEST_M: f32 = 120.0;
const NARROWEST_M: f32 = 4.0;
const SMALLEST_LIKELY_M2: f32 = 8.0;
const SMALLEST_M2: f32 = 2.0;

/// What the user said of a model. What is left out is taken from the file, or asked about.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LevelAnswers {
    pub scale: Option<f32>,
    pub z_up: Option<bool>,
}

#[derive(Clone, Debug)]
pub struct ImportedLevel {
    /// It holds its triangles.
    pub map: Map,
    /// Those that collide.
    pub triangles: usize,
    /// Of the area that is played in.
    pub walkable_m2: f32,
    /// Each value that the model did not give.
    pub defaults: Vec<String>,
}

/// `file` is the model's path from the folder of the map's file.
pub fn import(model: &Model, name: &str, file: &str, answers: LevelAnswers) -> Result<ImportedLevel, LevelError> {
    let (scale, z_up) = (answers.scale.unwrap_or(1.0), answers.z_up.unwrap_or(false));
    let mut settings = LevelModel { file: LevelLinks::named(file), scale, z_up, ..LevelModel::default() };
    let (placed, mut defaults) = (PlacedModel::new(model, &settings), Vec::new());
    let mut collision = placed.collision(false);
    if placed.parts.contains(&NodeRole::Marked) {
        // `-col` says that the rest does not collide, unless the rest is where the floor is.
        let marked = placed.collision(true);
        settings.only_marked = marked.area_facing_m2(Vec3::Y) * 2.0 >= collision.area_facing_m2(Vec3::Y);
        collision = if settings.only_marked { marked } else { collision };
        let verb =
            if settings.only_marked { "do not collide" } else { "collide too, since they hold most of the floor" };
        defaults.push(format!("Some meshes are named -col. The meshes with no such name {verb} (model.only_marked)."));
    }
    let size = question(&collision, answers)?;
    bake(&mut settings, &placed, &collision)?;
    defaults.push(format!("To a bullet, a surface with no back face is {} m thick (model.sheet_m).", settings.sheet_m));

    let mut map = Map { name: name.to_owned(), blocks: Vec::new(), model: Some(settings), ..Map::default() };
    if fit_stairs(&mut map) {
        let step_m = Character::default().movement.step_m;
        defaults.push(format!(
            "Its stairs are higher than {step_m} m, so players step up {HIGH_STAIRS_M} m here (model.stairs_m)."
        ));
    }
    let walkable_m2 = furnish(&mut map, &placed.markers, &collision)?;
    if answers.scale.is_none() && walkable_m2 < SMALLEST_LIKELY_M2 {
        return Err(LevelError::Scale { size, suggested: 10.0 });
    }
    defaults.extend(placed_for_it(&placed.markers));
    Ok(ImportedLevel { map, triangles: collision.indices.len(), walkable_m2, defaults })
}

/// What `furnish` had to place, in sentences.
fn placed_for_it(markers: &[NamedMarker]) -> Vec<String> {
    let spawns = open_spawns(markers).len();
    let flags = (0..2).filter_map(|team| flag(markers, team)).count();
    let sites = markers.iter().filter(|marker| marker.kind == MarkerKind::Site).count();
    let counts = [("spawns", spawns), ("flags", flags), ("bomb sites", sites)];
    let unnamed: Vec<String> =
        counts.iter().filter(|(_, count)| *count == 0).map(|(what, _)| what.to_string()).collect();
    let sentences = [
        (!unnamed.is_empty(), format!("no {}, so they were", footing::any_of(&unnamed))),
        (spawns == 1, "only one spawn, so the others were".to_owned()),
        (flags == 1, "only one flag, so the other was".to_owned()),
    ];
    let said = sentences.into_iter().filter(|(holds, _)| *holds);
    said.map(|(_, what)| format!("The model names {what} placed on its walkable area.")).collect()
}

/// Gives a map the triangles of its model as that is now. Spawns, bases and sites follow too, unless they were edited.
pub fn follow(map: &mut Map, model: &Model) -> Result<(), LevelError> {
    let checksum = checksum(map);
    let Some(settings) = &mut map.model else { return Ok(()) };
    let (placed, is_unedited) = (PlacedModel::new(model, settings), settings.markers == checksum);
    let collision = placed.collision(settings.only_marked);
    bake(settings, &placed, &collision)?;
    if is_unedited {
        let (world, character) = (World::new(map), Character::default());
        let ground = Ground { world: &world, character: &character };
        let (markers, former) = (grounded(&placed.markers, &ground)?, map.spawns.clone());
        adopt(map, &markers)?;
        let has_lone_spawn_moved = open_spawns(&markers).len() == 1 && map.spawns != former;
        let is_placed = |point: Vec3| markers.iter().all(|marker| rounded(marker.position) != point.to_array());
        let lacks_room =
            |point: Vec3| ground.rest(point, ground.step_m()).is_none() || is_placed(point) && is_buried(&world, point);
        if has_lone_spawn_moved || landmarks(map).any(lacks_room) {
            furnish(map, &placed.markers, &collision)?;
        }
    }
    Ok(())
}

/// Returns the size of a model about which there is nothing to ask.
fn question(collision: &Collision, answers: LevelAnswers) -> Result<Vec3, LevelError> {
    if collision.indices.is_empty() {
        return Err(LevelError::Empty);
    }
    let [min, max] = collision.bounds();
    let size = max - min;
    let is_huge = size.min_element() > TALLEST_M || size.max_element() > 2.0 * LEVEL_REACH_M;
    if answers.scale.is_none() && (is_huge || size.max_element() < NARROWEST_M) {
        return Err(LevelError::Scale { size, suggested: if is_huge { 0.01 } else { 100.0 } });
    }
    let is_flat_along_z = size.z * 1.5 < size.xy().min_element();
    if answers.z_up.is_none()
        && is_flat_along_z
        && collision.area_facing_m2(Vec3::Z) > collision.area_facing_m2(Vec3::Y)
    {
        return Err(LevelError::OnItsSide { size });
    }
    Ok(size)
}

fn bake(settings: &mut LevelModel, placed: &PlacedModel, collision: &Collision) -> Result<(), LevelError> {
    let blob = Blob::new(LevelMesh::encode(&collision.vertices, &collision.indices));
    blob.decoded(LevelMesh::from_bytes).map_err(|fault| match fault {
        BadLevel::Empty => LevelError::Empty,
        BadLevel::TooFar(reach_m) => LevelError::TooFar { reach_m },
        BadLevel::TooLarge(_) | BadLevel::Damaged => fault.into(),
    })?;
    settings.file.solid.fill(blob).expect("the blob has been decoded");
    let drawn = Linked::new(settings.file.path(), placed.drawn().to_blob());
    settings.file.drawn = drawn.map_err(LevelError::Undrawable)?;
    Ok(())
}

/// Raises the step height if the level has flights of stairs that need it, and says whether it did.
fn fit_stairs(map: &mut Map) -> bool {
    let (character, plain) = (Character::default(), World::new(map));
    let mut raised = map.clone();
    raised.model.iter_mut().for_each(|settings| settings.stairs_m = HIGH_STAIRS_M);
    let graph: &Graph = &Terrain::survey(&raised, &World::new(&raised), &character).graph;
    let ground = Ground { world: &plain, character: &character };
    let high_steps = |place: u32| {
        let (from, exits) = (graph.feet(place), &graph.places[place as usize].exits);
        let is_high = move |to: Vec3| to.y - from.y > ground.step_m() && !ground.leads(from, to, Passage::Crouch);
        exits
            .iter()
            .filter(move |(to, passage)| *passage < Passage::Climb && is_high(graph.feet(*to)))
            .map(|(to, _)| *to)
    };
    // One high step is a ledge, which may be meant for a jump.
    let has_flights = (0..graph.places.len() as u32).flat_map(high_steps).any(|next| high_steps(next).next().is_some());
    if has_flights {
        *map = raised;
    }
    has_flights
}

/// Places everything anew, and returns the area that is played in.
fn furnish(map: &mut Map, markers: &[NamedMarker], collision: &Collision) -> Result<f32, LevelError> {
    let (world, character) = (World::new(map), Character::default());
    let (ground, graph) =
        (Ground { world: &world, character: &character }, Terrain::survey(map, &world, &character).graph);
    let no_floor = || LevelError::NoFloor {
        least_m2: SMALLEST_M2,
        faces_down: collision.area_facing_m2(Vec3::NEG_Y) > 2.0 * collision.area_facing_m2(Vec3::Y),
    };
    let markers = if graph.places.is_empty() { return Err(no_floor()) } else { grounded(markers, &ground)? };
    let named: Vec<Vec3> = markers.iter().map(|marker| marker.position).collect();
    let area =
        PlayArea::choose(&graph, &ground, &named).filter(|area| area.area_m2 >= SMALLEST_M2).ok_or_else(no_floor)?;
    let end = |team: usize| {
        flag(&markers, team).or(markers.iter().find(|marker| marker.kind == MarkerKind::Spawn(Some(team))))
    };
    area.furnish(map, [0, 1].map(|team| end(team).map(|marker| marker.position)));
    adopt(map, &markers)?;
    Ok(area.area_m2)
}

/// Each marker on the floor below it. A site may have a crate in its middle.
fn grounded(markers: &[NamedMarker], ground: &Ground) -> Result<Vec<NamedMarker>, LevelError> {
    let on_the_floor = |marker: &NamedMarker| {
        let feet = footing::below(ground, marker.position)
            .filter(|feet| marker.kind == MarkerKind::Site || !is_buried(ground.world, *feet));
        let refusal = || LevelError::Stranded { name: marker.name.clone(), position: marker.position };
        Ok(NamedMarker { position: feet.ok_or_else(refusal)?, ..marker.clone() })
    };
    markers.iter().map(on_the_floor).collect()
}

/// A team's own, or else the first or second that names no team.
fn flag(markers: &[NamedMarker], team: usize) -> Option<&NamedMarker> {
    let of = |team: Option<usize>| markers.iter().filter(move |marker| marker.kind == MarkerKind::Flag(team));
    of(Some(team)).next().or_else(|| of(None).nth(team))
}

fn named_spawns(markers: &[NamedMarker], wanted: impl Fn(Option<usize>) -> bool) -> Vec<Spawn> {
    let named = markers.iter().filter(|marker| matches!(marker.kind, MarkerKind::Spawn(team) if wanted(team)));
    named.map(|marker| Spawn { position: rounded(marker.position), yaw_deg: marker.yaw_deg.round() + 0.0 }).collect()
}

/// Those that name no team, or else the teams' own.
fn open_spawns(markers: &[NamedMarker]) -> Vec<Spawn> {
    let has_its_own = markers.iter().any(|marker| marker.kind == MarkerKind::Spawn(None));
    named_spawns(markers, |team| team.is_none() == has_its_own)
}

/// Replaces each list of `map` for which there are markers.
fn adopt(map: &mut Map, markers: &[NamedMarker]) -> Result<(), LevelError> {
    fn replace<T>(list: &mut Vec<T>, named: Vec<T>, what: &'static str, limit: usize) -> Result<(), LevelError> {
        match named.len() {
            0 => {}
            count if count > limit => return Err(LevelError::TooMany { what, count, limit }),
            _ => *list = named,
        }
        Ok(())
    }
    let mut open = open_spawns(markers);
    // A new level in Unreal has one PlayerStart. It takes the place of the nearest spawn, or all would start on it.
    if let [lone] = open.as_slice() {
        let lone = Vec3::from(lone.position);
        let away_m = |index: &usize| lone.distance(map.spawns[*index].position.into());
        let nearest = (0..map.spawns.len()).min_by(|a, b| away_m(a).total_cmp(&away_m(b)));
        let others = map.spawns.iter().enumerate().filter(|(index, _)| Some(*index) != nearest);
        open.extend(others.map(|(_, spawn)| spawn.clone()));
    }
    replace(&mut map.spawns, open, "spawns", MAX_SPAWNS)?;
    for (team, base) in map.bases.iter_mut().enumerate() {
        replace(&mut base.spawns, named_spawns(markers, |own| own == Some(team)), "spawns for one team", MAX_SPAWNS)?;
        base.flag = flag(markers, team).map_or(base.flag, |marker| rounded(marker.position));
    }
    let site = |marker: &NamedMarker| {
        let radius_m = marker.radius_m.filter(|radius_m| *radius_m >= 1.0).unwrap_or(Site::default().radius_m);
        Site { center: rounded(marker.position), radius_m }
    };
    let sites = markers.iter().filter(|marker| marker.kind == MarkerKind::Site).map(site).collect();
    replace(&mut map.sites, sites, "bomb sites", SITE_LETTERS.len())?;
    let checksum = checksum(map);
    map.model.iter_mut().for_each(|settings| settings.markers.clone_from(&checksum));
    Ok(())
}

fn checksum(map: &Map) -> String {
    let spawns = map.spawns.iter().chain(map.bases.iter().flat_map(|base| &base.spawns));
    let sizes = spawns.map(|spawn| spawn.yaw_deg).chain(map.sites.iter().map(|site| site.radius_m));
    let numbers = landmarks(map).flat_map(|point| point.to_array()).chain(sizes);
    let bytes: Vec<u8> = numbers.flat_map(f32::to_le_bytes).collect();
    ContentHash::of(&bytes).to_string()[..12].to_owned()
}
