//! Texts cut down to fit in a cell.

use crate::model::Model;

const CHARACTERS: usize = 300;
/// The first words of a message, by which it is found in its text.
const OPENING_WORDS: usize = 4;

/// The first 300 characters of `text`, on one line, as a report shows it. An ellipsis marks a cut.
pub fn excerpt(text: &str) -> String {
    let text = text.trim_start();
    if text.len() <= CHARACTERS && is_plain_line(text) {
        return text.to_owned();
    }
    let cut = text.char_indices().nth(CHARACTERS).map(|(end, _)| end);
    let head = &text[..cut.unwrap_or(text.len())];
    let mut line = String::with_capacity(head.len());
    for word in head.split_whitespace() {
        if !line.is_empty() {
            line.push(' ');
        }
        line += word;
    }
    if cut.is_some() {
        line.push('…');
    }
    line
}

/// Whether it is printable ASCII, with single spaces between its words and none at its end.
fn is_plain_line(text: &str) -> bool {
    let is_printable = text.bytes().fold(true, |all, byte| all & (b' '..=b'~').contains(&byte));
    is_printable && !text.contains("  ") && !text.ends_with(' ')
}

/// The same as [`excerpt`], but that of a long text begins where its message does, after any styles and headers that
/// `model` cleans away. What it shows is still as it was given.
pub fn excerpt_of_message(model: &Model, text: &str) -> String {
    if text.len() <= CHARACTERS || text.chars().nth(CHARACTERS).is_none() {
        return excerpt(text);
    }
    let cleaned = model.cleaner().clean(text);
    let message = cleaned.text().trim_start();
    // Tags and entities can stand between the words, so fewer and fewer of them are tried.
    let ends =
        message.match_indices(char::is_whitespace).map(|(end, _)| end).chain([message.len()]);
    let ends: Vec<usize> = ends.take(OPENING_WORDS).collect();
    match ends.iter().rev().find_map(|&end| text.find(&message[..end])) {
        Some(start) if !text[..start].trim().is_empty() => format!("…{}", excerpt(&text[start..])),
        _ => excerpt(text),
    }
}

#[cfg(test)]
#[test]
fn a_short_text_is_put_on_one_line_too() {
    for text in ["card late", " card  late", "card late ", "card\tlate", "card\u{a0}late"] {
        assert_eq!(excerpt(text), "card late");
    }
}
