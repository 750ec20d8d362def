//! The reading from which `fit` and `update` learn.

use std::ops::ControlFlow;

use anyhow::{Context, Result};
use tersely::report::DateReader;
use tersely::{Fit, Trainer};

use crate::input::{Dates, Embeddings, Input};
use crate::output::progress::Bar;
use crate::scores::{Classes, Scores};

pub(super) struct Learned {
    pub(super) fit: Fit,
    pub(super) scores: Option<Scores>,
    pub(super) dates: DateReader,
    pub(super) warnings: Vec<String>,
}

/// Calls `before_fit` between the reading and the fit, which may be long.
pub(super) fn learn<'a>(
    trainer: Trainer<'a>,
    input: &mut Input<'_>,
    bar: &'a Bar,
    before_fit: impl FnOnce() -> Result<()>,
) -> Result<Learned> {
    let trainer = trainer.on_download(|name, done, total| bar.download(name, done, total));
    let mut trainer = trainer.on_progress(|progress| {
        bar.follow(progress);
        ControlFlow::Continue(())
    });
    let (mut classes, mut dates) = (Classes::default(), Dates::new(input.args));
    let mut embeddings = Embeddings::open(input.args)?;
    input.read(|chunk| {
        embeddings.attach(chunk, |batch| Ok(trainer.add(batch)?))?;
        chunk.cells(chunk.layout.label).try_for_each(|label| classes.push(label))?;
        dates.add(chunk);
        bar.show("Reading", chunk.before + chunk.rows.len(), None);
        Ok(())
    })?;
    embeddings.finish()?;
    let dates = dates.reader()?;
    before_fit()?;
    let fit = trainer.fit().with_context(|| format!("cannot learn from {}", input.name()))?;

    let mut warnings = input.remarks.clone();
    warnings.extend(fit.notices().iter().map(ToString::to_string));
    let topics = fit.assignments().iter().map(|row| row.topic().map(|id| id.0));
    let scores =
        input.args.label.as_ref().and_then(|_| classes.score_or_warn(topics, &mut warnings));
    Ok(Learned { fit, scores, dates, warnings })
}
