//! From bags of words to a labelled model: learn, label, describe. A fit and all that goes on from one share it.

use docgraph::GraphSource;

use super::advice::Outcome;
use super::describing::labelled;
use super::draft::Draft;
use super::drift::{drifted, seed_from_known};
use super::fit::Fit;
use super::knowledge::Knowledge;
use super::notices::{emptied, unplaced};
use super::start::Start;
use super::{first, further};
use crate::base::{Error, Monitor, Notice, Stage};
use crate::dataset::{Bags, Lexicon, Quotes};
use crate::embed::Meaning;
use crate::learn::{Lesson, Pin};
use crate::topics::Topic;

/// All that a fit needs besides its bags.
pub(super) struct Pipeline<'a> {
    pub(super) start: Start<'a>,
    pub(super) lexicon: Lexicon,
    pub(super) meaning: Option<Meaning>,
    pub(super) knowledge: Knowledge,
    pub(super) source: Option<&'a dyn GraphSource>,
    pub(super) notices: Vec<Notice>,
    pub(super) monitor: Monitor<'a>,
}

impl Pipeline<'_> {
    pub(super) fn run(self, bags: Bags<'static>, quotes: &Quotes) -> Result<Fit, Error> {
        let Self { start, lexicon, meaning, knowledge, source, mut notices, mut monitor } = self;

        monitor.enter(Stage::Words);
        let distinct = bags.distinct()?;
        monitor.pause();

        let lesson = Lesson { lexicon: &lexicon, bags: &bags, distinct: &distinct, source };
        let draft = match start {
            Start::Settings(config) => {
                first::draft(config, meaning, lesson, &knowledge, &mut notices, &mut monitor)?
            }
            Start::Model(base, task) => {
                further::draft(base, task, lesson, &knowledge, &mut monitor)?
            }
        };
        let Draft {
            mut model,
            labels,
            before,
            known,
            disputed,
            examples,
            copies,
            mut summary,
            off_topic,
        } = draft;

        let texts = labelled(quotes, &labels.assignments);
        model.taxonomy.name_new(&texts, &lexicon, &model.update.words.ignore);
        for &(row, topic) in &known {
            model.taught.insert(bags.digests[row as usize], model.taxonomy.topics[topic].id);
        }
        let lacks_seeds: Vec<bool> =
            model.topics().iter().map(|topic| is_opened_by(&knowledge, topic)).collect();
        seed_from_known(&mut model, &bags, &known, |topic| lacks_seeds[topic])?;
        if let Some(share) = off_topic {
            model.measure_matches(&bags, &labels, distinct.ids(), share);
        }
        let assignments = model.route(&bags, labels)?;

        notices.extend(unplaced(&assignments));
        notices.extend(drifted(&model, &bags, &assignments));
        summary.known = known.len();
        if !knowledge.new.is_empty() {
            let before = before.as_deref();
            Outcome { assignments: &assignments, before, known: &known, distinct: distinct.ids() }
                .sum_up(&mut summary);
            let other_topic = |(row, topic): Pin| {
                let id = model.topics()[topic].id();
                (assignments[row as usize].topic() != Some(id)).then_some((row as usize, id))
            };
            summary.disputed = disputed.into_iter().filter_map(other_topic).collect();
            notices.extend(match start {
                Start::Settings(_) => (!model.is_calibrated()).then_some(Notice::Uncalibrated),
                Start::Model(base, _) => emptied(base.topics(), model.topics()),
            });
        }
        summary.durations = monitor.into_durations();

        let has_own_vectors =
            model.meaning.as_ref().is_some_and(|meaning| meaning.stored.is_some());
        let embeddings =
            bags.vectors.filter(|_| !has_own_vectors).map(|vectors| vectors.into_owned());
        Ok(Fit { model, assignments, examples, copies, embeddings, notices, summary })
    }
}

/// Whether a name of `knowledge` has just opened `topic`.
fn is_opened_by(knowledge: &Knowledge, topic: &Topic) -> bool {
    topic.is_named && knowledge.opened.contains(&topic.name)
}
