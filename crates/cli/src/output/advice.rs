//! The known rows that a model disputes, and the rows most worth labelling next.

use std::io;

use serde_json::{Value, json};
use tersely::report::excerpt;
use tersely::{Fit, Model, Topic, TopicId};

use super::terminal;

/// The rows of each kind that a summary quotes, and the characters of each. `--json` has more.
const MOST_QUOTED: usize = 10;
const QUOTED_CHARACTERS: usize = 80;

pub(crate) struct Advice<'a> {
    model: &'a Model,
    known: usize,
    /// Each with the topic that the model would give it.
    disputed: Vec<(Cited, TopicId)>,
    worth_labelling: Vec<Cited>,
}

struct Cited {
    /// From 1, if the row has a number that the user can look up.
    row: Option<usize>,
    text: String,
    topic: Option<TopicId>,
}

impl<'a> Advice<'a> {
    /// The positions of the rows that it cites.
    pub(crate) fn rows(fit: &Fit) -> impl Iterator<Item = usize> {
        let summary = fit.summary();
        summary.disputed.iter().map(|&(row, _)| row).chain(summary.worth_labelling.iter().copied())
    }

    /// `look_up` gives the number and the text of the row at such a position.
    pub(crate) fn new<'t>(
        fit: &'a Fit,
        look_up: impl Fn(usize) -> (Option<usize>, &'t str),
    ) -> Self {
        let cited = |position: usize| {
            let (row, text) = look_up(position);
            Cited { row, text: excerpt(text), topic: fit.assignments()[position].topic() }
        };
        let summary = fit.summary();
        Self {
            model: fit.model(),
            known: summary.known,
            disputed: summary.disputed.iter().map(|&(row, topic)| (cited(row), topic)).collect(),
            worth_labelling: summary.worth_labelling.iter().copied().map(cited).collect(),
        }
    }

    pub(crate) fn add_to(&self, json: &mut Value) {
        let entry = |cited: &Cited| json!({ "row": cited.row, "text": cited.text, "topic": cited.topic, "name": self.name(cited.topic) });
        let dispute = |(cited, other): &(Cited, TopicId)| {
            let mut entry = entry(cited);
            entry["suggested"] = json!(other);
            entry["suggested_name"] = self.name(Some(*other)).into();
            entry
        };
        json["known"] = self.known.into();
        json["disputed"] = self.disputed.iter().map(dispute).collect();
        json["worth_labelling"] = self.worth_labelling.iter().map(entry).collect();
    }

    pub(crate) fn print(&self) -> io::Result<()> {
        if !self.disputed.is_empty() {
            let (count, known) = (self.disputed.len(), self.known);
            terminal::line(format_args!(
                "Known rows that the model disputes, which keep their topics: {count} of {known}"
            ))?;
        }
        for (cited, other) in self.disputed.iter().take(MOST_QUOTED) {
            let (given, other) = (self.name(cited.topic), self.name(Some(*other)));
            terminal::line(format_args!(
                "  {cited} is known as {given:?}, but reads like {other:?}"
            ))?;
        }
        if !self.worth_labelling.is_empty() {
            terminal::line("Rows most worth labelling next:")?;
        }
        self.worth_labelling
            .iter()
            .take(MOST_QUOTED)
            .try_for_each(|cited| terminal::line(format_args!("  {cited}")))
    }

    fn name(&self, id: Option<TopicId>) -> &str {
        id.and_then(|id| self.model.topic(id)).map_or("", Topic::name)
    }
}

impl std::fmt::Display for Cited {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some(row) = self.row {
            write!(f, "row {row}, ")?;
        }
        let start: String = self.text.chars().take(QUOTED_CHARACTERS).collect();
        let rest = if start.len() < self.text.len() { "…" } else { "" };
        write!(f, "\"{start}{rest}\"")
    }
}
