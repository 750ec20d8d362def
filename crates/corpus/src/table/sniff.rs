//! Working out a table's separator and header from its first rows.

use std::cmp::Reverse;

use super::columns::{loose, word_count};
use super::decode::Decoded;
use super::delimited::{Delimited, NO_SEPARATOR};
use super::{Error, Row, Source, surveys};

/// Of equally good ones, the first wins: a comma is the likeliest to be mere punctuation.
const SEPARATORS: [u8; 4] = [b'\t', b';', b'|', b','];
/// The rows that guesses go by.
pub(super) const SAMPLE: usize = 200;
/// The header is among this many first rows.
pub(super) const MOST_TITLES: usize = 50;
/// A column's name has at most this many words, unless it is a question of a form.
const MOST_NAME_WORDS: usize = 4;
/// A cell with this many words is a sentence.
const LEAST_SENTENCE_WORDS: usize = 6;
/// The share of rows that fit a header is compared in so many steps, so that among nearly equal
/// separators the one with more columns wins.
const REGULARITY_STEPS: usize = 20;

/// A row, with the line that it starts on.
pub(super) type Numbered = (u64, Row);

/// The separator of the text that begins with `head`, or `None` if it looks like plain lines.
pub(super) fn separator(head: &[u8], expected: &[String], has_header: bool) -> Option<u8> {
    let head = String::from_utf8_lossy(head);
    if let Some(separator) = declared(head.lines().next().unwrap_or_default()) {
        return Some(separator);
    }
    let readings = SEPARATORS.map(|separator| (separator, sample(&head, separator)));
    by_expected_names(&readings, expected).or_else(|| by_regularity(&readings, has_header))
}

/// A separator, and the first rows as it splits them.
type Reading = (u8, Vec<Numbered>);

/// The separator whose header has most of the `expected` names, then comes first, then is widest.
fn by_expected_names(readings: &[Reading], expected: &[String]) -> Option<u8> {
    // The last of equals is the maximum, so the list is read backwards.
    let ranked = readings.iter().rev().filter_map(|(separator, rows)| {
        let (at, names) = named_header(rows, expected)?;
        let (line, header) = &rows[at];
        let rank = (names, Reverse(*line), header.cells().len());
        Some((rank, *separator))
    });
    let ((_, _, width), separator) = ranked.max_by_key(|&(rank, _)| rank)?;
    Some(if width > 1 { separator } else { NO_SEPARATOR })
}

/// The separator that makes the most regular table, if any makes one.
fn by_regularity(readings: &[Reading], has_header: bool) -> Option<u8> {
    let ranked = readings.iter().rev().filter_map(|(separator, rows)| {
        let rank = rank_as_table(rows, has_header)?;
        Some((rank, *separator))
    });
    let (_, separator) = ranked.max_by_key(|&(rank, _)| rank)?;
    Some(separator)
}

/// How regular `rows` are and how wide their header is, or `None` if they are no table.
fn rank_as_table(rows: &[Numbered], has_header: bool) -> Option<(usize, usize)> {
    let titles = if has_header { likely_header(rows)? } else { 0 };
    let (_, header) = rows.get(titles)?;
    let width = header.cells().len();
    // Prose has commas too, but a space follows each, and a line of it is no list of names.
    let is_spaced = header.cells().skip(1).all(|name| name.starts_with(' '));
    if width <= 1 || is_spaced {
        return None;
    }
    let is_terse = header.filled().all(|name| word_count(name) <= MOST_NAME_WORDS);

    let body = &rows[titles..];
    let fitting = body.iter().filter(|(_, row)| row.cells().len() == width).count();
    // A title counts as half a row that does not fit. Too few rows prove nothing.
    let nine_tenths_fit = 10 * fitting >= 9 * (rows.len() - titles / 2).max(3);
    let most_fit = 2 * fitting > body.len().max(2);
    let is_table = if titles == 0 {
        nine_tenths_fit || (is_terse && most_fit)
    } else {
        nine_tenths_fit && is_terse
    };
    is_table.then_some((REGULARITY_STEPS * fitting / rows.len(), width))
}

/// The separator that splits the first line best, for a file that must be a table.
pub(super) fn of_first_line(head: &[u8]) -> u8 {
    let head = String::from_utf8_lossy(head);
    let width =
        |separator| sample(&head, separator).first().map_or(0, |(_, row)| row.cells().len());
    let best = SEPARATORS.into_iter().rev().max_by_key(|&separator| width(separator));
    best.filter(|&separator| width(separator) > 1).unwrap_or(NO_SEPARATOR)
}

/// The separator of Excel's line `sep=;`.
fn declared(line: &str) -> Option<u8> {
    match *line.trim_matches('"').strip_prefix("sep=")?.as_bytes() {
        [separator] if separator != b'"' => Some(separator),
        _ => None,
    }
}

/// Whether the text that begins with `head` is a regular table only if its backslashes are escapes.
pub(super) fn has_escapes(head: &[u8], separator: u8) -> bool {
    let is_escape =
        |at: usize| head.get(at + 1).is_some_and(|&next| next == b'"' || next == separator);
    if !memchr::memchr_iter(b'\\', head).any(is_escape) {
        return false;
    }
    let head = String::from_utf8_lossy(head);
    regular_lines(&head, separator, true) > regular_lines(&head, separator, false)
}

/// The lines that rows of the header's width cover. A reading that fails or goes astray has fewer.
fn regular_lines(head: &str, separator: u8, has_escapes: bool) -> u64 {
    let Some(mut source) = source_of(head, separator, has_escapes) else { return 0 };
    let mut row = Row::new();
    let mut widest = 0;
    let mut lines = 0;
    while let Ok(Some(first_line)) = source.next(&mut row, 0) {
        let width = row.cells().len();
        let is_too_wide = widest > 1 && width > widest;
        if is_too_wide || source.has_escapes() != has_escapes {
            break;
        }
        widest = widest.max(width);
        if width == widest {
            lines += source.line() + 1 - first_line;
        }
        row.clear();
    }
    lines
}

fn source_of(head: &str, separator: u8, has_escapes: bool) -> Option<Delimited<'_>> {
    let text = Decoded::new(Box::new(head.as_bytes()), Some(encoding_rs::UTF_8)).ok()?;
    Some(Delimited::new(text, separator, has_escapes))
}

/// The first rows that are not blank, as far as they can be read.
fn sample(head: &str, separator: u8) -> Vec<Numbered> {
    let Some(mut source) = source_of(head, separator, false) else { return Vec::new() };
    let next = || {
        let mut row = Row::new();
        source.next(&mut row, 0).ok().flatten().map(|line| (line, row))
    };
    std::iter::from_fn(next).filter(|(_, row)| !row.is_blank()).take(SAMPLE).collect()
}

/// The position of the header among `rows`.
pub(super) fn header(rows: &[Numbered], expected: &[String]) -> Result<usize, Error> {
    if let Some((at, _)) = named_header(rows, expected) {
        return Ok(at);
    }
    if surveys::label_rows(rows) > 0 {
        return Ok(0);
    }
    let at = likely_header(rows).ok_or(Error::Empty)?;
    let (line, header) = &rows[at];
    // Losing the first row of a file with no header would go unnoticed.
    if expected.is_empty() && is_data(header, &rows[at + 1..]) {
        return Err(Error::AmbiguousHeader { line: *line });
    }
    Ok(at)
}

/// Whether `row` has many values, a sentence, or a key such as `T1001` that the next rows match.
fn is_data(row: &Row, next: &[Numbered]) -> bool {
    let shape = |cell: &str| cell.replace(|c: char| c.is_ascii_digit(), "0");
    let is_key = |(column, cell): (usize, &str)| {
        let matches = |(_, other): &Numbered| shape(other.cell(column)) == shape(cell);
        shape(cell).contains('0') && next.get(..2).is_some_and(|next| next.iter().all(matches))
    };
    let values = row.filled().filter(|cell| is_value(cell)).count();
    let is_a_third_values = 3 * values >= row.filled().count();
    let has_sentence = row.filled().any(|cell| word_count(cell) >= LEAST_SENTENCE_WORDS);
    is_a_third_values
        || (has_sentence && !heads_numbers(row, next))
        || row.cells().enumerate().any(is_key)
}

/// Whether a word of `row` stands above nothing but dates, as `Timestamp` does beside a form's questions.
/// Beside a question mark, ids will do.
fn heads_numbers(row: &Row, next: &[Numbered]) -> bool {
    /// As in `4/3/25`.
    const LEAST_DATE_PARTS: usize = 3;
    let has_digit = |cell: &str| cell.contains(|c: char| c.is_ascii_digit());
    let parts = |cell: &str| {
        cell.split(|c: char| !c.is_alphanumeric()).filter(|part| has_digit(part)).count()
    };
    let least_parts =
        if row.filled().any(|cell| cell.ends_with('?')) { 1 } else { LEAST_DATE_PARTS };
    let is_number = |cell: &str| parts(cell) >= least_parts && word_count(cell) <= 2;
    row.cells().enumerate().any(|(column, name)| {
        let mut below =
            next.iter().map(|(_, row)| row.cell(column)).filter(|cell| !cell.is_empty());
        let is_word = word_count(name) > 0 && !has_digit(name);
        is_word && below.next().is_some_and(is_number) && below.all(is_number)
    })
}

/// The first row with the most `expected` names, and how many that is.
pub(super) fn named_header(rows: &[Numbered], expected: &[String]) -> Option<(usize, usize)> {
    let expected: Vec<String> = expected.iter().map(|name| loose(name)).collect();
    let names = |row: &Row| {
        expected.iter().filter(|name| row.filled().any(|cell| loose(cell) == **name)).count()
    };
    let counts = rows.iter().take(MOST_TITLES).map(|(_, row)| names(row)).enumerate();
    counts.rev().max_by_key(|&(_, names)| names).filter(|&(_, names)| names > 0)
}

/// The first row that is about as full as those of the body. Titles are narrower.
fn likely_header(rows: &[Numbered]) -> Option<usize> {
    let mut widths: Vec<usize> =
        rows.iter().map(|(_, row)| row.filled().count()).filter(|&width| width > 0).collect();
    widths.sort_unstable();
    let usual = *widths.get(widths.len() / 2)?;
    let is_header = |row: &Row| {
        // pandas leaves the name of its index blank.
        let filled =
            row.filled().count() + usize::from(row.cell(0).is_empty() && !row.cell(1).is_empty());
        let is_note = row.filled().any(|cell| is_value(cell) || cell.ends_with(':'));
        let is_declaration = row.cell(0).starts_with("sep=") || row.cell(0).starts_with("# ");
        // Columns with no name still have their separators.
        let is_wide = 2 * filled + usize::from(row.cells().len() >= usual) > usual;
        !row.is_blank()
            && !is_declaration
            && (filled >= usual || (filled > 1 && is_wide && !is_note))
    };
    rows.iter()
        .take(MOST_TITLES)
        .position(|(_, row)| is_header(row))
        .or(rows.iter().position(|(_, row)| !row.is_blank()))
}

/// A number, a date or a time.
fn is_value(cell: &str) -> bool {
    cell.starts_with(|c: char| c.is_ascii_digit())
        && cell.chars().all(|c| c.is_ascii_digit() || " +,-./:TZ".contains(c))
}
