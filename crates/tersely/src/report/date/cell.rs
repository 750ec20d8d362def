//! One cell, in all the ways that it can be understood.

use jiff::civil;
use jiff::fmt::temporal::Pieces;

use super::clock::without_time;
use super::day::{Date, DateOrder};
use super::fields::{Fields, Number, of_digits};
use super::names::{Languages, Votes, is_sign, meanings};

const MOST_BYTES: usize = 120;
/// As in `de gener` and `ม.ค.`
const MOST_NAME_WORDS: usize = 3;
/// Chinese, Japanese and Korean write these after the year, the month and the day.
const UNITS: [char; 7] = ['年', '月', '日', '号', '년', '월', '일'];
const YEAR_UNITS: [char; 2] = ['年', '년'];
/// The zeros of Arabic, Persian, Devanagari, Bengali and Thai, and the wide one.
const ZEROS: [char; 6] = ['٠', '۰', '०', '০', '๐', '０'];

impl Date {
    /// Reads `2025-04-03`, `20250403`, `3 Apr 2025`, `April 3rd, 2025`, `2025年4月3日`, `2025Q2`, `2025-W14`, a
    /// Unix time or a spreadsheet's serial number, and in the given `order` `03/04/2025` or `3.4.25`. A period
    /// gives its first day. A weekday and a time may go with it.
    ///
    /// Every part must be understood. Names may be in any language that is detected, but one that means
    /// different months in two of them needs a [`DateReader`](super::DateReader).
    ///
    /// ```
    /// use tersely::report::{Date, DateOrder};
    ///
    /// let date = Date::parse("Thu, 3 Apr 2025 09:30:00 +0200", DateOrder::MonthFirst);
    /// assert_eq!(date, Date::parse("03/04/2025 09:30", DateOrder::DayFirst));
    /// assert_eq!(date, Date::new(2025, 4, 3));
    /// ```
    pub fn parse(text: &str, order: DateOrder) -> Option<Self> {
        Cell::new(text).date(order, &Votes::default())
    }
}

pub(super) enum Cell {
    Plain(civil::Date),
    /// A set of fields for each meaning of its words. There are none if a part is unknown.
    Spelt(Vec<Fields>),
}

impl Cell {
    pub(super) fn new(text: &str) -> Self {
        let text = text.trim();
        if text.len() > MOST_BYTES {
            return Self::Spelt(Vec::new());
        }
        if let Some(date) = of_digits(text).or_else(|| Some(Pieces::parse(text).ok()?.date())) {
            return Self::Plain(date);
        }
        let text: String = text.to_lowercase().chars().map(in_ascii).collect();
        let bare = without_time(&text);
        Self::Spelt(fields_of(bare.as_ref().unwrap_or(&text), bare.is_some()).unwrap_or_default())
    }

    /// Whether it is what databases write for no date, and lies outside the years that count.
    pub(super) fn is_never(&self) -> bool {
        matches!(self, Self::Plain(date) if [1, 1753, 1899, 9999].contains(&date.year()))
    }

    /// Each date that it is in some languages, with those.
    pub(super) fn readings(&self, order: DateOrder) -> Vec<(Date, Languages)> {
        let plausible = |date, languages| Some((Date::plausible(date)?, languages));
        match self {
            Self::Plain(date) => Vec::from_iter(plausible(*date, Languages::MAX)),
            Self::Spelt(all) => all
                .iter()
                .filter_map(|fields| plausible(fields.date(order)?, fields.languages))
                .collect(),
        }
    }

    /// The date that it is in all the languages with most `votes`.
    pub(super) fn date(&self, order: DateOrder, votes: &Votes) -> Option<Date> {
        let mut readings = self.readings(order);
        let agree =
            |readings: &[(Date, Languages)]| readings.windows(2).all(|pair| pair[0].0 == pair[1].0);
        if !agree(&readings) {
            let most = readings.iter().map(|&(_, languages)| votes.most(languages)).max()?;
            readings.retain(|&(_, languages)| votes.most(languages) == most);
        }
        readings.first().filter(|_| agree(&readings)).map(|&(date, _)| date)
    }
}

/// The ASCII form of any digit or space.
fn in_ascii(c: char) -> char {
    let digit = |zero: char| char::from_digit(u32::from(c).checked_sub(zero.into())?, 10);
    match c {
        _ if c.is_ascii() => c,
        _ if c.is_whitespace() => ' ',
        _ => ZEROS.into_iter().find_map(digit).unwrap_or(c),
    }
}

fn fields_of(text: &str, has_time: bool) -> Option<Vec<Fields>> {
    let mut all = vec![Fields::new(has_time)];
    let mut rest = text.trim_start_matches(is_sign);
    while !rest.is_empty() {
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        if digits > 0 {
            let number = Number::new(&rest[..digits])?;
            all.retain_mut(|fields| fields.add_number(number));
            rest = &rest[digits..];
            if rest.starts_with(YEAR_UNITS) && !text[..text.len() - rest.len()].contains(UNITS) {
                all.iter_mut().for_each(|fields| fields.is_year_first = true);
            }
            rest = without_unit(rest);
        } else {
            let (length, meanings) =
                name_ends(rest).rev().find_map(|end| Some((end, meanings(&rest[..end])?)))?;
            let with_each =
                |fields: Fields| meanings.iter().filter_map(move |&meaning| fields.with(meaning));
            all = all.into_iter().flat_map(with_each).collect();
            rest = &rest[length..];
        }
        rest = rest.trim_start_matches(is_sign);
    }
    Some(all)
}

/// What follows a number, without a unit of its own, or the `m` of `2025M04`.
fn without_unit(text: &str) -> &str {
    let month =
        text.strip_prefix('m').filter(|month| month.starts_with(|c: char| c.is_ascii_digit()));
    month.or_else(|| text.strip_prefix(UNITS)).unwrap_or(text)
}

/// Where each of the first words of `text` ends, up to a number.
fn name_ends(text: &str) -> std::vec::IntoIter<usize> {
    let words = &text[..text.find(|c: char| c.is_ascii_digit()).unwrap_or(text.len())];
    let ends = words.match_indices(is_sign).map(|(end, _)| end).chain([words.len()]);
    let after_letters = ends.filter(|&end| !words[..end].ends_with(is_sign));
    after_letters.take(MOST_NAME_WORDS).collect::<Vec<_>>().into_iter()
}
