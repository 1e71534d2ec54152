//! The rules of a match as data: its mode, times, prices and loadouts.
