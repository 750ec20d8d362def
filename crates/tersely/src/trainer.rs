//! The pipeline: rows, bags of words, a model, labels.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use crate::corpus::text::WordTokenizer;
use crate::corpus::{CorpusBuilder, Documents, Subset};
use crate::describe::{Profile, examples};
use crate::engine::Engine;
use crate::graph::Metric;
use crate::lexicon::{Bags, Lexicon, check_lengths};
use crate::memory::Shape;
use crate::mixture::Mixture;
use crate::plan::Plan;
use crate::progress::{Monitor, proceed};
use crate::{Assignment, Builder, Error, Fit, Model, Notice, Progress, Stage, Summary, TopicId};

/// One fit, taking its texts batch by batch. Only their word counts are kept.
#[must_use]
pub struct Trainer<'a> {
    settings: &'a Builder,
    counted: CorpusBuilder,
    monitor: Monitor<'a>,
}

impl<'a> Trainer<'a> {
    pub(crate) fn new(settings: &'a Builder) -> Self {
        Self { settings, counted: CorpusBuilder::new(), monitor: Monitor::new() }
    }

    /// Calls `callback` on this thread as the fit goes on. Breaking cancels it.
    pub fn on_progress(mut self, callback: impl FnMut(Progress) -> ControlFlow<()> + 'a) -> Self {
        self.monitor.on_progress = Box::new(callback);
        self
    }

    /// Adds a row for each text.
    ///
    /// # Errors
    /// If a text is longer than 16 MiB, or there are more than 2³² − 1 rows or words.
    pub fn add_texts(&mut self, texts: &[impl AsRef<str> + Sync]) -> Result<(), Error> {
        check_lengths(texts, self.counted.corpus().document_count())?;
        self.monitor
            .stage(Stage::Words, |_| Ok(self.counted.add_texts(texts, &WordTokenizer::new())?))
    }

    /// Finds the topics of the rows, and labels them.
    ///
    /// The model learns from one copy of each bag of words, so that a message sent a thousand times
    /// cannot crowd out the rest. Every copy is labelled, and counts towards its topic's size.
    ///
    /// # Errors
    /// If no row has a word, there are fewer distinct texts than topics, the fit would need
    /// too much memory, or it is cancelled.
    pub fn fit(self) -> Result<Fit, Error> {
        let Self { settings, counted, mut monitor } = self;
        if counted.corpus().document_count() == 0 {
            return Err(Error::NoRows);
        }
        let named = settings.keep.iter().chain(&settings.ignore);
        let absent = named.filter(|word| counted.vocabulary().id(word).is_none());
        let mut notices: Vec<_> =
            absent.map(|word| Notice::WordNotFound { word: word.clone() }).collect();

        let (lexicon, bags) = monitor.stage(Stage::Words, |_| Lexicon::learn(counted, settings))?;
        let distinct = monitor.stage(Stage::Words, |_| Ok(Subset::distinct(&bags.corpus)))?;
        let (texts, asked) = (distinct.document_count(), settings.topics.unwrap_or(1));
        if texts == 0 {
            return Err(Error::NoWords);
        } else if texts < asked {
            return Err(Error::TooFewTexts { topics: asked, texts });
        }

        let plan = Plan::new(settings, Shape::new(bags.has_words.len(), &distinct, asked))?;
        let metric = Metric::load(settings, &lexicon.vocabulary, &distinct, &mut notices)?;
        let (mixture, report, search) =
            Mixture { settings, plan, metric: &metric }.fit(&distinct, &mut monitor)?;
        let (method, engine) = (plan.method, Engine::Mixture(mixture));

        let (model, assignments, examples) = monitor.stage(Stage::Label, |tick| {
            proceed(tick(0, 2))?;
            let (engine, assignments, sizes) = number_by_size(engine, &bags)?;
            proceed(tick(1, 2))?;
            let profiles = Profile::all(engine.word_weights());
            let examples = examples(&profiles, &distinct, &assignments, |id| id.0 as usize);
            let topics = (0..).zip(profiles).zip(sizes);
            let topics = topics
                .map(|((id, profile), size)| profile.topic(TopicId(id), size, &lexicon.vocabulary));
            Ok((Model { method, topics: topics.collect(), lexicon, engine }, assignments, examples))
        })?;
        notices.extend(
            Notice::unplaced(&assignments).into_iter().chain(Notice::balance(&model, asked)),
        );
        let summary = Summary {
            distinct_texts: texts,
            search,
            vector_coverage: metric.coverage(),
            iterations: report.iterations,
            converged: report.stop == dmm_cvb::Stop::Converged,
            durations: monitor.durations,
        };
        Ok(Fit { model, assignments, examples, notices, summary })
    }
}

/// Orders the topics by the rows that they label, and drops those that label none.
///
/// The labels must be those that the final model gives, so they are taken again after reordering.
/// Ties then fall to the larger topic, which can upset the order once more.
fn number_by_size(
    mut engine: Engine,
    bags: &Bags,
) -> Result<(Engine, Vec<Assignment>, Vec<u64>), Error> {
    const ROUNDS: usize = 5;
    let mut round = 0;
    loop {
        let assignments = engine.assign(bags, |index| TopicId(index as u32))?;
        let mut sizes = vec![0; engine.topic_count()];
        assignments.iter().filter_map(Assignment::topic).for_each(|id| sizes[id.0 as usize] += 1);
        let mut order: Vec<usize> = (0..sizes.len()).filter(|&topic| sizes[topic] > 0).collect();
        order.sort_by_key(|&topic| Reverse(sizes[topic]));
        round += 1;
        if order.iter().copied().eq(0..sizes.len()) || round == ROUNDS {
            return Ok((engine, assignments, sizes));
        }
        engine = engine.select(&order)?;
    }
}

impl std::fmt::Debug for Trainer<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let rows = self.counted.corpus().document_count();
        f.debug_struct("Trainer").field("rows", &rows).finish_non_exhaustive()
    }
}
