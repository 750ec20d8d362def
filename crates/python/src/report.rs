//! The report: its page, its findings and its tables.

use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde_json::{Map, Value, json};
use tersely::report::{Analysis, Count, Counted, DateError, DateOrder, DateReader, DateSurvey};
use tersely::report::{Date, Plan, Report, Row, Table};
use tersely::{Error, StagedFile, TopicId};

use crate::failure::{Failure, Result};
use crate::model::Model;
use crate::rows::Rows;
use crate::work::Run;

/// What is known about the rows, as a dictionary. A column has a cell for each row.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Facets {
    title: String,
    classes: Option<Vec<String>>,
    dates: Option<Vec<String>>,
    date_order: Option<String>,
    segments: Vec<(String, Vec<String>)>,
    mean: Option<(String, Vec<f64>)>,
    no_texts: bool,
    compare: bool,
}

/// The page, the warnings, the findings, and the tables as JSON.
type Reported = (String, Vec<String>, Vec<String>, String);

#[pyfunction]
pub(crate) fn report(
    py: Python<'_>,
    model: Model,
    rows: Rows,
    facets: Facets,
    run: Run,
) -> PyResult<Reported> {
    run.run(py, move |watch| {
        let reader = facets.date_reader().map_err(Failure::raised)?;
        let mut report = Report::planned(&model.0, &facets.title, facets.plan());
        for (at, assignment) in model.assign(rows.clone(), watch)?.iter().enumerate() {
            let class = facets.classes.as_ref().map(|classes| classes[at].as_str());
            let date = facets.dates.as_ref().and_then(|dates| reader.date(&dates[at]));
            let values: Vec<&str> =
                facets.segments.iter().map(|(_, cells)| cells[at].as_str()).collect();
            let number = facets.mean.as_ref().map(|(_, numbers)| numbers[at]);
            report.add(
                Row::new(&rows.text(at), assignment)
                    .class(class)
                    .date(date)
                    .segments(&values)
                    .number(number),
            )?;
        }
        report.cleaning(&rows.removals(&model.0).by_step());
        if let Some(warning) = reader.warning() {
            report.note(warning);
        }

        let analysis = report.analyze()?;
        let findings = analysis.findings().into_iter().map(|finding| finding.text).collect();
        Ok((analysis.to_html(), analysis.notes(), findings, tables(&analysis)))
    })
}

/// A topic, its date as 2025-04-03 or its value of the one `column`, whether the rows are off-topic, their number, and their texts.
type Cell = (u32, Option<String>, bool, u32, u32);

/// The warnings and the tables of rows that Spark has counted: by a `column` of segments, or else by date.
#[pyfunction]
pub(crate) fn report_counts(
    py: Python<'_>,
    model: Model,
    column: Option<String>,
    cells: Vec<Cell>,
) -> PyResult<(Vec<String>, String)> {
    Run::default().run(py, move |_| {
        let mut plan = Plan::default();
        plan.has_dates = column.is_none();
        plan.segments.extend(column.clone());
        let mut counted = Counted::new(&model.0, plan);
        for (topic, value, is_off_topic, rows, texts) in &cells {
            let date = value
                .as_ref()
                .filter(|_| column.is_none())
                .and_then(|day| Date::parse(day, DateOrder::YearFirst));
            counted.add(
                Count::new(TopicId(*topic), *rows, *texts)
                    .off_topic(*is_off_topic)
                    .date(date)
                    .segments(&[value.as_deref()]),
            )?;
        }
        let analysis = counted.analyze()?;
        Ok((analysis.notes(), tables(&analysis)))
    })
}

/// Under the name of each table, a list for each of its columns.
fn tables(analysis: &Analysis<'_>) -> String {
    let by_column = |table: Table<'_>| -> Map<String, Value> {
        let cells = |at: usize| table.rows.iter().map(|row| json!(row[at])).collect();
        table.columns.iter().enumerate().map(|(at, &(name, _))| (name.into(), cells(at))).collect()
    };
    let tables = json!({
        "topics": by_column(analysis.topics()),
        "trends": analysis.trends().map(by_column),
        "segments": analysis.segments().map(by_column),
    });
    tables.to_string()
}

impl Facets {
    fn plan(&self) -> Plan {
        let mut plan = Plan::default();
        plan.has_dates = self.dates.is_some();
        plan.segments = self.segments.iter().map(|(name, _)| name.clone()).collect();
        plan.mean = self.mean.as_ref().map(|(name, _)| name.clone());
        plan.no_texts = self.no_texts;
        plan.compare = self.compare;
        plan
    }

    fn date_reader(&self) -> PyResult<DateReader> {
        let order = self.date_order.as_deref().map(|name| match name {
            "dmy" => Ok(DateOrder::DayFirst),
            "mdy" => Ok(DateOrder::MonthFirst),
            "ymd" => Ok(DateOrder::YearFirst),
            _ => Err(PyValueError::new_err(format!(
                "date_order is {name:?}, but must be one of dmy, mdy, ymd"
            ))),
        });
        let mut survey = DateSurvey::new();
        self.dates.iter().flatten().for_each(|cell| survey.add(cell));
        survey.reader(order.transpose()?).map_err(|error| match error {
            DateError::NotDates { .. } => PyValueError::new_err(format!("dates: {error}")),
            _ => PyValueError::new_err(format!("dates: {error}; set date_order")),
        })
    }
}

#[pyfunction]
pub(crate) fn save_report(py: Python<'_>, path: PathBuf, html: &str) -> Result<()> {
    let written = py.detach(|| StagedFile::write(&path, html.as_bytes()));
    Ok(written.map_err(|source| Error::Write { path, source })?)
}
