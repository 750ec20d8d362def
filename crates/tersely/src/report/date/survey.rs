//! What a whole column says about the order and the language of its dates.

use super::cell::Cell;
use super::day::{Date, DateOrder};
use super::names::Votes;

const MOST_EXAMPLE_CHARACTERS: usize = 40;

/// Why a column's dates cannot be read. Rows count from 1.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum DateError {
    #[error("{cell:?} in row {row} could be more than one date, and no other row settles it")]
    Ambiguous { row: u64, cell: String },
    #[error("row {day_first} has its day first, but row {month_first} its month")]
    Mixed { day_first: u64, month_first: u64 },
    #[error("most cells are not dates, such as {cell:?} in row {row}; write them as 2025-04-03")]
    NotDates { row: u64, cell: String },
}

/// Works out from a whole column whether days or months come first. It never guesses.
#[derive(Debug, Clone, Default)]
pub struct DateSurvey {
    rows: u64,
    dates: u64,
    /// The cells that only one of the two orders reads, that they read differently, and that neither reads.
    day_first: Kind,
    month_first: Kind,
    ambiguous: Kind,
    unreadable: Kind,
    /// The cells whose year could also come first.
    short_year: Kind,
    /// The years of those cells, if the year comes last and if it comes first.
    years_if_last: Years,
    years_if_first: Years,
    votes: Votes,
}

/// The earliest and the latest of some years, if there are any.
#[derive(Debug, Clone, Default)]
struct Years(Option<(i16, i16)>);

impl Years {
    fn add(&mut self, date: Date) {
        let year = date.0.year();
        let (earliest, latest) = self.0.unwrap_or((year, year));
        self.0 = Some((earliest.min(year), latest.max(year)));
    }

    fn spread(&self) -> i16 {
        self.0.map_or(0, |(earliest, latest)| latest - earliest)
    }

    fn are_all(&self, year: i16) -> bool {
        self.0 == Some((year, year))
    }
}

/// How many cells are of one kind, and the row and text of the first.
#[derive(Debug, Clone, Default)]
struct Kind {
    count: u64,
    first: Option<(u64, String)>,
}

impl Kind {
    fn add(&mut self, row: u64, cell: &str) {
        self.count += 1;
        self.first
            .get_or_insert_with(|| (row, cell.chars().take(MOST_EXAMPLE_CHARACTERS).collect()));
    }

    fn first_row(&self) -> Option<u64> {
        self.first.as_ref().map(|&(row, _)| row)
    }
}

impl DateSurvey {
    /// A survey of no cells.
    pub fn new() -> Self {
        Self::default()
    }

    /// Looks at the next row's cell.
    pub fn add(&mut self, text: &str) {
        self.rows += 1;
        let cell = Cell::new(text);
        if text.trim().is_empty() || text.starts_with("0000-00-00") || cell.is_never() {
            return;
        }
        let orders = [DateOrder::DayFirst, DateOrder::MonthFirst, DateOrder::YearFirst];
        let readings = orders.map(|order| cell.readings(order));
        let mut possible_languages = 0;
        for (_, languages) in readings.iter().flatten() {
            possible_languages |= languages;
        }
        self.votes.add(possible_languages);

        let [day_first, month_first, year_first] =
            readings.map(|all| all.first().map(|&(date, _)| date));
        match (day_first, month_first) {
            (None, None) => return self.unreadable.add(self.rows, text),
            (Some(_), None) => self.day_first.add(self.rows, text),
            (None, Some(_)) => self.month_first.add(self.rows, text),
            _ if day_first != month_first => self.ambiguous.add(self.rows, text),
            _ => {}
        }
        self.dates += 1;
        if let Some(year_last) = day_first.or(month_first)
            && let Some(year_first) = year_first
            && year_last != year_first
        {
            self.short_year.add(self.rows, text);
            self.years_if_last.add(year_last);
            self.years_if_first.add(year_first);
        }
    }

    /// The order that the cells show.
    ///
    /// # Errors
    /// If it matters and they show neither or both, or most are no dates.
    pub fn order(&self) -> Result<DateOrder, DateError> {
        if let Some((row, cell)) =
            self.unreadable.first.clone().filter(|_| self.unreadable.count > self.dates)
        {
            return Err(DateError::NotDates { row, cell });
        }
        // In `26/01/05` the days would pass for years, and only their spread gives them away.
        // The first days of months would all pass for 2001.
        let is_suspect = self.years_if_first.spread() < self.years_if_last.spread()
            || self.years_if_last.are_all(2001);
        if let Some((row, cell)) = self.short_year.first.clone().filter(|_| is_suspect) {
            return Err(DateError::Ambiguous { row, cell });
        }
        match (
            self.day_first.first_row(),
            self.month_first.first_row(),
            self.ambiguous.first.clone(),
        ) {
            (Some(day_first), Some(month_first), _) => {
                Err(DateError::Mixed { day_first, month_first })
            }
            (None, None, Some((row, cell))) => Err(DateError::Ambiguous { row, cell }),
            (None, Some(_), _) => Ok(DateOrder::MonthFirst),
            _ => Ok(DateOrder::DayFirst),
        }
    }

    /// What reads the column, in the `given` order or else in the one that it shows.
    ///
    /// # Errors
    /// As [`order`](Self::order), if none is given.
    pub fn reader(&self, given: Option<DateOrder>) -> Result<DateReader, DateError> {
        let order = given.map_or_else(|| self.order(), Ok)?;
        Ok(DateReader { order, votes: self.votes.clone(), warning: self.contradiction(order) })
    }

    fn contradiction(&self, order: DateOrder) -> Option<String> {
        let (others, theirs, ours) = match order {
            DateOrder::DayFirst => (&self.month_first, "month", "day"),
            DateOrder::MonthFirst => (&self.day_first, "day", "month"),
            DateOrder::YearFirst => return None,
        };
        Some(format!(
            "dates that contradict the given order, with their {theirs} first: {}, from row {}; \
             dates that could be either, and were read with their {ours} first: {}",
            others.count,
            others.first_row()?,
            self.ambiguous.count
        ))
    }
}

/// Reads the dates of a column that was [surveyed](DateSurvey::reader).
///
/// ```
/// use tersely::report::{Date, DateSurvey};
///
/// // In Croatian, the second would be in October.
/// let column = ["15 października 2025", "3 listopada 2025"];
/// let mut survey = DateSurvey::new();
/// column.iter().for_each(|cell| survey.add(cell));
/// assert_eq!(survey.reader(None)?.date(column[1]), Date::new(2025, 11, 3));
/// # Ok::<(), tersely::report::DateError>(())
/// ```
#[derive(Debug, Clone)]
pub struct DateReader {
    order: DateOrder,
    votes: Votes,
    warning: Option<String>,
}

impl DateReader {
    /// As [`Date::parse`], but a doubtful name has its meaning in the language of the column.
    pub fn date(&self, cell: &str) -> Option<Date> {
        Cell::new(cell).date(self.order, &self.votes)
    }

    /// If some cells contradict the order, how many do, and how many could be either.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }
}
