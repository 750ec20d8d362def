//! The column of dates, which must be seen whole before any of it can be read.

use anyhow::{Context, Result};
use tersely::report::{DateOrder, DateReader, DateSurvey};

use super::Chunk;
use crate::args::{InputArgs, OrderName};

pub(crate) struct Dates {
    given: Option<OrderName>,
    /// The order of earlier rows, for when these do not show theirs.
    earlier: Option<OrderName>,
    survey: DateSurvey,
}

impl Dates {
    pub(crate) fn new(args: &InputArgs, earlier: Option<OrderName>) -> Self {
        Self { given: args.date_order, earlier, survey: DateSurvey::new() }
    }

    pub(crate) fn add(&mut self, chunk: &Chunk<'_>) {
        chunk.cells(chunk.layout.date).for_each(|cell| self.survey.add(cell));
    }

    /// There is none if nobody gave one, and no date has shown one.
    pub(crate) fn order(&self) -> Option<OrderName> {
        let is_contradicted =
            |order| self.survey.reader(Some(order)).is_ok_and(|reader| reader.warning().is_some());
        let shown = match self.survey.order() {
            Ok(DateOrder::MonthFirst) => Some(OrderName::Mdy),
            Ok(_) => is_contradicted(DateOrder::MonthFirst).then_some(OrderName::Dmy),
            Err(_) => None,
        };
        self.given.or(shown).or(self.earlier)
    }

    pub(crate) fn reader(&self) -> Result<DateReader> {
        self.survey.reader(self.order().map(DateOrder::from)).context("--date")
    }
}
