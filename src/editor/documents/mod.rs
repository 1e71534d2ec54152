//! Open documents of any kind of asset, and the panels that edit them.
//!
//! A document's text is the truth. The property panel and the plots edit it by patching, so the two views never
//! disagree and a save writes exactly what the text view shows.

mod document;
mod history;
mod libraries;
mod library;
mod panels;
mod path_prompt;
mod recovery;
mod sharing;
mod watched;
mod watcher;
mod wording;

pub use document::{Document, DocumentId};
pub use libraries::Libraries;
pub use library::{KeptVersion, Library, LibraryAction, LibraryFolders};
pub use panels::{Properties, SweepRequest, file_list, file_list_with, inspector, search_for, short_name};
pub use path_prompt::{PathPrompt, Picked};
pub use recovery::Journal;
pub use watched::WatchedFiles;
pub use wording::Query;
