//! Seeded damage to bytes, to text and to a schema's values.

use std::ops::Range;

use hitlab_schema::{Kind, Value};
use rand::RngExt;
use rand_pcg::Pcg64;

/// Zero, small and largest varints, and the floats NaN, infinity, the largest and the smallest.
const BINARY: [&[u8]; 11] = [
    &[0],
    &[1],
    &[0x7f],
    &[0xff, 0x01],
    &[0xff, 0xff, 0x03],
    &[0xff, 0xff, 0xff, 0xff, 0x0f],
    &[0xfe, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x01],
    &[0, 0, 0xc0, 0x7f],
    &[0, 0, 0x80, 0xff],
    &[0xff, 0xff, 0x7f, 0x7f],
    &[1, 0, 0, 0],
];
const NUMBERS: &str = "0 -0 -1 1 0.5 1,5 255 256 65536 4294967296 9223372036854775807 -9223372036854775808 1e-45 1e18 \
    3e38 1e308 1e999 NaN inf 99999999999999999999999999999999999999999 0.0000000001 23:59:60 9999-12-31";
const SPLINTERS: [&str; 27] = [
    "(", ")", "[", "]", "{", "}", ",", ";", ":", "\"", "\\", "/*", "//", "r#\"", "\r", "\n", "\t", " ", "é", "日",
    "\u{feff}", "-", ".", "=", "<", "None", "null",
];

pub fn pick<T: Clone>(all: &[T], random: &mut Pcg64) -> T {
    all[random.random_range(0..all.len())].clone()
}

fn stretch(length: usize, longest: usize, random: &mut Pcg64) -> Range<usize> {
    let start = random.random_range(0..=length);
    start..length.min(start + random.random_range(0..=longest))
}

pub fn damage_bytes(bytes: &mut Vec<u8>, random: &mut Pcg64) {
    for _ in 0..random.random_range(1..=3) {
        // Counts and lengths come first.
        let reach = if random.random_ratio(1, 3) { bytes.len().min(24) } else { bytes.len() };
        let (place, other) = (stretch(reach, 8, random), stretch(bytes.len(), 32, random));
        let (start, word) = (place.start, pick(&BINARY, random));
        let varint = bytes[start..].iter().position(|byte| *byte < 0x80).map_or(0, |last| last + 1);
        let (replaced, with) = match random.random_range(0..8) {
            0..=2 if start < bytes.len() => (start..start + 1, vec![bytes[start] ^ (1 << random.random_range(0..8))]),
            3 => (start..bytes.len().min(start + word.len()), word.to_vec()),
            4 | 5 => (start..start + varint, word.to_vec()),
            6 => (place, bytes[other].to_vec()),
            _ => (place, Vec::new()),
        };
        bytes.splice(replaced, with);
    }
}

/// The result may be no valid UTF-8.
pub fn damaged_text(text: &str, random: &mut Pcg64) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..random.random_range(1..=3) {
        let (place, other) = (stretch(bytes.len(), 6, random), stretch(bytes.len(), 60, random));
        let line = |at: usize| around(&bytes, at, |byte| byte != b'\n');
        let (replaced, with) = match random.random_range(0..10) {
            0..=3 => {
                let digit = (place.start..bytes.len()).find(|at| bytes[*at].is_ascii_digit()).unwrap_or(place.start);
                let number = pick(&NUMBERS.split_whitespace().collect::<Vec<_>>(), random);
                (around(&bytes, digit, |byte| byte.is_ascii_digit() || byte == b'.'), number.into())
            }
            4 | 5 => (place, pick(&SPLINTERS, random).as_bytes().to_vec()),
            6 => (line(place.start), Vec::new()),
            7 => (line(place.start), bytes[line(other.start)].to_vec()),
            8 => (place, bytes[other].repeat(random.random_range(1..80))),
            _ if random.random() => (place.start..bytes.len(), Vec::new()),
            _ => (place, vec![random.random()]),
        };
        bytes.splice(replaced, with);
    }
    bytes
}

fn around(bytes: &[u8], at: usize, belongs: impl Fn(u8) -> bool) -> Range<usize> {
    let before = bytes[..at].iter().rev().take_while(|byte| belongs(**byte)).count();
    at - before..at + bytes[at..].iter().take_while(|byte| belongs(**byte)).count()
}

/// Changes one place in `value`: a number, a text, an option, a variant or the length of a list. A number goes to an end
/// of its `range` as often as between them.
pub fn change_value(value: &mut Value, kind: Kind, range: Option<(f64, f64)>, random: &mut Pcg64) {
    let here = value.children().is_empty() || random.random_ratio(1, 4);
    match (kind, &mut *value) {
        (_, Value::Bool(flag)) => *flag = !*flag,
        (_, Value::F32(_) | Value::F64(_) | Value::Integer(_)) => {
            let (low, high) = range.unwrap_or((-3e38, 3e38));
            let between = low + (high - low) * random.random::<f64>();
            *value = kind.number(pick(&[low, high, between, 1e-30_f64.clamp(low, high)], random));
        }
        (_, Value::Text(text)) => text.push_str(pick(&SPLINTERS, random)),
        (Kind::Optional(inner), Value::Optional(content)) if here => {
            *content = content.is_none().then(|| Box::new(inner.blank(range)));
        }
        (Kind::List(item), Value::List(items)) if here => match random.random_range(0..2 * items.len() + 1) {
            at if at <= items.len() => items.insert(at, item.blank(range)),
            at => drop(items.remove(at - items.len() - 1)),
        },
        (Kind::Choice(choice), _) if here => *value = choice.blank(random.random_range(0..choice.variants.len())),
        (Kind::Optional(item) | Kind::List(item) | Kind::Tuple(item, _), _) => {
            let index = random.random_range(0..value.children().len());
            change_value(&mut value.children_mut()[index], *item, range, random);
        }
        _ => {
            let index = random.random_range(0..value.children().len());
            let field = &value.fields()[index];
            change_value(&mut value.children_mut()[index], field.kind, field.range, random);
        }
    }
}
