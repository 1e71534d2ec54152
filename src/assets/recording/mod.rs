//! Latency recordings.
