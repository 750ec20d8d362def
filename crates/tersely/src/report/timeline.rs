//! Topics over time.

use std::collections::{BTreeMap, HashMap};

use jiff::ToSpan;
use jiff::civil::{self, date};
use serde_json::{Value, json};

use super::date::Date;

const MOST_PERIODS: i32 = 72;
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

#[derive(Debug, Clone, Default)]
pub(super) struct Timeline {
    counts: HashMap<(Date, u32), u32>,
    /// For each date that may be a placeholder, its first row and its number of rows.
    suspects: BTreeMap<Date, (u64, u64)>,
}

impl Timeline {
    pub(super) fn add(&mut self, row: u64, date: Date, topic: usize) {
        *self.counts.entry((date, topic as u32)).or_default() += 1;
        if PLACEHOLDERS.contains(&date.0) {
            self.suspects.entry(date).or_insert((row, 0)).1 += 1;
        }
    }

    fn placeholders(&self) -> impl Iterator<Item = (Date, (u64, u64))> {
        let real = || {
            self.counts
                .keys()
                .map(|&(date, _)| date)
                .filter(|date| !self.suspects.contains_key(date))
        };
        let is_alone = move |suspect: Date| {
            real().all(|date| (date.0 - suspect.0).get_days().abs() > NEAR_DAYS)
        };
        self.suspects
            .iter()
            .map(|(&date, &rows)| (date, rows))
            .filter(move |&(date, _)| is_alone(date))
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = String> {
        self.placeholders().map(|(date, (first, count))| {
            format!("rows with the placeholder date {date}, which the topics over time leave out: {count}, from row {first}")
        })
    }

    /// The rows of each of `topics`, and of all, by the shortest period that gives a readable chart.
    pub(super) fn to_json(&self, topics: &[usize]) -> Option<Value> {
        let placeholders: Vec<Date> = self.placeholders().map(|(date, _)| date).collect();
        let counts = || self.counts.iter().filter(|((date, _), _)| !placeholders.contains(date));
        let dates = || counts().map(|((date, _), _)| date.0);
        let (first, last) = (dates().min()?, dates().max()?);
        let days = (last - first).get_days();
        let monday = first - i64::from(first.weekday().to_monday_zero_offset()).days();
        let quarter = first.first_of_month() - i64::from((first.month() - 1) % 3).months();
        let (unit, start, step) = match days / MOST_PERIODS {
            0 => ("day", first, 1.day()),
            1..7 => ("week", monday, 1.week()),
            7..30 => ("month", first.first_of_month(), 1.month()),
            30..91 => ("quarter", quarter, 3.months()),
            _ => ("year", first.first_of_year(), 1.year()),
        };
        let starts: Vec<_> = start.series(step).take_while(|&start| start <= last).collect();
        let mut totals = vec![0u64; starts.len()];
        let mut series: HashMap<usize, _> =
            topics.iter().map(|&topic| (topic, totals.clone())).collect();
        for (&(date, topic), &count) in counts() {
            let period = starts.partition_point(|&start| start <= date.0) - 1;
            totals[period] += u64::from(count);
            series
                .get_mut(&(topic as usize))
                .into_iter()
                .for_each(|series| series[period] += u64::from(count));
        }
        Some(json!({
            "unit": unit,
            "first": first.to_string(),
            "last": last.to_string(),
            "starts": starts.iter().map(ToString::to_string).collect::<Value>(),
            "totals": totals,
            "series": topics.iter().map(|topic| &series[topic]).collect::<Vec<_>>(),
        }))
    }
}
