//! What a file may hold. A field's name, label, unit, range, default and help are declared once, with [`record!`] or
//! [`choice!`], and serve the reader, the property panel, sweeps and the manual.

#[cfg(feature = "ron")]
pub mod document;
mod lookup;
mod macros;
mod names;
mod path;
mod problem;
mod reflect;
mod value;

#[cfg(feature = "ron")]
pub use document::Asset;
pub use lookup::PathEnd;
pub use path::{join_path, path_segments};
pub use problem::{Problem, Problems};
pub use reflect::Reflect;
pub use value::{Choice, Field, Kind, Record, Value, Variant};
