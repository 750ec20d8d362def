//! What the page's script is given. `script/data.js` has the types.

use rayon::prelude::*;
use serde_json::{Value, json};
use tersely_corpus::clean::Removal;
use tersely_metrics::Trend;

use super::settings::settings;
use crate::report::analysis::{Analysis, SizedGroup};
use crate::report::excerpt::excerpt;
use crate::report::findings::Finding;
use crate::report::words::shortened;

/// The largest topics, which the map and the table of classes have.
const CHARTED: usize = 100;
const NOTES: usize = 100;
const KEYWORD_CHARACTERS: usize = 40;

impl Analysis<'_> {
    /// All but the topics' texts.
    pub(super) fn data(&self) -> Value {
        let (report, listed) = (self.report, self.listed());
        let charted = &listed[..listed.len().min(CHARTED)];
        let topics: Vec<Value> =
            listed.par_iter().map(|&topic| self.topic_data(topic, charted)).collect();
        let mean = report.plan.mean.as_ref().zip(report.average.mean());
        let findings = self.findings();
        json!({
            "title": excerpt(&report.title),
            "rows": report.rows,
            "placed": self.placed,
            "topic_count": self.by_size.len(),
            "charted": charted.len(),
            "has_texts": !report.plan.no_texts,
            "assignments": report.plan.assignments.as_deref().map(shortened),
            "findings": findings.iter().map(finding).collect::<Value>(),
            "groups": self.sized_groups().iter().take(listed.len()).map(group).collect::<Value>(),
            "topics": topics,
            "line_groups": self.line_groups(),
            "timeline": self.timeline_data(),
            "columns": self.columns_data(),
            "mean": mean.map(|(name, overall)| json!({ "name": shortened(name), "overall": overall })),
            "fit_rows": self.comparison.as_ref().map(|fit| fit.rows),
            "compared_rows": self.comparison.as_ref().map(|fit| fit.new_rows),
            "classes": report.classes.to_json(charted),
            "left_out": report.left_out,
            "cleaning": report.cleaning.iter().map(removal).collect::<Value>(),
            "notes": self.notes(),
            "settings": settings(report.model),
        })
    }

    /// The remarks that the report was given, and then its warnings.
    pub fn notes(&self) -> Vec<String> {
        let notes = self.report.notes.iter().take(NOTES).map(|note| excerpt(note));
        notes.chain(self.report.warnings()).collect()
    }

    fn topic_data(&self, index: usize, charted: &[usize]) -> Value {
        let (topic, fit) = (self.topic(index), self.comparison.as_ref());
        let shortened = |word: &String| word.chars().take(KEYWORD_CHARACTERS).collect::<String>();
        json!({
            "id": topic.id,
            "name": excerpt(&topic.name),
            "is_named": topic.is_named,
            "group": topic.group(),
            "size": self.report.sizes[index],
            "coherence": topic.coherence,
            "keywords": topic.keywords.iter().map(shortened).collect::<Value>(),
            "links": self.links(index, charted),
            "trend": self.trend(index).map(Trend::as_str),
            "mean": self.mean(index),
            "numbers": self.report.averages[index].count(),
            "fit_size": fit.map(|fit| fit.sizes[index]),
            "compared_size": fit.map(|fit| fit.new_sizes[index]),
            "off_topic": self.report.off_topic[index],
            "change": fit.and_then(|fit| fit.changes[index]).map(Trend::as_str),
        })
    }
}

fn finding(finding: &Finding) -> Value {
    json!({ "heading": finding.kind.heading(), "text": finding.text, "address": finding.address })
}

fn group(&SizedGroup { group, size, topics }: &SizedGroup<'_>) -> Value {
    json!({ "id": group.id(), "name": shortened(group.name()), "size": size, "topic_count": topics })
}

fn removal(removal: &Removal) -> Value {
    json!({ "step": removal.step.as_str(), "rows": removal.rows, "commonest": removal.commonest })
}
