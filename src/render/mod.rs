//! A view, a camera and overlays, drawn to a texture.
