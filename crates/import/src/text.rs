//! Bytes as editors and shells save them, to text and back. Line ends are left as they are.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use serde::{Deserialize, Serialize};

const MARK: &str = "\u{feff}";
/// How far past the first byte that is not UTF-8 the detector reads. It is slow, and has long made up its mind by then.
const DETECTOR_BYTES: usize = 256 << 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Charset {
    #[default]
    Utf8,
    Utf16Le,
    Utf16Be,
    /// Such as Windows-1251 or Shift JIS.
    CodePage(&'static encoding_rs::Encoding),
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

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotText {
    #[error("it is not a text file, or it is UTF-16 with no byte order mark; save text as UTF-8")]
    Binary,
    #[error("line {line} is not {encoding}, as the start of the file is; save it as UTF-8")]
    Malformed { line: usize, encoding: Encoding },
}

/// The text, with no byte replaced or dropped.
pub fn decode(bytes: &[u8]) -> Result<Decoded, NotText> {
    let (Decoded { text, encoding }, malformed) = decode_lossy(bytes, true);
    // A log that was cut off or rotated may have zeros at either end.
    if text.trim_matches('\0').bytes().take(256).any(|byte| byte == 0) {
        Err(NotText::Binary)
    } else if malformed {
        let line = text.split('\n').take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER)).count() + 1;
        Err(NotText::Malformed { line, encoding })
    } else {
        Ok(Decoded { text, encoding })
    }
}

/// The first bytes of a file, which may end within a character, as text to tell the file's kind by.
pub fn preview(head: &[u8]) -> String {
    decode_lossy(head, false).0.text
}

fn decode_lossy(bytes: &[u8], is_whole: bool) -> (Decoded, bool) {
    let unmarked = std::str::from_utf8(bytes).map_or_else(
        |error| {
            let read = bytes.len().min(error.valid_up_to() + DETECTOR_BYTES);
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&bytes[..read], is_whole && read == bytes.len());
            detector.guess(None, Utf8Detection::Allow)
        },
        |_| UTF_8,
    );
    let (text, charset, malformed) = unmarked.decode(bytes);
    let body = text.trim_start_matches(MARK);
    let marks = usize::from(encoding_rs::Encoding::for_bom(bytes).is_some()) + (text.len() - body.len()) / MARK.len();
    (Decoded { text: body.to_owned(), encoding: Encoding { charset: charset.into(), marks } }, malformed)
}

impl Encoding {
    /// Text that would not read back the same in this encoding is written as UTF-8, so that no character is lost.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let marked = MARK.repeat(self.marks) + text;
        match self.charset {
            Charset::Utf8 => marked.into_bytes(),
            Charset::Utf16Le => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Charset::Utf16Be => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Charset::CodePage(page) => {
                let bytes = page.encode(text).0.into_owned();
                if decode(&bytes).is_ok_and(|back| back.text == text) { bytes } else { text.into() }
            }
        }
    }
}

impl From<&'static encoding_rs::Encoding> for Charset {
    fn from(encoding: &'static encoding_rs::Encoding) -> Self {
        let unicode = [(UTF_8, Self::Utf8), (UTF_16LE, Self::Utf16Le), (UTF_16BE, Self::Utf16Be)];
        unicode.into_iter().find(|(known, _)| *known == encoding).map_or(Self::CodePage(encoding), |(_, name)| name)
    }
}

/// The name under which unsaved edits keep it.
impl From<Charset> for String {
    fn from(charset: Charset) -> Self {
        match charset {
            Charset::CodePage(page) => page.name().into(),
            unicode => format!("{unicode:?}"),
        }
    }
}

impl TryFrom<String> for Charset {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let label = match name.as_str() {
            "Utf16Le" => "utf-16le",
            "Utf16Be" => "utf-16be",
            "Windows1252" => "windows-1252",
            label => label,
        };
        encoding_rs::Encoding::for_label(label.as_bytes()).map(Self::from).ok_or(format!("unknown encoding `{name}`"))
    }
}

impl std::fmt::Display for Encoding {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.charset {
            Charset::Utf8 if self.marks > 0 => out.write_str("UTF-8 with BOM"),
            Charset::Utf8 => out.write_str("UTF-8"),
            Charset::Utf16Le => out.write_str("UTF-16 LE"),
            Charset::Utf16Be => out.write_str("UTF-16 BE"),
            Charset::CodePage(page) => out.write_str(&page.name().replace("windows", "Windows")),
        }
    }
}
