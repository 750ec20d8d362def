//! Dates as people and programs write them.

use jiff::Timestamp;
use jiff::tz::Offset;

const MONTHS: [&str; 12] = [
    "january januar janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
];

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

    /// Reads `2025-04-03`, `20250403`, `3 Apr 2025`, `April 3rd, 2025`, `2025年4月3日`, a Unix time or a
    /// spreadsheet's serial number, and in the given `order` `03/04/2025` or `3.4.25`. A time may follow.
    ///
    /// ```
    /// use tersely::report::{Date, DateOrder};
    ///
    /// let date = Date::parse("Thu, 3 Apr 2025 09:30:00 +0200", DateOrder::MonthFirst);
    /// assert_eq!(date, Date::parse("03/04/2025 09:30", DateOrder::DayFirst));
    /// assert_eq!(date, Date::new(2025, 4, 3));
    /// ```
    pub fn parse(text: &str, order: DateOrder) -> Option<Self> {
        let text = Some(text.trim()).filter(|text| text.len() < 80)?;
        let whole = text
            .split_once('.')
            .filter(|(_, fraction)| is_digits(fraction))
            .map_or(text, |(whole, _)| whole);
        let date = if is_digits(whole) {
            from_number(whole)
        } else {
            from_fields(&text.to_lowercase(), order)
        };
        date.and_then(Self::plausible)
    }
}

impl std::fmt::Display for Date {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn from_number(digits: &str) -> Option<jiff::civil::Date> {
    /// The serial number of 1 January 1970.
    const SERIAL_EPOCH: i64 = 25_569;
    let seconds = match digits.len() {
        5 => (digits.parse::<i64>().ok()? - SERIAL_EPOCH) * 86_400,
        8 | 14 => return civil(&digits[..4], digits[4..6].parse().ok()?, &digits[6..8]),
        9 => digits.parse().ok()?,
        10 | 13 | 16 | 19 => digits[..10].parse().ok()?,
        _ => return None,
    };
    Some(Offset::UTC.to_datetime(Timestamp::from_second(seconds).ok()?).date())
}

fn from_fields(text: &str, order: DateOrder) -> Option<jiff::civil::Date> {
    // The time, and a zone after it, can stand before the year.
    let pieces = text.split_whitespace().filter(|piece| !piece.starts_with(['+', '-']));
    let pieces = pieces.map(|piece| {
        piece
            .split_once(':')
            .map_or(piece, |(before, _)| before.trim_end_matches(|c: char| c.is_ascii_digit()))
    });
    let numbers: Vec<&str> = pieces
        .flat_map(|piece| piece.split(|c: char| !c.is_ascii_digit()))
        .filter(|number| !number.is_empty())
        .collect();
    // The last name wins, as a weekday such as "mar" comes first.
    let named =
        text.rsplit(|c: char| !c.is_alphabetic()).filter(|word| word.len() >= 3).find_map(|word| {
            (1..)
                .zip(MONTHS)
                .find(|(_, names)| names.split(' ').any(|name| name.starts_with(word)))
                .map(|(month, _)| month)
        });
    match (named, &numbers[..], order) {
        (_, &[compact, ..], _) if compact.len() == 8 => from_number(compact),
        (Some(month), &[year], _) if year.len() == 4 => civil(year, month, "1"),
        (Some(month), &[year, day, ..], _)
            if year.len() == 4 || (order == DateOrder::YearFirst && day.len() <= 2) =>
        {
            civil(year, month, day)
        }
        (Some(month), &[day, year, ..], _) => civil(year, month, day),
        (None, &[year, month] | &[month, year], _) if year.len() == 4 => {
            civil(year, month.parse().ok()?, "1")
        }
        (None, &[year, month, day, ..], _) if year.len() == 4 || order == DateOrder::YearFirst => {
            civil(year, month.parse().ok()?, day)
        }
        (None, &[day, month, year, ..], DateOrder::DayFirst)
        | (None, &[month, day, year, ..], DateOrder::MonthFirst) => {
            civil(year, month.parse().ok()?, day)
        }
        _ => None,
    }
}

fn civil(year: &str, month: i8, day: &str) -> Option<jiff::civil::Date> {
    let year = match (year.len(), year.parse::<i16>().ok()?) {
        (2, year @ ..69) => 2000 + year,
        (2, year) => 1900 + year,
        (_, year) => year,
    };
    jiff::civil::Date::new(year, month, Some(day).filter(|day| day.len() <= 2)?.parse().ok()?).ok()
}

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
    others: u64,
    day_first: Option<u64>,
    month_first: Option<u64>,
    ambiguous: Option<(u64, String)>,
    unreadable: Option<(u64, String)>,
    /// The first and last year of the cells whose year could also come first: read last, and read first.
    years: Option<[(i16, i16); 2]>,
    short_year: Option<(u64, String)>,
}

impl DateSurvey {
    /// A survey of no cells.
    pub fn new() -> Self {
        Self::default()
    }

    /// Looks at the next row's cell.
    pub fn add(&mut self, cell: &str) {
        self.rows += 1;
        let readings =
            [DateOrder::DayFirst, DateOrder::MonthFirst].map(|order| Date::parse(cell, order));
        let example = || Some((self.rows, cell.chars().take(40).collect()));
        match readings {
            [None, None] if cell.trim().is_empty() => return,
            [None, None] => {
                self.unreadable = self.unreadable.take().or_else(example);
                self.others += 1;
                return;
            }
            [Some(_), None] => self.day_first = self.day_first.or(Some(self.rows)),
            [None, Some(_)] => self.month_first = self.month_first.or(Some(self.rows)),
            [day_first, month_first] if day_first != month_first => {
                self.ambiguous = self.ambiguous.take().or_else(example)
            }
            _ => {}
        }
        self.dates += 1;
        let [last, first] = [readings[0].or(readings[1]), Date::parse(cell, DateOrder::YearFirst)];
        if let Some(years) = last
            .zip(first)
            .filter(|(last, first)| last != first)
            .map(|(last, first)| [last.0.year(), first.0.year()])
        {
            let spans = self.years.get_or_insert(years.map(|year| (year, year)));
            spans
                .iter_mut()
                .zip(years)
                .for_each(|(span, year)| *span = (span.0.min(year), span.1.max(year)));
            self.short_year = self.short_year.take().or_else(example);
        }
    }

    /// The order that the cells show.
    ///
    /// # Errors
    /// If it matters and they show neither or both, or most are no dates.
    pub fn order(&self) -> Result<DateOrder, DateError> {
        if let Some((row, cell)) = self.unreadable.clone().filter(|_| self.others > self.dates) {
            return Err(DateError::NotDates { row, cell });
        }
        // In `26/01/05` the days would pass for years, and only their spread gives them away.
        let is_suspect =
            self.years.is_some_and(|[last, first]| first.1 - first.0 < last.1 - last.0);
        if let Some((row, cell)) = self.short_year.clone().filter(|_| is_suspect) {
            return Err(DateError::Ambiguous { row, cell });
        }
        match (self.day_first, self.month_first, self.ambiguous.clone()) {
            (Some(day_first), Some(month_first), _) => {
                Err(DateError::Mixed { day_first, month_first })
            }
            (None, None, Some((row, cell))) => Err(DateError::Ambiguous { row, cell }),
            (None, Some(_), _) => Ok(DateOrder::MonthFirst),
            _ => Ok(DateOrder::DayFirst),
        }
    }
}
