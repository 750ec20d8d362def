//! The column of a mean.

use super::Chunk;
use crate::failure::WrongCall;

/// What a spreadsheet writes beside a number, and between its thousands.
const UNITS: [char; 5] = ['$', '€', '£', '¥', '%'];
const SPACERS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];
const DIGITS_PER_GROUP: usize = 3;

/// A number as spreadsheets save it: `4.5`, `4,5`, `$1,234.50` or `1 234,5`. It never guesses whether `1,234` has decimals.
pub(crate) fn number(cell: &str) -> Option<f64> {
    let plain = || {
        let cell = cell.replace(UNITS, "").replace('−', "-");
        let cell = cell.trim();
        let (whole, decimals) = cell.split_at(decimal_sign(cell)?);
        Some(ungrouped(whole)? + &decimals.replace(',', "."))
    };
    let number: f64 = cell.trim().parse().ok().or_else(|| plain()?.parse().ok())?;
    number.is_finite().then_some(number)
}

/// Where the decimals begin: at the end if there are none, and nowhere if that is unclear.
fn decimal_sign(cell: &str) -> Option<usize> {
    let Some(last) = cell.rfind(['.', ',']) else { return Some(cell.len()) };
    let (whole, sign, after) = (&cell[..last], &cell[last..=last], &cell[last + 1..]);
    if whole.contains(sign) {
        return Some(cell.len());
    }
    let digits = whole.trim_start_matches(['-', '+']);
    let could_be_thousands = (1..=DIGITS_PER_GROUP).contains(&digits.len())
        && digits != "0"
        && after.len() == DIGITS_PER_GROUP;
    (sign == "." || !could_be_thousands).then_some(last)
}

/// Without the signs between its thousands, if they are where they should be.
fn ungrouped(whole: &str) -> Option<String> {
    let groups: Vec<&str> =
        whole.split(|sign| SPACERS.contains(&sign) || sign == '.' || sign == ',').collect();
    groups[1..].iter().all(|group| group.len() == DIGITS_PER_GROUP).then(|| groups.concat())
}

/// Whether some row of `chunk` has a number in the column that was asked for by `name`.
pub(crate) fn has_number(chunk: &Chunk<'_>, name: &str) -> bool {
    let column =
        chunk.layout.facets.iter().find(|(facet, _)| facet == name).map(|&(_, column)| column);
    chunk.cells(column).any(|cell| number(cell).is_some())
}

pub(crate) fn no_numbers(name: &str) -> WrongCall {
    WrongCall(format!(
        "--mean: no cell of the column {name:?} is a number; --segment takes categories"
    ))
}

#[cfg(test)]
#[test]
fn numbers_are_read_as_spreadsheets_save_them() {
    for cell in [
        "1234.5",
        " 1234,5 ",
        "$1,234.50",
        "1.234,50 €",
        "1\u{a0}234,5",
        "1'234.5",
        "1234,500",
        "1.2345e3",
    ] {
        assert_eq!(number(cell), Some(1234.5), "{cell}");
    }
    let others = ["-$5", "−0,125", "45%", "1,234,567", "1.234"].map(number);
    assert_eq!(others, [-5.0, -0.125, 45.0, 1_234_567.0, 1.234].map(Some));
    for cell in
        ["", "n/a", "NaN", "inf", "1e999", "1,234", "4 5", "1,2,3", "03.04.2025", "4 stars", "$"]
    {
        assert_eq!(number(cell), None, "{cell}");
    }
}
