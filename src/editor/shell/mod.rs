//! The editor's frame: its window, bars, dock and commands, and the state that workspaces share.
//!
//! A workspace implements [`Workspace`], reads a [`Context`] and emits [`Command`]s.

mod app;
mod command;
mod dispatch;
mod dock;
mod entries;
mod jobs;
mod key_list;
mod libraries;
mod live_view;
mod notices;
mod opening;
mod palette;
mod preferences;
mod rest;
pub mod screenshot;
mod session;
mod settings;
mod status_bar;
mod top_bar;
pub mod window;
mod workspace;

pub use app::{Editor, Folders};
pub use command::{Command, MenuEntry, Tab};
pub use dock::{DockLayout, DropSide};
pub use jobs::{Job, Panicked, Progress};
pub use live_view::{LiveView, Overlays};
pub use opening::{Opened, OpenedKind};
pub use preferences::Preferences;
pub use session::{NetHistory, NetReading, Online, Session};
pub use settings::Settings;
pub use workspace::{Context, Workspace};
