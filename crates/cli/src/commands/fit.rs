//! `tersely fit`.

use std::collections::HashMap;
use std::time::Instant;

use anyhow::{Context, Result};
use tersely::Topic;

use super::learning::{Learned, learn};
use crate::args::{FitArgs, MODEL_FILE, RESULT_FILES};
use crate::input::{Input, Readings};
use crate::output::copies::Copies;
use crate::output::folder::replace_results;
use crate::output::page::Page;
use crate::output::paths::protect_inputs;
use crate::output::progress::Bar;
use crate::output::sheet::Csv;
use crate::output::staged::Staged;
use crate::output::tables::{AssignmentsTable, write_topics};
use crate::output::{json, summary, terminal};

const FILES: [&str; 4] = [RESULT_FILES[0], RESULT_FILES[1], RESULT_FILES[2], MODEL_FILE];

pub(crate) fn run(args: &FitArgs) -> Result<()> {
    let began = Instant::now();
    let tersely = args.settings.resolve(args.input.encoder.as_deref())?;
    let paths = FILES.map(|name| args.out.join(name));
    protect_inputs(args.settings.files().chain(args.input.files()), &paths)?;
    let mut input = Input::open(&args.input, &[], Readings::Several)?;

    let bar = Bar::new();
    // Better to find an unwritable folder before the fit than after it.
    let mut learned =
        learn(tersely.trainer(), &mut input, &bar, || Staged::create(&paths[0]).map(drop))?;
    learned.fit.set_text_columns(input.text_columns.clone());
    let writing = Instant::now();
    let copies = write(args, &mut learned, &mut input, &bar)?;
    drop(bar);

    let Learned { fit, scores, warnings, .. } = learned;
    input.tell(&warnings);
    if args.json {
        let times = [("write", writing.elapsed()), ("total", began.elapsed())];
        return Ok(terminal::line(json::fit(&fit, &copies, scores, &warnings, &times))?);
    }
    let has_graph = fit.summary().search.is_some();
    let could_encode = cfg!(feature = "encoder") && has_graph && args.input.embeddings.is_none();
    summary::print_fit(&fit, &copies, scores, began.elapsed(), could_encode)?;
    Ok(terminal::line(format_args!("Wrote {} in {}", FILES.join(", "), args.out.display()))?)
}

/// The second reading, which sets each text beside its topic, and finds those that lead one.
fn write(
    args: &FitArgs,
    learned: &mut Learned,
    input: &mut Input<'_>,
    bar: &Bar,
) -> Result<Vec<Copies>> {
    let (fit, model) = (&learned.fit, learned.fit.model());
    let [report, assignments, topics, saved] =
        FILES.map(|name| Staged::create(&args.out.join(name)));
    let (report, assignments, topics, saved) = (report?, assignments?, topics?, saved?);
    let example_rows = model.topics().iter().flat_map(|topic| fit.examples(topic.id()));
    let mut examples: HashMap<usize, String> =
        example_rows.map(|&row| (row, String::new())).collect();

    let mut page = Page::new(model, input, learned.dates.clone());
    let mut table = AssignmentsTable::new(
        Box::new(Csv::new(assignments.file(), args.sheet.raw_text)),
        model,
        args.sheet.keep_columns,
    );
    input.read(|chunk| {
        let rows = chunk.before..chunk.before + chunk.rows.len();
        let labels = fit
            .assignments()
            .get(rows.clone())
            .context("the input grew while it was being read")?;
        let (written, paged) = rayon::join(
            || assignments.write(|_| table.write(chunk, labels)),
            || page.add(chunk, labels),
        );
        for (row, text) in examples.iter_mut().filter(|(row, _)| rows.contains(row)) {
            text.push_str(&chunk.texts[row - chunk.before]);
        }
        bar.show("Writing", rows.end, Some(fit.assignments().len()));
        written.and(paged)
    })?;
    assignments.write(|_| table.finish())?;

    let texts_of =
        |topic: &Topic| fit.examples(topic.id()).iter().map(|row| examples[row].as_str()).collect();
    topics.write(|file| write_topics(Csv::new(file, args.sheet.raw_text), model, texts_of))?;
    let (paged, stored) = rayon::join(
        || {
            report
                .write_all(page.finish(&fit.summary().cleaning, &mut learned.warnings)?.as_bytes())
        },
        || {
            saved.write_all(&model.to_bytes()).and_then(|()| {
                [&assignments, &topics, &saved].into_iter().try_for_each(Staged::sync)
            })
        },
    );
    paged.and(stored)?;
    replace_results(&args.out, [saved, report, assignments, topics])?;
    Ok(Copies::all(fit, |row| examples.get(&row).map(String::as_str)))
}
