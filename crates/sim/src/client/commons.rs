//! What several clients in one process would each work out alike from the same bytes. Sharing it changes no result:
//! a client is only ever handed what it would have made of its own packets.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::game::rules::Rules;
use crate::net::delta::DecodedSnapshots;

/// A clone is the same commons.
#[derive(Clone, Default)]
pub struct Commons(Arc<Mutex<CommonWork>>);

#[derive(Default)]
pub(super) struct CommonWork {
    pub snapshots: DecodedSnapshots,
    rules: Option<Arc<Rules>>,
}

impl Commons {
    pub(super) fn lock(&self) -> MutexGuard<'_, CommonWork> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl CommonWork {
    /// Poses are shared only among those who hold the very same rules.
    pub fn adopt(&mut self, rules: Rules) -> Arc<Rules> {
        self.rules.take_if(|known| **known != rules);
        self.rules.get_or_insert_with(|| Arc::new(rules)).clone()
    }
}
