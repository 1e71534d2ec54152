//! What a workspace keeps for this user and this project, from one start to the next.

use std::ops::RangeInclusive;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::platform::log::OrLog;

/// Each entry stands alone: one that cannot be read costs no other, and one that a later release wrote is kept for it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WorkspaceMemory(serde_json::Map<String, serde_json::Value>);

impl WorkspaceMemory {
    /// JSON cannot hold a path that is not Unicode, so a value with one is forgotten.
    pub fn put(&mut self, key: &str, value: impl Serialize) {
        self.0.insert(key.to_owned(), serde_json::to_value(value).unwrap_or_default());
    }

    /// The file may have been edited, so the caller holds numbers to their ranges.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        let kept = self.0.get(key).filter(|value| !value.is_null())?;
        T::deserialize(kept).map_err(|error| format!("`{key}` is not remembered: {error}")).or_log()
    }

    pub fn within(&self, key: &str, range: RangeInclusive<f64>) -> Option<f64> {
        self.get(key).filter(|number| range.contains(number))
    }

    /// A choice that is kept by its name.
    pub fn one_of<T, const N: usize>(&self, key: &str, names: [&str; N], choices: [T; N]) -> Option<T> {
        let kept: String = self.get(key)?;
        names.into_iter().zip(choices).find(|(name, _)| *name == kept).map(|(_, choice)| choice)
    }

    /// Leaves `value` as it is if nothing is kept for it.
    pub fn fill<T: DeserializeOwned>(&self, key: &str, value: &mut T) {
        if let Some(kept) = self.get(key) {
            *value = kept;
        }
    }
}
