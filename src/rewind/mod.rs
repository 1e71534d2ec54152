//! Pose history, and queries against it.
