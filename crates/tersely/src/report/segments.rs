//! The rows of each topic with each value of a column, and where they differ.

use std::cmp::Reverse;

use foldhash::HashMap;
use ndarray::Array2;
use tersely_metrics::{Contrast, Error};

use super::LEVEL;
use super::builder::Report;
use super::excerpt::excerpt;
use super::ledger::Ledger;
use super::page::LISTED;
use super::words::{number, quoted, shortened};

/// The values that are told apart. A column of ids would otherwise fill the memory.
const COUNTED: usize = 500_000;
/// The values of a column that are shown, and the cells that all columns together may take in a page.
const MOST_VALUES: usize = 200;
const LEAST_VALUES: usize = 2;
const MOST_CELLS: usize = 200_000;
/// A longer value is known by its excerpt.
const MOST_BYTES: usize = 300;

/// The value of each entry of the ledger.
#[derive(Debug, Clone, Default)]
pub(super) struct Values {
    ids: HashMap<String, u32>,
    /// Those that are not told apart have none.
    of_entries: Vec<Option<u32>>,
}

impl Values {
    pub(super) fn add(&mut self, value: Option<&str>) {
        let id = value.and_then(|value| self.id_of(value.trim()));
        self.of_entries.push(id);
    }

    fn id_of(&mut self, value: &str) -> Option<u32> {
        let shortened = (value.len() > MOST_BYTES).then(|| excerpt(value));
        let value = shortened.as_deref().unwrap_or(value);
        if !self.ids.contains_key(value) && self.ids.len() < COUNTED {
            self.ids.insert(value.to_owned(), self.ids.len() as u32);
        }
        self.ids.get(value).copied()
    }

    /// What to say if only the `most` common are shown.
    pub(super) fn warning(&self, column: &str, most: usize) -> Option<String> {
        let count = self.ids.len();
        let or_more = if count == COUNTED { " or more" } else { "" };
        let all = number(count as u64);
        (count > most).then(|| format!("the column {column:?} has {all}{or_more} values, and only its {most} commonest are shown"))
    }

    /// The `most` common, each with its id: in that order, or in their own if all are numbers.
    fn commonest(&self, most: usize, ledger: &Ledger) -> Vec<(&str, u32)> {
        let mut rows = vec![0; self.ids.len()];
        for (at, id) in self.of_entries.iter().enumerate() {
            id.iter().for_each(|&id| rows[id as usize] += u64::from(ledger.rows_at(at)));
        }
        let mut values: Vec<(&str, u32)> =
            self.ids.iter().map(|(value, &id)| (value.as_str(), id)).collect();
        values.sort_unstable_by_key(|&(value, id)| (Reverse(rows[id as usize]), value));
        values.truncate(most);

        let as_number =
            |value: &str| if value.is_empty() { Some(f64::INFINITY) } else { value.parse().ok() };
        if values.iter().all(|(value, _)| as_number(value).is_some()) {
            let key = |value: &str| as_number(value).unwrap_or_default();
            values.sort_by(|first, second| key(first.0).total_cmp(&key(second.0)));
        }
        values
    }
}

/// One column. Its classes are the values that are shown, and then one for all others.
#[derive(Debug)]
pub(super) struct Segmentation<'a> {
    pub(super) name: &'a str,
    pub(super) values: Vec<&'a str>,
    pub(super) warning: Option<String>,
    /// The class of each entry of the ledger.
    pub(super) classes: Vec<u8>,
    /// Classes × topics.
    pub(super) rows: Array2<u32>,
    pub(super) totals: Vec<u64>,
    pub(super) contrasts: Array2<Contrast>,
    pub(super) level: f64,
}

const _: () = assert!(MOST_VALUES <= u8::MAX as usize);

impl Segmentation<'_> {
    /// As `where shop is “Leeds”`.
    pub(super) fn condition(&self, value: usize) -> String {
        let value = self.values[value];
        format!(
            "where {} is {}",
            shortened(self.name),
            if value.is_empty() { "blank".into() } else { quoted(value) }
        )
    }
}

impl Report<'_> {
    pub(super) fn most_values(&self) -> usize {
        let cells_per_value = self.sizes.len().min(LISTED) * self.plan.segments.len();
        (MOST_CELLS / cells_per_value.max(1)).clamp(LEAST_VALUES, MOST_VALUES)
    }

    pub(super) fn segmentation(&self, column: usize) -> Result<Segmentation<'_>, Error> {
        let (name, all) = (&self.plan.segments[column], &self.ledger.columns[column]);
        let shown = all.commonest(self.most_values(), &self.ledger);
        let others = shown.len() as u8;
        let mut class_of_id = vec![others; all.ids.len()];
        for (class, &(_, id)) in shown.iter().enumerate() {
            class_of_id[id as usize] = class as u8;
        }
        let class_of = |id: &Option<u32>| id.map_or(others, |id| class_of_id[id as usize]);
        let classes: Vec<u8> = all.of_entries.iter().map(class_of).collect();

        let (shape, class_at) =
            ((shown.len() + 1, self.sizes.len()), |at: usize| Some(classes[at].into()));
        let (rows, table) =
            (self.ledger.count(shape, class_at), self.ledger.tabulate(shape, class_at)?);
        Ok(Segmentation {
            name,
            values: shown.into_iter().map(|(value, _)| value).collect(),
            warning: all.warning(name, self.most_values()),
            classes,
            totals: rows.outer_iter().map(|class| class.sum().into()).collect(),
            rows,
            contrasts: table.segments(),
            // Each column gets an equal part of the chance of a false finding.
            level: LEVEL / self.plan.segments.len() as f64,
        })
    }
}
