//! Speech played in at one end and listened to at the other. No real microphone is used.

mod call;
mod company;
mod opus;
mod party;
mod quality;
mod speech;
mod team;
