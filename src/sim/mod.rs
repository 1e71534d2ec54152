//! One virtual clock over a host, its clients and their links.
