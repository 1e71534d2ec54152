//! The editor's frame: its window, bars, dock and menus. It owns the workspaces, and none of them knows it.

mod app;
mod device_loss;
mod dispatch;
mod dock;
mod entries;
mod field_search;
mod frame;
mod guide;
mod headless;
mod job_strip;
mod key_list;
mod key_order;
mod libraries;
mod log_view;
mod memory;
mod models;
mod notices;
mod opening;
mod palette;
mod plot_export;
mod projects;
mod rest;
mod resuming;
pub mod screenshot;
mod settings;
mod sorting;
mod status_bar;
mod top_bar;
pub mod window;
mod workspaces;

pub use app::{Editor, Folders};
pub use headless::HeadlessEditor;
#[cfg(test)]
pub use settings::Settings;
