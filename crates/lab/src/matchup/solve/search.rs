//! The search for an edit. It finds which way each field helps, scales them all by one factor, and then trims one at a
//! time. Every step plays the same seeds, so that steps differ by the edit and little else.

use hitlab_sim::assets::weapon::Weapon;

use super::lever;
use crate::harness::{Difference, Metric};
use crate::matchup::fight::FightResult;
use crate::matchup::record::samples;

/// A field is tried at this factor and at its inverse, to see which way helps.
const PROBE: f64 = 2.0;
/// A field that makes no difference passes for one that does this often.
const FALSE_EFFECT_RATE: f64 = 0.02;
/// The factors that are tried in turn until one passes the goal. The last is the most that a field is scaled by.
const REACHES: [f64; 5] = [1.1, 1.25, 1.6, 2.5, 4.0];
const HALVINGS: usize = 6;
/// The search ends this near the goal.
const CLOSE: f64 = 0.015;
/// How much better off A ends than B, from −1 to 1. It still moves where one side wins every fight.
const MARGIN: Metric = Metric::mean("margin", "Margin", "").signed();

/// The search was cancelled.
pub struct Stopped;

/// Plays so many fights with a weapon, or none if they cannot be played.
type PlayFights<'a> = &'a dyn Fn(&Weapon, usize) -> Result<Vec<FightResult>, Stopped>;

pub struct FoundEdit {
    pub weapon: Weapon,
    /// On the search's own seeds.
    pub win_rate: f64,
    /// Whether some edit lay on the other side of the goal.
    pub was_passed: bool,
    pub idle_fields: Vec<String>,
    pub fights: usize,
}

#[derive(Clone)]
struct TriedEdit {
    /// The logarithm of each field's factor.
    logs: Vec<f64>,
    weapon: Weapon,
    /// Its win rate less the goal.
    excess: f64,
}

pub struct EditSearch<'a> {
    weapon: &'a Weapon,
    fields: &'a [&'a str],
    goal: f64,
    fights: usize,
    play: PlayFights<'a>,
    progress: &'a dyn Fn(f32),
    tried: Vec<TriedEdit>,
    played: usize,
}

impl<'a> EditSearch<'a> {
    pub fn new(
        weapon: &'a Weapon,
        fields: &'a [&'a str],
        goal: f64,
        fights: usize,
        play: PlayFights<'a>,
        progress: &'a dyn Fn(f32),
    ) -> Self {
        Self { weapon, fields, goal, fights, play, progress, tried: Vec::new(), played: 0 }
    }

    /// `None` if not even the weapon as it is has a fight.
    pub fn run(mut self) -> Result<Option<FoundEdit>, Stopped> {
        let count = self.fields.len();
        let Some(start) = self.try_edit(vec![0.0; count])? else { return Ok(None) };
        let mut idle_fields = Vec::new();
        if start.excess.abs() > CLOSE {
            let helps = (0..count).map(|field| self.probe(field)).collect::<Result<Vec<f64>, _>>()?;
            idle_fields.extend((0..count).filter(|field| helps[*field] == 0.0).map(|field| self.fields[field].into()));
            self.follow(&helps)?;
            for field in (0..count).filter(|field| helps[*field] != 0.0 && count - idle_fields.len() > 1) {
                let alone: Vec<f64> = (0..count).map(|other| if other == field { helps[field] } else { 0.0 }).collect();
                self.follow(&alone)?;
            }
        }
        let best = self.best();
        let was_passed = self.tried.iter().any(|edit| edit.excess * start.excess < 0.0);
        let win_rate = self.goal + best.excess;
        Ok(Some(FoundEdit { weapon: best.weapon, win_rate, was_passed, idle_fields, fights: self.played }))
    }

    /// The nearest to the goal. Of those that are as near as the search looks, it is the first that was tried.
    fn best(&self) -> TriedEdit {
        let miss = |edit: &&TriedEdit| edit.excess.abs().max(CLOSE);
        self.tried.iter().min_by(|a, b| miss(a).total_cmp(&miss(b))).expect("the start was tried").clone()
    }

    /// 1 if more of a field helps A, −1 if less does, and 0 if neither clearly does.
    fn probe(&mut self, field: usize) -> Result<f64, Stopped> {
        let mut margins = Vec::new();
        for factor in [1.0 / PROBE, PROBE] {
            // A value such as a falloff's range may not move that far without breaking a rule.
            let mut nearer = [1.0, 0.5, 0.25, 0.0].into_iter().map(|power| libm::pow(factor, power));
            let weapon = nearer.find_map(|it| lever::scaled(self.weapon, [(self.fields[field], it)].into_iter()));
            let fights = self.fight(weapon.as_ref().unwrap_or(self.weapon))?;
            margins.push(samples(fights.iter().map(|fight| f64::from(fight.sides[0].life - fight.sides[1].life))));
        }
        let difference = Difference::between(&MARGIN, &margins[0], &margins[1], true);
        let clear = difference.filter(|difference| difference.p.is_some_and(|p| p < FALSE_EFFECT_RATE));
        Ok(clear.map_or(0.0, |difference| difference.change().signum()))
    }

    /// From the best edit so far, scales each field in the way that `helps` gives until the goal is passed, and closes
    /// in on it by halves.
    fn follow(&mut self, helps: &[f64]) -> Result<(), Stopped> {
        let from = self.best();
        let most = libm::log(REACHES[REACHES.len() - 1]);
        let logs_at = |step: f64| -> Vec<f64> {
            let moved = |(log, help): (&f64, &f64)| (log - help * step * from.excess.signum()).clamp(-most, most);
            from.logs.iter().zip(helps).map(moved).collect()
        };
        let (mut reaches, mut halvings) = (REACHES.into_iter().map(libm::log), 0..HALVINGS);
        let (mut short, mut past) = (0.0, None);
        while self.best().excess.abs() > CLOSE {
            let halfway = |past| halvings.next().map(|_| f64::midpoint(short, past));
            let Some(step) = past.map_or_else(|| reaches.next(), halfway) else { break };
            match self.try_edit(logs_at(step))? {
                Some(edit) if edit.excess * from.excess > 0.0 => short = step,
                _ => past = Some(step),
            }
        }
        Ok(())
    }

    /// `None` for an edit that is no valid weapon, or cannot be played.
    fn try_edit(&mut self, logs: Vec<f64>) -> Result<Option<TriedEdit>, Stopped> {
        let factors = self.fields.iter().copied().zip(logs.iter().copied().map(libm::exp));
        let Some(weapon) = lever::scaled(self.weapon, factors) else { return Ok(None) };
        if let Some(known) = self.tried.iter().find(|edit| edit.weapon == weapon) {
            return Ok(Some(known.clone()));
        }
        let fights = self.fight(&weapon)?;
        let excess = fights.iter().map(FightResult::score).sum::<f64>() / fights.len() as f64 - self.goal;
        let edit = (!fights.is_empty()).then_some(TriedEdit { logs, weapon, excess });
        self.tried.extend(edit.clone());
        Ok(edit)
    }

    fn fight(&mut self, weapon: &Weapon) -> Result<Vec<FightResult>, Stopped> {
        let fights = (self.play)(weapon, self.fights)?;
        self.played += fights.len();
        // The number of steps is not known ahead, so the share nears 1 and never gets there.
        let usual = (self.fights * (2 * self.fields.len() + 4)) as f32;
        (self.progress)(1.0 - libm::expf(-(self.played as f32) / usual));
        Ok(fights)
    }
}
