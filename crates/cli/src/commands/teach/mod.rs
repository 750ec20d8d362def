//! `tersely teach`.

mod changes;
mod lines;
mod pool;

use std::time::Instant;

use anyhow::{Context, Result, bail};
use tersely::{Fit, Known};

use super::encoder::prepare_encoder;
use super::learning::{naming_known, with_progress};
use crate::args::TeachArgs;
use crate::failure::WrongCall;
use crate::folder::{Shelf, save_at};
use crate::input::{Input, Readings, Wishes};
use crate::output::advice::Advice;
use crate::output::model::{load_with, lock};
use crate::output::paths::protect_inputs;
use crate::output::progress::Bar;
use crate::output::{json, summary, terminal};
use crate::scores::{Classes, Scores};
use changes::{Changes, changes};
use lines::{Kind, Lines};
use pool::{Pool, Stored};

pub(crate) fn run(TeachArgs { known: column, learning: args }: &TeachArgs) -> Result<()> {
    let began = Instant::now();
    let out = args.out.as_ref().unwrap_or(&args.model);
    protect_inputs(args.input.files(), std::slice::from_ref(&out.file))?;
    let _lock = lock(&out.file)?;
    let (model, bar) = (load_with(&args.model.file, args.off_topic)?, Bar::new());
    let mut teacher = with_progress(model.teacher()?, &bar);
    let wishes = Wishes {
        remembered: model.text_columns(),
        known: Some(column),
        may_be_ours: true,
        ..Wishes::default()
    };
    let mut input = Input::open(&args.input, wishes, Readings::One)?;
    let lines = Lines::read(&mut input)?;
    let unused_encoder = prepare_encoder(&model, &args.input, &bar)?;

    let shelf = Shelf::beside(&args.model);
    let stored = shelf.as_ref().ok().and_then(|shelf| Stored::read(&shelf.store, &model).ok());
    let pool = Pool::new(&model, stored, &lines, &bar)?;
    let labels = if lines.kind == Kind::Foreign { Vec::new() } else { pool.labels()? };
    let cannot_learn = || format!("cannot learn from {}", input.name());
    let Changes { known, warnings: passed_over } =
        changes(&model, &lines, &labels).with_context(cannot_learn)?;
    let taught = known.iter().filter(|known| **known != Known::Nothing).count();
    if taught == 0 {
        input.tell(&passed_over);
        let is_blank = lines.lines.iter().all(|line| line.known.is_empty());
        let state =
            if is_blank { "is blank in every row of" } else { "was not changed in any row of" };
        bail!(WrongCall(format!("--known: the column {column:?} {state} {}", input.name())));
    }

    pool.feed(&mut teacher, &known)?;
    let fit = teacher
        .fit()
        .map_err(|error| naming_known(error, Some(column)))
        .with_context(cannot_learn)?;
    let cited = pool.look_up(Advice::rows(&fit))?;
    let mut warnings = [input.remarks.clone(), passed_over].concat();
    warnings.extend(fit.notices().iter().map(ToString::to_string).chain(unused_encoder));
    warnings.extend(
        args.input
            .flags_of_report()
            .map(|flag| format!("{flag} has no effect, as teach adds no rows")),
    );
    let scores = args
        .input
        .label
        .as_ref()
        .map(|_| score(&lines, &known, &pool, &fit, &mut warnings))
        .transpose()?
        .flatten();
    let shelf = shelf.and_then(|shelf| shelf.moved(&args.model, out));
    let saved = save_at(out, fit.model(), shelf, &bar)?;
    drop(bar);

    let advice = Advice::new(&fit, |position| (cited[&position].0, &cited[&position].1));
    input.tell(&warnings);
    if args.json {
        let mut json =
            json::fit(&fit, saved.model(), &[], scores, &warnings, &[("total", began.elapsed())]);
        json["taught"] = taught.into();
        json["moved"] = fit.summary().moved.into();
        advice.add_to(&mut json);
        return Ok(terminal::line(json)?);
    }
    summary::print_lesson(&fit, saved.model(), taught)?;
    scores.into_iter().try_for_each(terminal::line)?;
    advice.print()?;
    Ok(saved.print(out)?)
}

/// Scores the lines that were not taught.
fn score(
    lines: &Lines,
    known: &[Known],
    pool: &Pool<'_>,
    fit: &Fit,
    warnings: &mut Vec<String>,
) -> Result<Option<Scores>> {
    let mut classes = Classes::default();
    for (line, known) in lines.lines.iter().zip(known) {
        classes.push(if *known == Known::Nothing { &line.class } else { "" })?;
    }
    let topics =
        pool.positions().iter().map(|&position| fit.assignments()[position].topic().map(|id| id.0));
    Ok(classes.score_or_warn(topics, warnings))
}
