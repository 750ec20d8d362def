//! The column of dates, which must be seen whole before any of it can be read.

use anyhow::{Context, Result};
use tersely::report::{DateOrder, DateReader, DateSurvey};

use super::Chunk;
use crate::args::InputArgs;

pub(crate) struct Dates {
    given: Option<DateOrder>,
    survey: DateSurvey,
}

impl Dates {
    pub(crate) fn new(args: &InputArgs) -> Self {
        Self { given: args.date_order(), survey: DateSurvey::new() }
    }

    pub(crate) fn add(&mut self, chunk: &Chunk<'_>) {
        chunk.cells(chunk.layout.date).for_each(|cell| self.survey.add(cell));
    }

    pub(crate) fn reader(&self) -> Result<DateReader> {
        self.survey.reader(self.given).context("--date")
    }
}
