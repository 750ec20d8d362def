//! The rows of each topic with each value of a column, and where they differ.

use ndarray::Array2;
use tersely_metrics::{Contrast, Error};

use super::builder::Report;
use super::words::{quoted, shortened};
use super::{LEVEL, LISTED};

/// The values of a column that are shown, and the cells that all columns together may take in a page.
const MOST_VALUES: usize = 200;
const LEAST_VALUES: usize = 2;
const MOST_CELLS: usize = 200_000;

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
        let name = &self.plan.segments[column];
        let all = &self.ledger.columns[column];
        let shown = all.commonest(self.most_values(), |at| self.ledger.rows_at(at));
        let class_of_others = shown.len() as u8;
        let mut class_of_id = vec![class_of_others; all.ids.len()];
        for (class, &(_, id)) in shown.iter().enumerate() {
            class_of_id[id as usize] = class as u8;
        }
        let class_of = |id: &Option<u32>| id.map_or(class_of_others, |id| class_of_id[id as usize]);
        let classes: Vec<u8> = all.of_entries.iter().map(class_of).collect();

        let class_count = shown.len() + 1;
        let shape = (class_count, self.sizes.len());
        let class_at = |at: usize| Some(usize::from(classes[at]));
        let rows = self.ledger.count(shape, class_at);
        let table = self.ledger.tabulate(shape, class_at)?;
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
