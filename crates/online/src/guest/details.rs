//! How much a guest asks the room about its own shots.

/// Of which shots a guest asks for the server's half. With any, it asks for its kill cams too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Details {
    None,
    Disputed,
    All,
}
