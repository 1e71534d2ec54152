//! Spheres, capsules and boxes, and the ray, sweep and overlap tests against them.
