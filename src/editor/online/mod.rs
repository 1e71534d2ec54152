//! Hosting and joining a game.
