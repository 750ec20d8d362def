//! The HTML report.

use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tersely::report::{DateError, DateOrder, DateReader, DateSurvey, Report, Row};
use tersely::{Error, StagedFile};

use crate::failure::Result;
use crate::model::Model;
use crate::rows::Rows;
use crate::work::Run;

/// `classes` and `dates` are empty, or have a cell for each row. It gives the page and its warnings.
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
) -> PyResult<(String, Vec<String>)> {
    let reader = reader_of(&dates, date_order)?;
    run.run(py, |watch| {
        let mut report = Report::new(&model.0, title);
        for (row, assignment) in model.assign(rows, watch)?.iter().enumerate() {
            let class = classes.get(row).map(String::as_str);
            let date = dates.get(row).and_then(|cell| reader.date(cell));
            report.add(Row::new(&rows.text(row), assignment).class(class).date(date))?;
        }
        report.cleaning(&rows.removals(&model.0).by_step());
        reader.warning().into_iter().for_each(|warning| report.note(warning));
        let warnings = reader.warning().map(str::to_owned).into_iter().chain(report.warnings());
        Ok((report.to_html()?, warnings.collect()))
    })
}

fn reader_of(dates: &[String], given: Option<&str>) -> PyResult<DateReader> {
    let order = given.map(|name| match name {
        "dmy" => Ok(DateOrder::DayFirst),
        "mdy" => Ok(DateOrder::MonthFirst),
        "ymd" => Ok(DateOrder::YearFirst),
        _ => Err(PyValueError::new_err(format!(
            "date_order is {name:?}, but must be one of dmy, mdy, ymd"
        ))),
    });
    let mut survey = DateSurvey::new();
    dates.iter().for_each(|cell| survey.add(cell));
    survey.reader(order.transpose()?).map_err(|error| match error {
        DateError::NotDates { .. } => PyValueError::new_err(error.to_string()),
        _ => PyValueError::new_err(format!("{error}; set date_order")),
    })
}

#[pyfunction]
pub(crate) fn save_report(py: Python<'_>, path: PathBuf, html: &str) -> Result<()> {
    let written = py.detach(|| StagedFile::write(&path, html.as_bytes()));
    Ok(written.map_err(|source| Error::Write { path, source })?)
}
