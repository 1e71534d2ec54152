//! The angle map: every corner of a map that can be peeked, the places that hold it, and what the netcode does there.
//!
//! A figure has two parts. The delay between the two screens is measured at one plain corner, with the real server and clients. The
//! head start that an angle's shape gives is rehearsed at each, with the real movement step and hitboxes and no network.

mod corners;
mod rehearsal;
mod stands;
mod takes;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use corners::{CornerFinder, SightEdge};
use glam::{Vec3, Vec3Swizzles};
use hitlab_sim::assets::map::Spot;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::bots::navigation::Terrain;
use hitlab_sim::game::body::{SHOOTER, VICTIM};
use hitlab_sim::sim::Sim;
use hitlab_sim::time::Span;
use rayon::prelude::*;
use rehearsal::{Rehearsal, Rehearsed};
use stands::Stands;
use takes::Takes;

use super::progress::StageProgress;

/// Angles whose corners are this near, over the ground and in height, are at one corner.
const SAME_CORNER_M: [f32; 2] = [1.5, 2.5];
/// How many of a holder's or a corner's sight edges are tried, from the worst by estimate, before it is given up.
const MOST_TRIES: usize = 24;
/// How many of a holder's sight edges, from the worst to the mildest, stand for all of them.
const SAMPLES: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct AngleMap {
    /// The worst, worst first, and one for each corner.
    pub angles: Vec<Angle>,
    /// How many corners can be peeked in all.
    pub corners: usize,
    /// The part of every advantage that comes from the network and the displays.
    pub delay_ms: f32,
    /// The mean of the places' netcode shares.
    pub netcode_share: Option<f32>,
    /// Every place in play.
    pub places: Vec<PlaceRisk>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Angle {
    /// The players' feet. Give it a name and add it to the map's `spots` to save it.
    pub spot: Spot,
    /// Eyes.
    pub holder: Vec3,
    pub peeker_from: Vec3,
    pub peeker_to: Vec3,
    /// Where the line between the two eyes clears the cover.
    pub corner: Vec3,
    /// How much sooner the peeker's screen shows any part of the holder than the reverse.
    pub advantage_ms: f32,
    /// The part of that which there would be with no delay at all. The rest is the map's `delay_ms`.
    pub geometry_ms: f32,
    /// How far behind this cover one who runs back can be hit. `None` if the weapon never hit.
    pub depth_m: Option<f32>,
    /// Which moment of the run's animation the figure is for: a typical one.
    take: usize,
}

/// What a level is colored by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlaceRisk {
    pub feet: Vec3,
    /// The floor that it stands for.
    pub area_m2: f32,
    /// The worst peek at someone who holds here. `None` where there is no corner to hold.
    pub advantage_ms: Option<f32>,
    /// Over all peeks at someone who holds here, the netcode's mean share in who sees whom first: its delay, over that
    /// plus the head start which the corner gives to either player.
    pub netcode_share: Option<f32>,
    /// How far behind cover someone who ducks away here can be hit. `None` where there is no cover.
    pub depth_m: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoAngleMap {
    #[error("it was cancelled")]
    Cancelled,
    #[error("no spawn stands on a floor that a player can walk on")]
    NoFloor,
    #[error("the links deliver too little for a peek to be played")]
    DeadLink,
}

struct AngleJob<'a> {
    cancel: &'a AtomicBool,
    progress: &'a (dyn Fn(f32) + Sync),
}

impl AngleJob<'_> {
    /// `work` for each piece, on every core and in order.
    fn stage<P: Sync, T: Send>(
        &self,
        pieces: &[P],
        shares: Range<f32>,
        work: impl Fn(&P) -> T + Sync,
    ) -> Result<Vec<T>, NoAngleMap> {
        let progress = StageProgress::new(pieces.len(), shares, self.progress);
        let piece = |piece| (!self.cancel.load(Relaxed)).then(|| work(piece)).inspect(|_| progress.count_one());
        pieces.par_iter().map(piece).collect::<Option<_>>().ok_or(NoAngleMap::Cancelled)
    }
}

impl AngleMap {
    /// The first seat peeks and the second holds. It lists at most `listed` angles, and tells `progress` the share done.
    pub fn survey(
        setup: &Setup,
        listed: usize,
        cancel: &AtomicBool,
        progress: &(dyn Fn(f32) + Sync),
    ) -> Result<Self, NoAngleMap> {
        let (job, takes, plain) = (AngleJob { cancel, progress }, Takes::new(setup), Takes::at_the_plain_corner(setup));
        let played = job.stage(&Takes::ALL, 0.0..0.03, |take| plain.played(*take))?;
        let rehearsal = Rehearsal::new(setup, played.into_iter().flatten().collect()).ok_or(NoAngleMap::DeadLink)?;
        let depth_m =
            job.stage(&Takes::ALL, 0.03..0.05, |take| takes.depth_m(*take))?.into_iter().flatten().reduce(f32::max);
        let terrain = Terrain::survey(&setup.map, &rehearsal.rules.world, rehearsal.rules.character(SHOOTER));
        let stands = Stands::new(&terrain).ok_or(NoAngleMap::NoFloor)?;
        let finder = CornerFinder { rules: &rehearsal.rules, stands: &stands };
        let holders: Vec<usize> = (0..stands.feet.len()).collect();
        let edges = job.stage(&holders, 0.05..0.3, |holder| finder.edges_seen_by(*holder))?;

        let worst = |edges: &Vec<&SightEdge>| {
            // The worst by estimate often have no room for their run, so the tries thin out toward the mild ones.
            let tries = (0..MOST_TRIES.min(edges.len()))
                .map(|count| count.max(count * count * edges.len() / MOST_TRIES.pow(2)));
            tries.map(|index| edges[index]).find_map(|edge| rehearsal.roughly(edge, finder.dash(edge)?))
        };
        let held_edges = grouped(&edges, |edge| edge.holder);
        let by_holder = job.stage(&held_edges, 0.3..0.45, |edges| (edges[0].holder, worst(edges)))?;
        let share = |edges: &Vec<&SightEdge>| Some((edges[0].holder, netcode_share(edges, &finder, &rehearsal)?));
        let shares: BTreeMap<_, _> = job.stage(&held_edges, 0.45..0.65, share)?.into_iter().flatten().collect();
        let by_corner =
            job.stage(&grouped(&edges, |edge| edge.corner.floor().as_ivec3().to_array()), 0.65..0.8, worst)?;
        let deepest =
            |edges: &Vec<&SightEdge>| (edges[0].hidden, depth_m.map(|most_m| finder.deepest_m(edges, most_m)));
        let depths: BTreeMap<_, _> =
            job.stage(&grouped(&edges, |edge| edge.hidden), 0.8..0.85, deepest)?.into_iter().collect();

        let held: BTreeMap<_, _> =
            by_holder.iter().filter_map(|(holder, peek)| Some((*holder, peek.as_ref()?.advantage_ms))).collect();
        let risk = |(place, stand): (usize, usize)| PlaceRisk {
            feet: terrain.graph.places[place].feet,
            area_m2: terrain.graph.places[place].area_m2,
            advantage_ms: held.get(&stand).copied(),
            netcode_share: shares.get(&stand).copied(),
            depth_m: depths.get(&stand).copied().flatten(),
        };
        let pool = by_holder.into_iter().map(|(_, peek)| peek).chain(by_corner).flatten().collect();
        let peeks = worst_of_each_corner(pool, listed, &rehearsal, &job)?;
        let angle = |(peek, number): (&Rehearsed, usize)| {
            let depth_m = depth_m.map(|most_m| finder.room_m(peek.holder, peek.seen_at, -peek.dash.heading(), most_m));
            Angle::new(&rehearsal, peek, number, depth_m)
        };
        progress(1.0);
        Ok(Self {
            angles: peeks.iter().take(listed).zip(1..).map(angle).collect(),
            corners: peeks.len(),
            delay_ms: rehearsal.delay.ms() as f32,
            netcode_share: mean(shares.values().copied()),
            places: stands.places().map(risk).collect(),
        })
    }
}

impl Angle {
    fn new(Rehearsal { rules, delay, .. }: &Rehearsal, peek: &Rehearsed, number: usize, depth_m: Option<f32>) -> Self {
        let eye = |player, feet: Vec3| feet + Vec3::Y * rules.character(player).eye_m;
        let (holder, from, to) = (peek.holder, peek.dash.from, peek.dash.to);
        Self {
            spot: Spot {
                name: format!("angle-{number}"),
                holder: holder.into(),
                peeker_from: from.into(),
                peeker_to: to.into(),
            },
            holder: eye(VICTIM, holder),
            peeker_from: eye(SHOOTER, from),
            peeker_to: eye(SHOOTER, to),
            corner: peek.corner,
            advantage_ms: peek.advantage_ms,
            geometry_ms: peek.advantage_ms - delay.ms() as f32,
            depth_m,
            take: peek.take.expect("a listed angle has been rehearsed exactly"),
        }
    }

    /// The peek at its start, on the real server and clients, and how long it is worth watching. The first player peeks
    /// and the second holds; take the controls of either to play it.
    pub fn play(&self, setup: &Setup) -> (Sim, Span) {
        Takes::at(setup, &self.spot).watch(self.take)
    }

    /// The advantage in that same peek, played to its end. `None` if the links never let it finish.
    pub fn played_advantage_ms(&self, setup: &Setup) -> Option<f64> {
        Takes::at(setup, &self.spot).peek(self.take).value("advantage_ms")
    }
}

fn netcode_share(edges: &[&SightEdge], finder: &CornerFinder, rehearsal: &Rehearsal) -> Option<f32> {
    let (stride, delay_ms) = (edges.len().div_ceil(SAMPLES), rehearsal.delay.ms() as f32);
    let peeks =
        edges.iter().skip(stride / 2).step_by(stride).filter_map(|edge| rehearsal.roughly(edge, finder.dash(edge)?));
    mean(peeks.map(|peek| delay_ms.abs() / (delay_ms.abs() + (peek.advantage_ms - delay_ms).abs()).max(f32::EPSILON)))
}

fn mean(shares: impl Iterator<Item = f32>) -> Option<f32> {
    let (sum, count) = shares.fold((0.0, 0.0), |(sum, count), share| (sum + share, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// Each group has the worst by estimate first.
fn grouped<K: Ord>(edges: &[Vec<SightEdge>], key: impl Fn(&SightEdge) -> K) -> Vec<Vec<&SightEdge>> {
    let mut groups = BTreeMap::<K, Vec<&SightEdge>>::new();
    edges.iter().flatten().for_each(|edge| groups.entry(key(edge)).or_default().push(edge));
    groups.values_mut().for_each(|group| group.sort_by(|a, b| b.leverage.total_cmp(&a.leverage)));
    groups.into_values().collect()
}

/// Worst first. The first `listed` are rehearsed exactly, which may change their order, until the list stands.
fn worst_of_each_corner(
    mut pool: Vec<Rehearsed>,
    listed: usize,
    rehearsal: &Rehearsal,
    job: &AngleJob,
) -> Result<Vec<Rehearsed>, NoAngleMap> {
    let mut share = 0.85;
    loop {
        pool.sort_by(|a, b| b.advantage_ms.total_cmp(&a.advantage_ms));
        let mut worst: Vec<usize> = Vec::new();
        for (index, peek) in pool.iter().enumerate() {
            let is_apart = |other: &usize| {
                let away = pool[*other].corner - peek.corner;
                away.xz().length() > SAME_CORNER_M[0] || away.y.abs() > SAME_CORNER_M[1]
            };
            if worst.iter().all(is_apart) {
                worst.push(index);
            }
        }
        let rough: Vec<usize> =
            worst.iter().take(listed).copied().filter(|index| pool[*index].take.is_none()).collect();
        if rough.is_empty() {
            return Ok(worst.into_iter().map(|index| pool[index]).collect());
        }
        let next = share + (1.0 - share) / 4.0;
        let exact = job.stage(&rough, share..next, |index| rehearsal.exactly(&pool[*index]))?;
        rough.into_iter().rev().for_each(|index| _ = pool.remove(index));
        pool.extend(exact.into_iter().flatten());
        share = next;
    }
}
