//! The fights that have been played, by what was in them, so that none is played twice.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hitlab_sim::assets::bundle::ContentHash;
use rayon::prelude::*;

use super::fight::{FightResult, Matchup};
use super::record::MatchupRecord;

/// About 40 MB. Past it, the half of the matchups that were read longest ago are forgotten.
const MOST_FIGHTS: usize = 500_000;

/// Clones share their fights.
#[derive(Clone, Default)]
pub struct FightBook(Arc<SharedBook>);

#[derive(Default)]
struct SharedBook {
    pages: Mutex<BTreeMap<String, BookPage>>,
    reads: AtomicU64,
    played: AtomicU64,
}

/// One matchup's first fights, in whole pairs. B against A is the same page, read from the other side.
#[derive(Default)]
struct BookPage {
    fights: Vec<Option<FightResult>>,
    last_read: u64,
}

impl FightBook {
    /// Plays, on every core, what is lacking of each matchup's first `fights`. Returns false if it was cancelled, and
    /// keeps what was played until then.
    pub fn play(
        &self,
        matchups: &[Matchup],
        fights: usize,
        cancel: &AtomicBool,
        progress: &(dyn Fn(f32) + Sync),
    ) -> bool {
        let (fights, mut lacking) = (fights.next_multiple_of(2), BTreeMap::new());
        for (order, matchup) in matchups.iter().enumerate() {
            let (key, is_swapped) = key_of(matchup);
            let known = self.known(&key);
            if known < fights {
                lacking.entry(key).or_insert((order, is_swapped, known));
            }
        }
        // Even no work waits for a free core, behind another caller's fights.
        if lacking.is_empty() {
            return !cancel.load(Relaxed);
        }
        let mut lacking: Vec<_> = lacking.into_iter().collect();
        lacking.sort_by_key(|(_, (order, ..))| *order);
        let (all, done) = (lacking.iter().map(|(_, (.., known))| fights - known).sum::<usize>(), AtomicUsize::new(0));
        // The bridge takes them in order, so that a caller's first matchups are the first to be known.
        lacking.into_iter().par_bridge().for_each(|(key, (order, is_swapped, known))| {
            let mut matchup = matchups[order].clone();
            if is_swapped {
                matchup.sides.reverse();
            }
            let fight = |number: usize| {
                let result = (!cancel.load(Relaxed)).then(|| matchup.fight(number as u64))?;
                progress((done.fetch_add(1, Relaxed) + 1) as f32 / all as f32);
                Some(result)
            };
            let played: Vec<_> = (known..fights).into_par_iter().map(fight).collect();
            self.write(key, known, played.into_iter().map_while(|result| result).collect());
        });
        self.forget_the_oldest();
        !cancel.load(Relaxed)
    }

    /// How many fights [`Self::play`] would play, were no matchup listed twice.
    pub fn lacking(&self, matchups: &[Matchup], fights: usize) -> usize {
        matchups.iter().map(|matchup| fights.saturating_sub(self.known(&key_of(matchup).0))).sum()
    }

    /// Those of the matchup's first `most` fights that are known and took place.
    pub fn fights(&self, matchup: &Matchup, most: usize) -> Vec<FightResult> {
        let ((key, is_swapped), mut pages) = (key_of(matchup), self.pages());
        let Some(page) = pages.get_mut(&key) else { return Vec::new() };
        page.last_read = self.0.reads.fetch_add(1, Relaxed);
        // A's even fights are in the seat of B's odd ones.
        let fight = |number: usize| {
            let mut fight = page.fights[number ^ usize::from(is_swapped)]?;
            fight.sides.rotate_left(is_swapped.into());
            Some(fight)
        };
        (0..page.fights.len().min(most)).filter_map(fight).collect()
    }

    pub fn record(&self, matchup: &Matchup, most: usize) -> Option<MatchupRecord> {
        MatchupRecord::of(&self.fights(matchup, most))
    }

    /// How many fights it has played. What it knows changes only with this.
    pub fn played(&self) -> u64 {
        self.0.played.load(Relaxed)
    }

    fn pages(&self) -> MutexGuard<'_, BTreeMap<String, BookPage>> {
        self.0.pages.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn known(&self, key: &str) -> usize {
        self.pages().get(key).map_or(0, |page| page.fights.len())
    }

    fn write(&self, key: String, first: usize, mut fights: Vec<Option<FightResult>>) {
        fights.truncate(fights.len() / 2 * 2);
        let mut pages = self.pages();
        let page = pages.entry(key).or_default();
        page.last_read = self.0.reads.fetch_add(1, Relaxed);
        self.0.played.fetch_add(fights.len() as u64, Relaxed);
        // Another caller may have played some of them meanwhile, or had the page forgotten.
        if let Some(known) = page.fights.len().checked_sub(first) {
            page.fights.extend(fights.into_iter().skip(known));
        }
    }

    fn forget_the_oldest(&self) {
        let mut pages = self.pages();
        if pages.values().map(|page| page.fights.len()).sum::<usize>() > MOST_FIGHTS {
            let mut reads: Vec<u64> = pages.values().map(|page| page.last_read).collect();
            reads.sort_unstable();
            pages.retain(|_, page| page.last_read >= reads[reads.len() / 2]);
        }
    }
}

/// Its page, and whether that has the sides the other way around.
fn key_of(Matchup { venue, sides, distance_m, seed }: &Matchup) -> (String, bool) {
    let mut sides = sides.each_ref().map(|side| side.fingerprint());
    let is_swapped = sides[0] > sides[1];
    sides.sort();
    let all = format!("{} {sides:?} {distance_m} {seed:?}", venue.fingerprint());
    (ContentHash::of(all.as_bytes()).to_string(), is_swapped)
}
