//! The public face of a profile: text in, and nothing of the schema out.

use crate::assets::aim_profile::AimProfile;
use crate::assets::schema::Asset;

/// The settings of every stage, checked against their ranges. [`Default`] gives each field its documented default.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile(pub(super) AimProfile);

/// Why a text is not a profile. It displays the line, column and cause of each fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ProfileError(String);

impl Profile {
    /// Reads the text of a profile's `.ron` file. Fields that are left out take their defaults.
    pub fn from_ron(text: &str) -> Result<Self, ProfileError> {
        AimProfile::from_text(text).map(Self).map_err(|error| ProfileError(error.to_string()))
    }

    /// One of the profiles that ship with Hitlab, such as `"default"` or `"off"`.
    pub fn built_in(name: &str) -> Option<Self> {
        AimProfile::built_in(name).map(Self)
    }

    /// The name that the file gives it.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The most that magnetism bends a shot, given the weapon's own cone if it has one.
    ///
    /// A server should refuse a shot that leaves the shooter's crosshair by more.
    pub fn max_bend_deg(&self, weapon_cone_deg: Option<f32>) -> f32 {
        self.0.magnetism.bound_deg(weapon_cone_deg)
    }
}
