//! Aim experiments.
