//! Dates as people and programs write them.

mod cell;
mod clock;
mod fields;
mod names;
mod survey;

use cell::Cell;
pub use survey::{DateError, DateReader, DateSurvey};

/// Which comes first in a date such as `03/04/2025`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DateOrder {
    /// The third of April.
    DayFirst,
    /// The fourth of March.
    MonthFirst,
    /// The year, which matters only if it has two digits.
    YearFirst,
}

/// A day of the calendar. The time of day and its zone are dropped, so it is the day as written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date(pub(super) jiff::civil::Date);

impl Date {
    /// That day, if there is one and it lies in the years from 1900 to 2199.
    pub fn new(year: i16, month: i8, day: i8) -> Option<Self> {
        Self::plausible(jiff::civil::Date::new(year, month, day).ok()?)
    }

    fn plausible(date: jiff::civil::Date) -> Option<Self> {
        (1900..2200).contains(&date.year()).then_some(Self(date))
    }

    /// Reads `2025-04-03`, `20250403`, `3 Apr 2025`, `April 3rd, 2025`, `2025年4月3日`, `2025Q2`, `2025-W14`, a
    /// Unix time or a spreadsheet's serial number, and in the given `order` `03/04/2025` or `3.4.25`. A period
    /// gives its first day. A weekday and a time may go with it.
    ///
    /// Every part must be understood. Names may be in any language that is detected, but one that means
    /// different months in two of them needs a [`DateReader`].
    ///
    /// ```
    /// use tersely::report::{Date, DateOrder};
    ///
    /// let date = Date::parse("Thu, 3 Apr 2025 09:30:00 +0200", DateOrder::MonthFirst);
    /// assert_eq!(date, Date::parse("03/04/2025 09:30", DateOrder::DayFirst));
    /// assert_eq!(date, Date::new(2025, 4, 3));
    /// ```
    pub fn parse(text: &str, order: DateOrder) -> Option<Self> {
        Cell::new(text).date(order, &names::Votes::default())
    }
}

impl std::fmt::Display for Date {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}
