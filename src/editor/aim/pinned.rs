//! The profile that the edited one is compared with.

use std::sync::Arc;

use hitlab_aim::settings::AimProfile;

use crate::editor::documents::Library;

/// A copy of a profile as it was when it was pinned.
pub struct Pinned {
    pub name: String,
    pub profile: Arc<AimProfile>,
}

impl Pinned {
    pub fn as_saved(library: &Library<AimProfile>) -> Self {
        let saved = library.selected().saved_value().map(|saved| Arc::new(saved.clone()));
        Self { name: "as saved".to_owned(), profile: saved.unwrap_or_else(|| library.value().clone()) }
    }
}
