//! Users' text in SVG, HTML and Markdown.

/// Safe between tags and within a quoted attribute. Characters that XML forbids are replaced.
pub fn escaped(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '&' => out += "&amp;",
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '"' => out += "&quot;",
            '\'' => out += "&#39;",
            '\n' | '\t' | '\r' => out.push(letter),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => out.push('\u{fffd}'),
            _ => out.push(letter),
        }
    }
    out
}

/// Users' text in Markdown, where it could otherwise be markup.
pub fn markdown_text(text: &str) -> String {
    // At the start of a line, `1.` and `-` open a list.
    let start = text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ').len();
    let opens_list =
        |at: usize| at == start && (at == 0 || text[at + 1..].chars().next().is_none_or(|next| next == ' '));
    let escaped = |(at, letter): (usize, char)| match letter {
        '<' | '>' | '[' | ']' | '*' | '_' | '~' | '$' | '`' | '\\' | '&' | '#' | '|' => format!("\\{letter}"),
        '-' | '+' | '.' | ')' if opens_list(at) => format!("\\{letter}"),
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => String::new(),
        _ if letter.is_control() => " ".to_owned(),
        _ => letter.to_string(),
    };
    text.char_indices().map(escaped).collect::<String>().trim().to_owned()
}
