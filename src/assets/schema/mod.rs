//! What a file may hold. A field's name, label, unit, range, default and help are declared once, with [`record!`] or
//! [`choice!`], and serve the reader, the property panel, sweeps and the manual.

mod asset;
mod kind;
mod macros;
mod path;
mod reflect;
mod value;

pub use asset::Asset;
pub use kind::{Choice, Field, Kind, Record, Variant};
pub use macros::{choice, declare, record};
pub use path::{Found, join_path, path_segments};
pub use reflect::{Problem, Problems, Reflect};
pub use value::Value;
