//! Runs and comparisons as text: tables for people, JSON and CSV for programs, SVG and HTML for a design review.

mod data;
mod html;
mod markup;
mod sheet;
mod shot_log;
mod svg;

pub use data::{csv, json};
pub use html::{html, is_html};
pub(crate) use html::{intervals_note, page, table};
pub use markup::escaped;
pub(crate) use markup::markdown_text;
pub use sheet::{ResultCell, ResultTable};
pub use shot_log::{SHOT_LINE_START, ShotLabels, Zoned, played_shot_line, shot_line};
pub use svg::{is_svg, svg, svg_of_multiples};

pub use super::phrasing::{capitalized, words};
