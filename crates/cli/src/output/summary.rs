//! What a fit prints, for people and for programs.

use std::io;
use std::time::Duration;

use serde_json::{Map, Value, json};
use tersely::{Fit, Model, Status, Topic};

use super::terminal;
use crate::scores::Scores;

pub(crate) fn print_topics(model: &Model) -> io::Result<()> {
    terminal::line(format_args!("{:>5}  {:>8}  keywords", "topic", "size"))?;
    model.topics().iter().try_for_each(|topic| {
        terminal::line(format_args!(
            "{:>5}  {:>8}  {}",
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
    if let Some(coverage) = fit.summary().vector_coverage {
        terminal::line(format_args!(
            "The vectors cover {:.0}% of the words in the texts",
            coverage * 100.0
        ))?;
    }
    scores.map_or(Ok(()), terminal::line)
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
