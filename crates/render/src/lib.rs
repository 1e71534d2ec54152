//! A view, a camera and overlays, drawn to a wgpu texture. It knows nothing of egui or of time passing.
//!
//! A [`Picture`] is first turned into a [`DrawList`] of plain instances, with no GPU. [`Renderer`] draws that list.

pub mod color;
mod crest;
mod cycling;
mod decals;
mod draw_list;
mod effects;
mod figure;
mod gpu;
mod held;
mod lens;
mod level_model;
mod mannequin;
mod marks;
mod numerals;
mod picture;
mod posed_model;
mod props;
mod scenery;
mod weapon_model;

pub use color::Color;
pub use decals::Decals;
pub use draw_list::DrawList;
pub use gpu::{Canvas, ReadError, Renderer, attachment, read_texture};
pub use held::{HeldWeapon, behind_the_eyes};
pub use lens::Lens;
pub use marks::Mark;
pub use picture::Picture;
