//! Assignments as arrays, by the library's table of columns.

use std::collections::HashMap;

use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyString;
use tersely::{Assignment, Cell, Column, ColumnKind, Model};

/// The labels that a model gave some rows.
#[pyclass(frozen, module = "tersely._native")]
pub(crate) struct Labels(pub(crate) Vec<Assignment>);

impl Labels {
    /// One column, under the `model` that gave the labels. An empty cell is −1, NaN or `None`.
    pub(crate) fn column<'py>(
        &self,
        py: Python<'py>,
        model: &Model,
        column: &Column<Assignment>,
    ) -> Bound<'py, PyAny> {
        let cells = self.0.iter().map(|row| column.cell(model, row));
        match storage(column.kind()) {
            Storage::Integer => PyArray1::from_iter(py, cells.map(integer)).into_any(),
            Storage::Float => PyArray1::from_iter(py, cells.map(float)).into_any(),
            Storage::Text => texts(py, cells).into_any(),
        }
    }
}

/// The columns that every model has, each with its type as Spark names it.
#[pyfunction]
pub(crate) fn label_columns() -> Vec<(&'static str, &'static str)> {
    let typed = |column: &Column<Assignment>| {
        let spark_type = match storage(column.kind()) {
            Storage::Integer => "integer",
            Storage::Float => "float",
            Storage::Text => "string",
        };
        (column.name(), spark_type)
    };
    Column::of_assignments()
        .iter()
        .filter(|column| column.kind() != ColumnKind::Mix)
        .map(typed)
        .collect()
}

enum Storage {
    Integer,
    Float,
    Text,
}

/// A list is text, as in the command's tables.
fn storage(kind: ColumnKind) -> Storage {
    match kind {
        ColumnKind::Topic | ColumnKind::Count => Storage::Integer,
        ColumnKind::Share | ColumnKind::Score => Storage::Float,
        _ => Storage::Text,
    }
}

fn integer(cell: Cell<'_>) -> i64 {
    match cell {
        Cell::Topic(id) => id.0.into(),
        Cell::Count(count) => count as i64,
        _ => -1,
    }
}

fn float(cell: Cell<'_>) -> f32 {
    match cell {
        Cell::Share(share) => share,
        Cell::Score(score) => score as f32,
        _ => f32::NAN,
    }
}

/// Equal texts share one Python string, as a million rows have only a few different ones.
fn texts<'py, 'a>(
    py: Python<'py>,
    cells: impl Iterator<Item = Cell<'a>>,
) -> Bound<'py, PyArray1<Py<PyAny>>> {
    let mut strings = HashMap::new();
    let objects = cells.map(|cell| {
        let text = match cell {
            Cell::Empty | Cell::Mix([]) => return py.None(),
            Cell::Text(text) => text,
            list => return PyString::new(py, &list.to_string()).into_any().unbind(),
        };
        let string = strings.entry(text).or_insert_with(|| PyString::new(py, text));
        string.clone().into_any().unbind()
    });
    PyArray1::from_iter(py, objects)
}
