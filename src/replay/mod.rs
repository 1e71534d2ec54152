//! Recorders, clip bytes, and playback into views.
