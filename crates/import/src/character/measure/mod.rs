//! How well a character's hitboxes follow its mesh.
//!
//! Level, parallel rays are sent from all sides. `covered` is, of the rays that hit the mesh, the share that hit a hitbox.
//! `air` is, of the rays that hit a hitbox, the share that miss the mesh.

mod coverage;
mod mesh;
mod outline;
mod shot;
mod sight;

pub use coverage::{CoverageMeter, CoverageReport, CoverageRow, Mismatch, RayTally, WorstFrame};
pub use mesh::MeasuredMesh;
pub use outline::FlatShape;
pub use shot::ShotOnMesh;
pub use sight::{MeshCell, RayGrid, look_at};
