//! Hitlab for C.
