//! What a weapon does in the hands.
