//! `tersely evaluate`.

use anyhow::{Context, Result, bail};
use tersely::corpus::table::Row;

use crate::args::EvaluateArgs;
use crate::failure::WrongCall;
use crate::input::{Readings, Source};
use crate::output::terminal;
use crate::scores::Classes;

pub(crate) fn run(args: &EvaluateArgs) -> Result<()> {
    let options = args.source.options().expected_columns([&args.label, &args.predicted]);
    let mut source = Source::open(&args.source, options, Readings::One)?;
    let mut table = source.table()?;
    let column = |flag: &'static str, name| {
        table.column(name).context(flag).with_context(|| source.cannot_read())
    };
    let (label, topic) = (column("--label", &args.label)?, column("--predicted", &args.predicted)?);
    if label == topic {
        bail!(WrongCall("--label and --predicted must be different columns".into()));
    }
    let (mut classes, mut topics, mut row) = (Classes::default(), Classes::default(), Row::new());
    while table.read_row(&mut row).with_context(|| source.cannot_read())? {
        classes.push(row.cell(label))?;
        topics.push(row.cell(topic))?;
    }
    table
        .remarks()
        .iter()
        .for_each(|remark| terminal::note("warning", format_args!("{}: {remark}", source.name)));
    let scores =
        classes.score(topics.iter()).with_context(|| format!("cannot score {}", source.name))?;
    Ok(if args.json { terminal::line(scores.to_json()) } else { terminal::line(scores) }?)
}
