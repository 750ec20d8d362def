//! One column of a table of results.

use super::cell::{Cell, ColumnKind};
use crate::model::Model;

/// A column of the results that the command and the Python package give, for a program that wants
/// to give the same. Its rows are [assignments](Self::of_assignments) or [topics](Self::of_topics).
///
/// ```
/// use tersely::{Column, Tersely};
///
/// let fit = Tersely::builder().topics(1).build()?.fit(&["paper jam", "paper tray"])?;
/// let (model, row) = (fit.model(), &fit.assignments()[0]);
///
/// let columns = Column::of_assignments().iter().filter(|column| column.applies_to(model));
/// let cells: Vec<_> = columns.map(|column| column.cell(model, row).to_string()).collect();
/// assert_eq!(cells[..4], ["0", "paper", "1.0000", "ok"]);
/// # Ok::<(), tersely::Error>(())
/// ```
#[derive(Debug)]
pub struct Column<Row> {
    pub(super) name: &'static str,
    pub(super) kind: ColumnKind,
    pub(super) applies: fn(&Model) -> bool,
    pub(super) cell: for<'a> fn(&'a Model, &'a Row) -> Cell<'a>,
}

impl<Row> Column<Row> {
    /// Its header.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What its cells hold.
    pub fn kind(&self) -> ColumnKind {
        self.kind
    }

    /// Whether the results of `model` have it.
    pub fn applies_to(&self, model: &Model) -> bool {
        (self.applies)(model)
    }

    /// Its value for a `row` of the results of `model`.
    pub fn cell<'a>(&self, model: &'a Model, row: &'a Row) -> Cell<'a> {
        (self.cell)(model, row)
    }
}
