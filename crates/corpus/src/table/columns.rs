//! Finding a column by its name or by its content.

use std::collections::{HashMap, HashSet};

use super::{Error, Row};

/// A name without its case, spaces, underscores and invisible marks.
pub(super) fn loose(name: &str) -> String {
    name.to_lowercase().replace(|c: char| c.is_whitespace() || "_\u{feff}\u{200b}".contains(c), "")
}

/// Numbers each further column of a name, as in `comment`, `comment.1`.
pub(super) fn made_distinct(mut names: Vec<String>) -> Vec<String> {
    let mut taken: HashSet<String> = names.iter().cloned().collect();
    let mut last_numbers: HashMap<String, usize> = HashMap::new();
    for name in names.iter_mut().filter(|name| !name.is_empty()) {
        let Some(number) = last_numbers.get_mut(name) else {
            last_numbers.insert(name.clone(), 0);
            continue;
        };
        *name = loop {
            *number += 1;
            let numbered = format!("{name}.{number}");
            if taken.insert(numbered.clone()) {
                break numbered;
            }
        };
    }
    names
}

pub(super) fn by_name(columns: &[String], name: &str) -> Result<usize, Error> {
    for key in [str::to_owned, loose] {
        let mut matches = (0..columns.len()).filter(|&column| key(&columns[column]) == key(name));
        match (matches.next(), matches.next()) {
            (Some(column), None) => return Ok(column),
            (Some(_), Some(_)) => return Err(Error::AmbiguousColumn { name: name.to_owned() }),
            (None, _) => {}
        }
    }
    Err(Error::MissingColumn { name: name.to_owned(), columns: columns.to_vec() })
}

/// The one column called `text`, or else the one whose distinct cells hold twice the words of any other's.
pub(super) fn of_texts<'a>(
    columns: &[String],
    taken: &[usize],
    sample: impl Iterator<Item = &'a Row>,
) -> Result<usize, Error> {
    if let Ok(column) = by_name(columns, "text")
        && !taken.contains(&column)
    {
        return Ok(column);
    }
    let words = words_of_distinct_cells(columns.len(), sample);
    let mut rivals: Vec<usize> =
        (0..columns.len()).filter(|column| !taken.contains(column)).collect();
    let most = rivals.iter().map(|&column| words[column]).max().unwrap_or(0);
    rivals.retain(|&column| 2 * words[column] >= most);
    match rivals[..] {
        [] => Err(Error::NoTextColumn),
        [column] => Ok(column),
        _ => {
            let names = rivals.iter().map(|&column| columns[column].clone());
            Err(Error::AmbiguousText { columns: names.collect() })
        }
    }
}

/// The words in each of `width` columns. A repeated cell counts once, as labels are no texts.
fn words_of_distinct_cells<'a>(width: usize, sample: impl Iterator<Item = &'a Row>) -> Vec<usize> {
    let mut distinct = vec![HashSet::new(); width];
    for row in sample {
        for (cells, cell) in distinct.iter_mut().zip(row.cells()) {
            cells.insert(cell);
        }
    }
    distinct.into_iter().map(|cells| cells.into_iter().map(word_count).sum()).collect()
}

/// Roughly: ids, dates and addresses count for nothing, and scripts without spaces go by length.
pub(super) fn word_count(cell: &str) -> usize {
    let words = |piece: &str| {
        let piece = piece.trim_matches(|c: char| !c.is_alphanumeric());
        let is_plain = !piece.is_empty() && piece.chars().all(|c| c.is_alphabetic() || c == '\'');
        (piece.chars().filter(|c| c.len_utf8() > 2).count() / 2).max(is_plain.into())
    };
    cell.split_whitespace().map(words).sum()
}
