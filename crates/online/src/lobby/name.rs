//! A player's name. Whatever a packet holds, it is short, on one line, and cannot steer a terminal.

use std::fmt;

use serde::{Deserialize, Serialize};

const LONGEST: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct PlayerName(String);

impl PlayerName {
    pub fn new(text: &str) -> Self {
        // Everyone sees a name, so an invite pasted into the wrong field must not become one.
        let text = if text.contains("://") { "" } else { text };
        let words = text.split_whitespace().flat_map(|word| word.chars().chain([' ']));
        let shown: String = words.filter(|letter| is_shown(*letter)).take(LONGEST).collect();
        Self(if shown.trim().is_empty() { "Player" } else { shown.trim() }.to_owned())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub(super) fn numbered(&self, number: u32) -> Self {
        let suffix = format!(" {number}");
        Self::new(&(self.0.chars().take(LONGEST - suffix.len()).collect::<String>() + &suffix))
    }
}

/// Control characters are not, nor the marks that have no width or turn the direction of writing.
pub(crate) fn is_shown(letter: char) -> bool {
    !letter.is_control()
        && !matches!(letter, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

impl Default for PlayerName {
    fn default() -> Self {
        Self::new("")
    }
}

impl From<String> for PlayerName {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl fmt::Display for PlayerName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
