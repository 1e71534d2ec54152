//! The rules that both sides run, and the types `Input` and `View`. Nothing here knows of packets.

pub mod angles;
pub mod arms;
pub mod body;
pub mod effect;
pub mod gun;
pub mod held_pose;
pub mod hitboxes;
pub mod input;
pub mod matches;
pub mod movement;
pub mod posed_tick;
pub mod random;
pub mod rules;
pub mod shot;
pub mod sight;
pub mod skeleton;
pub mod smoothing;
mod spawning;
pub mod view;
pub mod volley;
pub mod world;
