//! Tests of aim.
