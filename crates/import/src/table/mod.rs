//! The one reader of tables in text: CSV, pasted cells and columns of words. It knows nothing of what the cells mean.
//!
//! Each cell says which bytes it came from, so that an export can change it in place and leave the rest as it was.

mod choice;
mod number;
mod reader;
mod separator;

pub use number::{DecimalMark, Number};
pub use reader::{BadRow, MAX_ROW_CELLS, TextCell, TextRow, is_formula_error, rows};
pub use separator::Separator;
