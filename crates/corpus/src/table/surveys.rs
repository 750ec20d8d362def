//! The rows of labels that survey tools write between the header and the answers.

use super::Row;
use super::columns::loose;
use super::sniff::Numbered;

/// The most such rows.
pub(super) const MOST_LABEL_ROWS: usize = 2;
/// Qualtrics spells these out in its second row, beside the questions.
const QUALTRICS_COLUMNS: [&str; 3] = ["responseid", "startdate", "enddate"];
/// Its third row has such a cell in every column.
const QUALTRICS_ID: &str = "{\"ImportId\"";
/// Survey Monkey writes the kind of each answer below its question.
const SURVEYMONKEY_KIND: &str = "Open-Ended Response";

/// How many rows after the header, which is the first of `rows`, are no answers.
pub(super) fn label_rows(rows: &[Numbered]) -> usize {
    let [(_, header), below @ ..] = rows else { return 0 };
    let mut next = below.iter().take(MOST_LABEL_ROWS);
    match next.position(|(_, row)| row.cell(0).starts_with(QUALTRICS_ID)) {
        Some(at) => at + 1,
        None => below.first().is_some_and(|(_, row)| is_second_header(header, row)).into(),
    }
}

fn is_second_header(header: &Row, row: &Row) -> bool {
    let is_spelt_out = |(name, cell): (&str, &str)| {
        QUALTRICS_COLUMNS.contains(&loose(name).as_str()) && loose(name) == loose(cell)
    };
    let has_kinds = row.filled().any(|cell| cell == SURVEYMONKEY_KIND);
    header.cells().zip(row.cells()).any(is_spelt_out) || (row.cell(0).is_empty() && has_kinds)
}
