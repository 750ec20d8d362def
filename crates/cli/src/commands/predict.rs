//! `tersely predict`.

use std::io::{self, IsTerminal};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use tersely::corpus::clean::Removals;
use tersely::report::DateReader;
use tersely::{Encode, Model};

use super::encoder::prepare_encoder;
use crate::args::PredictArgs;
use crate::failure::WrongCall;
use crate::input::{Dates, Embeddings, Input, Readings};
use crate::output::model::load;
use crate::output::page::Page;
use crate::output::paths::protect_inputs;
use crate::output::progress::Bar;
use crate::output::sheet::{self, Csv};
use crate::output::staged::Staged;
use crate::output::tables::AssignmentsTable;
use crate::output::tally::Tally;
use crate::output::{json, terminal};
use crate::scores::Classes;

/// An encoder is slow, so its rows go in small chunks, which keep the progress moving.
const ENCODED_ROWS: usize = 2048;

pub(crate) fn run(args: &PredictArgs) -> Result<()> {
    let began = Instant::now();
    let out = args.out.as_ref().filter(|path| path.as_os_str() != "-");
    if args.json && out.is_none() {
        bail!(WrongCall("--json needs a file as --out".into()));
    }
    let outputs: Vec<_> = out.into_iter().chain(&args.report).cloned().collect();
    protect_inputs(args.input.files().chain([args.model.as_path()]), &outputs)?;
    let (model, bar) = (load(&args.model)?, Bar::new());
    let (mut input, dates) = open(args, &model)?;
    let mut embeddings = Embeddings::open(&args.input)?;
    let unused_encoder = prepare_encoder(&model, &args.input, &bar)?;

    let [file, report] =
        [out, args.report.as_ref()].map(|path| path.map(|path| Staged::create(path)).transpose());
    let (file, report) = (file?, report?);
    let cannot_write =
        || file.as_ref().map_or("cannot write the assignments".into(), Staged::cannot_write);
    let raw_text = args.sheet.raw_text;
    let sheet = match out.zip(file.as_ref()) {
        Some((path, file)) => {
            sheet::for_file(path, file.file(), raw_text).with_context(cannot_write)?
        }
        None => Box::new(Csv::new(io::stdout(), raw_text).on_terminal(io::stdout().is_terminal())),
    };
    let mut table = AssignmentsTable::new(sheet, &model, args.sheet.keep_columns);
    let mut page = report.as_ref().map(|_| Page::new(&model, &input, dates));
    let (mut tally, mut classes, mut topics) = (Tally::default(), Classes::default(), Vec::new());
    // Counting what was set aside means cleaning twice, so it is done only where it is shown.
    let mut removals = (args.json || report.is_some()).then(Removals::default);
    input.read(|chunk| {
        if let Some(removals) = &mut removals {
            removals.add_texts(model.cleaner(), &chunk.texts);
        }
        embeddings.attach(chunk, |batch| {
            let labels = model.predict_batch(batch)?;
            table.write(chunk, &labels).with_context(cannot_write)?;
            page.iter_mut().try_for_each(|page| page.add(chunk, &labels))?;
            tally.add(&labels);
            for (class, label) in chunk.cells(chunk.layout.label).zip(&labels) {
                classes.push(class)?;
                topics.push(label.topic().map(|id| id.0));
            }
            if file.is_some() {
                bar.show("Labelling", tally.rows, None);
            }
            Ok(())
        })
    })?;
    table.finish().with_context(cannot_write)?;
    drop(bar);
    embeddings.finish()?;

    let removals = removals.unwrap_or_default().by_step();
    let mut warnings = input.remarks.clone();
    warnings.extend(unused_encoder);
    warnings.extend(tally.warning());
    warnings.extend(
        (args.input.date.is_some() && report.is_none())
            .then(|| "--date has no effect without --report".into()),
    );
    let scores = args
        .input
        .label
        .as_ref()
        .and_then(|_| classes.score_or_warn(topics.into_iter(), &mut warnings));
    if let Some((report, page)) = report.as_ref().zip(page) {
        report.write_all(page.finish(&removals, &mut warnings)?.as_bytes())?;
    }
    Staged::commit(file.into_iter().chain(report))?;
    input.tell(&warnings);
    if args.json {
        return Ok(terminal::line(json::prediction(
            &model,
            &tally,
            &removals,
            scores,
            &warnings,
            began.elapsed(),
        ))?);
    }
    scores.into_iter().for_each(|scores| terminal::note("scores", scores));
    Ok(())
}

/// Dates cost a reading of their own.
fn open<'a>(args: &'a PredictArgs, model: &'a Model) -> Result<(Input<'a>, DateReader)> {
    let is_surveyed = args.report.is_some() && args.input.date.is_some();
    let mut input = Input::open(
        &args.input,
        model.text_columns(),
        if is_surveyed { Readings::Several } else { Readings::One },
    )?;
    if model.encode() == Some(Encode::All) {
        input.chunk_rows = ENCODED_ROWS;
    }
    let mut dates = Dates::new(&args.input);
    if is_surveyed {
        input.read(|chunk| {
            dates.add(chunk);
            Ok(())
        })?;
    }
    Ok((input, dates.reader()?))
}
