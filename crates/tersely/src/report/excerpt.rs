//! Texts cut down to fit in a cell.

const CHARACTERS: usize = 300;

/// The first 300 characters of `text`, on one line, as a report shows it. An ellipsis marks a cut.
pub fn excerpt(text: &str) -> String {
    let text = text.trim_start();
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
