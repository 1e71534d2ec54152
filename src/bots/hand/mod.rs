//! Simulated hands.
