//! The SDK as a studio gets it: written out by the command, then compiled and run.

mod allocations;
mod command;
mod examples;
mod godot;
mod loggers;
mod workshop;
