//! `tersely evaluate`.

use anyhow::{Context, Result};

use crate::args::{EvaluateArgs, InputArgs};
use crate::input::Input;
use crate::output::terminal;
use crate::scores::Classes;

pub(crate) fn run(args: &EvaluateArgs) -> Result<()> {
    let columns = InputArgs {
        source: args.source.clone(),
        text: Some(args.predicted.clone()),
        id: None,
        label: Some(args.label.clone()),
    };
    let input = Input::open(&columns)?.naming_text("--predicted");
    let (mut classes, mut predicted) = (Classes::default(), Classes::default());
    input.read(|_, records| {
        records
            .iter()
            .try_for_each(|record| classes.push(&record.label).and(predicted.push(&record.text)))
    })?;
    input.warn_of_short_rows();
    let scores = classes
        .score(predicted.iter())
        .with_context(|| format!("cannot score {}", input.name()))?;
    Ok(if args.json { terminal::line(scores.to_json()) } else { terminal::line(scores) }?)
}
