//! Schemas, RON text, encodings and the disk, tested on a schema that has every kind of field.

mod check;
mod patching;
mod random_edits;
mod reading;
mod sample;
