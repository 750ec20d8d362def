//! A day, and the orders in which it is written.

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
pub struct Date(pub(crate) jiff::civil::Date);

impl Date {
    /// That day, if there is one and it lies in the years from 1900 to 2199.
    pub fn new(year: i16, month: i8, day: i8) -> Option<Self> {
        Self::plausible(jiff::civil::Date::new(year, month, day).ok()?)
    }

    pub(super) fn plausible(date: jiff::civil::Date) -> Option<Self> {
        (1900..2200).contains(&date.year()).then_some(Self(date))
    }
}

impl std::fmt::Display for Date {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}
