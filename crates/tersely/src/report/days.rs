//! The dates that belong on an axis, and those that would spoil it.

use std::collections::BTreeMap;
use std::ops::Range;

use jiff::civil::{self, date};

use super::date::Date;

/// What programs write for a missing date: their zeros and their "never".
const PLACEHOLDERS: [civil::Date; 11] = [
    date(1900, 1, 1),
    date(1900, 1, 2),
    date(1901, 1, 1),
    date(1904, 1, 1),
    date(1969, 12, 31),
    date(1970, 1, 1),
    date(1980, 1, 1),
    date(2000, 1, 1),
    date(2001, 1, 1),
    date(2099, 12, 31),
    date(2100, 1, 1),
];
/// Such a date is a real one if another lies within this many days.
const NEAR_DAYS: i32 = 2 * 366;
/// Fewer rows have no bulk that another could be far from.
const LEAST_ROWS: u64 = 10;
/// At each end, one row in so many may be far off.
const ROWS_PER_OUTER_ROW: u64 = 20;
/// One row in so many, or two rows, are strays. A gap of a tenth of the bulk's length cuts those off; more rows need all of its length.
const ROWS_PER_STRAY: u64 = 200;
const LEAST_STRAYS: u64 = 2;
const LENGTHS_PER_STRAY_GAP: i32 = 10;
/// No gap is far that is at most a month, or a few of the usual ones.
const NEAR_GAP: i32 = 31;
const NEAR_USUAL_GAPS: i32 = 3;

#[derive(Debug, Clone, Default)]
pub(super) struct Days(BTreeMap<Date, Day>);

#[derive(Debug, Clone, Copy)]
pub(super) struct Day {
    pub(super) date: civil::Date,
    pub(super) rows: u64,
    first_row: Option<u64>,
}

pub(super) struct SortedOut {
    /// In their order.
    pub(super) kept: Vec<Day>,
    pub(super) warnings: Vec<String>,
}

impl Days {
    pub(super) fn add(&mut self, first_row: Option<u64>, date: Date, rows: u32) {
        self.0.entry(date).or_insert(Day { date: date.0, rows: 0, first_row }).rows +=
            u64::from(rows);
    }

    pub(super) fn sorted_out(&self) -> SortedOut {
        let (placeholders, real): (Vec<Day>, Vec<Day>) =
            self.0.values().partition(|day| self.is_placeholder(day.date));
        let warning = |Day { date, rows, first_row }: &Day| {
            let from = from_row(*first_row);
            format!(
                "rows with the placeholder date {date}, which the topics over time leave out: {rows}{from}"
            )
        };
        let mut warnings: Vec<String> = placeholders.iter().map(warning).collect();

        let near = near_bulk(&real);
        let far = [&real[..near.start], &real[near.end..]].concat();
        if let Some(Day { date, first_row, .. }) = far.iter().min_by_key(|day| day.first_row) {
            warnings.push(format!(
                "rows with a date far from all others, such as {date}, which the topics over time leave out: {}{}",
                rows_of(&far),
                from_row(*first_row)
            ));
        }
        SortedOut { kept: real[near].to_vec(), warnings }
    }

    fn is_placeholder(&self, suspect: civil::Date) -> bool {
        let mut real = self.0.values().filter(|day| !PLACEHOLDERS.contains(&day.date));
        PLACEHOLDERS.contains(&suspect)
            && real.all(|day| (day.date - suspect).get_days().abs() > NEAR_DAYS)
    }
}

/// Rows that came counted have no numbers.
fn from_row(first: Option<u64>) -> String {
    first.map_or(String::new(), |row| format!(", from row {row}"))
}

pub(super) fn rows_of(days: &[Day]) -> u64 {
    days.iter().map(|day| day.rows).sum()
}

/// The days from each of `days` to the next, the shortest first.
pub(super) fn gaps(days: &[Day]) -> Vec<i32> {
    let mut gaps: Vec<i32> =
        days.windows(2).map(|pair| (pair[1].date - pair[0].date).get_days()).collect();
    gaps.sort_unstable();
    gaps
}

/// The median of the [`gaps`].
pub(super) fn usual_gap(days: &[Day]) -> i32 {
    let gaps = gaps(days);
    gaps.get(gaps.len().saturating_sub(1) / 2).copied().unwrap_or(1)
}

/// The middle nine tenths of the rows, and all days that can be reached from those without a far jump.
fn near_bulk(days: &[Day]) -> Range<usize> {
    let rows = rows_of(days);
    if rows < LEAST_ROWS {
        return 0..days.len();
    }
    let outer = (rows / ROWS_PER_OUTER_ROW).max(1);
    let mut first = days_within(outer, days.iter());
    let mut last = days.len() - 1 - days_within(outer, days.iter().rev());
    let length = (days[last].date - days[first].date).get_days();
    let always_near = NEAR_GAP.max(NEAR_USUAL_GAPS * usual_gap(&days[first..=last]));

    let is_near = |earlier: &Day, later: &Day, beyond: &[Day]| {
        let gap = (later.date - earlier.date).get_days();
        let are_strays = || rows_of(beyond) <= (rows / ROWS_PER_STRAY).max(LEAST_STRAYS);
        gap <= always_near
            || gap <= if are_strays() { length / LENGTHS_PER_STRAY_GAP } else { length }
    };
    while first > 0 && is_near(&days[first - 1], &days[first], &days[..first]) {
        first -= 1;
    }
    while last + 1 < days.len() && is_near(&days[last], &days[last + 1], &days[last + 1..]) {
        last += 1;
    }
    first..last + 1
}

/// How many of the first `days` together have at most so many `rows`.
pub(super) fn days_within<'a>(rows: u64, days: impl Iterator<Item = &'a Day>) -> usize {
    let mut so_far = 0;
    let fits = |day: &&Day| {
        so_far += day.rows;
        so_far <= rows
    };
    days.take_while(fits).count()
}
