//! RON text to assets and back. Every error has a place and a cause, and an edit changes only the bytes it must.

mod asset;
mod error;
mod literal;
mod print;
mod reader;
mod rewrite;
mod splice;
mod syntax;

pub use asset::{
    Asset, Reading, Retext, assign, format_of, named_kind, patch, patch_draft, read, top_level_keys, with_texts,
};
pub use error::{DocumentError, Fault, SetError};
pub use print::{line_end, print_file};
pub use syntax::{MAX_DEPTH, MAX_VALUES, comment_length};

pub use crate::names::suggestion;
