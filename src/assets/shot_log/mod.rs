//! A shot log from any engine.
