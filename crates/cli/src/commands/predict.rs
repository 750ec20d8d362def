//! `tersely predict`.

use std::io::{self, IsTerminal};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use tersely::corpus::clean::Removals;
use tersely::ndarray::{Array2, s};
use tersely::report::DateReader;
use tersely::{Assignment, Batch, Encode, Model};

use super::encoder::{ENCODED_ROWS, prepare_encoder};
use super::reporting::NewReport;
use crate::args::PredictArgs;
use crate::failure::WrongCall;
use crate::input::{Chunk, Dates, Embeddings, Input, Readings, Rows, Shape, Wishes};
use crate::output::early_sync::EarlySync;
use crate::output::model::load_with;
use crate::output::paths::protect_inputs;
use crate::output::progress::Bar;
use crate::output::sheet::{self, Csv};
use crate::output::staged::Staged;
use crate::output::tables::AssignmentsTable;
use crate::output::tally::Tally;
use crate::output::{json, terminal};
use crate::scores::Classes;

const PIECE_ROWS: usize = 4096;

pub(crate) fn run(args: &PredictArgs) -> Result<()> {
    let began = Instant::now();
    let out = args.out.as_ref().filter(|path| path.as_os_str() != "-");
    if args.json && out.is_none() {
        bail!(WrongCall("--json needs a file as --out".into()));
    }
    let outputs: Vec<_> = out.into_iter().chain(&args.report).cloned().collect();
    protect_inputs(args.input.files().chain([args.model.file.as_path()]), &outputs)?;
    let model = load_with(&args.model.file, args.off_topic)?;
    let bar = Bar::new();
    let (mut input, dates) = open(args, &model)?;
    let mut embeddings = Embeddings::open(&args.input)?;
    let unused_encoder = prepare_encoder(&model, &args.input, &bar)?;

    let file = out.map(|path| Staged::create(path)).transpose()?;
    let mut report = NewReport::start(args, &model, input.title())?;
    let cannot_write =
        || file.as_ref().map_or("cannot write the assignments".into(), Staged::cannot_write);
    let raw_text = args.sheet.raw_text;
    let sheet = match out.zip(file.as_ref()) {
        Some((path, file)) => {
            sheet::for_file(path, file.file(), raw_text).with_context(cannot_write)?
        }
        None => Box::new(Csv::new(io::stdout(), raw_text).on_terminal(io::stdout().is_terminal())),
    };
    let mut table = AssignmentsTable::new(sheet, &model);
    let mut shape = Shape::default();
    let mut tally = Tally::default();
    let mut classes = Classes::default();
    let mut topics = Vec::new();
    let mut removals = Removals::default();
    let mut write = |piece: &Chunk<'_>, labels: &[Assignment]| -> Result<()> {
        let rows = Rows::of(piece, &dates, args.sheet.keep_columns);
        shape.add(&rows);
        table.write(&rows, &shape, labels).with_context(cannot_write)?;
        if let Some(report) = &mut report {
            report.add(piece, &rows, &shape, labels)?;
        }
        tally.add(labels);
        for (class, label) in piece.cells(piece.layout.label).zip(labels) {
            classes.push(class)?;
            topics.push(label.topic().map(|id| id.0));
        }
        if file.is_some() {
            bar.show("Labelling", tally.rows, None);
        }
        Ok(())
    };
    let mut early_sync = EarlySync::default();
    input.read(|chunk| {
        let has_written = chunk.before > 0;
        if has_written && let Some(file) = &file {
            early_sync.start(file.file()).with_context(cannot_write)?;
        }
        embeddings.lend(chunk, |vectors| {
            label_in_pieces(&model, chunk, vectors, &mut removals, &mut write)
        })
    })?;
    table.finish().with_context(cannot_write)?;
    early_sync.finish().with_context(cannot_write)?;
    drop(bar);
    embeddings.finish()?;

    let removals = removals.by_step();
    let mut warnings = input.remarks.clone();
    warnings.extend(dates.warning().map(str::to_owned));
    warnings.extend(unused_encoder);
    warnings.extend(tally.warning());
    if report.is_none() {
        for flag in args.input.flags_of_report() {
            warnings.push(format!("{flag} has no effect without --report"));
        }
    }
    let scores = match args.input.label {
        Some(_) => classes.score_or_warn(topics.into_iter(), &mut warnings),
        None => None,
    };
    let finished = report.map(|report| report.finish(&removals, &mut warnings)).transpose()?;
    let (report, findings) = finished.unzip();
    Staged::commit(file.into_iter().chain(report))?;
    input.tell(&warnings);
    if args.json {
        let mut json =
            json::prediction(&model, &tally, &removals, scores, &warnings, began.elapsed());
        json["findings"] = findings.as_deref().map(json::findings).into();
        return Ok(terminal::line(json)?);
    }
    if let Some(flags) = tally.flags().filter(|_| out.is_some()) {
        terminal::note("flagged", flags);
    }
    if let Some(scores) = scores {
        terminal::note("scores", scores);
    }
    Ok(())
}

/// Hands each piece of `chunk` to `write` while the next is labelled.
fn label_in_pieces(
    model: &Model,
    chunk: &Chunk<'_>,
    vectors: Option<&Array2<f32>>,
    removals: &mut Removals,
    write: &mut (impl FnMut(&Chunk<'_>, &[Assignment]) -> Result<()> + Send),
) -> Result<()> {
    let mut write = |labelled: Option<(Chunk<'_>, Vec<Assignment>)>| {
        labelled.map_or(Ok(()), |(piece, labels)| write(&piece, &labels))
    };
    let mut unwritten = None;
    for start in (0..chunk.rows.len().max(1)).step_by(PIECE_ROWS) {
        let rows = start..chunk.rows.len().min(start + PIECE_ROWS);
        let mut batch = Batch::texts(&chunk.texts[rows.clone()]);
        if let Some(vectors) = vectors {
            batch = batch.embeddings(vectors.slice(s![rows.clone(), ..]));
        }
        let (written, labels) =
            rayon::join(|| write(unwritten.take()), || model.predict_counting(&batch, removals));
        written?;
        unwritten = Some((chunk.piece(rows), labels?));
    }
    write(unwritten)
}

/// Dates cost a reading of their own.
fn open<'a>(args: &'a PredictArgs, model: &'a Model) -> Result<(Input<'a>, DateReader)> {
    let is_surveyed = args.report.is_some() && args.input.date.is_some();
    let mut input = Input::open(
        &args.input,
        Wishes { remembered: model.text_columns(), ..Wishes::default() },
        if is_surveyed { Readings::Several } else { Readings::One },
    )?;
    if model.encode() == Some(Encode::All) {
        input.chunk_rows = ENCODED_ROWS;
    }
    let mut dates = Dates::new(&args.input, None);
    if is_surveyed {
        input.read(|chunk| {
            dates.add(chunk);
            Ok(())
        })?;
    }
    Ok((input, dates.reader()?))
}
