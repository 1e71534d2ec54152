//! The HUD file: which widgets show, and how.
