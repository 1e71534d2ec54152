//! Connections over datagrams.
