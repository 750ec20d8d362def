//! What the results show of some rows, whether those come from the input or from a folder.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use tersely::report::{Date, DateReader, excerpt};

use super::Chunk;
use super::layout::is_same_name;

type Cells<'a> = Vec<Cow<'a, str>>;

/// Some rows in a row, column by column.
#[derive(Serialize, Deserialize)]
pub(crate) struct Rows<'a> {
    /// The rows that came before them.
    #[serde(skip)]
    pub(crate) before: usize,
    pub(crate) texts: Cells<'a>,
    pub(crate) ids: Option<Cells<'a>>,
    pub(crate) classes: Option<Cells<'a>>,
    pub(crate) dates: Option<Vec<Day>>,
    pub(crate) kept: Vec<(Kept, Cells<'a>)>,
    /// The columns of segments and that of a mean, by their names.
    #[serde(default)]
    facets: Vec<(String, Cells<'a>)>,
}

/// A column of the input that the assignments copy.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Kept {
    pub(crate) name: String,
    /// How many columns of that name come before it, and how many of any.
    namesakes: usize,
    pub(crate) column: usize,
}

/// A cell of dates, once it has been read.
#[derive(Serialize, Deserialize)]
pub(crate) enum Day {
    /// As 2025-04-03.
    Read(String),
    /// The start of a cell that is no date.
    Unread(String),
}

/// The columns that any of some rows have.
#[derive(Default)]
pub(crate) struct Shape {
    pub(crate) has_ids: bool,
    pub(crate) kept: Vec<Kept>,
}

impl<'a> Rows<'a> {
    pub(crate) fn of(chunk: &'a Chunk<'_>, dates: &DateReader, keeps_columns: bool) -> Self {
        let layout = chunk.layout;
        let cells = |column: usize| chunk.cells(Some(column)).map(Cow::from).collect();
        let day = |cell: &str| match dates.date(cell) {
            Some(date) => Day::Read(date.to_string()),
            None => Day::Unread(excerpt(cell.trim())),
        };

        let mut kept = Vec::new();
        for (column, name) in layout.names.iter().enumerate().filter(|_| keeps_columns) {
            let is_our_id = name == "id" && layout.id == Some(column);
            let is_our_text = name == "text" && layout.text == [column];
            if !is_our_id && !is_our_text {
                let namesakes =
                    layout.names[..column].iter().filter(|other| *other == name).count();
                kept.push((Kept { name: name.clone(), namesakes, column }, cells(column)));
            }
        }
        Self {
            before: chunk.before,
            texts: chunk.texts.iter().map(|text| Cow::from(&**text)).collect(),
            ids: layout.id.map(cells),
            classes: layout.label.map(cells),
            dates: layout.date.map(|_| chunk.cells(layout.date).map(day).collect()),
            kept,
            facets: layout
                .facets
                .iter()
                .map(|(name, column)| (name.clone(), cells(*column)))
                .collect(),
        }
    }

    /// Their positions among all rows.
    pub(crate) fn range(&self) -> std::ops::Range<usize> {
        self.before..self.before + self.texts.len()
    }

    /// The cells of a kept column, if these rows have it.
    pub(crate) fn cells_of(&self, wanted: &Kept) -> Option<&[Cow<'a, str>]> {
        self.kept.iter().find(|(kept, _)| kept.is(wanted)).map(|(_, cells)| &cells[..])
    }

    /// The cells of a column of segments or of a mean, if these rows have it.
    pub(crate) fn facet(&self, wanted: &str) -> Option<&[Cow<'a, str>]> {
        self.facets.iter().find(|(name, _)| is_same_name(name, wanted)).map(|(_, cells)| &cells[..])
    }

    /// Whether every column has a cell for each row.
    pub(crate) fn is_whole(&self) -> bool {
        let kept = self.kept.iter().map(|(_, cells)| cells);
        let mut lengths = self
            .ids
            .iter()
            .chain(&self.classes)
            .chain(kept)
            .chain(self.facets.iter().map(|(_, cells)| cells))
            .map(Vec::len)
            .chain(self.dates.iter().map(Vec::len));
        lengths.all(|length| length == self.texts.len())
    }
}

impl Kept {
    fn is(&self, other: &Self) -> bool {
        (&self.name, self.namesakes) == (&other.name, other.namesakes)
    }
}

impl Day {
    pub(crate) fn date(&self) -> Option<Date> {
        let Self::Read(day) = self else { return None };
        let (year, rest) = day.split_once('-')?;
        let (month, day) = rest.split_once('-')?;
        Date::new(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?)
    }
}

impl Shape {
    pub(crate) fn add(&mut self, rows: &Rows<'_>) {
        self.has_ids |= rows.ids.is_some();
        for (kept, _) in &rows.kept {
            if !self.kept.iter().any(|known| known.is(kept)) {
                self.kept.push(kept.clone());
            }
        }
    }
}
