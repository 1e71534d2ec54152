//! Tests of rewind.
