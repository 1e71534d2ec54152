//! A scenario with all that it names.
