//! What `--json` prints.

use std::time::Duration;

use serde_json::{Map, Value, json};
use tersely::corpus::clean::Removal;
use tersely::dmm_cvb::Level;
use tersely::report::Finding;
use tersely::{Column, Fit, Group, Model, Topic};

use super::copies::Copies;
use super::tally::Tally;
use crate::scores::Scores;

/// `outside` holds the stages that the command timed itself. `model` is that of the fit, as it was saved.
pub(crate) fn fit(
    fit: &Fit,
    model: &Model,
    copies: &[Copies],
    scores: Option<Scores>,
    warnings: &[String],
    outside: &[(&str, Duration)],
) -> Value {
    let (summary, tally) = (fit.summary(), Tally::of(fit.assignments()));
    let stages = summary.durations.iter().map(|(stage, time)| (stage.to_string(), time));
    let stages = stages.chain(outside.iter().map(|(stage, time)| (stage.to_string(), time)));
    let level = |level: &Level| json!({ "topics": level.topics, "score": level.score(), "modularity": level.modularity, "agreement": level.agreement });
    json!({
        "method": model.method().to_string(),
        "search": summary.search.map(|search| search.to_string()),
        "rows": tally.rows,
        "empty": tally.empty,
        "unknown": tally.unknown,
        "non_answers": tally.non_answers,
        "off_topic": tally.off_topic,
        "doubtful": tally.doubtful,
        "cleaning": cleaning(&summary.cleaning),
        "copies": copies.iter().map(Copies::to_json).collect::<Value>(),
        "distinct_texts": summary.distinct_texts,
        "vocabulary": model.vocabulary().len(),
        "encoder": model.encoder(),
        "encode": model.encode(),
        "vector_coverage": summary.vector_coverage,
        "language": model.language(),
        "languages": model.languages(),
        "iterations": summary.iterations,
        "converged": summary.converged,
        "topics": topics(model),
        "groups": groups(model),
        "opened": summary.opened,
        "calibrated": model.is_calibrated(),
        "levels": summary.levels.iter().map(level).collect::<Value>(),
        "scores": scores.map(Scores::to_json),
        "warnings": warnings,
        "seconds": stages.map(|(stage, time)| (stage, time.as_secs_f64().into())).collect::<Map<_, _>>(),
    })
}

pub(crate) fn prediction(
    model: &Model,
    tally: &Tally,
    removals: &[Removal],
    scores: Option<Scores>,
    warnings: &[String],
    elapsed: Duration,
) -> Value {
    let size = |topic: &Topic| json!({ "topic": topic.id(), "name": topic.name(), "size": tally.sizes.get(&topic.id()).unwrap_or(&0) });
    json!({
        "rows": tally.rows,
        "empty": tally.empty,
        "unknown": tally.unknown,
        "non_answers": tally.non_answers,
        "off_topic": tally.off_topic,
        "doubtful": tally.doubtful,
        "cleaning": cleaning(removals),
        "topics": model.topics().iter().map(size).collect::<Value>(),
        "scores": scores.map(Scores::to_json),
        "warnings": warnings,
        "seconds": { "total": elapsed.as_secs_f64() },
    })
}

pub(crate) fn model(model: &Model) -> Value {
    json!({
        "method": model.method().to_string(),
        "vocabulary": model.vocabulary().len(),
        "language": model.language(),
        "languages": model.languages(),
        "encoder": model.encoder(),
        "encode": model.encode(),
        "calibrated": model.is_calibrated(),
        "taught_texts": model.taught_texts(),
        "off_topic_share": model.off_topic(),
        "clean": model.cleaner().steps().iter().map(|step| step.as_str()).collect::<Value>(),
        "topics": topics(model),
        "groups": groups(model),
    })
}

pub(crate) fn findings(findings: &[Finding]) -> Value {
    findings.iter().map(|finding| json!({ "text": finding.text, "topic": finding.topic })).collect()
}

fn cleaning(removals: &[Removal]) -> Value {
    let piece = |(text, rows): &(String, u64)| json!({ "text": text, "rows": rows });
    let step = |removal: &Removal| {
        let commonest: Value = removal.commonest.iter().map(piece).collect();
        json!({ "step": removal.step.as_str(), "rows": removal.rows, "commonest": commonest })
    };
    removals.iter().map(step).collect()
}

fn groups(model: &Model) -> Value {
    let taxonomy = model.taxonomy();
    let described = |group: &Group| {
        let topics: Vec<_> = taxonomy.topics_in(group.id()).into_iter().map(Topic::id).collect();
        json!({ "group": group.id(), "name": group.name(), "size": taxonomy.size_of(group.id()), "topics": topics })
    };
    taxonomy.groups().iter().map(described).collect()
}

fn topics(model: &Model) -> Value {
    let described = |topic: &Topic| -> Map<String, Value> {
        let columns = Column::of_topics().iter().filter(|column| column.applies_to(model));
        columns.map(|column| (column.name().into(), json!(column.cell(model, topic)))).collect()
    };
    model.topics().iter().map(described).collect()
}
