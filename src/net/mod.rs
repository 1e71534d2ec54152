//! Messages, the simulated link and clock sync.
