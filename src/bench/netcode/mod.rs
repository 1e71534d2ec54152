//! Netcode experiments.
