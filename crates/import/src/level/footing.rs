//! Whether a player can stand at a marker.

use glam::Vec3;
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::map::{Map, Spawn};
use hitlab_sim::bots::navigation::Ground;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::world::World;

/// A marker stands on the first floor within this distance below it.
const MARKER_DROP_M: f32 = 10.0;
/// A shell whose faces are further away is a sky box, and no solid.
const WIDEST_SOLID_M: f32 = 30.0;
const LOOKS_AROUND: u8 = 32;
const MOST_NAMED: usize = 5;

/// The feet of a player who is dropped at `point`. An engine's markers often hang at the height of the hips.
pub fn below(ground: &Ground, point: Vec3) -> Option<Vec3> {
    let above = point + Vec3::Y * ground.step_m();
    let (down_m, _) = ground.world.first_hit(above, Vec3::NEG_Y, MARKER_DROP_M)?;
    ground.rest(above - Vec3::Y * down_m, ground.step_m() + ground.character.movement.radius_m)
}

/// A floor goes on under whatever stands on it, so there is room in there, with the backs of faces all around.
pub fn is_buried(world: &World, feet: Vec3) -> bool {
    let around = (0..LOOKS_AROUND).map(|look| Angles::new(360.0 * f32::from(look) / f32::from(LOOKS_AROUND), 0.0));
    let ways = around.map(Angles::direction).chain([Vec3::Y]);
    sees_only_backs(world, ways.map(|way| (feet, way)), WIDEST_SOLID_M)
}

/// Whether the back of a face ends each look within `reach_m`. A look is a player's feet, and a direction.
pub fn sees_only_backs(world: &World, looks: impl Iterator<Item = (Vec3, Vec3)>, reach_m: f32) -> bool {
    let Some(level) = world.level() else { return false };
    let mut sees_a_lone_back = false;
    for (feet, way) in looks {
        let hits = level.hits(feet + Vec3::Y * 0.5, way);
        let mut nearest = hits.iter().take_while(|hit| hit.distance < (hits[0].distance + 0.001).min(reach_m));
        if nearest.clone().all(|hit| hit.is_front) {
            return false;
        }
        // A back and a front lie together where two solids touch, but also all over a two-sided room.
        sees_a_lone_back |= nearest.all(|hit| !hit.is_front);
    }
    sees_a_lone_back
}

/// Says which spawns and flags of an imported level are in a wall or over nothing, as a new export may leave them.
pub fn stranded(map: &Map) -> Option<String> {
    map.level()?;
    let (world, character) = (World::new(map), Character::default());
    let ground = Ground { world: &world, character: &character };
    let has_footing = |point: [f32; 3]| {
        let feet = ground.rest(point.into(), ground.step_m()).or_else(|| below(&ground, point.into()));
        feet.is_some_and(|feet| !is_buried(&world, feet))
    };
    let among = |spawns: &[Spawn], team: &str| -> Vec<String> {
        let numbered = spawns.iter().zip(1_usize..).filter(|(spawn, _)| !has_footing(spawn.position));
        numbered.map(|(_, number)| format!("{team}spawn {number}")).collect()
    };
    let mut names = among(&map.spawns, "");
    for (base, team) in map.bases.iter().zip(["Blue ", "Red "]) {
        names.extend(among(&base.spawns, team));
        names.extend((!has_footing(base.flag)).then(|| format!("the {team}flag")));
    }
    let rest = names.len().saturating_sub(MOST_NAMED);
    names.truncate(MOST_NAMED);
    names.extend((rest > 0).then(|| format!("{rest} more")));
    (!names.is_empty()).then(|| format!("A player cannot stand at {}", any_of(&names)))
}

/// As in "a, b or c".
pub fn any_of(names: &[String]) -> String {
    match names {
        [rest @ .., last] if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
