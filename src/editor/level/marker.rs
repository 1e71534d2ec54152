//! The points of a map that can be placed and moved: spawns, flags, bomb sites and the ends of spots.

use eframe::egui::Color32;
use glam::Vec3;
use hitlab_sim::assets::map::{Base, MAX_SPAWNS, MAX_SPOTS, Map, SITE_LETTERS, Site, Spawn, Spot};
use hitlab_sim::game::body::{PlayerId, SHOOTER, VICTIM};

use crate::editor::ui::color;
use crate::editor::viewport::player_color;

const TEAMS: [&str; 2] = ["Blue", "Red"];

/// Each number is an index into a list of the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapMarker {
    Spawn { base: Option<usize>, index: usize },
    Flag(usize),
    Site(usize),
    Spot(usize, SpotEnd),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpotEnd {
    Holder,
    From,
    To,
}

fn spawns(map: &Map, base: Option<usize>) -> &[Spawn] {
    base.map_or(&map.spawns, |base| map.team_spawns(base))
}

fn spawns_mut(map: &mut Map, base: Option<usize>) -> &mut Vec<Spawn> {
    match base {
        Some(base) => &mut map.bases[base].spawns,
        None => &mut map.spawns,
    }
}

impl MapMarker {
    /// Each with its feet.
    pub fn all(map: &Map) -> Vec<(Self, Vec3)> {
        let mut all = Vec::new();
        for base in [None].into_iter().chain((0..map.bases.len()).map(Some)) {
            all.extend(
                spawns(map, base)
                    .iter()
                    .enumerate()
                    .map(|(index, spawn)| (Self::Spawn { base, index }, spawn.position)),
            );
        }
        all.extend(map.bases.iter().enumerate().map(|(index, base)| (Self::Flag(index), base.flag)));
        all.extend(map.sites.iter().enumerate().map(|(index, site)| (Self::Site(index), site.center)));
        for (index, spot) in map.spots.iter().enumerate() {
            let ends =
                [(SpotEnd::Holder, spot.holder), (SpotEnd::From, spot.peeker_from), (SpotEnd::To, spot.peeker_to)];
            all.extend(ends.map(|(end, feet)| (Self::Spot(index, end), feet)));
        }
        all.into_iter().map(|(marker, feet)| (marker, feet.into())).collect()
    }

    /// What can be placed, each with its name and the marker that it would be. `None` where the map has its fill.
    pub fn addable(map: &Map) -> [(&'static str, Option<Self>); 7] {
        let spawn = |base: Option<usize>| {
            // The bases that a first team spawn makes have one spawn each, which it replaces.
            let index = if base.is_some() && map.bases.is_empty() { 0 } else { spawns(map, base).len() };
            (index < MAX_SPAWNS).then_some(Self::Spawn { base, index })
        };
        [
            ("Spawn", spawn(None)),
            ("Blue spawn", spawn(Some(0))),
            ("Red spawn", spawn(Some(1))),
            ("Blue flag", Some(Self::Flag(0))),
            ("Red flag", Some(Self::Flag(1))),
            ("Bomb site", (map.sites.len() < SITE_LETTERS.len()).then_some(Self::Site(map.sites.len()))),
            ("Spot", (map.spots.len() < MAX_SPOTS).then_some(Self::Spot(map.spots.len(), SpotEnd::Holder))),
        ]
    }

    pub fn name(self, map: &Map) -> String {
        match self {
            Self::Spawn { base: None, index } => format!("Spawn {}", index + 1),
            Self::Spawn { base: Some(base), index } => format!("{} spawn {}", TEAMS[base], index + 1),
            Self::Flag(base) => format!("Flag of {}", TEAMS[base]),
            Self::Site(index) => format!("Bomb site {}", SITE_LETTERS[index]),
            Self::Spot(index, SpotEnd::Holder) => format!("Holder of {}", map.spots[index].name),
            Self::Spot(index, SpotEnd::From) => format!("Start of the peek at {}", map.spots[index].name),
            Self::Spot(index, SpotEnd::To) => format!("End of the peek at {}", map.spots[index].name),
        }
    }

    /// What its pin reads, and its color.
    pub fn face(self) -> (String, Color32) {
        let team = |base: usize| player_color(PlayerId(base as u8));
        match self {
            Self::Spawn { base, index } => ((index + 1).to_string(), base.map_or(color::TEXT, team)),
            Self::Flag(base) => ("F".to_owned(), team(base)),
            Self::Site(index) => (SITE_LETTERS[index].to_string(), color::WARN),
            Self::Spot(_, SpotEnd::Holder) => ("H".to_owned(), player_color(VICTIM)),
            Self::Spot(_, SpotEnd::From) => ("P".to_owned(), player_color(SHOOTER)),
            Self::Spot(_, SpotEnd::To) => (String::new(), player_color(SHOOTER)),
        }
    }

    pub fn facing_deg(self, map: &Map) -> Option<f32> {
        if let Self::Spawn { base, index } = self { Some(spawns(map, base)[index].yaw_deg) } else { None }
    }

    pub fn turn(self, map: &mut Map, yaw_deg: f32) {
        if let Self::Spawn { base, index } = self {
            spawns_mut(map, base)[index].yaw_deg = yaw_deg;
        }
    }

    /// Moves it, or adds it if it is one past the end of its list.
    pub fn put(self, map: &mut Map, feet: Vec3) {
        // Up to the millimeter, so that the file is easy to read and nobody starts inside the floor.
        let feet = (feet * 1000.0).ceil() / 1000.0;
        if map.bases.is_empty() && matches!(self, Self::Flag(_) | Self::Spawn { base: Some(_), .. }) {
            let ends = map.spawns.first().into_iter().chain(map.spawns.last());
            map.bases = ends.map(|spawn| Base { flag: spawn.position, spawns: vec![spawn.clone()] }).collect();
        }
        fn entry<T>(list: &mut Vec<T>, index: usize, new: T) -> &mut T {
            list.extend((index == list.len()).then_some(new));
            &mut list[index]
        }
        let place = match self {
            Self::Spawn { base, index } => &mut entry(spawns_mut(map, base), index, Spawn::default()).position,
            Self::Flag(base) => &mut map.bases[base].flag,
            Self::Site(index) => &mut entry(&mut map.sites, index, Site::default()).center,
            Self::Spot(index, end) => {
                let [peeker_from, peeker_to] = [-1.5, 1.5].map(|x| (feet + Vec3::new(x, 0.0, 3.0)).to_array());
                let new = Spot { name: map.free_spot_name(), holder: feet.into(), peeker_from, peeker_to };
                let spot = entry(&mut map.spots, index, new);
                match end {
                    SpotEnd::Holder => &mut spot.holder,
                    SpotEnd::From => &mut spot.peeker_from,
                    SpotEnd::To => &mut spot.peeker_to,
                }
            }
        };
        *place = feet.into();
    }

    /// A list of spawns keeps its last.
    pub fn can_remove(self, map: &Map) -> bool {
        !matches!(self, Self::Spawn { base, .. } if spawns(map, base).len() == 1)
    }

    /// A flag goes with both bases, since a map has two or none.
    pub fn remove(self, map: &mut Map) {
        match self {
            Self::Spawn { base, index } => _ = spawns_mut(map, base).remove(index),
            Self::Flag(_) => map.bases.clear(),
            Self::Site(index) => _ = map.sites.remove(index),
            Self::Spot(index, _) => _ = map.spots.remove(index),
        }
    }
}
