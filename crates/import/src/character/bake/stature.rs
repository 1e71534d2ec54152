//! A humanoid brought to its height in meters, with its soles on the floor.

use glam::{Affine3A, Vec3};
use hitlab_sim::assets::rig::Joint;
use hitlab_sim::model::bounds_of;

use crate::character::error::CharacterError;
use crate::character::humanoid::Humanoid;

/// A model within these heights is taken to be the size that it says.
const PEOPLE_M: std::ops::RangeInclusive<f32> = 1.0..=2.6;
const USUAL_M: f32 = 1.8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stature {
    /// By the file's own unit of length.
    pub declared_m: f32,
    pub height_m: f32,
}

impl Stature {
    /// What was assumed, if anything was.
    pub fn note(&self) -> Option<String> {
        let Self { declared_m, height_m } = self;
        (declared_m != height_m).then(|| {
            format!(
                "the file makes it {declared_m:.2} m tall, so it is scaled to {height_m:.2} m; --height sets another"
            )
        })
    }
}

pub fn stand_on_floor(body: &mut Humanoid, wanted_m: Option<f32>) -> Result<Stature, CharacterError> {
    let [low, high] = bounds_of(body.model.posed(&body.neutral)).ok_or(CharacterError::NoMesh)?;
    // A cape or a tail may hang below the soles.
    let ankles = body.between(Joint::LeftFoot, Joint::RightFoot).y;
    let floor = low.y.clamp(ankles - 0.6 * body.leg_length(), ankles);
    let declared_m = high.y - floor;
    if !(1.0..=20.0).contains(&(declared_m / body.leg_length())) {
        return Err(CharacterError::NotHumanoid("its mesh is not the size of its skeleton".into()));
    }
    // Centimeters are often taken for meters on the way out of a modeling program, and the reverse.
    let plausible = [1.0, 0.01, 100.0].map(|unit| declared_m * unit).into_iter().find(|size| PEOPLE_M.contains(size));
    let height_m = wanted_m.or(plausible).unwrap_or(USUAL_M);
    let pelvis = body.place(Joint::Pelvis).with_y(0.0);
    let origin = if pelvis.length() < 0.15 * declared_m { Vec3::ZERO } else { pelvis };
    let scale = Affine3A::from_scale(Vec3::splat(height_m / declared_m));
    body.move_by(scale * Affine3A::from_translation(-origin.with_y(floor)));
    Ok(Stature { declared_m, height_m })
}
