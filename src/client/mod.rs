//! Prediction, reconciliation and interpolation.
