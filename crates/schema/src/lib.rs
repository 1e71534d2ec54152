//! What a file may hold. A field's name, label, unit, range, default and help are declared once, with [`record!`] or
//! [`choice!`], and serve the reader, the property panel, sweeps and the manual.

#[cfg(feature = "ron")]
mod asset;
#[cfg(feature = "ron")]
pub mod document;
mod kind;
mod macros;
mod path;
mod reflect;
mod value;

#[cfg(feature = "ron")]
pub use asset::Asset;
pub use kind::{Choice, Field, Kind, Record, Variant};
pub use path::{PathEnd, join_path, path_segments};
pub use reflect::{Problem, Problems, Reflect};
pub use value::Value;
