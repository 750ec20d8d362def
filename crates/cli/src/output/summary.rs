//! What a fit prints, for people and for programs.

use std::io;
use std::time::Duration;

use serde_json::{Map, Value, json};
use tersely::dmm_cvb::Level;
use tersely::{Fit, Model, Status, Topic};

use super::terminal;
use crate::scores::Scores;

pub(crate) fn print_topics(model: &Model) -> io::Result<()> {
    terminal::line(format_args!("{:>5}  {:>8}  keywords", "topic", "size"))?;
    model.topics().iter().try_for_each(|topic| {
        // A name made of the first keywords would only repeat them.
        let is_given = !topic.keywords().join(" / ").starts_with(topic.name());
        let name = if is_given { format!("{}: ", topic.name()) } else { String::new() };
        terminal::line(format_args!(
            "{:>5}  {:>8}  {name}{}",
            topic.id(),
            topic.size(),
            topic.keywords().join(" ")
        ))
    })
}

pub(crate) fn print_fit(fit: &Fit, scores: Option<Scores>, elapsed: Duration) -> io::Result<()> {
    let model = fit.model();
    print_topics(model)?;
    terminal::line("")?;
    terminal::line(format_args!(
        "{} topics in {} rows, by {}{} in {:.2} s{}",
        model.topics().len(),
        fit.assignments().len(),
        model.method(),
        fit.summary().search.map_or(String::new(), |search| format!(" on an {search} graph")),
        elapsed.as_secs_f64(),
        model.language().map_or(String::new(), |language| format!(" (stop words: {language})")),
    ))?;
    print_levels(&fit.summary().levels)?;
    if let Some(coverage) = fit.summary().vector_coverage {
        terminal::line(format_args!(
            "The vectors cover {:.0}% of the words in the texts",
            coverage * 100.0
        ))?;
    }
    scores.map_or(Ok(()), terminal::line)
}

/// The best level, and others about a doubling apart.
fn print_levels(levels: &[Level]) -> io::Result<()> {
    const STEP: usize = 5;
    let Some(best) = (0..levels.len())
        .rev()
        .max_by(|&a, &b| levels[a].modularity.total_cmp(&levels[b].modularity))
    else {
        return Ok(());
    };
    let shown = levels
        .iter()
        .skip(best % STEP)
        .step_by(STEP)
        .map(|level| format!("{} ({:.3})", level.topics, level.modularity));
    terminal::line(format_args!(
        "Numbers of topics considered, with their modularity: {}",
        shown.collect::<Vec<_>>().join(", ")
    ))?;
    terminal::line("Pass --topics for a coarser or finer grouping")
}

/// `outside` holds the stages that the command timed itself.
pub(crate) fn fit_json(fit: &Fit, scores: Option<Scores>, outside: &[(&str, Duration)]) -> Value {
    let (model, summary) = (fit.model(), fit.summary());
    let rows = |status| fit.assignments().iter().filter(|row| row.status() == status).count();
    let stages = summary.durations.iter().map(|(stage, time)| (stage.to_string(), time));
    let stages = stages.chain(outside.iter().map(|(stage, time)| (stage.to_string(), time)));
    json!({
        "method": model.method().to_string(),
        "search": summary.search.map(|search| search.to_string()),
        "rows": fit.assignments().len(),
        "empty": rows(Status::Empty),
        "unknown": rows(Status::Unknown),
        "distinct_texts": summary.distinct_texts,
        "vocabulary": model.vocabulary().len(),
        "vector_coverage": summary.vector_coverage,
        "language": model.language(),
        "iterations": summary.iterations,
        "converged": summary.converged,
        "topics": model.topics().iter().map(topic_json).collect::<Value>(),
        "levels": summary.levels.iter().map(|level| json!({ "topics": level.topics, "modularity": level.modularity })).collect::<Value>(),
        "scores": scores.map(Scores::to_json),
        "warnings": fit.notices().iter().map(ToString::to_string).collect::<Value>(),
        "seconds": stages.map(|(stage, time)| (stage, time.as_secs_f64().into())).collect::<Map<_, _>>(),
    })
}

fn topic_json(topic: &Topic) -> Value {
    json!({
        "topic": topic.id().0,
        "name": topic.name(),
        "size": topic.size(),
        "words": topic.words(),
        "keywords": topic.keywords(),
        "coherence": topic.coherence(),
    })
}
