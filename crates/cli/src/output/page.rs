//! `report.html`, from chunks of the input.

use anyhow::Result;
use tersely::corpus::clean::Removal;
use tersely::report::{DateReader, Report, Row, excerpt};
use tersely::{Assignment, Model};

use crate::input::{Chunk, Input};

pub(crate) struct Page<'a> {
    report: Report<'a>,
    dates: DateReader,
    /// How many rows have no date that can be read, and the first of them.
    undated: Option<(usize, usize)>,
    /// The first such cell that is not blank.
    example: Option<String>,
}

impl<'a> Page<'a> {
    pub(crate) fn new(model: &'a Model, input: &Input<'_>, dates: DateReader) -> Self {
        Self { report: Report::new(model, input.title()), dates, undated: None, example: None }
    }

    pub(crate) fn add(&mut self, chunk: &Chunk<'_>, assignments: &[Assignment]) -> Result<()> {
        for (at, (row, assignment)) in chunk.rows.iter().zip(assignments).enumerate() {
            let class = chunk.layout.label.map(|column| row.cell(column));
            let date = chunk.layout.date.map(|column| self.dates.date(row.cell(column)));
            if date == Some(None) {
                self.undated.get_or_insert((0, chunk.before + at + 1)).0 += 1;
                let cell = chunk
                    .layout
                    .date
                    .map(|column| row.cell(column).trim())
                    .filter(|cell| !cell.is_empty());
                self.example = self.example.take().or_else(|| cell.map(excerpt));
            }
            self.report
                .add(Row::new(&chunk.texts[at], assignment).class(class).date(date.flatten()))?;
        }
        Ok(())
    }

    /// The page, which shows what cleaning took out, and `warnings` after adding its own to them.
    pub(crate) fn finish(
        mut self,
        removals: &[Removal],
        warnings: &mut Vec<String>,
    ) -> Result<String> {
        if let Some((count, first)) = self.undated {
            let example =
                self.example.map_or(String::new(), |cell| format!("; {cell:?} is no clear date"));
            warnings.push(format!(
                "rows without a date, which the topics over time leave out: {count}, from row {first}{example}"
            ));
        }
        warnings.extend(self.dates.warning().map(str::to_owned));
        warnings.iter().for_each(|warning| self.report.note(warning));
        warnings.extend(self.report.warnings());
        self.report.cleaning(removals);
        Ok(self.report.to_html()?)
    }
}
