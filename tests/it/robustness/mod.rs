//! Limits, damaged files and installing.
