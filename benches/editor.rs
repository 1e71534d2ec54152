//! The editor's own work for a frame.

fn main() {}
