//! Tests of netcode.
