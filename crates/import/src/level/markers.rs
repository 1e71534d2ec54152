//! Spawns, flags and bomb sites that a model's nodes name.

use glam::{Affine3A, Vec3, Vec3Swizzles};
use hitlab_sim::game::angles::Angles;
use hitlab_sim::model::{Model, bounds_of};

/// A mesh that is larger is part of the level, whatever its name.
const LARGEST_GIZMO_M: f32 = 3.0;
const LARGEST_SITE_M: f32 = 20.0;
/// A mesh with a site's name that is lower than this, and wider, is the floor of that site and stays solid.
const LOWEST_VOLUME_M: f32 = 1.5;
/// The words for the team that has the first base, and for the other.
const TEAMS: [&[&str]; 2] = [
    &["blue", "attack", "attacker", "attackers", "t", "terrorist", "allies"],
    &["red", "defend", "defender", "defenders", "defense", "ct", "counterterrorist", "axis"],
];
const FILLERS: [&str; 9] = ["player", "point", "info", "team", "bomb", "marker", "bp", "dm", "ffa"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MarkerKind {
    /// With the base that it belongs to.
    Spawn(Option<usize>),
    Flag(Option<usize>),
    Site,
}

#[derive(Clone, Debug)]
pub struct NamedMarker {
    pub node: usize,
    pub name: String,
    pub kind: MarkerKind,
    pub position: Vec3,
    pub yaw_deg: f32,
    /// Half the width of its mesh, if it has one.
    pub radius_m: Option<f32>,
    /// Whether its mesh only shows where it is.
    pub is_gizmo: bool,
}

/// In the order of their names. `frames` take each node into the world.
pub fn find(model: &Model, frames: &[Affine3A]) -> Vec<NamedMarker> {
    let kinds: Vec<_> = model.nodes.iter().map(|node| kind(&node.name)).collect();
    // The marker that each node is or is under, and the bounds of all the meshes under each marker.
    let mut owners: Vec<Option<usize>> = Vec::with_capacity(kinds.len());
    let (mut is_group, mut bounds) = (vec![false; kinds.len()], vec![None::<[Vec3; 2]>; kinds.len()]);
    for (index, node) in model.nodes.iter().enumerate() {
        let above = node.parent.and_then(|parent| owners[parent]);
        above.filter(|_| kinds[index].is_some()).into_iter().for_each(|group| is_group[group] = true);
        owners.push(kinds[index].map(|_| index).or(above));
        if let Some((owner, [min, max])) =
            owners[index].and_then(|owner| Some((owner, bounds_of(model.posed_node(index, frames))?)))
        {
            bounds[owner] = Some(bounds[owner].map_or([min, max], |[low, high]| [low.min(min), high.max(max)]));
        }
    }
    let marker = |node: usize| {
        let (kind, frame) = (kinds[node].filter(|_| !is_group[node])?, frames[node]);
        let size = bounds[node].map(|[min, max]| max - min);
        let largest_m = if kind == MarkerKind::Site { LARGEST_SITE_M } else { LARGEST_GIZMO_M };
        let is_gizmo = kind != MarkerKind::Site
            || size.is_none_or(|size| size.y >= LOWEST_VOLUME_M || size.xz().max_element() <= LOWEST_VOLUME_M);
        let foot = |[min, max]: [Vec3; 2]| min.midpoint(max).with_y(if is_gizmo { min.y } else { max.y });
        // Where a node's Z axis points up, as in Unreal, its X axis points ahead.
        let ways = [-frame.matrix3.z_axis, frame.matrix3.x_axis].map(|way| Vec3::from(way).normalize_or(Vec3::NEG_Z));
        size.is_none_or(|size| size.max_element() <= largest_m).then(|| NamedMarker {
            node,
            name: model.nodes[node].name.clone(),
            kind,
            position: bounds[node].map_or(frame.translation.into(), foot),
            yaw_deg: Angles::of(ways[usize::from(ways[0].y.abs() > 0.7)]).yaw,
            radius_m: size.map(|size| size.xz().min_element() / 2.0),
            is_gizmo,
        })
    };
    let mut markers: Vec<_> = (0..kinds.len()).filter_map(marker).collect();
    markers.sort_by_cached_key(|marker| (marker.name.len(), marker.name.to_lowercase()));
    markers
}

/// Every word must belong, so that `SpawnRoom` and `weapon_spawn` mark nothing.
fn kind(name: &str) -> Option<MarkerKind> {
    let words = words(name);
    let has = |word: &str| words.iter().any(|own| own == word);
    let is_numbered = |team: usize| {
        words.windows(2).any(|pair| pair[0] == "team" && [["1", "a"], ["2", "b"]][team].contains(&&*pair[1]))
    };
    let team = (0..2).find(|team| TEAMS[*team].iter().any(|word| has(word)) || is_numbered(*team));
    let kind_of = |word: &str| match word {
        "spawn" | "spawnpoint" | "playerspawn" | "playerstart" | "deathmatch" => Some(MarkerKind::Spawn(team)),
        "start" | "terrorist" | "counterterrorist" if has("player") => Some(MarkerKind::Spawn(team)),
        "flag" => Some(MarkerKind::Flag(team)),
        "site" | "bombsite" => Some(MarkerKind::Site),
        _ => None,
    };
    let belongs = |word: &String| {
        let is_label = word.len() == 1 || word.parse::<u64>().is_ok();
        is_label
            || kind_of(word).is_some()
            || TEAMS.iter().copied().flatten().chain(&FILLERS).any(|known| known == word)
    };
    words.iter().find_map(|word| kind_of(word)).filter(|_| words.iter().all(belongs))
}

/// `BP_PlayerStart2` is `bp`, `player`, `start` and `2`.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let joins = |a: &char, b: &char| {
        a.is_ascii_digit() && b.is_ascii_digit()
            || a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase())
    };
    let words = letters.chunk_by(joins).filter(|word| word[0].is_alphanumeric());
    words.map(|word| word.iter().collect::<String>().to_lowercase()).collect()
}
