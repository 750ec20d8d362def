//! The HTML report.

use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tersely::report::{Date, DateError, DateOrder, DateSurvey, Report, Row};
use tersely::{Error, StagedFile};

use crate::failure::Result;
use crate::model::Model;
use crate::rows::Rows;
use crate::work::Run;

/// `classes` and `dates` are empty, or have a cell for each row.
#[pyfunction]
#[allow(clippy::too_many_arguments, reason = "they mirror the keywords of the Python method")]
pub(crate) fn report(
    py: Python<'_>,
    model: &Model,
    rows: &Rows,
    title: &str,
    classes: Vec<String>,
    dates: Vec<String>,
    date_order: Option<&str>,
    run: Run,
) -> PyResult<String> {
    let order = order_of(&dates, date_order)?;
    run.run(py, |watch| {
        let mut report = Report::new(&model.0, title);
        for (row, assignment) in model.assign(rows, watch)?.iter().enumerate() {
            let class = classes.get(row).map(String::as_str);
            let date = dates.get(row).and_then(|cell| Date::parse(cell, order));
            report.add(Row::new(&rows.text(row), assignment).class(class).date(date))?;
        }
        report.cleaning(&rows.removals(&model.0).by_step());
        Ok(report.to_html()?)
    })
}

fn order_of(dates: &[String], given: Option<&str>) -> PyResult<DateOrder> {
    let mut survey = DateSurvey::new();
    dates.iter().for_each(|cell| survey.add(cell));
    let problem = match (given, survey.order()) {
        (Some("dmy"), _) => return Ok(DateOrder::DayFirst),
        (Some("mdy"), _) => return Ok(DateOrder::MonthFirst),
        (Some("ymd"), _) => return Ok(DateOrder::YearFirst),
        (None, Ok(order)) => return Ok(order),
        (Some(other), _) => format!("date_order is {other:?}, but must be one of dmy, mdy, ymd"),
        (None, Err(error @ DateError::NotDates { .. })) => error.to_string(),
        (None, Err(error)) => format!("{error}; set date_order"),
    };
    Err(PyValueError::new_err(problem))
}

#[pyfunction]
pub(crate) fn save_report(py: Python<'_>, path: PathBuf, html: &str) -> Result<()> {
    let written = py.detach(|| StagedFile::write(&path, html.as_bytes()));
    Ok(written.map_err(|source| Error::Write { path, source })?)
}
