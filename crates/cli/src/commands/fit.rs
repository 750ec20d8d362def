//! `tersely fit`.

use std::time::Instant;

use anyhow::Result;

use super::heritage::{earlier_model, keep_names};
use super::learning::{Learned, learn};
use crate::args::{FitArgs, MODEL_FILE};
use crate::folder::{About, Occasion, Results, StoreWriter, files};
use crate::input::{Dates, Input, Readings, Roles, Rows, Shape, Wishes};
use crate::output::advice::Advice;
use crate::output::copies::Copies;
use crate::output::model::lock;
use crate::output::paths::protect_inputs;
use crate::output::progress::Bar;
use crate::output::staged::Staged;
use crate::output::{json, summary, terminal};

pub(crate) fn run(args: &FitArgs) -> Result<()> {
    let began = Instant::now();
    let tersely = args.settings.resolve(args.input.encoder.as_deref())?;
    let files = files(&Roles::default().overridden_by(&args.input), args.workbook);
    let paths: Vec<_> = files.iter().map(|name| args.out.join(name)).collect();
    protect_inputs(args.settings.files().chain(args.input.files()), &paths)?;
    let wishes = Wishes { known: args.known.as_deref(), ..Wishes::default() };
    let mut input = Input::open(&args.input, wishes, Readings::Several)?;
    let earlier = args.keep_names.then(|| earlier_model(&args.out.join(MODEL_FILE))).transpose()?;

    let bar = Bar::new();
    // Better to find an unwritable folder before the fit than after it.
    let try_folder = || Staged::create(&paths[0]).map(drop);
    let mut learned =
        learn(tersely.trainer(), &mut input, Dates::new(&args.input, None), &bar, try_folder)?;
    learned.fit.set_text_columns(input.text_columns.clone());
    if let Some(earlier) = earlier {
        keep_names(earlier.as_ref(), &mut learned, &mut input)?;
    }
    let writing = Instant::now();
    let mut warnings = std::mem::take(&mut learned.warnings);
    let Results { texts, findings, .. } = write(args, &learned, &mut input, &mut warnings, &bar)?;
    drop(bar);

    let Learned { fit, scores, .. } = learned;
    let copies = Copies::all(&fit, |row| texts.get(&row).map(String::as_str));
    let advice = Advice::new(&fit, |row| (Some(row + 1), &texts[&row]));
    input.tell(&warnings);
    if args.json {
        let times = [("write", writing.elapsed()), ("total", began.elapsed())];
        let mut json = json::fit(&fit, fit.model(), &copies, scores, &warnings, &times);
        advice.add_to(&mut json);
        json["findings"] = json::findings(&findings);
        return Ok(terminal::line(json)?);
    }
    let has_graph = fit.summary().search.is_some();
    let could_encode = cfg!(feature = "encoder") && has_graph && args.input.embeddings.is_none();
    summary::print_fit(&fit, &copies, scores, began.elapsed(), could_encode)?;
    summary::print_findings(&findings)?;
    advice.print()?;
    Ok(terminal::line(format_args!("Wrote {} in {}", files.join(", "), args.out.display()))?)
}

/// The second reading, which sets each text beside its topic.
fn write<'a>(
    args: &'a FitArgs,
    learned: &Learned,
    input: &mut Input<'_>,
    warnings: &mut Vec<String>,
    bar: &Bar,
) -> Result<Results<'a>> {
    let (fit, about) = (&learned.fit, about(args, learned, input));
    let store = StoreWriter::create(&args.out, &about)?;
    let mut shape = Shape::default();
    let mut results = Results::write(&args.out, Occasion::Fit, fit, &about, warnings, |take| {
        input.read(|chunk| {
            let rows = Rows::of(chunk, &learned.dates, about.keeps_columns);
            shape.add(&rows);
            bar.show("Writing", rows.range().end, Some(fit.assignments().len()));
            let mut stored = Ok(());
            let taken = rayon::in_place_scope(|scope| {
                scope.spawn(|_| stored = store.add(&rows, learned.vectors_of(rows.range())));
                take(&rows, &shape)
            });
            taken.and(stored)
        })
    })?;

    let rows = store.finish()?;
    let _lock = lock(&args.out.join(MODEL_FILE))?;
    bar.suspend(|| results.commit(Some(rows)))?;
    Ok(results)
}

fn about(args: &FitArgs, learned: &Learned, input: &Input<'_>) -> About {
    let model = learned.fit.model();
    let encoder = model.encoder().zip(model.encoder_fingerprint());
    About {
        title: input.title().to_owned(),
        raw_text: args.sheet.raw_text,
        keeps_columns: args.sheet.keep_columns,
        has_workbook: args.workbook,
        hides_texts: args.no_texts,
        roles: Roles::default().overridden_by(&args.input),
        date_order: learned.date_order,
        remarks: learned.remarks.clone(),
        width: learned.fit.embeddings().map_or(0, |vectors| vectors.ncols()),
        encoder: encoder.map(|(name, fingerprint)| (name.to_owned(), fingerprint.to_owned())),
    }
}
