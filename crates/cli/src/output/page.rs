//! `report.html`, a few rows at a time.

use anyhow::Result;
use tersely::corpus::clean::Removal;
use tersely::report::{Report, Row};
use tersely::{Assignment, Model};

use crate::input::{Day, Rows, Shape};

pub(crate) struct Page<'a> {
    report: Report<'a>,
    /// How many rows have no date that can be read, and the first of them.
    undated: Option<(usize, usize)>,
    /// The first such cell that is not blank.
    example: Option<String>,
}

impl<'a> Page<'a> {
    pub(crate) fn new(model: &'a Model, title: &str) -> Self {
        Self { report: Report::new(model, title), undated: None, example: None }
    }

    /// `shape` is that of all rows.
    pub(crate) fn add(
        &mut self,
        rows: &Rows<'_>,
        shape: &Shape,
        assignments: &[Assignment],
    ) -> Result<()> {
        for (at, (text, assignment)) in rows.texts.iter().zip(assignments).enumerate() {
            let class = rows.classes.as_ref().map(|classes| &*classes[at]);
            let day = rows.dates.as_ref().map(|dates| &dates[at]);
            let date = day.and_then(Day::date);
            if shape.has_dates && date.is_none() {
                self.undated.get_or_insert((0, rows.before + at + 1)).0 += 1;
            }
            if let Some(Day::Unread(cell)) = day
                && !cell.is_empty()
            {
                self.example.get_or_insert_with(|| cell.clone());
            }
            self.report.add(Row::new(text, assignment).class(class).date(date))?;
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
        warnings.iter().for_each(|warning| self.report.note(warning));
        warnings.extend(self.report.warnings());
        self.report.cleaning(removals);
        Ok(self.report.to_html()?)
    }
}
