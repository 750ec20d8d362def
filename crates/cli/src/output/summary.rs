//! What the commands print for people.

use std::io;
use std::time::Duration;

use tersely::dmm_cvb::Level;
use tersely::report::{Finding, FindingKind};
use tersely::{Encode, Fit, Model};

use super::copies::Copies;
use super::listing::print_summary;
use super::plural::counted;
use super::tally::Tally;
use super::terminal;
use crate::scores::Scores;

/// The topics of a kind that a summary lists. `--json` has them all.
const MOST_LISTED: usize = 10;

pub(crate) fn print_fit(
    fit: &Fit,
    copies: &[Copies],
    scores: Option<Scores>,
    elapsed: Duration,
    could_encode: bool,
) -> io::Result<()> {
    let model = fit.model();
    print_summary(model)?;
    terminal::line("")?;
    terminal::line(format_args!(
        "{}{} in {}, by {}{} in {:.2} s{}",
        counted(model.topics().len(), "topic"),
        match model.taxonomy().groups().len() {
            0 => String::new(),
            groups => format!(" ({})", counted(groups, "group")),
        },
        counted(fit.assignments().len(), "row"),
        model.method(),
        fit.summary().search.map_or(String::new(), |search| format!(" on an {search} graph")),
        elapsed.as_secs_f64(),
        match model.languages() {
            [] => String::new(),
            languages => format!(" (stop words: {})", languages.join(", ")),
        },
    ))?;
    print_set_aside(fit, copies)?;
    print_encoder(model, could_encode)?;
    print_levels(&fit.summary().levels)?;
    if let Some(coverage) = fit.summary().vector_coverage {
        terminal::line(format_args!(
            "The vectors cover {:.0}% of the words in the texts",
            coverage * 100.0
        ))?;
    }
    scores.map_or(Ok(()), terminal::line)
}

/// The first finding of each kind that the list of topics does not show.
pub(crate) fn print_findings(findings: &[Finding]) -> io::Result<()> {
    let firsts =
        findings.chunk_by(|first, second| first.kind == second.kind).map(|alike| &alike[0]);
    let mut news =
        firsts.filter(|finding| !matches!(finding.kind, FindingKind::Size | FindingKind::SetAside));
    news.try_for_each(|finding| terminal::line(&finding.text))
}

/// `saved` is the model of `fit` as it was saved. `moved` has the earlier rows that changed topic, and all of them.
pub(crate) fn print_update(
    before: &Model,
    fit: &Fit,
    saved: &Model,
    moved: Option<(usize, usize)>,
    scores: Option<Scores>,
) -> io::Result<()> {
    print_summary(saved)?;
    terminal::line("")?;
    terminal::line(format_args!(
        "Learned from {}. New words: {}. New topics: {}",
        counted(fit.assignments().len(), "row"),
        fit.model().vocabulary().len() - before.vocabulary().len(),
        opened(fit),
    ))?;
    print_opened(fit)?;
    if let Some((moved, earlier)) = moved {
        terminal::line(format_args!(
            "Earlier rows that moved to another topic: {moved} of {earlier}"
        ))?;
    }
    print_set_aside(fit, &Copies::all(fit, |_| None))?;
    scores.map_or(Ok(()), terminal::line)
}

/// `taught` rows of the file counted as known.
pub(crate) fn print_lesson(fit: &Fit, saved: &Model, taught: usize) -> io::Result<()> {
    let summary = fit.summary();
    print_summary(saved)?;
    terminal::line("")?;
    terminal::line(format_args!(
        "Taught {}. Other rows that moved to another topic: {} of {}. New topics: {}",
        counted(taught, "row"),
        summary.moved,
        fit.assignments().len() - summary.known,
        opened(fit),
    ))?;
    print_opened(fit)
}

fn opened(fit: &Fit) -> String {
    let ids: Vec<String> = fit.summary().opened.iter().map(ToString::to_string).collect();
    match &ids[..] {
        [] => "none".into(),
        [first, .., last] if ids.len() > MOST_LISTED => format!("{first} to {last}"),
        _ => ids.join(", "),
    }
}

fn print_opened(fit: &Fit) -> io::Result<()> {
    for topic in
        fit.summary().opened.iter().filter_map(|&id| fit.model().topic(id)).take(MOST_LISTED)
    {
        let group = topic.group().map_or(String::new(), |id| format!(", in group {id}"));
        terminal::line(format_args!("Topic {}{group}: {}", topic.id(), topic.name()))?;
    }
    Ok(())
}

/// What the encoder read, or that there could be one.
fn print_encoder(model: &Model, could_encode: bool) -> io::Result<()> {
    match model.encoder().zip(model.encode()) {
        Some((name, Encode::Sample)) => terminal::line(format_args!(
            "Encoded a sample with {name}, and stored vectors for words; --encode all is slower and more accurate"
        )),
        Some((name, _)) => terminal::line(format_args!("Encoded all rows with {name}")),
        None if could_encode => terminal::line(
            "Grouped by shared words; --encoder auto groups by meaning, with a model that it downloads",
        ),
        None => Ok(()),
    }
}

/// The flags, what cleaning took out, and the texts that stand for many rows.
fn print_set_aside(fit: &Fit, copies: &[Copies]) -> io::Result<()> {
    if let Some(flags) = Tally::of(fit.assignments()).flags() {
        terminal::line(format_args!("Flagged: {flags}"))?;
    }
    for removal in &fit.summary().cleaning {
        terminal::line(format_args!("Set aside by {removal}"))?;
    }
    copies.iter().take(MOST_LISTED).try_for_each(terminal::line)?;
    if copies.len() > MOST_LISTED {
        let more = copies.len() - MOST_LISTED;
        terminal::line(format_args!(
            "Topics that are also much one text: {more}; --json lists them"
        ))?;
    }
    Ok(())
}

/// The best level, and others about a doubling apart.
fn print_levels(levels: &[Level]) -> io::Result<()> {
    const STEP: usize = 6;
    let Some(best) = Level::best(levels)
        .and_then(|best| levels.iter().position(|level| level.topics == best.topics))
    else {
        return Ok(());
    };
    let shown = levels
        .iter()
        .skip(best % STEP)
        .step_by(STEP)
        .map(|level| format!("{} ({:.2})", level.topics, level.score()));
    terminal::line(format_args!(
        "Numbers of topics considered, with their scores: {}",
        shown.collect::<Vec<_>>().join(", ")
    ))?;
    terminal::line("Pass --topics for another of them, and --groups for more or fewer groups")
}
