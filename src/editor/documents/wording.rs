//! The schema's names, as people read and search for them.

/// A type's or a variant's name in words: `SpinUp` is `Spin up`.
pub fn spaced(name: &str) -> String {
    let mut words = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && !words.is_empty() {
            words.push(' ');
            words.extend(letter.to_lowercase());
        } else {
            words.push(letter);
        }
    }
    words
}

/// Whether a word of `text` starts with `typed`, which is in lower case. A letter or two would be found everywhere.
pub fn mentions(text: &str, typed: &str) -> bool {
    let text = text.to_lowercase();
    typed.len() >= 3 && text.match_indices(typed).any(|(at, _)| !text[..at].ends_with(char::is_alphanumeric))
}
