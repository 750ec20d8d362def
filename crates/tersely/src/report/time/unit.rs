//! The lengths that a period can have.

use jiff::civil::Date;
use jiff::{Span, ToSpan};

const MONTHS_PER_QUARTER: i8 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::report) enum Unit {
    Day,
    Week,
    Month,
    Quarter,
    Year,
}

impl Unit {
    pub(super) const ALL: [Self; 5] =
        [Self::Day, Self::Week, Self::Month, Self::Quarter, Self::Year];

    pub(in crate::report) fn as_str(self) -> &'static str {
        match self {
            Self::Day => "day",
            Self::Week => "week",
            Self::Month => "month",
            Self::Quarter => "quarter",
            Self::Year => "year",
        }
    }

    pub(super) fn fewest_days(self) -> i32 {
        match self {
            Self::Month => 28,
            Self::Quarter => 90,
            Self::Year => 365,
            fixed => fixed.most_days(),
        }
    }

    pub(super) fn most_days(self) -> i32 {
        match self {
            Self::Day => 1,
            Self::Week => 7,
            Self::Month => 31,
            Self::Quarter => 92,
            Self::Year => 366,
        }
    }

    /// How many make the recent past: a week of days, so that it has each weekday, and a month of weeks.
    pub(super) fn recent(self) -> usize {
        match self {
            Self::Day => 7,
            Self::Week => 4,
            Self::Month | Self::Quarter | Self::Year => 1,
        }
    }

    pub(super) fn step(self) -> Span {
        match self {
            Self::Day => 1.day(),
            Self::Week => 1.week(),
            Self::Month => 1.month(),
            Self::Quarter => MONTHS_PER_QUARTER.months(),
            Self::Year => 1.year(),
        }
    }

    /// The first day of each period, from that of `first` to that of `last`. A week starts on Monday.
    pub(super) fn starts(self, first: Date, last: Date) -> Vec<Date> {
        let start = match self {
            Self::Day => first,
            Self::Week => first - first.weekday().to_monday_zero_offset().days(),
            Self::Month => first.first_of_month(),
            Self::Quarter => {
                first.first_of_month() - ((first.month() - 1) % MONTHS_PER_QUARTER).months()
            }
            Self::Year => first.first_of_year(),
        };
        start.series(self.step()).take_while(|&start| start <= last).collect()
    }

    /// The name of the period that begins on `start`.
    pub(super) fn label(self, start: Date) -> String {
        match self {
            Self::Day | Self::Week => start.strftime("%-d %b %Y").to_string(),
            Self::Month => start.strftime("%b %Y").to_string(),
            Self::Quarter => {
                format!("Q{} {}", (start.month() - 1) / MONTHS_PER_QUARTER + 1, start.year())
            }
            Self::Year => start.year().to_string(),
        }
    }
}
