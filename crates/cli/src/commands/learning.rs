//! The reading from which `fit` and `update` learn.

use std::ops::ControlFlow;

use anyhow::{Context, Result, bail};
use tersely::ndarray::{ArrayView2, s};
use tersely::report::DateReader;
use tersely::{Error, Fit, Trainer};

use crate::args::OrderName;
use crate::failure::WrongCall;
use crate::input::{Dates, Embeddings, Input, has_number, no_numbers};
use crate::output::progress::Bar;
use crate::scores::{Classes, Scores};

pub(super) struct Learned {
    pub(super) fit: Fit,
    pub(super) scores: Option<Scores>,
    pub(super) dates: DateReader,
    pub(super) date_order: Option<OrderName>,
    /// What is to be said about the input itself, and then all that is to be said.
    pub(super) remarks: Vec<String>,
    pub(super) warnings: Vec<String>,
}

impl Learned {
    /// The embeddings of some rows, if the fit kept any.
    pub(super) fn vectors_of(&self, rows: std::ops::Range<usize>) -> Option<ArrayView2<'_, f32>> {
        self.fit
            .embeddings()
            .filter(|all| rows.end <= all.nrows())
            .map(|all| all.slice_move(s![rows, ..]))
    }
}

pub(super) fn with_progress<'a>(trainer: Trainer<'a>, bar: &'a Bar) -> Trainer<'a> {
    let trainer = trainer.on_download(|name, done, total| bar.download(name, done, total));
    trainer.on_progress(|progress| {
        bar.follow(progress);
        ControlFlow::Continue(())
    })
}

/// Calls `before_fit` between the reading and the fit, which may be long.
pub(super) fn learn<'a>(
    trainer: Trainer<'a>,
    input: &mut Input<'_>,
    mut dates: Dates,
    bar: &'a Bar,
    before_fit: impl FnOnce() -> Result<()>,
) -> Result<Learned> {
    let mut trainer = with_progress(trainer, bar);
    let mut classes = Classes::default();
    let mut embeddings = Embeddings::open(input.args)?;
    let mut lacking_numbers = input.args.mean.as_deref();
    input.read(|chunk| {
        if lacking_numbers.is_some_and(|column| has_number(chunk, column)) {
            lacking_numbers = None;
        }
        embeddings.attach(chunk, |batch| Ok(trainer.add(batch)?))?;
        // A row that was told its topic says nothing of how good the fit is.
        let mut known = chunk.cells(chunk.layout.known).map(|cell| !cell.trim().is_empty());
        for label in chunk.cells(chunk.layout.label) {
            classes.push(if known.next() == Some(true) { "" } else { label })?;
        }
        dates.add(chunk);
        bar.show("Reading", chunk.before + chunk.rows.len(), None);
        Ok(())
    })?;
    embeddings.finish()?;
    if let Some(column) = lacking_numbers {
        bail!(no_numbers(column));
    }
    let date_order = dates.order();
    let dates = dates.reader()?;
    before_fit()?;
    let fit = trainer.fit().map_err(|error| naming_known(error, input.known()));
    let fit = fit.with_context(|| format!("cannot learn from {}", input.name()))?;

    let mut remarks = input.remarks.clone();
    remarks.extend(dates.warning().map(str::to_owned));
    let mut warnings = remarks.clone();
    warnings.extend(fit.notices().iter().map(ToString::to_string));
    let topics = fit.assignments().iter().map(|row| row.topic().map(|id| id.0));
    let scores =
        input.args.label.as_ref().and_then(|_| classes.score_or_warn(topics, &mut warnings));
    Ok(Learned { fit, scores, dates, date_order, remarks, warnings })
}

/// An error that is about the `known` column names it.
pub(super) fn naming_known(error: Error, known: Option<&str>) -> anyhow::Error {
    match (&error, known) {
        (Error::NothingKnown | Error::LongKnownName { .. }, Some(column)) => {
            WrongCall(format!("--known {column:?}: {error}")).into()
        }
        _ => error.into(),
    }
}
