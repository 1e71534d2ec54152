//! What a hit takes, by range, zone, armor and cover.

use hitlab_schema::{Problems, choice, record};

use crate::assets::zone::Zone;

const MOST_CORNERS: usize = 1000;

record! {
    /// What a hit takes from its victim.
    pub struct Damage {
        /// Damage of one pellet at 0 m, before multipliers.
        base: f64 = 30.0 => ("Base damage", "HP", 0.0..=100000.0),
        /// Pellets in one shot. Each scatters and is rounded on its own.
        pellets: u32 = 1 => ("Pellets", "", 1..=64),
        /// Multiplier for a hit on the head.
        head: f64 = 1.0 => ("Head", "×", 0.0..=100.0),
        /// Multiplier for a hit on the chest.
        chest: f64 = 1.0 => ("Chest", "×", 0.0..=100.0),
        /// Multiplier for a hit on the stomach.
        stomach: f64 = 1.0 => ("Stomach", "×", 0.0..=100.0),
        /// Multiplier for a hit on an arm.
        arms: f64 = 1.0 => ("Arms", "×", 0.0..=100.0),
        /// Multiplier for a hit on a leg.
        legs: f64 = 1.0 => ("Legs", "×", 0.0..=100.0),
        /// The share of damage that gets through armor, which covers all but the legs.
        armor_passes: f64 = 1.0 => ("Armor passes", "×", 0.0..=1.0),
        /// Multiplies what a hit takes from a shield. What is left of the hit when the shield breaks is not multiplied.
        shield if set: f64 = 1.0 => ("Against shield", "×", 0.01..=100.0),
        /// Applied last, to each pellet.
        rounding: Rounding = Rounding::Exact => ("Rounding"),
        /// How damage changes with range.
        falloff: Falloff = Falloff::Flat => ("Falloff"),
    }
    check = check_falloff;
}

impl Damage {
    pub fn multiplier(&self, zone: Zone) -> f64 {
        match zone {
            Zone::Head => self.head,
            Zone::Chest => self.chest,
            Zone::Stomach => self.stomach,
            Zone::Arms => self.arms,
            Zone::Legs => self.legs,
        }
    }

    /// Sets base damage, and has each step or point of the falloff keep its share of it.
    pub fn rebase(&mut self, base: f64) {
        let old = std::mem::replace(&mut self.base, base);
        // To six digits, so that nine tenths of 34 is written 30.6. A level stretch stays level.
        let scaled = |damage: f64| format!("{:.5e}", damage * base / old).parse().unwrap_or(damage);
        let follow = |damage: &mut f64| *damage = if *damage == old { base } else { scaled(*damage) };
        match &mut self.falloff {
            _ if old == 0.0 => {}
            Falloff::Steps(steps) => steps.iter_mut().for_each(|step| follow(&mut step.damage)),
            Falloff::Linear(points) => points.iter_mut().for_each(|point| follow(&mut point.damage)),
            Falloff::Flat | Falloff::Exponential { .. } => {}
        }
    }

    /// The range and the damage of a linear falloff's first point.
    pub fn first_point(&self) -> Option<[f64; 2]> {
        let Falloff::Linear(points) = &self.falloff else { return None };
        points.first().map(|point| [point.at_m, point.damage])
    }

    /// The first point, if damage was level up to it `before` and base damage has since moved without it.
    pub fn point_left_behind(&self, before: &Self) -> Option<[f64; 2]> {
        let point = self.first_point()?;
        (self.base != before.base && point[1] == before.base && before.first_point() == Some(point)).then_some(point)
    }

    /// Says where damage first grows with range. A few guns mean that; mostly base damage was lowered alone.
    pub fn rise(&self) -> Option<String> {
        let corners: Vec<[f64; 2]> = [[0.0, self.base]].into_iter().chain(self.falloff.corners()).collect();
        let pair = corners.windows(2).find(|pair| pair[1][1] > pair[0][1])?;
        let ([near_m, near], [far_m, far]) = (pair[0], pair[1]);
        Some(format!("damage rises with range, from {near} at {near_m} m to {far} at {far_m} m"))
    }
}

choice! {
    /// How a pellet's damage becomes a whole number.
    #[derive(Copy, Eq)]
    pub enum Rounding {
        /// Keeps fractions.
        Exact,
        /// Drops the fraction.
        Down,
        /// Takes the nearest whole number; halves go up.
        Nearest,
    }
}

choice! {
    /// How damage changes with range.
    pub enum Falloff {
        /// The same damage at any range.
        Flat,
        /// Base damage up to the first step, then each step's damage.
        Steps(Vec<Step>),
        /// Straight lines from base damage at 0 m through each point, and level after the last.
        Linear(Vec<Point>),
        /// Loses the same share over each stretch, continuously.
        Exponential {
            /// The share of damage left after one stretch.
            keeps: f64 = 0.98 => ("Keeps", "×", 0.0..=1.0),
            /// The length of a stretch.
            every_m: f64 = 12.7 => ("Every", "m", 0.01..=10000.0),
        },
    }
}

record! {
    /// A range from which damage changes.
    #[derive(Copy)]
    pub struct Step {
        /// The step holds from this range on, inclusive.
        from_m: f64 = 20.0 => ("From", "m", 0.0..=10000.0),
        /// Takes the place of base damage.
        damage: f64 = 25.0 => ("Damage", "HP", 0.0..=100000.0),
    }
}

record! {
    /// A corner of the damage curve.
    #[derive(Copy)]
    pub struct Point {
        /// The corner's range.
        at_m: f64 = 20.0 => ("At", "m", 0.0..=10000.0),
        /// Takes the place of base damage.
        damage: f64 = 25.0 => ("Damage", "HP", 0.0..=100000.0),
    }
}

impl Falloff {
    /// The range and damage of each step or point.
    pub fn corners(&self) -> Vec<[f64; 2]> {
        match self {
            Self::Steps(steps) => steps.iter().map(|step| [step.from_m, step.damage]).collect(),
            Self::Linear(points) => points.iter().map(|point| [point.at_m, point.damage]).collect(),
            Self::Flat | Self::Exponential { .. } => Vec::new(),
        }
    }

    /// Such as `in a line to 40 at 25 m, 28 at 60 m`.
    pub fn in_words(&self) -> String {
        let listed = |word: &str| {
            let corners = self.corners().into_iter().map(|[range_m, damage]| format!("{damage} {word} {range_m} m"));
            corners.collect::<Vec<_>>().join(", ")
        };
        match self {
            Self::Exponential { keeps, every_m } => format!("keeps {keeps}× every {every_m} m"),
            Self::Steps(steps) if !steps.is_empty() => format!("in steps to {}", listed("from")),
            Self::Linear(points) if !points.is_empty() => format!("in a line to {}", listed("at")),
            Self::Flat | Self::Steps(_) | Self::Linear(_) => "none".to_owned(),
        }
    }
}

fn check_falloff(damage: &Damage, problems: &mut Problems) {
    problems.fits("falloff", &damage.falloff.corners(), MOST_CORNERS);
    let field = if matches!(damage.falloff, Falloff::Steps(_)) { "from_m" } else { "at_m" };
    for (index, pair) in damage.falloff.corners().windows(2).enumerate() {
        let (before, range) = (pair[0][0], pair[1][0]);
        if range <= before {
            problems.add(
                format!("falloff.{}.{field}", index + 1),
                format!("falloff must be sorted by rising range, but {range} m comes after {before} m"),
            );
        }
    }
}

record! {
    /// How much cover a hitscan shot goes through.
    #[derive(Copy)]
    pub struct Penetration {
        /// The most cover that a shot passes, summed along its path. 0 stops at any wall.
        thickness_m: f32 = 0.0 => ("Thickness", "m", 0.0..=10.0),
        /// The share of damage left after each piece of cover.
        keeps: f32 = 0.5 => ("Keeps", "×", 0.0..=1.0),
    }
}
