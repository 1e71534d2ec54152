//! A host or a seated client, driven by time and bytes alone.
