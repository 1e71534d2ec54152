//! Colors for RON text, whether or not it is valid.

use eframe::egui::text::LayoutJob;
use eframe::egui::{Color32, TextFormat};
use hitlab_schema::document::comment_length;

use crate::editor::ui::{color, font, series};

const LINE_HEIGHT: f32 = 18.0;

pub fn highlighted(text: &str) -> LayoutJob {
    let mut job = LayoutJob::default();
    let format = |color| TextFormat { line_height: Some(LINE_HEIGHT), ..TextFormat::simple(font::figure(), color) };
    let mut rest = text;
    loop {
        let (length, color) = token(rest);
        job.append(&rest[..length], 0.0, format(color));
        rest = &rest[length..];
        if rest.is_empty() {
            return job;
        }
    }
}

/// The length and color of what `text` starts with.
fn token(text: &str) -> (usize, Color32) {
    let run = |wanted: fn(char) -> bool| {
        let first = text.chars().next().map_or(0, char::len_utf8);
        text[first..].find(|c| !wanted(c)).map_or(text.len(), |length| first + length)
    };
    let (number, string) = (series(1).color, series(2).color);
    match text.chars().next() {
        _ if text.starts_with("//") || text.starts_with("/*") => {
            (comment_length(text).unwrap_or(text.len()), color::TEXT_WEAK)
        }
        Some('"') => (string_length(text), string),
        Some('0'..='9' | '-' | '+' | '.') => (run(|c| c.is_ascii_alphanumeric() || "._+-".contains(c)), number),
        Some(letter) if letter.is_alphabetic() || letter == '_' => {
            let length = run(|c| c.is_alphanumeric() || c == '_');
            match &text[..length] {
                "true" | "false" => (length, number),
                _ if letter.is_uppercase() => (length, color::ACCENT_LIGHT),
                _ => (length, color::TEXT_STRONG),
            }
        }
        _ => (run(|c| c.is_whitespace() || "()[]:,".contains(c)), color::TEXT_WEAK),
    }
}

/// A string that is still being typed ends with its line, so that the rest of the text keeps its colors.
fn string_length(text: &str) -> usize {
    let mut escaped = false;
    for (at, letter) in text.char_indices().skip(1) {
        if letter == '\n' || (letter == '"' && !escaped) {
            return at + 1;
        }
        escaped = letter == '\\' && !escaped;
    }
    text.len()
}
