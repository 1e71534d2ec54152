//! Fields, declared once.
