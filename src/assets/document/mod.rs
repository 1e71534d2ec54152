//! RON text in and out.
