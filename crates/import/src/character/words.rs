//! The words in the name of a joint, a mesh or a clip, however its author spelled it.

/// Without a namespace or a path in front, as in `mixamorig:Hips` and `Armature|Run`.
pub fn bare(name: &str) -> &str {
    name.rsplit([':', '|']).next().unwrap_or(name)
}

/// In lower case. `LeftUpLeg`, `left_up_leg` and `LEFT up.leg` have the same, and a number is a word.
pub fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().take(200).collect();
    let mut words = vec![String::new()];
    for (at, letter) in letters.iter().enumerate() {
        let (before, after) = (at.checked_sub(1).map(|at| letters[at]), letters.get(at + 1));
        let starts_a_word = before.is_some_and(|before| {
            before.is_numeric() != letter.is_numeric()
                || letter.is_uppercase() && (before.is_lowercase() || after.is_some_and(|after| after.is_lowercase()))
        });
        if starts_a_word || !letter.is_alphanumeric() {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphanumeric()) {
            word.extend(letter.to_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// Whether `word` is in a list whose words are parted by spaces.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

pub fn any_among(words: &[String], list: &str) -> bool {
    words.iter().any(|word| is_among(word, list))
}
