//! Telling the formats apart by their first bytes.

use super::{Error, MAX_DIMENSIONS};

pub(super) struct Layout {
    pub(super) dimensions: usize,
    /// The number of vectors, if there is a header.
    pub(super) promised: Option<u64>,
    pub(super) is_binary: bool,
    /// Where the first entry begins.
    pub(super) start: usize,
}

impl Layout {
    pub(super) fn detect(head: &[u8]) -> Result<Self, Error> {
        let text = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(head);
        let first_line = text.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
        let body = &text[first_line.len()..];
        let layout = match header(first_line) {
            Some((promised, dimensions))
                if dimensions == 1 || usual_dimensions(body) != Some(1) =>
            {
                let is_binary = is_binary(body, dimensions);
                Self {
                    dimensions,
                    promised: Some(promised),
                    is_binary,
                    start: head.len() - body.len(),
                }
            }
            _ => {
                let dimensions = usual_dimensions(text).ok_or(Error::UnknownFormat)?;
                Self {
                    dimensions,
                    promised: None,
                    is_binary: false,
                    start: head.len() - text.len(),
                }
            }
        };
        let dimensions = layout.dimensions;
        if (1..=MAX_DIMENSIONS).contains(&dimensions) {
            Ok(layout)
        } else {
            Err(Error::Dimensions { dimensions })
        }
    }
}

fn header(line: &[u8]) -> Option<(u64, usize)> {
    let (count, dimensions) = str::from_utf8(line).ok()?.trim().split_once([' ', '\t'])?;
    Some((count.parse().ok()?, dimensions.parse().ok()?))
}

fn is_binary(body: &[u8], dimensions: usize) -> bool {
    let is_control = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    let first_line = body.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let after_word = body.splitn(2, |&byte| byte == b' ').nth(1).unwrap_or_default();
    let is_text = |byte: &u8| byte.is_ascii() && !is_control(byte);
    trailing_numbers(first_line) < dimensions
        && (body.iter().take(4096).any(is_control)
            || !after_word.iter().take(dimensions.saturating_mul(4).min(16)).all(is_text))
}

/// The commonest count of numbers at the end of the first lines; the earliest of equals. A single
/// line could mislead, with a word such as `route 66` or a number missing.
fn usual_dimensions(text: &[u8]) -> Option<usize> {
    let lines = text.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
    let counts: Vec<usize> = lines.take(50).map(trailing_numbers).collect();
    let usual = counts
        .iter()
        .rev()
        .max_by_key(|&count| counts.iter().filter(|&other| other == count).count());
    usual.copied().filter(|&count| count > 0)
}

fn trailing_numbers(line: &[u8]) -> usize {
    let first = split_number(line.trim_ascii_end());
    std::iter::successors(first, |(rest, _)| split_number(rest)).count()
}

/// Splits the last field off `line`, if it is a number and not the only field.
pub(super) fn split_number(line: &[u8]) -> Option<(&[u8], f32)> {
    let space = line.iter().rposition(|&byte| byte == b' ' || byte == b'\t')?;
    Some((line[..space].trim_ascii_end(), str::from_utf8(&line[space + 1..]).ok()?.parse().ok()?))
}
