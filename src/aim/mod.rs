//! From a stick to a turn rate, with the assists.
