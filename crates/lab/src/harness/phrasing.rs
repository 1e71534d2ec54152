//! Names and counts as people read them.

/// A name from JSON as a label: `rewind_capped` is `Rewind capped`.
pub fn words(name: &str) -> String {
    capitalized(&name.replace('_', " "))
}

pub fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub fn counted(count: f64, plural: &str) -> String {
    format!("{} {}", grouped(count), if count == 1.0 { plural.trim_end_matches('s') } else { plural })
}

/// A whole number with commas between the thousands.
pub fn grouped(number: f64) -> String {
    let mut digits = format!("{number:.0}");
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    digits
}
