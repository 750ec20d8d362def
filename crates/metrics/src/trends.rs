//! Which topics have lately become more or less common.

use std::ops::Range;

use ndarray::{Array1, Array2, Axis, s};

use crate::crosstab::{Contrast, Sides, contrasts, correct};
use crate::{Crosstab, Error};

/// With many rows the least change is significant, also that which one topic's rise forces on the shares of all others.
const LEAST_RATIO: f64 = 1.25;
/// A new topic has a few older rows too, which were put there by mistake.
const RATIO_OF_NEW: f64 = 20.0;
/// The recent periods hold at least one in so many of all rows.
const ROWS_PER_RECENT_ROW: u64 = 20;
const EARLIER_PER_RECENT_PERIOD: usize = 6;

/// What a topic's share has done.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Trend {
    /// It is at least a quarter higher than it was.
    Rising,
    /// It is at least a fifth lower.
    Falling,
    /// It is rising, and twenty times what it was in all the time before. The last earlier period, in which it may have begun, does not
    /// count unless it is the only one.
    New,
}

impl Trend {
    /// `rising`, `falling` or `new`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Rising => "rising",
            Self::Falling => "falling",
            Self::New => "new",
        }
    }
}

/// The recent periods that a trend looks at, and those just before them that it compares them with.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Window {
    earlier: Range<usize>,
    recent: Range<usize>,
}

impl Window {
    /// The window at the end of some periods, which have so many `rows`. There is none unless both its sides have rows.
    ///
    /// The last `length` periods are recent, or as many more as hold a twentieth of the rows, but at most half of all. Six times
    /// as many are earlier, without counting empty ones, or as many more as hold as many rows.
    ///
    /// ```
    /// use tersely_metrics::Window;
    ///
    /// let window = Window::last(4, &[100; 52]).expect("it has rows");
    /// assert_eq!((window.earlier(), window.recent()), (24..48, 48..52));
    /// ```
    pub fn last(length: usize, rows: &[u32]) -> Option<Self> {
        let end = rows.len();
        let sum = |periods: Range<usize>| rows[periods].iter().copied().map(u64::from).sum::<u64>();
        let all = sum(0..end);
        let mut length = length.min(end / 2);
        while length < end / 2 && sum(end - length..end) * ROWS_PER_RECENT_ROW < all {
            length += 1;
        }
        let start = end - length;
        let is_enough = |&first: &usize| {
            let filled = rows[first..start].iter().filter(|&&rows| rows > 0).count();
            filled >= EARLIER_PER_RECENT_PERIOD * length && sum(first..start) >= sum(start..end)
        };
        let earlier = (0..start).rev().find(is_enough).unwrap_or(0)..start;
        let has_rows = sum(earlier.clone()) > 0 && sum(start..end) > 0;
        has_rows.then_some(Self { earlier, recent: start..end })
    }

    /// The periods that the recent ones are compared with.
    pub fn earlier(&self) -> Range<usize> {
        self.earlier.clone()
    }

    /// The periods that a trend is about.
    pub fn recent(&self) -> Range<usize> {
        self.recent.clone()
    }
}

impl Crosstab {
    /// The trend of each topic, where the classes are periods in their order. It needs a [corrected](Contrast::corrected) p-value
    /// of at most `level`.
    ///
    /// # Errors
    /// If the window reaches beyond the table, or `level` is not from 0 to 1.
    pub fn trends(&self, window: &Window, level: f64) -> Result<Vec<Option<Trend>>, Error> {
        if !(0.0..=1.0).contains(&level) {
            return Err(Error::Parameter { name: "level", value: level, allowed: "from 0 to 1" });
        }
        if window.recent.end > self.rows.nrows() {
            return Err(Error::OutsideTable { class: window.recent.end - 1, topic: 0 });
        }
        let mut changes = contrasts(&self.sides(window.recent(), window.earlier()));
        correct(&mut changes);

        let past = 0..(window.earlier.end - 1).max(1);
        let [with_past, _] = self.sides(window.recent(), past);
        let trend = |(topic, change): (usize, &Contrast)| {
            let is_rising = change.ratio >= LEAST_RATIO;
            if change.corrected > level {
                None
            } else if is_rising && with_past.ratio(topic) >= RATIO_OF_NEW {
                Some(Trend::New)
            } else if is_rising {
                Some(Trend::Rising)
            } else if change.ratio <= 1.0 / LEAST_RATIO {
                Some(Trend::Falling)
            } else {
                None
            }
        };
        Ok(changes.iter().enumerate().map(trend).collect())
    }

    fn sides(&self, inside: Range<usize>, outside: Range<usize>) -> [Sides; 2] {
        [&self.rows, &self.texts]
            .map(|counts| Sides::new(sum_of(counts, &inside).view(), sum_of(counts, &outside)))
    }
}

fn sum_of(counts: &Array2<u32>, periods: &Range<usize>) -> Array1<u32> {
    counts.slice(s![periods.clone(), ..]).sum_axis(Axis(0))
}
