//! Tokens and shared widgets.
