//! The cost of rewind queries.
