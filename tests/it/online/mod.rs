//! The game over datagrams: on a virtual clock where that will do, and on loopback sockets where it must be real.

mod hostile;
mod invites;
mod lobby;
mod play;
mod processes;
mod wires;
