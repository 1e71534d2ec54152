//! Names as users type them: loosely spelled, misspelled, or too long to quote.

/// The end of a message about an unknown name: "; did you mean `x`?", or else the names there are.
pub fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let typed = folded(&excerpt(typed));
    let likeness = |name: &str| {
        let name = folded(name);
        let shortened = typed.len().min(name.len()) >= 3 && (name.starts_with(&typed) || typed.starts_with(&name));
        strsim::normalized_damerau_levenshtein(&typed, &name).max(if shortened { 0.7 } else { 0.0 })
    };
    let best = known.iter().rev().map(|name| (likeness(name), name)).max_by(|a, b| a.0.total_cmp(&b.0));
    match best {
        Some((likeness, name)) if likeness >= 0.6 => format!("; did you mean `{name}`?"),
        Some(_) => format!("; expected one of: {}", known.join(", ")),
        None => String::new(),
    }
}

/// As [`suggestion`], for a field. People also type its label, as `ads` for the key `sights`.
pub(crate) fn field_suggestion(typed: &str, fields: impl Iterator<Item = [&'static str; 2]> + Clone) -> String {
    let labeled = fields.clone().find(|[_, label]| folded(label) == folded(typed));
    labeled.map_or_else(|| suggestion(typed, fields.map(|[name, _]| name)), |[name, _]| suggestion(name, [name]))
}

/// A name without its case and separators: `nearest-tick` and `NearestTick` fold to the same.
pub(crate) fn folded(name: &str) -> String {
    name.chars().filter(|c| !matches!(c, '-' | '_' | ' ')).flat_map(char::to_lowercase).collect()
}

/// As much of the user's text as fits in a message.
pub(crate) fn excerpt(text: &str) -> String {
    let shown: String = text.chars().take_while(|c| !c.is_control()).take(48).collect();
    if shown.len() < text.len() { shown + "…" } else { shown }
}
