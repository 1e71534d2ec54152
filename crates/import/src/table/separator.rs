//! What sets a table's cells apart.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    Tab,
    Semicolon,
    Bar,
    Comma,
    /// Any run of them. A single column counts as this too.
    Spaces,
}

impl Separator {
    /// The earlier one wins a tie, since a comma may be part of a number.
    pub(super) const MARKS: [Self; 4] = [Self::Tab, Self::Semicolon, Self::Bar, Self::Comma];

    /// What a first line `sep=;` names, and that line's length.
    pub(super) fn declared(text: &str) -> Option<(Self, usize)> {
        let line = text.split(['\r', '\n']).next()?;
        let named = line.trim_matches('"').split_at_checked(4).filter(|(key, _)| key.eq_ignore_ascii_case("sep="))?.1;
        Some((Self::MARKS.into_iter().find(|mark| named.starts_with(mark.as_char()))?, line.len()))
    }

    pub fn as_char(self) -> char {
        ['\t', ';', '|', ',', ' '][self as usize]
    }

    /// `text` as a cell, quoted if it must be or if the written cell that it is modeled on is.
    pub fn quoted(self, text: &str, like: &str) -> String {
        if like.starts_with('"') || text.contains([self.as_char(), '"', '\n', '\r']) {
            format!("\"{}\"", text.replace('"', "\"\""))
        } else {
            text.to_owned()
        }
    }
}
