//! Reading and saving files.
