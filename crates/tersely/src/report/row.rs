use super::date::Date;
use crate::model::Assignment;

/// What a [`Report`](crate::report::Report) is told about one row.
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct Row<'a> {
    pub(super) text: &'a str,
    pub(super) assignment: &'a Assignment,
    pub(super) class: Option<&'a str>,
    pub(super) date: Option<Date>,
    pub(super) segments: &'a [&'a str],
    pub(super) number: Option<f64>,
}

impl<'a> Row<'a> {
    /// A text, and what the model made of it.
    pub fn new(text: &'a str, assignment: &'a Assignment) -> Self {
        Self { text, assignment, class: None, date: None, segments: &[], number: None }
    }

    /// Its known class, for the confusion matrix. A blank one is none.
    pub fn class(self, class: impl Into<Option<&'a str>>) -> Self {
        Self { class: class.into().map(str::trim).filter(|class| !class.is_empty()), ..self }
    }

    /// Its date, for the topics over time.
    pub fn date(self, date: impl Into<Option<Date>>) -> Self {
        Self { date: date.into(), ..self }
    }

    /// Its value in each of the [planned](super::Plan::segments) columns. Those that it lacks are blank, which is a value too.
    pub fn segments(self, values: &'a [&'a str]) -> Self {
        Self { segments: values, ..self }
    }

    /// Its number for the [planned](super::Plan::mean) mean.
    pub fn number(self, number: impl Into<Option<f64>>) -> Self {
        Self { number: number.into(), ..self }
    }
}
