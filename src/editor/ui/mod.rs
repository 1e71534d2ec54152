//! The design system: tokens, theme and the widgets that every workspace is built from.
//!
//! Nothing here knows about the game. Every control carries an accessible name.

mod beacon;
mod button;
mod choose;
mod feedback;
mod galleys;
pub mod headless;
mod list;
mod number;
mod plot;
mod property;
mod question;
mod readout;
mod structure;
mod table;
mod text;
pub mod theme;
mod tokens;

pub use beacon::{Beacon, next_step_ring};
pub use button::{Button, button, icon_button, icon_toggle, menu_item, primary_button};
pub use choose::{dropdown, search_field, segmented, select, text_field, toggle};
pub use feedback::{Tone, banner, empty_state, inline_error, progress};
pub use galleys::Galleys;
pub use list::ListRow;
pub use lucide_icons::Icon;
pub use number::{NumberField, accept_typed_number, is_dragging_a_number};
pub use plot::{
    Guide, HandleEdit, Handles, Plot, PlotAxis, PlotDestination, PlotFormat, PlotOrder, PlotOutput, Series, plot_menu,
};
pub use property::{Property, filling};
pub use question::{DialogAnswer, close_button, dialog, entered, question};
pub use readout::{Stat, chip, fact, key_cap, swatch};
pub use structure::{card, heading, padded, scrolled, section, section_with, toolbar};
pub use table::{ListColumn, Table, TableCell};
pub use text::{
    centimeters, figure, hint, icon, number_text, paint_icon, paint_text, prose, quantity, sentence, strong, width_of,
};
pub use tokens::{Marker, SeriesStyle, color, font, series, space};
