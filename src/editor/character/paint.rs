//! One frame's coverage, as dots on the figure.

use glam::Vec3;
use hitlab_import::character::{CoverageMeter, RayTally};
use hitlab_render::Mark;
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::body::BodyMotion;
use hitlab_sim::time::Instant;

use super::coverage::percent;
use super::zones::{AIR, UNCOVERED, in_scene};

/// Of each color. More would only cover each other.
const MOST_DOTS: usize = 12_000;

#[derive(Clone, PartialEq)]
pub struct PosedFigure {
    pub character: Character,
    pub motion: BodyMotion,
    pub time: Instant,
}

pub struct CoveragePaint {
    pub dots: Vec<Mark>,
    pub caption: String,
}

impl PosedFigure {
    /// `None` without a model.
    pub fn painted(&self) -> Option<CoveragePaint> {
        let Self { character, motion, time } = self;
        let found = CoverageMeter::new(character, character.rigged_model()?).mismatch(character, motion, *time);
        let dots = |points: Vec<(Vec3, Zone)>, ink| {
            let step = points.len().div_ceil(MOST_DOTS).max(1);
            let color = in_scene(ink);
            points.into_iter().step_by(step).map(move |(at, _)| Mark::Speck { at, color })
        };
        let tally: RayTally = found.by_zone.into_iter().sum();
        Some(CoveragePaint {
            dots: dots(found.air, AIR).chain(dots(found.uncovered, UNCOVERED)).collect(),
            caption: format!("This frame: {}% covered, {}% air", percent(tally.covered()), percent(tally.air())),
        })
    }
}
