//! Bytes as editors and shells save them, to text and back. Line ends are left as they are.

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use serde::{Deserialize, Serialize};

const MARK: char = '\u{feff}';

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Charset {
    #[default]
    Utf8,
    Utf16Le,
    Utf16Be,
    /// What any bytes that are not Unicode are taken for. Every byte survives the round trip.
    Windows1252,
}

/// How a file was stored, so that it can be written back the same way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Encoding {
    pub charset: Charset,
    /// Byte order marks at the start. Some tools add one on each save.
    pub marks: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Decoded {
    /// Without byte order marks.
    pub text: String,
    pub encoding: Encoding,
}

impl Decoded {
    /// Whether the bytes were no text at all, as in a picture or an archive. A few stray control characters are no proof.
    pub fn is_binary(&self) -> bool {
        let head = || self.text.chars().take(4096);
        let odd = head().filter(|c| c.is_control() && !c.is_whitespace() && *c != '\u{1b}').count();
        odd >= 8 && odd * 20 > head().count()
    }
}

pub fn decode(bytes: &[u8]) -> Decoded {
    let charset = detect(bytes);
    let mark = Encoding { charset, marks: 1 }.marks();
    let marks = bytes.chunks(mark.len()).take_while(|chunk| *chunk == mark).count();
    let body = &bytes[marks * mark.len()..];
    let text = match charset {
        Charset::Utf8 => String::from_utf8_lossy(body),
        Charset::Utf16Le => UTF_16LE.decode_without_bom_handling(body).0,
        Charset::Utf16Be => UTF_16BE.decode_without_bom_handling(body).0,
        Charset::Windows1252 => WINDOWS_1252.decode_without_bom_handling(body).0,
    };
    Decoded { text: text.into_owned(), encoding: Encoding { charset, marks } }
}

fn detect(bytes: &[u8]) -> Charset {
    // With no mark, UTF-16 shows by the zero half of each ASCII character.
    let pairs = || bytes.chunks_exact(2).take(512);
    let mostly_zero =
        |half: usize| 4 * pairs().filter(|pair| pair[half] == 0 && pair[1 - half] != 0).count() > pairs().count();
    match bytes {
        [0xff, 0xfe, ..] => Charset::Utf16Le,
        [0xfe, 0xff, ..] => Charset::Utf16Be,
        _ if mostly_zero(1) => Charset::Utf16Le,
        _ if mostly_zero(0) => Charset::Utf16Be,
        _ if std::str::from_utf8(bytes).is_ok() => Charset::Utf8,
        _ => Charset::Windows1252,
    }
}

impl Encoding {
    /// Text that would not read back the same in this encoding is written as UTF-8, so that no character is lost.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let mut bytes = self.marks();
        bytes.extend(self.charset.encode(text));
        if self.charset == Charset::Utf8 || decode(&bytes).text == text { bytes } else { text.into() }
    }

    fn marks(self) -> Vec<u8> {
        let charset = if self.charset == Charset::Windows1252 { Charset::Utf8 } else { self.charset };
        charset.encode(&MARK.to_string()).repeat(self.marks)
    }
}

impl Charset {
    fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.into(),
            Self::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Self::Windows1252 => WINDOWS_1252.encode(text).0.into_owned(),
        }
    }
}

impl std::fmt::Display for Encoding {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(match self.charset {
            Charset::Utf8 if self.marks > 0 => "UTF-8 with BOM",
            Charset::Utf8 => "UTF-8",
            Charset::Utf16Le => "UTF-16 LE",
            Charset::Utf16Be => "UTF-16 BE",
            Charset::Windows1252 => "Windows-1252",
        })
    }
}
