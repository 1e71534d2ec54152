//! The commands that open the editor or draw it.

mod window;
