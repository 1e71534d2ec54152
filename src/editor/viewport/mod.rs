//! The 3D viewport widget.
