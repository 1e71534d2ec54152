//! Movement, the arena and its bots.
