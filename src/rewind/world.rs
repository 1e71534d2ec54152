//! The shapes that never move, which are the same at every moment.

use super::tree::Tree;
use super::{BodyId, Part, RecordError, bytes_of};

#[derive(Clone, Default)]
pub(super) struct World {
    pub parts: Vec<Part>,
    pub tree: Tree,
}

impl World {
    pub fn new(parts: Vec<Part>) -> Result<Self, RecordError> {
        for part in &parts {
            part.shape.validate().map_err(|cause| RecordError::Shape { body: BodyId::WORLD, part: part.id, cause })?;
        }
        let bounds: Vec<_> = parts.iter().map(|part| part.shape.resting_bounds()).collect();
        let mut tree = Tree::default();
        tree.regroup(&bounds);
        tree.fit(&bounds);
        Ok(Self { parts, tree })
    }

    pub fn bytes(&self) -> usize {
        bytes_of(&self.parts) + self.tree.bytes()
    }
}
