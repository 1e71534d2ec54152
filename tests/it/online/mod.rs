//! Real sockets and the lobby.
