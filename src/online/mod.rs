//! A room of players and the guests who join it, with no I/O.
