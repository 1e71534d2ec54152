//! The shapes that never move, which are the same at every moment.

use super::body::validate;
use super::tree::Tree;
use super::{BodyId, Part, RecordError, bytes_of};

#[derive(Clone, Default)]
pub(super) struct StaticWorld {
    pub parts: Vec<Part>,
    pub tree: Tree,
}

impl StaticWorld {
    pub fn new(parts: Vec<Part>) -> Result<Self, RecordError> {
        validate(BodyId::WORLD, &parts)?;
        let bounds: Vec<_> = parts.iter().map(|part| part.shape.resting_bounds().into()).collect();
        let mut tree = Tree::default();
        tree.regroup(&bounds);
        tree.fit(&bounds);
        Ok(Self { parts, tree })
    }

    pub fn bytes(&self) -> usize {
        bytes_of(&self.parts) + self.tree.bytes()
    }
}
