//! Prediction, reconciliation and interpolation.

pub mod aiming;
