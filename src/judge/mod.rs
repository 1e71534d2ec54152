//! What a shot hit under a rewind policy, and why.
