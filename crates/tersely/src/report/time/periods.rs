//! The periods that suit some dates, and which of them would mislead.

use std::cmp::Reverse;

use jiff::ToSpan;
use jiff::civil::Date;

use super::unit::Unit;
use crate::report::days::{Day, days_within, gaps, rows_of, usual_gap};

const MOST_PERIODS: usize = 72;
/// Periods grow longer until they have this many rows, as long as there are enough of them.
const WANTED_ROWS: u64 = 30;
const ENOUGH_PERIODS: usize = 6;
/// The dates that hold so many tenths of the rows show their rhythm.
const TENTHS_OF_ROWS: u64 = 9;
/// So many tenths of the gaps between dates are nothing special.
const TENTHS_OF_GAPS: usize = 9;
/// A period may lack one day in so many and still be whole.
const DAYS_PER_MISSING_DAY: i32 = 15;
/// A period is thin with under a quarter of the typical one's rows, within these bounds.
const THIN_FRACTION: u64 = 4;
const ALWAYS_THIN_BELOW: u64 = 10;
const NEVER_THIN_FROM: u64 = 200;

#[derive(Debug)]
pub(in crate::report) struct Period {
    pub(super) start: Date,
    /// That day, as 2025-04-03.
    pub(in crate::report) key: String,
    pub(in crate::report) label: String,
    pub(in crate::report) rows: u64,
    /// Whether the dates begin or end inside it.
    pub(in crate::report) is_partial: bool,
    /// Whether it has so few rows that its shares are mostly chance.
    pub(in crate::report) is_thin: bool,
}

/// The periods from the first of `days` to the last. There must be one.
pub(super) fn periods(days: &[Day]) -> (Unit, Vec<Period>) {
    let first = days[0].date;
    let last = days[days.len() - 1].date;
    let rhythm = rhythm(days);
    let unit = unit(first, last, rhythm, rows_of(days));

    let period = |start: Date| {
        let from = days.partition_point(|day| day.date < start);
        let to = days.partition_point(|day| day.date < start + unit.step());
        Period {
            start,
            key: start.to_string(),
            label: unit.label(start),
            rows: rows_of(&days[from..to]),
            is_partial: false,
            is_thin: false,
        }
    };
    let mut periods: Vec<Period> = unit.starts(first, last).into_iter().map(period).collect();
    let thin_below =
        (typical_rows(&periods) / THIN_FRACTION).clamp(ALWAYS_THIN_BELOW, NEVER_THIN_FROM);
    for period in &mut periods {
        period.is_thin = period.rows < thin_below;
    }

    let end = periods.len() - 1;
    if unit == Unit::Day {
        // Dates have no hours, so only its rows can show that the last day was cut short.
        let rows_per_day = rows_of(days) / days.len() as u64;
        periods[end].is_partial = 2 * periods[end].rows < rows_per_day;
    } else if rhythm < unit.fewest_days() {
        let slack = usual_pause(days).max(unit.most_days() / DAYS_PER_MISSING_DAY);
        let last_day = periods[end].start + unit.step() - 1.day();
        periods[0].is_partial = (first - periods[0].start).get_days() > slack;
        periods[end].is_partial |= (last_day - last).get_days() > slack;
    }
    (unit, periods)
}

/// The usual gap between the dates that hold most rows: about 30 if each is the first of a month.
fn rhythm(days: &[Day]) -> i32 {
    let mut fullest = days.to_vec();
    fullest.sort_by_key(|day| Reverse(day.rows));
    let bulk = rows_of(days) * TENTHS_OF_ROWS / 10;
    fullest.truncate(days_within(bulk, fullest.iter()) + 1);
    fullest.sort_by_key(|day| day.date);
    usual_gap(&fullest)
}

/// The longest run of days without rows that is nothing special, such as a weekend.
fn usual_pause(days: &[Day]) -> i32 {
    let gaps = gaps(days);
    gaps.get(gaps.len().saturating_sub(1) * TENTHS_OF_GAPS / 10).map_or(0, |gap| gap - 1)
}

/// The shortest that gives a readable chart.
fn unit(first: Date, last: Date, rhythm: i32, rows: u64) -> Unit {
    let count = |unit: Unit| unit.starts(first, last).len();
    let suits = |unit: Unit, longer: Unit| {
        let is_too_fine =
            rows < WANTED_ROWS * count(unit) as u64 && count(longer) >= ENOUGH_PERIODS;
        unit.most_days() >= rhythm && count(unit) <= MOST_PERIODS && !is_too_fine
    };
    Unit::ALL.windows(2).find(|pair| suits(pair[0], pair[1])).map_or(Unit::Year, |pair| pair[0])
}

/// The rows of the period that the median row lies in, when periods are ordered by their rows.
fn typical_rows(periods: &[Period]) -> u64 {
    let mut sizes: Vec<u64> = periods.iter().map(|period| period.rows).collect();
    sizes.sort_unstable();
    let (all, mut so_far) = (sizes.iter().sum::<u64>(), 0);
    let passes_middle = |size: &u64| {
        so_far += size;
        2 * so_far >= all
    };
    sizes.into_iter().find(passes_middle).unwrap_or(0)
}
