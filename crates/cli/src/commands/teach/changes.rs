//! Which rows of a file count as known, and as what.
//!
//! In a table of assignments only those count that the user has changed. It may be older than the model, so a cell that differs
//! from today's label is not enough: it must not go with the row's other cells, or those must be just what the model says today.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result, bail};
use tersely::corpus::text::fingerprint;
use tersely::{Assignment, Error, Known, Model, TopicId};

use super::lines::{Kind, Line, Lines};
use crate::failure::WrongCall;
use crate::input::whole_number;

/// A spreadsheet may show a confidence with only two decimals, and save it so.
const MOST_ROUNDING: f32 = 0.005;
const LEAST_ROUNDING: f32 = 0.0001;
/// A table is of another fit if this many of its lines, and one in so many, have nothing of this model's.
const LEAST_STRANGE_LINES: usize = 10;
const LINES_PER_STRANGE_LINE: usize = 10;

/// What each line says, and what is to be said about those that were passed over.
pub(super) struct Changes {
    pub(super) known: Vec<Known>,
    pub(super) warnings: Vec<String>,
}

/// `labels` has what `model` makes of each line today, if the table is ours.
pub(super) fn changes(model: &Model, lines: &Lines, labels: &[Assignment]) -> Result<Changes> {
    let reader = Reader::new(model, lines);
    let strange = lines
        .lines
        .iter()
        .zip(labels)
        .filter(|(line, label)| reader.is_strange(line, label))
        .count();
    if strange >= LEAST_STRANGE_LINES.max(lines.lines.len() / LINES_PER_STRANGE_LINE) {
        bail!(WrongCall(format!(
            "the table seems to be of another fit, as the id, the name and the confidence of {strange} rows are not this model's; \
             put the topics of the rows that you know into a new column, leave its other cells blank, and name that with --known"
        )));
    }
    let judge = |(position, line)| {
        reader.judge(line, labels.get(position)).with_context(|| format!("row {}", position + 1))
    };
    let verdicts: Vec<Verdict> =
        lines.lines.iter().enumerate().map(judge).collect::<Result<_>>()?;

    let count = |wanted: Verdict| {
        Some(verdicts.iter().filter(|&verdict| *verdict == wanted).count())
            .filter(|&count| count > 0)
    };
    let mut warnings = Vec::new();
    if let Some(count) = count(Verdict::ChangedElsewhere) {
        let other = if lines.kind == Kind::Topic { "name" } else { "topic" };
        warnings.push(format!("rows that were changed only in the column {other:?}, and so were not taught: {count}; --known {other} takes those"));
    }
    if let Some(count) = count(Verdict::Outdated) {
        warnings.push(format!("the table is older than the model; rows that it labels otherwise but that do not look changed, and so were not taught: {count}"));
    }
    if let Some(count) = count(Verdict::Split) {
        warnings.push(format!(
            "rows that name a topic which has since been split, and so were not taught: {count}"
        ));
    }
    let known = |verdict| if let Verdict::Counts(topic) = verdict { topic } else { Known::Nothing };
    Ok(Changes { known: verdicts.into_iter().map(known).collect(), warnings })
}

#[derive(PartialEq)]
enum Verdict {
    Counts(Known),
    Unchanged,
    ChangedElsewhere,
    /// It has the label of an earlier model.
    Outdated,
    /// It was changed to a topic that has no single heir.
    Split,
}

struct Reader<'a> {
    model: &'a Model,
    kind: Kind,
    /// The topic that each name stands for: a present name, or one that the table shows from before an edit. One that has been
    /// split since stands for its old id.
    names: HashMap<u64, TopicId>,
    /// Whether an added column has no blank, and so began as a copy of ours.
    is_copy: bool,
}

impl<'a> Reader<'a> {
    fn new(model: &'a Model, lines: &Lines) -> Self {
        let consistent = lines.lines.iter().filter(|line| is_consistent(model, line));
        let shown: BTreeSet<(TopicId, u64)> = consistent
            .filter_map(|line| Some((TopicId(line.topic?), fingerprint(&line.name))))
            .collect();
        let present = model.topics().iter().map(|topic| (topic.id(), fingerprint(topic.name())));
        // The first to claim a name keeps it.
        let mut names = HashMap::new();
        for (id, name) in shown.into_iter().chain(present) {
            names.entry(name).or_insert(id);
        }
        let is_copy = lines.lines.iter().all(|line| !line.known.is_empty() || line.name.is_empty());
        Self { model, kind: lines.kind, names, is_copy }
    }

    /// Whether nothing that the user left alone in a line ties it to this model.
    fn is_strange(&self, line: &Line, label: &Assignment) -> bool {
        let taxonomy = self.model.taxonomy();
        let other_cell_agrees = match self.kind {
            Kind::Added if !self.is_copy => return false,
            Kind::Topic => label.topic().is_some_and(|id| taxonomy.was_called(id, &line.name)),
            _ => line.topic.and_then(|id| taxonomy.heir(TopicId(id))) == label.topic(),
        };
        is_at_odds(self.model, line) && !other_cell_agrees && !has_confidence_of(line, label)
    }

    fn judge(&self, line: &Line, label: Option<&Assignment>) -> Result<Verdict, Error> {
        if line.known.is_empty() {
            return Ok(Verdict::Unchanged);
        }
        let said = self.topic_in(line);
        let passed_over = match (self.kind, label) {
            (Kind::Foreign, _) | (_, None) => None,
            (Kind::Added, Some(label)) => {
                self.is_left_alone(line, said, label).then_some(Verdict::Unchanged)
            }
            (Kind::Topic | Kind::Name, Some(label)) => self.why_no_correction(line, said, label),
        };
        passed_over.map_or_else(|| self.counted(said, &line.known), Ok)
    }

    /// Whether the cell of an added column is a copy of ours, or was taught before its topic was edited.
    fn is_left_alone(&self, line: &Line, said: Option<TopicId>, label: &Assignment) -> bool {
        if said.is_some() {
            return self.is_copy && said == line.topic.map(TopicId);
        }
        let is_taught = label.confidence() == Some(1.0) && label.match_score() == Some(1.0);
        let taxonomy = self.model.taxonomy();
        let was_its_topic =
            |id| taxonomy.heir(id).is_none_or(|heir| is_taught && Some(heir) == label.topic());
        taxonomy.once_called(&line.known).is_some_and(was_its_topic)
    }

    /// For a cell of one of our own columns. There is no reason if the user has corrected it.
    fn why_no_correction(
        &self,
        line: &Line,
        said: Option<TopicId>,
        label: &Assignment,
    ) -> Option<Verdict> {
        let heir = said.and_then(|id| self.model.taxonomy().heir(id));
        let is_todays = heir.is_some() && heir == label.topic();
        let is_fresh = has_confidence_of(line, label);
        if is_at_odds(self.model, line) {
            return (is_todays && is_fresh).then_some(Verdict::ChangedElsewhere);
        }
        if is_todays {
            return Some(Verdict::Unchanged);
        }
        let is_corrected = if heir.is_some() {
            is_fresh
        } else {
            said.is_none() || !is_consistent(self.model, line)
        };
        (!is_corrected).then_some(Verdict::Outdated)
    }

    /// The topic that a line's known cell names, or once named. It is `None` for a new name.
    fn topic_in(&self, line: &Line) -> Option<TopicId> {
        let by_id = whole_number(&line.known).map(TopicId);
        let by_name = self.names.get(&fingerprint(&line.known)).copied();
        match self.kind {
            Kind::Topic => by_id.or(by_name),
            // Two topics may have one name.
            Kind::Name if is_consistent(self.model, line) => line.topic.map(TopicId),
            _ => by_name.or(by_id),
        }
    }

    fn counted(&self, said: Option<TopicId>, cell: &str) -> Result<Verdict, Error> {
        let Some(id) = said else { return Ok(Verdict::Counts(cell.to_owned().into())) };
        match self.model.taxonomy().heir(id) {
            Some(heir) => Ok(Verdict::Counts(Known::Topic(heir))),
            None if self.names.values().any(|&shown| shown == id) => Ok(Verdict::Split),
            None => Err(Error::UnknownTopic { id }),
        }
    }
}

/// Whether a line's id and name are those of one topic, now or before an edit.
fn is_consistent(model: &Model, line: &Line) -> bool {
    line.topic.is_some_and(|id| model.taxonomy().was_called(TopicId(id), &line.name))
}

/// Whether it has both, and they are not.
fn is_at_odds(model: &Model, line: &Line) -> bool {
    line.topic.is_some() && !line.name.is_empty() && !is_consistent(model, line)
}

/// Whether a line's confidence is that of `label`, as far as it can be read.
fn has_confidence_of(line: &Line, label: &Assignment) -> bool {
    let cell = line.confidence.trim().replace(',', ".");
    let Some((shown, own)) = cell.parse::<f32>().ok().zip(label.confidence()) else { return true };
    let decimals = cell.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let rounding = 0.5 / 10_f32.powi(decimals as i32);
    (shown - own).abs() <= rounding.min(MOST_ROUNDING) + LEAST_ROUNDING
}
