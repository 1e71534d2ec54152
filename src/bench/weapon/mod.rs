//! Weapon analysis.
