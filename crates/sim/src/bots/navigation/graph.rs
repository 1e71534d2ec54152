//! Places to stand, and the ways between them.
//!
//! Places are filed by the crossings of lines along X and Z, one above another where the map has floors.

use glam::{Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::ground::Passage;
use crate::assets::map::Map;

/// In turn around the compass.
pub const COMPASS: [[isize; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

#[derive(Debug)]
pub struct Graph {
    pub(super) lines: [Vec<f32>; 2],
    /// The places on each crossing of lines.
    crossings: Vec<SmallVec<[u32; 2]>>,
    pub places: Vec<NavNode>,
}

#[derive(Debug)]
pub struct NavNode {
    pub feet: Vec3,
    /// The floor that it stands for.
    pub area_m2: f32,
    pub(super) crossing: [usize; 2],
    pub exits: SmallVec<[(u32, Passage); 8]>,
}

impl Graph {
    pub(super) fn new(lines: [Vec<f32>; 2]) -> Self {
        Self { crossings: vec![SmallVec::new(); lines[0].len() * lines[1].len()], lines, places: Vec::new() }
    }

    pub(super) fn add(&mut self, feet: Vec3, crossing @ [x, z]: [usize; 2], area_m2: f32) -> u32 {
        let place = self.places.len() as u32;
        self.places.push(NavNode { feet, area_m2, crossing, exits: SmallVec::new() });
        self.crossings[z * self.lines[0].len() + x].push(place);
        place
    }

    pub fn feet(&self, place: u32) -> Vec3 {
        self.places[place as usize].feet
    }

    pub(super) fn at(&self, [x, z]: [usize; 2]) -> &[u32] {
        let is_within = x < self.lines[0].len() && z < self.lines[1].len();
        if is_within { &self.crossings[z * self.lines[0].len() + x] } else { &[] }
    }

    /// The places at any height on the crossing that is `offset` lines from the one of `place`.
    pub fn beside(&self, place: u32, offset: [isize; 2]) -> &[u32] {
        let crossing = self.places[place as usize].crossing;
        self.at([0, 1].map(|axis| crossing[axis].wrapping_add_signed(offset[axis])))
    }

    /// The crossings within `count` lines of a point, to each side.
    pub(super) fn around(&self, point: Vec3, count: usize) -> impl Iterator<Item = [usize; 2]> + use<> {
        let [across, along] = [0, 1].map(|axis| {
            let after = self.lines[axis].partition_point(|line| *line < point.xz()[axis]);
            after.saturating_sub(count)..(after + count).min(self.lines[axis].len())
        });
        along.flat_map(move |z| across.clone().map(move |x| [x, z]))
    }

    /// Of the places that count, the nearest from which `is_joined` holds, or else the nearest of all those close by.
    pub fn place_near(
        &self,
        point: Vec3,
        counts: impl Fn(&u32) -> bool,
        is_joined: impl Fn(Vec3) -> bool,
    ) -> Option<u32> {
        let cost = |place: &u32| ((self.feet(*place) - point) * Vec3::new(1.0, 3.0, 1.0)).length_squared();
        let mut near: SmallVec<[u32; 32]> =
            self.around(point, 2).flat_map(|crossing| self.at(crossing)).copied().filter(&counts).collect();
        if near.is_empty() {
            return (0..self.places.len() as u32).filter(counts).min_by(|a, b| cost(a).total_cmp(&cost(b)));
        }
        near.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
        near.iter().find(|place| is_joined(self.feet(**place))).or(near.first()).copied()
    }

    /// For each place, whether one can get there from one of `ends`, and from there to one of them.
    pub fn between(&self, ends: &[u32]) -> Vec<bool> {
        let (exits, entrances) = (self.exits(Passage::Climb), self.entrances(Passage::Climb));
        let [mut there, mut back] = [(); 2].map(|()| vec![false; self.places.len()]);
        for end in ends {
            spread(*end, &exits, &mut there, |_| {});
            spread(*end, &entrances, &mut back, |_| {});
        }
        there.into_iter().zip(back).map(|(there, back)| there && back).collect()
    }

    /// The sets of places within which one can get from any to any other by nothing harder than `hardest`.
    pub fn regions(&self, hardest: Passage) -> Vec<Vec<u32>> {
        let (exits, entrances) = (self.exits(hardest), self.entrances(hardest));
        // Kosaraju's method: what a search finishes last is searched first against the arrows.
        let (mut seen, mut finished) = (vec![false; self.places.len()], Vec::new());
        (0..self.places.len() as u32).for_each(|place| spread(place, &exits, &mut seen, |place| finished.push(place)));
        seen.fill(false);
        let region = |place: u32| {
            let mut region = Vec::new();
            spread(place, &entrances, &mut seen, |place| region.push(place));
            region
        };
        finished.into_iter().rev().map(region).filter(|region| !region.is_empty()).collect()
    }

    fn exits(&self, hardest: Passage) -> Vec<SmallVec<[u32; 8]>> {
        let open = |place: &NavNode| place.exits.iter().filter(|exit| exit.1 <= hardest).map(|exit| exit.0).collect();
        self.places.iter().map(open).collect()
    }

    fn entrances(&self, hardest: Passage) -> Vec<SmallVec<[u32; 8]>> {
        let mut entrances = vec![SmallVec::new(); self.places.len()];
        for (place, from) in self.places.iter().zip(0..) {
            place.exits.iter().filter(|exit| exit.1 <= hardest).for_each(|exit| entrances[exit.0 as usize].push(from));
        }
        entrances
    }
}

/// Goes depth first over what has not been seen, and tells `finish` of each place once all beyond it is done.
fn spread(start: u32, arrows: &[SmallVec<[u32; 8]>], seen: &mut [bool], mut finish: impl FnMut(u32)) {
    let mut is_new = |place: u32| !std::mem::replace(&mut seen[place as usize], true);
    let mut path = Vec::from_iter(is_new(start).then(|| (start, arrows[start as usize].iter())));
    while let Some((place, rest)) = path.last_mut() {
        if let Some(next) = rest.find(|next| is_new(**next)) {
            path.push((*next, arrows[*next as usize].iter()));
        } else {
            finish(*place);
            path.pop();
        }
    }
}

/// The points that a map's author put on the ground.
pub fn landmarks(map: &Map) -> impl Iterator<Item = Vec3> {
    let spawns = map.spawns.iter().chain(map.bases.iter().flat_map(|base| &base.spawns)).map(|spawn| spawn.position);
    let goals = map.bases.iter().map(|base| base.flag).chain(map.sites.iter().map(|site| site.center));
    spawns.chain(goals).map(Vec3::from)
}
