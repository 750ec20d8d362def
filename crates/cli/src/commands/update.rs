//! `tersely update`.

use std::time::Instant;

use anyhow::Result;

use super::encoder::prepare_encoder;
use super::learning::{Learned, learn};
use crate::args::UpdateArgs;
use crate::input::{Input, Readings};
use crate::output::copies::Copies;
use crate::output::model::{load, lock, save};
use crate::output::paths::protect_inputs;
use crate::output::progress::Bar;
use crate::output::{json, summary, terminal};

pub(crate) fn run(args: &UpdateArgs) -> Result<()> {
    let began = Instant::now();
    let out = args.out.as_ref().unwrap_or(&args.model);
    protect_inputs(args.input.files(), std::slice::from_ref(out))?;
    let _lock = lock(out)?;
    let (model, bar) = (load(&args.model)?, Bar::new());
    let mut input = Input::open(&args.input, model.text_columns(), Readings::One)?;
    let unused_encoder = prepare_encoder(&model, &args.input, &bar)?;
    let Learned { fit, scores, mut warnings, .. } =
        learn(model.updater()?, &mut input, &bar, || Ok(()))?;
    save(fit.model(), out)?;
    drop(bar);

    // They are accepted so that one set of flags serves every command.
    let unused = [("--id", &args.input.id), ("--date", &args.input.date)]
        .into_iter()
        .filter(|(_, column)| column.is_some());
    warnings.extend(
        unused.map(|(flag, _)| format!("{flag} has no effect, as update writes only the model")),
    );
    warnings.extend(unused_encoder);
    input.tell(&warnings);
    if args.json {
        return Ok(terminal::line(json::fit(
            &fit,
            &Copies::all(&fit, |_| None),
            scores,
            &warnings,
            &[("total", began.elapsed())],
        ))?);
    }
    summary::print_update(&model, &fit, scores)?;
    Ok(terminal::line(format_args!("Wrote {}", out.display()))?)
}
