//! The places that angles are looked for from: about one to the square meter and a half, on every floor in play.

use glam::Vec3;
use hitlab_sim::bots::navigation::{Passage, Terrain};

pub struct Stands {
    pub feet: Vec<Vec3>,
    /// For each stand, those next to it.
    pub neighbors: Vec<Vec<usize>>,
    /// For each of the terrain's places, the stand that is on it or beside it.
    nearest: Vec<Option<usize>>,
}

impl Stands {
    /// `None` if there is nowhere to stand.
    pub fn new(terrain: &Terrain) -> Option<Self> {
        let places = &terrain.graph.places;
        let walks = |place: usize| {
            let exits = places[place].exits.iter().filter(|(_, passage)| *passage == Passage::Walk);
            exits.map(|(to, _)| *to as usize).filter(|to| terrain.in_play[*to])
        };
        // A place that can be walked to has room to stand up in.
        let is_upright = |place: usize| walks(place).any(|next| walks(next).any(|back| back == place));
        let (mut feet, mut nearest) = (Vec::new(), vec![None; places.len()]);
        for place in (0..places.len()).filter(|place| terrain.in_play[*place] && is_upright(*place)) {
            if nearest[place].is_none() {
                walks(place).chain([place]).for_each(|near| _ = nearest[near].get_or_insert(feet.len()));
                feet.push(places[place].feet);
            }
        }
        let mut neighbors = vec![Vec::new(); feet.len()];
        for (place, stand) in nearest.iter().enumerate().filter_map(|(place, stand)| Some((place, (*stand)?))) {
            for other in walks(place).filter_map(|next| nearest[next]) {
                if other != stand && !neighbors[stand].contains(&other) {
                    neighbors[stand].push(other);
                }
            }
        }
        (!feet.is_empty()).then_some(Self { feet, neighbors, nearest })
    }

    /// Each of the terrain's places that has a stand, with it.
    pub fn places(&self) -> impl Iterator<Item = (usize, usize)> {
        self.nearest.iter().enumerate().filter_map(|(place, stand)| Some((place, (*stand)?)))
    }
}
