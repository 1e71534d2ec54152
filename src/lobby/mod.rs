//! Who is here, on which team, and whether they are ready.
