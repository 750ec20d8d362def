//! The HTML report.

use pyo3::prelude::*;
use tersely::report::{Date, DateSurvey, Report};

use crate::model::Model;
use crate::rows::Rows;
use crate::work::Run;

/// `classes` and `dates` are empty, or have a cell for each row.
#[pyfunction]
pub(crate) fn report(
    py: Python<'_>,
    model: &Model,
    rows: &Rows,
    title: &str,
    classes: Vec<String>,
    dates: Vec<String>,
    run: Run,
) -> PyResult<String> {
    run.run(py, |watch| {
        let mut survey = DateSurvey::new();
        dates.iter().for_each(|cell| survey.add(cell));
        let (order, mut report) = (survey.order()?, Report::new(&model.0, title));
        for (row, assignment) in model.assign(rows, watch)?.iter().enumerate() {
            let class =
                classes.get(row).map(|class| class.trim()).filter(|class| !class.is_empty());
            report.add(
                &rows.text(row),
                assignment,
                class,
                dates.get(row).and_then(|cell| Date::parse(cell, order)),
            );
        }
        Ok(report.to_html()?)
    })
}
