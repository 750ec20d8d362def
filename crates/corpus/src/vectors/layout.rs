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
        // Two numbers may also be a word and its vector, if the other lines have one dimension.
        let header = header(first_line)
            .filter(|&(_, dimensions)| dimensions == 1 || usual_dimensions(body) != Some(1));
        let (dimensions, entries) = match header {
            Some((_, dimensions)) => (dimensions, body),
            None => (usual_dimensions(text).ok_or(Error::UnknownFormat)?, text),
        };
        if !(1..=MAX_DIMENSIONS).contains(&dimensions) {
            return Err(Error::Dimensions { dimensions });
        }
        Ok(Self {
            dimensions,
            promised: header.map(|(count, _)| count),
            is_binary: header.is_some() && is_binary(body, dimensions),
            start: head.len() - entries.len(),
        })
    }
}

/// The number of vectors and their dimensions, if `line` is two whole numbers.
fn header(line: &[u8]) -> Option<(u64, usize)> {
    let (count, dimensions) = str::from_utf8(line).ok()?.trim().split_once([' ', '\t'])?;
    Some((count.parse().ok()?, dimensions.parse().ok()?))
}

fn is_binary(body: &[u8], dimensions: usize) -> bool {
    /// A control character among so many bytes gives floats away.
    const CHECKED_BYTES: usize = 4096;
    /// So does any byte that is not plain text, among so many of the first vector.
    const CHECKED_VECTOR_BYTES: usize = 16;

    let first_line = body.split(|&byte| byte == b'\n').next().unwrap_or_default();
    if trailing_numbers(first_line) >= dimensions {
        return false;
    }
    let is_control = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    let is_text = |byte: &u8| byte.is_ascii() && !is_control(byte);
    let after_word = body.splitn(2, |&byte| byte == b' ').nth(1).unwrap_or_default();
    let vector_bytes = dimensions.saturating_mul(size_of::<f32>()).min(CHECKED_VECTOR_BYTES);
    body.iter().take(CHECKED_BYTES).any(is_control)
        || !after_word.iter().take(vector_bytes).all(is_text)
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
