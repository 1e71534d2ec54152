//! What the plan's floors are colored by, and the picture and the beads that this makes.

use eframe::egui::{Color32, ColorImage};
use glam::{IVec2, Vec3};
use hitlab_render::{Color, Mark};
use hitlab_sim::quantile::percentile;

use super::floor_plan::{FloorPixel, FloorPlan};
use crate::editor::ui::color;

/// A greater difference in height between two pixels is drawn as an edge.
const EDGE_M: f32 = 0.5;
const BEAD_RADIUS_M: f32 = 0.2;
/// A larger map shows only some of its places in 3D.
const MOST_BEADS: usize = 40_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PlanLayer {
    #[default]
    Advantage,
    Share,
    Depth,
    Sight,
    Kills,
    Places,
}

impl PlanLayer {
    pub const NAMES: [(Self, &str); 6] = [
        (Self::Advantage, "Peeker's advantage"),
        (Self::Share, "Netcode's share"),
        (Self::Depth, "Behind cover"),
        (Self::Sight, "Sight lines"),
        (Self::Kills, "Kills"),
        (Self::Places, "Spawns"),
    ];

    /// Whether the angle map colors it.
    pub fn is_of_angles(self) -> bool {
        matches!(self, Self::Advantage | Self::Share | Self::Depth)
    }
}

pub struct PlanShading {
    pub title: &'static str,
    pub unit: &'static str,
    /// What gray means.
    pub absence: &'static str,
    /// For each of the terrain's places.
    pub values: Vec<Option<f32>>,
    /// The ends of the color scale. The highest few values lie beyond it, so that they do not flatten the rest.
    pub range: [f32; 2],
}

impl PlanShading {
    /// `measured` has the feet of places. `None` if nothing was measured.
    pub fn new(
        plan: &FloorPlan,
        [title, unit, absence]: [&'static str; 3],
        measured: impl Iterator<Item = (Vec3, f32)>,
    ) -> Option<Self> {
        let mut values = vec![None; plan.terrain.graph.places.len()];
        for (place, value) in
            measured.filter_map(|(feet, value)| Some((plan.terrain.place_near(feet, |_| true)?, value)))
        {
            values[place as usize] = Some(value);
        }
        let known = || values.iter().flatten().copied();
        let range = [known().reduce(f32::min)?, percentile(known().map(f64::from), 98)? as f32];
        Some(Self { title, unit, absence, values, range })
    }

    fn color_of(&self, place: u32) -> Option<Color32> {
        let [low, high] = self.range;
        let value = self.values[place as usize]?;
        Some(color::heat(if high > low { (value - low) / (high - low) } else { 1.0 }))
    }
}

/// For the 3D view: a bead over each place that has a value and is not cut away.
pub fn beads(plan: &FloorPlan, shading: &PlanShading) -> Vec<Mark> {
    let bead = |place: u32| {
        let at = Some(plan.feet(place) + Vec3::Y * BEAD_RADIUS_M).filter(|at| at.y < plan.cut_m)?;
        Some(Mark::Bead { at, color: Color(shading.color_of(place)?.to_array()), radius_m: BEAD_RADIUS_M })
    };
    let stride = shading.values.iter().flatten().count().div_ceil(MOST_BEADS);
    (0..shading.values.len() as u32).filter_map(bead).step_by(stride).collect()
}

/// Floors with no value are gray, and lighter the higher they are. Walls and drops are outlined.
pub fn picture(plan: &FloorPlan, shading: Option<&PlanShading>) -> ColorImage {
    let [lowest, highest] = plan.bounds.map(|corner| corner.y);
    let fill = |floor: FloorPixel| {
        let height = ((floor.height_m - lowest) / (highest - lowest).max(4.0)).clamp(0.0, 1.0);
        let gray = || color::HOVER.lerp_to_gamma(color::TEXT_FAINT, height * 0.7);
        shading.and_then(|shading| shading.color_of(floor.place)).unwrap_or_else(gray)
    };
    let paint = |pixel: IVec2| {
        let mut around =
            [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].into_iter().filter_map(|step| plan.pixel(pixel + step));
        match plan.pixel(pixel) {
            Some(floor) if around.any(|other| other.height_m - floor.height_m > EDGE_M) => color::PANEL,
            Some(floor) => fill(floor),
            None if around.next().is_some() => color::TEXT,
            None => color::WELL,
        }
    };
    let pixels = (0..plan.size.y).flat_map(|y| (0..plan.size.x).map(move |x| IVec2::new(x, y)));
    ColorImage::new([plan.size.x as usize, plan.size.y as usize], pixels.map(paint).collect())
}
