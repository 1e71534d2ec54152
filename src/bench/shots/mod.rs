//! Judges the shots of another engine's log again.
