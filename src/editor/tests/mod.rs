//! The editor, driven with no window, as a user would drive it.

mod aim;
mod attachments;
mod bench;
mod character;
mod desk;
mod engines;
#[path = "../../../crates/import/tests/import/characters/figure.rs"]
mod figure;
mod frame;
mod grid;
mod guns;
mod hub;
mod imported;
mod layouts;
mod level;
mod library;
mod matchups;
mod names;
mod online;
mod panels;
mod plots;
mod range;
mod remembering;
mod replay;
mod resting;
mod sdk;
mod shots;
mod start;
mod studies;
mod tidy;
mod tour;
mod viewport;
mod weapons;
mod widgets;
