//! An object's values, as engines' serializers spell them. Every error is a cause for users.

use serde_json::{Map, Value};

/// Keeps squares and products of the log's numbers finite.
const LARGEST: f64 = 1e15;

#[derive(Clone, Copy)]
pub struct Fields<'a>(&'a Map<String, Value>);

impl<'a> Fields<'a> {
    pub fn new(object: &'a Map<String, Value>) -> Self {
        Self(object)
    }

    fn find(self, key: &str) -> Option<&'a Value> {
        // An object has too few keys to be worth hashing one.
        let mut alike = None;
        for (name, value) in self.0 {
            if name == key {
                return Some(value);
            } else if alike.is_none() && is_same_key(name, key) {
                alike = Some(value);
            }
        }
        alike
    }

    /// Whether the key is there, even with no value.
    pub fn has(self, key: &str) -> bool {
        self.find(key).is_some()
    }

    /// Unity writes a missing text as an empty one.
    pub fn get(self, key: &str) -> Option<&'a Value> {
        self.find(key).filter(|value| !value.is_null() && value.as_str().is_none_or(|text| !text.trim().is_empty()))
    }

    /// The keys that are none of `known`.
    pub fn others(self, known: &[&str]) -> impl Iterator<Item = String> {
        self.0.keys().filter(|name| !known.iter().any(|key| is_same_key(name, key))).map(|name| excerpt(name))
    }

    pub fn object(self, key: &str) -> Result<Option<Self>, String> {
        self.typed(key, "an object", |value| value.as_object().map(Self))
    }

    pub fn list(self, key: &str, most: usize) -> Result<&'a [Value], String> {
        let list = self.typed(key, "a list", Value::as_array)?.map_or(&[][..], Vec::as_slice);
        if list.len() > most { Err(format!("{key} has {} items; the limit is {most}", list.len())) } else { Ok(list) }
    }

    pub fn number(self, key: &str) -> Result<Option<f64>, String> {
        self.typed(key, "a number", number)
    }

    pub fn size(self, key: &str) -> Result<Option<f64>, String> {
        self.typed(key, "a number that is not negative", |value| number(value).filter(|size| *size >= 0.0))
    }

    pub fn numbers<const N: usize>(self, key: &str) -> Result<Option<[f64; N]>, String> {
        self.typed(key, if N == 4 { "[x, y, z, w]" } else { "[x, y, z]" }, numbers)
    }

    /// Any value, as text. One side may write 17 where the other writes 17.0.
    pub fn text(self, key: &str) -> Option<String> {
        self.get(key).map(|value| match value {
            Value::String(text) => text.trim().to_owned(),
            _ => value.as_f64().filter(|_| value.is_f64()).map_or_else(|| value.to_string(), |real| real.to_string()),
        })
    }

    /// Any value, as a text that is short enough to show.
    pub fn label(self, key: &str) -> Option<String> {
        self.text(key).map(|text| excerpt(&text))
    }

    fn typed<T>(self, key: &str, kind: &str, read: impl Fn(&'a Value) -> Option<T>) -> Result<Option<T>, String> {
        let wrong = |value: &Value| format!("{key} is {}; it must be {kind}", excerpt(&value.to_string()));
        self.get(key).map(|value| read(value).ok_or_else(|| wrong(value))).transpose()
    }
}

pub fn required<T>(key: &str, value: Result<Option<T>, String>) -> Result<T, String> {
    value?.ok_or_else(|| format!("{key} is missing"))
}

/// `view_ms` is also `viewMs` and `ViewMs`.
fn is_same_key(name: &str, key: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = u8> {
        text.bytes().filter(|byte| !matches!(byte, b'_' | b'-' | b' ')).map(|byte| byte.to_ascii_lowercase())
    }
    // Most keys that are held against each other differ at once.
    match (name.as_bytes(), key.as_bytes()) {
        ([own, ..], [other, ..]) if own.is_ascii_alphabetic() && !own.eq_ignore_ascii_case(other) => false,
        _ => letters(name).eq(letters(key)),
    }
}

fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number| number.abs() < LARGEST)
}

/// A list, an object with `x`, `y`, `z` and `w`, or a vector that an engine printed.
pub fn numbers<const N: usize>(value: &Value) -> Option<[f64; N]> {
    if let Value::String(text) = value {
        return printed(text);
    }
    let mut read = [0.0; N];
    for (index, (slot, name)) in read.iter_mut().zip(["x", "y", "z", "w"]).enumerate() {
        *slot = number(match value {
            Value::Array(items) if items.len() == N => &items[index],
            Value::Object(object) => Fields(object).get(name)?,
            _ => return None,
        })?;
    }
    Some(read)
}

/// `(0, 1.6, 0)` from Godot and Unity, `Vector3(0, 1.6, 0)`, or `X=0 Y=1.6 Z=0` from Unreal.
fn printed<const N: usize>(text: &str) -> Option<[f64; N]> {
    let inside = text.rsplit(['(', '[', '<']).next()?.trim_end_matches([')', ']', '>', ' ']);
    let mut words = inside.split([',', ' ']).filter(|word| !word.is_empty());
    let mut read = [0.0; N];
    for (slot, name) in read.iter_mut().zip(["x", "y", "z", "w"]) {
        let word = words.next()?;
        let digits =
            word.split_once('=').filter(|(own, _)| own.eq_ignore_ascii_case(name)).map_or(word, |(_, digits)| digits);
        *slot = number(&digits.into())?;
    }
    words.next().is_none().then_some(read)
}

pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let shown = text.chars().take(LONGEST).map(|letter| if letter.is_control() { ' ' } else { letter });
    shown.chain(text.chars().nth(LONGEST).map(|_| '…')).collect()
}
