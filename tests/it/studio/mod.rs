//! Characters and shot logs.
