//! Building loadouts outside a match.
