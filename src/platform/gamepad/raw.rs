//! A pad as its driver gives it, before anyone knows which control is which.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

/// Controls go by SDL's numbers on Linux, and by gilrs's codes elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RawControl {
    /// From 0 to 1.
    Button(u32),
    /// One way of a hat, from 0 to 1: 1 is up, 2 right, 4 down and 8 left.
    Hat(u32, u8),
    /// From −1 to 1.
    Axis(u32),
}

pub type RawPad = BTreeMap<RawControl, f32>;

/// SDL's id of a model of pad: its bus, vendor, product and version.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PadGuid(pub [u8; 16]);

impl PadGuid {
    /// A pad with no vendor goes by the start of its name.
    pub fn of([bus, vendor, product, version]: [u16; 4], name: &str) -> Self {
        let mut bytes = [0; 16];
        bytes.copy_from_slice([bus, 0, vendor, 0, product, 0, version, 0].map(u16::to_le_bytes).as_flattened());
        if vendor == 0 {
            bytes[4..].fill(0);
            bytes[4..15].iter_mut().zip(name.bytes()).for_each(|(byte, letter)| *byte = letter);
        }
        Self(bytes)
    }

    /// Whether only the version differs. Its top bit counts: Sony's and Nintendo's drivers set it when they have
    /// rearranged the controls.
    pub fn is_a_version_of(self, other: Self) -> bool {
        let model = |Self(mut bytes): Self| {
            (bytes[12], bytes[13]) = (0, bytes[13] & 0x80);
            bytes
        };
        model(self) == model(other)
    }
}

impl FromStr for PadGuid {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = u128::from_str_radix(text, 16).ok().filter(|_| text.len() == 32);
        let mut bytes = number.ok_or("it does not start with an id of 32 hexadecimal digits")?.to_be_bytes();
        // Newer releases of SDL put a checksum of the name here.
        bytes[2..4].fill(0);
        Ok(Self(bytes))
    }
}

impl fmt::Display for PadGuid {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:032x}", u128::from_be_bytes(self.0))
    }
}

impl fmt::Display for RawControl {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Button(number) => write!(out, "b{number}"),
            Self::Hat(number, way) => write!(out, "h{number}.{way}"),
            Self::Axis(number) => write!(out, "a{number}"),
        }
    }
}
