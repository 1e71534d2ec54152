//! Tests of weapons.
