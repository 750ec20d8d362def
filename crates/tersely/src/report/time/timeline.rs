//! The rows of each topic in each period, and its trend.

use std::ops::Range;

use jiff::ToSpan;
use jiff::civil;
use ndarray::{Array2, s};
use tersely_metrics::{Error, Trend, Window};

use super::periods::{Period, periods};
use super::unit::Unit;
use crate::report::LEVEL;
use crate::report::ledger::{Entry, Ledger};
use crate::report::words::fraction;

#[derive(Debug)]
pub(in crate::report) struct Timeline {
    pub(in crate::report) unit: Unit,
    pub(in crate::report) first: civil::Date,
    pub(in crate::report) last: civil::Date,
    pub(in crate::report) periods: Vec<Period>,
    /// Periods × topics.
    pub(in crate::report) rows: Array2<u32>,
    /// The earlier and the recent periods, if there are enough to compare.
    pub(in crate::report) window: Option<[Range<usize>; 2]>,
    /// For each topic.
    pub(in crate::report) trends: Vec<Option<Trend>>,
}

impl Timeline {
    /// There is none without dates.
    pub(in crate::report) fn new(ledger: &Ledger, topics: usize) -> Result<Option<Self>, Error> {
        let days = ledger.days.sorted_out().kept;
        let Some((first, last)) = days.first().zip(days.last()) else { return Ok(None) };
        let (unit, periods) = periods(&days);
        let mut timeline = Self {
            unit,
            first: first.date,
            last: last.date,
            rows: Array2::zeros((periods.len(), topics)),
            periods,
            window: None,
            trends: vec![None; topics],
        };
        timeline.rows =
            ledger.count(timeline.rows.dim(), |at| timeline.period_of(&ledger.entries[at]));
        timeline.find_trends(ledger)?;
        Ok(Some(timeline))
    }

    fn find_trends(&mut self, ledger: &Ledger) -> Result<(), Error> {
        let start = usize::from(self.periods[0].is_partial);
        let last = self.periods.iter().rposition(|period| !period.is_partial && !period.is_thin);
        let sound = start..last.map_or(start, |last| last + 1);
        let rows: Vec<u32> =
            self.periods[sound.clone()].iter().map(|period| period.rows as u32).collect();
        let Some(window) = Window::last(self.unit.recent(), &rows) else { return Ok(()) };

        let class_at = |at: usize| {
            let period =
                self.period_of(&ledger.entries[at]).filter(|period| sound.contains(period))?;
            Some(period - start)
        };
        let table = ledger.tabulate((sound.len(), self.trends.len()), class_at)?;
        let [earlier, recent] =
            [window.earlier(), window.recent()].map(|side| start + side.start..start + side.end);
        for (topic, trend) in table.trends(&window, LEVEL)?.into_iter().enumerate() {
            // Off-topic rows count in the figures, which must not contradict the trend beside them.
            let has_fallen =
                fraction(self.share(topic, &recent)) < fraction(self.share(topic, &earlier));
            self.trends[topic] = trend.filter(|&trend| (trend == Trend::Falling) == has_fallen);
        }
        self.window = Some([earlier, recent]);
        Ok(())
    }

    pub(in crate::report) fn period_of(&self, entry: &Entry) -> Option<usize> {
        let date =
            entry.date.map(|date| date.0).filter(|date| (self.first..=self.last).contains(date))?;
        Some(self.periods.partition_point(|period| period.start <= date) - 1)
    }

    /// The rows of `topic` in some `periods`, and those of all topics.
    pub(in crate::report) fn share(&self, topic: usize, periods: &Range<usize>) -> (u64, u64) {
        let own = self.rows.slice(s![periods.clone(), topic]).sum();
        (own.into(), self.periods[periods.clone()].iter().map(|period| period.rows).sum())
    }

    /// As `Jun 2026` or `the 4 weeks to 28 Jun 2026`.
    pub(in crate::report) fn name_of(&self, periods: &Range<usize>) -> String {
        let (last, unit) = (&self.periods[periods.end - 1], self.unit.as_str());
        let end = match self.unit {
            Unit::Week => Unit::Day.label(last.start + self.unit.step() - 1.day()),
            _ => last.label.clone(),
        };
        match (periods.len(), self.unit) {
            (1, Unit::Day | Unit::Week) => format!("the {unit} to {end}"),
            (1, _) => end,
            (count, _) => format!("the {count} {unit}s to {end}"),
        }
    }
}
