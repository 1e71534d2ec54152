//! Text that members choose. Whatever a packet holds, each type keeps its own rule.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::lobby::is_shown;
use crate::transport::unguessable;

const LONGEST_CAPTION: usize = 80;
const LONGEST_SAVE_NAME: usize = 200;
/// Digits and capitals that nobody mistakes for one another.
const CODE_LETTERS: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const CODE_LENGTH: usize = 12;

/// A title or a rule: one short line that cannot steer a terminal, and holds no invite.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct HubCaption(String);

impl HubCaption {
    pub fn new(text: &str) -> Self {
        let shown: String = text.chars().filter(|letter| is_shown(*letter) || letter.is_whitespace()).collect();
        let words = shown.split_whitespace().filter(|word| !word.contains("://"));
        let line: String = words.flat_map(|word| word.chars().chain([' '])).take(LONGEST_CAPTION).collect();
        Self(line.trim_end().to_owned())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<String> for HubCaption {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl fmt::Display for HubCaption {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// A save's path from the top of its folder, with `/` between the parts. It never leads out of that folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct SaveName(String);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadSaveName {
    #[error("its path is longer than {LONGEST_SAVE_NAME} bytes")]
    TooLong,
    #[error("its name holds a control character")]
    Control,
    #[error("its path leads out of the folder, or into `.git`")]
    Outside,
}

impl TryFrom<String> for SaveName {
    type Error = BadSaveName;

    fn try_from(text: String) -> Result<Self, BadSaveName> {
        // Git runs programs that it finds in its folder.
        let is_outside = |part: &str| matches!(part, "" | "." | "..") || part.eq_ignore_ascii_case(".git");
        if text.len() > LONGEST_SAVE_NAME {
            Err(BadSaveName::TooLong)
        } else if text.contains(char::is_control) {
            Err(BadSaveName::Control)
        } else if text.split('/').any(is_outside) {
            Err(BadSaveName::Outside)
        } else {
            Ok(Self(text))
        }
    }
}

impl SaveName {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn parts(&self) -> impl Iterator<Item = &str> {
        self.0.split('/')
    }

    /// Otherwise Windows would refuse it, or take it for a drive, a device, a stream or another file's short name.
    pub fn suits_windows(&self) -> bool {
        self.parts().all(|part| {
            let stem = part.split('.').next().unwrap_or(part).trim_end().to_ascii_uppercase();
            let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
            let is_device = matches!(stem.as_str(), "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$" | "GIT~1")
                || port.is_some_and(|number| number.chars().count() == 1 && number.starts_with(char::is_numeric));
            !is_device && !part.contains(['\\', ':', '*', '?', '"', '<', '>', '|']) && !part.ends_with(['.', ' '])
        })
    }

    /// Names for the other side of a conflict, without end. They follow from its content, so a retry finds its own copy.
    pub fn conflict_copies(&self, content: SaveHash) -> impl Iterator<Item = Self> + use<> {
        let file_starts = self.0.rfind('/').map_or(0, |slash| slash + 1);
        let dot = self.0.rfind('.').filter(|dot| *dot > file_starts && self.0.len() - dot <= 16);
        let mut stem = self.0.clone();
        let extension = stem.split_off(dot.unwrap_or(stem.len()));
        let [a, b, c, d, ..] = content.0;
        (0..).map(move |attempt| {
            let ending =
                format!(" (conflict {:08x}){extension}", u32::from_be_bytes([a, b, c, d]).wrapping_add(attempt));
            Self(format!("{}{ending}", &stem[..stem.floor_char_boundary(LONGEST_SAVE_NAME - ending.len())]))
        })
    }
}

impl fmt::Display for SaveName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SaveHash(pub(super) [u8; 32]);

impl SaveHash {
    pub fn of(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes).into())
    }
}

/// What one machine shows and another types, to become the same member. `Debug` hides it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MachineCode([u8; CODE_LENGTH]);

impl MachineCode {
    pub(super) fn random() -> Self {
        let random = unguessable::<CODE_LENGTH>();
        Self(random.map(|byte| CODE_LETTERS[usize::from(byte) % CODE_LETTERS.len()]))
    }

    /// Case, spaces and dashes do not matter, nor O for 0 and I or L for 1.
    pub fn read(typed: &str) -> Option<Self> {
        let letters = typed.bytes().filter(u8::is_ascii_alphanumeric).map(|letter| match letter.to_ascii_uppercase() {
            b'O' => b'0',
            b'I' | b'L' => b'1',
            other => other,
        });
        letters.collect::<Vec<u8>>().try_into().ok().map(Self)
    }

    pub fn reveal(&self) -> String {
        let letter = |byte: &u8| if byte.is_ascii_alphanumeric() { char::from(*byte) } else { '?' };
        self.0.chunks(4).map(|group| group.iter().map(letter).collect()).collect::<Vec<String>>().join("-")
    }
}

impl fmt::Debug for MachineCode {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("MachineCode(hidden)")
    }
}
