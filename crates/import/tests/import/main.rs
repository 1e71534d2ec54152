//! Other programs' files, read from text.

mod table;
mod text;
