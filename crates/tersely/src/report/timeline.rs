//! Topics over time.

use std::collections::HashMap;

use jiff::ToSpan;
use serde_json::{Value, json};

use super::date::Date;

const MOST_PERIODS: i32 = 72;

#[derive(Debug, Clone, Default)]
pub(super) struct Timeline {
    counts: HashMap<(Date, u32), u32>,
}

impl Timeline {
    pub(super) fn add(&mut self, date: Date, topic: usize) {
        *self.counts.entry((date, topic as u32)).or_default() += 1;
    }

    /// The rows of each of `topics`, and of all, by the shortest period that gives a readable chart.
    pub(super) fn to_json(&self, topics: &[usize]) -> Option<Value> {
        let dates = || self.counts.keys().map(|(date, _)| date.0);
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
        for (&(date, topic), &count) in &self.counts {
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
