//! The path of a level's model, with the two things that are baked from it.

use hitlab_schema::{Kind, Reflect, Value};

use super::bundle::{AnyLinked, Linked};
use super::level::LevelMesh;
use super::rig::RiggedModel;

#[derive(Clone, Debug, PartialEq)]
pub struct LevelLinks {
    /// The triangles that collide.
    pub solid: Linked<LevelMesh>,
    /// The parts that are drawn, all on one joint at the origin. Without them the solid triangles are drawn.
    pub drawn: Linked<RiggedModel>,
}

impl LevelLinks {
    /// One that is not baked yet.
    pub fn named(path: &str) -> Self {
        Linked::named(path).into()
    }

    pub fn path(&self) -> &str {
        self.solid.name()
    }
}

impl From<Linked<LevelMesh>> for LevelLinks {
    fn from(solid: Linked<LevelMesh>) -> Self {
        Self { drawn: Linked::named(solid.name()), solid }
    }
}

impl Reflect for LevelLinks {
    const SCHEMA: Kind = Kind::Text;

    fn to_value(&self) -> Value {
        self.solid.to_value()
    }

    fn from_value(value: &Value) -> Option<Self> {
        Linked::<LevelMesh>::from_value(value).map(Self::from)
    }
}
