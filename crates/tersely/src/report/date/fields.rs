//! From the numbers and names in a cell to a day.

use jiff::Timestamp;
use jiff::civil::{Date, ISOWeekDate, Weekday};
use jiff::tz::Offset;

use super::day::DateOrder;
use super::names::{Languages, Meaning};

/// A spreadsheet's serial number of 1 January 1970.
const SERIAL_EPOCH: i64 = 25_569;
const SECONDS_PER_DAY: i64 = 86_400;
/// A year of two digits from this one on is in the last century, as in POSIX.
const FIRST_YEAR_OF_1900S: i16 = 69;
const MONTHS_PER_QUARTER: i8 = 3;
const MOST_NUMBERS: usize = 3;
const MOST_FILLERS: u8 = 8;

/// The day of a serial number, a Unix time or `20250403`. A fraction may follow.
pub(super) fn of_digits(text: &str) -> Option<Date> {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let (digits, fraction) = text.split_once('.').unwrap_or((text, "0"));
    if !is_digits(digits) || !is_digits(fraction) {
        return None;
    }
    let seconds = match digits.len() {
        5 => (digits.parse::<i64>().ok()? - SERIAL_EPOCH) * SECONDS_PER_DAY,
        8 | 14 => return digits[..8].parse().ok(),
        9 => digits.parse().ok()?,
        10 | 13 | 16 | 19 => digits[..10].parse().ok()?,
        _ => return None,
    };
    Some(Offset::UTC.to_datetime(Timestamp::from_second(seconds).ok()?).date())
}

#[derive(Clone, Copy, Default)]
pub(super) struct Number {
    value: u32,
    digits: usize,
}

impl Number {
    pub(super) fn new(digits: &str) -> Option<Self> {
        Some(Self { value: digits.parse().ok()?, digits: digits.len() })
    }

    fn is_long_year(self) -> bool {
        self.digits == 4
    }

    fn year(self) -> Option<i16> {
        match (self.digits, i16::try_from(self.value).ok()?) {
            (2, year @ ..FIRST_YEAR_OF_1900S) => Some(2000 + year),
            (2, year) => Some(1900 + year),
            (4, year) => Some(year),
            _ => None,
        }
    }

    /// As a day, a month, a week or a quarter.
    fn small(self) -> Option<i8> {
        (self.digits <= 2).then_some(self.value as i8)
    }
}

/// The parts of a date, with one meaning for each word.
#[derive(Clone, Copy)]
pub(super) struct Fields {
    numbers: [Number; MOST_NUMBERS],
    count: usize,
    /// A month, or the word for a quarter or a week, and how many numbers came before it.
    unit: Option<(Meaning, usize)>,
    weekday: Option<i8>,
    fillers: u8,
    has_time: bool,
    /// Whether a sign such as `年` says so.
    pub(super) is_year_first: bool,
    /// Those in which the words have these meanings.
    pub(super) languages: Languages,
}

impl Fields {
    pub(super) fn new(has_time: bool) -> Self {
        let numbers = Default::default();
        Self {
            numbers,
            count: 0,
            unit: None,
            weekday: None,
            fillers: 0,
            has_time,
            is_year_first: false,
            languages: Languages::MAX,
        }
    }

    /// False if there is no room for it.
    pub(super) fn add_number(&mut self, number: Number) -> bool {
        let Some(place) = self.numbers.get_mut(self.count) else { return false };
        *place = number;
        self.count += 1;
        true
    }

    /// The same with one more word, if that fits the others.
    pub(super) fn with(mut self, (meaning, languages): (Meaning, Languages)) -> Option<Self> {
        self.languages &= languages;
        let fits = match meaning {
            Meaning::Filler => {
                self.fillers += 1;
                self.fillers <= MOST_FILLERS
            }
            Meaning::OfTime => self.has_time,
            Meaning::Weekday(weekday) => self.weekday.replace(weekday).is_none(),
            unit => self.unit.replace((unit, self.count)).is_none(),
        };
        (fits && self.languages != 0).then_some(self)
    }

    pub(super) fn date(&self, order: DateOrder) -> Option<Date> {
        let numbers = &self.numbers[..self.count];
        let order = if self.is_year_first { DateOrder::YearFirst } else { order };
        let date = match (self.unit, numbers) {
            // A weekday needs a whole date: `mar 06/2025` is no Tuesday.
            (Some((Meaning::Month(_), _)), [_]) | (None, [_, _]) if self.weekday.is_some() => {
                return None;
            }
            (Some((Meaning::Month(month), _)), _) => in_month(month, numbers, order)?,
            (Some((Meaning::Quarter, before)), _) => first_of_quarter(numbers, before)?,
            (Some((_, before)), _) => in_week(numbers, before)?,
            (None, [_, _]) if self.fillers > 0 || self.has_time => return None,
            (None, _) => of_numbers(numbers, order)?,
        };
        let weekday = date.weekday().to_sunday_zero_offset();
        self.weekday.is_none_or(|named| named == weekday).then_some(date)
    }
}

fn day(year: Number, month: i8, day: i8) -> Option<Date> {
    Date::new(year.year()?, month, day).ok()
}

fn in_month(month: i8, numbers: &[Number], order: DateOrder) -> Option<Date> {
    match *numbers {
        [year] if year.is_long_year() => day(year, month, 1),
        [first, second]
            if first.is_long_year()
                || (order == DateOrder::YearFirst && !second.is_long_year()) =>
        {
            day(first, month, second.small()?)
        }
        [first, year] => day(year, month, first.small()?),
        _ => None,
    }
}

fn of_numbers(numbers: &[Number], order: DateOrder) -> Option<Date> {
    match (numbers, order) {
        (&[compact], _) if compact.digits == 8 => compact.value.to_string().parse().ok(),
        (&[year, month] | &[month, year], _) if year.is_long_year() => day(year, month.small()?, 1),
        (&[year, month, last], _) if year.is_long_year() || order == DateOrder::YearFirst => {
            day(year, month.small()?, last.small()?)
        }
        (&[first, month, year], DateOrder::DayFirst)
        | (&[month, first, year], DateOrder::MonthFirst) => {
            day(year, month.small()?, first.small()?)
        }
        _ => None,
    }
}

/// As `2025Q2`, `Q2 25` or `2Q25`, where so many numbers come `before` the word.
fn first_of_quarter(numbers: &[Number], before: usize) -> Option<Date> {
    let (year, quarter) = match *numbers {
        [year, quarter] if before > 0 && year.digits > 1 && quarter.digits == 1 => (year, quarter),
        [quarter, year] if quarter.digits == 1 => (year, quarter),
        _ => return None,
    };
    day(year, MONTHS_PER_QUARTER * (quarter.small()? - 1) + 1, 1)
}

/// As `2025-W05`, `2025-W05-3` or `week 5, 2025`, by ISO 8601.
fn in_week(numbers: &[Number], before: usize) -> Option<Date> {
    let (year, week, weekday) = match (numbers, before) {
        (&[year, week], 1) | (&[week, year], 0) => (year, week, Weekday::Monday),
        (&[year, week, weekday], 1) => {
            (year, week, Weekday::from_monday_one_offset(weekday.small()?).ok()?)
        }
        _ => return None,
    };
    let year = year.year().filter(|_| year.is_long_year())?;
    Some(ISOWeekDate::new(year, week.small()?, weekday).ok()?.date())
}
