//! `tersely fit`.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::time::Instant;

use anyhow::{Context, Result};
use tersely::{Fit, Tersely, Topic};

use crate::args::FitArgs;
use crate::input::Input;
use crate::output::progress::Bar;
use crate::output::staged::{Staged, protect_inputs};
use crate::output::tables::{AssignmentsTable, Sheet, write_topics};
use crate::output::{summary, terminal};
use crate::scores::Classes;

const FILES: [&str; 2] = ["assignments.csv", "topics.csv"];

pub(crate) fn run(args: &FitArgs) -> Result<()> {
    let began = Instant::now();
    let tersely = args.settings.resolve()?;
    let paths = FILES.map(|name| args.out.join(name));
    protect_inputs(args.settings.files().chain([args.input.source.file.as_path()]), &paths)?;
    let input = Input::open(&args.input)?;

    let bar = Bar::new();
    let (fit, classes) = learn(args, &tersely, &input, &bar)?;
    let writing = Instant::now();
    write(args, &fit, &input, &bar)?;
    drop(bar);
    let times = [("write", writing.elapsed()), ("total", began.elapsed())];

    input.warn_of_short_rows();
    fit.notices().iter().for_each(|notice| terminal::note("warning", notice));
    let topics = fit.assignments().iter().map(|row| row.topic().map(|id| id.0));
    let scores = args.input.label.as_ref().and_then(|_| {
        let warn =
            |error: &_| terminal::note("warning", format_args!("--label gives no scores: {error}"));
        classes.score(topics).inspect_err(warn).ok()
    });
    if args.json {
        return Ok(terminal::line(summary::fit_json(&fit, scores, &times))?);
    }
    summary::print_fit(&fit, scores, began.elapsed())?;
    Ok(terminal::line(format_args!("Wrote {} in {}", FILES.join(", "), args.out.display()))?)
}

/// The first reading, which keeps only word counts and classes.
fn learn(
    args: &FitArgs,
    tersely: &Tersely,
    input: &Input<'_>,
    bar: &Bar,
) -> Result<(Fit, Classes)> {
    let mut classes = Classes::default();
    let mut trainer = tersely.trainer().on_progress(|progress| {
        bar.follow(progress);
        ControlFlow::Continue(())
    });
    input.read(|before, records| {
        trainer.add_texts(records)?;
        if args.input.label.is_some() {
            records.iter().try_for_each(|record| classes.push(&record.label))?;
        }
        bar.show("Reading", before + records.len(), None);
        Ok(())
    })?;
    // Better to find an unwritable folder now than after the fit.
    Staged::create(&args.out.join(FILES[0]))?;
    Ok((trainer.fit().with_context(|| format!("cannot fit {}", input.name()))?, classes))
}

/// The second reading, which sets each text beside its topic.
fn write(args: &FitArgs, fit: &Fit, input: &Input<'_>, bar: &Bar) -> Result<()> {
    let model = fit.model();
    let [assignments, topics] = FILES.map(|name| Staged::create(&args.out.join(name)));
    let (assignments, topics) = (assignments?, topics?);
    let example_rows = model.topics().iter().flat_map(|topic| fit.examples(topic.id()));
    let mut examples: HashMap<usize, String> =
        example_rows.map(|&row| (row, String::new())).collect();

    let has_id = args.input.id.is_some();
    let mut table = assignments
        .write(|file| AssignmentsTable::start(Sheet::new(file, args.raw_text), model, has_id))?;
    input.read(|before, records| {
        let rows = before..before + records.len();
        let labels = fit
            .assignments()
            .get(rows.clone())
            .context("the input grew while it was being read")?;
        assignments.write(|_| table.write(before, records, labels))?;
        for (row, text) in examples.iter_mut().filter(|(row, _)| rows.contains(row)) {
            text.clone_from(&records[row - before].text);
        }
        bar.show("Writing", rows.end, Some(fit.assignments().len()));
        Ok(())
    })?;
    drop(table);

    let texts_of =
        |topic: &Topic| fit.examples(topic.id()).iter().map(|row| examples[row].as_str()).collect();
    topics.write(|file| write_topics(Sheet::new(file, args.raw_text), model, texts_of))?;
    Staged::commit([assignments, topics])
}
