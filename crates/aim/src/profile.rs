//! Settings that have been checked, which is all that a chain accepts.

use hitlab_schema::Reflect;

use crate::settings::AimProfile;

/// The settings of every stage, checked against their ranges. [`Default`] gives each field its documented default.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile(pub(super) AimProfile);

/// Why a text or some settings make no profile. It displays the place and the cause of each fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ProfileError(String);

impl Profile {
    /// Checks settings that were built in code.
    ///
    /// ```
    /// use hitlab_aim::Profile;
    /// use hitlab_aim::settings::{AimProfile, Curve};
    ///
    /// let mut settings = AimProfile::default();
    /// settings.response.curve = Curve::Power { exponent: 2.5 };
    /// settings.rotational.hip.inner = 0.4;
    /// assert!(Profile::new(settings.clone()).is_ok());
    ///
    /// settings.dead_zone.inner = 2.0;
    /// let error = Profile::new(settings).unwrap_err();
    /// assert_eq!(error.to_string(), "dead_zone.inner is 2; it must be between 0 and 0.6");
    /// ```
    pub fn new(settings: AimProfile) -> Result<Self, ProfileError> {
        AimProfile::checked(&settings.to_value())
            .map(Self)
            .map_err(|problems| ProfileError(problems.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")))
    }

    /// Reads the text of a profile's `.ron` file. Fields that are left out take their defaults.
    #[cfg(feature = "ron")]
    pub fn from_ron(text: &str) -> Result<Self, ProfileError> {
        hitlab_schema::Asset::from_text(text).map(Self).map_err(|error| ProfileError(error.to_string()))
    }

    /// One of the profiles that ship with Hitlab, such as `"default"` or `"off"`.
    #[cfg(feature = "ron")]
    pub fn built_in(name: &str) -> Option<Self> {
        hitlab_schema::Asset::built_in(name).map(Self)
    }

    /// Every stage's settings.
    pub fn settings(&self) -> &AimProfile {
        &self.0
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
